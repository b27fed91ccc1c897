"""The `selector/` folder: compressed JSON, and LightGBM's text format inside it."""

import gzip
import json
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, ConfigDict, SkipValidation

from manyways.answers.sets import Answer, AnswerSet
from manyways.errors import UserError
from manyways.files import read_json, write_json
from manyways.selection.meaning.guards import ALWAYS_GUARDED, Guards
from manyways.selection.meaning.markers import Markers
from manyways.selection.ranking.boosting import Trees
from manyways.selection.ranking.chain import Chain
from manyways.selection.ranking.correction import Blend
from manyways.selection.ranking.joint import JointModel
from manyways.selection.ranking.ranker import Ranker
from manyways.selection.ranking.scaling import Scale
from manyways.selection.selector import Judge, Selector
from manyways.selection.sentences.morphology import Morphology
from manyways.selection.sentences.punctuation import Punctuation
from manyways.selection.sentences.reading import CaseReader
from manyways.selection.settings import SelectionSettings
from manyways.selection.sources.base import source_type
from manyways.selection.statistics.corpus import CorpusCounts
from manyways.selection.statistics.counts import Statistics
from manyways.selection.statistics.course import CourseCounts, read_masks, write_masks
from manyways.stored import StoredFormat

_CARD = "selector.json"
_COMPRESSED = {"counts": "counts.json.gz", "trees": "trees.json.gz"}
_CORPUS_TABLES = ("source_words", "target_words", "grams", "bonds", "links", "phrases", "variants")
_COURSE_TABLES = ("prompt", "anchor", "accepted", "leading", "before", "exact", "loose", "endings", "phrases")

Large = SkipValidation[dict[str, Any]]


