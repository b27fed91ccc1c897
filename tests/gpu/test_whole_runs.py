import json
import time
from pathlib import Path

import pytest
import torch
from toys import Reversal, toy_model
from walking import walk

from manyways.orchestration.recipes.recipe_file import load_recipe
from manyways.progress import Progress
from manyways.search.candidates import Query, find_candidates
from manyways.search.settings import Search
from manyways.training.examples import epoch_batches
from manyways.training.loop import Trainer, TrainingTask
from manyways.training.objectives import token_loss
from manyways.training.settings import Training

SPEED = Path(__file__).parents[2] / "benchmarks" / "results-gpu.json"


@pytest.mark.parametrize("recipe", ["bart-transfer", "cvae", "best"])
def test_a_recipe_runs_its_sweep_on_the_gpu(real_gpu, sample, recipe):
    torch.cuda.reset_peak_memory_stats()
    held = torch.cuda.memory_allocated()
    out = walk(recipe, sample).outputs["report"]
    assert torch.cuda.max_memory_allocated() > held + 100_000
    assert len((out / "sweep.csv").read_text().splitlines()) == 1 + len(load_recipe(recipe, "ja", "tiny").recipe.sweep)


def test_the_papers_shape_and_batch_fit_and_their_speed_is_recorded(real_gpu):
    recipe = load_recipe("bart-transfer", "ko", "paper").recipe
    figures = measure(real_gpu, recipe.model, recipe.tokenizer.size, recipe.pretrain)
    figures |= {"gpu": torch.cuda.get_device_name(), "peak_gpu_gib": torch.cuda.max_memory_allocated() / 2**30}
    SPEED.write_text(json.dumps(figures | {"torch": str(torch.__version__)}, indent=2) + "\n")
    assert figures["last_loss"] < figures["first_loss"]


def test_the_measurement_works_at_a_small_size(gpu):
    recipe = load_recipe("bart-transfer", "ko", "tiny").recipe
    figures = measure(gpu, recipe.model, 50, recipe.pretrain, precision="fp32", steps=2, prompts=1)
    assert figures["last_loss"] < figures["first_loss"]


def measure(device, shape, vocabulary_size, pretraining, precision="auto", steps=20, prompts=64):
    """An update and a search both end by reading a result, so the clock needs no other wait for the GPU."""
    letters = [chr(0x4E00 + number) for number in range(vocabulary_size - 3)]
    model = toy_model(shape, letters)
    model.network.to(device)
    text = "".join(letters[: pretraining.sample_tokens - 1])
    examples = Reversal(model, [text])
    examples.examples *= pretraining.batch_tokens // pretraining.sample_tokens
    batches = epoch_batches(examples, pretraining.batch_tokens, seed=0)
    settings = Training(steps=1000, rate=1e-4, precision=precision)
    trainer, losses = Trainer(model, TrainingTask(token_loss, examples, examples), settings, Progress()), []
    state = trainer.checkpoint.state
    for step in range(1 + steps):
        if step == 1:  # the first warms up
            started = time.perf_counter()
        state.loss_sum = state.units = 0
        trainer.update(batches)
        losses.append(state.loss_sum / state.units)
    tokens_a_second = steps * state.units / (time.perf_counter() - started)
    model.network.eval()
    search = Search(beam=75, min_length=12, max_length_ratio=0, max_length_extra=12)
    started = time.perf_counter()
    find_candidates(model, [Query(text[:20])] * prompts, search)
    return {
        "training_tokens_a_second": tokens_a_second,
        "training_precision": trainer.precision,
        "beam_75_prompts_a_second": prompts / (time.perf_counter() - started),
        "first_loss": losses[0],
        "last_loss": losses[-1],
    }
