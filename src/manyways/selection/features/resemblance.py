"""How near a word, a pair or a candidate comes to one plain translation: the anchor, or a reply's first answer."""

from collections.abc import Sequence
from itertools import pairwise

from rapidfuzz.fuzz import ratio

from manyways.selection.features.columns import Columns
from manyways.selection.sentences.words import END, START, Pair, Words


class Resemblance:
    def __init__(self, sentence: Words) -> None:
        self._sentence, self._text = sentence, " ".join(sentence)
        self._pairs = set(pairwise((START, *sentence, END)))

    def describe_words(self, words: Sequence[str]) -> Columns:
        return Columns.of(
            held=[word in self._sentence for word in words],
            nearest=[max(ratio(word, own) for own in self._sentence) for word in words],
        )

    def describe_pairs(self, pairs: Sequence[Pair]) -> Columns:
        return Columns.of(held=[pair in self._pairs for pair in pairs])

    def describe_candidates(self, candidates: Sequence[Words]) -> Columns:
        own = sorted(self._sentence)
        return Columns.of(
            by_letters=[ratio(" ".join(words), self._text) for words in candidates],
            by_words=[ratio(words, self._sentence) for words in candidates],
            same_words=[sorted(words) == own for words in candidates],
        )
