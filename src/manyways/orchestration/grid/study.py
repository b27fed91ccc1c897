"""A study: variants of one recipe, each run with several seeds, and the paper whose claims they try."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import yaml
from pydantic import Field, StringConstraints

from manyways.errors import UserError
from manyways.orchestration.recipes.overrides import Keys, merged, validated
from manyways.orchestration.recipes.recipe import Recipe
from manyways.orchestration.recipes.recipe_file import YamlFile, built_in_recipes, built_in_studies
from manyways.reporting.run_folder import RunResults
from manyways.reporting.studies.findings import Arms
from manyways.reporting.studies.paper import Paper
from manyways.settings import Settings

ARM = "arm"
Changes = dict[str, Any]
"""Values by the keys that `--set` takes."""


class _StudyFile(Settings):
    recipe: str
    seeds: Annotated[tuple[int, ...], Field(min_length=1)] = (0, 1, 2)
    set: Changes = Field(default_factory=dict)
    arms: dict[Annotated[str, StringConstraints(pattern=r"^[\w=.-]+$")], Changes | None]
    paper: Paper


@dataclass(frozen=True)
class Study:
    path: Path
    recipe: str
    seeds: tuple[int, ...]
    arms: dict[str, list[str]]
    """Each one's overrides."""
    paper: Paper

    def check_arm(self, arm: str, recipe: Recipe) -> None:
        """That its run will give the rows that the claims compare."""
        settings = [setting.name for setting in recipe.sweep]
        for says, claim in self.paper.claims.items():
            for row in (self.paper.rows[claim.higher], self.paper.rows[claim.lower]):
                if row.arm not in self.arms:
                    raise UserError(f"{self.path}: the claim {says!r} needs the arm `{row.arm}`. Add it to `arms`.")
                if row.arm == arm and (row.setting not in settings or (row.control and not recipe.control)):
                    needed = f"the setting `{row.setting}`" + " and a `control`" * row.control
                    raise UserError(f"the claim {says!r} needs {needed}. The sweep has: {', '.join(settings)}.")


def find_study(name: str | None, size: str | None) -> Study | None:
    """None for a recipe. A study's file is the one with `arms`."""
    if name is None or name in built_in_recipes():
        return None
    path = built_in_studies().get(name, Path(name))
    if not path.is_file() or "arms" not in (file := YamlFile.read(path)).content:
        return None
    size = size or "small"

    def place(keys: Keys) -> str:
        return file.place(("sizes", size, *keys)) or file.place(keys) or str(path)

    common = {key: value for key, value in file.content.items() if key != "sizes"}
    read = validated(_StudyFile, merged(common, file.sizes().get(size) or {}), place)
    arms = {arm: [*_overrides(read.set), *_overrides(own)] for arm, own in read.arms.items() if own is not None}
    if not arms:
        raise UserError(f"{place(('arms',))}: `arms` is empty. Give each variant a name and its settings.")
    recipe = read.recipe if read.recipe in built_in_recipes() else str(path.parent / read.recipe)
    return Study(path, recipe, read.seeds, arms, read.paper)


def by_arm(runs: Iterable[tuple[Mapping[str, str], RunResults]]) -> Arms:
    """From each run's varied values and its results."""
    arms: dict[str, dict[int, RunResults]] = {}
    for varied, results in runs:
        arms.setdefault(varied[ARM], {})[results.summary.settings["seed"]] = results
    return arms


def _overrides(changes: Changes) -> list[str]:
    """Each value is dumped in a list and taken out of it, since YAML would end a bare one with a marker."""
    lists = (yaml.safe_dump([value], default_flow_style=True, sort_keys=False).strip() for value in changes.values())
    return [f"{key}={listed[1:-1]}" for key, listed in zip(changes, lists, strict=True)]
