"""Writing a set of answers as a few bracket patterns that expand to exactly that set."""

import re
from collections import defaultdict
from collections.abc import Sequence

from manyways.formats.patterns import Parts, expand
from manyways.text.words import split_words

Words = tuple[str, ...]

_UNIT = re.compile(r"\s*(?:\w+|\S)|\s+")
_SHARE_PER_ROUND = 0.3
# The share of its answers' words that a pattern must save. Answers with only `The` in common read better as lines.
_LEAST_SAVED = 0.3


def to_patterns(answers: Sequence[str], lang: str) -> list[str]:
    """The first pattern holds the first answer, and within brackets the choices of earlier answers come first."""
    spelled = [
        tuple(unit for word in split_words(" " + text, lang) for unit in _UNIT.findall(word)) for text in answers
    ]
    return [_tidy(parts) for parts in _alternatives(list(dict.fromkeys(spelled)), _LEAST_SAVED)]


def _alternatives(sequences: list[Words], least_saved: float = 0) -> list[Parts]:
    """Greedily take out the products of beginnings and endings that save the most text, and factor both sides."""
    rank = {sequence: number for number, sequence in enumerate(sequences)}
    found: list[tuple[int, Parts]] = []
    while len(sequences) > 1 and (products := _products(sequences, least_saved)):
        covered: set[Words] = set()
        # Where no product stands out, as among unrelated answers, finding them anew after each would take too long.
        enough = len(sequences) * _SHARE_PER_ROUND
        for heads, tails in products:
            own = {head + tail for head in heads for tail in tails}
            if own.isdisjoint(covered):
                covered |= own
                heads = sorted(heads, key=lambda head: min(rank[head + tail] for tail in tails))
                found.append((min(map(rank.__getitem__, own)), _factored(heads) + _factored(tails)))
            if len(covered) >= enough:
                break
        sequences = [sequence for sequence in sequences if sequence not in covered]
        if len(covered) < enough:  # every product was tried, so another round would find next to nothing
            break
    found += [(rank[sequence], ["".join(sequence)]) for sequence in sequences]
    return [parts for _, parts in sorted(found, key=lambda entry: entry[0])]


def _factored(sequences: list[Words]) -> Parts:
    alternatives = _alternatives(sequences)
    return alternatives[0] if len(alternatives) == 1 else [alternatives]


def _products(sequences: list[Words], least_saved: float) -> list[tuple[list[Words], list[Words]]]:
    """Those that save text, best first. Each is the endings of one beginning, with all beginnings that have them."""
    tails_of: defaultdict[Words, list[Words]] = defaultdict(list)
    heads_of: defaultdict[Words, list[Words]] = defaultdict(list)
    for sequence in sequences:
        for cut in range(len(sequence) + 1):
            head, tail = sequence[:cut], sequence[cut:]
            tails_of[head].append(tail)
            heads_of[tail].append(head)
    tail_sets = {head: frozenset(tails) for head, tails in tails_of.items()}
    products = []
    for wanted, first in {tails: head for head, tails in reversed(tail_sets.items())}.items():
        tails = tails_of[first]
        heads = [head for head in min(map(heads_of.__getitem__, tails), key=len) if tail_sets[head] >= wanted]
        if (saving := _saving(heads, tails)) and _share_saved(heads, tails) >= least_saved:
            products.append((saving, heads, tails))
    return [(heads, tails) for _, heads, tails in sorted(products, key=lambda product: -product[0])]


def _saving(heads: list[Words], tails: list[Words]) -> int:
    """In words and marks. A side that is only the empty sequence factors nothing out."""
    if heads == [()] or tails == [()]:
        return 0
    return sum(map(len, heads)) * (len(tails) - 1) + sum(map(len, tails)) * (len(heads) - 1)


def _share_saved(heads: list[Words], tails: list[Words]) -> float:
    """Of the answers' words. Marks do not count, since a shared full stop relates no two answers."""
    in_heads, in_tails = (sum(unit[-1].isalnum() for words in side for unit in words) for side in (heads, tails))
    return 1 - (in_heads + in_tails) / (in_heads * len(tails) + in_tails * len(heads) or 1)


def _tidy(parts: Parts) -> str:
    """`a [b/c]` reads better than `a[ b/ c]`, and is used wherever it means the same."""
    exact, tidy = _written(parts, tidy=False).strip(), _written(parts, tidy=True).strip()
    return tidy if expand(tidy) == expand(exact) else exact


def _written(parts: Parts, tidy: bool) -> str:
    return "".join(
        re.sub(r"[][/\\]", r"\\\g<0>", part) if isinstance(part, str) else _choice(part, tidy) for part in parts
    )


def _choice(alternatives: list[Parts], tidy: bool) -> str:
    options = [_written(parts, tidy) for parts in alternatives]
    if tidy and all(option.startswith(" ") for option in options if option):
        return " [" + "/".join(option[1:] for option in options) + "]"
    return "[" + "/".join(options) + "]"
