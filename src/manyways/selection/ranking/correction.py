"""Shifting the log-odds of predicted chances by a linear model."""

from collections.abc import Sequence

import numpy as np

from manyways.selection.cases import Floats, Ranking
from manyways.settings import Settings

_RIDGE = 2.0


class Blend(Settings):
    """Linear corrections to the log-odds of the ranker's two predictions."""

    probability: list[float]
    weight: list[float]

    @classmethod
    def fit(cls, prompts: Sequence[tuple[Floats, Ranking, Floats]]) -> "Blend":
        """Each prompt gives the features of its ranking's head, the ranking, and its true weights."""
        heads = [(f, r.probability[: len(f)], r.weight[: len(f)], true[: len(f)]) for f, r, true in prompts]
        features, probability, weight, true_weights = map(np.concatenate, zip(*heads, strict=True))
        accepted = true_weights >= 0
        # The top of each list decides the set, and a prompt's many rows are far from independent.
        emphasis = np.sqrt(probability) / 4
        return cls(
            probability=fit_correction(features, probability, accepted.astype(np.float32), emphasis),
            weight=fit_correction(features[accepted], weight[accepted], true_weights[accepted], 4 * emphasis[accepted]),
        )

    def apply(self, features: Floats, ranking: Ranking) -> Ranking:
        """Correct the head of the ranking, which the features describe."""
        head = slice(len(features))
        probability, weight = ranking.probability.copy(), ranking.weight.copy()
        probability[head] = corrected(probability[head], features @ self.probability)
        weight[head] = corrected(weight[head], features @ self.weight)
        return Ranking(ranking.candidates, probability, weight)


def log_odds(chances: Floats) -> Floats:
    clipped = chances.astype(np.float64).clip(1e-7, 1 - 1e-7)
    odds: Floats = np.log(clipped / (1 - clipped))
    return odds


def corrected(chances: Floats, shift: Floats) -> Floats:
    result: Floats = 1 / (1 + np.exp(-(log_odds(chances) + shift).clip(-50, 50)))
    return result


def fit_correction(features: Floats, chances: Floats, labels: Floats, emphasis: Floats) -> list[float]:
    from scipy.optimize import minimize

    def loss(coefficients: Floats) -> tuple[float, Floats]:
        predicted = corrected(chances, features @ coefficients).clip(1e-12, 1 - 1e-12)
        entropy = -emphasis @ (labels * np.log(predicted) + (1 - labels) * np.log1p(-predicted))
        gradient = features.T @ (emphasis * (predicted - labels))
        return entropy + _RIDGE * coefficients @ coefficients, gradient + 2 * _RIDGE * coefficients

    return [round(value, 5) for value in minimize(loss, np.zeros(features.shape[1]), jac=True).x.tolist()]
