"""A GPU for machines without one. Its tensors are computed on the CPU, but it refuses what CUDA refuses.

Meta and fake tensors hold no numbers, so they cannot get through a beam search or a training loop.
"""

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

GPU = torch.device("cuda", 0)
_ANSWERS = {Tensor.device.__get__: GPU, Tensor.is_cuda.__get__: True, Tensor.is_cpu.__get__: False}
_MAY_CROSS = {"copy_", "_has_compatible_shallow_copy_type", "__set__"}
_INDEXING = {"__getitem__", "__setitem__", "index_put_"}
_HOST_ONLY = {"numpy", "__array__", "data_ptr"}


def _is_on_gpu(tensor):
    """oneDNN's packed weights, which a CPU with AVX-512 uses, have no storage to ask."""
    return not tensor.is_mkldnn and getattr(tensor.untyped_storage(), "is_on_gpu", False)


def _place(result, on_gpu=True):
    for tensor in tree_leaves(result):
        if isinstance(tensor, Tensor):
            tensor.untyped_storage().is_on_gpu = on_gpu
    return result


class SimulatedGpu(TorchFunctionMode):
    def __torch_function__(self, func, types, args=(), kwargs=None):
        kwargs, name = kwargs or {}, func.__name__
        if name in ("to", "cpu"):
            return _moved(name, *args, **kwargs)
        if name == "_parse_to":
            return func(*args, **kwargs)
        tensors = [each for each in tree_leaves((args, kwargs)) if isinstance(each, Tensor)]
        if kwargs.get("device") is not None:
            on_gpu = torch.device(kwargs["device"]).type == "cuda"
            if on_gpu and kwargs.get("generator"):
                raise RuntimeError(f"{name}: a CPU generator cannot draw on the GPU")
            return _place(func(*args, **kwargs | ({"device": "cpu"} if on_gpu else {})), on_gpu)
        if not any(map(_is_on_gpu, tensors)):
            return func(*args, **kwargs)
        if func in _ANSWERS:
            return _ANSWERS[func]
        if name in _HOST_ONLY:
            raise RuntimeError(f"{name}: the tensor is on the GPU")
        if name in _MAY_CROSS:
            return func(*args, **kwargs)
        # An index may be on the CPU, and so may a single number that is only read.
        checked = [args[0], *args[2:3]] if name in _INDEXING else tensors
        written = args[0] if (name.endswith("_") and not name.endswith("__")) or name.startswith("__i") else None
        if any(
            isinstance(each, Tensor) and (each.dim() or each is written) and not _is_on_gpu(each) for each in checked
        ):
            raise RuntimeError(f"{name}: expected all tensors to be on the same device")
        return _place(func(*args, **kwargs))


def _moved(name, tensor, *args, copy=False, **kwargs):
    if name == "cpu":
        device, dtype = torch.device("cpu"), None
    elif args and isinstance(args[0], Tensor):
        device, dtype = GPU if _is_on_gpu(args[0]) else torch.device("cpu"), args[0].dtype
    else:
        device, dtype, *_ = torch._C._nn._parse_to(*args, **kwargs)
    on_gpu = _is_on_gpu(tensor) if device is None else device.type == "cuda"
    return _place(tensor.to(dtype=dtype or tensor.dtype, copy=copy or on_gpu != _is_on_gpu(tensor)), on_gpu)
