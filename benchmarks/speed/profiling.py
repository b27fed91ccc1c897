"""Where our time goes: each C kernel's share of it, and what is left for Python and torch."""

import time
from collections import Counter
from unittest.mock import patch

import torch

from manyways.kernels import library


class TimedKernels:
    def __init__(self, kernels):
        self.kernels, self.seconds = kernels, Counter()

    def __getattr__(self, name):
        def timed(*arguments):
            started = time.perf_counter()
            getattr(self.kernels, name)(*arguments)
            self.seconds[name] += time.perf_counter() - started

        return timed


def shares_of_time(work):
    """On one thread, so that the shares add up."""
    threads, timed = torch.get_num_threads(), TimedKernels(library.loaded)
    torch.set_num_threads(1)
    with patch.object(library, "loaded", library.loaded and timed):
        started = time.perf_counter()
        work()
        total = time.perf_counter() - started
    torch.set_num_threads(threads)
    seconds = dict(timed.seconds.most_common()) | {"python_and_torch": total - timed.seconds.total()}
    return {name: round(own / total, 3) for name, own in seconds.items()}
