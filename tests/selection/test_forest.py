import lightgbm
import numpy as np
import pytest

from manyways.selection.features.columns import Columns
from manyways.selection.ranking.boosting import FINE, TrainingRows, Trees

NAMES = ("often_missing", "whole_numbers", "never_missing", "noise")


def rows(seed, count):
    random = np.random.default_rng(seed)
    values = random.normal(size=(count, 4)).astype(np.float32)
    values[:, 1] = values[:, 1].round()
    values[random.random(count) < 0.3, 0] = np.nan
    labels = np.nan_to_num(values[:, 0], nan=1) * values[:, 1] + values[:, 2] > 0
    return TrainingRows(seed, Columns(NAMES, values), labels.astype(np.float32), np.ones(count, np.float32))


@pytest.fixture(scope="module")
def trees():
    return Trees.fit([rows(seed, 300) for seed in range(6)], rounds=40, shape=FINE)


def by_lightgbm(boosters, values):
    return np.mean([lightgbm.Booster(model_str=text).predict(values) for text in boosters], axis=0)


@pytest.mark.parametrize("count", [1, 64, 2500])
def test_predictions_are_lightgbms_own(trees, count):
    features = rows(9, count).features
    features.values[::7, 2] = np.nan
    assert trees.predict(features) == pytest.approx(by_lightgbm(trees.boosters, features.values), abs=1e-6)
    assert trees.predict(features, own=4) == pytest.approx(by_lightgbm(trees.boosters[1:2], features.values), abs=1e-6)


def test_trees_with_no_split_give_the_base_rate():
    flat = [
        each._replace(features=Columns(NAMES, np.zeros((30, 4), np.float32))) for each in map(rows, range(3), [30] * 3)
    ]
    trees, features = Trees.fit(flat, rounds=5, shape=FINE), rows(9, 3).features
    assert trees.predict(features) == pytest.approx(by_lightgbm(trees.boosters, features.values), abs=1e-6)


def test_features_are_found_by_name(trees):
    features = rows(9, 50).features
    shuffled = Columns.join(Columns.of(unknown=np.ones(50)), features.only(*NAMES[::-1]))
    assert (trees.predict(shuffled) == trees.predict(features)).all()
    assert list(trees.importance())[-1] == "noise"
