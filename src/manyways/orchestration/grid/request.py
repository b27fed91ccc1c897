"""From the options of `run`, `compile` and `submit` to a grid of checked recipes."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from pathlib import Path

from manyways.errors import UserError
from manyways.orchestration.grid.combinations import Combination, Grid
from manyways.orchestration.grid.study import ARM, Study, find_study
from manyways.orchestration.grid.variations import Variation, read_variations
from manyways.orchestration.recipes.data_folder import LANGUAGE_MARK, data_of_language, load_for_data
from manyways.orchestration.recipes.recipe_file import load_recipe, recipe_files
from manyways.orchestration.runtime.messages import without_credentials
from manyways.orchestration.tracking.names import checked_name, read_tags
from manyways.orchestration.tracking.source import recipe_tags
from manyways.text.languages import known_language

MOST_RUNS = 64
_LONGEST_FOLDER = 100
_OPTIONS = {"recipe": "RECIPE", "data": "--data", "lang": "--lang", "size": "--size", "source_lang": "--source-lang"}

Warn = Callable[[str], None]


@dataclass(frozen=True)
class RunRequest:
    recipe: str | None = None
    data: str | None = None
    langs: Sequence[str] = ()
    size: str | None = None
    source_lang: str | None = None
    overrides: Sequence[str] = ()
    vary: Sequence[str] = ()
    name: str | None = None
    tags: Sequence[str] = ()


def load_grid(request: RunRequest, warn: Warn, looks_at_data: bool = True) -> Grid:
    if study := find_study(request.recipe, request.size):
        request = _as_variations(request, study)
    variations, tags, warn_once = _variations(request), read_tags(request.tags), cache(warn)
    combinations: list[Combination] = []
    for values in product(*(each.values for each in variations)):
        varied = {each.key: value for each, value in zip(variations, values, strict=True)}
        labels = tuple(each.label(varied[each.key]) for each in variations)
        with naming(" ".join(labels)):
            combination = _load(request, varied, study, warn_once, looks_at_data)
        combination = replace(
            combination, folder=_folder(labels, combinations), labels=labels, tags=combination.tags | tags
        )
        for other in combinations:
            if (other.recipe, other.data) == (combination.recipe, combination.data):
                raise UserError(f"--vary: `{other.title}` and `{combination.title}` are the same run. Drop one.")
        combinations.append(combination)
    name = None if request.name is None else checked_name(request.name)
    grid = Grid(tuple(combinations), name, study.paper if study else None)
    _warn_of_idle_values(grid, warn)
    return grid


@contextmanager
def naming(title: str) -> Iterator[None]:
    """Say which combination a mistake is in."""
    try:
        yield
    except UserError as error:
        raise UserError(f"In the run `{title}`: {error}" if title else str(error)) from None


def files_read(request: RunRequest, grid: Grid) -> list[Path]:
    """The recipes' files, and the study's."""
    study = find_study(request.recipe, request.size)
    names = (study.recipe if study else each.varied.get("recipe") or request.recipe or "" for each in grid.combinations)
    return [*([study.path] if study else []), *(file for name in names for file in recipe_files(name))]


def _as_variations(request: RunRequest, study: Study) -> RunRequest:
    """All of its arms and seeds, unless the user chose some."""
    chosen = {each.key: each.values for each in read_variations(request.vary)}
    if others := chosen.keys() - {ARM, "seed"} or ({"lang"} if len(set(request.langs)) > 1 else set()):
        raise UserError(f"A study varies only `{ARM}` and `seed`. Give one command for each `{min(others)}`.")
    if unknown := set(chosen.get(ARM, ())) - study.arms.keys():
        raise UserError(f"--vary {ARM}: {request.recipe} has no `{min(unknown)}`. It has: {', '.join(study.arms)}.")
    values = {ARM: tuple(study.arms), "seed": tuple(map(str, study.seeds))} | chosen
    return replace(request, recipe=study.recipe, vary=[f"{key}={','.join(own)}" for key, own in values.items()])


def _given(request: RunRequest) -> dict[str, str | None]:
    return {key: next(iter(request.langs), None) if key == "lang" else getattr(request, key) for key in _OPTIONS}


def _variations(request: RunRequest) -> list[Variation]:
    """Seeds come last, so that the runs of one system follow each other."""
    variations, given = read_variations(request.vary), _given(request)
    langs = tuple(dict.fromkeys(request.langs))
    if langs[1:] and "lang" not in (each.key for each in variations):
        variations.insert(0, Variation("lang", langs))
    for variation in variations:
        key = variation.key
        for value in langs if key == "lang" else filter(None, [given.get(key)]):
            if value not in variation.values:
                raise UserError(f"{_OPTIONS[key]} {value} is not among the values of --vary {key}. Add it, or drop it.")
        for override in request.overrides:
            if f"{override.partition('=')[0].strip()}.".startswith(f"{key}.") and key != "data":
                raise UserError(f"--set {override} would be replaced by --vary {key}. Keep one of the two.")
        for value in variation.values if key in ("lang", "source_lang") else ():
            known_language(value)
    for key in ("recipe", "data"):
        if not given[key] and key not in (each.key for each in variations):
            raise UserError(f"{_OPTIONS[key]} is missing. Give it, or several with --vary {key}=A,B.")
    if (count := math.prod(len(each.values) for each in variations)) > MOST_RUNS:
        raise UserError(f"--vary makes {count:,} runs, and one command takes {MOST_RUNS}. Split them over several.")
    return sorted(variations, key=lambda each: {"recipe": -1, "seed": 1}.get(each.key, 0))


def _load(
    request: RunRequest, varied: dict[str, str], study: Study | None, warn: Warn, looks_at_data: bool
) -> Combination:
    given = _given(request) | varied
    name, data, lang, size, source_lang = (given[key] for key in _OPTIONS)
    assert name and data, "`_variations` has checked them"
    of_arm = study.arms[varied[ARM]] if study else []
    not_settings = {*_OPTIONS, ARM} if study else set(_OPTIONS)
    settings = [f"{key}={value}" for key, value in varied.items() if key not in not_settings]
    written = (*of_arm, *request.overrides, *settings)
    overrides = [each.replace(LANGUAGE_MARK, lang or LANGUAGE_MARK) for each in written]
    changes = tuple(overrides[len(of_arm) :][: len(request.overrides)])
    try:
        loaded = load_recipe(name, lang, size, overrides, source_lang)
    except UserError as error:
        origins = dict.fromkeys(settings, "--vary") | (dict.fromkeys(of_arm, f"{study.path},") if study else {})
        origin = next((origins[each] for each in origins if str(error).startswith(f"--set {each}:")), "--set")
        raise UserError(str(error).replace("--set", origin, 1)) from None
    if study:
        study.check_arm(varied[ARM], loaded.recipe)
    data = data_of_language(data, loaded.recipe, "lang" in varied, looks_at_data)
    if looks_at_data:
        loaded, data = load_for_data(name, data, lang, size, overrides, source_lang, warn)
    shown = {key: without_credentials(value) for key, value in varied.items()}
    return Combination(loaded, data, varied=shown, changes=changes, tags=recipe_tags(name, recipe_files(name)[-1]))


def _folder(labels: Sequence[str], earlier: Sequence[Combination]) -> str:
    """Distinct even where file names ignore case."""
    plain = "_".join(re.sub(r"[^A-Za-z0-9_=.-]+", "-", label).strip("-.") or "run" for label in labels)
    folder = plain = plain[:_LONGEST_FOLDER]
    number = 1
    while folder.lower() in (each.folder.lower() for each in earlier):
        folder = f"{plain}_{(number := number + 1)}"
    return folder


def _warn_of_idle_values(grid: Grid, warn: Warn) -> None:
    """Such as `generation.beam`, where each setting of the sweep has a beam of its own."""
    titles = {each.folder: each.title for each in grid.combinations}
    for each in grid.tasks().values():
        if each.task.step == "score" and each.runs[1:]:
            same = " and ".join(f"`{titles[folder]}`" for folder in each.runs)
            warn(f"{same} differ in nothing that a step reads, so they will score the same.")
