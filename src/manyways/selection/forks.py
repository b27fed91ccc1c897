"""Spreading prompts over the cores. Counting holds the interpreter's lock, so threads would not do."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

import loky
from threadpoolctl import threadpool_limits

from manyways.pools import map_in_order

if TYPE_CHECKING:
    from manyways.models.model import Seq2SeqModel

Result = TypeVar("Result")

_FEWEST_JOBS_EACH = 2
_OBJECTS_PER_COLLECTION = 50_000
_MOST_WORKERS = 8  # each comes to hold its own copy of the counts that it touches
_SMALL_NETWORK = 10_000_000  # parameters

_work: Callable[[int], Any]


def map_in_forks(work: Callable[[int], Result], count: int) -> Iterator[Result]:
    """`work(0)`, `work(1)` and so on. A fork inherits what `work` needs, and must use neither torch nor LightGBM."""
    workers = min(loky.cpu_count(), count // _FEWEST_JOBS_EACH, _MOST_WORKERS)
    if workers < 2 or multiprocessing.current_process().daemon:
        yield from map(work, range(count))
        return
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _start, (work,)) as pool:
        yield from map_in_order(pool, _do, range(count), ahead=8 * workers)


@contextmanager
def beside_forks(model: "Seq2SeqModel") -> Iterator[None]:
    """A small network gets one thread. More would mostly spin, on cores that the workers need meanwhile."""
    import torch

    usual = torch.get_num_threads()
    is_small = sum(each.numel() for each in model.network.parameters()) < _SMALL_NETWORK
    torch.set_num_threads(1 if is_small else usual)
    try:
        yield
    finally:
        torch.set_num_threads(usual)


def _start(work: Callable[[int], Any]) -> None:
    global _work
    _work = work
    gc.freeze()  # a collection would touch, and so copy, all that was inherited
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    threadpool_limits(1, "blas")  # the other workers have the other cores
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _do(number: int) -> Any:
    return _work(number)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
