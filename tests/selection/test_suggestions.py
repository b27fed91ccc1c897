"""In the made-up course every verb also has a synonym that no rule could guess, and that only a reply knows."""

import pytest
from rig.made_up_course import NEW, TRAIN, choose, first_answer, learn, reply, synonym, with_sources, with_synonym
from rig.recorder import Recorder

from manyways.answers.metric import score_sets
from manyways.formats.spellings import spell_reply
from manyways.selection.selector import Request
from manyways.selection.storage import load_selector, save_selector

SETTINGS = with_sources("phrases", "affixes", "suggestions")
GOLD, NEW_GOLD = list(map(with_synonym, TRAIN)), list(map(with_synonym, NEW))


@pytest.fixture(scope="module")
def selector(tmp_path_factory):
    save_selector(learn(GOLD, SETTINGS, replies={e.id: reply(e) for e in GOLD}), folder := tmp_path_factory.mktemp("s"))
    return load_selector(folder)


def f1(sets):
    return score_sets(NEW_GOLD, sets).weighted_macro_f1


def test_replies_and_the_courses_habits_together_beat_either(selector):
    together = choose(selector, [Request(first_answer(each), reply(each)) for each in NEW])
    alone = [each.with_texts([s.text for s in spell_reply(reply(each)["chat"], 9).spellings]) for each in NEW]
    assert selector.suggestion_sources == ("chat",)
    assert f1(together) > 0.15 + max(f1(alone), f1(choose(selector, map(first_answer, NEW))))
    assert f"miao {synonym(NEW[1])}amo." in together[1].texts
    assert not any(text.startswith("zo") for each in together for text in each.texts)


def test_it_keeps_what_each_source_reached_on_folds(selector):
    measures = selector.assisted.measures
    # A reply spells out two accepted answers, and the anchor is one of them.
    assert 0 < measures["source_recall/suggestions/chat"] <= measures["source_recall/anchor"]
    assert 0 < measures["source_only_recall/suggestions"] <= measures["source_recall/suggestions"] < 0.5
    assert measures["source_recall/phrases"] + measures["source_recall/anchor"] < measures["shortlist_recall"]


def test_with_no_reply_it_answers_exactly_as_a_model_that_never_had_any(selector):
    prompts = list(map(first_answer, NEW))
    assert choose(selector, prompts) == choose(learn(GOLD, with_sources("phrases", "affixes")), prompts)


@pytest.mark.parametrize("patterns", [["I cannot help with that"], ["[unclosed"], ["?!"], []])
def test_a_reply_that_is_no_translation_changes_nothing(selector, patterns):
    prompt = first_answer(NEW[0])
    assert choose(selector, [Request(prompt, {"chat": patterns})]) == choose(selector, [prompt])


def test_a_reply_stands_in_for_the_anchor_and_is_judged(selector):
    sets = choose(selector, [Request(each.with_texts([]), reply(each)) for each in NEW])
    assert f1(sets) > 0.7
    assert all(answer.text.endswith(".") and answer.probability < 1 for answer in sets[0].answers)


def test_a_source_that_does_not_help_is_left_out():
    progress, replies = Recorder(), {each.id: {"chat": ["qqq www"]} for each in TRAIN[:12]}
    assert learn(TRAIN[:12], SETTINGS, progress, replies).assisted is None
    assert "did not help" in progress.warnings[0]


def test_a_source_whose_training_replies_were_all_dropped_may_still_reply():
    learned = learn(GOLD, SETTINGS, replies={each.id: reply(each) | {"poor": ["qqq www"]} for each in GOLD})
    assert learned.assisted
    (chosen,) = choose(learned, [Request(first_answer(NEW[1]), reply(NEW[1], "poor"))])
    assert "ka miao plonas." in chosen.texts


def test_a_reply_that_agrees_only_with_another_does_not_stop_the_learning():
    def unlike_the_anchor(each):
        return dict.fromkeys(("one", "other"), (f"{synonym(each)}as",))

    assert learn(GOLD, SETTINGS, replies={each.id: unlike_the_anchor(each) for each in GOLD}).suggestion_sources


def test_spellings_come_likeliest_first_however_many_a_pattern_holds():
    spellings, unreadable = spell_reply(["[a/b] [/c] d", "]", "e"], 10)
    assert [each.text for each in spellings] == ["a d", "a c d", "b d", "e", "b c d"]
    assert unreadable == 1
    assert sum(each.chance for each in spellings) == pytest.approx(1)
    assert len(spell_reply(["[a/b/c/d]" * 40], 50).spellings) == 50
