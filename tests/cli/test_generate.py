import json
import shutil
import subprocess
import sys
import unicodedata
from dataclasses import astuple
from importlib.metadata import version

import pytest
from rig.chat_stand_in import asked_in, chat_server, completion
from walking import walk

import manyways as api
from manyways.answers.match import match_key
from manyways.answers.staple import write_gold
from manyways.generation.translation_trial import TranslationTrial, write_trial
from manyways.models.layout import ANCHOR_MODEL, read_card, seal

NAMES = ["Tom", "Ana", "Rui", "Eva", "Leo", "Bia"]
CITIES = ["Paris", "Roma", "Lima", "Évora", "Porto"]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """It has learned to rewrite `X mora em Y.`"""
    data = tmp_path_factory.mktemp("cities")
    sets = [
        api.AnswerSet(f"prompt_{name}{city}", f"{name} lives in {city}.".lower()).with_texts(
            [f"{name} {verb} em {city}.".lower() for verb in ("mora", "vive")]
        )
        for name in NAMES
        for city in CITIES
    ]
    write_gold(data / "train.gold.txt", sets)
    changes = ("split.max_prompts=null", "model.copy_gate=true", "sweep=[{beam: 2}]", "control=null")
    # A moved copy, to show that the folder is self-contained.
    return shutil.copytree(walk("gfconv", data, *changes, lang="pt").outputs["select"], data / "model")


def answers(manyways, model, *arguments):
    status, out, err = manyways("generate", model, *arguments, "--format", "jsonl")
    assert status == 0, err
    return [
        (each["id"], each["prompt"], [a["text"] for a in each["answers"]]) for each in map(json.loads, out.splitlines())
    ]


def test_the_set_of_the_lower_cased_prompt_is_written_with_the_anchors_capitals(manyways, model):
    ((*_, cased),) = answers(manyways, model, "--text", "Tom lives in Paris.", "--anchor", "Tom mora em Paris.")
    ((*_, lower),) = answers(manyways, model, "--text", "tom lives in paris.", "--anchor", "tom mora em paris.")
    assert set(cased) == {"Tom mora em Paris.", "Tom vive em Paris."}
    assert list(map(match_key, cased)) == list(map(match_key, lower))


def test_decomposed_text_gives_the_same_set(manyways, model):
    typed = ["--text", "Eva lives in Évora.", "--anchor", "Eva mora em Évora."]
    composed, decomposed = (
        answers(manyways, model, *(unicodedata.normalize(form, each) for each in typed)) for form in ("NFC", "NFD")
    )
    assert composed == decomposed


def test_a_teachers_translation_stays_with_a_real_weight_and_a_machines_is_judged(manyways, model):
    prompt, anchor = "Tom lives in Paris.", "Paris é o lar do Tom."
    typed = ("--text", prompt, "--anchor", anchor, "--set", "max_length_ratio=0", "--set", "max_length_extra=3")
    flags = (["--judge-anchors"], ["--keep-anchors"], [])
    judged, kept, usual = (answers(manyways, model, *typed, *flag)[0][2] for flag in flags)
    assert usual == kept == [anchor, *judged]
    found = api.Model(model).generate(prompt, anchor, max_length_ratio=0, max_length_extra=3, keep=2)
    assert found.answers[0] == api.Answer(anchor, 0.5, 1)


def test_an_anchor_models_translation_stands_in_and_is_announced(manyways, model, tmp_path):
    translating = shutil.copytree(model, tmp_path / "model")
    seal(shutil.copytree(model, translating / ANCHOR_MODEL), read_card(model).model_copy(update={"translates": True}))
    seal(translating)
    (tmp_path / "unit.csv").write_text(
        "prompt,translation\nTom lives in Roma.,Tom mora em Roma.\nAna lives in Lima.,?\n"
    )
    status, _, err = manyways("generate", translating, tmp_path / "unit.csv")
    assert status == 0
    assert "1 of 2 prompts have no known translation, such as 'Ana lives in Lima.'" in " ".join(err.split())


