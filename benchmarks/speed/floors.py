"""The least time that a row could take: its matrix products alone, at the best rate of one large product."""

import time

import torch
import torch.nn.functional as F
from torch.utils.flop_counter import FlopCounterMode

from manyways.kernels.int8 import Int8Linear
from manyways.models.precision import CastLinear, PackedLinear
from manyways.training.precision import products_in


def floor_seconds(work, precision, device):
    """`work` does the row's arithmetic in torch, where it can be counted."""
    with FlopCounterMode(display=False) as counter:
        work()
    assert counter.get_total_flops()
    return counter.get_total_flops() / _product_rate(precision, torch.device(device))


def _product_rate(precision, device):
    size = 1536 if device.type == "cpu" else 8192
    matrix, times = torch.randn(size, size, device=device), []
    for product in _products(matrix, precision) * 50:
        started = time.perf_counter()
        product(matrix)[0, 0].item()
        times.append(time.perf_counter() - started)
    return 2 * size**3 / min(times)


def _products(matrix, precision):
    """Each way that we have to multiply in this precision."""

    def in_training(states):
        with products_in(precision, matrix.device):
            return F.linear(states, matrix)

    if precision == "int8":
        return [Int8Linear(matrix, matrix[0])]
    if precision == "int16":
        return [in_training]
    dtype = torch.bfloat16 if precision == "bf16" else torch.float32
    return [kind(matrix, matrix[0], dtype) for kind in (CastLinear, PackedLinear)[: 1 + matrix.is_cpu]]
