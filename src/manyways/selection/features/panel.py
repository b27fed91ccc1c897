"""All sources' advice on one prompt, gathered."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property

from manyways.selection.features.columns import Columns, FeatureTable
from manyways.selection.features.words import WordDescriber
from manyways.selection.sentences.words import END, START, Pair, Words
from manyways.selection.sources.base import Advice
from manyways.selection.statistics.mining import LONGEST_SPAN, Edit
from manyways.selection.statistics.rules import Rulebook


class Panel:
    def __init__(self, rules: Rulebook, advice: Mapping[str, Advice]) -> None:
        self.rules, self.evidence, self.case, self.advice = rules, rules.evidence, rules.evidence.case, advice
        self._counted = WordDescriber(self.evidence)
        self._replacements = cache(self._all_replacements)
        self.words: FeatureTable[str] = FeatureTable(self._describe_words, START)
        self.pairs: FeatureTable[Pair] = FeatureTable(self._describe_pairs, (START, END))

    @cached_property
    def sentences(self) -> dict[str, Mapping[Words, float]]:
        """For each source that proposes whole sentences."""
        return {name: found for name, each in self.advice.items() if (found := each.sentences()) is not None}

    @cached_property
    def starts(self) -> list[Words]:
        return list(dict.fromkeys(words for each in self.advice.values() for words in each.starts()))

    def edits(self, words: Words) -> list[Edit]:
        """Every source's, less those that would leave nothing."""
        found = [(start, end, new) for start, end in _spans(words) for new in self._replacements(words[start:end])]
        for advice in self.advice.values():
            found += advice.edits(words)
        edits = dict.fromkeys(found)
        edits.pop((0, len(words), ()), None)
        return list(edits)

    def tell(self, words: Words, promising: Sequence[Edit]) -> None:
        for advice in self.advice.values():
            advice.hear(words, promising)

    @staticmethod
    def edits_of(advice: Advice, words: Words) -> list[Edit]:
        """One source's."""
        found = ((start, end, new) for start, end in _spans(words) for new in advice.replacements(words[start:end]))
        return [*((start, end, tuple(new.split())) for start, end, new in found), *advice.edits(words)]

    def opinions(self, ask: Callable[[Advice], Columns | None]) -> list[Columns]:
        return [said.under(name) for name, each in self.advice.items() if (said := ask(each)) is not None]

    def _all_replacements(self, old: Words) -> list[Words]:
        found = dict.fromkeys(new for advice in self.advice.values() for new in advice.replacements(old))
        return [words for new in found if (words := tuple(new.split())) != old]

    def _describe_words(self, words: Sequence[str]) -> Columns:
        return Columns.join(self._counted.describe_words(words), *self.opinions(lambda a: a.describe_words(words)))

    def _describe_pairs(self, pairs: Sequence[Pair]) -> Columns:
        return Columns.join(self._counted.describe_pairs(pairs), *self.opinions(lambda a: a.describe_pairs(pairs)))


def _spans(words: Words) -> list[tuple[int, int]]:
    size = len(words)
    return [(start, end) for start in range(size) for end in range(start + 1, min(start + LONGEST_SPAN, size) + 1)]