def test_its_own_translation_stands_in_only_where_its_trial_vouches_for_it(model, tmp_path):
    known = [api.AnswerSet("1", "Ana lives in Lima.").with_texts(["Ana mora em Lima."])] * 20
    write_trial(
        copy := shutil.copytree(model, tmp_path / "model"),
        TranslationTrial.measure([known[0].prompt], known, known, "en"),
    )
    seal(copy, read_card(model).model_copy(update={"translates": True}))
    with pytest.warns(UserWarning, match="no known translation"):
        assert all(answer.probability < 1 for answer in api.Model(copy).generate("Ana lives in Lima.").answers)
    with pytest.raises(api.UserError, match="only 0 prompts with a new word"):
        api.Model(copy).generate("Good night.")


def test_anchors_that_are_numbered_otherwise_find_their_prompts(manyways, model, tmp_path):
    (tmp_path / "unit.csv").write_text("id,prompt\n1,Tom lives in Roma.\n2,Ana lives in Lima.\n")
    rows = "id,prompt,translation\n1,Ana lives in Lima.,Ana mora em Lima.\n2,Tom lives in Roma.,Tom mora em Roma.\n"
    (tmp_path / "anchors.csv").write_text(rows)
    found = answers(manyways, model, tmp_path / "unit.csv", "--anchors", tmp_path / "anchors.csv")
    assert [{text[:3] for text in texts} for *_, texts in found] == [{"Tom"}, {"Ana"}]
    (tmp_path / "anchors.csv").write_text(rows.replace("lives", "sings"))
    assert (
        "none of the prompts"
        in manyways("generate", model, tmp_path / "unit.csv", "--anchors", tmp_path / "anchors.csv")[2]
    )


@pytest.mark.parametrize("flags", [[], ["--judge-anchors"], ["--set", "keep=1"]])
def test_a_second_generate_keeps_a_reviews_corrections(manyways, model, tmp_path, flags):
    (unit := tmp_path / "unit.csv").write_text("prompt,translation\nTom lives in Roma.,Tom mora em Roma.\n")
    accepted, struck = ["Tom vive em Roma.", "O Tom reside em Roma."], "Tom mora em Roma."
    record = {"prompt": "Tom lives in Roma.", "answers": [{"text": text} for text in accepted]}
    (review := tmp_path / "review.jsonl").write_text(json.dumps(record | {"struck": [struck], "added": accepted[1:]}))
    for given in ([review], [unit, "--anchors", review]):
        assert manyways("generate", model, *given, *flags, "-o", tmp_path / "again.jsonl")[0] == 0
        (again,) = api.read(tmp_path / "again.jsonl")
        assert struck in again.struck and struck not in again.texts and accepted[1] in again.texts
        assert sum(again.weights) == pytest.approx(1)


def test_a_suggestion_stands_in_for_a_missing_anchor(manyways, model, tmp_path):
    reply = {
        "id": "9",
        "prompt": "tom lives in Roma",
        "source": "core",
        "patterns": ["[", "Tom [mora/reside] em Roma."],
    }
    (suggested := tmp_path / "a=b.jsonl").write_text(json.dumps(reply))
    ((*_, texts),) = answers(manyways, model, "--text", "Tom lives in Roma.", "--suggestions", suggested)
    assert set(texts) == {"Tom mora em Roma.", "Tom vive em Roma."}
    with pytest.warns(UserWarning) as heard:
        assert api.Model(model).generate("Tom lives in Roma.", suggestions=suggested).texts == texts
    assert "1 suggested patterns could not be read" in str(heard[0].message)
    assert "for none of the prompts" in manyways("generate", model, "--text", "Hi.", "--suggestions", suggested)[2]


