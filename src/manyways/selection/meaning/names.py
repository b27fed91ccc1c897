"""The names of a prompt, and the words that render each in a translation."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import cache, cached_property
from typing import Any

import icu

from manyways.selection.sentences.words import Words, shared_prefix, to_words
from manyways.selection.statistics.evidence import Evidence
from manyways.text.languages import language

_SOUNDS = str.maketrans("bfvdgcqzjr", "ppptkkkssl", "aeiouyhw")
_SPELLED_SOUNDS = (("ph", "f"), ("sh", "s"), ("x", "ks"), (r"c(?=[eiy])", "s"), (r"r(?![aeiouy])", ""))
_ALIKE = 0.75
_ROOT_LETTERS = 4
_STRONG_LINK = 0.25
_COMMON_SHARE = 0.02


@dataclass(frozen=True)
class Name:
    evidence: Evidence
    place: int | None
    """Among the prompt's words. None for a name that only the anchor shows to be one."""
    spelled: str
    roots: list[str] = field(default_factory=list)
    """How the anchors' renderings of it begin."""
    offered: frozenset[str] = frozenset()
    """Its other forms in the replies."""

    def with_forms_in(self, suggested: Collection[Words]) -> "Name":
        """Such as `José` for `Joseph`: a rare word with the same first sound, which a reply puts in its very place."""
        is_own, onset = cache(self.is_rendered_by), _consonants(self.spelled)[:1]
        slots = [((words[:at], words[at + 1 :]), word) for words in suggested for at, word in enumerate(words)]
        own = {around for around, word in slots if is_own(word)}
        rivals = {word for around, word in slots if around in own and not self._is_common(word)}
        return replace(self, offered=frozenset(word for word in rivals if _consonants(_romanised(word))[:1] == onset))

    def is_rendered_by(self, word: str) -> bool:
        if word in self.offered:
            return True
        if (any(map(word.startswith, self.roots)) or self.sounds_like(word)) and not self._only_begins_alike(word):
            return True
        if self.place is None or not self.is_linked_to(word):
            return False
        # Parallel text swaps one name for another, and ties `Peter` to `petal`. A course's sets do not, though
        # any one of them may hold its author's whim.
        attested = self.evidence.accepted(word) & self.evidence.course.prompt.get(self.spelled, 0)
        return self.is_translated or self.is_abbreviated or attested.bit_count() > 1

    @cached_property
    def is_translated(self) -> bool:
        """As `Germany` is by `독일`."""
        return not any(map(self.sounds_like, self.evidence.anchor_words))

    @cached_property
    def is_abbreviated(self) -> bool:
        """As `TV` is, which a translation may spell out."""
        written, capitals = self.evidence.case.written, self.spelled.upper()
        texts = (text for text in (written.prompt, *written.texts) if not text.isupper())
        return capitals.isupper() and any(capitals in text for text in texts)

    def _only_begins_alike(self, word: str) -> bool:
        """As `Martin` does for `Martha`, where an anchor spells the name out. Its last letter may be inflected."""
        whole = _plain(self.spelled)[:-1]
        if not _is_latin(word) or _plain(word).startswith(whole):
            return False
        return any(_plain(each).startswith(whole) for each in self.evidence.anchor_words)

    def is_linked_to(self, word: str) -> bool:
        links = self.evidence.links(word)
        return self.place is not None and links[self.place] == max(links) >= _STRONG_LINK

    def sounds_like(self, word: str) -> bool:
        if word.startswith(self.spelled) and (len(self.spelled) >= _ROOT_LETTERS or word == self.spelled):
            return True
        if self._is_common(word):
            return False
        if _is_latin(word):
            return shared_prefix(_plain(word), _plain(self.spelled)) >= min(len(self.spelled), _ROOT_LETTERS)
        own, heard = _consonants(self.spelled), _consonants(_romanised(word))
        if len(own) < 2:
            return _romanised(word)[:2] == _plain(self.spelled)[:2]
        beginnings = (heard[:length] for length in range(max(2, len(own) - 1), len(own) + 2))
        return own[0] == heard[:1] and any(SequenceMatcher(None, own, b).ratio() >= _ALIKE for b in beginnings)

    def _is_common(self, word: str) -> bool:
        """A word that the course also uses where the name is absent is some other word."""
        evidence = self.evidence
        with_name = 0 if self.place is None else evidence.prompt_sets[self.place]
        elsewhere = evidence.accepted(evidence.forms.stem(word)) & ~with_name
        return elsewhere.bit_count() > max(1, _COMMON_SHARE * evidence.course.size)


