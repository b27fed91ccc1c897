"""`manyways run`."""

from typing import TYPE_CHECKING, Annotated

import typer

from manyways.cli.options import Data, Encoding, Langs, Name, Overrides, RecipeName, Size, SourceLang, Tags, Vary
from manyways.cli.terminal import show, terminal_progress, warn
from manyways.errors import UserError

if TYPE_CHECKING:
    from manyways.orchestration.grid.request import RunRequest


def run_command(
    recipe: RecipeName = None,
    data: Data = None,
    langs: Langs = None,
    size: Size = None,
    overrides: Overrides = None,
    vary: Vary = None,
    source_lang: SourceLang = None,
    name: Name = None,
    tags: Tags = None,
    out: Annotated[str | None, typer.Option(metavar="DIR", help="Where the model, scores and report go.")] = None,
    encoding: Encoding = None,
) -> None:
    """Run a recipe's pipeline on this machine, and log it to MLflow."""
    from manyways.orchestration.grid.request import RunRequest

    overrides = [*(overrides or ()), *([f"split.encoding={encoding}"] if encoding else ())]
    request = RunRequest(recipe, data, langs or (), size, source_lang, overrides, vary or (), name, tags or ())
    show(f"{run_request(request, out)}\nCompare runs with: manyways ui")


def run_request(request: "RunRequest", out: str | None) -> str:
    """Run, show the table of results, and return a line that says where they are."""
    from manyways.cli.pipeline.run_view import RunView, show_findings, show_grid, show_results
    from manyways.orchestration.grid.checking import check_grid, check_this_machine
    from manyways.orchestration.grid.publishing import check_grid_out, finished_arms, publish_summary, scored_runs
    from manyways.orchestration.grid.request import load_grid
    from manyways.orchestration.runtime.home import home, new_run_key
    from manyways.orchestration.runtime.local import run_locally
    from manyways.reporting.studies.findings import try_claims

    grid, run_key = load_grid(request, warn), new_run_key()
    out = out or str(home() / "runs" / run_key)
    titles = {each.folder: each.title for each in grid.combinations}
    with terminal_progress() as progress:
        progress.begin("checking the recipe and the data")
        check_this_machine(grid)
        check_grid_out(grid, out)
        check_grid(grid)
        outcome = run_locally(grid, out, run_key, RunView(progress, len(grid.tasks()), titles))
    if not grid.varied_keys:
        if outcome.failures:
            raise UserError(outcome.failures[""])
        show_results(outcome.results[""])
        return f"The model, predictions and report.html are in {out}"
    if runs := scored_runs(grid, outcome.results):
        publish_summary(grid, outcome.results, out)
        show_grid(runs)
        if grid.paper:
            show_findings(try_claims(grid.paper, finished_arms(grid, outcome.results)))
    if outcome.failures:
        lines = (f"\n  {titles[folder]}: {message}" for folder, message in outcome.failures.items())
        others = f" The others are in {out}" if runs else ""
        raise UserError(f"{len(outcome.failures)} of {len(titles)} runs failed.{others}{''.join(lines)}")
    if grid.paper:
        return f"The study's report.html and findings.csv, and each run's folder, are in {out}"
    return f"Each run's folder, summary.csv and runs.csv are in {out}"
