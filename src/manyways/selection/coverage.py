"""How much of the training sets' weight each source would bring to the shortlist by itself."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from statistics import fmean

from manyways.selection.features.panel import Panel
from manyways.selection.sentences.words import Words
from manyways.selection.statistics.mining import Edit


def measure_coverage(panel: Panel, shortlist: Iterable[Words]) -> dict[str, float]:
    """For a training prompt. The anchor is a source of its own, and no other is credited with it."""
    case = panel.case.as_known()
    anchor = case.anchors[0]
    others = (case.answers.keys() & shortlist) - set(case.anchors)
    reached = {}
    for name, advice in panel.advice.items():
        sentences = panel.sentences.get(name)
        if sentences is None or sentences:  # the network keeps quiet on the prompts that it learned from
            spelled = spelled_by(anchor, panel.edits_of(advice, anchor), others)
            reached[name] = spelled | (others & (sentences or {}).keys())

    def weight(answers: Iterable[Words]) -> float:
        return sum(case.answers.get(words, 0) for words in sorted(answers))

    figures = {"source_recall/anchor": weight(case.anchors)}
    for name, own in reached.items():
        figures[f"source_recall/{name}"] = weight(own)
        figures[f"source_only_recall/{name}"] = weight(own.difference(*(reached[n] for n in reached if n != name)))
        for part, proposed in panel.advice[name].parts().items():
            figures[f"source_recall/{name}/{part}"] = weight(others.intersection(proposed))
    return figures


def mean_coverage(prompts: Sequence[Mapping[str, float]]) -> dict[str, float]:
    """Each source's, over the prompts that it spoke on."""
    names = dict.fromkeys(name for figures in prompts for name in figures)
    return {name: fmean(figures[name] for figures in prompts if name in figures) for name in names}


def spelled_by(words: Words, edits: Iterable[Edit], answers: Collection[Words]) -> set[Words]:
    """Those of the answers that some edits of `words`, side by side, would give."""
    moves: list[defaultdict[Words, set[tuple[int, Words]]]] = [defaultdict(set) for _ in range(len(words) + 1)]
    for start, end, new in (*edits, *((place, place + 1, (word,)) for place, word in enumerate(words))):
        moves[start][new[:1]].add((end, new))

    def is_spelled(answer: Words) -> bool:
        waiting, seen = [(0, 0)], set()
        while waiting:
            place, done = waiting.pop()
            for end, new in (*moves[place].get(answer[done : done + 1], ()), *moves[place].get((), ())):
                if answer[done : done + len(new)] == new and (state := (end, done + len(new))) not in seen:
                    seen.add(state)
                    waiting.append(state)
        return (len(words), len(answer)) in seen

    return set(filter(is_spelled, answers))
