"""What a KFP component runs: the first task, a step's task, or the exit handler."""

import argparse
import json
import math
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path

from manyways.errors import Interrupted, UserError
from manyways.files import files_under, read_json, write_json
from manyways.orchestration.grid.combinations import Grid
from manyways.orchestration.grid.parameters import with_parameters
from manyways.orchestration.kubeflow.setting_inputs import nested_settings
from manyways.orchestration.kubeflow.task_io import TaskIo
from manyways.orchestration.recipes.overrides import validated
from manyways.orchestration.recipes.plan import LAST_TASK, Task
from manyways.orchestration.runtime.events import (
    EVENT_FILE_VARIABLE,
    Event,
    EventFile,
    EventProgress,
    Listener,
    opening,
)
from manyways.orchestration.runtime.execute import executed
from manyways.orchestration.runtime.home import tracking_uri
from manyways.orchestration.storage import locations
from manyways.orchestration.storage.store import StepOutput
from manyways.steps.catalog import STEPS, Step


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--protocol", help="The executor whose input and output this shares.")
    parser.add_argument("name", choices=("start", "finish", *STEPS))
    parser.add_argument("io", type=TaskIo, help="KFP's ExecutorInput, as JSON.")
    given = parser.parse_args(arguments)
    io: TaskIo = given.io
    if given.name == "start":
        start_run(io.output("plan"), io.output("mlflow"), **io.parameters)
    elif given.name == "finish":
        with _listening(io.parameters["run_key"]) as listener:
            listener(Event("run-ended"))
    elif "plan" in io.inputs:
        _run_planned(STEPS[given.name], io)
    else:
        _run_alone(STEPS[given.name], io)
    io.reply()


def start_run(
    plan: Path, link: Path, compiled: str, data: str, overrides: str, run_key: str, seed: int | None = None
) -> None:
    """Apply the parameters to the compiled recipes, open the MLflow runs, and write each task's settings."""
    with _listening(run_key, link) as listener:
        grid = with_parameters(Grid.load(json.loads(compiled)), data, seed, overrides)
        if not _is_local_run():
            from manyways.orchestration.grid.checking import check_grid
            from manyways.orchestration.tracking.mlflow_server import check_server

            check_grid(grid)
            check_server(tracking_uri())
        paper = grid.paper.model_dump(mode="json") if grid.paper else None
        for each in grid.combinations:
            about = {key: getattr(each, key) for key in ("folder", "varied", "changes", "tags")}
            recipe = each.recipe.model_dump(mode="json")
            listener(opening(recipe, each.data, grid.name_of(each), is_named=bool(grid.name), paper=paper, **about))
        tasks = {name: asdict(each.task) | {"runs": each.runs} for name, each in grid.tasks().items()}
        write_json(plan, {"run_key": run_key, "tasks": tasks})


def _run_planned(step: Step, io: TaskIo) -> None:
    """An artifact only names its place in the store, so KFP's own small store holds no copy."""
    plan = read_json(io.inputs["plan"])
    planned = plan["tasks"][io.parameters["task"]]
    runs, task = planned.pop("runs"), Task(**planned)
    inputs = {name: [place] for name, place in task.locations.items() if place}
    inputs |= {name: [os.fsdecode(each.read_bytes()) for each in given] for name, given in _upstream(step, io).items()}
    with _listening(plan["run_key"]) as listener:
        progress = EventProgress(task.name, lambda event: listener(replace(event, runs=runs)))
        with _executed(task, inputs, progress, io) as output:
            io.output("output").write_bytes(os.fsencode(output.location))
            io.describe("output", {"location": output.location})
            if task.name == LAST_TASK:
                result = output.location
                if locations.is_remote(result):  # its download goes before the listener is done with it
                    locations.deliver(output.folder, result := str(io.output("output").with_name("result")))
                progress.tell("result", {"folder": result})


def _run_alone(step: Step, io: TaskIo) -> None:
    """In someone else's pipeline, whose tasks expect the files themselves."""
    with _listening(None) as listener:
        task = Task(step.name, step.name, step.name, nested_settings(step, io.parameters))
        inputs = {name: list(map(str, given)) for name, given in _upstream(step, io).items()} | _own_data(step, io)
        with _executed(task, inputs, EventProgress(task.name, listener), io) as output:
            locations.deliver(output.folder, str(io.output("output")))


