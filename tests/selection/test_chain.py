import numpy as np
import pytest

from manyways.selection.cases import Ranking
from manyways.selection.features.columns import Columns
from manyways.selection.features.lattice import Lattice
from manyways.selection.ranking.chain import fit_chain
from manyways.selection.ranking.lessons import Lesson

WORDS, CANDIDATES = 12, 30


def lesson(own, *, word_chance=0.6, sound_share=0.8):
    """Words are accepted by chance. Only a pair's `sound` and a candidate's `whole` show the other two links."""
    random = np.random.default_rng(own)
    words, sound, whole = (
        random.random(rows) < share for rows, share in ((WORDS, word_chance), (WORDS, sound_share), (CANDIDATES, 0.8))
    )
    holds = np.array([random.permutation(WORDS) < 2 for _ in range(CANDIDATES)])
    features = (Columns.of(noise=random.random(WORDS)), Columns.of(sound=sound), Columns.of(whole=whole))
    each, chances = np.arange(WORDS), np.full(WORDS, word_chance, np.float32)
    lattice = Lattice(features, np.column_stack([each, each]), holds, chances, each, each)
    accepted = (words, words & sound, whole & ~(holds @ ~(words & sound)))
    shares = [np.where(good, 0.1, -1).astype(np.float32) for good in accepted]
    guesses = (np.full(CANDIDATES, value, np.float32) for value in (0.5, 0.1))
    return Lesson(own, lattice, shares, np.ones(CANDIDATES), Ranking([(str(n),) for n in range(CANDIDATES)], *guesses))


@pytest.fixture(scope="module")
def chain():
    return fit_chain(list(map(lesson, range(300))), 60)[0]


def test_a_link_is_not_blamed_for_what_failed_before_it(chain):
    assert chain.pairs.predict(Columns.of(sound=[0, 1])) == pytest.approx([0, 1], abs=0.03)
    assert chain.candidates.predict(Columns.of(whole=[0, 1])) == pytest.approx([0, 1], abs=0.03)


def test_a_candidate_gets_the_product_of_its_links(chain):
    new = lesson(300)
    _, pairs, candidates = new.lattice.features
    is_possible = (candidates["whole"] > 0) & ~(new.lattice.holds @ (pairs["sound"] == 0))
    probability = chain.correct(new.ranking, new.lattice).probability
    assert 0 < is_possible.sum() < CANDIDATES
    assert probability[is_possible] == pytest.approx(0.6**2, abs=0.05)
    assert probability[~is_possible].max() < 0.03


@pytest.mark.parametrize("nothing", [{"word_chance": 0}, {"sound_share": 0}])
def test_it_is_fitted_even_if_nothing_passes_a_link(nothing):
    _, rankings = fit_chain([lesson(own, **nothing) for own in range(3)], 10)
    assert all(each.probability.max() < 0.1 for each in rankings)
