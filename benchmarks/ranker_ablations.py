"""What each part of a `best` or `assisted` model is worth on `dev`, how it grows with data, and its calibration.

python benchmarks/ranker_ablations.py RUN/model $MANYWAYS_SHARED/data/en_ko [--parts PART...] [--plot FILE.svg]
"""

import argparse
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np
from matplotlib.figure import Figure

from manyways.answers.bootstrap import compare, interval
from manyways.answers.metric import score_sets, summarize, tally_sets
from manyways.corpus.kept import read_pairs
from manyways.corpus.settings import PairFilterSettings
from manyways.formats.spellings import spell_reply
from manyways.models.folder import load_model
from manyways.models.layout import SELECTOR
from manyways.progress import Progress
from manyways.selection.learning import TrainingData, learn_selector
from manyways.selection.selector import Request
from manyways.selection.sentences.words import to_text
from manyways.selection.sources.base import Resources
from manyways.selection.storage import load_selector
from manyways.steps.context import StepContext
from manyways.steps.data import split
from manyways.steps.data.filtering import filter_pairs
from manyways.steps.data.sets_folder import SetsFolder
from manyways.steps.settings import SplitSettings
from manyways.suggestions.replies import read_replies

BIN_EDGES = (0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
LIST_LENGTHS = (8, 16, 24, 32, 48, 64, 100, 150, 250, 400)
PARTS = ("alone", "lean", "corrections", "plain", "inputs", "sources", "sizes", "poor")


class Study:
    """Each part prints Markdown rows, compared with the whole model. A source is switched off with the same trees."""

    def __init__(self, model, data, work):
        self.selector, self.data, self.work = load_selector(model / SELECTOR), data, work
        self.lang = self.selector.statistics.lang
        self.resources = Resources(cache(lambda: load_model(model)), Progress())
        files = {name: next(data.glob(f"{name}.*")) for name in ("train", "dev", "anchors")}
        split.run(SplitSettings(lang=self.lang), self.context("sets"), **files)
        self.sets, self.replies = SetsFolder(work / "sets"), {}
        for path in data.glob("suggestions/*") if self.selector.assisted else ():
            for reply in read_replies(path):
                self.replies.setdefault(reply.id, {})[reply.source] = reply.patterns
        self.gold, self.prompts, self.whole = self.sets.gold("dev"), self.sets.prompts("dev"), None
        print("| | Weighted macro F1 | Change | p | Set size | Precision | Weighted recall |\n" + "|---" * 7 + "|")
        self.ranked = self.add("Everything", self.selector)

    def context(self, name):
        (self.work / name).mkdir()
        return StepContext(self.work / name, self.work)

    def row(self, name, sets):
        tallies = tally_sets(self.gold, sets)
        self.whole = self.whole or tallies
        scores, change, (low, high) = summarize(tallies), compare(tallies, self.whole), interval(tallies)
        print(
            f"| {name} | {scores.weighted_macro_f1:.3f} ({low:.3f}–{high:.3f}) | {change.difference:+.3f} "
            f"| {change.p_value:.3f} | {fmean(each.predicted for each in tallies):.0f} | {scores.precision:.2f} "
            f"| {scores.weighted_recall:.2f} |",
            flush=True,
        )

    def add(self, name, selector, prompts=None, replies=None):
        replies = self.replies if replies is None else replies
        requests = [Request(prompt, replies.get(prompt.id, {})) for prompt in prompts or self.prompts]
        ranked = list(selector.rank(requests, self.resources))
        self.row(name, [selector.cut(*found, judge_anchors=True) for found in ranked])
        return ranked

    def alone(self):
        """A source's spellings in the order of their places: all of them, and cut at the length best on `train`."""
        for source in self.selector.suggestion_sources:
            train = [each for each in self.sets.gold("train") if source in self.replies.get(each.id, {})]
            on_train, on_dev = self.spelled(train, source), self.spelled(self.gold, source)
            _, length = max((score_sets(train, cut_at(on_train, n)).weighted_macro_f1, n) for n in LIST_LENGTHS)
            self.row(f"`{source}` alone", on_dev)
            self.row(f"`{source}` alone, first {length}", cut_at(on_dev, length))

    def spelled(self, sets, source):
        replies = (spell_reply(self.replies.get(each.id, {}).get(source, ()), LIST_LENGTHS[-1]) for each in sets)
        return [each.with_texts([s.text for s in reply.spellings]) for each, reply in zip(sets, replies, strict=True)]

    def lean(self):
        for lean in (-1, 1):
            self.row(f"`lean` {lean:+}", [self.selector.cut(*found, lean, True) for found in self.ranked])

    def corrections(self):
        def without(judge, models):
            return judge and replace(judge, ranker=replace(judge.ranker, **dict.fromkeys(models)))

        for title, models in (("the joint model", ["joint"]), ("it and the chain", ["joint", "chain"])):
            judges = {name: without(getattr(self.selector, name), models) for name in ("plain", "assisted")}
            self.add(f"Without {title}", replace(self.selector, **judges))

    def inputs(self):
        for source in self.selector.suggestion_sources:
            own = {id: {source: replies[source]} for id, replies in self.replies.items() if source in replies}
            self.add(f"Only `{source}` replies", self.selector, replies=own)
        self.add("No anchors", self.selector, [prompt.with_texts([]) for prompt in self.prompts])

    def plain(self):
        self.add("No replies", self.selector, replies={})

    def sources(self):
        for source in sorted(self.selector.sources.keys() - {"suggestions", "network" if self.replies else None}):
            kept = {name: each for name, each in self.selector.sources.items() if name != source}
            self.add(f"Without `{source}`", replace(self.selector, sources=kept))

    def sizes(self):
        for count in (30, 100):
            self.add(f"{count} training sets", self.learn(count, self.replies))

    def poor(self):
        """A further source: the `core` replies, with every second word swapped for one from other replies."""
        random = Random(0)
        core = {id: spell_reply(own.get("core", ()), 20).spellings for id, own in self.replies.items()}
        words = [word for spellings in core.values() for each in spellings[:1] for word in each.text.split()]

        def spoilt(text):
            return " ".join(random.choice(words) if random.random() < 0.5 else word for word in text.split())

        poor = {id: {"poor": [spoilt(each.text) for each in spellings]} for id, spellings in core.items()}
        beside = {id: own | poor[id] for id, own in self.replies.items()}
        self.add("100 training sets, a poor source beside the others", self.learn(100, beside), replies=beside)
        with_poor = self.learn(100, poor)
        self.add("100 training sets, the poor source only", with_poor, replies=poor)
        self.add("100 training sets, no replies", with_poor, replies={})

    def learn(self, count, replies):
        """The network has learned from most prompts, so it takes no part."""
        if not (self.work / "pairs").exists():
            settings, corpus = PairFilterSettings(lang=self.lang), self.data / "parallel"
            filter_pairs(settings, self.context("pairs"), corpus=corpus, held_out=self.work / "sets")
        gold, pairs = Random(0).sample(self.sets.gold("train"), count), list(read_pairs(self.work / "pairs"))
        data = TrainingData("en", self.lang, gold, self.sets.training_anchors(), pairs, replies)
        sources = tuple(name for name in self.selector.sources if name != "network")
        return learn_selector(data, self.selector.settings.model_copy(update={"sources": sources}), self.resources)

    def calibration(self):
        """The mean probability, the share accepted and the number of the candidates in each bin."""
        predicted = np.concatenate([ranking.probability for _, ranking in self.ranked])
        keys = (gold.weight_by_key() for gold in self.gold)
        pairs = zip(keys, self.ranked, strict=True)
        accepted = [to_text(words, self.lang) in own for own, (_, ranking) in pairs for words in ranking.candidates]
        _, bins, counts = np.unique(np.digitize(predicted, BIN_EDGES), return_inverse=True, return_counts=True)
        return np.bincount(bins, predicted) / counts, np.bincount(bins, accepted) / counts, counts


def cut_at(sets, length):
    return [each.with_texts(each.texts[:length]) for each in sets]


def plot_calibration(claimed, found, counts, path):
    figure = Figure(figsize=(4.6, 4.4), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="0.7", linestyle="--")
    axes.plot(claimed, found, marker="o")
    for x, y, count in zip(claimed, found, counts, strict=True):
        axes.annotate(f"{count:,}", (x, y), xytext=(6, -8), textcoords="offset points", fontsize=7)
    axes.set(xlabel="Predicted probability", ylabel="Share accepted", title="Calibration, with candidates per bin")
    figure.savefig(path, metadata={"Date": None})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--parts", nargs="*", choices=PARTS, help="by default, all that suit the model")
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        study = Study(arguments.model, arguments.data, Path(work))
        suited = PARTS if study.replies else ("lean", "corrections", "sources", "sizes")
        for part in suited if arguments.parts is None else arguments.parts:
            getattr(study, part)()
    claimed, found, counts = study.calibration()
    error = np.average(np.abs(claimed - found), weights=counts)
    print(f"\nCalibration error {error:.3f} over {counts.sum():,} candidates")
    if arguments.plot:
        plot_calibration(claimed, found, counts, arguments.plot)


if __name__ == "__main__":
    main()
