"""A recipe's tasks, and what each one is given. The KFP graph is a direct copy of this."""

from dataclasses import dataclass, field
from typing import Any

from manyways.corpus.settings import ParallelSettings
from manyways.orchestration.recipes.recipe import Recipe
from manyways.orchestration.recipes.saved_recipe import spelled_out
from manyways.orchestration.storage import locations
from manyways.settings import Settings
from manyways.steps.catalog import STEPS, Work
from manyways.steps.settings import GenerateSettings
from manyways.training.settings import Packing

LAST_TASK = "report"


@dataclass(frozen=True)
class Task:
    name: str
    step: str
    label: str
    """What people see, in the terminal and in MLflow."""
    settings: dict[str, Any]
    locations: dict[str, str] = field(default_factory=dict)
    upstream: dict[str, str | list[str]] = field(default_factory=dict)
    """The task, or tasks, whose output each artifact input is."""
    work: Work = "light"
    """What kind of machine it needs."""


def plan_tasks(recipe: Recipe, data: str) -> list[Task]:
    """In an order in which they can run. It reads no data."""
    return _Planner(recipe, data).plan()


def data_locations(recipe: Recipe, data: str) -> dict[str, str]:
    return {name: locations.join(data, path) for name, path in recipe.data.model_dump().items() if path}


def _part_of(settings: Settings, part: type[Settings]) -> dict[str, Any]:
    """A step that is given only what it uses is not redone when the rest changes."""
    return settings.model_dump(mode="json", include=set(part.model_fields))