class _Schema(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _StoredCounts(_Schema):
    source_lang: str
    lang: str
    sets: int
    corpus: Large
    course: Large
    spacing: Large
    spellings: Large
    marks: Large
    markers: Large
    sources: Large
    """What each source saved, by its name."""
    examples: list[tuple[str, str, list[tuple[str, float | None]]]]


class _StoredTrees(_Schema):
    features: tuple[str, ...]
    boosters: tuple[str, ...]

    @classmethod
    def of(cls, trees: Trees) -> "_StoredTrees":
        return cls(features=trees.features, boosters=trees.boosters)

    def restored(self) -> Trees:
        return Trees(self.features, self.boosters)


class _StoredChain(_Schema):
    pairs: _StoredTrees
    candidates: _StoredTrees
    blend: Blend

    @classmethod
    def of(cls, chain: Chain) -> "_StoredChain":
        return cls(pairs=_StoredTrees.of(chain.pairs), candidates=_StoredTrees.of(chain.candidates), blend=chain.blend)

    def restored(self) -> Chain:
        return Chain(self.pairs.restored(), self.candidates.restored(), self.blend)


class _StoredJoint(_Schema):
    scales: tuple[Scale, ...]
    folds: tuple[dict[str, list[list[float]]], ...]
    blend: Blend

    @classmethod
    def of(cls, joint: JointModel) -> "_StoredJoint":
        folds = ({name: each.astype(float).round(4).tolist() for name, each in fold.items()} for fold in joint.folds)
        return cls(scales=joint.scales, folds=tuple(folds), blend=joint.blend)

    def restored(self) -> JointModel:
        folds = ({name: np.array(each, np.float32) for name, each in fold.items()} for fold in self.folds)
        return JointModel(self.scales, tuple(folds), self.blend)


class _StoredRanker(_Schema):
    levels: dict[str, _StoredTrees]
    chain: _StoredChain | None
    joint: _StoredJoint | None = None

    @classmethod
    def of(cls, ranker: Ranker) -> "_StoredRanker":
        return cls(
            levels={name: _StoredTrees.of(trees) for name, trees in ranker.levels().items()},
            chain=_StoredChain.of(ranker.chain) if ranker.chain else None,
            joint=_StoredJoint.of(ranker.joint) if ranker.joint else None,
        )

    def restored(self) -> Ranker:
        return Ranker.from_levels(
            {name: each.restored() for name, each in self.levels.items()},
            self.chain.restored() if self.chain else None,
            self.joint.restored() if self.joint else None,
        )


class _StoredSelector(_Schema):
    settings: SelectionSettings
    suggestion_sources: tuple[str, ...]
    guarded: dict[str, tuple[str, ...]]
    """For the `plain` ranker and any `assisted` one, the faults of meaning that it acts on."""
    importance: dict[str, dict[str, float]]
    """For reports: each level's features, with their shares of the gain."""
    measures: dict[str, float] = {}
    """For reports: how the same ranker did on folds of the training prompts."""
    scored: dict[str, int]
    counts: _StoredCounts
    trees: dict[str, _StoredRanker]


def _from_version_1(old: dict[str, Any]) -> dict[str, Any]:
    """Its trees knew their features by position."""
    counts, features = old["counts"], read_json(Path(__file__).with_name("version_1_features.json"))
    levels = ("edits", "words", "words_share", "pairs", "pairs_share", "candidates", "candidates_share")
    trees = {
        level: {"features": features[level.removesuffix("_share")].split(), "boosters": boosters}
        for level, boosters in zip(levels, old["trees"], strict=True)
    }
    return {
        "settings": old["settings"],
        "suggestion_sources": [],
        "guarded": {"plain": [*ALWAYS_GUARDED, "other_polarity"]},
        "importance": {},
        "counts": counts["reading"]
        | counts["punctuation"]
        | {"sets": counts["memory"]["size"], "corpus": counts["background"], "course": counts["memory"]}
        | {"markers": {}, "sources": {"network": old["blend"]}, "examples": []},
        "trees": {"plain": trees},
    }


def _from_version_2(old: dict[str, Any]) -> dict[str, Any]:
    """Its rankers were trees alone."""
    return old | {"trees": {name: {"levels": levels} for name, levels in old["trees"].items()}}


def _from_version_3(old: dict[str, Any]) -> dict[str, Any]:
    """Its rankers had no chain."""
    return old | {"trees": {name: ranker | {"chain": None} for name, ranker in old["trees"].items()}}


def _from_version_4(old: dict[str, Any]) -> dict[str, Any]:
    """It had not learned from `tune`."""
    return old | {"scored": {}}


_FORMAT = StoredFormat(_StoredSelector, [_from_version_1, _from_version_2, _from_version_3, _from_version_4])


def save_selector(selector: Selector, folder: Path) -> None:
    statistics, reader = selector.statistics, selector.statistics.reader
    judges = {"plain": selector.plain} | ({"assisted": selector.assisted} if selector.assisted else {})
    counts = _StoredCounts(
        source_lang=reader.source_lang,
        lang=reader.lang,
        sets=statistics.course.size,
        corpus={name: getattr(statistics.corpus, name) for name in _CORPUS_TABLES},
        course=write_masks({name: getattr(statistics.course, name) for name in _COURSE_TABLES}),
        spacing=reader.spacing,
        spellings=selector.punctuation.spellings,
        marks=selector.punctuation.marks,
        markers=selector.plain.guards.markers.counts,
        sources={name: source.save() for name, source in selector.sources.items()},
        examples=[(each.id, each.prompt, [(a.text, a.weight) for a in each.answers]) for each in selector.examples],
    )
    card = _FORMAT.dump(
        _StoredSelector(
            settings=SelectionSettings(**selector.settings.model_dump(include=set(SelectionSettings.model_fields))),
            suggestion_sources=selector.suggestion_sources,
            guarded={name: judge.guards.faults for name, judge in judges.items()},
            importance={n: t.importance() for n, t in (selector.assisted or selector.plain).ranker.levels().items()},
            measures=dict((selector.assisted or selector.plain).measures),
            scored={" ".join(prompt): own for prompt, own in selector.scored.items()},
            counts=counts,
            trees={name: _StoredRanker.of(judge.ranker) for name, judge in judges.items()},
        )
    )
    folder.mkdir(parents=True, exist_ok=True)
    for part, name in _COMPRESSED.items():
        # Keys keep their order, which ranks rules, so every table must be filled in a repeatable order.
        text = json.dumps(card.pop(part), ensure_ascii=False, separators=(",", ":"))
        (folder / name).write_bytes(gzip.compress(text.encode(), compresslevel=4, mtime=0))
    write_json(folder / _CARD, card)


def load_selector(folder: Path) -> Selector:
    try:
        parts = {part: json.loads(gzip.decompress((folder / name).read_bytes())) for part, name in _COMPRESSED.items()}
        stored = _FORMAT.load(read_json(folder / _CARD) | parts, folder)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise UserError(f"{folder} is incomplete or damaged ({error}). Copy the model folder again.") from None
    counts, settings = stored.counts, stored.settings
    corpus, course = CorpusCounts(*(counts.corpus[name] for name in _CORPUS_TABLES)), read_masks(counts.course)
    statistics = Statistics(
        corpus,
        CourseCounts(counts.sets, *(course[name] for name in _COURSE_TABLES)),
        Morphology(corpus.source_words, counts.source_lang),
        Morphology(corpus.target_words, counts.lang),
        CaseReader(counts.source_lang, counts.lang, counts.spacing),
    )
    punctuation = Punctuation(counts.spellings, counts.marks)
    sources = {name: source_type(name)(statistics, punctuation, settings) for name in settings.sources}
    for name, source in sources.items():
        source.load(counts.sources.get(name))
    judges = {
        name: Judge(
            ranker.restored(),
            Guards(Markers(counts.markers), stored.guarded[name]),
            stored.measures if name == list(stored.trees)[-1] else {},
        )
        for name, ranker in stored.trees.items()
    }
    examples = (AnswerSet(id, prompt, tuple(Answer(*a) for a in answers)) for id, prompt, answers in counts.examples)
    return Selector(
        settings,
        statistics,
        punctuation,
        sources,
        judges["plain"],
        judges.get("assisted"),
        stored.suggestion_sources,
        tuple(examples),
        {tuple(prompt.split()): own for prompt, own in stored.scored.items()},
    )
