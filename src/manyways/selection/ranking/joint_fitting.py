"""Fitting the joint model, in the same folds as the trees."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from manyways.pools import map_in_torch_threads
from manyways.progress import Progress
from manyways.selection.cases import Floats, Ranking
from manyways.selection.features.columns import Columns
from manyways.selection.ranking.boosting import FOLDS
from manyways.selection.ranking.correction import Blend
from manyways.selection.ranking.joint import Inputs, JointModel, Layers, differences, forward, layer_shapes
from manyways.selection.ranking.lessons import Lesson
from manyways.selection.ranking.scaling import Scale

_PROMPTS_PER_STEP = 4
_RATE, _WEIGHT_DECAY, _LONGEST_GRADIENT = 0.005, 0.5, 4.0
_FEATURES_DROPPED = 0.2
_SHARE_LOSS = 0.3
_USUAL_SHARE_ODDS = -5


def fit_joint(lessons: Sequence[Lesson], epochs: int, progress: Progress) -> tuple[JointModel, list[Ranking]]:
    """Also return each lesson's ranking, as corrected by the fold that never saw it."""
    scales = tuple(map(Scale.fit, zip(*(each.lattice.features for each in lessons), strict=True)))
    inputs = [Inputs.of(each.lattice, scales) for each in lessons]

    def fit_fold(fold: int) -> Layers:
        seen = [(given, each) for given, each in zip(inputs, lessons, strict=True) if each.own % FOLDS != fold]
        return _fit_layers(seen, epochs, np.random.default_rng(fold))

    folds: list[Layers] = []
    # On matrices this small, further threads only spin.
    for layers in map_in_torch_threads(fit_fold, range(FOLDS), workers=1):
        folds.append(layers)
        progress.advance("fitting the joint model", len(folds), FOLDS)
    opinions = [
        (differences(folds, given, each.ranking, each.own), each.ranking, each.shares[-1])
        for given, each in zip(inputs, lessons, strict=True)
    ]
    blend = Blend.fit(opinions)
    return JointModel(scales, tuple(folds), blend), [blend.apply(said, ranking) for said, ranking, _ in opinions]


def _fit_layers(prompts: Sequence[tuple[Inputs, Lesson]], epochs: int, random: np.random.Generator) -> Layers:
    layers = {
        name: torch.tensor(random.uniform(-1, 1, (rows + 1, columns)) / np.sqrt(rows), dtype=torch.float32)
        for name, (rows, columns) in layer_shapes(prompts[0][0]).items()
    }
    layers["direct_odds"].zero_()
    layers["candidate_odds"][-1, 1] = _USUAL_SHARE_ODDS
    parameters = [each.requires_grad_() for each in layers.values()]
    order = np.concatenate([random.permutation(len(prompts)) for _ in range(epochs)])
    steps = np.array_split(order, -(-len(order) // _PROMPTS_PER_STEP))
    optimizer = torch.optim.AdamW(parameters, weight_decay=_WEIGHT_DECAY, fused=True)
    for number, step in enumerate(steps, 1):
        optimizer.param_groups[0]["lr"] = _RATE * np.interp(number / (len(steps) + 1), (0, 0.1, 1), (0, 1, 0))
        optimizer.zero_grad()
        for given, lesson in map(prompts.__getitem__, step):
            _loss(forward(layers, _thinned(given, random)), lesson).backward()
        torch.nn.utils.clip_grad_norm_(parameters, _LONGEST_GRADIENT)
        optimizer.step()
    return {name: each.detach().numpy().round(4) for name, each in layers.items()}


def _thinned(given: Inputs, random: np.random.Generator) -> Inputs:
    """As tensors. A feature is dropped for the whole prompt, since its rows are so alike."""

    def dropped(features: Floats) -> Floats:
        kept = random.random(features.shape[1]) > _FEATURES_DROPPED
        return features * (kept / np.float32(1 - _FEATURES_DROPPED))

    words, pairs, candidates = map(dropped, (given.words, given.pairs, given.candidates))
    thinned = given._replace(words=words, pairs=pairs, candidates=candidates, holds=given.holds.astype(np.float32))
    return Inputs(*map(torch.from_numpy, thinned))


def _loss(odds: Sequence[Tensor], lesson: Lesson) -> Tensor:
    """Every prompt counts alike, however long its lists are."""
    words, pairs, _ = lesson.shares
    of_acceptance = (1 / len(words), 1 / len(pairs), lesson.emphasis / lesson.emphasis.sum())
    of_share = (1 / len(words), 1 / len(pairs), _SHARE_LOSS)
    return torch.stack(list(map(_level_loss, odds, lesson.shares, of_acceptance, of_share))).sum()


def _level_loss(odds: Tensor, true: Floats, of_acceptance: Floats | float, of_share: float) -> Tensor:
    accepted = true >= 0
    labels = Columns.of(accepted=accepted, share=true.clip(0, 1)).values
    weights = Columns.of(accepted=of_acceptance, share=accepted * of_share).values
    return binary_cross_entropy_with_logits(odds, torch.from_numpy(labels), torch.from_numpy(weights), reduction="sum")
