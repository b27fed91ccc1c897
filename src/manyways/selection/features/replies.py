"""What one source's reply says about a word, a pair or a candidate, and how the course has treated the like before."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from math import log, nan

from manyways.formats.spellings import Pick, Spelling
from manyways.selection.features.columns import Columns
from manyways.selection.sentences.morphology import Morphology
from manyways.selection.sentences.replies import SpelledOut, Support
from manyways.selection.sentences.words import END, START, Pair, Words
from manyways.selection.statistics.course import Masks, mark
from manyways.selection.statistics.evidence import Evidence

_ENDING = 4
_ABSENT_COST = 12
_SUPPORT = ("share", "cost", "first_pattern", "patterns", "choice_record", "choice_tries")
_OF_A_WORD = (
    *_SUPPORT,
    *("stem_share", "kind_share", "ending_share", "rival_share"),
    *("record", "tries", "lead_record", "kind_record", "ending_record", "stem_record"),
    *("accepted_unasked", "kind_accepted_unasked"),
)
_OF_A_PAIR = (
    *_SUPPORT,
    *("given_words", "kinds_share", "stems_share", "record", "kinds_record", "kinds_accepted_unasked"),
)
_OF_A_CANDIDATE = (
    *("cost", "place", "pattern", "later_picks", "latest_pick", "least_choice_record", "choice_records"),
    *("words_lacked", "pairs_lacked", "chain", "dearest_word", "dearest_pair", "words_left_out", "most_left_out"),
    *("words_over_first", "pairs_beyond_a_pattern", "spellings", "patterns", "anchor_cost", "anchor_words_shared"),
)


@dataclass(frozen=True)
class TrackRecord:
    """One source's replies to the training prompts, as masks of the sets."""

    offered: Masks = field(default_factory=dict)
    """Words, stems, kinds, endings and pairs. The empty key holds the sets that have a reply."""
    chosen: Masks = field(default_factory=dict)
    """Options in a pattern of which the course accepted some spelling."""
    kept: Masks = field(default_factory=dict)
    """Those options, where it accepted a spelling that takes them."""

    def add(self, reply: SpelledOut, answers: dict[Words, float], forms: Morphology, own: int) -> None:
        keys = [key for word in reply.words for key in (word, forms.stem(word), forms.kind(word), _ending(word))]
        keys += [key for a, b in reply.pairs for key in (f"{a} {b}", f"{forms.kind(a)} {forms.kind(b)}")]
        mark(self.offered, ("", *keys), 1 << own)
        accepted = [spelling for words, spelling in reply.spellings.items() if words in answers]
        sound = {spelling.pattern for spelling in accepted}
        for masks, spellings in ((self.kept, accepted), (self.chosen, reply.spellings.values())):
            picks = dict.fromkeys(pick for each in spellings if each.pattern in sound for pick in each.picks)
            mark(masks, (key for pick in picks for key in _pick_keys(pick)), 1 << own)


