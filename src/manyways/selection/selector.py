"""From prompts, anchors and suggestions to answer sets."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from manyways.answers.sets import Answer, AnswerSet
from manyways.progress import Progress
from manyways.selection.cases import Case, Ranking, Replies
from manyways.selection.features.panel import Panel
from manyways.selection.forks import map_in_forks
from manyways.selection.meaning.guards import Findings, Guards
from manyways.selection.ranking.choice import choose_set
from manyways.selection.ranking.ranker import Ranker
from manyways.selection.sentences.punctuation import Punctuation
from manyways.selection.sentences.words import Words, to_words
from manyways.selection.settings import SelectionSettings
from manyways.selection.sources.base import Resources, Source
from manyways.selection.statistics.counts import Statistics
from manyways.selection.statistics.evidence import Evidence
from manyways.selection.statistics.rules import Rulebook

if TYPE_CHECKING:
    from manyways.models.model import Seq2SeqModel

_ANCHORS_RANKED = 40
_RESERVE = range(50, 300)


@dataclass(frozen=True)
class Request:
    prompt: AnswerSet
    """Its answers are its anchors."""
    replies: Replies = field(default_factory=dict)


@dataclass(frozen=True)
class Judge:
    ranker: Ranker
    guards: Guards
    measures: Mapping[str, float] = field(default_factory=dict)
    """For reports: how it did on folds of the training prompts."""


@dataclass(frozen=True)
class Selector:
    settings: SelectionSettings
    statistics: Statistics
    punctuation: Punctuation
    sources: Mapping[str, Source]
    plain: Judge
    assisted: Judge | None = None
    """For prompts that have suggestions. So the probabilities are right both with them and without."""
    suggestion_sources: tuple[str, ...] = ()
    examples: tuple[AnswerSet, ...] = ()
    """A few training sets, which show a source of suggestions the course's style."""
    scored: Mapping[Words, int] = field(default_factory=dict)
    """A `tune` prompt -> its set's place. For a fair score, it is ranked by the fold that never saw that set."""

    def choose(
        self,
        requests: Sequence[Request],
        network: Callable[[], "Seq2SeqModel"],
        *,
        lean: float = 0,
        judge_anchors: bool = False,
        progress: Progress | None = None,
    ) -> list[AnswerSet]:
        """One set a prompt, most likely answer first. A teacher's anchors are kept, and a machine's may be judged."""
        ranked = self.rank(requests, Resources(network, progress or Progress()))
        return [
            self.cut(*found, lean, judge_anchors) if found else request.prompt.with_texts([])
            for request, found in zip(requests, ranked, strict=True)
        ]

    def rank(self, requests: Sequence[Request], resources: Resources) -> Iterator[tuple[Case, Ranking] | None]:
        """None for a prompt with nothing to start from."""
        cases = [self._case(request) for request in requests]
        usable = [case for case in cases if case.anchors]
        panel_for = prepare_panels(usable, self.statistics, self.sources, resources)

        def rank_one(number: int) -> Ranking:
            panel = panel_for(number)
            judge = self.assisted if self.assisted and panel.case.replies else self.plain
            ranking = judge.ranker.rank(panel, self.settings)
            return judge.guards.apply(ranking, inspect(judge.guards, ranking, panel))

        rankings = enumerate(map_in_forks(rank_one, len(usable)), 1)
        for case in cases:
            if not case.anchors:
                yield None
                continue
            done, ranking = next(rankings)
            for source in self.sources.values():
                ranking = source.rescore(case, ranking, resources)
            resources.progress.advance("ranking", done, len(usable))
            yield case, ranking

    def cut(self, case: Case, ranking: Ranking, lean: float = 0, judge_anchors: bool = False) -> AnswerSet:
        lang, anchors = self.statistics.lang, case.written.texts
        given: set[Words] = {to_words(anchor, lang) for anchor in anchors} - case.struck
        if case.anchor_is_suggested or (judge_anchors and len(given) == 1):
            given = set()
        ranking = ranking.take(np.flatnonzero([words not in case.struck for words in ranking.candidates]))
        if not ranking.candidates:
            return case.written.with_texts([])
        certain = np.array([words in given for words in ranking.candidates])
        probability = np.where(certain, 1, ranking.probability)
        chosen = choose_set(probability, ranking.weight, lean, certain)
        others = np.setdiff1d(np.arange(len(probability)), chosen)
        reserve = others[np.argsort(-probability[others], kind="stable")][
            : np.clip(len(chosen), _RESERVE.start, _RESERVE.stop)
        ]

        expected = (probability * ranking.weight).astype(np.float64)
        expected /= expected[chosen].sum()
        shown = np.concatenate([chosen, reserve])
        texts = self.punctuation.write((ranking.candidates[index] for index in shown), anchors, lang)
        answers = tuple(map(Answer, texts, expected[shown].tolist(), probability[shown].tolist()))
        return AnswerSet(case.written.id, case.written.prompt, answers[: len(chosen)], reserve=answers[len(chosen) :])

    def _case(self, request: Request) -> Case:
        prompt = replace(request.prompt, answers=request.prompt.answers[:_ANCHORS_RANKED])
        case = self.statistics.reader.read(prompt, request.replies)
        learned = {name: case.replies[name] for name in self.suggestion_sources if name in case.replies}
        case = replace(case, replies=learned if self.assisted else {}, own=self.scored.get(case.prompt))
        return self.statistics.reader.led_by_replies(case)


def prepare_panels(
    cases: Sequence[Case], statistics: Statistics, sources: Mapping[str, Source], resources: Resources
) -> Callable[[int], Panel]:
    prepared: dict[str, Sequence[Any]] = {name: source.prepare(cases, resources) for name, source in sources.items()}

    def panel_for(number: int) -> Panel:
        rules = Rulebook(Evidence(statistics, cases[number]))
        return Panel(rules, {name: source.advise(rules, prepared[name][number]) for name, source in sources.items()})

    return panel_for


def inspect(guards: Guards, ranking: Ranking, panel: Panel) -> Findings:
    """A model that a user consults vouches for its own answers. The small network does not."""
    evidence = Evidence(panel.evidence.statistics, panel.case.as_known()) if panel.case.replies else panel.evidence
    return guards.inspect(ranking.candidates, evidence, panel.sentences.get("suggestions", ()))
