"""Boosted trees that are fitted in folds, so that the next model learns from honest predictions."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from manyways.selection.cases import Floats
from manyways.selection.features.columns import Columns
from manyways.selection.ranking.forest import Forest

FOLDS = 3


class TreeShape(NamedTuple):
    leaves: int
    rows_in_leaf: int = 100
    """The fewest. With little data, it is lowered further."""
    ridge: float = 10


# A prompt's candidates stand or fall together, so a small leaf learns one prompt. Words, pairs and shares bear more.
COARSE, FINE = TreeShape(24), TreeShape(32, rows_in_leaf=10, ridge=3)


class TrainingRows(NamedTuple):
    own: int
    """The prompt that they come from."""
    features: Columns
    labels: Floats
    weights: Floats


def rows_among(own: int, features: Columns, labels: ArrayLike, weights: ArrayLike) -> TrainingRows:
    """Those that have a weight. The first always takes part, with next to none, so that no fold is empty."""
    floored = np.array(weights, np.float32)
    floored[0] = max(floored[0], 1e-3)
    used = np.flatnonzero(floored)
    return TrainingRows(own, features.rows(used), np.asarray(labels, np.float32)[used], floored[used])


@dataclass(frozen=True)
class Trees:
    features: tuple[str, ...]
    boosters: tuple[str, ...]
    """One a fold, in LightGBM's text format."""
    _forests: dict[int | None, Forest] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def fit(cls, prompts: Sequence[TrainingRows], rounds: int, shape: TreeShape) -> "Trees":
        """Fit a booster for each fold. Prompt `n` is in fold `n % FOLDS`, and that fold's booster never sees it."""
        import lightgbm

        names = prompts[0].features.names
        features = np.concatenate([rows.features.values for rows in prompts])
        labels = np.concatenate([rows.labels for rows in prompts])
        weights = np.concatenate([rows.weights for rows in prompts])
        folds = np.repeat([rows.own % FOLDS for rows in prompts], [len(rows.labels) for rows in prompts])
        parameters = {
            "objective": "cross_entropy",
            "learning_rate": min(0.3, 12 / rounds),
            "num_leaves": shape.leaves,
            "min_data_in_leaf": int(np.clip(len(labels) // 500, 3, shape.rows_in_leaf)),
            "lambda_l2": shape.ridge,
            "feature_fraction": 0.35,
            "extra_trees": True,
            "max_bin": 63,
            "deterministic": True,
            "force_col_wise": True,
            "verbosity": -1,
        }
        data = lightgbm.Dataset(features, labels, weight=weights / weights.mean(), params=parameters).construct()
        subsets = (data.subset(np.flatnonzero(folds != fold).tolist()) for fold in range(FOLDS))
        boosters = (lightgbm.train(parameters | {"seed": fold}, each, rounds) for fold, each in enumerate(subsets))
        return cls(names, tuple(booster.model_to_string() for booster in boosters))

    def predict(self, columns: Columns, own: int | None = None) -> Floats:
        """For a training prompt, the booster that did not see it speaks; for a new one, their mean."""
        return self.forest(own).predict(columns.or_missing(self.features))

    def forest(self, own: int | None = None) -> Forest:
        fold = None if own is None else own % FOLDS
        if fold not in self._forests:
            self._forests[fold] = Forest(self.boosters if fold is None else [self.boosters[fold]])
        return self._forests[fold]

    def importance(self) -> dict[str, float]:
        """Each feature's share of the gain of all splits, the greatest first."""
        gains: Counter[str] = Counter()
        for places, values in re.findall(r"\nsplit_feature=(.*)\nsplit_gain=(.*)", "".join(self.boosters)):
            for place, gain in zip(places.split(), values.split(), strict=True):
                gains.update({self.features[int(place)]: float(gain)})
        return {name: round(gain / gains.total(), 4) for name, gain in gains.most_common()}


@dataclass(frozen=True)
class Scorer:
    """Whether something is accepted and, if it is, the share of learners who write it."""

    acceptance: Trees
    share: Trees

    @classmethod
    def fit(cls, prompts: Sequence[TrainingRows], rounds: int, shape: TreeShape) -> "Scorer":
        """Labels are shares, below 0 for what is not accepted. Weights and `shape` are for acceptance alone."""
        acceptance = [rows_among(own, features, true >= 0, weights) for own, features, true, weights in prompts]
        share = [rows_among(own, features, true.clip(1e-6, 1), true >= 0) for own, features, true, _ in prompts]
        return cls(Trees.fit(acceptance, rounds, shape), Trees.fit(share, rounds * 2 // 3 + 1, FINE))

    def predict(self, features: Columns, own: int | None = None) -> tuple[Floats, Floats]:
        return self.acceptance.predict(features, own), self.share.predict(features, own)

    def expect(self, features: Columns, own: int | None = None) -> Columns:
        chance, share = self.predict(features, own)
        return Columns.of(chance=chance, share=chance * share)
