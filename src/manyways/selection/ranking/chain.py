"""Acceptance as a chain: a candidate's words, then its pairs given their words, then the whole given its pairs.

One word that a course leaves out fails hundreds of candidates, which says nothing about their grammar. So each link
learns only from rows that passed the link before.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from manyways.selection.cases import Floats, Ranking
from manyways.selection.features.columns import Columns
from manyways.selection.features.lattice import Lattice
from manyways.selection.ranking.boosting import COARSE, FINE, Trees, rows_among
from manyways.selection.ranking.correction import Blend, log_odds
from manyways.selection.ranking.lessons import Lesson

_LEAST_CHANCE = 1e-4
# A candidate's doubts tend to come true together, so all but the greatest count for less.
_FURTHER_DOUBTS = 0.6


@dataclass(frozen=True)
class Chain:
    pairs: Trees
    candidates: Trees
    blend: Blend
    """How far to follow each link."""

    def correct(self, ranking: Ranking, lattice: Lattice, own: int | None = None) -> Ranking:
        return self.blend.apply(_links(self.pairs, self.candidates, ranking, lattice, own), ranking)


def fit_chain(lessons: Sequence[Lesson], rounds: int) -> tuple[Chain, list[Ranking]]:
    """Also return each lesson's ranking, as corrected by the trees that never saw it."""
    pair_rows, candidate_rows = [], []
    for own, lattice, shares, emphasis, _ in lessons:
        words, pairs, candidates = (each >= 0 for each in shares)
        words_pass, pairs_pass = words[lattice.pair_ends].all(1), ~(lattice.holds @ ~pairs)
        pair_rows.append(rows_among(own, lattice.features[1], pairs, words_pass))
        candidate_rows.append(rows_among(own, lattice.features[2], candidates, pairs_pass * emphasis))
    trees = (Trees.fit(pair_rows, rounds, FINE), Trees.fit(candidate_rows, rounds * 2 // 3 + 1, COARSE))
    opinions = [
        (_links(*trees, each.ranking, each.lattice, each.own), each.ranking, each.shares[-1]) for each in lessons
    ]
    blend = Blend.fit(opinions)
    return Chain(*trees, blend), [blend.apply(links, ranking) for links, ranking, _ in opinions]


def _links(pairs: Trees, candidates: Trees, ranking: Ranking, lattice: Lattice, own: int | None = None) -> Floats:
    """For each candidate, the logarithms of its links' chances, and the log-odds of their product."""
    holds_word = lattice.holds @ np.eye(len(lattice.word_chances), dtype=np.float32)[lattice.pair_ends[:, 1]] > 0
    of_words = _held(holds_word, lattice.word_chances)
    of_pairs = _held(lattice.holds, pairs.predict(lattice.features[1], own))
    whole = np.log(candidates.predict(lattice.features[2], own).clip(_LEAST_CHANCE))
    least, total = of_words.min(1) + of_pairs.min(1), of_words.sum(1) + of_pairs.sum(1)
    product = np.exp(whole + least + _FURTHER_DOUBTS * (total - least))
    return Columns.of(
        constant=1,
        trees=log_odds(ranking.probability),
        product=log_odds(product.clip(0, 0.999)),
        words=of_words.sum(1),
        worst_word=of_words.min(1),
        pairs=of_pairs.sum(1),
        worst_pair=of_pairs.min(1),
        whole=whole,
    ).values


def _held(holds: NDArray[np.bool_], chances: Floats) -> Floats:
    logs: Floats = holds * np.log(chances.clip(_LEAST_CHANCE))
    return logs
