"""A prompt's candidates: the likeliest products of edits, chained from the anchors."""

import heapq
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice, pairwise
from math import log
from typing import NamedTuple

import numpy as np

from manyways.selection.cases import Floats
from manyways.selection.features.columns import Columns
from manyways.selection.features.edits import EditDescriber
from manyways.selection.features.fragments import Route
from manyways.selection.features.panel import Panel
from manyways.selection.sentences.words import END, START, Pair, Words
from manyways.selection.statistics.mining import Edit, apply

# How many new sentences have their edits scored, in each round after the first.
_ROUNDS = (8, 8, 6)
_ROUNDS_AFTER_STARTS = (8,)
_ANCHORS_EDITED = 10
_LATER_ANCHOR_COST = 0.5
_DEAREST_EDIT = -log(0.01)
_HOPELESS_EDIT = -log(0.002)
_RAREST_COST = 4.5
_EDITS_PER_SENTENCE = 100
# Each edit costs a little even if it is certain, since learners prefer what is near the plain translation.
_STEP_COST = 0.1
_POPS_PER_CANDIDATE = 12


class _Base(NamedTuple):
    words: Words
    route: Route
    costs: list[float]
    """Cheapest first."""
    edits: list[Edit]
    spans: list[int]
    """A bit for each word and gap that an edit takes up."""


class _EditJudge:
    """An edit is scored once with a word of context on each side, whatever the rest of the sentence is."""

    def __init__(self, panel: Panel, probability: Callable[[Columns], Floats]) -> None:
        self._panel, self._describer, self._probability = panel, EditDescriber(panel), probability
        self._numbers: dict[tuple[Words, Words], int] = {}
        self._costs: list[float] = []

    def rate(self, sentences: Sequence[Words]) -> dict[Words, list[tuple[float, Edit]]]:
        """Each sentence's edits that stand any chance, with their costs, cheapest first."""
        known, costs = self._numbers, self._costs
        numbered: dict[Words, tuple[list[int], list[Edit]]] = {}
        asked: dict[int, tuple[Words, Edit]] = {}
        for words in sentences:
            framed, edits = (START, *words, END), self._panel.edits(words)
            numbers = [known.setdefault((framed[start : end + 2], new), len(known)) for start, end, new in edits]
            asked |= {
                number: (words, edit) for number, edit in zip(numbers, edits, strict=True) if number >= len(costs)
            }
            numbered[words] = (numbers, edits)
        if asked:
            chances = self._probability(self._describer.describe(list(asked.values())))
            costs += (_STEP_COST - np.log(chances + 1e-9)).tolist()
        return {
            words: sorted([(costs[n], edit) for n, edit in zip(*own, strict=True) if costs[n] < _HOPELESS_EDIT])
            for words, own in numbered.items()
        }


def build_pool(panel: Panel, probability: Callable[[Columns], Floats], size: int) -> dict[Words, Route]:
    """The anchors come first. Sources' whole sentences join the pool, and the best of them are edited too."""
    anchors, judge = panel.case.anchors, _EditJudge(panel, probability)
    seeds = {words: Route(_LATER_ANCHOR_COST * (number > 0), 0, 0) for number, words in enumerate(anchors)}
    proposed = {w: _proposal_route(chance) for found in panel.sentences.values() for w, chance in found.items() if w}
    bases: list[_Base] = []
    reached = {words: proposed[words] for words in panel.starts} | seeds
    shown: set[Pair] = set()
    chosen = list(dict.fromkeys((*anchors[:_ANCHORS_EDITED], *panel.starts)))
    for count in (*(_ROUNDS_AFTER_STARTS if panel.starts else _ROUNDS), 0):
        for words, promising in judge.rate(chosen).items():
            panel.tell(words, [edit for _, edit in promising])
            shown.update(pairwise((START, *words, END)))
            rated = [each for each in promising[:_EDITS_PER_SENTENCE] if each[0] < _DEAREST_EDIT]
            bases.append(_base(words, route := reached[words], rated))
            for cost, edit in rated:
                result = apply(words, edit)
                if result not in reached or route.cost + cost < reached[result].cost:
                    dearest = max(route.dearest_step, cost)
                    reached[result] = Route(route.cost + cost, route.steps + 1, dearest, route.from_proposal)
        reached = proposed | reached
        chosen = _novel(reached, shown, count)

    pool = dict(seeds)
    for words, fields in islice(_products(bases), size * _POPS_PER_CANDIDATE):
        if words and words not in pool:
            pool[words] = Route(*fields)
        if len(pool) >= size:
            break
    # A word that is too doubtful for any product still gets one candidate, so that later models can judge it.
    known = set().union(*pool)
    for words in sorted(reached, key=reached.__getitem__):
        if reached[words].cost < _RAREST_COST and not known.issuperset(words):
            known.update(words)
            pool[words] = reached[words]
    return pool | {words: reached[words] for words in proposed if words not in pool}


def _proposal_route(chance: float) -> Route:
    cost = 0.5 - 0.5 * log(chance + 1e-9)
    return Route(cost, 1, cost, from_proposal=True)


def _base(words: Words, route: Route, rated: Sequence[tuple[float, Edit]]) -> _Base:
    spans = [(1 << 2 * end) - (2 << 2 * start) if start < end else 1 << 2 * start for _, (start, end, _) in rated]
    return _Base(words, route, [cost for cost, _ in rated], [edit for _, edit in rated], spans)


def _novel(reached: Mapping[Words, Route], shown: set[Pair], count: int) -> list[Words]:
    """The best sentences that each bring a new pair of neighbours, and so new edits."""
    chosen: list[Words] = []
    for words in sorted(reached, key=reached.__getitem__) if count else ():
        pairs = list(pairwise((START, *words, END)))
        if not shown.issuperset(pairs):
            shown.update(pairs)
            chosen.append(words)
            if len(chosen) == count:
                break
    return chosen


def _products(bases: Sequence[_Base]) -> Iterator[tuple[Words, tuple[float, int, float, bool]]]:
    """Each base under every set of its edits that do not overlap, cheapest first, with the fields of its route."""
    heap: list[tuple[float, int, tuple[int, ...], int]] = [(base.route.cost, n, (), 0) for n, base in enumerate(bases)]
    heapq.heapify(heap)
    while heap:
        cost, number, chosen, taken = heapq.heappop(heap)
        words, route, costs, edits, spans = bases[number]
        for start, end, new in sorted(map(edits.__getitem__, chosen), reverse=True):
            words = words[:start] + new + words[end:]
        # Every set is reached once: by adding a later edit, or by swapping the last edit for a later one.
        options, last, first = [(chosen, cost, taken)], 0.0, 0
        if chosen:
            last, first = costs[chosen[-1]], chosen[-1] + 1
            options.append((chosen[:-1], cost - last, taken ^ spans[first - 1]))
        yield words, (cost, route.steps + len(chosen), max(route.dearest_step, last), route.from_proposal)
        for kept, kept_cost, kept_spans in options:
            for index in range(first, len(spans)):
                if not kept_spans & spans[index]:
                    heapq.heappush(heap, (kept_cost + costs[index], number, (*kept, index), kept_spans | spans[index]))
                    break
