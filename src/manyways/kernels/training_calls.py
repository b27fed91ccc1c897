"""The kernels of training, as functions with gradients. They take fp32 or bf16."""

from typing import Any

import torch
from torch import Tensor

from manyways.kernels.library import Struct, call


class LogProbs(torch.autograd.Function):
    """The gradient overwrites the logits: writing it to fresh memory would take longer than computing it."""

    @staticmethod
    def forward(ctx: Any, logits: Tensor, tokens: Tensor) -> tuple[Tensor, Tensor]:
        logits, tokens = logits.contiguous(), tokens.contiguous()
        chosen, means, normalizers = (torch.empty(len(logits)) for _ in range(3))
        call("chosen_and_mean_log_probs", _rows(logits), tokens, *logits.shape, chosen, means, normalizers)
        ctx.save_for_backward(logits, tokens, normalizers)
        return chosen, means

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        logits, tokens, normalizers = ctx.saved_tensors
        of_chosen, of_means = (gradient.contiguous() for gradient in gradients)
        call("overwrite_with_gradients", _rows(logits), tokens, *logits.shape, of_chosen, of_means, normalizers)
        return logits.detach(), None


class Attention(torch.autograd.Function):
    """Over [batch, length, width]. Each query sees as many of the first keys as `counts` [batch, queries] says."""

    @staticmethod
    def forward(ctx: Any, queries: Tensor, keys: Tensor, values: Tensor, counts: Tensor, heads: int) -> Tensor:
        ctx.save_for_backward(counts, queries, keys, values)
        ctx.heads = heads
        output = queries.new_empty(queries.shape)
        call("attend_to_sequences", _attention(heads, counts, queries, keys, values), _sequences(output))
        return output

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        counts, *inputs = ctx.saved_tensors
        of_output, of_inputs = gradients[0].contiguous(), [each.new_empty(each.shape) for each in inputs]
        call("attention_gradients", _attention(ctx.heads, counts, *inputs), *map(_sequences, (of_output, *of_inputs)))
        return *of_inputs, None, None


def _attention(heads: int, counts: Tensor, *inputs: Tensor) -> Struct:
    return Struct(*map(_sequences, inputs), counts.contiguous(), len(counts), heads, inputs[0].size(2) // heads)


def _sequences(states: Tensor) -> Struct:
    return Struct(_rows(states.view(-1, states.size(2))), states.size(1))


def _rows(matrix: Tensor) -> Struct:
    assert matrix.dtype in (torch.float32, torch.bfloat16) and matrix.stride(1) == 1
    return Struct(matrix, matrix.stride(0), int(matrix.dtype == torch.bfloat16))
