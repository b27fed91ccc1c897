"""Searching with `fairseq-generate`."""

import math
import tempfile
from collections.abc import Sequence
from pathlib import Path

from safetensors.torch import load_file

from manyways.baseline import checkpoints, environment, exchange
from manyways.models.model import Seq2SeqModel
from manyways.models.settings import FConvShape
from manyways.progress import Progress
from manyways.search.beam import length_limit
from manyways.search.candidates import Query, source_ids
from manyways.search.hypotheses import Hypothesis
from manyways.search.settings import Search


def search(
    model: Seq2SeqModel, weights: Path, prompts: Sequence[str], settings: Search, progress: Progress
) -> list[list[Hypothesis]]:
    """Each prompt's n-best list. `model` gives the vocabularies and the shape, and `weights` fairseq's tensors."""
    assert isinstance(model.card.shape, FConvShape)
    environment.check()
    sources = [source_ids(model, Query(prompt)) for prompt in prompts]
    found: list[list[Hypothesis]] = [[] for _ in prompts]
    with tempfile.TemporaryDirectory(prefix="manyways-fairseq-") as name:
        folder = Path(name)
        exchange.write_dictionaries(folder, model.source, model.target)
        exchange.write_side(folder, "test", "source", (ids[:-1] for ids in sources))  # fairseq adds the end itself
        checkpoints.write_weights(load_file(weights), model.card.shape, folder / "checkpoint.pt")
        options = _options(settings, length_limit(model, max(map(len, sources)), settings))
        with environment.running("fairseq-generate", folder, options) as lines:
            done = 0
            for line in lines:
                if line.startswith("S-"):
                    done += 1
                    progress.advance("searching", done, len(prompts))
                elif line.startswith("H-"):
                    index, bits, words = line.removeprefix("H-").split("\t")
                    tokens, score = list(map(int, words.split())), float(bits) * math.log(2)
                    log_prob = score * (len(tokens) + 1) ** settings.length_penalty
                    found[int(index)].append(Hypothesis(tokens, log_prob, score))
    return found


def _options(settings: Search, longest_output: int) -> dict[str, object]:
    options = {
        **exchange.DATA_OPTIONS,
        "path": "checkpoint.pt",
        "beam": settings.beam,
        "nbest": settings.beam,
        "lenpen": settings.length_penalty,
        "min_len": settings.min_length,
        "max_len_a": settings.max_length_ratio,
        "max_len_b": settings.max_length_extra,
        "unkpen": 1e9,  # our pieces spell any text, so nothing is unknown
        "batch_size": max(1, settings.batch_tokens // (settings.beam * longest_output)),
        "required_batch_size_multiple": 1,
        "log_format": "none",
    }
    if settings.groups > 1:
        options |= {"diverse_beam_groups": settings.groups, "diverse_beam_strength": settings.diversity}
    return options