class ReplyDescriber:
    def __init__(self, reply: SpelledOut, record: TrackRecord, evidence: Evidence) -> None:
        self._reply, self._record, self._evidence = reply, record, evidence
        self._pick = cache(self._pick_record)
        forms = evidence.forms
        self._shares: dict[str, float] = defaultdict(float)
        self._by_source: dict[int, float] = defaultdict(float)
        for word, support in reply.words.items():
            self._by_source[evidence.source_of((word,))] += support.share * max(evidence.links(word))
            for key in {forms.stem(word), forms.kind(word), _ending(word)}:
                self._shares[key] += support.share
        for (a, b), support in reply.pairs.items():
            for group in (forms.kind, forms.stem):
                self._shares[f"{group(a)} {group(b)}"] += support.share
        self._usual = {word: min(support.share, 0.98) for word, support in reply.words.items() if support.share > 0.3}

    def describe_words(self, words: Sequence[str]) -> Columns:
        return Columns.from_rows(_OF_A_WORD, map(self._word, words))

    def describe_pairs(self, pairs: Sequence[Pair]) -> Columns:
        return Columns.from_rows(_OF_A_PAIR, map(self._pair, pairs))

    def describe_candidates(self, candidates: Sequence[Words]) -> Columns:
        reply, anchor = self._reply, self._evidence.case.as_known().anchors[0]
        places = {words: place for place, words in enumerate(reply.spellings)}
        of_anchor = reply.spellings.get(anchor)
        of_reply = (
            len(reply.spellings),
            len(reply.heads),
            reply.cost(of_anchor) if of_anchor else _ABSENT_COST,
            sum(word in reply.words for word in anchor) / len(anchor),
        )
        rows = ((*self._spelling(words, places), *self._likeness(words), *of_reply) for words in candidates)
        return Columns.from_rows(_OF_A_CANDIDATE, rows)

    def _word(self, word: str) -> tuple[float, ...]:
        evidence = self._evidence
        stem, kind, ending = evidence.forms.stem(word), evidence.forms.kind(word), _ending(word)
        offered = self._offered(word)
        return (
            *self._support(self._reply.words.get(word)),
            *(self._shares.get(key, 0) for key in (stem, kind, ending)),
            self._by_source.get(evidence.source_of((word,)), 0),
            self._precision(word),
            offered.bit_count(),
            ((offered & evidence.course.leading.get(word, 0)).bit_count() + 0.3) / (offered.bit_count() + 1),
            *map(self._precision, (kind, ending, stem)),
            *map(self._unasked, (word, kind)),
        )

    def _pair(self, pair: Pair) -> tuple[float, ...]:
        reply, forms = self._reply, self._evidence.forms
        first, second = pair
        support, kinds = reply.pairs.get(pair), f"{forms.kind(first)} {forms.kind(second)}"
        rarer = min(reply.words[word].share if word in reply.words else 0 for word in pair)
        return (
            *self._support(support),
            (support.share if support else 0) / rarer if rarer else nan,
            self._shares.get(kinds, 0),
            self._shares.get(f"{forms.stem(first)} {forms.stem(second)}", 0),
            self._precision(f"{first} {second}"),
            self._precision(kinds),
            self._unasked(kinds),
        )

    def _support(self, support: Support | None) -> tuple[float, ...]:
        if support is None:
            return (0, _ABSENT_COST, nan, 0, nan, nan)
        later = [self._pick(pick) for pick in support.best.picks if pick.place]
        return (
            support.share,
            self._reply.cost(support.best),
            support.best.pattern,
            support.patterns.bit_count() / len(self._reply.heads),
            *min(later, default=(1, nan)),
        )

    def _spelling(self, words: Words, places: dict[Words, int]) -> tuple[float, ...]:
        spelling: Spelling | None = self._reply.spellings.get(words)
        if spelling is None:
            return (_ABSENT_COST, *(nan,) * 6)
        records = [self._pick(pick)[0] for pick in spelling.picks]
        return (
            self._reply.cost(spelling),
            places[words],
            spelling.pattern,
            sum(pick.place > 0 for pick in spelling.picks),
            max((pick.place for pick in spelling.picks), default=0),
            min(records, default=1),
            sum(map(log, records)),
        )

    def _likeness(self, words: Words) -> tuple[float, ...]:
        """How near any candidate comes to being one of the reply's."""
        reply = self._reply
        held = [reply.words[word] for word in words if word in reply.words]
        pairs = [(pair, reply.pairs[pair]) for pair in pairwise((START, *words, END)) if pair in reply.pairs]
        left_out = [share for word, share in self._usual.items() if word not in words and word not in (START, END)]
        in_patterns = (sum(support.patterns >> pattern & 1 for _, support in pairs) for pattern in reply.heads)
        return (
            len(words) - len(held),
            len(words) + 1 - len(pairs),
            sum(log(support.share / reply.words[pair[0]].share) for pair, support in pairs)
            - 4 * (len(words) + 1 - len(pairs)),
            min((support.share for support in held), default=0),
            min((support.share for _, support in pairs), default=0),
            sum(log(1 - share) for share in left_out),
            max(left_out, default=0),
            len(words) - len(reply.first),
            len(pairs) - max(in_patterns),
        )

    def _offered(self, key: str) -> int:
        return self._record.offered.get(key, 0) & self._evidence.others

    def _precision(self, key: str) -> float:
        offered = self._offered(key)
        return ((offered & self._evidence.accepted(key)).bit_count() + 0.7) / (offered.bit_count() + 1)

    def _unasked(self, key: str) -> float:
        """Of the sets that accept it, the share in which the source did not think of it."""
        accepted = self._evidence.accepted(key) & self._offered("")
        return ((accepted & ~self._offered(key)).bit_count() + 0.3) / (accepted.bit_count() + 1)

    def _pick_record(self, pick: Pick) -> tuple[float, float]:
        """How often the course kept this option, by the most exact key that has counts, and how often it was tried."""
        rate, tries = 0.9 if pick.place == 0 else 0.55, 0
        for key in _pick_keys(pick):
            tries = (self._record.chosen.get(key, 0) & self._evidence.others).bit_count()
            rate = ((self._record.kept.get(key, 0) & self._evidence.others).bit_count() + 1.5 * rate) / (tries + 1.5)
        return rate, tries


def _ending(word: str) -> str:
    return "*" + word[-_ENDING:] if len(word) > _ENDING + 1 else word


def _pick_keys(pick: Pick) -> Iterator[str]:
    """From general to exact: the endings of the option and of the first option, the option, and the two together."""
    first, own = pick.options[0], pick.options[pick.place]
    yield f"*{first[-2:]}/*{own[-2:]}"
    yield own or f"{first}/"
    yield f"{first}>{own}"
