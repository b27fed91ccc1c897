"""The `assisted` recipe, from a data folder to `generate`, on the made-up course."""

import json
import shutil
from dataclasses import replace

import pytest
from rig.chat_stand_in import asked_in, chat_server, completion, examples_in
from rig.made_up_course import NEW, NO_VERB_TWICE, answer_set, first_answer, reply, synonym, with_synonym
from walking import walk

from manyways.answers.metric import score_sets
from manyways.answers.staple import write_gold, write_sets
from manyways.formats.reading import Reader
from manyways.selection.storage import load_selector
from manyways.steps.data.sets_folder import SetsFolder

DEV = [answer_set(noun, "dances", "bukon") for noun in ("dog", "cat", "bird")]


def write_replies(path, sets, source="core"):
    lines = ({"id": e.id, "prompt": e.prompt, "source": source, "patterns": reply(e)["chat"]} for e in sets)
    path.write_text("\n".join(map(json.dumps, lines)))
    return path


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    data = tmp_path_factory.mktemp("course")
    write_gold(data / "train.gold.txt", map(with_synonym, NO_VERB_TWICE))
    write_gold(data / "dev.gold.txt", map(with_synonym, DEV))
    write_sets(data / "anchors.txt", map(first_answer, NO_VERB_TWICE + DEV))
    (data / "suggestions").mkdir()
    write_replies(data / "suggestions" / "core.jsonl", NO_VERB_TWICE + DEV)
    changes = ("split.max_prompts=null", "pretrain=null", "stages.translation=null", "stages.rewriting.steps=3")
    return walk("assisted", data, *changes, "ranker.pool_size=40", "ranker.trees=30", lang="eo").outputs


@pytest.fixture
def generate(manyways, outputs, tmp_path):
    def run(*options, anchored=True):
        write_sets(prompts := tmp_path / "prompts.txt", (each.with_texts(each.texts[:anchored]) for each in NEW))
        status, _, err = manyways("generate", outputs["select"], prompts, *options, "-o", tmp_path / "sets.jsonl")
        return err if status else Reader("eo").gold(tmp_path / "sets.jsonl")

    return run


def f1(sets):
    return score_sets(list(map(with_synonym, NEW)), sets).weighted_macro_f1


def test_suggestions_lift_the_sets_with_an_anchor_or_without(generate, tmp_path):
    given = ("--suggestions", write_replies(tmp_path / "replies.jsonl", NEW))
    helped, alone = generate(*given), generate()
    assert f1(helped) > f1(alone) + 0.2
    assert f1(generate(*given, anchored=False)) > f1(alone) + 0.1
    assert f"miao {synonym(NEW[1])}as." in map(str.lower, helped[1].texts)
    assert not any(text.lower().startswith("zo") for each in helped for text in each.texts)


def test_the_ranker_learns_from_tune_with_its_replies_and_never_from_dev(outputs):
    selector, tune = load_selector(outputs["select"] / "selector"), SetsFolder(outputs["split"]).gold("tune")
    assert {" ".join(prompt) + "." for prompt in selector.scored} == {each.prompt for each in tune}
    with_replies = selector.sources["suggestions"].records["core"].offered[""]
    assert with_replies.bit_count() == selector.statistics.course.size == len(NO_VERB_TWICE)
    assert "bukonas" not in selector.statistics.course.accepted


@pytest.mark.parametrize(("share", "learned"), [(0, 0), (1, 1)])
def test_of_a_repeated_tune_prompt_the_ranker_learns_one_set_at_most(outputs, manyways, tmp_path, share, learned):
    sets = SetsFolder(shutil.copytree(outputs["split"], tmp_path / "sets", copy_function=shutil.copyfile))
    tune = sets.gold("tune")[0]
    write_gold(sets.path / "tune.gold.txt", [tune, replace(tune, id="prompt_twin")])
    inputs = ("--model", outputs["finetune-rewriting"], "--sets", sets.path, "--out", tmp_path / "out")
    quick = ("sources=[phrases]", "trees=3", "joint_epochs=0", f"tune_learned={share}")
    assert manyways("step", "rank", "--lang=eo", *inputs, *(f"--set={each}" for each in quick))[0] == 0
    assert load_selector(tmp_path / "out" / "selector").statistics.course.size == len(sets.gold("train")) + learned


def test_a_source_that_the_model_does_not_know_is_used_only_on_the_users_word(generate, tmp_path):
    other = write_replies(tmp_path / "other.jsonl", NEW, "other")
    assert "learned with 'core'" in generate("--suggestions", other)
    known = write_replies(tmp_path / "replies.jsonl", NEW)
    assert generate("--suggestions", f"core={other}") == generate("--suggestions", known)


def test_a_server_is_shown_the_courses_sets_and_its_replies_serve_as_a_file_would(generate, tmp_path):
    patterns = {each.prompt: reply(each)["chat"][:1] for each in NEW}
    with chat_server() as server:
        server.reply = lambda request: completion(
            json.dumps({label: patterns[each["sentence"]] for label, each in asked_in(request).items()})
        )
        asked = generate("--from", server.url)
    assert asked == generate("--suggestions", write_replies(tmp_path / "replies.jsonl", NEW))
    shown = {each["sentence"] for each in examples_in(server.requests[0])}
    assert shown
    assert shown <= {each.prompt for each in NO_VERB_TWICE}
