"""A made-up language: `the dog eats` is `ka NOUN VERBs`, where `ka` may go, and the verb may end in `-mo` instead."""

import string
from dataclasses import replace
from functools import cache
from itertools import product

from toys import toy_model, transformer

from manyways.answers.sets import Answer, AnswerSet
from manyways.search.settings import Search
from manyways.seeds import derive_seed
from manyways.selection.learning import TrainingData, learn_selector
from manyways.selection.selector import Request
from manyways.selection.settings import SelectionSettings
from manyways.selection.sources.base import Resources
from rig.recorder import Recorder

NOUNS = {"dog": ["rufo", "barko"], "cat": ["miao"], "bird": ["pipa", "flatu"], "fish": ["glub"], "cow": ["muna"]}
VERBS = {"eats": "nam", "runs": "tip", "sleeps": "zur", "sings": "lal", "falls": "bum", "waits": "hon", "jumps": "hop"}
SETTINGS = SelectionSettings(pool_size=40, shortlist=30, trees=30, searches=(Search(beam=2),), rescored=10)


def answer_set(noun, verb, root):
    choices = product([("ka ", 0.7), ("", 0.3)], NOUNS[noun], [("as", 0.8), ("amo", 0.2)])
    answers = (Answer(f"{the}{word} {root}{end}.", a * b) for (the, a), word, (end, b) in choices)
    return AnswerSet(f"prompt_{noun}_{verb}", f"the {noun} {verb}.", tuple(answers))


def first_answer(gold):
    return gold.with_texts(gold.texts[:1])


TRAIN = [answer_set(noun, verb, root) for noun in NOUNS for verb, root in VERBS.items()]
TRAIN += [answer_set(noun, f"{c}{noun}s", f"{c}e{noun[::-1]}") for noun in NOUNS for c in "dv"]  # Verbs seen once.
NO_VERB_TWICE = [answer_set(noun, f"{c}{noun}s", f"{c}e{noun[::-1]}on") for noun in NOUNS for c in "bdfghklmnprt"]
NEW = [answer_set(noun, "swims", "plon") for noun in NOUNS]


def synonym(each):
    """A second verb that no rule could guess, and that only a reply knows."""
    return "".join("bdfgklmn"[derive_seed(each.id, place) % 8] + "i" for place in range(3))


def with_synonym(each):
    return each.with_texts(
        [*each.texts, *(f"{t.rsplit(' ', 1)[0]} {synonym(each)}{'amo' if 'mo.' in t else 'as'}." for t in each.texts)]
    )


def reply(each, source="chat"):
    """It knows neither `-amo` nor that `ka` may go, and offers `zo`, which the course never takes."""
    _, noun, verb = each.texts[0].rstrip(".").split()
    return {source: [f"[ka/zo] {noun} [{verb}/{synonym(each)}as]", "ka [unclosed"]}


@cache
def network():
    model = toy_model(transformer(encoder_layers=1, decoder_layers=1), pieces=string.ascii_lowercase + " .,?!")
    return replace(model, card=model.card.model_copy(update={"target_lang": "eo", "reads_anchor": True}))


def with_sources(*sources):
    return SelectionSettings(**SETTINGS.model_dump() | {"sources": sources})


def learn(gold=TRAIN, settings=SETTINGS, progress=None, replies=None, scored=()):
    pairs = [(each.prompt + " now", each.texts[0]) for each in gold]
    data = TrainingData("en", "eo", gold, list(map(first_answer, gold)), pairs, replies or {}, frozenset(scored))
    held_aside = frozenset(each.id for each in gold[::3])
    return learn_selector(data, settings, Resources(network, progress or Recorder(), held_aside))


def choose(selector, prompts, **options):
    return selector.choose(
        [each if isinstance(each, Request) else Request(each) for each in prompts], network, **options
    )
