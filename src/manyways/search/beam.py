"""Batched beam search. Diverse beam search and threshold search are settings of it."""

import numpy as np
import torch
from torch import Tensor

from manyways.kernels.layouts import BeamRows, Indices
from manyways.models.encoded import EncoderOutput
from manyways.models.model import Seq2SeqModel
from manyways.search.continuations import best_continuations, diverse_continuations
from manyways.search.hypotheses import Beams, Hypothesis
from manyways.search.settings import Search
from manyways.text.vocabulary import Vocabulary


def length_limit(model: Seq2SeqModel, source_length: int, settings: Search) -> int:
    """The most tokens in an output, its end not counted. It depends on no other prompt of the batch."""
    wanted = int(settings.max_length_ratio * source_length) + settings.max_length_extra + len(model.target.prefix)
    return min(wanted, model.card.shape.max_positions - 1)


@torch.inference_mode()
def beam_search(model: Seq2SeqModel, encoded: EncoderOutput, settings: Search) -> list[list[Hypothesis]]:
    """Each source's finished hypotheses, best first. There may be more than `beam` of them."""
    device, source_count = encoded.states.device, len(encoded.states)
    if settings.groups > 1:
        encoded = encoded.select(torch.arange(source_count, device=device).repeat_interleave(settings.groups))
    limits = np.array([length_limit(model, length, settings) for length in encoded.mask.sum(1).tolist()])
    beams, forbid = Beams(limits, settings, model.target), _Forbidding(model.target, settings.min_length, device)
    decoding = model.network.start_decoding(encoded)
    choose = diverse_continuations if settings.groups > 1 else best_continuations
    while len(beams.lanes):
        rows = BeamRows(beams.lanes, device)
        last, parents, totals = (
            torch.as_tensor(each, device=device) for each in (beams.tokens[:, -1], beams.parents, beams.totals)
        )
        logits, offsets = model.network.next_logits(encoded, decoding.step(last, parents, rows), rows)
        forbid(logits, offsets, beams.tokens.shape[1] - 1, limits[beams.lanes])
        beams.extend(*(each.cpu().numpy() for each in choose(logits, totals + offsets, rows, settings)))
    return beams.by_source(source_count)


class _Forbidding:
    """Takes the tokens that cannot come next out of a step's logits."""

    def __init__(self, vocabulary: Vocabulary, least: int, device: torch.device) -> None:
        self.vocabulary, self.least = vocabulary, len(vocabulary.prefix) + least
        self.unusable = torch.tensor(list(vocabulary.unusable), dtype=torch.int64, device=device)

    def __call__(self, logits: Tensor, offsets: Tensor, length: int, limits: Indices) -> None:
        prefix, end = self.vocabulary.prefix, self.vocabulary.end
        if length < len(prefix):
            logits.fill_(-torch.inf)[:, prefix[length]] = -offsets
            return
        logits.index_fill_(1, self.unusable, -torch.inf)
        if length < self.least:
            logits[:, end] = -torch.inf
        if (at_limit := limits == length).any():
            must_end = torch.as_tensor(np.flatnonzero(at_limit), device=logits.device)
            ending = logits[must_end, end]
            logits.index_fill_(0, must_end, -torch.inf)[must_end, end] = ending