def test_a_source_is_asked_once_and_only_for_prompts_without_an_anchor(manyways, model, tmp_path):
    (unit := tmp_path / "unit.csv").write_text(
        "prompt,translation\nTom lives in Roma.,Tom mora em Roma.\nAna lives in Lima.,\n"
    )
    with chat_server() as server:
        server.reply = lambda request: completion(json.dumps(dict.fromkeys(asked_in(request), ("Ana mora em Lima.",))))
        found = answers(manyways, model, unit, "--from", server.url)
        with pytest.warns(UserWarning, match="only stand in for missing anchors"):
            assert api.Model(model).generate_all(api.read(unit), source=server.url)[1].texts == found[1][2]
    assert set(found[1][2]) == {"Ana mora em Lima.", "Ana vive em Lima."}
    assert [each["sentence"] for request in server.requests for each in asked_in(request).values()] == [found[1][1]]


def test_the_mlflow_model_answers_as_the_api_does(model, tmp_path):
    import mlflow.pyfunc
    import pandas as pd

    from manyways.orchestration.pyfunc import write_flavor

    write_flavor(logged := tmp_path / "logged", "run", "model")
    shutil.copytree(model, logged, dirs_exist_ok=True)
    assert f"pydantic=={version('pydantic')}" in (requirements := (logged / "requirements.txt").read_text().split())
    assert all("==" in line and "+" not in line and "kfp" not in line for line in requirements)
    prompt, anchor = "Tom lives in Roma.", "O Tom reside em Roma."
    rows = pd.DataFrame(
        {"prompt": [prompt, " ", "Ana lives in Lima."], "anchor": [anchor, "", ""]}
        | {"suggestions": ["", "", '{"core": ["Ana mora em Lima."]}']}
    )
    served = mlflow.pyfunc.load_model(logged)
    first, empty, suggested = served.predict(rows).to_dict("records")
    found = map(api.Answer, first["answers"], first["weights"], first["probabilities"])
    expected = api.Model(model).generate(prompt, anchor).answers
    assert [astuple(each) for each in found] == [pytest.approx(astuple(each), abs=1e-4) for each in expected]
    assert empty["answers"] == [] and "Ana vive em Lima." in suggested["answers"]
    assert anchor not in served.predict(rows, params={"judge_anchors": True, "overrides": "keep=1"}).answers[0]
    with pytest.raises(mlflow.MlflowException, match="rewrites a known translation"):
        served.predict(rows[["prompt"]])


def test_generating_imports_only_what_it_needs(model):
    from manyways.orchestration.pyfunc import NOT_FOR_SERVING

    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "manyways",
        "generate",
        model,
        "--text",
        "Hi",
        "--anchor",
        "Oi",
    ]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    modules = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "torch" in modules
    assert not modules & {"torch._dynamo", "mlflow", "pandas", "scipy", "transformers", *NOT_FOR_SERVING}


def test_the_api_names_a_gold_prompt_with_no_answer():
    with pytest.raises(api.UserError, match=r"'Good night\.' has no answer"):
        api.score([api.AnswerSet("prompt_1", "Good night.")], [])


def test_ids_order_and_odd_prompts_carry_through(manyways, model, tmp_path):
    prompts = [("prompt_z", "Tom  lives in Roma."), ("prompt_a", "Ana | Lima"), ("prompt_m", "Tom  lives in Roma.")]
    (tmp_path / "prompts.txt").write_text("".join(f"{own}|{text}\n" for own, text in prompts))
    (tmp_path / "anchors.txt").write_text(
        "".join(f"{own}|{text}\nTom mora em Roma.\n\n" for own, text in prompts[::-1])
    )
    found = answers(manyways, model, tmp_path / "prompts.txt", "--anchors", tmp_path / "anchors.txt")
    assert [each[:2] for each in found] == prompts
    assert found[0][2] == found[2][2] != []


