"""Other models' replies: their spellings, their choices carried elsewhere, and their word on each candidate."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import permutations
from math import exp, nan
from typing import Any

import numpy as np

from manyways.selection.cases import Case
from manyways.selection.features.columns import Columns
from manyways.selection.features.habits import HabitDescriber
from manyways.selection.features.replies import ReplyDescriber, TrackRecord
from manyways.selection.features.resemblance import Resemblance
from manyways.selection.sentences.replies import SpelledOut
from manyways.selection.sentences.words import END, GAP, START, Pair, Words
from manyways.selection.sources.base import Advice, Source
from manyways.selection.statistics.course import Masks, read_masks, write_masks
from manyways.selection.statistics.mining import Change, Edit, differences
from manyways.selection.statistics.rules import Rulebook

_SPELLINGS = 600
_STARTS = 8


class SuggestionAdvice(Advice):
    def __init__(self, rules: Rulebook, records: Mapping[str, TrackRecord], offered: Masks) -> None:
        super().__init__(rules)
        case, lang = self.evidence.case, self.evidence.statistics.lang
        self._replies = {name: SpelledOut.read(patterns, lang, _SPELLINGS) for name, patterns in case.replies.items()}
        self._sources = list(records)
        # A source has no record if all of its training replies were dropped.
        self._describers = {
            name: ReplyDescriber(reply, records.get(name, TrackRecord()), self.evidence)
            for name, reply in self._replies.items()
        }
        suggested = {word for reply in self._replies.values() for word in reply.words}
        self._habits = HabitDescriber(suggested, offered, self.evidence)
        self._firsts = {name: Resemblance(reply.first) for name, reply in self._replies.items()}
        self._anchor = Resemblance(case.as_known().anchors[0])

    def sentences(self) -> dict[Words, float]:
        chances: dict[Words, float] = defaultdict(float)
        for reply in self._replies.values():
            for words, spelling in reply.spellings.items():
                chances[words] += exp(-reply.cost(spelling)) / len(self._replies)
        return dict(chances)

    def parts(self) -> dict[str, Mapping[Words, object]]:
        return {name: reply.spellings for name, reply in self._replies.items()}

    def starts(self) -> list[Words]:
        heads = [(number, words) for reply in self._replies.values() for number, words in reply.heads.items()]
        return list(dict.fromkeys(words for _, words in sorted(heads, key=lambda head: head[0])))[:_STARTS]

    def replacements(self, old: Words) -> Iterator[str]:
        return map(" ".join, self._choices.get(old, ()))

    def edits(self, words: Words) -> Iterator[Edit]:
        framed = (START, *words, END)
        for place in range(len(words) + 1):
            for gap in ((framed[place], GAP), (GAP, framed[place + 1])):
                yield from ((place, place, new) for new in self._choices.get(gap, ()))

    def describe_changes(self, changes: Sequence[Change]) -> Columns:
        offers = [reply.choices for reply in self._replies.values()]
        return Columns.of(
            offered=[sum(new in each.get(old, ()) for each in offers) / len(offers) for old, new in changes],
            between_patterns=[new in self._choices.get(old, ()) for old, new in changes],
        )

    def describe_words(self, words: Sequence[str]) -> Columns:
        said = self._by_each(lambda each: each.describe_words(words))
        return Columns.join(said, self._habits.describe_words(words))

    def describe_pairs(self, pairs: Sequence[Pair]) -> Columns:
        return self._by_each(lambda each: each.describe_pairs(pairs))

    def describe_candidates(self, candidates: Sequence[Words]) -> Columns:
        said = self._by_each(lambda each: each.describe_candidates(candidates))
        replies = list(self._replies.values())
        shared = [
            sum(spelling.chance for words, spelling in one.spellings.items() if words in other.spellings)
            for one, other in permutations(replies, 2)
        ]
        agreement = Columns.of(
            votes=[sum(words in reply.spellings for reply in replies) / len(replies) for words in candidates],
            least_agreement=min(shared, default=nan),
            most_agreement=max(shared, default=nan),
            anchor_is_suggested=self.evidence.case.anchor_is_suggested,
        )
        return Columns.join(said, agreement)

    @cached_property
    def _choices(self) -> dict[Words, dict[Words, None]]:
        """Those in brackets, and what tells one pattern, source or anchor from another."""
        choices: dict[Words, dict[Words, None]] = defaultdict(dict)
        for reply in self._replies.values():
            for old, options in reply.choices.items():
                choices[old] |= options
        for one, other in permutations(dict.fromkeys((*self.evidence.case.as_known().anchors[:2], *self.starts())), 2):
            for start, end, new in differences(one, other):
                if start < end:
                    choices[one[start:end]][new] = None
        return dict(choices)

    def _by_each(self, describe: Callable[[ReplyDescriber | Resemblance], Columns]) -> Columns:
        """Each source's features, the mean of the first few over all, and the likeness to the anchor.

        What is not there is missing: a source that did not reply, and an anchor for which a reply stands in.
        """
        said = {name: describe(describer) for name, describer in self._describers.items()}
        mean = Columns(next(iter(said.values())).names[:2], np.mean([s.values[:, :2] for s in said.values()], axis=0))
        whole = {name: Columns.join(said[name], describe(self._firsts[name]).under("first")) for name in said}
        silent, anchor = next(iter(whole.values())).blank(), describe(self._anchor).under("anchor")
        return Columns.join(
            mean.under("mean"),
            *(whole.get(name, silent).under(name) for name in self._sources),
            anchor.blank() if self.evidence.case.anchor_is_suggested else anchor,
        )


class SuggestionSource(Source):
    records: Mapping[str, TrackRecord] = {}

    def learn(self, examples: Sequence[Case]) -> None:
        self.records = {name: TrackRecord() for name in sorted({name for each in examples for name in each.replies})}
        for own, example in enumerate(examples):
            for name, patterns in example.replies.items():
                reply = SpelledOut.read(patterns, self.statistics.lang, _SPELLINGS)
                self.records[name].add(reply, example.answers, self.statistics.forms, own)

    def save(self) -> Any:
        return {
            name: write_masks({"offered": r.offered, "chosen": r.chosen, "kept": r.kept})
            for name, r in self.records.items()
        }

    def load(self, saved: Any) -> None:
        tables = {name: read_masks(packed) for name, packed in saved.items()}
        self.records = {name: TrackRecord(t["offered"], t["chosen"], t["kept"]) for name, t in tables.items()}

    def advise(self, rules: Rulebook, prepared: Any) -> Advice:
        return SuggestionAdvice(rules, self.records, self._offered) if rules.evidence.case.replies else Advice(rules)

    @cached_property
    def _offered(self) -> Masks:
        """By any source."""
        offered: Masks = defaultdict(int)
        for record in self.records.values():
            for key, sets in record.offered.items():
                offered[key] |= sets
        return dict(offered)
