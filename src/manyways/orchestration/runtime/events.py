"""What tasks tell the terminal and MLflow.

In a local run tasks append events to one file, which `manyways run` follows. So no task pays for importing MLflow,
and SQLite has one writer. On a cluster each task hands the same events to its own tracker.
"""

import json
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from manyways.orchestration.runtime.messages import renamed
from manyways.progress import Progress

EVENT_FILE_VARIABLE = "MANYWAYS_EVENT_FILE"
_SECONDS_BETWEEN_ADVANCES = 0.3

Kind = Literal[
    "run-started",
    "started",
    "inputs",
    "hardware",
    "advance",
    "metrics",
    "note",
    "warning",
    "ended",
    "result",
    "run-ended",
]
Told = tuple[Kind, dict[str, Any]]
Status = Literal["FINISHED", "FAILED", "KILLED"]


@dataclass(frozen=True)
class Event:
    kind: Kind
    task: str = ""
    details: dict[str, Any] = field(default_factory=dict)
    time: float = field(default_factory=time.time)
    runs: Sequence[str] = ("",)
    """The runs that it belongs to, by their folders in the grid."""


def opening(
    recipe: dict[str, Any],
    data: str,
    name: str,
    *,
    is_named: bool = False,
    folder: str = "",
    varied: Mapping[str, str] | None = None,
    changes: Sequence[str] = (),
    tags: Mapping[str, str] | None = None,
    paper: Mapping[str, Any] | None = None,
) -> Event:
    """The event that starts a run. `is_named` says that the user chose the name. `paper` is a study's."""
    details = {"recipe": recipe, "data": data, "name": name, "is_named": is_named, "paper": paper}
    return Event(
        "run-started", "", details | {"varied": varied or {}, "changes": changes, "tags": tags or {}}, runs=[folder]
    )


Listener = Callable[[Event], None]


class EventFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._read_bytes = 0

    def append(self, event: Event) -> None:
        # A full disk can cut an event short. The first line feed keeps the next one whole.
        with self.path.open("ab") as stream:
            stream.write(f"\n{json.dumps(asdict(event))}\n".encode())

    def read_new(self) -> Iterator[Event]:
        """The whole lines that were added since the last call."""
        with self.path.open("rb") as stream:
            stream.seek(self._read_bytes)
            for line in stream:
                if not line.endswith(b"\n"):
                    return
                self._read_bytes += len(line)
                try:
                    fields = json.loads(line)
                except ValueError:
                    continue
                yield Event(**fields)


class EventProgress(Progress):
    """A task's progress, as events. Metrics and warnings are remembered, to be told again when it is reused."""

    def __init__(self, task: str, listener: Listener) -> None:
        self._task, self._listener = task, listener
        self._advanced_at = 0.0
        self.remembered: list[Told] = []
        self.names: dict[Path, str] = {}
        """What warnings call each temporary path."""

    def tell(self, kind: Kind, details: dict[str, Any]) -> None:
        if kind == "warning":
            details = {"message": renamed(details["message"], self.names)}
        if kind in ("metrics", "warning"):
            self.remembered.append((kind, details))
        self._listener(Event(kind, self._task, details))

    def advance(self, activity: str, done: int, total: int) -> None:
        if done == total or time.monotonic() - self._advanced_at > _SECONDS_BETWEEN_ADVANCES:
            self._advanced_at = time.monotonic()
            self.tell("advance", {"activity": activity, "done": done, "total": total})

    def metrics(self, values: Mapping[str, float], step: int = 0) -> None:
        self.tell("metrics", {"values": {name: float(value) for name, value in values.items()}, "step": step})

    def note(self, message: str) -> None:
        self.tell("note", {"message": message})

    def warn(self, message: str) -> None:
        self.tell("warning", {"message": message})
