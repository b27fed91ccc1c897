import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from rig.made_up_course import NEW, NO_VERB_TWICE, SETTINGS, TRAIN, choose, first_answer, learn, network, with_sources
from rig.recorder import Recorder

from manyways.answers.match import match_key
from manyways.answers.metric import score_sets
from manyways.answers.sets import Answer, AnswerSet
from manyways.errors import UserError
from manyways.orchestration.recipes.recipe_file import load_recipe
from manyways.selection import sources
from manyways.selection.features.columns import Columns
from manyways.selection.learning import TrainingData, learn_selector
from manyways.selection.ranking.ranker import candidate_rows
from manyways.selection.selector import Request
from manyways.selection.sources.base import Resources
from manyways.selection.statistics.counts import count_statistics
from manyways.selection.statistics.evidence import Evidence
from manyways.selection.storage import load_selector, save_selector

TOY_SOURCE = """
from manyways.selection.features.columns import Columns
from manyways.selection.sources.base import Advice, Source


class MirrorAdvice(Advice):
    def replacements(self, old):
        return [old[0][::-1]] if len(old) == 1 else []

    def describe_words(self, words):
        return Columns.of(is_mirrored=[word[::-1] in self.evidence.anchor_words for word in words])


class MirrorSource(Source):
    advice = MirrorAdvice
"""


@pytest.fixture(scope="module")
def selector():
    return learn()


def test_synonyms_endings_and_omissions_combine_on_a_verb_never_seen(selector):
    sets = choose(selector, list(map(first_answer, NEW)))
    assert score_sets(NEW, sets).weighted_macro_f1 > 0.9
    assert "barko plonamo." in sets[0].texts
    assert sets[1].texts[0] == "ka miao plonas."
    for each in sets:
        assert each.weights == sorted(each.weights, reverse=True)
        assert sum(each.weights) == pytest.approx(1)
        assert all(0 < answer.probability <= 1 for answer in each.answers)


def test_a_source_that_is_switched_off_proposes_nothing():
    without = learn(settings=with_sources("phrases"))
    ((_, ranking),) = without.rank([Request(first_answer(NEW[0]))], Resources(network, Recorder()))
    assert ("ka", "barko", "plonas") in ranking.candidates
    assert not any("plonamo" in words for words in ranking.candidates)


def test_a_training_prompt_cannot_see_its_own_set():
    secret = AnswerSet("prompt_secret", "the secret", (Answer("ka zzyx", 0.5), Answer("ka qwop", 0.5)))
    statistics = learn([secret, *TRAIN[:5]]).statistics
    case = statistics.reader.read(first_answer(secret))
    assert Evidence(statistics, case).accepted("qwop")
    assert not Evidence(statistics, replace(case, own=0)).accepted("qwop")


def test_a_set_that_is_scored_on_teaches_other_prompts_and_never_its_own(tmp_path):
    """One set alone calls the dog `zzyx`."""
    tune = TRAIN[0].with_texts([*TRAIN[0].texts, *(text.replace("rufo", "zzyx") for text in TRAIN[0].texts)])
    save_selector(learn([tune, *TRAIN[1:]], scored=[tune.id]), tmp_path)
    saved = load_selector(tmp_path)

    def is_proposed(selector, prompt):
        ((_, ranking),) = selector.rank([Request(first_answer(prompt))], Resources(network, Recorder()))
        return any("zzyx" in words for words in ranking.candidates)

    assert is_proposed(saved, NEW[0])
    assert not is_proposed(saved, replace(tune, id="renamed", prompt=tune.prompt.upper()))
    assert is_proposed(replace(saved, scored={}), tune)


def test_a_prompt_that_is_scored_on_gets_the_ranking_that_it_had_on_folds():
    selector = learn(NO_VERB_TWICE, with_sources("phrases"), scored=[each.id for each in NO_VERB_TWICE])
    sets = choose(selector, list(map(first_answer, NO_VERB_TWICE)), judge_anchors=True)
    assert score_sets(NO_VERB_TWICE, sets).weighted_macro_f1 == pytest.approx(selector.plain.measures["folds_f1"])
    assert selector.plain.measures["folds_f1"] < 0.9


def test_a_selector_opens_from_the_format_that_had_not_learned_from_tune(selector, tmp_path):
    save_selector(selector, tmp_path)
    card = json.loads((tmp_path / "selector.json").read_text())
    del card["scored"]
    (tmp_path / "selector.json").write_text(json.dumps(card | {"format_version": 4}))
    prompts = list(map(first_answer, NEW))
    assert choose(load_selector(tmp_path), prompts) == choose(selector, prompts)


def test_every_anchor_of_a_partial_list_is_kept_and_used(selector):
    given = [f"odd {a}{b}!" for a in "abcdef" for b in "abcdef"][:35]
    prompt = NEW[0].with_texts(["Ka rufo plonas.", "ka rufo vimas.", *given])
    (chosen,) = choose(selector, [prompt], lean=1)
    certain = {answer.text for answer in chosen.answers if answer.probability == 1}
    assert certain == {text.lower() for text in prompt.texts}
    (chosen,) = choose(selector, [prompt.with_texts(prompt.texts[:2])])
    assert {"ka barko plonas.", "ka barko vimamo."} <= set(chosen.texts)


