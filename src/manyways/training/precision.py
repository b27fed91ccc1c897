"""The precision of training's matrix products. Weights, gradients and the optimizer stay in fp32."""

from contextlib import AbstractContextManager

import torch

from manyways.errors import UserError
from manyways.kernels import library
from manyways.kernels.int16 import Int16Products, is_fast_at_int16
from manyways.models.device import is_fast_at_bf16
from manyways.training.settings import Training


def training_precision(settings: Training, device: torch.device) -> str:
    if settings.precision == "int16" and (device.type != "cpu" or library.loaded is None):
        raise UserError("`precision: int16` needs an x86 processor with AVX2, and manyways installed where gcc is.")
    if settings.precision != "auto":
        return settings.precision
    if is_fast_at_bf16(device):
        return "bf16"
    return "int16" if device.type == "cpu" and is_fast_at_int16() else "fp32"


def products_in(precision: str, device: torch.device) -> AbstractContextManager[object]:
    if precision == "int16":
        return Int16Products()
    return torch.autocast(device.type, torch.bfloat16, enabled=precision == "bf16")
