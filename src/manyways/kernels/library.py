"""Loading the build of the kernels that suits this processor, and calling it."""

import ctypes
from array import array
from contextlib import suppress
from pathlib import Path

import torch
from torch import Tensor


def usable_builds() -> list[Path]:
    """The fastest first. `hatch_build.py` compiles them at installation, where there is a compiler."""
    level = torch.backends.cpu.get_cpu_capability()  # it follows ATEN_CPU_CAPABILITY
    suits = {
        "vnni": level == "AVX512" and torch.cpu.get_capabilities()["avx512_vnni"],
        "avx2": level in ("AVX512", "AVX2"),
    }
    builds = [Path(__file__).with_name(f"for-{name}.so") for name in suits if suits[name]]
    return [build for build in builds if build.exists()]


def load(builds: list[Path]) -> ctypes.CDLL | None:
    """A build from another machine may need a library that this one lacks."""
    for build in builds:
        with suppress(OSError):
            return ctypes.CDLL(str(build))
    return None


loaded = load(usable_builds())


class Struct:
    """A C struct of addresses and 64-bit numbers. It keeps alive what it points to."""

    def __init__(self, *fields: "Word") -> None:
        self._fields = fields
        self._memory = array("q", _as_numbers(fields))

    def data_ptr(self) -> int:
        return self._memory.buffer_info()[0]


Word = Tensor | Struct | int


def call(name: str, *arguments: Word) -> None:
    """The interpreter's lock is free meanwhile."""
    getattr(loaded, name)(*map(ctypes.c_int64, _as_numbers((*arguments, torch.get_num_threads()))))


def _as_numbers(words: tuple[Word, ...]) -> list[int]:
    return [word if isinstance(word, int) else word.data_ptr() for word in words]
