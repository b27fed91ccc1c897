"""A study's page, with the published figures beside ours, and its findings as a table."""

from collections.abc import Iterator
from dataclasses import dataclass

from manyways.formats.table_writing import CellValue, delimited
from manyways.reporting.run_folder import PAGE
from manyways.reporting.studies.findings import Arms, Estimate, Finding, by_seed, try_claims
from manyways.reporting.studies.paper import ArmTable, Paper, Row
from manyways.reporting.templating import render

FINDINGS_FILE = "findings.csv"


@dataclass(frozen=True)
class _Line:
    row: Row
    ours: dict[str, Estimate]
    control: Estimate | None
    """Of the table's last figure."""


def study_files(paper: Paper, arms: Arms) -> dict[str, str]:
    """The text of each file."""
    findings, runs = try_claims(paper, arms), [results.summary for own in arms.values() for results in own.values()]
    page = render(
        "study.html.jinja",
        paper=paper,
        run=runs[0],
        seeds=sorted({seed for own in arms.values() for seed in own}),
        findings=findings,
        untried=[says for says in paper.claims if says not in (f.claim for f in findings)],
        tables=[(table, lines) for table in paper.tables if (lines := list(_lines(paper, table, arms)))],
    )
    heading: list[CellValue] = ["claim", "verdict", "figure", "difference", "low", "high", "seeds", "published"]
    return {PAGE: page, FINDINGS_FILE: delimited([heading, *map(_cells, findings)], ",")}


def _lines(paper: Paper, table: ArmTable, arms: Arms) -> Iterator[_Line]:
    published = {(row.arm, row.setting): row for row in paper.rows.values() if row.published}
    for arm in filter(arms.get, table.arms):
        for scores in next(iter(arms[arm].values())).sweep:
            row = published.get((arm, scores.setting), Row(arm=arm, setting=scores.setting))
            ours = {name: Estimate.of([*by_seed(arms, row, name).values()]) for name in ("set_size", *table.figures)}
            control = by_seed(arms, row.model_copy(update={"control": True}), table.figures[-1])
            yield _Line(row, ours, Estimate.of([*control.values()]) if control else None)


def _cells(finding: Finding) -> list[CellValue]:
    mean, margin = finding.difference.mean, finding.difference.margin
    low, high = (None, None) if margin is None else (mean - margin, mean + margin)
    return [
        *(finding.claim, finding.verdict, finding.figure),
        *(mean, low, high, finding.difference.seeds, finding.published),
    ]