@contextmanager
def _executed(task: Task, inputs: dict[str, list[str]], progress: EventProgress, io: TaskIo) -> Iterator[StepOutput]:
    step = STEPS[task.step]
    settings = validated(step.settings, task.settings, lambda _: f"The settings of {task.name}")
    if not _is_local_run():
        _set_up_pod(task, progress)
    called = {
        name: [f"<{each}>" for each in ([upstream] if isinstance(upstream, str) else upstream)]
        for name, upstream in task.upstream.items()
    }
    with executed(step, settings, inputs, progress, task.label, called) as output:
        for kind, details in progress.remembered:
            if kind == "metrics":  # KFP reads them as JSON
                io.describe("metrics", {name: each for name, each in details["values"].items() if math.isfinite(each)})
        if step.name == "report":
            shutil.copyfile(output.folder / "report.html", io.output("page"))
        yield output


def _set_up_pod(task: Task, progress: EventProgress) -> None:
    """Before anything is downloaded. In the fairseq image, only fairseq's own torch can tell of the GPU."""
    if os.environ.get("MANYWAYS_DEVICE") == "cuda" and STEPS[task.step].image != "fairseq":
        from manyways.models.device import best_device

        try:
            best_device()
        except UserError as error:
            progress.tell("started", {"step": task.step, "label": task.label, "settings": task.settings})
            progress.tell("ended", {"status": "FAILED", "error": str(error)})
            raise
    # Set from outside, TMPDIR would also reach KFP's launcher, which has no fallback.
    if volume := os.environ.get("MANYWAYS_VOLUME"):
        if os.access(volume, os.W_OK):
            os.environ["TMPDIR"] = tempfile.tempdir = volume
        else:
            _log(f"only root can write to the volume {volume}, so the node's disk is used. Apply manifests/patch-argo.")


def _is_local_run() -> bool:
    return EVENT_FILE_VARIABLE in os.environ


def _upstream(step: Step, io: TaskIo) -> dict[str, list[Path]]:
    paths = {}
    for name, spec in step.inputs.items():
        if spec.is_artifact:
            numbered = sorted((len(key), key) for key in io.inputs if key.rpartition("_")[0] == name)
            keys = [key for _, key in numbered] if spec.many else [name]
            paths[name] = [io.inputs[key] for key in keys if key in io.inputs]
    return paths


def _own_data(step: Step, io: TaskIo) -> dict[str, list[str]]:
    places = {}
    for name in (name for name, spec in step.inputs.items() if not spec.is_artifact):
        artifact, uri = io.inputs.get(name), io.parameters.get(f"{name}_uri")
        if artifact and uri:
            raise UserError(f"Give `{name}` or `{name}_uri`, not both.")
        # KFP names a file after its artifact. In a folder it keeps the name that tells its format.
        if artifact and artifact.is_dir() and len(files := files_under(artifact)) == 1:
            artifact = files[0]
        if place := uri or (artifact and str(artifact)):
            if step.inputs[name].kind == "location" and locations.find(place) is None:
                raise UserError(f"`{name}`: {place} does not exist.")
            places[name] = [place]
    return places


@contextmanager
def _listening(run_key: str | None, link: Path | None = None) -> Iterator[Listener]:
    """Where this task's events go. A user's mistake, or a stop, ends the task without a traceback.

    `link` is a Markdown file to write, which KFP's UI shows.
    """
    log = _PodLog()
    try:
        if _is_local_run():
            yield EventFile(Path(os.environ[EVENT_FILE_VARIABLE])).append
        elif run_key is None:
            yield log
        else:
            from manyways.orchestration.tracking.tracker import Tracker

            with Tracker(run_key, warn=_log) as tracker:

                def log_and_track(event: Event) -> None:
                    log(event)
                    tracker.send(event)

                yield log_and_track
            if link:
                link.write_text(f"[This run in MLflow]({tracker.page})\n", encoding="utf-8")
    except (UserError, Interrupted) as error:
        sys.exit(f"manyways: {error}")


class _PodLog:
    """The progress of each activity is written once a minute."""

    def __init__(self) -> None:
        self._advanced_at: dict[str, float] = {}

    def __call__(self, event: Event) -> None:
        if event.kind == "advance" and event.time - self._advanced_at.get(event.details["activity"], 0) > 60:
            self._advanced_at[event.details["activity"]] = event.time
        elif event.kind not in ("hardware", "metrics", "note", "warning", "ended"):
            return
        _log(f"{event.kind} {json.dumps(event.details, ensure_ascii=False)}")


def _log(message: str) -> None:
    # KFP's launcher holds the other end, and may be gone while a pre-empted task is still saving.
    with suppress(BrokenPipeError):
        print(f"manyways: {message}", file=sys.stderr)


if __name__ == "__main__":
    main()
