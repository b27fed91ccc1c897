"""Learning a selector from answer sets, parallel text, suggestions and a trained network."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from statistics import fmean

from manyways.answers.sets import AnswerSet
from manyways.errors import UserError
from manyways.selection.cases import Case, Ranking, Replies
from manyways.selection.coverage import mean_coverage, measure_coverage
from manyways.selection.forks import map_in_forks
from manyways.selection.meaning.frames import frame_of
from manyways.selection.meaning.guards import Findings, Guards, fit_guards
from manyways.selection.meaning.markers import Markers, count_markers
from manyways.selection.ranking.boosting import FOLDS
from manyways.selection.ranking.choice import achieved_f1
from manyways.selection.ranking.ranker import fit_ranker
from manyways.selection.selector import Judge, Selector, inspect, prepare_panels
from manyways.selection.sentences.punctuation import learn_punctuation
from manyways.selection.sentences.reading import CaseReader
from manyways.selection.sentences.words import to_words
from manyways.selection.settings import SelectionSettings
from manyways.selection.sources.base import Resources, Source, source_type
from manyways.selection.statistics.counts import Statistics, count_statistics

_ANSWERS_PUNCTUATED = 5
_SHARE_ALSO_SHOWN_WITH_LESS = 0.3


@dataclass(frozen=True)
class TrainingData:
    source_lang: str
    lang: str
    gold: Sequence[AnswerSet]
    anchors: Sequence[AnswerSet] = ()
    pairs: Sequence[tuple[str, str]] = ()
    replies: Mapping[str, Replies] = field(default_factory=dict)
    """By the id of a gold set."""
    scored: frozenset[str] = frozenset()
    """The ids of the gold sets that the model will also be scored on. No other set may have the prompt of one."""


def learn_selector(data: TrainingData, settings: SelectionSettings, resources: Resources) -> Selector:
    lang, progress = data.lang, resources.progress
    gold = [each for each in data.gold if any(to_words(text, lang) for text in each.texts)]
    if len(gold) < FOLDS:
        raise UserError(
            f"The ranker needs at least {FOLDS} answer sets to learn from, and there are {len(gold)}. Start with "
            "`manyways suggest`, which needs none, correct its sets with `manyways review`, and train on those."
        )
    pairs = Random(0).sample(data.pairs, settings.max_pairs) if len(data.pairs) > settings.max_pairs else data.pairs
    text = [(to_words(source, data.source_lang), to_words(target, lang)) for source, target in pairs]
    statistics, examples = count_statistics(
        gold, data.anchors, text, data.source_lang, lang, respacing="spacing" in settings.sources
    )
    frames = (frame_of(source, data.source_lang) for source, _ in pairs)
    markers = count_markers(zip(frames, (target for _, target in text), strict=True))
    written = [text for each in gold for text in each.texts[:_ANSWERS_PUNCTUATED]]
    punctuation = learn_punctuation([*written, *(target for _, target in pairs)], lang)

    given = data.replies if "suggestions" in settings.sources else {}
    with_replies = [statistics.reader.with_replies(each, given.get(each.written.id, {})) for each in examples]
    sources = {name: source_type(name)(statistics, punctuation, settings) for name in settings.sources}
    for source in sources.values():
        source.learn(with_replies)

    fit = _Fitting(statistics, sources, markers, settings, resources)
    plain, rankings = fit.judge(examples, "")
    for source in sources.values():
        source.learn_rescoring(examples, rankings, resources)
    scored = {each.prompt: own for own, each in enumerate(examples) if gold[own].id in data.scored}
    selector = Selector(settings, statistics, punctuation, sources, plain, scored=scored)
    if "suggestions" not in settings.sources:
        return selector

    helped = [each for each in with_replies if each.replies]
    names = tuple(sorted({name for replies in given.values() for name in replies}))
    if len({(each.own or 0) % FOLDS for each in helped}) == FOLDS:
        shown = list(map(statistics.reader.led_by_replies, [*helped, *_with_less(helped, statistics.reader)]))
        assisted, own = fit.judge(shown, "assisted_", scored=len(helped))
        gain = fmean(achieved_f1(r, e) - achieved_f1(rankings[e.own or 0], e) for r, e in zip(own, helped, strict=True))
        progress.metrics({"suggestions_gain": gain})
        if gain > 0:
            return replace(selector, assisted=assisted, suggestion_sources=names)
    progress.warn("The suggestions did not help on the training prompts, so the model ranks without them.")
    return replace(selector, suggestion_sources=names)


@dataclass(frozen=True)
class _Fitting:
    statistics: Statistics
    sources: Mapping[str, Source]
    markers: Markers
    settings: SelectionSettings
    resources: Resources

    def judge(self, examples: Sequence[Case], prefix: str, scored: int | None = None) -> tuple[Judge, list[Ranking]]:
        """Also return the guarded rankings of the first `scored` examples, by trees that never saw them."""
        progress = self.resources.progress
        panel_for = prepare_panels(examples, self.statistics, self.sources, self.resources)
        ranker, rankings, reach = fit_ranker(examples, panel_for, self.settings, progress)
        examples, rankings, watching = examples[:scored], rankings[:scored], Guards(self.markers)

        def examine(number: int) -> tuple[Findings, dict[str, float]]:
            panel = panel_for(number)
            return inspect(watching, rankings[number], panel), measure_coverage(panel, rankings[number].candidates)

        findings, coverage = zip(*map_in_forks(examine, len(examples)), strict=True)
        guards = fit_guards(self.markers, examples, rankings, findings)
        guarded = list(map(guards.apply, rankings, findings))
        figures = reach | {
            "unguarded_folds_f1": fmean(map(achieved_f1, rankings, examples)),
            "folds_f1": fmean(map(achieved_f1, guarded, examples)),
        }
        progress.metrics({prefix + name: value for name, value in figures.items()})
        return Judge(ranker, guards, figures | mean_coverage(coverage)), guarded


def _with_less(examples: Sequence[Case], reader: CaseReader) -> list[Case]:
    """Some examples again as a user may bring them: with one source only, with no anchor, or both."""
    random, copies = Random(0), []
    for example in random.sample(examples, int(len(examples) * _SHARE_ALSO_SHOWN_WITH_LESS)):
        replies = example.replies
        if len(replies) > 1 and random.random() < 0.75:
            replies = dict([random.choice(list(replies.items()))])
        if replies == example.replies or random.random() < 0.3:
            example = replace(example, anchors=())
        copies.append(reader.with_replies(example, replies))
    return [copy for copy in copies if copy.replies]  # a reply may have passed only on the other's word
