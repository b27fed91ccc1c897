"""Choosing each beam's best next tokens. A row's total plus a logit is that continuation's log-probability."""

from typing import NamedTuple

import torch
from torch import Tensor

from manyways.kernels.backend import backend_for
from manyways.kernels.layouts import BeamRows
from manyways.search.settings import Search


class Continuations(NamedTuple):
    """[live lanes, continuations], best first. Places that a lane cannot fill have a total of minus infinity."""

    totals: Tensor
    parents: Tensor
    tokens: Tensor


def best_continuations(logits: Tensor, totals: Tensor, rows: BeamRows, settings: Search) -> Continuations:
    """Twice the beam's width, so that it stays full however many of them end."""
    wanted = 2 * settings.beam // settings.groups
    return Continuations(*backend_for(logits).best_continuations(logits, totals, rows, wanted))


def diverse_continuations(logits: Tensor, totals: Tensor, rows: BeamRows, settings: Search) -> Continuations:
    """Groups choose in turn, with the Hamming penalty of Vijayakumar et al. (2016).

    The penalty steers the choice and is then taken back, so totals stay log-probabilities.
    """
    width, size = settings.beam // settings.groups, logits.size(1)
    lanes = rows.source_of_row
    shape = (len(rows.sources), 2 * width)
    merged = Continuations(totals.new_full(shape, -torch.inf), lanes.new_zeros(shape), lanes.new_zeros(shape))
    penalties = logits.new_zeros(int(lanes[-1]) // settings.groups + 1, size)  # [sources, vocabulary]
    for group in range(settings.groups):
        (members,) = (lanes % settings.groups == group).nonzero(as_tuple=True)
        if not len(members):
            continue
        own = BeamRows(lanes[members].cpu().numpy() // settings.groups, lanes.device)
        best = best_continuations(logits[members] - penalties[own.source_of_row], totals[members], own, settings)
        possible = best.totals.isfinite()
        parents, tokens = members[best.parents], best.tokens * possible
        blocks, filled = rows.sources % settings.groups == group, slice(tokens.size(1))
        merged.totals[blocks, filled] = (totals[parents] + logits[parents, tokens]).where(possible, -torch.inf)
        merged.parents[blocks, filled], merged.tokens[blocks, filled] = parents, tokens
        chosen = (own.sources[:, None], tokens[:, :width])
        penalties.index_put_(chosen, settings.diversity * possible[:, :width], accumulate=True)
    return merged
