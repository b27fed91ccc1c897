"""The benchmark's rows. Each returns its raced entries, and its figures."""

import random

from curves import compare_curves
from floors import floor_seconds
from racing import OURS, Entry, fastest_of, our_default, race, started_engines, trace
from serving import END
from weights import save_for_all
from with_manyways import untrained

from manyways.answers.metric import score_sets
from manyways.models.folder import load_model
from manyways.models.settings import FConvShape
from manyways.orchestration.recipes.recipe_file import load_recipe
from manyways.search.beam import beam_search
from manyways.search.candidates import merge
from manyways.search.hypotheses import Hypothesis
from manyways.search.settings import Search
from manyways.steps.data.sets_folder import SetsFolder

EVERY_ENGINE = (OURS, "ctranslate2", "fairseq", "transformers")
SOURCE_TOKENS, TARGET_TOKENS = 20, 12
FIXED_LENGTH = {"least": TARGET_TOKENS, "most": TARGET_TOKENS}
BEAMS = (1, 2, 3, 4, 6, 8, 12, 16)
THRESHOLDS = (0.1, 0.05, 0.03, 0.02, 0.01, 0.005, 0.002, 0.001)


def beam_small(folder, options):
    return _fixed_beam("small", folder, options, prompts=32, batches=(2, 8, 32))


def beam_base(folder, options):
    return _fixed_beam("paper", folder, options, prompts=2, batches=(1, 2))


def _fixed_beam(size, folder, options, prompts, batches):
    """Random weights, held to one length, so that every engine does the same steps and nothing can be pruned."""
    recipe = load_recipe("bart-transfer", "ko", size).recipe
    model = untrained(recipe.model, recipe.tokenizer.size)
    save_for_all(model, folder)
    request = {"sources": random_sentences(prompts * options.scale, SOURCE_TOKENS, model), "beam": 75} | FIXED_LENGTH
    batches = [batch * options.scale for batch in batches]
    with started_engines(EVERY_ENGINE, folder, options) as engines:
        entries = _entries(engines, request, {"ctranslate2": batches, "fairseq": batches, "transformers": batches[1:2]})
        raced = race(entries, {"sources": request["sources"][:1], "least": 2, "most": 2}, options.repeats)
        assert {len(found) for entry in raced for found in entry.result} == {75}
        return raced, _figures(raced, lambda: _search_once(model, request), len(request["sources"]), options)


def noise_sweep(folder, options):
    model = untrained(FConvShape(), load_recipe("gfconv", "ko", "small").recipe.tokenizer.size)
    save_for_all(model, folder)
    sources = random_sentences(options.scale, SOURCE_TOKENS, model)
    request = {"sources": sources, "beam": 80, "levels": [0.05 * level for level in range(13)], "rounds": 10}
    with started_engines((OURS, "fairseq"), folder, options) as engines:
        entries = _entries(engines, request | FIXED_LENGTH, {"fairseq": [len(sources)]})
        raced = race(entries, {"levels": [0.1], "rounds": 1}, options.repeats)
        return raced, _figures(raced, lambda: _search_once(model, request), (12 * 10 + 1) * len(sources), options)


def train(folder, options):
    recipe = load_recipe("bart-transfer", "ko", "small").recipe
    model = untrained(recipe.model, recipe.tokenizer.size)
    save_for_all(model, folder)
    rows = recipe.pretrain.batch_tokens // TARGET_TOKENS * options.scale
    batches = [list(zip(*(random_sentences(rows, TARGET_TOKENS, model) for _ in "st"), strict=True)) for _ in range(12)]

    def one_step():
        source, target = (model.pad_sources(side) for side in zip(*batches[0], strict=True))
        network = model.network
        network.logits(network.read_target(network.encode(source), target, model.target.start)).sum().backward()

    with started_engines((OURS, "fairseq"), folder, options, training=True) as engines:
        entries = [Entry(engine, {"batches": batches}) for engine in engines]
        raced = race(entries, {"batches": batches[:2]}, options.repeats)
        return raced, _figures(raced, one_step, len(batches), options)


def search_equal_f1(folder, options):
    """Nothing is chosen on the prompts. The engines race at one beam, and we then trace the fastest peer's curve."""
    model, sets = load_model(options.trained / "model"), SetsFolder(options.trained / "sets")
    save_for_all(model, folder)
    prompts, gold = ([each for split in ("tune", "dev") for each in read(split)] for read in (sets.prompts, sets.gold))
    request = {"sources": [model.source_ids(each.prompt, each.texts[0]) for each in prompts], "least": 1, "most": 60}
    batches = {"ctranslate2": (16, 50, 150), "fairseq": (32,), "transformers": (32,)}

    def f1(found):
        texts = ([each.text for each in merge(model, (Hypothesis(tokens, 0, 0) for tokens in own))] for own in found)
        return score_sets(
            gold, [each.with_texts(own) for each, own in zip(prompts, texts, strict=True)]
        ).weighted_macro_f1

    with started_engines(EVERY_ENGINE, folder, options) as engines:
        warm_up = {"sources": request["sources"][:4]}
        raced = race(_entries(engines, request | {"beam": 4}, batches), warm_up, options.repeats)
        ours, peer = our_default(raced).engine, fastest_of(raced, is_ours=False).engine
        entries = [entry for beam in BEAMS for entry in _entries([ours, peer], request | {"beam": beam}, batches)]
        entries += [Entry(ours, request | {"beam": BEAMS[-1], "min_probability": least}) for least in THRESHOLDS]
        curves = {ours: {}, peer: {}}
        for entry in trace(entries, options.repeats):
            least = entry.request.get("min_probability")
            setting = f"threshold {least}" if least else f"beam {entry.request['beam']}"
            curves[entry.engine][setting] = entry.seconds, f1(entry.result)
        speedup, ratios = compare_curves(curves[ours].values(), curves[peer].values())
        exact, reduced = (engine.ask(request | {"beam": 75})["result"] for engine in engines[:2])
        shared = sum(len(set(map(tuple, a)) & set(map(tuple, b))) for a, b in zip(exact, reduced, strict=True))
        return raced, _described(our_default(raced)) | {
            "speedup": speedup,
            "speedup_by_share_of_best_f1": ratios,
            "our_curve": curves[ours],
            "peer_curve": curves[peer],
            "beam_75": {"in_fp32_list": shared / sum(map(len, reduced)), "f1": f1(reduced), "fp32_f1": f1(exact)},
        }


def random_sentences(count, length, model):
    return [[*random.choices(range(6, model.target.size), k=length - 1), END] for _ in range(count)]


def _entries(engines, request, batches):
    """A peer tries each of its batch sizes. We keep our default."""
    return [
        Entry(engine, request | ({"batch": batch} if batch else {}))
        for engine in engines
        for batch in batches.get(engine.name, [None])
    ]


def _described(ours):
    """The precision that it took, and its profile."""
    return ours.engine.ask(ours.request | {"describe": True})["result"]


def _figures(raced, work, times, options):
    ours = our_default(raced)
    described = _described(ours)
    return described | {
        "speedup": fastest_of(raced, is_ours=False).seconds / ours.seconds,
        "floor_seconds": times * floor_seconds(work, described["precision"], options.device),
    }


def _search_once(model, request):
    lengths = {"min_length": TARGET_TOKENS, "max_length_ratio": 0, "max_length_extra": TARGET_TOKENS}
    encoded = model.network.encode(model.pad_sources(request["sources"][:1]))
    beam_search(model, encoded, Search(beam=request["beam"], **lengths))


ROWS = {row.__name__: row for row in (beam_small, beam_base, search_equal_f1, noise_sweep, train)}
