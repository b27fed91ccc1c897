"""The frame of an English prompt: its tense, its sentence type and its polarity."""

import re
from typing import NamedTuple

from manyways.answers.match import match_key
from manyways.text.languages import language

VALUES = {
    "tense": ("past", "present", "future"),
    "type": ("question", "command", "statement"),
    "polarity": ("negative", "affirmative"),
}


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(words.split())})\b")


_FUTURE = _any_of(r"will wont shall (?:i|you|he|she|it|they|that)ll going\sto(?!\s(?:the|an?|my|school|work|bed)\b)")
_PAST_AUXILIARY = _any_of("was were did had wasnt werent didnt hadnt")
_PRESENT_AUXILIARY = _any_of(
    "am is are do does can must im isnt arent dont doesnt cant cannot (?:you|they)re (?:he|she|it|that)s"
)
_UNCLEAR = _any_of(
    "would could should might wouldnt couldnt shouldnt if wish been (?:i|you|we|they)ve put read cut hit let set"
)
_PERFECT = _any_of("have has havent hasnt")
_PAST_VERB = _any_of(
    r"\w\w+(?<!e)ed went came saw took gave made got said told thought bought brought ate drank slept wrote spoke ran "
    "found knew met lost won sold sent paid felt heard began broke fell forgot understood sang swam drove flew wore "
    "taught caught built spent stood sat woke chose became kept threw stole grew drew"
)
_QUESTION = re.compile(
    r"^(?:wh(?:at|o|ere|en|y|ich|ose)s?|hows?"
    r"|(?:do|does|did|is|are|was|were|can|could|will|would) (?:i|you|he|she|it|we|they|there))\b"
)
_COMMAND = _any_of(
    "please lets dont do go come give take tell open close put bring show look listen wait stop call help turn play "
    "set eat drink read write speak make find send add be try"
)
_TAG = re.compile(r",\s*\w+n['’]t \w+\s*\?")


class Frame(NamedTuple):
    """None stands for what cannot be told."""

    tense: str | None
    type: str | None
    polarity: str | None


def count_negations(key: str, lang: str) -> int | None:
    """None for a language whose negations are not listed."""
    pattern = language(lang).negation
    return len(re.findall(pattern, key)) if pattern else None


def count_denials(key: str, lang: str) -> int:
    pattern = language(lang).denial
    return len(re.findall(pattern, key)) if pattern else 0


def negations_of_prompt(prompt: str, lang: str) -> int | None:
    """A question tag, as in `isn't it?`, denies nothing."""
    return count_negations(match_key(_TAG.sub("", prompt)), lang)


def frame_of(prompt: str, lang: str) -> Frame:
    negations, is_asked = negations_of_prompt(prompt, lang), bool(re.search("[?？؟]", prompt))
    polarity = None if negations is None else "negative" if negations else "affirmative"
    if lang != "en":
        return Frame(None, "question" if is_asked else "statement", polarity)
    key = match_key(prompt)
    is_asked = is_asked or (not prompt.rstrip().endswith((".", "!")) and bool(_QUESTION.match(key)))
    kind = "question" if is_asked else "command" if _COMMAND.match(key) or "please" in key else "statement"
    return Frame(None if kind == "command" else _tense(key), kind, polarity)


def _tense(key: str) -> str | None:
    future, past, present = _FUTURE.search(key), _PAST_AUXILIARY.search(key), _PRESENT_AUXILIARY.search(key)
    verb = _PAST_VERB.search(key)
    if _UNCLEAR.search(key) or (past and (future or present)) or (verb and (future or present or _PERFECT.search(key))):
        return None
    return "future" if future else "past" if past or verb else "present"
