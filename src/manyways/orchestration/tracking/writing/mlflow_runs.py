"""What each event becomes in MLflow: a parent for each of a pipeline's runs, and under it a child a task."""

import contextlib
import hashlib
import json
import os
import socket
from collections.abc import Mapping
from pathlib import Path

from mlflow import MlflowClient
from mlflow.entities import Metric, Param, Run, RunTag

from manyways.orchestration.kubeflow.links import kfp_page
from manyways.orchestration.recipes.plan import LAST_TASK
from manyways.orchestration.runtime.events import Event
from manyways.orchestration.runtime.messages import without_credentials
from manyways.orchestration.tracking.database import open_tracking
from manyways.orchestration.tracking.experiment import open_experiment
from manyways.orchestration.tracking.searching import (
    FOLDER,
    OUTPUT_KEY,
    PAPER_FILE,
    PARENT,
    RUN_KEY,
    STUDY,
    TASK,
    VARIED,
    search_runs,
)
from manyways.orchestration.tracking.source import code_tags
from manyways.orchestration.tracking.writing.parent_run import (
    LONGEST_VALUE,
    as_params,
    describe,
    free_name,
    mark_if_repeated,
)

_OWNER = "manyways.owner"
# The parent has the chosen setting's figures from its run folder. Those of the others would bury them.
_NOT_ON_THE_PARENT = ("generate", "control", "select", "score", LAST_TASK)


class MlflowRuns:
    """Every method can be repeated after a failure half-way. Tasks find their parents by the pipeline's key."""

    def __init__(self, run_key: str, owner: int | None) -> None:
        self.client = MlflowClient(open_tracking())
        self.run_key, self.owner = run_key, owner
        self.experiment = open_experiment(self.client)
        self.parents = self._find_parents()
        """By their folder in the grid."""
        self.children: dict[tuple[str, str], str] = {}

    def log(self, event: Event) -> None:
        if event.kind == "run-started":
            self._start_parent(event)
        elif event.kind == "run-ended":
            for parent in self.parents.values():
                _close(self.client, self.client.get_run(parent))
            if any(self.parents):
                self._summarize(event)
        else:
            for parent in filter(None, map(self.parents.get, event.runs)):
                if event.kind == "started":
                    self._start_child(parent, event)
                elif event.kind == "result":
                    self._log_result(parent, event)
                elif child := self.children.get((parent, event.task)):
                    self._log_task_event(parent, child, event)

    def _find_parents(self) -> dict[str, str]:
        return {run.data.tags.get(FOLDER, ""): run.info.run_id for run in self._own_parents()}

    def _own_parents(self) -> list[Run]:
        return self._search(f"tags.`{RUN_KEY}` = '{self.run_key}'")

    def _start_parent(self, event: Event) -> None:
        (folder,), details = event.runs, event.details
        recipe = details["recipe"]
        params = as_params(recipe | {"data_location": details["data"]})
        if self.owner and not self.parents:
            close_orphans(self.client, [self.experiment])
        self.parents = self._find_parents()
        if folder not in self.parents:
            name = free_name(self.client, self.experiment, details["name"], None if details["is_named"] else params)
            self.parents[folder] = self._create(name, self._parent_tags(folder, event), event)
        self._log_params(self.parents[folder], params)
        self.client.log_text(self.parents[folder], without_credentials(json.dumps(recipe, indent=2)), "recipe.json")
        if details["paper"]:
            self.client.log_dict(self.parents[folder], details["paper"], PAPER_FILE)

    def _parent_tags(self, folder: str, event: Event) -> dict[str, str]:
        recipe, varied = event.details["recipe"], event.details["varied"]
        tags = code_tags() | {RUN_KEY: self.run_key, "recipe": recipe["name"]}
        tags |= {key: str(recipe[key]) for key in ("lang", "size", "model_written_sets") if recipe.get(key)}
        if folder:
            tags |= {FOLDER: folder, VARIED: json.dumps(varied), "grid": self.run_key}
        if paper := event.details["paper"]:
            tags[STUDY] = paper["title"]
        if self.owner:
            tags[_OWNER] = f"{socket.gethostname()} {self.owner}"
        else:
            tags["kfp.run_id"] = self.run_key
            if ui := os.environ.get("MANYWAYS_PIPELINES_UI"):
                tags["kfp.run_url"] = kfp_page(ui, self.run_key)
        changes = [*event.details["changes"], *(f"{key}={value}" for key, value in varied.items() if key not in tags)]
        note = describe(recipe.get("description", ""), changes, "model_written_sets" in tags, tags.get("kfp.run_url"))
        return tags | {"mlflow.note.content": note} | dict(event.details["tags"])

    def _start_child(self, parent: str, event: Event) -> None:
        place = parent, event.task
        if not self.owner:
            # A stopped task, or the exit handler before a retry from KFP's UI, may have closed it.
            self.client.update_run(parent, "RUNNING")
            # An attempt that was killed outright could not close its own run.
            for earlier in self._search(f"tags.`{PARENT}` = '{parent}' and tags.`{TASK}` = '{event.task}'"):
                if earlier.info.status == "RUNNING" and earlier.info.run_id != self.children.get(place):
                    self.client.set_terminated(earlier.info.run_id, "KILLED")
        if place not in self.children:
            tags = {PARENT: parent, TASK: event.task, "step": event.details["step"]}
            self.children[place] = self._create(event.details["label"], tags, event)
        if event.task != LAST_TASK:  # its settings are the parent's
            self._log_params(self.children[place], as_params(event.details["settings"]))

    def _log_task_event(self, parent: str, child: str, event: Event) -> None:
        details, milliseconds = event.details, int(1000 * event.time)
        if event.kind == "inputs":
            self.client.set_tag(child, OUTPUT_KEY, details["key"])
            hashes = [RunTag(f"sha256.{event.task}.{name}", digest) for name, digest in details["data"].items()]
            if hashes:
                self.client.log_batch(parent, tags=hashes)
        elif event.kind == "metrics":
            prefixes = {child: ""} | ({} if event.task.startswith(_NOT_ON_THE_PARENT) else {parent: f"{event.task}/"})
            for run, prefix in prefixes.items():
                values = details["values"].items()
                metrics = [Metric(prefix + name, value, milliseconds, details["step"]) for name, value in values]
                self.client.log_batch(run, metrics=metrics)
        elif event.kind == "hardware":
            self.client.log_batch(child, tags=[RunTag(name, str(value)) for name, value in details.items()])
        elif event.kind == "warning":
            self.client.set_tag(child, "warning", details["message"][:LONGEST_VALUE])
        elif event.kind == "ended":
            tags = [RunTag(key, str(details[key])[:LONGEST_VALUE]) for key in ("reused", "error") if key in details]
            self.client.log_batch(child, tags=tags)
            self.client.set_terminated(child, details["status"], milliseconds)
            if details["status"] == "KILLED":
                # KFP runs no exit handler for a run that is terminated. A retry opens the parent again.
                self.client.set_terminated(parent, "KILLED", milliseconds)

    def _log_result(self, parent: str, event: Event) -> None:
        from manyways.orchestration.tracking.writing.mlflow_results import log_run_folder

        tags = (child.data.tags for child in self._search(f"tags.`{PARENT}` = '{parent}'"))
        # The report's key follows from the run's name too.
        keys = {each[OUTPUT_KEY] for each in tags if OUTPUT_KEY in each and each[TASK] != LAST_TASK}
        work = hashlib.sha256(json.dumps(event.details.get("work") or sorted(keys)).encode()).hexdigest()
        mark_if_repeated(self.client, self.client.get_run(parent), work)
        log_run_folder(self.client, self.client.get_run(parent), Path(event.details["folder"]), int(1000 * event.time))
        self.client.set_terminated(parent, "FINISHED", int(1000 * event.time))

    def _summarize(self, event: Event) -> None:
        from manyways.orchestration.tracking.writing.grid_results import log_grid

        if finished := [run for run in reversed(self._own_parents()) if run.info.status == "FINISHED"]:
            log_grid(self.client, finished, int(1000 * event.time))

    def _create(self, name: str, tags: dict[str, str], event: Event) -> str:
        run_id: str = self.client.create_run(self.experiment, int(1000 * event.time), tags, name).info.run_id
        return run_id

    def _log_params(self, run: str, params: Mapping[str, str]) -> None:
        if params:
            self.client.log_batch(run, params=[Param(*each) for each in params.items()])

    def _search(self, condition: str) -> list[Run]:
        return list(search_runs(self.client, [self.experiment], condition))


