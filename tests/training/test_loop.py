import pytest
import torch
from rig.recorder import Recorder
from toys import SHAPES, WORDS, Reversal, StopAt, denoising_examples, fconv, toy_model, transformer

from manyways.errors import Interrupted, UserError
from manyways.progress import Progress
from manyways.search.candidates import Query, find_candidates
from manyways.search.rescoring import predicted_weights
from manyways.search.settings import Search
from manyways.text.subwords import Subwords
from manyways.training.examples import epoch_batches
from manyways.training.loop import Trainer, TrainingTask, learning_rate
from manyways.training.objectives import token_loss, weight_loss
from manyways.training.precision import training_precision
from manyways.training.settings import Pretraining, Training


def train(model, tmp_path, objective=token_loss, progress=None, **settings):
    task = TrainingTask(objective, Reversal(model, WORDS[50:]), Reversal(model, WORDS[:25]))
    settings = Training(**{"steps": 5, "rate": 0.01, "batch_tokens": 160, "precision": "fp32"} | settings)
    return Trainer(model, task, settings, progress or Progress()).run(tmp_path / "checkpoint")


def weights(model):
    return {name: tensor.clone() for name, tensor in model.network.state_dict().items()}


def changed(before, model):
    return {name for name, tensor in model.network.state_dict().items() if not torch.equal(tensor, before[name])}


@pytest.mark.parametrize(
    "shape", [transformer(dropout=0), transformer(dropout=0, copy_gate=True), fconv(dropout=0, latent_scale=0.1)]
)
def test_a_tiny_model_learns_to_reverse_words_that_it_has_not_seen(tmp_path, shape):
    model = toy_model(shape)
    train(model, tmp_path, steps=220, rate=0.006, warmup_steps=20, evaluations=2)
    unseen = WORDS[25:50]
    found = find_candidates(model, [Query(word) for word in unseen], Search(beam=2))
    assert sum(candidates[0].text == word[::-1] for word, candidates in zip(unseen, found, strict=True)) >= 24


def test_frozen_tensors_stay_bit_identical_under_weight_decay_and_tied_embeddings(tmp_path):
    model = toy_model(transformer(tied="all"))
    before = weights(model)
    train(model, tmp_path, trainable=["encoder.layers.0.self_attention.input_projection.*"], weight_decay=0.5)
    assert changed(before, model) == {
        f"encoder.layers.0.self_attention.input_projection.{n}" for n in ("weight", "bias")
    }


def test_a_pattern_that_matches_nothing_is_an_error(tmp_path):
    with pytest.raises(UserError, match=r"'decodr\.\*' matches no tensor"):
        train(toy_model(), tmp_path, trainable=["encoder.*", "decodr.*"])


def test_the_weight_head_learns_weights_and_nothing_else_moves(tmp_path):
    model = toy_model(transformer(weight_head=True))
    before = weights(model)
    train(model, tmp_path, weight_loss, trainable=["weight_head.*"], steps=60)
    assert {name.split(".")[0] for name in changed(before, model)} == {"weight_head"}
    assert predicted_weights(model, Query("abcd"), ["dcba"]) == pytest.approx([0.1], abs=0.03)


@pytest.mark.parametrize(("shard_samples", "batches"), [(100, 4), (6, 2)])
def test_a_stop_at_step_6_of_10_resumes_to_the_weights_of_an_unbroken_run(
    tmp_path, monkeypatch, shard_samples, batches
):
    monkeypatch.setattr("manyways.training.token_shards.SHARD_SAMPLES", shard_samples)
    sentences = [f"{word} {word[::-1]}." for word in WORDS[:34]]
    vocabulary = Subwords.train(sentences, "en", 280 + 20)
    settings = Pretraining(steps=10, rate=0.01, batch_tokens=70, sample_tokens=20, evaluations=3, precision="fp32")
    task = TrainingTask(
        token_loss,
        *denoising_examples(zip(sentences[::2], sentences[1::2], strict=True), vocabulary, settings, tmp_path),
    )
    assert len(epoch_batches(task.train, settings.batch_tokens, settings.seed)) == batches

    def run(name, progress):
        model = toy_model(transformer(dropout=0.2), vocabulary=vocabulary)
        return Trainer(model, task, settings, progress).run(tmp_path / name), model

    curve, unbroken = run("unbroken", Progress())
    with pytest.raises(Interrupted, match="step 6 of 10"):
        run("broken", StopAt(6))
    steps_run = []
    counter = Progress()
    counter.advance = lambda _, done, total: steps_run.append(done)
    resumed_curve, resumed = run("broken", counter)
    assert steps_run == [7, 8, 9, 10]
    assert repr(resumed_curve) == repr(curve)  # a step of 3.0 would change the bytes of history.json
    assert not changed(weights(unbroken), resumed)


