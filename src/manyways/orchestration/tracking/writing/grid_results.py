"""What a grid's runs show together, logged with each of them once all have ended."""

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path

from mlflow import MlflowClient
from mlflow.entities import Metric, Run

from manyways.orchestration.grid.study import by_arm
from manyways.orchestration.grid.summary import ScoredRun, seed_groups, summary_tables
from manyways.orchestration.tracking.searching import FOLDER, PAPER_FILE, STUDY, VARIED
from manyways.reporting.run_folder import read_results
from manyways.reporting.studies.paper import Paper
from manyways.reporting.studies.report import study_files


def log_grid(client: MlflowClient, finished: Sequence[Run], milliseconds: int) -> None:
    runs = [ScoredRun(run.data.tags[FOLDER], json.loads(run.data.tags[VARIED]), run.data.metrics) for run in finished]
    ids = {run.data.tags[FOLDER]: run.info.run_id for run in finished}
    files = summary_tables(runs)
    if STUDY in finished[0].data.tags:
        with tempfile.TemporaryDirectory(prefix="manyways-") as downloads:
            folders = [
                Path(client.download_artifacts(run, "", tempfile.mkdtemp(dir=downloads))) for run in ids.values()
            ]
            arms = by_arm((run.varied, read_results(folder)) for run, folder in zip(runs, folders, strict=True))
            files |= study_files(Paper.model_validate_json((folders[0] / PAPER_FILE).read_bytes()), arms)
    for group in seed_groups(runs):
        spread = group.spread("weighted_macro_f1")
        figures = {} if spread is None else {"seed_mean": group.mean("weighted_macro_f1"), "seed_std": spread}
        for parent in (ids[run.folder] for run in group.runs):
            client.log_batch(parent, [Metric(*each, milliseconds, 0) for each in figures.items()])
            for name, text in files.items():
                client.log_text(parent, text, f"grid/{name}")
