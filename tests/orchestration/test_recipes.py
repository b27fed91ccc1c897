import shutil

import pytest

from manyways.errors import UserError
from manyways.models.settings import TransformerShape
from manyways.orchestration.recipes.plan import plan_tasks
from manyways.orchestration.recipes.recipe_file import SIZES, built_in_recipes, load_recipe
from manyways.progress import Progress
from manyways.steps.data.split import make_splits
from manyways.steps.settings import SplitSettings


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("name", built_in_recipes())
def test_every_built_in_recipe_plans_at_every_size(name, size):
    tasks = plan_tasks(load_recipe(name, "ko", size).recipe, "s3://bucket/data")
    assert (tasks[0].step, tasks[-1].step) == ("split", "report")
    assert size != "tiny" or not [task for task in tasks if "source" in task.locations]


@pytest.mark.parametrize("size", SIZES)
def test_all_built_in_recipes_tune_and_report_on_the_same_prompts(size, sample):
    files = {"train": sample / "train.gold.txt", "dev": sample / "dev.gold.txt", "anchors": sample / "anchors.txt"}
    held_out = set()
    for name in built_in_recipes():
        settings = SplitSettings(**plan_tasks(load_recipe(name, "ja", size).recipe, "")[0].settings)
        splits = make_splits(settings, Progress(), **files).splits
        held_out.add(tuple(each.prompt for split in ("tune", "dev") for each in splits[split]))
    assert len(held_out) == 1


def planned(*overrides, name="best"):
    return {task.name: task for task in plan_tasks(load_recipe(name, "ko", "small", overrides).recipe, "/data")}


def test_pretraining_reads_shards_that_its_own_rate_does_not_change():
    tasks = planned()
    assert tasks["pretrain"].upstream == {"tokenizer": "tokenizer", "shards": "token-shards"}
    assert tasks["token-shards"] == planned("pretrain.rate=0.1", "seed=3")["token-shards"]


def test_a_point_of_a_learning_curve_learns_from_the_same_share_of_tune():
    assert planned("split.train_share=0.25")["rank"].settings["tune_learned"] == 0.25


def test_a_sharded_filter_reads_its_corpus_in_one_task():
    tasks = planned("filter.shards=3").values()
    assert [task.name for task in tasks if "corpus" in task.locations] == ["filter-pairs-deal", "filter-text-deal"]
    assert sum("dealt" in task.upstream for task in tasks) == 6


def test_sets_that_are_grouped_from_parallel_text_read_the_filters_columns():
    reading = planned("filter.pairs={source_column: 2, target_column: 4}")["split"].settings["parallel"]
    assert (reading["source_column"], reading["target_column"]) == (2, 4)


def test_only_tasks_that_run_a_network_ask_for_a_gpu():
    tasks = planned("anchors.source=amazon", "filter.semantic_model=owner/encoder")
    assert [tasks[name].work for name in ("anchors", "filter-pairs-1", "filter-pairs", "token-shards")] == [
        *("light", "embedding", "corpus", "corpus")
    ]
    tasks = planned("anchors.source=model", "anchor_model=owner/model", "filter.shards=2")
    assert (tasks["anchors"].work, tasks["filter-pairs-1"].work) == ("generation", "corpus")


def test_bart_transfer_holds_the_papers_settings():
    recipe = load_recipe("bart-transfer", "ko", "paper").recipe
    assert (recipe.pretrain.steps, recipe.pretrain.warmup_steps, recipe.tokenizer.size) == (250_000, 10_000, 32_000)
    assert (recipe.model.width, recipe.model.encoder_layers, recipe.model.decoder_layers) == (768, 6, 6)
    assert [(each.beam, each.groups, each.keep) for each in recipe.sweep] == [
        *((beam, 1, None) for beam in (50, 75, 100, 140, 500)),
        *((100, groups, None) for groups in (5, 10)),
        *((75, 1, keep) for keep in (50, 65, 70)),
    ]


def test_the_noise_recipes_hold_the_papers_sweeps():
    gfconv, cvae = (load_recipe(name, "ja", "paper").recipe for name in ("gfconv", "cvae"))
    assert [each.noise for each in gfconv.sweep] == pytest.approx([step * 0.05 for step in range(13)])
    assert [each.latent_scale for each in cvae.sweep] == pytest.approx([step * 0.1 for step in range(6)])
    assert {(each.beam, each.rounds, each.min_similarity) for each in gfconv.sweep + cvae.sweep} == {(80, 100, 0)}


def test_a_recipe_can_extend_another_and_overrides_come_last(tmp_path):
    (tmp_path / "mine.yaml").write_text("extends: bart-transfer\nseed: 7\nstages:\n  translation: {rate: 5e-4}\n")
    overrides = ["stages.weights=null", "sweep=[{beam: 20.0}]", "stages.translation.steps=3"]
    recipe = load_recipe(str(tmp_path / "mine.yaml"), "pt", "tiny", overrides).recipe
    stage = recipe.stages["translation"]
    assert (recipe.name, stage.rate, stage.steps, stage.seed, stage.batch_tokens) == ("mine", 5e-4, 3, 7, 500)
    assert list(recipe.active_stages) == ["source-encoder", "translation", "paraphrasing"]
    assert [(each.name, each.beam) for each in recipe.sweep] == [("beam=20", 20)]


