from itertools import combinations

import numpy as np
import pytest

from manyways.selection.cases import Ranking
from manyways.selection.ranking.choice import choose_set
from manyways.selection.ranking.correction import Blend
from manyways.selection.sentences.punctuation import learn_punctuation
from manyways.selection.sentences.words import to_words
from manyways.selection.sources.network import opinion_features


def expected_f1(probability, weight, chosen):
    precision, recall = probability[chosen].mean(), (probability * weight)[chosen].sum()
    return 2 * precision * recall / (precision + recall)


@pytest.mark.parametrize("seed", range(10))
def test_the_chosen_set_is_as_good_as_the_best_of_all_subsets(seed):
    random = np.random.default_rng(seed)
    probability, weight = random.random(8), random.dirichlet(np.ones(8) / 2)
    subsets = (list(subset) for size in range(1, 9) for subset in combinations(range(8), size))
    best = max(expected_f1(probability, weight, subset) for subset in subsets)
    assert expected_f1(probability, weight, choose_set(probability, weight)) == pytest.approx(best, abs=0.005)


def test_leaning_toward_recall_makes_the_set_larger():
    probability, weight = np.linspace(0.95, 0.05, 40), np.full(40, 0.02)
    careful, plain, generous = (len(choose_set(probability, weight, lean)) for lean in (-1, 0, 1))
    assert careful < plain < generous


def test_a_kept_candidate_stays_however_poor():
    probability, weight = np.array([0.9, 0.01, 0.01]), np.array([0.8, 0.01, 0.01])
    assert choose_set(probability, weight).tolist() == [0]
    assert choose_set(probability, weight, kept=np.array([False, False, True])).tolist() == [0, 2]


@pytest.mark.parametrize("informed", [True, False])
def test_the_network_is_trusted_only_if_it_knows_something(informed):
    random = np.random.default_rng(0)
    ranking = Ranking([()] * 20, np.full(20, 0.5, np.float32), np.full(20, 0.1, np.float32))
    prompts = []
    for _ in range(100):
        accepted = random.random(20) < 0.5
        scores = np.where(accepted if informed else random.random(20) < 0.5, -3, -9)
        prompts.append((opinion_features(*ranking[1:], scores), ranking, np.where(accepted, 0.1, -1)))
    blended = Blend.fit(prompts).apply(opinion_features(*ranking[1:], [-3] * 10 + [-9] * 10), ranking)
    assert blended.probability[0] - blended.probability[-1] == pytest.approx(0.9 if informed else 0, abs=0.1)


@pytest.mark.parametrize(
    ("anchor", "key", "written"),
    [
        ("Sim, ele come.", "sim ela come", "sim, ela come."),
        ("Ele come?", "ele come mas bebe", "ele come, mas bebe?"),
        ("Ele se feriu!", "ele feriuse", "ele feriu-se!"),
        ("É segunda.", "é segundafeira", "é segunda-feira."),
        ('Ele disse "sim".', "sim ele disse", "sim ele disse."),
        ("¿Come?", "ele come", "¿ele come?"),
        ("« Viens, toi ! »", "viens vite", "« viens, vite ! »"),
        ("Ele... come", "ele come", "ele... come"),
    ],
)
def test_candidates_get_natural_punctuation(anchor, key, written):
    seen = ["Abriu-se, mas caiu.", "Sentiu-se mal, mas foi.", "Vestiu-se, mas ficou.", "Na segunda-feira."]
    assert learn_punctuation(seen, "pt").write([to_words(key, "pt")], [anchor], "pt") == [written]


def test_japanese_is_written_without_spaces():
    punctuation = learn_punctuation([], "ja")
    assert punctuation.write([to_words("はい犬です", "ja")], ["はい、猫です。"], "ja") == ["はい、犬です。"]
