"""The network: candidates of its own, and a second opinion on the ranker's best. It keeps quiet beside suggestions."""

from collections.abc import Mapping, Sequence
from itertools import islice
from statistics import fmean
from typing import Any

import numpy as np

from manyways.selection.cases import Case, Floats, Ranking
from manyways.selection.forks import beside_forks
from manyways.selection.ranking.choice import achieved_f1
from manyways.selection.ranking.correction import Blend, log_odds
from manyways.selection.sentences.words import Words, to_words
from manyways.selection.sources.base import Advice, Resources, Source
from manyways.selection.statistics.rules import Rulebook

_ANCHORS_READ = 3


class NetworkAdvice(Advice):
    def __init__(self, rules: Rulebook, outputs: Mapping[Words, float]) -> None:
        super().__init__(rules)
        self._outputs = outputs

    def sentences(self) -> Mapping[Words, float]:
        return self._outputs


class NetworkSource(Source):
    blend: Blend | None = None

    def save(self) -> Any:
        return self.blend and self.blend.model_dump()

    def load(self, saved: Any) -> None:
        self.blend = saved and Blend.model_validate(saved)

    def prepare(self, cases: Sequence[Case], resources: Resources) -> list[dict[Words, float]]:
        asked = [case.written.texts[:_ANCHORS_READ] if self._speaks_on(case, resources) else [] for case in cases]
        if not any(asked):
            return [{} for _ in cases]
        from manyways.search.candidates import Query, find_candidates, pool_candidates

        queries = [Query(case.written.prompt, a) for case, anchors in zip(cases, asked, strict=True) for a in anchors]
        model, lang = resources.network(), self.statistics.lang
        results = [iter(find_candidates(model, queries, each, resources.progress)) for each in self.settings.searches]
        pools = (pool_candidates([found for result in results for found in islice(result, len(own))]) for own in asked)
        return [{to_words(candidate.text, lang): candidate.probability for candidate in pool} for pool in pools]

    def advise(self, rules: Rulebook, prepared: Any) -> Advice:
        return NetworkAdvice(rules, prepared)

    def learn_rescoring(self, examples: Sequence[Case], rankings: Sequence[Ranking], resources: Resources) -> None:
        opinions = [
            (case, *self._opinion(case, ranking, resources))
            for case, ranking in zip(examples, rankings, strict=True)
            if self._speaks_on(case, resources)
        ]
        if not opinions:
            resources.progress.warn("The network learned from every prompt, so it is left out. Set `hold_aside`.")
            return
        self.blend = blend = Blend.fit([(f, r, case.true_weights(r.candidates)) for case, r, f in opinions])
        resources.progress.metrics(
            {
                "aside_f1": fmean(achieved_f1(ranking, case) for case, ranking, _ in opinions),
                "aside_blended_f1": fmean(achieved_f1(blend.apply(f, ranking), case) for case, ranking, f in opinions),
            }
        )

    def rescore(self, case: Case, ranking: Ranking, resources: Resources) -> Ranking:
        if not self.blend or not self._speaks_on(case, resources):
            return ranking
        ranking, features = self._opinion(case, ranking, resources)
        return self.blend.apply(features, ranking)

    def _speaks_on(self, case: Case, resources: Resources) -> bool:
        """Until it is known how far to trust it, only on the prompts that can show that: those that it never saw."""
        return (self.blend is not None or case.written.id in resources.held_aside) and not case.replies

    def _opinion(self, case: Case, ranking: Ranking, resources: Resources) -> tuple[Ranking, Floats]:
        """The ranking, best first, and features for its head, which the network has read."""
        from manyways.search.candidates import Query
        from manyways.search.rescoring import log_probabilities

        ranking = ranking.take(np.argsort(-ranking.probability * np.sqrt(ranking.weight), kind="stable"))
        head, anchors = slice(self.settings.rescored), case.written.texts
        texts = self.punctuation.write(ranking.candidates[head], anchors, self.statistics.lang)
        with beside_forks(model := resources.network()):
            scores = log_probabilities(model, Query(case.written.prompt, anchors[0]), texts)
        return ranking, opinion_features(ranking.probability[head], ranking.weight[head], scores)


def opinion_features(probability: Floats, weight: Floats, log_probabilities: Sequence[float]) -> Floats:
    """The ranker's and the network's views of the same candidates, side by side."""
    network = np.maximum(np.array(log_probabilities, np.float32), -60)
    gain = probability * weight + 1e-12
    ranker, share = np.log(gain), gain / gain.sum()
    typical = share @ network
    return np.column_stack(
        [
            np.ones(len(network)),
            log_odds(probability.clip(1e-4, 1 - 1e-4)) + 1,
            ranker - share @ ranker,
            (network - typical).clip(-12, 6) / 3,
            np.tanh((network - typical) / 2),
            np.full(len(network), (max(typical, -15) + 6) / 6),
        ]
    ).astype(np.float32)
