"""How sequences, and the hypotheses of a search, lie in the rows of a tensor."""

from functools import cached_property

import numpy as np
import torch
import torch.nn.functional as F
from numpy.typing import NDArray
from torch import Tensor

Indices = NDArray[np.int64]


class Sequences:
    """A padded batch, and the indices that lay it end to end. Only a backend that packs it computes those."""

    def __init__(self, mask: Tensor) -> None:
        self.mask = mask  # [sequences, length], False at padding

    @cached_property
    def places(self) -> Tensor:
        """Of each token, in the flattened batch."""
        return self.mask.flatten().nonzero().squeeze(1)

    @cached_property
    def sequence_of_token(self) -> Tensor:
        return self.places // self.mask.size(1)

    @cached_property
    def offsets(self) -> Tensor:
        return F.pad(self.mask.sum(1).cumsum(0), (1, 0))


class BeamRows:
    """The live hypotheses of a search, one a row, sorted by the source that they belong to.

    Linear layers run on the flat rows, so a finished hypothesis costs nothing. Attention spreads the rows into
    one block a source, so that they share its keys with no copies.
    """

    def __init__(self, source_of_row: Indices, device: torch.device) -> None:
        counts = np.bincount(source_of_row)
        (sources,) = counts.nonzero()
        self._counts = counts = counts[sources]
        self.depth = int(counts.max())
        self.source_of_row, self.sources, self.starts = (
            torch.as_tensor(each, device=device) for each in (source_of_row, sources, counts.cumsum() - counts)
        )

    @cached_property
    def _places(self) -> Tensor | None:
        """Of each row, in the flattened blocks. None where all blocks are full."""
        filled = np.arange(self.depth) < self._counts[:, None]
        return None if filled.all() else torch.as_tensor(np.flatnonzero(filled), device=self.sources.device)

    def spread(self, values: Tensor, fill: float = 0.0) -> Tensor:
        """[rows, n] to [live sources, depth, n]."""
        if self._places is not None:
            blocks = values.new_full((len(self.sources) * self.depth, values.size(1)), fill)
            values = blocks.index_copy_(0, self._places, values)
        return values.view(len(self.sources), self.depth, -1)

    def gather(self, blocks: Tensor) -> Tensor:
        """The inverse of `spread`."""
        values = blocks.flatten(0, 1)
        return values if self._places is None else values.index_select(0, self._places)

    def live(self, per_source: Tensor) -> Tensor:
        """The entries of the sources that still have a row."""
        return per_source if len(per_source) == len(self.sources) else per_source.index_select(0, self.sources)
