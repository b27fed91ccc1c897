"""Describing whole candidates to the ranker."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from manyways.selection.features.columns import Columns, Index, reduce
from manyways.selection.features.fragments import Fragments
from manyways.selection.features.panel import Panel
from manyways.selection.sentences.words import Words
from manyways.selection.statistics.evidence import Evidence

_OF_WORDS = ("link", "sets", "in_text", "plausibility")
_OF_PAIRS = ("adjacent", "association", "kinds_adjacent", "kinds_association")


class Shortlist(NamedTuple):
    candidates: list[Words]
    features: Columns
    places: Index
    """In the pool."""


def describe_candidates(
    fragments: Fragments, word_scores: Columns, pair_scores: Columns, panel: Panel, shortlist: int
) -> Shortlist:
    """The anchors and the most promising candidates, with features. Scores hold a chance of acceptance and a share."""
    word_values, pair_values = _logs(word_scores), _logs(pair_scores)
    first, second = fragments.pair_ends.T
    outgoing = np.bincount(first, pair_scores["share"] + 1e-5)
    joining = Columns.of(
        # A pair's chance given its words, so that a doubtful word is not counted three times.
        join=np.minimum(pair_values["chance"] - word_values["chance"][first] - word_values["chance"][second], 0),
        # The shares of the pairs that start with one word make a Markov chain over sentences.
        chain=pair_values["share"] - np.log(outgoing[first]),
    )
    pair_values = Columns.join(pair_values, joining)

    pair_sums = pair_values.total(fragments.pair_index)
    promise = pair_sums["total.chance"] + 0.3 * pair_sums["total.chain"] - 0.7 * fragments.routes["cost"]
    anchors = len(panel.case.anchors)
    kept = np.concatenate([np.arange(anchors), anchors + np.argsort(-promise[anchors:], kind="stable")[:shortlist]])
    candidates = [fragments.candidates[index] for index in kept]
    words, pairs = fragments.word_index[kept], fragments.pair_index[kept]
    routes, pair_sums = fragments.routes.rows(kept), pair_sums.rows(kept)

    holds = np.zeros((len(kept), len(fragments.words) + 1), np.float32)
    np.add.at(holds, (np.arange(len(kept))[:, None], words), 1)
    holds = holds[:, :-1]
    length = holds.sum(1)
    # A word that most learners write counts against the candidates that lack it.
    lacked = np.where(holds > 0, 0, np.minimum(word_scores["share"], 0.98))[:, 2:]
    coverage = reduce(np.fmax, fragments.links * word_scores["chance"][:, None], words)
    uncovered = coverage.max(0) - coverage
    headline = Columns.join(routes.only("cost"), pair_sums.under("pair"))
    scores = Columns.join(
        headline,
        pair_values.least(pairs).under("pair"),
        word_values.total(words).under("word"),
        word_values.least(words).under("word"),
        Columns.of(
            bag_of_words=(holds * word_values["share"]).sum(1) + np.log1p(-lacked).sum(1),
            uncovered=uncovered.sum(1),
            links=reduce(np.add, fragments.links, words).sum(1),
            words=length,
        ),
        fragments.pair_counts.only("association", "kinds_association").total(pairs).under("pair"),
        _distant_evidence(words, fragments.words, panel.evidence),
    )
    # Raw scores depend on the prompt, so the ranker also sees them against a typical candidate and the anchor.
    mass = np.exp(pair_sums["total.chance"] / 2 - routes["cost"] / 2)
    in_anchor = fragments.word_counts["in_anchor"]
    features = Columns.join(
        scores,
        scores.less(mass @ scores.values / (mass.sum() + 1e-30)).under("over_typical"),
        headline.less(headline.values[0]).under("over_anchor"),
        routes.only("steps", "dearest_step", "from_proposal"),
        fragments.word_counts.only(*_OF_WORDS).least(words).under("word"),
        fragments.pair_counts.only(*_OF_PAIRS).least(pairs).under("pair"),
        Columns.of(
            place=np.arange(len(kept)),
            mean_pair_chance=pair_sums["total.chance"] / (length + 1),
            mean_pair_share=pair_sums["total.share"] / (length + 1),
            most_lacked=lacked.max(1),
            most_uncovered=uncovered.max(1),
            repeats=np.maximum(holds - holds[0].clip(1), 0).sum(1),
            words_added=(holds * (1 - in_anchor)).sum(1),
            words_dropped=((holds == 0) * in_anchor).sum(1),
            pairs_added=reduce(np.add, 1 - fragments.pair_counts["in_anchor"], pairs),
            shortlist_mass=mass.sum(),
            anchor_pair_chance=pair_sums["total.chance"][0],
            **fragments.shape,
            **{f"{source}.chance": chances[kept] for source, chances in fragments.proposed.items()},
        ),
        *panel.opinions(lambda advice: advice.describe_candidates(candidates)),
    )
    return Shortlist(candidates, features, kept)


def _logs(scores: Columns) -> Columns:
    chance, share = np.log(scores["chance"] + 1e-5), np.log(scores["share"] + 1e-5)
    return Columns.of(chance=chance, share=share, share_if_accepted=share - chance)


def _distant_evidence(index: Index, words: Sequence[str], evidence: Evidence) -> Columns:
    """What neighbouring pairs cannot show: words that exclude each other, their order, and runs of three."""
    before, kind, others, accepted = evidence.course.before, evidence.forms.kind, evidence.others, evidence.accepted

    def describe_couple(*couple: str) -> list[float]:
        row: list[float] = []
        for first, second in (couple, map(kind, couple)):
            possible = (accepted(first) & accepted(second)).bit_count()
            in_order = before.get(f"{first} {second}", 0) & others
            together = (in_order | before.get(f"{second} {first}", 0) & others).bit_count()
            row += ((together + 0.9) / (possible + 1), (in_order.bit_count() + 0.8) / (together + 1))
        return row

    def describe_run(*run: str) -> list[float]:
        a, b, c = map(kind, run)
        possible = (accepted(f"{a} {b}") & accepted(f"{b} {c}")).bit_count()
        count = accepted(f"{a} {b} {c}").bit_count()
        return [(count + 0.8) / (possible + 1), (count + 0.1) / (accepted(f"{a} {b}").bit_count() + 1)]

    framed = np.column_stack([np.zeros(len(index), np.intp), index, np.full(len(index), -1)])
    framed[np.arange(len(index)), (index >= 0).sum(1) + 1] = 1
    couples = [framed[:, places] for places in np.triu_indices(index.shape[1] + 1, 1)]
    couples = [np.where((couples[0] > 1) & (couples[1] > 1), each, -1) for each in couples]
    runs = [framed[:, :-2], framed[:, 1:-1], framed[:, 2:]]
    joined = Columns.join(
        _over_groups(couples, words, describe_couple, ("together", "order", "kinds_together", "kinds_order")),
        _over_groups(runs, words, describe_run, ("run_given_pairs", "run_given_start")),
    )
    return Columns(joined.names, np.nan_to_num(joined.values))


def _over_groups(
    members: Sequence[Index], words: Sequence[str], describe: Callable[..., list[float]], names: Sequence[str]
) -> Columns:
    """The total and the least logarithm over each candidate's groups of words. Each matrix holds one member of each."""
    present, shape = members[-1] >= 0, (len(words),) * len(members)
    codes, numbers = np.unique(np.ravel_multi_index([each[present] for each in members], shape), return_inverse=True)
    groups = np.column_stack(np.unravel_index(codes, shape)).tolist()
    described = Columns.from_rows(names, (describe(*map(words.__getitem__, group)) for group in groups))
    index = np.full(present.shape, -1)
    index[present] = numbers
    logs = Columns(described.names, np.log(described.values))
    return Columns.join(logs.total(index), logs.least(index))
