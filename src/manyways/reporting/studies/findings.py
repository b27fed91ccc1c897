"""Means and intervals over seeds, and what they say of each claim."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Literal, Self

from manyways.reporting.run_folder import RunResults
from manyways.reporting.studies.paper import Figure, Paper, Row

Arms = Mapping[str, Mapping[int, RunResults]]
"""The runs that finished, by arm and by seed."""


@dataclass(frozen=True)
class Estimate:
    mean: float
    margin: float | None
    """Half of Student's 95% interval. One seed has none."""
    seeds: int

    @classmethod
    def of(cls, values: Sequence[float]) -> Self:
        from scipy.special import stdtrit  # every run's command loads this file, and few need scipy

        count = len(values)
        margin = float(stdtrit(count - 1, 0.975)) * stdev(values) / count**0.5 if count > 1 else None
        return cls(fmean(values), margin, count)


@dataclass(frozen=True)
class Finding:
    claim: str
    figure: Figure
    higher: Row
    lower: Row
    difference: Estimate
    scores_at_all: bool
    """Two rows that both score 0 say nothing about each other."""

    @property
    def published(self) -> float | None:
        higher, lower = (row.published.get(self.figure) for row in (self.higher, self.lower))
        return None if higher is None or lower is None else higher - lower

    @property
    def verdict(self) -> Literal["holds", "does not hold", "cannot be told"]:
        mean, margin = self.difference.mean, self.difference.margin
        if margin is None or not self.scores_at_all or -margin < mean <= margin:
            return "cannot be told"
        return "holds" if mean > 0 else "does not hold"


def by_seed(arms: Arms, row: Row, figure: str) -> dict[int, float]:
    return {
        seed: getattr(scores, figure)
        for seed, results in arms.get(row.arm, {}).items()
        for scores in (results.control if row.control else results.sweep)
        if scores.setting == row.setting
    }


def try_claims(paper: Paper, arms: Arms) -> list[Finding]:
    """Differences are paired by seed, since the arms of one seed share their first weights and often their training."""
    findings = []
    for says, claim in paper.claims.items():
        rows = paper.rows[claim.higher], paper.rows[claim.lower]
        higher, lower = (by_seed(arms, row, claim.figure) for row in rows)
        if differences := [higher[seed] - lower[seed] for seed in higher if seed in lower]:
            scores_at_all = any(higher.values()) or any(lower.values())
            findings.append(Finding(says, claim.figure, *rows, Estimate.of(differences), scores_at_all))
    return findings
