"""Training's linear layers through 16-bit integers, for processors with no bf16. It is about as exact as bf16."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.overrides import TorchFunctionMode

from manyways.kernels import library
from manyways.kernels.library import call


def is_fast_at_int16() -> bool:
    """With AVX-512 and no VNNI, our kernels are half as wide as torch's fp32 ones."""
    is_narrower = (
        torch.backends.cpu.get_cpu_capability() == "AVX512" and not torch.cpu.get_capabilities()["avx512_vnni"]
    )
    return library.loaded is not None and not is_narrower


class Int16Products(TorchFunctionMode):
    """What `torch.autocast` is to bf16: it takes over each linear layer that runs inside it, forward and backward."""

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Sequence[Any] = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        return (_linear if func is F.linear else func)(*args, **(kwargs or {}))


def _linear(states: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    rows: Tensor = _Linear.apply(states.reshape(-1, weight.size(1)).contiguous(), weight.contiguous(), bias)  # type: ignore[no-untyped-call]
    return rows.view(*states.shape[:-1], len(weight))


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(rows, weight)
        return _product(rows, weight.T.contiguous(), bias)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        (rows, weight), of_output = ctx.saved_tensors, gradients[0].contiguous()
        for_rows, for_weight, for_bias = ctx.needs_input_grad
        return (
            _product(of_output, weight) if for_rows else None,
            _product(of_output.T, rows) if for_weight else None,
            of_output.sum(0) if for_bias else None,
        )


def _product(left: Tensor, right: Tensor, bias: Tensor | None = None) -> Tensor:
    """`left` may be a transpose."""
    assert left.dtype == right.dtype == torch.float32 and left.size(1) == len(right)
    out, is_transposed = torch.empty(len(left), right.size(1)), int(not left.is_contiguous())
    added = 0 if bias is None else bias.contiguous()
    call("int16_product", left, is_transposed, right, added, *left.shape, right.size(1), out)
    return out
