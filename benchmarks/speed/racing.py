"""Timing engines in turn, so that a slow spell of the machine falls on all of them."""

import json
import os
import statistics
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import torch

from manyways.baseline import environment
from manyways.models.device import is_fast_at_bf16

OURS, DEFAULT = "manyways", "auto"
_HOPELESS = 2.5  # an entry this many times slower than its side's fastest is timed once
_BRIEF_SECONDS = 2  # a run this short would mostly time waking the cores, so it is repeated at once


class Engine:
    def __init__(self, name, precision, folder, options):
        self.name, self.precision = name, precision
        python = environment.check() / "bin" / "python" if name == "fairseq" else sys.executable
        variables = (environment.variables() if name == "fairseq" else os.environ) | {
            "OMP_NUM_THREADS": str(options.threads)
        }
        self.log = folder / f"{name}-{precision}.log"
        with self.log.open("w") as log:
            command = [python, Path(__file__).with_name(f"with_{name}.py"), folder, precision, options.device]
            self.process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, env=variables, text=True
            )

    def ask(self, request):
        print(json.dumps(request), file=self.process.stdin, flush=True)
        if not (reply := self.process.stdout.readline()):
            raise SystemExit(f"{self.name} failed:\n{self.log.read_text()[-2000:]}")
        return json.loads(reply)

    def close(self):
        self.process.communicate()


@contextmanager
def started_engines(names, folder, options, training=False):
    """Ours by default and in fp32, and each peer at each precision that it has on this device."""
    bf16 = ["bf16"] if is_fast_at_bf16(torch.device(options.device)) else []
    reduced = {
        OURS: [DEFAULT],
        "ctranslate2": [] if training else ["int8"],
        # Its trainer takes bf16 to mean a TPU, and halves precision only on a GPU.
        "fairseq": (["fp16"] if options.device == "cuda" else []) if training else bf16,
        "transformers": bf16,
    }
    kinds = [(name, precision) for name in names for precision in ("fp32", *reduced[name])]
    with ExitStack() as stack:
        yield [stack.enter_context(closing(Engine(*kind, folder, options))) for kind in kinds]


@dataclass
class Entry:
    engine: Engine
    request: dict
    times: list[float] = field(default_factory=list)
    peak_mb: float = 0.0
    result: object = None

    @property
    def is_ours(self):
        return self.engine.name == OURS

    @property
    def seconds(self):
        return statistics.median(self.times)

    def run(self, again_if_brief=True):
        reply = self.engine.ask(self.request)
        if again_if_brief and reply["seconds"] < _BRIEF_SECONDS:
            reply = self.engine.ask(self.request)
        self.times.append(reply["seconds"])
        self.peak_mb, self.result = reply["peak_mb"], reply["result"]


def fastest_of(entries, is_ours):
    return min((entry for entry in entries if entry.is_ours == is_ours), key=lambda entry: entry.seconds)


def our_default(entries):
    return next(entry for entry in entries if entry.engine.precision == DEFAULT)


def trace(entries, repeats):
    """Returns the fastest entry of each engine and setting. Entries of one setting differ in their batch size."""
    fastest = {}
    for entry in entries:
        entry.run(again_if_brief=False)
    for entry in sorted(entries, key=lambda entry: entry.seconds):
        fastest.setdefault((entry.engine, entry.request["beam"], entry.request.get("min_probability")), entry)
    for entry in [*fastest.values()] * (repeats - 1):
        entry.run(again_if_brief=False)
    return list(fastest.values())


def race(entries, warm_up, repeats):
    """Returns each engine's fastest entry. Entries of one engine differ in their batch size."""
    for engine, entry in {entry.engine: entry for entry in entries}.items():
        engine.ask(entry.request | warm_up)
    for entry in entries:
        entry.run()
    entries.sort(key=lambda entry: entry.seconds)
    fastest = list({entry.engine: entry for entry in reversed(entries)}.values())[::-1]
    bar = {is_ours: _HOPELESS * fastest_of(fastest, is_ours).seconds for is_ours in (True, False)}
    contenders = [each for each in fastest if each.seconds < bar[each.is_ours] or each.engine.precision == DEFAULT]
    for _ in range(repeats - 1):
        for entry in contenders:
            entry.run()
    return sorted(fastest, key=lambda entry: entry.seconds)
