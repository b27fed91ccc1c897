"""What a model makes of candidates that are already there."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from manyways.errors import UserError
from manyways.models.encoded import EncoderOutput, PaddedBatch
from manyways.models.model import Seq2SeqModel
from manyways.search.candidates import Query, source_ids

_BATCH_TOKENS = 2000
_BATCH_LOGITS = 1 << 27  # half a GiB, which a multilingual vocabulary would pass four times over


@torch.inference_mode()
def log_probabilities(model: Seq2SeqModel, query: Query, texts: Sequence[str]) -> list[float]:
    """Of each text, in the pieces that the tokenizer gives it."""
    totals: list[float] = []
    for encoded, states, target in _read(model, query, texts):
        per_token = torch.zeros(target.tokens.shape, device=model.device)
        per_token[target.mask] = model.network.target_log_probs(encoded, states, target)[0]
        totals += per_token.sum(1).tolist()
    return totals


@torch.inference_mode()
def predicted_weights(model: Seq2SeqModel, query: Query, texts: Sequence[str]) -> list[float]:
    head = model.network.weight_head
    if head is None:
        raise UserError("`by_weight` needs a weight head. Train with a stage that has `objective: weight`.")
    batches = _read(model, query, texts)
    return [weight for _, states, target in batches for weight in head(states, target.mask).sigmoid().tolist()]


def _read(
    model: Seq2SeqModel, query: Query, texts: Sequence[str]
) -> Iterator[tuple[EncoderOutput, Tensor, PaddedBatch]]:
    once = model.network.encode(model.pad_sources([source_ids(model, query)]))
    targets = [model.target_ids(text)[: model.card.shape.max_positions] for text in texts]
    size = max(1, min(_BATCH_TOKENS, _BATCH_LOGITS // model.target.size) // max(map(len, targets), default=1))
    for first in range(0, len(targets), size):
        target = model.pad_targets(targets[first : first + size])
        encoded = once.select(torch.zeros(len(target.tokens), dtype=torch.long, device=model.device))
        yield encoded, model.network.read_target(encoded, target, model.target.start), target