def test_a_spreadsheet_becomes_a_quiz_and_the_api_agrees(manyways, model, tmp_path):
    (tmp_path / "unit.csv").write_bytes(
        "Prompt;Translation\r\nEva lives in Évora.;Eva vive em Évora.\r\n".encode("cp1252")
    )
    assert manyways("generate", model, tmp_path / "unit.csv", "-o", tmp_path / "new" / "quiz.gift")[0] == 0
    assert "  =Eva mora em Évora.\n" in (tmp_path / "new" / "quiz.gift").read_text()
    loaded = api.Model(model)
    sets = loaded.generate_all(api.read(tmp_path / "unit.csv", lang=loaded.lang))
    api.write(sets, tmp_path / "api.gift")
    assert (tmp_path / "api.gift").read_text() == (tmp_path / "new" / "quiz.gift").read_text()
    assert sets == [loaded.generate("Eva lives in Évora.", "Eva vive em Évora.")]
    assert sum(sets[0].weights) == pytest.approx(1)
    assert api.check(sets, "Eva lives in Évora.", "eva mora em évora").accepted
    api.review(sets, tmp_path / "review.html")
    assert "Eva lives in" in (tmp_path / "review.html").read_text()
    assert api.score(sets, [loaded.generate("Eva lives in Évora.", "Eva vive em Évora.", keep=1)]).recall == 0.5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give either a file"),
        (["--text", "Hi."], "rewrites a known translation"),
        (["--text", " "], "is empty"),
        (["--text", "a" * 1001], "1,001 characters, and the limit is 1,000"),
        (["--text", "Hi.", "--set", "beam=5001"], "less than or equal to 5000"),
        (["--text", "Hi.", "--format", "docx"], "Choose from: staple, "),
        (["--text", "Hi.", "--anchor", "Oi.", "--lean", "1"], "needs a model with a ranker"),
    ],
)
def test_a_mistake_gets_one_message(manyways, model, arguments, message):
    status, out, err = manyways("generate", model, *arguments)
    assert (status, out) == (1, "")
    assert message in err


def test_the_output_is_never_an_input_or_a_part_of_the_model(manyways, model, tmp_path):
    unit, anchors, suggested = inputs = [tmp_path / name for name in ("unit.csv", "anchors.csv", "core.jsonl")]
    model = shutil.copytree(model, tmp_path / "model")
    for path in (*inputs, model / "notes.txt"):
        path.write_text("mine")
    for output in (*inputs, model / "notes.txt"):
        before = output.read_bytes()
        given = (unit, "--anchors", anchors, "--suggestions", f"core={suggested}")
        assert "The output" in manyways("generate", model, *given, "-o", output)[2]
        assert output.read_bytes() == before


def test_a_damaged_or_later_model_folder_is_refused(manyways, model, tmp_path):
    copy = shutil.copytree(model, tmp_path / "model")
    asked = ("--text", "Hi.", "--anchor", "Oi.")
    assert f"Try {copy}" in manyways("generate", tmp_path, *asked)[2]
    for path in [path for path in copy.rglob("*") if path.is_file() and path.name != "model.json"]:
        content, name = path.read_bytes(), path.relative_to(copy)
        path.write_bytes(content[:-1] + bytes([content[-1] ^ 1]))
        assert f"({name} has changed" in manyways("generate", copy, *asked)[2]
        path.unlink()
        assert f"(it lacks {name})" in manyways("generate", copy, *asked)[2]
        path.write_bytes(content)
    (copy / ANCHOR_MODEL).mkdir()
    assert "(anchor-model is left over from another model)" in manyways("generate", copy, *asked)[2]
    (copy / "model.json").write_text('{"format_version": 99}')
    assert "format version 99" in manyways("generate", copy, *asked)[2]


@pytest.mark.parametrize(
    ("command", "option"),
    [("generate model p.txt", "--anchors"), ("suggest p.txt --lang pt", "--examples"), ("grade s r", "--output")],
)
def test_a_second_file_for_one_option_does_not_replace_the_first_in_silence(manyways, command, option):
    status, _, error = manyways(*command.split(), option, "a.txt", option, "b.txt")
    assert status == 1 and f"{option} is given more than once" in error
