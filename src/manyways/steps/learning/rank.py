"""Learn rewrites and a ranker, and add them to the model."""

import shutil
from dataclasses import replace
from pathlib import Path

from manyways.answers.match import match_key
from manyways.answers.splitting import cut
from manyways.corpus.kept import read_pairs
from manyways.models.folder import load_model
from manyways.models.layout import SELECTOR, read_history, seal
from manyways.selection.learning import TrainingData, learn_selector
from manyways.selection.sources.base import Resources
from manyways.selection.storage import save_selector
from manyways.steps.context import StepContext
from manyways.steps.data.sets_folder import SetsFolder
from manyways.steps.settings import RankSettings
from manyways.suggestions.examples import possible_examples
from manyways.suggestions.given import replies_for
from manyways.suggestions.replies import read_replies


def run(
    settings: RankSettings,
    context: StepContext,
    *,
    model: Path,
    sets: Path,
    pairs: Path | None = None,
    suggestions: Path | None = None,
) -> None:
    network, history, folder = load_model(model), read_history(model), SetsFolder(sets)
    train, (tune, _) = folder.gold("train"), cut(folder.gold("tune"), settings.tune_learned, "learned")
    # Of a repeated prompt only one set, which would otherwise show the other its answers.
    tune = list({match_key(each.prompt): each for each in tune}.values())
    gold, scored = [*train, *tune], frozenset(each.id for each in tune)
    paths = [suggestions / f"{split}.jsonl" for split in ("train", "tune")] if suggestions else []
    replies = replies_for(gold, [reply for path in paths for reply in read_replies(path)])
    data = TrainingData(
        network.card.source_lang,
        network.card.target_lang,
        gold,
        [*folder.training_anchors(), *(anchor for anchor in folder.anchors() if anchor.id in scored)],
        list(read_pairs(pairs)) if pairs else [],
        {each.id: {reply.source: reply.patterns for reply in own} for each, own in zip(gold, replies, strict=True)},
        scored,
    )
    held_aside = scored.union(history[-1].get("held_aside", ()) if history else ())
    selector = learn_selector(data, settings, Resources(lambda: network, context.progress, held_aside))
    if selector.suggestion_sources:
        selector = replace(selector, examples=tuple(possible_examples(train)))
    shutil.copytree(model, context.out, dirs_exist_ok=True)
    save_selector(selector, context.out / SELECTOR)
    seal(context.out)
