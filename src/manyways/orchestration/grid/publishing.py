"""A grid under `--out`: a run folder for each combination, and the summary beside them."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

from manyways.errors import UserError
from manyways.files import refuse_overwriting
from manyways.orchestration.grid.combinations import Grid
from manyways.orchestration.grid.study import by_arm
from manyways.orchestration.grid.summary import RUNS_FILE, SUMMARY_FILE, ScoredRun, summary_tables
from manyways.orchestration.runtime.figures import run_figures
from manyways.orchestration.runtime.out_folder import check_out_folder, publish_run, run_out
from manyways.orchestration.storage import locations
from manyways.reporting.run_folder import MODEL, PAGE, SUMMARY, RunResults
from manyways.reporting.studies.findings import Arms
from manyways.reporting.studies.report import FINDINGS_FILE, study_files

_FILES = (SUMMARY_FILE, RUNS_FILE)


def check_grid_out(grid: Grid, out: str) -> None:
    if grid.varied_keys:
        if locations.exists(locations.join(out, SUMMARY)):
            raise UserError(f"--out {out} is one run's folder, which the summary would replace. Choose another.")
        check_out_folder(out, (*_FILES, PAGE, FINDINGS_FILE) if grid.paper else _FILES)
    inputs = {place for each in grid.tasks().values() for place in each.task.locations.values()}
    for each in grid.combinations:
        check_out_folder(folder := run_out(out, each.folder))
        if not locations.is_remote(out):
            refuse_overwriting(Path(folder, MODEL), inputs)


def scored_runs(grid: Grid, results: Mapping[str, RunResults]) -> list[ScoredRun]:
    finished = (each for each in grid.combinations if each.folder in results)
    return [ScoredRun(each.folder, each.varied, run_figures(results[each.folder])) for each in finished]


def finished_arms(grid: Grid, results: Mapping[str, RunResults]) -> Arms:
    return by_arm((each.varied, results[each.folder]) for each in grid.combinations if each.folder in results)


def publish_summary(grid: Grid, results: Mapping[str, RunResults], out: str) -> None:
    files = summary_tables(scored_runs(grid, results))
    files |= study_files(grid.paper, finished_arms(grid, results)) if grid.paper else {}
    with tempfile.TemporaryDirectory(prefix="manyways-") as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text, encoding="utf-8")
        publish_run(Path(folder), out)
