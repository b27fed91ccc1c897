"""Writing a candidate, which is only a match key, with the punctuation that a reader expects."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise

from manyways.answers.match import match_key
from manyways.selection.sentences.words import Pair, Words, to_text, to_words
from manyways.text.casing import lower
from manyways.text.languages import language

_TAIL = 4


@dataclass(frozen=True)
class _Parsed:
    words: Words
    spellings: list[str]
    """Each word with the hyphens and apostrophes inside it."""
    marks: list[str]
    """What stands before the first word, between the words, and after the last."""

    @cached_property
    def spelled(self) -> dict[str, str]:
        return dict(zip(self.words, self.spellings, strict=True))

    @cached_property
    def between(self) -> dict[Pair, str]:
        return dict(zip(pairwise(self.words), self.marks[1:], strict=False))

    @cached_property
    def after(self) -> dict[str, str]:
        return {first: mark for (first, _), mark in self.between.items() if mark}


@dataclass(frozen=True)
class Punctuation:
    spellings: dict[str, str]
    """A word, or `*` and the last letters of any word, with its inner marks."""
    marks: dict[str, str]
    """The mark that usually follows (`word _`) or precedes (`_ word`) a word inside a sentence."""

    def write(self, candidates: Iterable[Words], anchors: Sequence[str], lang: str) -> list[str]:
        """An anchor keeps its own punctuation, and lends it to the others."""
        parsed = [_parse(anchor, lang) for anchor in anchors]
        own = {each.words: lower(anchor, lang) for each, anchor in zip(parsed[::-1], anchors[::-1], strict=True)}
        return [own.get(words) or self._write(words, parsed, lang) for words in candidates]

    def _write(self, words: Words, anchors: Sequence[_Parsed], lang: str) -> str:
        model = max(anchors, key=lambda anchor: len(anchor.spelled.keys() & words))
        spelled, between, after = model.spelled, model.between, model.after
        space = " " if language(lang).spaced else ""
        text = model.marks[0] + (spelled.get(words[0]) or self._spell(words[0]))
        for first, second in pairwise(words):
            usual = self.marks.get(f"_ {second}") or self.marks.get(f"{first} _", "")
            lent = after.get(first, usual)
            if lent.isspace() and second not in model.words and self.marks.get(f"{second} _") == lent:
                lent = ""  # The new word ends the clause, as แล้ว does in ใช่แล้ว.
            mark = between.get((first, second), lent)
            text += _parting(mark) + space + (spelled.get(second) or self._spell(second))
        written = unicodedata.normalize("NFC", text + _parting(model.marks[-1], keep=model.marks[0]))
        plain = to_text(words, lang)
        return written if "".join(match_key(written).split()) == "".join(plain.split()) else plain

    def _spell(self, word: str) -> str:
        return self.spellings.get(word) or word[:-_TAIL] + self.spellings.get("*" + word[-_TAIL:], word[-_TAIL:])


def learn_punctuation(texts: Iterable[str], lang: str) -> Punctuation:
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    marks: dict[str, Counter[str]] = defaultdict(Counter)
    for text in texts:
        parsed = _parse(text, lang)
        for word, spelling in zip(parsed.words, parsed.spellings, strict=True):
            spellings[word][spelling] += 1
        for (first, second), mark in zip(pairwise(parsed.words), parsed.marks[1:], strict=False):
            marks[f"{first} _"][mark] += 1
            marks[f"_ {second}"][mark] += 1
    usual = {word: found.most_common(1)[0][0] for word, found in spellings.items()}
    tails: dict[str, Counter[str]] = defaultdict(Counter)
    for word, spelling in usual.items():
        head = word[:-_TAIL]
        tails["*" + word[-_TAIL:]][spelling[len(head) :] if spelling.startswith(head) else word[-_TAIL:]] += 1
    by_tail = Punctuation({tail: found for tail, found in _majorities(tails).items() if found != tail[1:]}, {})
    exceptions = {word: spelling for word, spelling in usual.items() if by_tail._spell(word) != spelling}
    return Punctuation(by_tail.spellings | exceptions, {key: mark for key, mark in _majorities(marks).items() if mark})


def _majorities(counts: dict[str, Counter[str]]) -> dict[str, str]:
    commonest = ((key, *found.most_common(1)[0], found.total()) for key, found in counts.items())
    return {key: value for key, value, count, total in commonest if count > 2 and count > 0.6 * total}


@cache
def _parting(mark: str, keep: str = "") -> str:
    """Quotes and brackets come in pairs, which an edit may have parted, so they go unless the sentence opens one."""
    kept = "".join(c for c in mark if keep or (unicodedata.category(c) in ("Po", "Zs") and c not in "\"'"))
    return kept if kept == mark else kept.strip()


def _parse(text: str, lang: str) -> _Parsed:
    words = to_words(text, lang)
    letters = unicodedata.normalize("NFD", lower(text, lang))
    places = [place for place, c in enumerate(letters) if not c.isspace() and unicodedata.category(c)[0] != "P"]
    spellings: list[str] = []
    marks: list[str] = []
    used = end = 0
    for word in words:
        start = places[used]
        marks.append(_mark(letters[end:start], lang) if marks else letters[:start].lstrip())
        used += len(word)
        end = places[used - 1] + 1
        spellings.append(letters[start:end])
    return _Parsed(words, spellings, [*marks, letters[end:].rstrip()])


def _mark(between: str, lang: str) -> str:
    """With the space that French puts before `?`, or Thai between clauses, but not the one that parts all words."""
    return between.rstrip() if language(lang).spaced else between
