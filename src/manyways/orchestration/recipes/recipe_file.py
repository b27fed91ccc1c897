"""From a recipe's YAML file, a size and overrides to a checked recipe."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from manyways.errors import UserError
from manyways.files import read_lines
from manyways.orchestration.recipes.overrides import Keys, merged, overridden, validated
from manyways.orchestration.recipes.recipe import Recipe

SIZES = ("tiny", "small", "paper")

_PACKAGE = Path(__file__).resolve().parents[2]
# A wheel holds the recipes inside the package; a checkout holds them in pipeline/.
_BUILT_IN = _PACKAGE / "recipes" if (_PACKAGE / "recipes").is_dir() else _PACKAGE.parents[1] / "pipeline"


@dataclass(frozen=True)
class LoadedRecipe:
    raw: dict[str, Any]
    """As written, after the size and the overrides. A run on a cluster applies its own overrides to this."""
    recipe: Recipe


@dataclass(frozen=True)
class YamlFile:
    path: Path
    content: dict[str, Any]
    tree: yaml.Node

    @classmethod
    def read(cls, path: Path) -> "YamlFile":
        text = "\n".join(read_lines(path))
        try:
            content, tree = yaml.safe_load(text), yaml.compose(text)
        except yaml.YAMLError as error:
            mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", error)
            raise UserError(f"{path}{f', line {mark.line + 1}' if mark else ''}: not valid YAML: {problem}.") from None
        if tree is None or not isinstance(content, dict):
            raise UserError(f"{path}: expected lines of `key: value`.")
        _refuse_repeated_keys(path, tree)
        return cls(path, content, tree)

    def place(self, keys: Keys) -> str | None:
        """The file and line that give this key, if it does."""
        node, line = self.tree, None
        for key in keys:
            if isinstance(node, yaml.MappingNode):
                entries = {name.value: (name, value) for name, value in node.value}
            else:
                items = node.value if isinstance(node, yaml.SequenceNode) else []
                entries = {str(index): (item, item) for index, item in enumerate(items)}
            if key not in entries:
                return None
            name, node = entries[key]
            line = name.start_mark.line + 1
        return f"{self.path}, line {line}" if line else None

    def sizes(self) -> dict[str, Any]:
        sizes = self.content.get("sizes") or {}
        if not isinstance(sizes, dict) or not all(isinstance(changes or {}, dict) for changes in sizes.values()):
            raise UserError(f"{self.place(('sizes',))}: `sizes` maps each size's name to the settings that it changes.")
        return sizes


def built_in_recipes() -> list[str]:
    return sorted(path.stem for path in _BUILT_IN.glob("*.yaml"))


def built_in_studies() -> dict[str, Path]:
    return {path.stem: path for path in sorted((_BUILT_IN / "studies").glob("*.yaml"))}


def recipe_files(name: str) -> list[Path]:
    """The recipe's file, after those that it extends."""
    return [file.path for file in _with_ancestors(name, Path(), ())]


def load_recipe(
    name: str, lang: str | None, size: str | None = None, overrides: Sequence[str] = (), source_lang: str | None = None
) -> LoadedRecipe:
    """With no `lang` or `size`, the file's own applies, as in a run folder's recipe.yaml."""
    files = _with_ancestors(name, Path(), ())
    own_size = next((str(file.content["size"]) for file in reversed(files) if "size" in file.content), None)
    named = {known for file in files for known in file.sizes()}
    sizes = {own_size} if own_size and not named else {*SIZES, *named, own_size or "small"}
    size = size or own_size or "small"
    if size not in sizes:
        raise UserError(f"{files[-1].path} has no size {size!r}. Choose from: {', '.join(sorted(sizes))}.")
    raw: dict[str, Any] = {}
    for file in files:
        own = {key: value for key, value in file.content.items() if key not in ("extends", "sizes")}
        raw = merged(merged(raw, {"name": file.path.stem} | own), file.sizes().get(size) or {})
    given = {"lang": lang, "size": size, "source_lang": source_lang}
    raw = overridden(raw | {key: value for key, value in given.items() if value}, overrides)
    if "lang" not in raw:
        raise UserError("--lang is missing. Give the language of the answers, such as --lang ko.")

    def place(keys: Keys) -> str:
        if keys in (("lang",), ("source_lang",)):
            return f"--{keys[0].replace('_', '-')} takes a code such as ko or pt"
        for override in reversed(overrides):
            changed = tuple(override.partition("=")[0].strip().split("."))
            if keys and changed[: len(keys)] == keys[: len(changed)]:
                return f"--set {override}"
        places = (file.place(path) for file in reversed(files) for path in (("sizes", size, *keys), keys) if keys)
        return next(filter(None, places), str(files[-1].path))

    return LoadedRecipe(raw, validated(Recipe, raw, place))


def _with_ancestors(name: str, beside: Path, descendants: tuple[Path, ...]) -> list[YamlFile]:
    """The file, after those that it `extends`."""
    path = _BUILT_IN / f"{name}.yaml" if name in built_in_recipes() else beside / name
    if not path.is_file():
        studies = "" if descendants else f" or study ({', '.join(built_in_studies())})"
        raise UserError(f"{name} is neither a file nor a built-in recipe ({', '.join(built_in_recipes())}){studies}.")
    if path.resolve() in descendants:
        raise UserError(f"{path} extends itself. Remove one `extends`.")
    file = YamlFile.read(path)
    if "extends" not in file.content:
        return [file]
    return [*_with_ancestors(str(file.content["extends"]), path.parent, (*descendants, path.resolve())), file]


def _refuse_repeated_keys(path: Path, node: yaml.Node) -> None:
    """YAML would keep the last one, and lose the other without a word."""
    if isinstance(node, yaml.MappingNode):
        seen = set()
        for key, value in node.value:
            if key.value in seen:
                raise UserError(f"{path}, line {key.start_mark.line + 1}: `{key.value}` is given twice. Keep one.")
            seen.add(key.value)
            _refuse_repeated_keys(path, value)
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            _refuse_repeated_keys(path, item)
