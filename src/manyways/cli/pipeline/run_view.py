"""What a person at a terminal sees of a pipeline."""

from collections.abc import Mapping, Sequence

from rich import box
from rich.table import Table

from manyways.cli.terminal import TerminalProgress, clock, harmless, show, stderr, stdout, warn
from manyways.orchestration.grid.summary import ScoredRun, SeedGroup, seed_groups
from manyways.orchestration.runtime.events import Event
from manyways.reporting.run_folder import RunResults
from manyways.reporting.studies.findings import Finding

_HEADLINES = {
    "train_prompts": "{:,.0f} training prompts",
    "kept": "kept {:,.0f}",
    "target_vocabulary_size": "{:,.0f} pieces",
    "best_tune_loss": "tune loss {:.3f}",
    "tune_f1": "tune F1 {:.3f}",
}
_COLUMNS = {
    "set_size": ("Set size", ".1f"),
    "tune_f1": ("Tune F1", ".4f"),
    "precision": ("Precision", ".4f"),
    "weighted_recall": ("W. recall", ".4f"),
    "weighted_macro_f1": ("Dev F1", ".4f"),
}


class RunView:
    """A bar for the running task, and a line for each one that ends."""

    def __init__(self, progress: TerminalProgress, task_count: int, titles: Mapping[str, str] | None = None) -> None:
        """`titles` names the runs of a grid, by their folders."""
        self._progress, self._task_count, self._titles = progress, task_count, titles or {}
        self._run = ""
        self._number = 0
        self._label = ""
        self._started_at = 0.0
        self._figures: dict[str, float] = {}

    def __call__(self, event: Event) -> None:
        details = event.details
        if event.kind == "started":
            if event.runs[0] != self._run:
                self._run = event.runs[0]
                stderr.print(self._titles[self._run], style="bold")
            self._number += 1
            self._label = f"[{self._number:>{len(str(self._task_count))}}/{self._task_count}] {details['label']}"
            self._started_at, self._figures = event.time, {}
            self._progress.begin(self._label)
        elif event.kind == "advance":
            self._progress.advance(f"{self._label}, {details['activity']}", details["done"], details["total"])
        elif event.kind == "metrics":
            self._figures |= details["values"]
        elif event.kind == "note":
            self._progress.note(details["message"])
        elif event.kind == "warning":
            warn(details["message"])
        elif event.kind == "ended":
            self._progress.begin(None)
            self._show_end(event)

    def _show_end(self, event: Event) -> None:
        if event.details["status"] != "FINISHED":
            stderr.print(f"{self._label:<48} {event.details['status'].lower()}", style="red")
            return
        took = "reused" if event.details["reused"] else clock(event.time - self._started_at)
        headlines = (form.format(self._figures[name]) for name, form in _HEADLINES.items() if name in self._figures)
        stderr.print(f"{self._label:<48} {took:>6}  {next(headlines, '')}".rstrip())


def show_results(results: RunResults) -> None:
    chosen = results.summary.chosen
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    table.add_column("Setting", overflow="fold")
    for heading, _ in _COLUMNS.values():
        table.add_column(heading, justify="right", no_wrap=True)
    for row in results.sweep:
        cells = (format(getattr(row, name), form) for name, (_, form) in _COLUMNS.items())
        table.add_row(harmless(row.setting), *cells, style="bold" if row.setting == chosen else None)
    stdout.print(table)
    show(f"Chosen on tune: {chosen}")
    show_scores(results)


def show_scores(results: RunResults) -> None:
    for split, (low, high) in results.summary.weighted_macro_f1_interval.items():
        score = results.metrics[split]["weighted_macro_f1"]
        show(f"Weighted macro F1 on {split}: {score:.4f} (95% interval {low:.4f} to {high:.4f})")


def show_grid(runs: Sequence[ScoredRun]) -> None:
    groups = seed_groups(runs)
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for key in groups[0].varied:
        table.add_column(key, overflow="fold")
    for heading in ("Runs", "Set size", "Tune F1", "Dev F1"):
        table.add_column(heading, justify="right", no_wrap=True)
    for group in groups:
        scores = (_with_spread(group, figure) for figure in ("tune_f1", "weighted_macro_f1"))
        table.add_row(*group.varied.values(), str(len(group.runs)), f"{group.mean('set_size'):.1f}", *scores)
    stdout.print(table)
    if len(groups) < len(runs):
        show("Weighted macro F1, as the mean ± the standard deviation over seeds.")


def show_findings(findings: Sequence[Finding]) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading in ("Claim", "Here", "Figure", "Difference", "In the paper"):
        table.add_column(heading, overflow="fold")
    for each in findings:
        margin = "" if each.difference.margin is None else f" ± {each.difference.margin:.4f}"
        published = "" if each.published is None else f"{each.published:+.4f}"
        table.add_row(
            harmless(each.claim), each.verdict, each.figure, f"{each.difference.mean:+.4f}{margin}", published
        )
    stdout.print(table)
    show("Each difference is the mean over seeds, ± half of its 95% interval.")


def _with_spread(group: SeedGroup, figure: str) -> str:
    spread = group.spread(figure)
    return f"{group.mean(figure):.4f}" + ("" if spread is None else f" ± {spread:.4f}")