def test_odd_prompts_keep_their_places(selector):
    prompts = [
        AnswerSet("prompt_1", "the dog swims."),
        AnswerSet("prompt_2", "the dog swims.", (Answer("..."),)),
        AnswerSet("prompt_3", "?!", (Answer("a"),)),
        AnswerSet("prompt_4", "the dog " * 12, (Answer("ka rufo " * 12),)),
    ]
    sets = choose(selector, prompts)
    assert [each.id for each in sets] == [each.id for each in prompts]
    assert [bool(each.answers) for each in sets] == [False, False, True, True]
    assert len(set(map(match_key, sets[3].texts))) == len(sets[3].texts)


@pytest.mark.parametrize("answers", [1, 4])
def test_three_unweighted_sets_with_no_anchors_and_no_parallel_text_are_enough(answers):
    gold = [each.with_texts(each.texts[:answers]) for each in TRAIN[:3]]
    progress = Recorder()
    small = learn_selector(TrainingData("en", "eo", gold), SETTINGS, Resources(network, progress))
    assert "ka rufo plonas." in choose(small, [first_answer(NEW[0])])[0].texts
    assert any("hold_aside" in warning for warning in progress.warnings)
    with pytest.raises(UserError, match=r"at least 3 answer sets.*manyways suggest"):
        learn(gold[:2])


def test_a_saved_selector_can_move_and_gives_the_same_sets(selector, tmp_path):
    save_selector(selector, tmp_path / "here")
    moved = (tmp_path / "here").rename(tmp_path / "there")
    prompts = list(map(first_answer, NEW))
    assert choose(load_selector(moved), prompts) == choose(selector, prompts)

    (moved / "selector.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(UserError, match="format version 99"):
        load_selector(moved)
    (moved / "trees.json.gz").write_bytes((moved / "trees.json.gz").read_bytes()[:100])
    with pytest.raises(UserError, match="incomplete or damaged"):
        load_selector(moved)


def test_another_process_learns_the_same_bytes(selector, tmp_path):
    """Sets of strings are ordered differently in each process."""
    save_selector(selector, tmp_path / "ours")
    here = Path(__file__).parent
    code = "import sys, test_selector as t; t.save_selector(t.learn(), t.Path(sys.argv[1]))"
    paths = os.pathsep.join(map(str, (here, here.parent, here.parents[1] / "src")))
    subprocess.run(
        [sys.executable, "-c", code, tmp_path / "theirs"], env=os.environ | {"PYTHONPATH": paths}, check=True
    )
    for file in (tmp_path / "ours").iterdir():
        assert file.read_bytes() == (tmp_path / "theirs" / file.name).read_bytes(), file.name


def test_a_new_source_is_one_file_and_one_recipe_line(tmp_path, monkeypatch):
    (tmp_path / "mirror.py").write_text(TOY_SOURCE)
    (tmp_path / "mine.yaml").write_text("extends: best\nranker: {sources: [phrases, mirror]}\n")
    with pytest.raises(UserError, match="there is no source 'mirror'"):
        load_recipe(str(tmp_path / "mine.yaml"), "eo", "tiny")
    monkeypatch.setattr(sources, "__path__", [*sources.__path__, str(tmp_path)])
    listed = load_recipe(str(tmp_path / "mine.yaml"), "eo", "tiny").recipe.ranker.sources

    def mirrored(each):
        *head, verb = each.texts[0].rstrip(".").split()
        return each.with_texts([each.texts[0], " ".join([*head, verb[::-1]])])

    gold, prompt = list(map(mirrored, NO_VERB_TWICE)), first_answer(NEW[0])
    assert "ka rufo sanolp." not in choose(learn(gold, with_sources("phrases")), [prompt], lean=1)[0].texts
    save_selector(learn(gold, with_sources(*listed)), tmp_path / "selector")
    saved = load_selector(tmp_path / "selector")
    assert "ka rufo sanolp." in choose(saved, [prompt], lean=1)[0].texts
    assert "mirror.is_mirrored" in saved.plain.ranker.words.acceptance.features


def test_a_teachers_anchor_is_kept_with_a_real_weight_and_a_machines_is_judged(selector):
    prompt = NEW[0].with_texts(["ka miao plonas."])
    kept = {answer.text: answer for answer in choose(selector, [prompt])[0].answers}["ka miao plonas."]
    assert kept.probability == 1
    assert kept.weight > 0.01
    assert all(answer.probability < 1 for answer in choose(selector, [prompt], judge_anchors=True)[0].answers)


def test_what_was_struck_is_neither_chosen_nor_offered(selector):
    (chosen,) = choose(selector, [replace(first_answer(NEW[0]), struck=("Barko plonamo.",))])
    offered = [answer.text for answer in chosen.reserve]
    assert offered
    assert not set(offered) & set(chosen.texts)
    assert "barko plonamo." not in [*chosen.texts, *offered]


def test_a_struck_answer_is_always_shown_to_the_ranker_as_wrong_and_counts_more_than_a_missing_one():
    gold = [replace(TRAIN[0], struck=("Ka miao namas!",)), *TRAIN[1:3]]
    example = count_statistics(gold, [], [], "en", "eo", respacing=False)[1][0]
    candidates = [("ka", "rufo", "namas"), ("ka", "glub", "namas"), ("ka", "miao", "namas")]
    rows = candidate_rows(example, candidates, Columns.of(place=[0, 1, 10**6]))
    assert (rows.labels >= 0).tolist() == [True, False, False]
    assert rows.weights.tolist() == [1, 1, 3]


def test_one_core_and_two_give_the_same_sets(selector, monkeypatch):
    prompts = list(map(first_answer, NEW))
    monkeypatch.setattr("loky.cpu_count", lambda: 2)
    on_two = choose(selector, prompts)
    monkeypatch.setattr("loky.cpu_count", lambda: 1)
    assert choose(selector, prompts) == on_two
