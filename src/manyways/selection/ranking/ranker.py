"""The stack of models: trees for edits, words, pairs and whole candidates, then the chain and the joint model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np

from manyways.progress import Progress
from manyways.selection.cases import Case, Floats, Ranking
from manyways.selection.features.candidates import describe_candidates
from manyways.selection.features.columns import Columns
from manyways.selection.features.edits import EditDescriber, edit_labels
from manyways.selection.features.fragments import Fragments
from manyways.selection.features.lattice import lattice_of
from manyways.selection.features.panel import Panel
from manyways.selection.forks import map_in_forks
from manyways.selection.ranking.boosting import COARSE, FINE, Scorer, TrainingRows, Trees, TreeShape
from manyways.selection.ranking.chain import Chain, fit_chain
from manyways.selection.ranking.joint import JointModel
from manyways.selection.ranking.lessons import lesson_of
from manyways.selection.ranking.pool import build_pool
from manyways.selection.sentences.words import Words
from manyways.selection.settings import SelectionSettings
from manyways.selection.statistics.mining import apply

Result = TypeVar("Result")

_ANSWERS_EDITED = 3
_FAILED_EDITS_KEPT = 0.25
_HEAD_OF_LIST = 40


@dataclass(frozen=True)
class Ranker:
    edits: Trees
    words: Scorer
    pairs: Scorer
    candidates: Scorer
    chain: Chain | None = None
    joint: JointModel | None = None

    def rank(self, panel: Panel, settings: SelectionSettings) -> Ranking:
        fragments, own = _pool(panel, self.edits, settings), panel.case.own
        word_features = fragments.word_features()
        word_scores = self.words.expect(word_features, own)
        pair_features = fragments.pair_features(word_scores)
        pair_scores = self.pairs.expect(pair_features, own)
        listed = describe_candidates(fragments, word_scores, pair_scores, panel, settings.shortlist)
        ranking = Ranking(listed.candidates, *self.candidates.predict(listed.features, own))
        if correctors := [each for each in (self.chain, self.joint) if each]:
            lattice = lattice_of(fragments, word_features, word_scores, pair_features, listed)
            for each in correctors:
                ranking = each.correct(ranking, lattice, own)
        return ranking

    def levels(self) -> dict[str, Trees]:
        scorers = {"words": self.words, "pairs": self.pairs, "candidates": self.candidates}
        shares = {f"{name}_share": scorer.share for name, scorer in scorers.items()}
        return {"edits": self.edits} | {name: scorer.acceptance for name, scorer in scorers.items()} | shares

    @classmethod
    def from_levels(cls, trees: dict[str, Trees], chain: Chain | None, joint: JointModel | None) -> "Ranker":
        words, pairs, candidates = (Scorer(trees[n], trees[f"{n}_share"]) for n in ("words", "pairs", "candidates"))
        return cls(trees["edits"], words, pairs, candidates, chain, joint)


def fit_ranker(
    examples: Sequence[Case], panel_for: Callable[[int], Panel], settings: SelectionSettings, progress: Progress
) -> tuple[Ranker, list[Ranking], dict[str, float]]:
    """Also return each example's ranking, made by counts and models that never saw it, and the gold within reach."""
    owns = [example.own or 0 for example in examples]

    def for_each(activity: str, work: Callable[[int], Result]) -> list[Result]:
        results = []
        for result in map_in_forks(work, len(examples)):
            results.append(result)
            progress.advance(activity, len(results), len(examples))
        return results

    def fit_level(features: Sequence[Columns], shares: Sequence[Floats]) -> tuple[Scorer, list[Columns]]:
        rows = list(map(TrainingRows, owns, features, shares, map(np.ones_like, shares)))
        scorer = Scorer.fit(rows, settings.trees, FINE)
        return scorer, list(map(scorer.expect, features, owns))

    edits = Trees.fit(for_each("trying edits", lambda n: _edit_rows(panel_for(n))), settings.trees, TreeShape(31))
    pools = for_each("building pools", lambda n: _pool(panel_for(n), edits, settings))
    shares = [pool.shares(example.answers) for pool, example in zip(pools, examples, strict=True)]
    word_features = [pool.word_features() for pool in pools]
    words, word_scores = fit_level(word_features, [own for own, _ in shares])
    pair_features = list(map(Fragments.pair_features, pools, word_scores))
    pairs, pair_scores = fit_level(pair_features, [own for _, own in shares])

    lists = for_each(
        "ranking",
        lambda n: describe_candidates(pools[n], word_scores[n], pair_scores[n], panel_for(n), settings.shortlist),
    )
    rows = [candidate_rows(e, listed.candidates, listed.features) for e, listed in zip(examples, lists, strict=True)]
    candidates = Scorer.fit(rows, settings.trees * 3 // 2, COARSE)
    rankings = [Ranking(listed, *candidates.predict(f, own)) for (listed, f, _), own in zip(lists, owns, strict=True)]
    reach = _reach("pool", [pool.candidates for pool in pools], examples)
    reach |= _reach("shortlist", [listed.candidates for listed in lists], examples)
    lattices = map(lattice_of, pools, word_features, word_scores, pair_features, lists)
    lessons = list(map(lesson_of, examples, lattices, shares, rankings))
    chain, rankings = fit_chain(lessons, settings.trees)
    joint = None
    if settings.joint_epochs:
        from manyways.selection.ranking.joint_fitting import fit_joint

        lessons = [each._replace(ranking=ranking) for each, ranking in zip(lessons, rankings, strict=True)]
        joint, rankings = fit_joint(lessons, settings.joint_epochs, progress)
    return Ranker(edits, words, pairs, candidates, chain, joint), rankings, reach


def _pool(panel: Panel, edits: Trees, settings: SelectionSettings) -> Fragments:
    return Fragments(build_pool(panel, partial(edits.predict, own=panel.case.own), settings.pool_size), panel)


def _edit_rows(panel: Panel) -> TrainingRows:
    """Edits of the anchor, with its faults, and of a few answers, such as a search passes through."""
    example = panel.case
    random = np.random.default_rng(example.own)
    answers, odds = list(example.answers), np.sqrt(list(example.answers.values()))
    drawn = [answers[index] for index in random.choice(len(answers), _ANSWERS_EDITED, p=odds / odds.sum())]
    if panel.starts:
        drawn[1:] = [panel.starts[random.integers(len(panel.starts))]]
    edits = [(words, edit) for words in dict.fromkeys((*example.anchors, *drawn)) for edit in panel.edits(words)]
    edits.append((answers[0], (0, 1, answers[0][:1])))  # Changing nothing is right, so no prompt is without rows.
    labels = edit_labels(edits, example.answers)
    chance = np.where(labels > 0.2, 1, _FAILED_EDITS_KEPT).astype(np.float32)
    if example.struck:
        struck = np.array([apply(words, edit) in example.struck for words, edit in edits])
        labels[struck], chance[struck] = 0, 1
    kept = np.flatnonzero(random.random(len(edits)) < chance)
    features = EditDescriber(panel).describe([edits[index] for index in kept])
    return TrainingRows(example.own or 0, features, labels[kept], np.reciprocal(chance[kept]))


def candidate_rows(example: Case, candidates: Sequence[Words], features: Columns) -> TrainingRows:
    """The head of a list decides the set, so its tail is thinned out."""
    sampled = np.random.default_rng(example.own).random(len(candidates)) < _HEAD_OF_LIST / (1 + features["place"])
    weights = example.emphasis(candidates, sampled)
    return TrainingRows(example.own or 0, features, example.true_weights(candidates), weights)


def _reach(name: str, pools: Sequence[Sequence[Words]], examples: Sequence[Case]) -> dict[str, float]:
    """The gold weight within reach, and the score of choosing exactly the accepted candidates."""
    recall = np.array([each.true_weights(pool).clip(0).sum() for pool, each in zip(pools, examples, strict=True)])
    return {f"{name}_recall": float(recall.mean()), f"{name}_perfect_f1": float((2 * recall / (1 + recall)).mean())}
