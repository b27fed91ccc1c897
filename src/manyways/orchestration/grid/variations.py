"""Reading `--vary KEY=A,B`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from manyways.errors import UserError
from manyways.orchestration.runtime.messages import without_credentials
from manyways.orchestration.tracking.names import short_setting

_OPENING, _CLOSING, _QUOTES = "[{", "]}", "'\""


@dataclass(frozen=True)
class Variation:
    key: str
    """A setting as `--set` takes it, or `recipe`, `data` or a study's `arm`."""
    values: tuple[str, ...]

    def label(self, value: str) -> str:
        """What tells a run with this value from the others, as briefly as it can."""
        brief = [self._brief(each) for each in self.values]
        return self._brief(value) if len(set(brief)) == len(brief) else f"{self.key}={without_credentials(value)}"

    def _brief(self, value: str) -> str:
        if self.key == "recipe":
            return PurePosixPath(value).stem
        return value if self.key in ("lang", "size", "arm") else short_setting(self.key, value)


def read_variations(options: Sequence[str]) -> list[Variation]:
    variations: list[Variation] = []
    for option in options:
        key, _, text = (part.strip() for part in option.partition("="))
        values = _split(text)
        if not key or not all(values):
            raise UserError(f"--vary {option}: expected KEY=A,B with no empty value, such as seed=1,2.")
        if repeated := [value for value in values if values.count(value) > 1]:
            raise UserError(f"--vary {option}: {repeated[0]} is given twice. Keep one.")
        if key in (each.key for each in variations):
            raise UserError(f"--vary {option}: `{key}` is varied twice. Give all of its values in one --vary.")
        variations.append(Variation(key, tuple(values)))
    return variations


def _split(text: str) -> list[str]:
    """At the commas that lie outside YAML's brackets and quotes."""
    values, depth, quote = [""], 0, ""
    for character in text:
        if quote:
            quote = "" if character == quote else quote
        elif character in _QUOTES and values[-1].rstrip()[-1:] in "[{,:":  # one inside a word is an apostrophe
            quote = character
        elif character == "," and not depth:
            values.append("")
            continue
        else:
            depth += (character in _OPENING) - (character in _CLOSING)
        values[-1] += character
    return [value.strip() for value in values]