def find_names(evidence: Evidence) -> list[Name]:
    """Those that every anchor renders."""
    written, reader = evidence.case.written, evidence.statistics.reader
    prompt, anchors = evidence.case.prompt, evidence.case.anchors
    inside, opening = _capitalised(written.prompt, reader.source_lang)
    common = language(reader.source_lang).common_words
    names = []
    for place, word in enumerate(prompt):
        spelled = next((each for each in (*inside, *opening) if word in (each, each + "s")), None)
        if spelled and spelled not in common and (name := _rendered(Name(evidence, place, spelled), spelled in inside)):
            names.append(name)
    # A lower-cased prompt shows no names, but its anchor may. German capitalises every noun, so it must sound alike.
    for word in _capitalised(written.texts[0], reader.lang)[0]:
        if not any(name.is_rendered_by(word) for name in names):
            candidates = (Name(evidence, place, each) for place, each in enumerate(prompt) if each not in common)
            if name := next((each for each in candidates if each.sounds_like(word)), None):
                name.roots.append(word[:_ROOT_LETTERS])
                names.append(name)
    return [name for name in names if all(any(map(name.is_rendered_by, anchor)) for anchor in anchors)]


def _rendered(name: Name, is_certain: bool) -> Name | None:
    """With its roots. A word that opens the sentence is a name only if the anchor says it alike."""
    evidence, words = name.evidence, list(name.evidence.anchor_words)
    found = list(filter(name.sounds_like, words))
    if is_certain:
        found = found or list(filter(name.is_linked_to, words))
        unknown = [word for word in words if not evidence.corpus.grams.get(evidence.forms.stem(word))]
        found = found or (unknown if len(unknown) == 1 else [])
    name.roots.extend(
        evidence.forms.split(word)[0][: 2 * _ROOT_LETTERS if not _is_latin(word) else _ROOT_LETTERS] for word in found
    )
    return name if found else None


def _capitalised(text: str, lang: str) -> tuple[Words, Words]:
    """The words with a capital inside a sentence, and those that open one. A text in capitals has none."""
    inside: list[str] = []
    opening: list[str] = []
    for found in re.finditer(r"(^\W*|[.!?:\"“]\s*)?\b([^\W\d_]{2,})", text if not text.isupper() else ""):
        if found[2][0].isupper():
            (inside if found[1] is None else opening).extend(to_words(found[2], lang)[:1])
    return tuple(inside), tuple(opening)


def _is_latin(word: str) -> bool:
    return unicodedata.name(word[0], "").startswith("LATIN")


def _plain(word: str) -> str:
    return "".join(letter for letter in word if not unicodedata.combining(letter))


def _consonants(word: str) -> str:
    """Those that survive borrowing, with alike ones merged."""
    for spelling, sound in _SPELLED_SOUNDS:
        word = re.sub(spelling, sound, _plain(word))
    return re.sub(r"(.)\1+", r"\1", re.sub("[^a-z]", "", word.translate(_SOUNDS)))


def _romanised(word: str) -> str:
    return _plain(unicodedata.normalize("NFD", _transliterator().transliterate(unicodedata.normalize("NFC", word))))


@cache
def _transliterator() -> Any:
    return icu.Transliterator.createInstance("Any-Latin")
