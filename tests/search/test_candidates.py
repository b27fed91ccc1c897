import math
from dataclasses import replace

import pytest
import torch
from toys import SHAPES, Pieces, fconv, toy_model, transformer

from manyways.errors import UserError
from manyways.orchestration.recipes.recipe_file import load_recipe
from manyways.search.candidates import Query, find_candidates, merge
from manyways.search.hypotheses import Hypothesis
from manyways.search.noise import add_noise
from manyways.search.settings import Search
from manyways.text.subwords import Subwords


def texts(model, prompts, **settings):
    found = find_candidates(model, [Query(prompt) for prompt in prompts], Search(**settings))
    return [[candidate.text for candidate in candidates] for candidates in found]


def encode(model, prompts):
    with torch.inference_mode():
        return model.network.encode(model.pad_sources([model.source_ids(prompt) for prompt in prompts]))


def test_other_pieces_and_other_punctuation_merge_and_pool_their_probability():
    pieces = ["猫", "です", "で", "す", "はい", "。", "！"]
    model = toy_model(pieces=pieces)

    def said(probability, *cut):
        return Hypothesis([3 + pieces.index(piece) for piece in cut], math.log(probability), math.log(probability))

    found = merge(
        model,
        [
            said(0.3, "はい", "。"),
            said(0.2, "猫", "です"),
            said(0.2, "猫", "で", "す"),
            said(0.05, "はい", "！"),
            said(0.04, "。"),
        ],
    )
    assert [(each.text, each.probability) for each in found] == [
        ("猫です", pytest.approx(0.4)),
        ("はい。", pytest.approx(0.35)),
    ]


def test_half_a_character_or_a_line_break_is_no_candidate():
    vocabulary = Subwords.train(["a b"], "en", 300)
    whole = vocabulary.encode("a鰯")
    hypotheses = [Hypothesis(tokens, -1, -1) for tokens in (whole, whole[:-1], vocabulary.encode("a\nb"))]
    assert [candidate.text for candidate in merge(toy_model(vocabulary=vocabulary), hypotheses)] == ["a鰯"]


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_a_prompt_gets_the_same_candidates_alone_and_beside_a_long_one(shape):
    model = toy_model(shape, "hi. word")
    settings = {"beam": 6, "noise": 0.3, "rounds": 3}
    alone = texts(model, ["Hi."], **settings)
    assert texts(model, ["word " * 40, "Hi."], batch_tokens=10**6, **settings)[1:] == alone
    assert texts(model, ["Hi."], batch_tokens=1, **settings) == alone


def test_noise_follows_from_the_prompt_the_level_and_the_round_alone():
    model = toy_model(pieces="hi. word")

    def noise(prompts, place, round_number=0, level=0.25, seed=0):
        encoded = encode(model, prompts)
        shifted = add_noise(model.network, encoded, [round_number] * len(prompts), Search(noise=level, seed=seed))
        return (shifted.states - encoded.states)[place, :4] / level**0.5

    alone = noise(["Hi."], 0)
    assert torch.allclose(noise(["word " * 40, "Hi."], 1), alone, atol=1e-5)
    for other in (
        noise(["Hi."], 0, round_number=1),
        noise(["Hi."], 0, level=0.3),
        noise(["Hi."], 0, seed=1),
        noise(["Ho."], 0),
    ):
        assert (other - alone).abs().mean() > 0.5


@pytest.mark.parametrize("shape", ["bart", "fconv"])
@pytest.mark.parametrize("k", [0.05, 0.25, 0.6])
def test_the_noise_has_variance_k(shape, k):
    model = toy_model(SHAPES[shape])
    encoded = encode(model, ["abcde" * 6] * 100)
    noise = add_noise(model.network, encoded, range(100), Search(noise=k)).states - encoded.states
    assert noise.var().item() == pytest.approx(k, rel=0.02)
    assert noise.mean().item() == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize("loudness", [0.01, 30])
def test_relative_noise_follows_each_prompts_own_variance_and_not_its_padding(loudness):
    model = toy_model(fconv(latent_scale=1, relative_latent=True))
    encoded = encode(model, ["abcde" * 6, "ab"] * 100)
    encoded = replace(encoded, states=encoded.states * torch.tensor([1, loudness] * 100)[:, None, None])
    # A uniform number's variance is a twelfth.
    for settings, share in ((Search(relative_noise=0.3), 0.3), (Search(latent_scale=2), 4 / 12)):
        with torch.no_grad():
            noise = add_noise(model.network, encoded, range(200), settings).states - encoded.states
        for first, length in ((0, 31), (1, 3)):
            own = encoded.states[first, :length].var(correction=0).item()
            assert noise[first::2, :length].var().item() == pytest.approx(share * own, rel=0.04)


@pytest.mark.parametrize("shape", ["bart", "fconv"])
def test_k_zero_is_plain_beam_search_and_noise_finds_more(shape):
    model = toy_model(SHAPES[shape])
    (plain,) = texts(model, ["abc"], beam=8)
    assert texts(model, ["abc"], beam=8, noise=0, rounds=100) == [plain]
    for noise in ("noise", "relative_noise"):
        assert len(texts(model, ["abc"], beam=8, rounds=30, **{noise: 4})[0]) > len(plain)


def test_the_latent_variable_is_mean_plus_uniform_times_variance():
    model = toy_model(fconv(latent_scale=0.1))
    with torch.no_grad():
        model.network.latent.mean.bias.fill_(3)
        model.network.latent.log_variance.bias.fill_(math.log(2))
        encoded = encode(model, ["abcde" * 6] * 50)
        z = (add_noise(model.network, encoded, range(50), Search(latent_scale=0.5)).states - encoded.states) / 0.5
    assert (z.min().item(), z.mean().item(), z.max().item()) == pytest.approx((3, 4, 5), abs=0.02)


def test_a_prompt_longer_than_the_model_reads_is_refused():
    model = toy_model(transformer(max_positions=16), vocabulary=Pieces("a"))
    with pytest.raises(UserError, match=r"17 tokens.* at most 16"):
        texts(model, ["a" * 16])


def test_workers_give_the_candidates_of_one_thread_and_hand_the_threads_back():
    model, before = toy_model(pieces="hi. word"), torch.get_num_threads()
    prompts, settings = ["Hi.", "word word", "hi word.", "do"], {"beam": 6, "noise": 0.3, "rounds": 3}
    try:
        torch.set_num_threads(1)
        expected = texts(model, prompts, **settings)
        torch.set_num_threads(2)
        assert texts(model, prompts, batch_tokens=300, **settings) == expected
        assert torch.get_num_threads() == 2
    finally:
        torch.set_num_threads(before)


def test_at_small_size_both_noise_recipes_count_in_the_encoders_scale():
    gfconv, cvae = (load_recipe(name, "ja", "small").recipe for name in ("gfconv", "cvae"))
    assert not any(each.noise for each in gfconv.sweep) and sum(each.relative_noise > 0 for each in gfconv.sweep) > 8
    assert cvae.model.relative_latent and not any(each.relative_noise for each in cvae.sweep)
    assert gfconv.control and cvae.control