@pytest.mark.parametrize("size", SIZES)
def test_a_model_of_another_kind_inherits_no_settings(tmp_path, size):
    (tmp_path / "mine.yaml").write_text("extends: gfconv\nmodel: {kind: transformer, copy_gate: true}\n")
    assert load_recipe(str(tmp_path / "mine.yaml"), "ko", size).recipe.model == TransformerShape(copy_gate=True)


@pytest.fixture
def refusal(manyways, sample, tmp_path, monkeypatch):
    """The message for a run that must not start."""
    monkeypatch.setenv("MANYWAYS_HOME", str(tmp_path / "home"))

    def run(*arguments, recipe="bart-transfer", data=sample):
        status, out, err = manyways("run", recipe, "--data", data, "--lang", "ja", "--size", "tiny", *arguments)
        assert (status, out) == (1, "")
        assert not (tmp_path / "home").exists()
        return err

    return run


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("pretrain.stepz=3", "--set pretrain.stepz=3: there is no setting `pretrain.stepz`. Did you mean `steps`?"),
        ("model.output_width=8", "`model.output_width` is a setting of another `kind`."),
        ("sweep.0.beam=20.5", "`sweep.0.beam` is 20.5"),
        ("sweep.9.beam=2", "there is no sweep.9.beam"),
        ("sweep.0.beam=1000000", "less than or equal to 5000"),
        ("sweep.1.groups=3", "beam (8) must be a multiple of groups (3)"),
        ("beam", "expected KEY=VALUE"),
        ("stages.weights=null", "`by_weight` needs a stage with `objective: weight`"),
        ("stages.source-encoder=null", "set `tokenizer.joint: true`"),
        ("stages.weights.trainable=[wieght_head.*]", "`stages.weights`: The `trainable` pattern 'wieght_head.*'"),
        ("data.anchors=mt.txt", "mt.txt does not exist. Correct `data.anchors`"),
        ("start_from=/no/such/model", "/no/such/model does not exist"),
        ("sweep.0.lean=0.5", "`lean` needs a `ranker`"),
        ("lang=Korean", "--lang takes a code"),
    ],
)
def test_a_bad_setting_is_refused_before_any_step(refusal, override, message):
    assert message in refusal("--set", override)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "extends: gfconv\nmodel:\n  dropuot: 0\n",
            "mine.yaml, line 3: there is no setting `model.dropuot`. Did you mean `dropout`?",
        ),
        ("extends: gfconv\nseed: 1\nseed: 2\n", "mine.yaml, line 3: `seed` is given twice"),
        ("extends: gfconv\nsweep: [\n", "not valid YAML"),
        ("extends: mine.yaml\n", "extends itself"),
        ("description: nothing\n", "nothing learns to translate"),
        ("", "expected lines of `key: value`"),
    ],
)
def test_a_bad_recipe_file_is_refused_with_its_line(refusal, tmp_path, content, message):
    (tmp_path / "mine.yaml").write_text(content)
    assert message in refusal(recipe=tmp_path / "mine.yaml")


def test_missing_or_bad_data_is_refused_before_any_step(refusal, sample, tmp_path):
    assert "nowhere does not exist" in refusal(data=tmp_path / "nowhere")
    assert "holds no train.gold.txt" in refusal(data=tmp_path)
    data = shutil.copytree(sample, tmp_path / "data")
    (data / "anchors.txt").write_text((sample / "anchors.txt").read_text().partition("\n\n")[0])
    assert "has no anchor for" in refusal(recipe="gfconv", data=data)
    (data / "dev.gold.txt").write_text("prompt_1|hi\nやあ|0.5\nこんにちは\n")
    assert "dev.gold.txt, line 3" in refusal(data=data)


def test_a_model_that_cannot_be_used_is_refused_before_any_step(refusal, tmp_path):
    (model := tmp_path / "model").mkdir()
    assert "holds no model" in refusal("--set", f"start_from={model}")
    assert "is no sentence encoder" in refusal("--set", f"filter.semantic_model={model}")
    (model / "config.json").write_text('{"model_type": "gpt2"}')
    assert "model_type gpt2" in refusal("--set", f"start_from={model}")
    assert "model_type gpt2" in refusal("--set", f"anchor_model={model}", "--set", "anchors.source=model")


def test_pretrained_models_come_before_any_long_task():
    tasks = planned("start_from=s3://bucket/a.pt", "sweep.0.min_similarity=0", name="gfconv")
    assert list(tasks)[:3] == ["split", "start-model", "similarity-model"]


def test_what_a_later_step_would_lack_is_refused_before_any_step(refusal, monkeypatch):
    assert "has no suggestions/" in refusal(recipe="assisted")
    monkeypatch.setenv("MANYWAYS_DEVICE", "gpu")
    assert "Give cuda or cpu" in refusal()


def test_a_file_may_give_its_own_language_and_size(tmp_path):
    (file := tmp_path / "recipe.yaml").write_text("lang: pt\nsize: demo\nstart_from: owner/model\n")
    recipe = load_recipe(str(file), None).recipe
    assert (recipe.lang, recipe.size) == ("pt", "demo")
    with pytest.raises(UserError, match="has no size 'paper'"):
        load_recipe(str(file), None, "paper")


def test_a_folder_of_other_files_is_not_overwritten(refusal, tmp_path):
    (tmp_path / "out" / "model").mkdir(parents=True)
    (tmp_path / "out" / "model" / "mine.txt").write_text("mine")
    assert "holds model/mine.txt, which manyways did not write" in refusal("--out", tmp_path / "out")
