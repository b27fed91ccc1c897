"""What the models that correct the trees learn from: a training prompt's lattice, with its true shares."""

from typing import NamedTuple

import numpy as np

from manyways.selection.cases import Case, Floats, Ranking
from manyways.selection.features.lattice import Lattice

_HEAD_OF_LIST = 20


class Lesson(NamedTuple):
    own: int
    lattice: Lattice
    shares: tuple[Floats, Floats, Floats]
    """The true ones of the lattice's words, pairs and candidates, below 0 for what is not accepted."""
    emphasis: Floats
    """How far each candidate teaches acceptance."""
    ranking: Ranking
    """By models that never saw the prompt."""


def lesson_of(example: Case, lattice: Lattice, pool_shares: tuple[Floats, Floats], ranking: Ranking) -> Lesson:
    words, pairs = pool_shares
    shares = (words[lattice.words_in_pool], pairs[lattice.pairs_in_pool], example.true_weights(ranking.candidates))
    by_place = _HEAD_OF_LIST / (_HEAD_OF_LIST + np.arange(len(ranking.candidates)))
    return Lesson(example.own or 0, lattice, shares, example.emphasis(ranking.candidates, by_place), ranking)
