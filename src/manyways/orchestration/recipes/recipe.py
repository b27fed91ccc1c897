"""The schema of a recipe: one system, at one size."""

from collections import Counter
from typing import Annotated, Any, Self

from pydantic import Field, StringConstraints, model_validator

from manyways.baseline.settings import Fairseq
from manyways.corpus.settings import PairFilterSettings, TextFilterSettings
from manyways.models.settings import Shape, TransformerShape
from manyways.search.settings import Generation
from manyways.selection.settings import SelectionSettings
from manyways.settings import Settings
from manyways.steps.settings import Anchoring, GenerateSettings, Languages, Splitting, Tokenizing
from manyways.suggestions.settings import Suggesting
from manyways.training.settings import Pretraining, Stage

StageName = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9-]*$")]


class Files(Settings):
    """Paths under `--data`, absolute paths or `s3://` URIs. A compression suffix may be left off."""

    train: str | None = "train.gold.txt"
    """Answer sets to learn from. Without them, sets are grouped from the parallel text's repeated sources."""
    dev: str | None = "dev.gold.txt"
    """Answer sets to report on. Without them, a share of `train` is cut off."""
    test: str | None = "test.gold.txt"
    """More answer sets to report on."""
    anchors: str | None = "anchors.txt"
    """Known translations, paired with the prompts by their text."""
    parallel: str | None = "parallel"
    """Parallel text: a file or a folder."""
    mono: str | None = "mono"
    """Target-language text: a file or a folder."""
    suggestions: str | None = "suggestions"
    """Other models' suggestions or predictions, for a ranker that has them as a source: a file or a folder."""


class Filtering(Settings):
    pairs: PairFilterSettings
    """The filter for parallel text."""
    text: TextFilterSettings
    """The filter for monolingual text."""
    shards: Annotated[int, Field(ge=1, le=64)] = 1
    """Parallel tasks that each filter is split into."""
    semantic_model: str | None = None
    """A sentence-transformers model that turns on the check of meaning."""


