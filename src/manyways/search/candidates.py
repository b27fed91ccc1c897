"""From prompts to pooled candidate texts, in batches of bounded size."""

import math
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import torch

from manyways.answers.match import match_key
from manyways.errors import UserError
from manyways.models.device import keep_freed_memory
from manyways.models.model import Seq2SeqModel
from manyways.pools import map_in_torch_threads
from manyways.progress import Progress
from manyways.search.beam import beam_search, length_limit
from manyways.search.hypotheses import Hypothesis
from manyways.search.noise import add_noise, rounds_needed
from manyways.search.settings import Search

Batch = list[tuple[int, int]]  # a source's index and a round

_MOST_WORKERS = 4  # more would wait for the interpreter's lock


class Query(NamedTuple):
    prompt: str
    anchor: str | None = None


@dataclass(slots=True)
class Candidate:
    text: str
    probability: float
    """Of all spellings with this match key, averaged over the rounds."""
    score: float
    """What it is ranked by: the same, after the length penalty, as a logarithm."""


def find_candidates(
    model: Seq2SeqModel, queries: Sequence[Query], settings: Search, progress: Progress | None = None
) -> list[list[Candidate]]:
    """Each query's candidates, best first, one a match key."""
    rounds = rounds_needed(settings)
    pools: list[dict[str, Candidate]] = [{} for _ in queries]
    found = find_hypotheses(model, [source_ids(model, query) for query in queries], settings)
    for done, (index, hypotheses) in enumerate(found, 1):
        _pool(pools[index], merge(model, hypotheses)[: settings.beam], share=1 / rounds)
        if progress:
            progress.advance("searching", done, len(queries) * rounds)
    return [_ranked(pool) for pool in pools]


def find_hypotheses(
    model: Seq2SeqModel, sources: list[list[int]], settings: Search
) -> Iterator[tuple[int, list[Hypothesis]]]:
    """A source's index and what one round found for it, for every source and round."""
    keep_freed_memory()
    model = model.for_search(settings.precision)
    # A step is many small operations, which cores share badly. So each gets batches of its own, unless a threshold
    # leaves so few rows that the workers would only queue for the interpreter's lock.
    cores = torch.get_num_threads() if model.device.type == "cpu" and not settings.min_probability else 1
    batches = _batches(model, sources, settings, min(cores, _MOST_WORKERS))
    workers = min(cores, _MOST_WORKERS, len(batches))
    search = partial(_search, model, sources, settings)
    results = map_in_torch_threads(search, batches, workers, cores // workers) if workers > 1 else map(search, batches)
    for batch, found in zip(batches, results, strict=True):
        yield from zip((index for index, _ in batch), found, strict=True)


def source_ids(model: Seq2SeqModel, query: Query) -> list[int]:
    ids = model.source_ids(*query)
    if len(ids) > model.card.shape.max_positions:
        raise UserError(
            f"The prompt {query.prompt[:40]!r}… makes {len(ids)} tokens with its anchor, and this model reads at "
            f"most {model.card.shape.max_positions}. Split it into sentences."
        )
    return ids


def merge(model: Seq2SeqModel, hypotheses: Iterable[Hypothesis]) -> list[Candidate]:
    """One candidate for hypotheses that differ only in their pieces or punctuation, spelled as the best of them."""
    pool: dict[str, Candidate] = {}
    for hypothesis in hypotheses:
        text = unicodedata.normalize("NFC", model.target.decode(hypothesis.tokens)).strip()
        # Byte pieces can spell half a character or a line break.
        if "\ufffd" not in text and not any(unicodedata.category(c) in ("Cc", "Zl", "Zp") for c in text):
            _pool(pool, [Candidate(text, math.exp(hypothesis.log_prob), hypothesis.score)])
    return _ranked(pool)


def pool_candidates(lists: Sequence[Sequence[Candidate]]) -> list[Candidate]:
    """The average of several searches for one prompt, such as one for each of its anchors."""
    pool: dict[str, Candidate] = {}
    for candidates in lists:
        _pool(pool, candidates, share=1 / len(lists))
    return _ranked(pool)


def _pool(pool: dict[str, Candidate], candidates: Iterable[Candidate], share: float = 1.0) -> None:
    for candidate in candidates:
        key = match_key(candidate.text)
        probability, score = share * candidate.probability, math.log(share) + candidate.score
        if known := pool.get(key):
            known.probability += probability
            known.score = max(known.score, score) + math.log1p(math.exp(-abs(known.score - score)))
        elif key.strip():
            pool[key] = Candidate(candidate.text, probability, score)


def _ranked(pool: dict[str, Candidate]) -> list[Candidate]:
    return sorted(pool.values(), key=lambda candidate: -candidate.score)


def _batches(model: Seq2SeqModel, sources: list[list[int]], settings: Search, workers: int) -> list[Batch]:
    """Short sources first. The workers share the token budget, and get about as much to do each."""
    rounds = rounds_needed(settings)
    # A threshold p could leave 1/p hypotheses, but a trained model's mass is uneven, and leaves fewer than its root.
    hypotheses = min(settings.beam, settings.min_probability**-0.5) if settings.min_probability else settings.beam
    costs = [hypotheses * length_limit(model, len(source), settings) for source in sources]
    total = rounds * sum(costs)
    even_share = total / (workers * max(1, math.ceil(total / settings.batch_tokens)))
    batches: list[Batch] = []
    for index in sorted(range(len(sources)), key=lambda index: len(sources[index])):
        for round_number in range(rounds):
            if not batches or len(batches[-1]) * costs[index] >= even_share:
                batches.append([])
            batches[-1].append((index, round_number))
    return batches


@torch.inference_mode()
def _search(model: Seq2SeqModel, sources: list[list[int]], settings: Search, batch: Batch) -> list[list[Hypothesis]]:
    """Each source is encoded once, however many of its rounds the batch holds."""
    places = {index: place for place, index in enumerate(dict.fromkeys(index for index, _ in batch))}
    encoded = model.network.encode(model.pad_sources([sources[index] for index in places]))
    encoded = encoded.select(torch.tensor([places[index] for index, _ in batch], device=model.device))
    rounds = [round_number for _, round_number in batch]
    return beam_search(model, add_noise(model.network, encoded, rounds, settings), settings)
