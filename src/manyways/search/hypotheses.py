"""Which hypotheses of a search go on, and which have ended.

They are kept in numpy, whatever the device: the arrays are small, and a call of torch's costs several times as much.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from manyways.kernels.layouts import Indices
from manyways.search.settings import Search
from manyways.text.vocabulary import Vocabulary

_LOWEST = np.finfo(np.float32).min


class Hypothesis(NamedTuple):
    tokens: list[int]  # unframed
    log_prob: float
    score: float  # the log-probability after the length penalty


class Beams:
    """A lane is one beam: a source's, or that of one of its groups. Lanes are numbered source by source."""

    def __init__(self, limits: Indices, settings: Search, vocabulary: Vocabulary) -> None:
        self.lanes = self.parents = np.arange(len(limits))
        self.tokens = np.full((len(limits), 1), vocabulary.start)  # [live hypotheses, steps]
        self.totals = np.zeros(len(limits), np.float32)
        self._settings, self._vocabulary = settings, vocabulary
        self._width = settings.beam // settings.groups
        # Finite, and so above what is forbidden.
        self._floor = np.log(np.float32(settings.min_probability)) if settings.min_probability else _LOWEST
        self._greatest_penalty = (limits[:, None] + 1).astype(np.float32) ** settings.length_penalty
        self._best_scores = np.full((len(limits), self._width), -np.inf, np.float32)  # of those that ended, rising
        self._ended: list[tuple[int, Hypothesis]] = []

    def extend(self, totals: NDArray[np.float32], parents: Indices, tokens: Indices) -> None:
        """By the best continuations of each live lane [lanes, continuations]."""
        lanes = np.unique(self.lanes)
        possible, is_end = totals >= self._floor, tokens == self._vocabulary.end
        width = slice(self._width)
        self._record(lanes, (possible & is_end)[:, width], totals[:, width], parents)

        goes_on = possible & ~is_end
        goes_on &= goes_on.cumsum(1) <= self._width
        bar = self._best_scores[lanes, :1]
        # A log-probability only falls, so a hypothesis below the bar can never enter the list.
        goes_on &= np.isinf(bar) if self._settings.early_stop else totals / self._greatest_penalty[lanes] > bar
        self.lanes, self.parents, self.totals = lanes.repeat(goes_on.sum(1)), parents[goes_on], totals[goes_on]
        self.tokens = np.concatenate([self.tokens[self.parents], tokens[goes_on][:, None]], 1)

    def by_source(self, source_count: int) -> list[list[Hypothesis]]:
        found: list[list[Hypothesis]] = [[] for _ in range(source_count)]
        for lane, hypothesis in self._ended:
            found[lane // self._settings.groups].append(hypothesis)
        return [sorted(hypotheses, key=lambda hypothesis: -hypothesis.score) for hypotheses in found]

    def _record(self, lanes: Indices, ends: NDArray[np.bool_], totals: NDArray[np.float32], parents: Indices) -> None:
        if not ends.any():
            return
        earlier, penalty = self._best_scores[lanes], self.tokens.shape[1] ** self._settings.length_penalty
        if self._settings.early_stop:
            ends = ends & (ends.cumsum(1) <= np.isinf(earlier).sum(1, keepdims=True))
        scores = np.concatenate([earlier, np.where(ends, totals / penalty, -np.inf)], 1)
        self._best_scores[lanes] = np.sort(scores)[:, -self._width :]
        block, rank = ends.nonzero()
        texts = self.tokens[parents[block, rank], 1 + len(self._vocabulary.prefix) :]
        self._ended += (
            (lane, Hypothesis(text, total, total / penalty))
            for lane, text, total in zip(lanes[block].tolist(), texts.tolist(), totals[ends].tolist(), strict=True)
        )