class Recipe(Languages):
    name: str
    """Names the run in MLflow. By default, the file's name."""
    description: str = ""
    """One line about the system."""
    size: str = "small"
    """Which of the file's `sizes` was applied."""
    seed: int = 0
    """The seed of every part that has none of its own."""
    data: Files = Files()
    """Where the data is."""
    model_written_sets: bool = False
    """A model wrote the answer sets. The report and `compare` then say so beside the scores."""
    split: Splitting = Splitting()
    """How the answer sets are cut."""
    anchors: Anchoring = Anchoring()
    """Where missing anchors come from."""
    anchor_model: str | None = None
    """The translation model for `anchors.source: model`: a model folder, or anything that `import` takes."""
    filter: Filtering
    """How the corpora are filtered."""
    tokenizer: Tokenizing = Tokenizing()
    """The vocabularies."""
    model: Shape = TransformerShape()
    """The network. Not used with `start_from` or `fairseq`."""
    pretrain: Pretraining | None = None
    """BART pretraining."""
    start_from: str | None = None
    """A model to start from in place of pretraining: a model folder, or anything that `import` takes."""
    stages: dict[StageName, Stage | None] = Field(default_factory=dict)
    """The stages of fine-tuning, in order. `null` drops one."""
    fairseq: Fairseq | None = None
    """Train and decode with fairseq instead."""
    ranker: SelectionSettings | None = None
    """Learn rewrites and a ranker, which then choose each set."""
    suggest: Suggesting = Suggesting()
    """Models to ask for more suggestions than `data.suggestions` holds."""
    similarity_model: str | None = None
    """The sentence-transformers model for `min_similarity`."""
    generation: Generation = Generation()
    """What all settings of the sweep share."""
    sweep: Annotated[tuple[GenerateSettings, ...], Field(min_length=1, max_length=100)]
    """The generation settings to try, each given by how it differs from `generation`."""
    control: GenerateSettings | None = None
    """A search whose ranked lists are cut to the size of each setting's sets, to compare with."""

    @property
    def active_stages(self) -> dict[str, Stage]:
        return {name: stage for name, stage in self.stages.items() if stage}

    @property
    def reads_anchors(self) -> bool:
        return self.ranker is not None or any(stage.data.reads_anchor for stage in self.active_stages.values())

    @property
    def reads_suggestions(self) -> bool:
        return self.ranker is not None and "suggestions" in self.ranker.sources

    @property
    def pretrains(self) -> bool:
        return self.pretrain is not None and self.start_from is None

    @model_validator(mode="before")
    @classmethod
    def _hand_down_shared_values(cls, raw: dict[str, Any]) -> dict[str, Any]:
        raw = dict(raw)
        languages: dict[str, Any] = {key: raw[key] for key in ("lang", "source_lang") if key in raw}
        seed = {"seed": raw["seed"]} if "seed" in raw else {}
        raw["model"] = _under({"kind": "transformer"}, raw.get("model", {}))
        filters = raw.get("filter", {})
        if isinstance(filters, dict):
            raw["filter"] = filters | {part: _under(languages, filters.get(part, {})) for part in ("pairs", "text")}
        for part in ("pretrain", "fairseq"):
            raw[part] = _under(seed, raw.get(part))
        if isinstance(raw.get("stages"), dict):
            raw["stages"] = {name: _under(seed, stage) for name, stage in raw["stages"].items()}
        shared = raw["generation"] = _under(seed, raw.get("generation", {}))
        sweep = raw.get("sweep", [{}])
        if isinstance(sweep, list) and isinstance(shared, dict):
            raw["sweep"] = [_under(shared | {"name": _setting_name(entry)}, entry) for entry in sweep]
            raw["control"] = _under(shared | {"name": "control"}, raw.get("control"))
        return raw

    @model_validator(mode="after")
    def _training_fits_together(self) -> Self:
        stages = list(self.active_stages.values())
        if self.fairseq and (stages or self.pretrain or self.start_from or self.ranker):
            raise ValueError("`fairseq` trains on its own: drop `pretrain`, `start_from`, `stages` and `ranker`")
        if not (stages or self.fairseq or self.start_from):
            raise ValueError("nothing learns to translate: give `stages`, `start_from` or `fairseq`")
        if (self.anchors.source == "model") != (self.anchor_model is not None):
            raise ValueError("`anchors.source: model` and `anchor_model` go together")
        if self.suggest.sources and not self.reads_suggestions:
            raise ValueError("nothing would read what `suggest.sources` write: add `suggestions` to `ranker.sources`")
        if self.start_from or self.fairseq:
            return self
        new_encoder = stages[0].new_source_encoder
        if new_encoder and (self.model.kind != "transformer" or self.model.copy_gate):
            raise ValueError("`new_source_encoder` needs a Transformer with no copy gate")
        one_vocabulary = self.pretrain or (isinstance(self.model, TransformerShape) and self.model.tied == "all")
        needs_joint = self.model.copy_gate or any(stage.data.reads_anchor for stage in stages)
        if (needs_joint or (one_vocabulary and not new_encoder)) and not self.tokenizer.joint:
            raise ValueError("this model reads both languages with one vocabulary: set `tokenizer.joint: true`")
        if self.pretrain and self.pretrain.sample_tokens >= self.model.max_positions:
            raise ValueError("`pretrain.sample_tokens` must be below `model.max_positions`")
        return self

    @model_validator(mode="after")
    def _sweep_fits_the_model(self) -> Self:
        name, count = Counter(setting.name for setting in self.sweep).most_common(1)[0]
        if count > 1:
            raise ValueError(f"the sweep has {count} settings named {name!r}: drop one, or give each a `name`")
        has_head = any(stage.objective == "weight" for stage in self.active_stages.values())
        has_latent = self.model.latent_scale or any(stage.latent_scale for stage in self.active_stages.values())
        for setting in (*self.sweep, *([self.control] if self.control else [])):
            if setting.by_weight and not (has_head or self.start_from):
                raise ValueError(f"{setting.name}: `by_weight` needs a stage with `objective: weight`")
            if setting.lean and not (self.ranker or self.start_from):
                raise ValueError(f"{setting.name}: `lean` needs a `ranker`")
            if setting.latent_scale and not (has_latent or self.start_from):
                raise ValueError(f"{setting.name}: `latent_scale` needs `model.latent_scale` above 0, or a stage's")
            if setting.min_similarity is not None and not self.similarity_model:
                raise ValueError(f"{setting.name}: `min_similarity` needs a `similarity_model`")
        return self


def _under(defaults: dict[str, Any], given: object) -> object:
    """Anything but a mapping is left for validation to refuse."""
    return defaults | given if isinstance(given, dict) else given


def _setting_name(entry: object) -> str:
    if not isinstance(entry, dict) or not entry:
        return "default"
    words = (
        key if value is True else f"{key}={value:g}" if isinstance(value, float) else f"{key}={value}"
        for key, value in entry.items()
    )
    return " ".join(words)
