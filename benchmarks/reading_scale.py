"""Whether ten times the input takes about ten times as long to read, in every format.

python benchmarks/reading_scale.py [ANSWERS]
"""

import gc
import json
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from manyways.answers.sets import Answer, AnswerSet
from manyways.formats.exports import export_sets
from manyways.formats.reading import Reader

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from workbooks import Page, ods, xls

WORST_RATIO = 13
SET_SIZE = 20
PATTERN = "[Eu/Nós] [já/] [vi/li/quis/tive/fiz] {}."  # of SET_SIZE answers


def exported(name: str, path: Path, count: int, set_size: int | None = SET_SIZE) -> None:
    size = set_size or count
    sets = [
        AnswerSet(
            f"p{n}", f"Prompt {n}.", tuple(Answer(f"Resposta nº {n}-{own}.", 1 / size, 0.5) for own in range(size))
        )
        for n in range(count // size)
    ]
    export_sets(sets, path, name, "pt")


def workbook(write: Callable[[Page], bytes], path: Path, count: int) -> None:
    rows = [[f"Prompt {n // SET_SIZE}.", f"Resposta nº {n}."] for n in range(count)]
    path.write_bytes(write(Page([["prompt", "translation"], *rows])))


def patterns(line: Callable[[int], str], path: Path, count: int) -> None:
    path.write_text("".join(line(n) + "\n" for n in range(count // SET_SIZE)), encoding="utf-8")


WRITERS: dict[str, Callable[[Path, int], None]] = {
    **{f"sets.{name}": partial(exported, name) for name in ("gold", "csv", "xlsx", "jsonl", "gift")},
    "sets.xml": partial(exported, "moodle-xml"),
    "sets.h5p": partial(exported, "h5p-package"),
    "one-set.csv": partial(exported, "csv", set_size=None),
    "sets.ods": partial(workbook, ods),
    "sets.xls": partial(workbook, xls),
    "patterns.txt": partial(patterns, lambda n: f"prompt_{n}|Prompt {n}.\n{PATTERN.format(n)}"),
    "suggestions.jsonl": partial(patterns, lambda n: json.dumps({"prompt": f"{n}", "patterns": [PATTERN.format(n)]})),
}


def seconds(name: str, path: Path, count: int) -> float:
    """The lesser of two readings, since the first also loads libraries."""
    WRITERS[name](path, count)
    times = []
    for _ in range(2):
        gc.collect()
        start = time.process_time()
        sets = Reader("pt").gold(path)
        times.append(time.process_time() - start)
        assert sum(len(each.answers) for each in sets) == count, name
    return min(times)


def main(count: int) -> bool:
    gc.set_threshold(50_000)  # as every command does
    print(f"| File | {count:,} answers | {10 * count:,} answers | Ratio |\n|---|---|---|---|")
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        for name in WRITERS:
            small, large = (seconds(name, Path(folder) / name, own) for own in (count, 10 * count))
            ratios.append(large / small)
            print(f"| `{name}` | {small:.3f} s | {large:.2f} s | {ratios[-1]:.1f} |", flush=True)
    return max(ratios) <= WORST_RATIO


if __name__ == "__main__":
    sys.exit(0 if main(int(sys.argv[1]) if sys.argv[1:] else 1000) else 1)
