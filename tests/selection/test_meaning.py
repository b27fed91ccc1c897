"""The sentences are model-written."""

from functools import cache

import numpy as np
import pytest

from manyways.answers.sets import AnswerSet
from manyways.selection.cases import Case, Ranking
from manyways.selection.meaning.frames import frame_of
from manyways.selection.meaning.guards import Guards, fit_guards
from manyways.selection.meaning.markers import Markers, count_markers
from manyways.selection.sentences.words import to_words
from manyways.selection.statistics.counts import count_statistics
from manyways.selection.statistics.evidence import Evidence


@cache
def statistics(lang):
    gold = [AnswerSet(str(number), f"filler {number}").with_texts([f"filler{number}"]) for number in range(3)]
    return count_statistics(gold, [], [], "en", lang, respacing=False)[0]


def faults(lang, prompt, anchor, candidate, markers=None):
    case = statistics(lang).reader.read(AnswerSet("1", prompt).with_texts([anchor]))
    found = Guards(markers or Markers({})).inspect([to_words(candidate, lang)], Evidence(statistics(lang), case), set())
    return {fault for fault, has in found.items() if has[0]} - {"unseen_word", "unexplained_omission"}


@pytest.mark.parametrize(
    ("fault", "lang", "prompt", "anchor", "right", "wrong"),
    [
        (
            "lost_negation",
            "ko",
            "We don't have time.",
            "우리는 시간이 없어요.",
            "시간이 있지 않다",
            "우리는 시간이 있어요",
        ),
        ("lost_negation", "ja", "I don't swim.", "私は泳ぎません。", "泳がない", "私は泳ぎます"),
        (
            "lost_negation",
            "pt",
            "I don't know and I don't care.",
            "Não sei e não ligo.",
            "não sei nem ligo",
            "não sei e ligo",
        ),
        ("lost_negation", "pt", "No parking here.", "Não estacione aqui.", "proibido estacionar", "estacione aqui"),
        ("lost_negation", "pt", "No parking here.", "Proibido estacionar.", "não estacione", "estacione aqui"),
        ("lost_negation", "hu", "It isn't visible.", "Nem látható.", "láthatatlan", "hirtelen látható"),
        ("lost_negation", "hu", "It isn't forbidden.", "Ez nem tilos.", "nem tiltott", "ez tilos"),
        ("lost_negation", "fr", "It isn't impossible.", "C'est pas impossible.", "pas infaisable", "c'est infaisable"),
        ("other_polarity", "pt", "It is impossible.", "É impossível.", "não é possível", "não é impossível"),
        ("other_polarity", "hu", "Smoking is allowed.", "Szabad dohányozni.", "lehet dohányozni", "tilos dohányozni"),
        ("lost_negation", "pt", "The house is not big.", "A casa não é grande.", "o imóvel não é", "o imóvel é grande"),
        ("other_polarity", "hu", "I see it.", "Látom.", "én látom", "nem látom"),
        ("lost_number", "ko", "I need three cups.", "컵 세 개가 필요해요.", "컵 3개가 필요해", "컵 네 개가 필요해요"),
        ("lost_number", "ko", "Four are waiting.", "네 명이 기다려요.", "4명이 기다려", "사 밖에서 기다려요"),
        ("lost_number", "pt", "I have 2 sisters.", "Tenho 2 irmãs.", "tenho duas irmãs", "tenho irmãs"),
        ("lost_number", "pt", "It costs ten euros.", "Custa dez euros.", "custa 10 euros", "custa dezoito euros"),
        ("lost_number", "hu", "I want five.", "Ötöt kérek.", "5öt kérek", "hatot kérek"),
        (
            "lost_number",
            "vi",
            "He is twenty-two.",
            "Anh ấy hai mươi hai tuổi.",
            "anh ấy 22 tuổi",
            "anh ấy hai mươi tuổi",
        ),
        ("lost_number", "pt", "Come at six twenty.", "Venha às seis e vinte.", "venha às 6:20", "venha às 6:40"),
        ("lost_number", "hu", "Come at 3 pm.", "Gyere 15 órakor.", "gyere háromkor", "gyere órakor"),
        ("lost_number", "ja", "Three dogs came.", "犬が三匹来た。", "犬が３匹来た", "犬が来た"),
        ("lost_name", "ko", "Sarah likes tea.", "사라는 차를 좋아해요.", "사라가 차를 좋아해", "차를 좋아해요"),
        ("lost_name", "ko", "I met Michael.", "나는 마이클을 만났다.", "마이클 만났어", "나는 그를 만났다"),
        ("lost_name", "ja", "Tom came.", "トムが来た。", "トムは来ました", "彼が来た"),
        ("lost_name", "hu", "I called Anna.", "Felhívtam Annát.", "annának telefonáltam", "felhívtam őt"),
        ("lost_name", "pt", "I met Martha.", "Encontrei a Martha.", "eu vi martha", "encontrei o martin"),
        ("lost_name", "hu", "I see Daniel.", "Látom Danielt.", "dánielt látom", "látom danit"),
        ("lost_name", "pt", "i live in boston.", "Eu moro em Boston.", "moro em boston", "eu moro em casa"),
    ],
)
def test_a_change_of_meaning_is_found_and_a_paraphrase_is_not(fault, lang, prompt, anchor, right, wrong):
    assert faults(lang, prompt, anchor, wrong) == {fault}
    assert faults(lang, prompt, anchor, right) == set()


