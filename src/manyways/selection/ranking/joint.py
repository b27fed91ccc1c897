"""The joint model: a small neural net that reads a shortlist's words, pairs and candidates in one pass.

Each level of trees sees only two scores of the level below. This model passes whole vectors up, and learns from all
three levels' labels at once.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from manyways.selection.cases import Floats, Ranking
from manyways.selection.features.lattice import Lattice
from manyways.selection.ranking.boosting import FOLDS
from manyways.selection.ranking.correction import Blend, log_odds
from manyways.selection.ranking.scaling import Scale

Array = Any
"""Of numpy to rank, since forks may not use torch, and of torch to learn."""
Layers = Mapping[str, Array]
"""A layer's name -> its weights, with the biases as the last row."""

_WIDTH = 48
_TYPICAL_PLACES = 5


class Inputs(NamedTuple):
    words: Array
    pairs: Array
    candidates: Array
    pair_ends: Array
    holds: Array
    word_mass: Array
    candidate_mass: Array
    """The two masses sum to 1, and weigh the means that stand for the whole prompt."""

    @classmethod
    def of(cls, lattice: Lattice, scales: Sequence[Scale]) -> "Inputs":
        words, pairs, candidates = map(Scale.apply, scales, lattice.features)
        masses = (lattice.word_chances + 1e-6, 1 / (_TYPICAL_PLACES + np.arange(len(candidates), dtype=np.float32)))
        return cls(words, pairs, candidates, lattice.pair_ends, lattice.holds, *(each / each.sum() for each in masses))


def layer_shapes(inputs: Inputs) -> dict[str, tuple[int, int]]:
    """Each layer's inputs and outputs."""
    read = {"word": inputs.words, "pair": inputs.pairs, "candidate": inputs.candidates}
    inner = (
        *("word_again", "word_context", "first_word", "second_word", "pairs_summed", "pairs_largest"),
        *("candidate_again", "words_context", "candidates_context"),
    )
    return (
        {name: (features.shape[1], _WIDTH) for name, features in read.items()}
        | dict.fromkeys(inner, (_WIDTH, _WIDTH))
        | {f"{name}_odds": (_WIDTH, 2) for name in read}
        | {"direct_odds": (inputs.candidates.shape[1], 2)}
    )


def forward(layers: Layers, given: Inputs) -> tuple[Array, Array, Array]:
    """For the words, the pairs and the candidates: the log-odds of acceptance, and of the learners' share."""

    def layer(name: str, values: Array) -> Array:
        return values @ layers[name][:-1] + layers[name][-1]

    words = _bend(layer("word", given.words))
    all_words = given.word_mass @ words
    words = words + _bend(layer("word_again", words) + layer("word_context", all_words))
    first, second = (words[given.pair_ends[:, end]] for end in (0, 1))
    pairs = _bend(layer("pair", given.pairs) + layer("first_word", first) + layer("second_word", second))

    summed = given.holds @ pairs
    largest = (given.holds @ (pairs**2) ** 2 + 1e-3) ** 0.25  # a smooth maximum: one bad pair spoils a sentence
    from_pairs = layer("pairs_summed", summed - given.candidate_mass @ summed) + layer("pairs_largest", largest)
    candidates = _bend(layer("candidate", given.candidates) + from_pairs / 2)
    context = layer("words_context", all_words) + layer("candidates_context", given.candidate_mass @ candidates)
    candidates = candidates + _bend(layer("candidate_again", candidates) + context)
    odds = layer("candidate_odds", candidates) + 0.3 * layer("direct_odds", given.candidates)
    return layer("word_odds", words), layer("pair_odds", pairs), odds


def _bend(values: Array) -> Array:
    """Hard swish, in the operations that both libraries share."""
    return values * (values / 6 + 0.5).clip(0, 1)


@dataclass(frozen=True)
class JointModel:
    scales: tuple[Scale, ...]
    folds: tuple[Layers, ...]
    blend: Blend
    """How far to follow it where it differs from the trees and their chain."""

    def correct(self, ranking: Ranking, lattice: Lattice, own: int | None = None) -> Ranking:
        return self.blend.apply(differences(self.folds, Inputs.of(lattice, self.scales), ranking, own), ranking)


def differences(folds: Sequence[Layers], inputs: Inputs, ranking: Ranking, own: int | None = None) -> Floats:
    """From the ranking's log-odds. For a training prompt, the fold that did not see it speaks."""
    odds = np.mean([forward(each, inputs)[-1] for each in (folds if own is None else [folds[own % FOLDS]])], axis=0)
    result: Floats = odds - log_odds(np.column_stack([ranking.probability, ranking.weight]))
    return result
