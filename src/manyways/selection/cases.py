"""One prompt on its way through selection."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from manyways.answers.sets import AnswerSet
from manyways.selection.sentences.words import Words

Floats = NDArray[np.float32]
Replies = Mapping[str, Sequence[str]]
"""The name of a source of suggestions -> its patterns for one prompt."""

# What a list lacks may have been forgotten. What a teacher struck is known to be wrong.
_STRUCK_WEIGHT = 3


@dataclass(frozen=True)
class Case:
    written: AnswerSet
    """The prompt and its anchors as text."""
    prompt: Words
    anchors: tuple[Words, ...]
    replies: Replies = field(default_factory=dict)
    anchor_is_suggested: bool = False
    known: tuple[Words, ...] = ()
    """The anchors as they were, once the replies' first answers have joined them."""
    struck: frozenset[Words] = frozenset()
    own: int | None = None
    """A training prompt's place among the training sets, by which it is left out of all that judges it."""
    answers: dict[Words, float] = field(default_factory=dict)
    """A training prompt's answers, heaviest first, with weights that sum to 1."""

    def as_known(self) -> "Case":
        return replace(self, anchors=self.known or self.anchors)

    def true_weights(self, candidates: Sequence[Words]) -> Floats:
        """Each candidate's weight, or -1 if it is not accepted."""
        return np.array([self.answers.get(words, -1) for words in candidates], np.float32)

    def emphasis(self, candidates: Sequence[Words], usual: ArrayLike) -> Floats:
        """How far each candidate teaches acceptance. `usual` is at most 1."""
        return np.where([words in self.struck for words in candidates], _STRUCK_WEIGHT, usual).astype(np.float32)


class Ranking(NamedTuple):
    candidates: list[Words]
    probability: Floats
    weight: Floats
    """The share of learners who would give the candidate, if it is accepted."""

    def take(self, order: NDArray[np.intp]) -> "Ranking":
        return Ranking([self.candidates[index] for index in order], self.probability[order], self.weight[order])
