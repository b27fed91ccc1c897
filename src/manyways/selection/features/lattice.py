"""A shortlist with the words and pairs that it is made of, so that one model can read all three together."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from manyways.selection.cases import Floats
from manyways.selection.features.candidates import Shortlist
from manyways.selection.features.columns import Columns, Index
from manyways.selection.features.fragments import Fragments


class Lattice(NamedTuple):
    features: tuple[Columns, Columns, Columns]
    """Of the words, the pairs and the candidates."""
    pair_ends: Index
    holds: NDArray[np.bool_]
    """A row for each candidate, and a column for each pair."""
    word_chances: Floats
    words_in_pool: Index
    pairs_in_pool: Index


def lattice_of(
    fragments: Fragments, word_features: Columns, word_scores: Columns, pair_features: Columns, shortlist: Shortlist
) -> Lattice:
    index = fragments.pair_index[shortlist.places]
    pairs, columns = np.unique(index[index >= 0], return_inverse=True)
    words, ends = np.unique(fragments.pair_ends[pairs], return_inverse=True)
    holds = np.zeros((len(index), len(pairs)), bool)
    holds[np.nonzero(index >= 0)[0], columns] = True
    features = (word_features.rows(words), pair_features.rows(pairs), shortlist.features)
    return Lattice(features, ends.reshape(-1, 2), holds, word_scores["chance"][words], words, pairs)
