"""The operations of `TorchBackend` that C does faster on x86 processors."""

import torch
from torch import Tensor

from manyways.kernels import search_calls, training_calls
from manyways.kernels.layouts import BeamRows, Sequences
from manyways.kernels.search_calls import keys_at_places, keys_in_sequences
from manyways.kernels.torch_backend import TorchBackend


class CSearchBackend(TorchBackend):
    """Sequences lie end to end, so that padding costs nothing."""

    def pack(self, padded: Tensor, sequences: Sequences) -> Tensor:
        return padded.flatten(0, 1).index_select(0, sequences.places)

    def unpack(self, packed: Tensor, sequences: Sequences) -> Tensor:
        padded = packed.new_zeros(sequences.mask.numel(), packed.size(1)).index_copy_(0, sequences.places, packed)
        return padded.view(*sequences.mask.shape, -1)

    def attend_within(self, projected: Tensor, heads: int, sequences: Sequences) -> Tensor:
        width = projected.size(1) // 3
        keys = keys_in_sequences(projected[:, width:], heads, sequences.sequence_of_token, sequences.offsets)
        return search_calls.attend(projected[:, :width], keys)

    def attend_to_source(self, queries: Tensor, table: Tensor, heads: int, source: Sequences, rows: BeamRows) -> Tensor:
        return search_calls.attend(queries, keys_in_sequences(table, heads, rows.source_of_row, source.offsets))

    def attend_to_cache(self, queries: Tensor, table: Tensor, heads: int, places: Tensor) -> Tensor:
        return search_calls.attend(queries, keys_at_places(table, heads, places))

    def log_normalizers(self, logits: Tensor) -> Tensor:
        return search_calls.log_normalizers(logits)

    def best_continuations(
        self, logits: Tensor, totals: Tensor, rows: BeamRows, wanted: int
    ) -> tuple[Tensor, Tensor, Tensor]:
        return search_calls.best_continuations(logits, totals, rows.starts, wanted)


class CTrainingBackend(TorchBackend):
    def attend(self, queries: Tensor, keys: Tensor, values: Tensor, heads: int, mask: Tensor | None) -> Tensor:
        seen = torch.arange(1, queries.size(1) + 1) if mask is None else mask.sum(1, keepdim=True)
        counts = seen.expand(queries.shape[:2])
        attended: Tensor = training_calls.Attention.apply(queries, keys, values, counts, heads)  # type: ignore[no-untyped-call]
        return attended

    def chosen_and_mean_log_probs(self, logits: Tensor, tokens: Tensor) -> tuple[Tensor, Tensor]:
        chosen, mean = training_calls.LogProbs.apply(logits, tokens)  # type: ignore[no-untyped-call]
        return chosen, mean
