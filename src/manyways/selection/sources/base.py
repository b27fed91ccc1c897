"""What a source of candidates is. Its file holds one subclass of `Source`, which overrides only what it needs."""

import importlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from manyways.progress import Progress
from manyways.selection.cases import Case, Ranking
from manyways.selection.features.columns import Columns
from manyways.selection.sentences.punctuation import Punctuation
from manyways.selection.sentences.words import Pair, Words
from manyways.selection.settings import SelectionSettings
from manyways.selection.statistics.counts import Statistics
from manyways.selection.statistics.mining import Change, Edit
from manyways.selection.statistics.rules import Rulebook

if TYPE_CHECKING:
    from manyways.models.model import Seq2SeqModel


@dataclass(frozen=True)
class Resources:
    """What a source may use while it learns, or works on many prompts at once."""

    network: Callable[[], "Seq2SeqModel"]
    progress: Progress
    held_aside: frozenset[str] = frozenset()
    """The ids of the training prompts that the network did not learn from."""


class Advice:
    """What a source proposes for one prompt, and what it says about anyone's candidates."""

    def __init__(self, rules: Rulebook) -> None:
        self.rules, self.evidence = rules, rules.evidence

    def sentences(self) -> Mapping[Words, float] | None:
        """Whole candidates, each with its chance. The best are edited further."""
        return None

    def parts(self) -> Mapping[str, Iterable[Words]]:
        """Its sentences by who wrote them, for reports."""
        return {}

    def starts(self) -> Sequence[Words]:
        """Those of its sentences that are edited as the anchors are."""
        return ()

    def replacements(self, old: Words) -> Iterable[str]:
        """What could stand for one to three words, wherever they are."""
        return ()

    def edits(self, words: Words) -> Iterable[Edit]:
        """Edits that depend on the rest of the sentence."""
        return ()

    def hear(self, words: Words, promising: Sequence[Edit]) -> None:
        """Which of all sources' edits of a sentence stood any chance, before the next round is asked for."""

    def describe_changes(self, changes: Sequence[Change]) -> Columns | None:
        return None

    def describe_words(self, words: Sequence[str]) -> Columns | None:
        return None

    def describe_pairs(self, pairs: Sequence[Pair]) -> Columns | None:
        return None

    def describe_candidates(self, candidates: Sequence[Words]) -> Columns | None:
        return None


class Source:
    advice: ClassVar[type[Advice]] = Advice

    def __init__(self, statistics: Statistics, punctuation: Punctuation, settings: SelectionSettings) -> None:
        self.statistics, self.punctuation, self.settings = statistics, punctuation, settings

    def learn(self, examples: Sequence[Case]) -> None:
        """Before the ranker is fitted. Whatever is learned must leave an example out when it advises on that one."""

    def save(self) -> Any:
        """What it has learned, as JSON values."""

    def load(self, saved: Any) -> None:
        pass

    def prepare(self, cases: Sequence[Case], resources: Resources) -> Sequence[Any]:
        """Work that is best done for many prompts at once. Each prompt's result is handed to `advise`."""
        return [None] * len(cases)

    def advise(self, rules: Rulebook, prepared: Any) -> Advice:
        return self.advice(rules)

    def learn_rescoring(self, examples: Sequence[Case], rankings: Sequence[Ranking], resources: Resources) -> None:
        """After the ranker is fitted, from rankings by trees that never saw their example."""

    def rescore(self, case: Case, ranking: Ranking, resources: Resources) -> Ranking:
        """An opinion that is too costly to give on the whole pool."""
        return ranking


def source_type(name: str) -> type[Source]:
    module = importlib.import_module(f"{__package__}.{name}")
    return next(each for each in Source.__subclasses__() if each.__module__ == module.__name__)
