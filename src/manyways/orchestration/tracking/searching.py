"""Finding our runs in MLflow."""

import re
from collections.abc import Iterator, Sequence

from mlflow import MlflowClient
from mlflow.entities import Run, ViewType

PARENT, RUN_KEY, TASK = "mlflow.parentRunId", "manyways.run_key", "manyways.task"
FOLDER, VARIED, STUDY = "manyways.folder", "manyways.varied", "manyways.study"
PAPER_FILE = "grid/paper.json"
OUTPUT_KEY = "manyways.output_key"
IS_PARENT = f"tags.`{RUN_KEY}` != ''"


def search_runs(
    client: MlflowClient, experiments: Sequence[str], condition: str, view: int = ViewType.ACTIVE_ONLY
) -> Iterator[Run]:
    """All of them, newest first. MLflow gives a thousand at a time."""
    token = None
    while experiments:
        page = client.search_runs(list(experiments), condition, view, page_token=token)
        yield from page
        if not (token := page.token):
            return


def experiment_ids(client: MlflowClient, view: int = ViewType.ACTIVE_ONLY) -> list[str]:
    found: list[str] = []
    token = None
    while True:
        page = client.search_experiments(view, page_token=token)
        found += (each.experiment_id for each in page)
        if not (token := page.token):
            return found


def runs_named(client: MlflowClient, experiments: Sequence[str], name: str) -> list[Run]:
    """Parents only. A filter has no way to escape a quote, so it lets any character stand for an unusual one."""
    pattern = re.sub(r"[^A-Za-z0-9 =.-]", "_", name)
    found = search_runs(client, experiments, f"{IS_PARENT} and attributes.run_name LIKE '{pattern}'")
    return [run for run in found if run.info.run_name == name]
