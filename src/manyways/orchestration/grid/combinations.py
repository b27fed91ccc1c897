"""A grid of runs, and its tasks with those that they share taken once."""

import json
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from manyways.orchestration.recipes.plan import LAST_TASK, Task, plan_tasks
from manyways.orchestration.recipes.recipe import Recipe
from manyways.orchestration.recipes.recipe_file import LoadedRecipe
from manyways.orchestration.tracking.names import run_name
from manyways.reporting.studies.paper import Paper


@dataclass(frozen=True)
class Combination:
    """One run."""

    loaded: LoadedRecipe
    data: str
    folder: str = ""
    """Its folder under `--out`, which also names it in events. Empty where nothing is varied."""
    varied: dict[str, str] = field(default_factory=dict)
    labels: tuple[str, ...] = ()
    """The varied values, in brief."""
    changes: tuple[str, ...] = ()
    """What `--set` gave."""
    tags: dict[str, str] = field(default_factory=dict)

    @property
    def recipe(self) -> Recipe:
        return self.loaded.recipe

    @property
    def title(self) -> str:
        return " ".join(self.labels)


@dataclass(frozen=True)
class GridTask:
    task: Task
    runs: list[str]
    """The folders of the combinations that need it."""
    upstream: dict[str, str | list[str]]
    """As the task's own, by their names in the grid."""
    label: str


@dataclass(frozen=True)
class Grid:
    combinations: tuple[Combination, ...]
    name: str | None = None
    """What `--name` gave."""
    paper: Paper | None = None
    """A study's."""

    @classmethod
    def of(cls, loaded: LoadedRecipe, data: str) -> Self:
        return cls((Combination(loaded, data),))

    @property
    def varied_keys(self) -> list[str]:
        return list(self.combinations[0].varied)

    @property
    def title(self) -> str:
        if not self.varied_keys:
            return self.name_of(self.combinations[0])
        names = dict.fromkeys(each.recipe.name for each in self.combinations)
        return self.name or f"{', '.join(names)} by {', '.join(self.varied_keys)}"

    def name_of(self, combination: Combination) -> str:
        if self.name:
            return " ".join((self.name, *combination.labels))
        recipe = combination.recipe
        return run_name((recipe.name, recipe.lang, recipe.size, *combination.labels), combination.changes)

    def tasks(self) -> dict[str, GridTask]:
        """In an order in which they can run, one combination after another. It reads no data."""
        tasks: dict[str, GridTask] = {}
        by_content: dict[str, str] = {}
        for number, combination in enumerate(self.combinations, 1):
            names: dict[str, str] = {}
            for task in plan_tasks(combination.recipe, combination.data):
                upstream: dict[str, str | list[str]] = {
                    key: names[earlier] if isinstance(earlier, str) else [names[each] for each in earlier]
                    for key, earlier in task.upstream.items()
                }
                content = json.dumps([asdict(task), upstream, task.name == LAST_TASK and number])
                name = names[task.name] = by_content.setdefault(content, task.name + f".{number}" * (number > 1))
                label = f"{task.label} ({combination.title})" if combination.labels else task.label
                tasks.setdefault(name, GridTask(task, [], upstream, label)).runs.append(combination.folder)
        everyone = len(self.combinations)
        return {
            name: replace(each, label=each.task.label) if len(each.runs) == everyone else each
            for name, each in tasks.items()
        }

    def dump(self) -> dict[str, Any]:
        """As JSON, for the process or pod that starts the runs."""
        runs = [vars(each) | {"loaded": each.loaded.raw} for each in self.combinations]
        return {"name": self.name, "combinations": runs, "paper": self.paper and self.paper.model_dump(mode="json")}

    @classmethod
    def load(cls, dumped: dict[str, Any]) -> Self:
        combinations = (
            Combination(**each | {"loaded": LoadedRecipe(each["loaded"], Recipe.model_validate(each["loaded"]))})
            for each in dumped["combinations"]
        )
        return cls(tuple(combinations), dumped["name"], dumped["paper"] and Paper.model_validate(dumped["paper"]))
