"""Features put on a normal scale by their ranks, since most are counts or shares with long tails."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from manyways.selection.cases import Floats
from manyways.selection.features.columns import Columns
from manyways.settings import Settings

_SCORES = np.linspace(-3, 3, 25)


class Scale(Settings):
    knots: dict[str, tuple[list[float], list[float]]]
    """A feature -> some of its values, and the score of each."""
    flagged: tuple[str, ...]
    """The features whose absence is a column of its own: one of each group that go missing together."""

    @classmethod
    def fit(cls, prompts: Sequence[Columns]) -> "Scale":
        levels = list(map(NormalDist().cdf, _SCORES))
        knots, flagged = {}, {}
        for place, name in enumerate(prompts[0].names):
            column = np.concatenate([each.values[:, place] for each in prompts])
            given = np.isfinite(column)
            if given.any():
                values, tied = np.unique(np.quantile(column[given], levels, method="nearest"), return_inverse=True)
                shares = np.bincount(tied, np.gradient(levels))
                middles = (shares.cumsum() - shares / 2) / shares.sum()
                knots[name] = (values.tolist(), [round(NormalDist().inv_cdf(each), 3) for each in middles])
                flagged[given.sum()] = name
        flagged.pop(len(column), None)
        return cls(knots=knots, flagged=tuple(flagged.values()))

    def apply(self, columns: Columns) -> Floats:
        """A missing value scores 0."""
        given = columns.or_missing(tuple(self.knots)).T
        scores = np.nan_to_num(
            [np.interp(column, *knots) for column, knots in zip(given, self.knots.values(), strict=True)]
        )
        return np.hstack([scores.T, np.isnan(columns.or_missing(self.flagged))], dtype=np.float32)
