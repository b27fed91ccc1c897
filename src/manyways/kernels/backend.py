"""The one door to the kernels."""

import torch
from torch import Tensor

from manyways.kernels import library
from manyways.kernels.c_backends import CSearchBackend, CTrainingBackend
from manyways.kernels.torch_backend import TorchBackend

_TORCH, _C_SEARCH, _C_TRAINING = TorchBackend(), CSearchBackend(), CTrainingBackend()


def backend_for(tensor: Tensor) -> TorchBackend:
    """The C kernels read main memory only: fp32 with no gradients in a search, and fp32 or bf16 in training."""
    if library.loaded is None or not tensor.is_cpu or tensor.dtype not in (torch.float32, torch.bfloat16):
        return _TORCH
    return _C_SEARCH if tensor.dtype == torch.float32 and torch.is_inference_mode_enabled() else _C_TRAINING
