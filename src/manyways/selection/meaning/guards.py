"""Finding the candidates that may say something else than the prompt and its anchors, and holding them back."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from manyways.selection.cases import Case, Ranking
from manyways.selection.meaning.frames import count_denials, count_negations, frame_of, negations_of_prompt
from manyways.selection.meaning.markers import Markers
from manyways.selection.meaning.names import find_names
from manyways.selection.meaning.numbers import numbers_in, numbers_in_digits, numbers_in_prompt, numbers_in_words
from manyways.selection.ranking.choice import achieved_f1
from manyways.selection.sentences.words import Words, shared_prefix, to_text
from manyways.selection.statistics.evidence import Evidence

Test = Callable[[Words], bool]
Findings = dict[str, NDArray[np.bool_]]
"""A fault -> which candidates have it."""

ALWAYS_GUARDED = ("lost_negation", "lost_number", "lost_name")
# What a fault leaves of a candidate's probability. The last two are no proof of anything, only a lack of evidence.
_FACTORS = dict.fromkeys((*ALWAYS_GUARDED, "other_polarity", "other_tense", "other_type"), 0.0) | {
    "unseen_word": 0.5,
    "unexplained_omission": 0.3,
}
_AFFORDABLE_F1 = 0.003
_MISFIT, _ANCHORS_MISFIT = 8, 4
_LINKED = 0.03
_ROOT_LETTERS = 4


@dataclass(frozen=True)
class Guards:
    markers: Markers
    faults: tuple[str, ...] = ALWAYS_GUARDED
    """Those that are acted on."""

    def inspect(self, candidates: Sequence[Words], evidence: Evidence, suggested: Collection[Words]) -> Findings:
        """A `suggested` answer is better evidence than our guess at a tense, but may not lose what must be kept."""
        findings: Findings = {}
        for fault, test in _tests(evidence, self.markers, suggested):
            spared = {*evidence.case.anchors, *(() if fault in ALWAYS_GUARDED else suggested)}
            found = np.array([words not in spared and test(words) for words in candidates])
            findings[fault] = found | findings.get(fault, False)
        return findings

    def apply(self, ranking: Ranking, findings: Findings) -> Ranking:
        factor = np.ones(len(ranking.candidates), np.float32)
        for fault in findings.keys() & self.faults:
            factor[findings[fault]] = np.minimum(factor[findings[fault]], _FACTORS[fault])
        return ranking._replace(probability=ranking.probability * factor).take(np.flatnonzero(factor))


def fit_guards(
    markers: Markers, examples: Sequence[Case], rankings: Sequence[Ranking], findings: Sequence[Findings]
) -> Guards:
    """Act on each fault, unless this course accepts it so often that doing so would cost F1."""

    def f1(*faults: str) -> float:
        guarded = map(Guards(markers, (*ALWAYS_GUARDED, *faults)).apply, rankings, findings)
        return fmean(map(achieved_f1, guarded, examples))

    least = f1() - _AFFORDABLE_F1
    return Guards(markers, tuple(fault for fault in _FACTORS if fault in ALWAYS_GUARDED or f1(fault) >= least))


def _tests(evidence: Evidence, markers: Markers, suggested: Collection[Words]) -> Iterator[tuple[str, Test]]:
    """Only what the prompt and every anchor agree on is guarded, since a machine's anchor may be wrong."""
    yield from _negation_tests(evidence, markers)
    yield from _number_tests(evidence)
    for name in find_names(evidence):
        yield "lost_name", _lacks(name.with_forms_in(suggested).is_rendered_by)
    yield from _frame_tests(evidence, markers)
    yield from _evidence_tests(evidence, set().union(*suggested))