def close_orphans(client: MlflowClient, experiments: list[str]) -> None:
    """Local runs of this machine whose process was killed outright."""
    for run in list(search_runs(client, experiments, "attributes.status = 'RUNNING'")):
        host, _, pid = run.data.tags.get(_OWNER, "").rpartition(" ")
        if host == socket.gethostname() and not _is_alive(int(pid)):
            _close(client, run)


def _close(client: MlflowClient, parent: Run) -> None:
    """The status comes from the children, since some KFP servers give exit handlers a wrong one."""
    latest: dict[str, str] = {}
    children = search_runs(client, [parent.info.experiment_id], f"tags.`{PARENT}` = '{parent.info.run_id}'")
    for child in sorted(children, key=lambda run: run.info.start_time):
        if child.info.status == "RUNNING":
            client.set_terminated(child.info.run_id, "KILLED")
        latest[child.data.tags.get(TASK, "")] = child.info.status
    finished, failed = latest.get(LAST_TASK) == "FINISHED", "FAILED" in latest.values()
    status = "FINISHED" if finished else "FAILED" if failed else "KILLED"
    if status != parent.info.status:  # a run that ended before the rest of its grid keeps its own end
        client.set_terminated(parent.info.run_id, status)


def _is_alive(pid: int) -> bool:
    with contextlib.suppress(ProcessLookupError):
        with contextlib.suppress(PermissionError):
            os.kill(pid, 0)
        return True
    return False