@pytest.mark.parametrize(
    ("prompt", "anchor", "candidate"),
    [
        ("It is cold, isn't it?", "Está frio, não é?", "está frio certo"),
        ("I dislike it.", "Eu não gosto.", "eu detesto"),
        ("I want this one.", "Quero um desses.", "quero este"),
    ],
)
def test_only_what_prompt_and_anchor_agree_on_is_guarded(prompt, anchor, candidate):
    assert faults("pt", prompt, anchor, candidate) == set()


def test_a_suggestion_may_not_lose_a_negation_though_it_leads_the_search():
    counted = statistics("pt")
    prompt = AnswerSet("1", "I don't swim.").with_texts(["Eu não nado."])
    case = counted.reader.led_by_replies(counted.reader.read(prompt, {"core": ["eu [/não ]nado"]}))
    assert case.anchors == (to_words("eu nado", "pt"), to_words("eu não nado", "pt"))
    found = Guards(Markers({})).inspect(case.anchors, Evidence(counted, case.as_known()), case.anchors)
    assert found["lost_negation"].tolist() == [True, False]


def test_a_word_that_parallel_text_ties_to_a_name_does_not_stand_for_it():
    text = [(to_words(f"peter {n}", "en"), to_words(f"꽃잎 {n}", "ko")) for n in range(30)]
    gold = [AnswerSet(str(number), f"filler {number}").with_texts([f"filler{number}"]) for number in range(3)]
    counted = count_statistics(gold, [], text, "en", "ko", respacing=False)[0]
    evidence = Evidence(counted, counted.reader.read(AnswerSet("1", "Peter called.").with_texts(["피터가 전화했다."])))
    candidates = [to_words(each, "ko") for each in ("꽃잎 전화했다", "피터는 전화했어")]
    assert evidence.links(candidates[0][0])[0] > 0.5
    assert Guards(Markers({})).inspect(candidates, evidence, set())["lost_name"].tolist() == [True, False]


@pytest.mark.parametrize("prompt", ["She watches TV.", "she watches tv."])
def test_an_abbreviation_may_be_spelled_out_but_not_dropped(prompt):
    text = [(to_words(f"tv {n}", "en"), to_words(f"televisão {n}", "pt")) for n in range(30)]
    gold = [AnswerSet(str(number), f"filler {number}").with_texts([f"filler{number}"]) for number in range(3)]
    counted = count_statistics(gold, [], text, "en", "pt", respacing=False)[0]
    evidence = Evidence(counted, counted.reader.read(AnswerSet("9", prompt).with_texts(["Ela assiste TV."])))
    candidates = [to_words(each, "pt") for each in ("ela assiste televisão", "ela assiste")]
    assert Guards(Markers({})).inspect(candidates, evidence, set())["lost_name"].tolist() == [False, True]


