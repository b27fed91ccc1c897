"""What a study plans. tests/platform/test_studies.py runs one."""

import json
from pathlib import Path

import pytest
import yaml
from rig.compiled import SMALLEST_RECIPE

from manyways.errors import UserError
from manyways.orchestration.grid.combinations import Grid
from manyways.orchestration.grid.request import RunRequest, load_grid
from manyways.orchestration.recipes.recipe_file import SIZES, built_in_studies

STUDY = {
    "recipe": str(SMALLEST_RECIPE),
    "seeds": [4, 5],
    "set": {"stages.answers.rate": 1e-5},
    "arms": {"plain": {}, "short": {"stages.answers.steps": 9, "description": "no: yes, [sure]"}},
    "paper": {
        "title": "A paper",
        "rows": {arm: {"arm": arm, "setting": "beam=4"} for arm in ("plain", "short")},
        "claims": {"Training helps": {"figure": "recall", "higher": "plain", "lower": "short"}},
    },
}


def grid_of(study, langs=("ja",), **options):
    return load_grid(RunRequest(str(study), "s3://bucket/data", langs, **options), pytest.fail)


@pytest.fixture
def written(tmp_path):
    def write(**changes):
        (path := tmp_path / "study.yaml").write_text(yaml.safe_dump(STUDY | changes))
        return path

    return write


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("name", built_in_studies())
def test_each_built_in_study_plans_and_has_a_run_for_each_published_row(name, size):
    grid = grid_of(name, size=size)
    planned = {(each.varied["arm"], setting.name) for each in grid.combinations for setting in each.recipe.sweep}
    assert size == "tiny" or {(row.arm, row.setting) for row in grid.paper.rows.values()} <= planned
    assert Grid.load(json.loads(json.dumps(grid.dump()))).paper == grid.paper


@pytest.mark.parametrize("size", ["small", "paper"])
def test_a_conditional_vae_is_trained_at_the_r_that_it_is_searched_with(size):
    scales = []
    for each in grid_of("nomoto-2020", size=size, vary=["seed=0"]).combinations[2:]:
        shape = each.recipe.model
        for stage in each.recipe.active_stages.values():
            shape = stage.reshape(shape)
        scales.append((shape.latent_scale, each.recipe.sweep[0].latent_scale))
    assert scales == [(r, r) for r in (0, 0.1, 0.2, 0.3, 0.4, 0.5)]


def test_the_manuals_study_plans(tmp_path):
    page = (Path(__file__).parents[2] / "docs/studies.md").read_text()
    (path := tmp_path / "study.yaml").write_text(page.partition("```yaml")[2].partition("```")[0])
    assert [each.title for each in grid_of(path, size="tiny").combinations[-2:]] == [
        "weighted seed=0",
        "weighted seed=1",
    ]


def test_each_arm_runs_with_each_seed_and_the_users_settings_come_last(written):
    grid = grid_of(written())
    stages = {each.folder: each.recipe.stages["answers"] for each in grid.combinations}
    assert {folder: (stage.seed, stage.steps, stage.rate) for folder, stage in stages.items()} == {
        f"{arm}_seed={seed}": (seed, steps, 1e-5) for arm, steps in (("plain", 160), ("short", 9)) for seed in (4, 5)
    }
    assert grid.combinations[-1].recipe.description == "no: yes, [sure]"
    (only,) = grid_of(written(), vary=["arm=short", "seed=7"], overrides=["stages.answers.steps=3"]).combinations
    assert (only.folder, only.recipe.stages["answers"].steps) == ("short_seed=7", 3)


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        ({}, {"vary": ["tokenizer.size=500,600"]}, "one command for each `tokenizer.size`"),
        ({}, {"langs": ["ja", "ko"]}, "one command for each `lang`"),
        ({}, {"vary": ["arm=long"]}, "has no `long`. It has: plain, short"),
        ({}, {"overrides": ["sweep=[{beam: 5}]"]}, "'Training helps' needs the setting `beam=4`"),
        ({"arms": {"plain": {}}}, {}, "needs the arm `short`"),
        ({"arms": {}}, {}, "`arms` is empty"),
        ({"set": {"stages.answers.rat": 1}}, {}, r"study.yaml, stages.answers.rat=1: .*Did you mean `rate`"),
        ({"seed": [1]}, {}, r"study.yaml, line \d+: .*Did you mean `seeds`"),
        ({"paper": STUDY["paper"] | {"rows": {}}}, {}, "compares 'plain', which is not among the `rows`"),
    ],
)
def test_a_mistake_is_refused_before_anything_runs(written, changes, options, message):
    with pytest.raises(UserError, match=message):
        grid_of(written(**changes), **options)
