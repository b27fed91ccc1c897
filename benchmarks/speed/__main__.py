"""Search and training beside CTranslate2, fairseq and transformers, on the same weights, inputs and threads."""

import argparse
import json
import os
import random
import tempfile
from pathlib import Path

import torch
import transformers
from racing import fastest_of
from rows import ROWS


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trained", type=Path, help="a folder with the model/ of plain.yaml and its sets/")
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS))
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--scale", type=int, default=1, help="multiplies the prompts and batches, to fill a GPU")
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[1] / "results.json")
    options = parser.parse_args()
    if "search_equal_f1" in options.rows and not options.trained:
        parser.error("search_equal_f1 needs --trained. `make bench DATA=...` trains that model.")
    return options


def summarize(entries, figures):
    peer = fastest_of(entries, is_ours=False)
    exact = [entry for entry in entries if entry.engine.precision == "fp32"]
    return figures | {
        "peer": f"{peer.engine.name} {peer.engine.precision}",
        "fp32_speedup": fastest_of(exact, is_ours=False).seconds / fastest_of(exact, is_ours=True).seconds,
        "engines": [
            {
                "engine": e.engine.name,
                "precision": e.engine.precision,
                "median": e.seconds,
                "times": e.times,
                "peak_mb": e.peak_mb,
            }
            for e in entries
        ],
    }


def show(name, row):
    print(
        f"\n{name}: {row['speedup']:.2f}x, our default ({row['precision']}) against {row['peer']} "
        f"({row['fp32_speedup']:.2f}x in fp32)"
    )
    for each in row["engines"]:
        runs = f"median of {len(each['times'])}"
        print(f"  {each['engine']:<13} {each['precision']} {each['median']:8.3f} s  {each['peak_mb']:6.0f} MB  {runs}")
    for key in (key for key in row if key not in ("speedup", "precision", "peer", "fp32_speedup", "engines")):
        print(f"  {key}: {json.dumps(row[key])}", flush=True)


def main():
    options = parse_options()
    torch.set_num_threads(options.threads)
    transformers.logging.disable_progress_bar()
    machine = {
        "device": options.device,
        "threads": options.threads,
        "instructions": torch.backends.cpu.get_cpu_capability(),
    }
    rows = {}
    for name in options.rows:
        random.seed(0)
        torch.manual_seed(0)
        with tempfile.TemporaryDirectory() as temporary:
            rows[name] = summarize(*ROWS[name](Path(temporary) / name, options))
        show(name, rows[name])
        results = machine | {"speedup": {name: row["speedup"] for name, row in rows.items()}, "rows": rows}
        options.out.write_text(json.dumps(results, indent=2) + "\n")


main()