@pytest.mark.parametrize(("sets", "is_lost"), [(1, True), (2, False)])
def test_another_form_of_a_name_passes_once_two_of_the_courses_sets_accept_it(sets, is_lost):
    gold = [AnswerSet(f"f{n}", f"filler {n}").with_texts([f"filler{n}"]) for n in range(3)]
    gold += [AnswerSet(str(n), f"john verb{n}").with_texts([f"john verbo{n}", f"joão verbo{n}"]) for n in range(sets)]
    counted = count_statistics(gold, [], [], "en", "pt", respacing=False)[0]
    evidence = Evidence(counted, counted.reader.read(AnswerSet("9", "I met John.").with_texts(["Encontrei o John."])))
    found = Guards(Markers({})).inspect([to_words("encontrei o joão", "pt")], evidence, set())
    assert found["lost_name"].tolist() == [is_lost]


def test_another_form_of_a_name_passes_where_a_reply_puts_it_in_the_names_place():
    counted = statistics("pt")
    evidence = Evidence(counted, counted.reader.read(AnswerSet("9", "I met Peter.").with_texts(["Encontrei o Peter."])))
    replies = ("encontrei o peter", "encontrei o pedro", "encontrei o carlos", "o padre veio")
    candidates = [to_words(each, "pt") for each in ("eu vi o pedro", *replies[2:])]

    def lost(suggested):
        return Guards(Markers({})).inspect(candidates, evidence, suggested)["lost_name"].tolist()

    assert lost([to_words(each, "pt") for each in replies]) == [False, True, True]
    assert lost([]) == [True, True, True]


def test_tense_and_negation_are_learned_from_parallel_text_in_any_language():
    verbs = [first + second for first in ("lu", "ko", "mi", "ta", "pe") for second in ("rad", "nis", "vok", "lum")]
    forms = {"He walks.": "li {}as", "He walked.": "li {}is", "He doesn't walk.": "li ne {}as"}
    text = [(frame_of(p, "en"), to_words(form.format(verb), "eo")) for p, form in forms.items() for verb in verbs * 12]
    markers = count_markers(text)
    assert faults("eo", "He sings.", "Li zonisas.", "li zonisis", markers) == {"other_tense"}
    assert faults("eo", "He sang.", "Li zonisis.", "li zonisas", markers) == {"other_tense"}
    assert faults("eo", "He doesn't sing.", "Li ne zonisas.", "li zonisas", markers) == {"lost_negation"}
    assert faults("eo", "He sings.", "Li zonisas.", "zonisas li", markers) == set()


@pytest.mark.parametrize(
    ("prompt", "frame"),
    [
        ("It rained.", ("past", "statement", "affirmative")),
        ("Won't you come?", ("future", "question", "negative")),
        ("where is he", ("present", "question", "affirmative")),
        ("Don't run!", (None, "command", "negative")),
        ("The door is closed.", (None, "statement", "affirmative")),
    ],
)
def test_the_frame_of_a_prompt(prompt, frame):
    assert frame_of(prompt, "en") == frame


@pytest.mark.parametrize("course_accepts_it", [True, False])
def test_a_course_that_accepts_another_tense_keeps_it(course_accepts_it):
    candidates = [("a",), ("b",), ("c",)]
    ranking = Ranking(candidates, np.full(3, 0.9, np.float32), np.full(3, 0.4, np.float32))
    answers = {("a",): 0.5, ("b",): 0.5} if course_accepts_it else {("a",): 1.0}
    example = Case(AnswerSet("1", "x"), ("x",), (("a",),), answers=answers)
    findings = {"other_tense": np.array([False, True, False]), "lost_name": np.array([False, False, True])}
    guards = fit_guards(Markers({}), [example], [ranking], [findings])
    assert guards.apply(ranking, findings).candidates == candidates[: 1 + course_accepts_it]
