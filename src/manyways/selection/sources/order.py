"""Swaps of two neighbouring runs of words, of which one is short."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from manyways.selection.sentences.words import Pair, Words
from manyways.selection.sources.base import Advice, Source
from manyways.selection.statistics.mining import Edit
from manyways.selection.statistics.rules import Rulebook

_LONGEST_MOVE = 7


class OrderAdvice(Advice):
    def __init__(self, rules: Rulebook) -> None:
        super().__init__(rules)
        self._can_part: dict[Pair, bool] = {}

    def edits(self, words: Words) -> list[Edit]:
        """Neighbours that no promising move has parted stay together. In Japanese, that saves most of the moves."""
        can_cut = [True, *(self._can_part.get(pair, True) for pair in pairwise(words)), True]
        return [
            (start, end, words[middle:end] + words[start:middle])
            for start, middle, end in _swaps(len(words))
            if can_cut[start] and can_cut[middle] and can_cut[end]
        ]

    def hear(self, words: Words, promising: Sequence[Edit]) -> None:
        cuts: set[int] = set()
        for start, end, new in promising:
            old = words[start:end]
            if len(old) == len(new) and (middles := [n for n in range(1, len(old)) if old[n:] + old[:n] == new]):
                cuts.update((start, end, *(start + each for each in middles)))
        for place, pair in enumerate(pairwise(words), 1):
            self._can_part[pair] = place in cuts or self._can_part.get(pair, False)


class OrderSource(Source):
    advice = OrderAdvice


@cache
def _swaps(length: int) -> list[tuple[int, int, int]]:
    swaps = [
        (start, middle, end)
        for start in range(length)
        for end in range(start + 2, min(start + _LONGEST_MOVE, length) + 1)
        for middle in range(start + 1, end)
        if min(middle - start, end - middle) <= 2 or end - start == length
    ]
    return swaps + [(0, cut % length, length) for cut in (1, 2, 3, -3, -2, -1) if length > _LONGEST_MOVE]