def test_the_weights_with_the_lowest_tune_loss_are_kept(tmp_path):
    model = toy_model(transformer(dropout=0))
    # Learning one pair by heart can only hurt on the others.
    task = TrainingTask(token_loss, Reversal(model, ["aaaa"]), Reversal(model, ["bcde", "edcb"]))
    settings = Training(steps=30, rate=0.02, evaluations=6, precision="fp32")
    curve = Trainer(model, task, settings, Progress()).run(tmp_path / "checkpoint")
    loss = token_loss(model, task.tune.examples, settings)
    assert loss.reported.item() / loss.units == pytest.approx(min(point["tune_loss"] for point in curve))
    assert curve[-1]["tune_loss"] > curve[0]["tune_loss"] + 0.1


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_bf16_follows_fp32(tmp_path, shape):
    losses = [
        train(toy_model(shape), tmp_path, steps=2, rate=1e-4, precision=each)[-1]["tune_loss"]
        for each in ("fp32", "bf16")
    ]
    assert losses[0] != losses[1]
    assert losses[0] == pytest.approx(losses[1], rel=0.02)


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_int16_follows_fp32(tmp_path, shape, each_build):
    exact, ours = (train(toy_model(shape), tmp_path, precision=each)[-1]["tune_loss"] for each in ("fp32", "int16"))
    assert exact != ours == pytest.approx(exact, rel=2e-3)


@pytest.mark.parametrize(
    ("bf16", "kernels", "level", "vnni", "expected"),
    [
        (True, True, "AVX512", True, "bf16"),
        (False, True, "AVX512", True, "int16"),
        (False, True, "AVX2", False, "int16"),
        (False, True, "AVX512", False, "fp32"),
        (False, False, "AVX2", False, "fp32"),
    ],
)
def test_the_default_is_the_fastest_that_the_machine_has(monkeypatch, bf16, kernels, level, vnni, expected):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: bf16)
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_vnni": vnni})
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: level)
    monkeypatch.setattr("manyways.kernels.library.loaded", object() if kernels else None)
    assert training_precision(Training(), torch.device("cpu")) == expected


def test_int16_is_refused_without_the_kernels(monkeypatch):
    monkeypatch.setattr("manyways.kernels.library.loaded", None)
    with pytest.raises(UserError, match="needs an x86 processor"):
        training_precision(Training(precision="int16"), torch.device("cpu"))


def test_the_bf16_kernels_give_torchs_gradients_on_a_padded_batch(each_build, monkeypatch):
    model = toy_model(SHAPES["copying"])
    examples = Reversal(model, ["a", "abcdeabcde", "edc"]).examples

    def gradient():
        with torch.autocast("cpu", torch.bfloat16):
            loss = token_loss(model, examples, Training(label_smoothing=0.1)).optimized
        return torch.cat([each.flatten() for each in torch.autograd.grad(loss, model.network.parameters())])

    by_kernels = gradient()
    monkeypatch.setattr("manyways.kernels.library.loaded", None)
    assert (by_kernels - gradient()).norm() < 0.01 * by_kernels.norm()


def test_the_kl_term_is_optimised_but_not_reported():
    model = toy_model(fconv(latent_scale=0.1))
    with torch.no_grad():
        model.network.latent.mean.bias.fill_(1)
    loss = token_loss(model, Reversal(model, ["abc", "a"]).examples, Training())
    assert (loss.optimized - loss.reported).item() == pytest.approx(0.5 * 32 * (4 + 2))


def test_the_rate_rises_then_falls_and_is_logged(tmp_path):
    settings = Training(steps=6, warmup_steps=2, rate=1)
    assert [learning_rate(step, settings) for step in range(6)] == [0.5, 1, 1, 0.75, 0.5, 0.25]
    train(toy_model(), tmp_path, progress=(recorder := Recorder()))
    assert recorder.figures.keys() == {"train_loss", "tune_loss", "rate"}


def test_batches_keep_to_the_token_budget_and_cover_the_epoch():
    model = toy_model()
    words = ["a" * length for length in range(1, 30) for _ in range(3)]
    batches = [batch.examples() for batch in epoch_batches(Reversal(model, words), batch_tokens=64, seed=1)]
    assert all(len(batch) * max(len(example.source) for example in batch) <= 64 for batch in batches)
    assert sorted(len(example.source) - 1 for batch in batches for example in batch) == [len(word) for word in words]
