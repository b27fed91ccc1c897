import gzip
import json
from dataclasses import replace

import numpy as np
import pytest
from rig.made_up_course import NEW, SETTINGS, choose, first_answer, learn
from rig.recorder import Recorder

from manyways.selection.cases import Ranking
from manyways.selection.features.columns import Columns
from manyways.selection.features.lattice import Lattice
from manyways.selection.ranking.joint_fitting import fit_joint
from manyways.selection.ranking.lessons import Lesson
from manyways.selection.ranking.scaling import Scale
from manyways.selection.storage import load_selector, save_selector

WORDS, CANDIDATES = 8, 20


def lesson(own, *, is_learnable=True):
    """A candidate is accepted if it holds no rare word. Only the words' features show that, and the trees say .5."""
    random = np.random.default_rng(own)
    count = random.lognormal(size=WORDS) ** 3
    is_good = count > 0.2 if is_learnable else random.random(WORDS) > 0.3
    holds = np.array([random.permutation(WORDS) < 2 for _ in range(CANDIDATES)])
    features = (Columns.of(count=count), *(Columns.of(noise=random.random(rows)) for rows in (WORDS, CANDIDATES)))
    each = np.arange(WORDS)
    lattice = Lattice(features, np.column_stack([each, each]), holds, np.ones(WORDS, np.float32), each, each)
    shares = [np.where(good, 0.1, -1).astype(np.float32) for good in (is_good, is_good, ~(holds @ ~is_good))]
    guesses = (np.full(CANDIDATES, value, np.float32) for value in (0.5, 0.1))
    return Lesson(own, lattice, shares, np.ones(CANDIDATES), Ranking([(str(n),) for n in range(CANDIDATES)], *guesses))


def accuracy(rankings, lessons):
    return np.mean([(r.probability > 0.5) == (each.shares[-1] >= 0) for r, each in zip(rankings, lessons, strict=True)])


def test_what_only_a_word_shows_reaches_the_candidates_that_hold_it():
    lessons, new = list(map(lesson, range(90))), list(map(lesson, range(90, 110)))
    joint, rankings = fit_joint(lessons, 8, Recorder())
    assert accuracy(rankings, lessons) > 0.9
    assert accuracy([joint.correct(each.ranking, each.lattice) for each in new], new) > 0.9


def test_a_training_prompt_is_judged_by_a_fold_that_cannot_have_memorised_it():
    lessons = [lesson(own, is_learnable=False) for own in range(6)]
    marked = [
        each._replace(lattice=each.lattice._replace(features=(*each.lattice.features[:2], fingerprints(each))))
        for each in lessons
    ]
    joint, rankings = fit_joint(marked, 100, Recorder())
    assert accuracy(rankings, marked) < 0.7
    assert abs(joint.blend.probability[0]) < 0.2


def fingerprints(each):
    values = np.random.default_rng(each.own).random((CANDIDATES, 60), np.float32)
    return Columns(tuple(map(str, range(60))), values)


def test_a_scale_keeps_the_order_bounds_the_tails_and_flags_what_is_missing():
    counts = np.arange(1000.0) ** 4
    sometimes = np.where(counts < 1e10, np.nan, 1)
    scale = Scale.fit([Columns.of(count=counts, sometimes=sometimes, never=np.nan)])
    scaled = scale.apply(Columns.of(unknown=5, count=[-1, 100**4, 500**4, 1e30], sometimes=[1, 1, np.nan, 1]))
    assert scaled[:, 0] == pytest.approx([-3.3, -1.3, 0, 3.3], abs=0.2)
    assert scaled[:, 1:].tolist() == [[0, 0], [0, 0], [0, 1], [0, 0]]
    assert scale.apply(Columns.of(count=[500**4]))[0, 1:].tolist() == [0, 1]


def test_no_epochs_leave_the_rest_of_the_ranker_as_it_is():
    with_joint, alone = learn(), learn(settings=SETTINGS.model_copy(update={"joint_epochs": 0}))
    prompts = list(map(first_answer, NEW))
    assert choose(alone, prompts) != choose(with_joint, prompts)
    assert replace(with_joint.plain.ranker, joint=None) == alone.plain.ranker


@pytest.mark.parametrize(("version", "lacking"), [(2, ["chain", "joint"]), (3, ["chain"])])
def test_a_selector_opens_from_a_format_with_fewer_models(tmp_path, version, lacking):
    whole = learn()
    old = replace(whole, plain=replace(whole.plain, ranker=replace(whole.plain.ranker, **dict.fromkeys(lacking))))
    save_selector(old, tmp_path)
    card, trees = tmp_path / "selector.json", tmp_path / "trees.json.gz"
    ranker = json.loads(gzip.decompress(trees.read_bytes()))["plain"]
    del ranker["chain"]
    trees.write_bytes(gzip.compress(json.dumps({"plain": ranker["levels"] if version == 2 else ranker}).encode()))
    then = {key: value for key, value in json.loads(card.read_text()).items() if key != "scored"}
    card.write_text(json.dumps(then | {"format_version": version}))
    prompts = list(map(first_answer, NEW))
    assert choose(load_selector(tmp_path), prompts) == choose(old, prompts) != choose(whole, prompts)