def _negation_tests(evidence: Evidence, markers: Markers) -> Iterator[tuple[str, Test]]:
    case, reader = evidence.case, evidence.statistics.reader

    def negations(words: Words) -> int:
        listed = count_negations(to_text(words, reader.lang), reader.lang)
        return any(markers.share(w, "polarity", "negative") > 0.6 for w in words) if listed is None else listed

    def denials(words: Words) -> int:
        return count_denials(to_text(words, reader.lang), reader.lang)

    in_prompt = negations_of_prompt(case.written.prompt, reader.source_lang)
    in_anchors, denied = list(map(negations, case.anchors)), list(map(denials, case.anchors))
    # `impossible` and `not possible` may stand for each other, and neither for `not impossible`.
    if in_prompt != 0 and min(in_anchors):
        needed = min(in_prompt or 1, *in_anchors)
        yield "lost_negation", lambda words: negations(words) + max(0, denials(words) - max(denied)) < needed
    elif in_prompt and min(denied):
        yield "lost_negation", lambda words: not (negations(words) or denials(words))
    elif not in_prompt and not any(in_anchors) and "?" not in case.written.prompt:
        yield "other_polarity", lambda words: negations(words) + denials(words) > max(denied)


def _number_tests(evidence: Evidence) -> Iterator[tuple[str, Test]]:
    case, forms = evidence.case, evidence.forms
    if stated := numbers_in_prompt(case.prompt, evidence.statistics.source_forms):
        # 3 pm is 15 in the anchor, and either will do.
        needed = stated.intersection(*(numbers_in(anchor, forms, stated) for anchor in case.anchors))
        if needed:
            own = {key: n for anchor in case.anchors for key, n in numbers_in_words(anchor, forms, stated).items()}

            def kept(words: Words) -> set[int]:
                """Another spelling in one character is as likely another word: 사 is four, and to buy."""
                spelled = numbers_in_words(words, forms, stated).items()
                digits = numbers_in_digits(words)
                times = (divmod(n, 100) for n in digits)  # 2:30 has lost its colon
                return digits.union(
                    (n for key, n in spelled if key in own or n not in own.values() or to_text((key,), forms.lang)[1:]),
                    *filter(stated.issuperset, times),
                )

            yield "lost_number", lambda words: not needed <= kept(words)
        elif converted := set.intersection(*map(numbers_in_digits, case.anchors)):
            yield (
                "lost_number",
                lambda words: (stated | converted).isdisjoint(numbers_in(words, forms, stated | converted)),
            )


def _frame_tests(evidence: Evidence, markers: Markers) -> Iterator[tuple[str, Test]]:
    frame = frame_of(evidence.case.written.prompt, evidence.statistics.reader.source_lang)
    for aspect, value in (("tense", frame.tense), ("type", frame.type)):
        if value and all(markers.misfit(word, aspect, value) < _ANCHORS_MISFIT for word in evidence.anchor_words):
            yield f"other_{aspect}", _holds(_misfits(markers, aspect, value))


def _misfits(markers: Markers, aspect: str, value: str) -> Callable[[str], bool]:
    return lambda word: markers.misfit(word, aspect, value) >= _MISFIT


def _evidence_tests(evidence: Evidence, proposed: set[str]) -> Iterator[tuple[str, Test]]:
    stem, anchor = evidence.forms.stem, evidence.case.anchors[0]
    given = (*evidence.anchor_words, *proposed)

    def is_form_of(word: str, other: str) -> bool:
        """The stem of a word that no text holds is only a guess, so a changed ending also passes."""
        return stem(word) == stem(other) or shared_prefix(word, other) >= max(_ROOT_LETTERS, len(other) - 2)

    def is_unseen(word: str) -> bool:
        is_known = stem(word) in evidence.corpus.grams or evidence.accepted(stem(word))
        return not is_known and not any(is_form_of(word, other) for other in given)

    def stands_for(old: str) -> Callable[[str], bool]:
        place = evidence.source_of((old,))
        return lambda word: (
            is_form_of(word, old)
            or (word not in anchor and (word in proposed or evidence.links(word)[place] >= _LINKED))
        )

    yield "unseen_word", _holds(is_unseen)
    for word in anchor:
        if not evidence.accepted(stem(word)):
            yield "unexplained_omission", _lacks(stands_for(word))


def _holds(is_such: Callable[[str], bool]) -> Test:
    known = cache(is_such)
    return lambda words: any(map(known, words))


def _lacks(is_such: Callable[[str], bool]) -> Test:
    holds = _holds(is_such)
    return lambda words: not holds(words)