class _Planner:
    def __init__(self, recipe: Recipe, data: str) -> None:
        self.recipe = recipe
        self.data_folder = data
        self.data = data_locations(recipe, data)
        self.tasks: list[Task] = []

    def plan(self) -> list[Task]:
        recipe = self.recipe
        files = {name: self.data.get(name) for name in STEPS["split"].inputs}
        own = {
            "needs_anchors": recipe.reads_anchors and recipe.anchors.source == "file",
            "parallel": _part_of(recipe.filter.pairs, ParallelSettings),
        }
        split = sets = self.add("split", "split", recipe.split, own, inputs=files)
        translator = self.pretrained("anchor-model", "import-model", recipe.anchor_model)
        if recipe.anchors.source != "file":
            sets = self.add("anchors", "anchors", recipe.anchors, inputs={"sets": split, "model": translator})
        encoder = self.pretrained("semantic-model", "fetch", recipe.filter.semantic_model)
        pair_inputs = {"corpus": self.data.get("parallel"), "held_out": split, "encoder": encoder}
        pairs = self.filter("filter-pairs", recipe.filter.pairs, pair_inputs, apart=encoder is not None)
        text = None
        if recipe.pretrains:
            text = self.filter("filter-text", recipe.filter.text, {"corpus": self.data.get("mono")})
        suggestions = None
        if recipe.reads_suggestions:
            given = {"sets": sets, "given": self.data.get("suggestions")}
            suggestions = self.add("suggest", "suggest", recipe.suggest, inputs=given)
        model = self.train(sets, pairs, text)
        known = {"sets": sets, "suggestions": suggestions}
        if recipe.ranker:
            share = {"tune_learned": recipe.split.train_share}
            model = self.add("rank", "rank", recipe.ranker, share, inputs=known | {"model": model, "pairs": pairs})

        wants_similarity = any(s and s.min_similarity is not None for s in (*recipe.sweep, recipe.control))
        similarity = self.pretrained("similarity-model", "fetch", recipe.similarity_model if wants_similarity else None)
        known |= {"model": model}
        candidates = [
            self.generate(f"generate-{number}", setting, known, similarity)
            for number, setting in enumerate(recipe.sweep, 1)
        ]
        control = self.generate("control", recipe.control, known, similarity) if recipe.control else None
        needed = {"similarity_model": similarity, "anchor_model": translator}
        chosen = self.add("select", "select", inputs={"model": model, "candidates": candidates} | needed)
        scores = self.add("score", "score", inputs={"sets": sets, "candidates": candidates, "control": control})
        self.add(
            LAST_TASK,
            "report",
            {"title": f"{recipe.name}, {recipe.source_lang} to {recipe.lang}, {recipe.size} size"},
            {"model_written_sets": recipe.model_written_sets, "recipe": spelled_out(recipe), "data": self.data_folder},
            inputs=known | {"model": chosen, "scores": scores, "pairs": pairs, "text": text},
        )
        # Where a pretrained model cannot be had or used, that shows before any long task.
        return sorted(self.tasks, key=lambda task: bool(task.upstream))

    def filter(self, step: str, settings: Settings, inputs: dict[str, Any], apart: bool = False) -> str:
        """With `apart`, scoring is a task of its own even for one shard, so that a new threshold does not redo it."""
        count = self.recipe.filter.shards
        if count == 1 and not apart:
            return self.add(step, step, settings, inputs=inputs)
        if count > 1:
            deal = f"{step}-deal"
            reading = _part_of(settings, STEPS[deal].settings)
            dealt = self.add(deal, deal, reading | {"shards": count}, inputs={"corpus": inputs["corpus"]})
            inputs = inputs | {"corpus": None, "dealt": dealt}
        scoring = settings.model_dump(mode="json", exclude={"threshold"})
        shards = [
            self.add(f"{step}-{shard + 1}", f"{step}-shard", scoring | {"shard": shard, "shards": count}, inputs=inputs)
            for shard in range(count)
        ]
        return self.add(step, f"{step}-merge", settings, inputs={"shards": shards})

    def train(self, sets: str, pairs: str, text: str | None) -> str:
        recipe = self.recipe
        corpora = {"pairs": pairs, "text": text}
        tokenizer = self.add("tokenizer", "tokenizer", recipe.tokenizer, inputs={"sets": sets} | corpora)
        inputs = {"tokenizer": tokenizer, "sets": sets}
        shape = {"shape": recipe.model.model_dump(mode="json")}
        model = self.pretrained("start-model", "import-model", recipe.start_from)
        if recipe.fairseq:
            given = inputs | {"pairs": pairs if recipe.fairseq.parallel else None}
            model = self.add("fairseq-train", "fairseq-train", recipe.fairseq, inputs=given)
        if recipe.pretrain and recipe.pretrains:
            vocabulary = {"tokenizer": tokenizer}
            packing = _part_of(recipe.pretrain, Packing)
            shards = self.add("token-shards", "token-shards", packing, inputs=vocabulary | corpora)
            model = self.add("pretrain", "pretrain", recipe.pretrain, shape, inputs=vocabulary | {"shards": shards})
        for name, stage in recipe.active_stages.items():
            own = {"name": name} | ({} if model else shape)
            given = inputs | {"model": model, "pairs": pairs if stage.data.parallel else None}
            model = self.add(f"finetune-{name}", "finetune", stage, own, inputs=given, label=f"finetune {name}")
        assert model is not None, "the recipe's schema asks for some way to a model"
        return model

    def generate(self, name: str, setting: GenerateSettings, inputs: dict[str, Any], similarity: str | None) -> str:
        step = "fairseq-generate" if self.recipe.fairseq else "generate"
        if similarity and "similarity_model" in STEPS[step].inputs and setting.min_similarity is not None:
            inputs = inputs | {"similarity_model": similarity}
        return self.add(name, step, setting, inputs=inputs, label=f"generate {setting.name}")

    def pretrained(self, name: str, step: str, source: str | None) -> str | None:
        return self.add(name, step, inputs={"source": source}) if source else None

    def add(
        self, name: str, step: str, *parts: Settings | dict[str, Any], inputs: dict[str, Any], label: str | None = None
    ) -> str:
        spec = STEPS[step]
        settings: dict[str, Any] = {
            key: getattr(self.recipe, key) for key in ("lang", "source_lang") if key in spec.settings.model_fields
        }
        for part in parts:
            settings |= part if isinstance(part, dict) else part.model_dump(mode="json")
        given = {key: value for key, value in inputs.items() if value is not None}
        self.tasks.append(
            Task(
                name,
                step,
                label or name,
                settings=spec.settings.model_validate(settings).model_dump(mode="json"),
                work=self.work(step, given),
                locations={key: value for key, value in given.items() if not spec.inputs[key].is_artifact},
                upstream={key: value for key, value in given.items() if spec.inputs[key].is_artifact},
            )
        )
        return name

    def work(self, step: str, inputs: dict[str, Any]) -> Work:
        """Only a task that runs a network holds a GPU."""
        if "encoder" in inputs:
            return "embedding"
        if step == "anchors" and "model" not in inputs:
            return "light"
        if step == "suggest" and any("://" not in source for source in self.recipe.suggest.sources):
            return "generation"
        return STEPS[step].work
