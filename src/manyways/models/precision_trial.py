"""What search's `precision: auto` comes to, for one model on one machine.

A large pretrained model has a few huge activations, and int8 then rounds the others away. So each precision is
tried first. The trial's input follows from the vocabulary alone, so that no prompt changes another's result.
"""

import random
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from manyways.kernels.int8 import has_int8
from manyways.kernels.layouts import BeamRows
from manyways.models.device import is_fast_at_bf16
from manyways.models.encoded import PaddedBatch
from manyways.models.network import Network
from manyways.models.precision import Precision, for_search
from manyways.text.vocabulary import Vocabulary

MOST_DIVERGENCE = 0.005  # nats a token; docs/speed.md has what models reach
_SOURCES, _LENGTH = 8, 6
_COMMON_TOKENS = 2000  # most vocabularies begin with them


def fastest_faithful(network: Network, source: Vocabulary, target: Vocabulary) -> Network:
    """The network, prepared for search."""
    for precision in _faster_than_fp32(next(network.parameters()).device):
        view = for_search(network, precision)
        if divergence(network, view, source, target) <= MOST_DIVERGENCE:
            return view
    return for_search(network, "fp32")


def _faster_than_fp32(device: torch.device) -> Iterator[Precision]:
    """The fastest first. `hardware.arithmetic_traits` must hold whatever this depends on."""
    if device.type == "cpu" and has_int8():
        yield "int8"
    if is_fast_at_bf16(device):
        yield "bf16"


@torch.inference_mode()
def divergence(exact: Network, reduced: Network, source: Vocabulary, target: Vocabulary) -> float:
    """The mean KL divergence of their next tokens, along the exact network's likeliest outputs for random sources."""
    device, draws = next(exact.parameters()).device, random.Random(0)
    usable = sorted(set(range(min(source.size, _COMMON_TOKENS))) - {source.end, *source.unusable})
    batch = PaddedBatch.of(
        [source.frame(draws.choices(usable, k=_LENGTH)) for _ in range(_SOURCES)], source.pad, device
    )
    rows, tokens = BeamRows(np.arange(_SOURCES), device), torch.full((_SOURCES,), target.start, device=device)
    encodings = [(network, network.encode(batch)) for network in (exact, reduced)]
    decodings = [(network, encoded, network.start_decoding(encoded)) for network, encoded in encodings]

    def next_log_probs(previous: Tensor) -> Iterator[Tensor]:
        for network, encoded, decoding in decodings:
            logits, offsets = network.next_logits(encoded, decoding.step(previous, rows.sources, rows), rows)
            yield logits[:, : target.size] + offsets[:, None]

    for forced in target.prefix:
        list(next_log_probs(tokens))
        tokens = torch.full_like(tokens, forced)
    total = 0.0
    for _ in range(_LENGTH):
        theirs, ours = next_log_probs(tokens)
        total += (theirs.exp() * (theirs - ours)).sum().item()
        theirs[:, [target.end, *target.unusable]] = -torch.inf
        tokens = theirs.argmax(1)
    return total / (_SOURCES * _LENGTH)
