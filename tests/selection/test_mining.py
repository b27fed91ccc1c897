from types import SimpleNamespace

import pytest

from manyways.selection.sentences.morphology import Morphology
from manyways.selection.sentences.spacing import learn_spacing, respace
from manyways.selection.sentences.words import to_text, to_words
from manyways.selection.sources.order import OrderAdvice
from manyways.selection.statistics.alignment import align, phrases
from manyways.selection.statistics.mining import apply, differences, minimal_edits, shapes, templates


def words(text):
    return tuple(text.split())


def test_a_product_of_two_choices_gives_two_rules_and_not_their_product():
    answers = [words(f"the {size} {animal} ran") for size in ("big", "large") for animal in ("dog", "hound")]
    rules = {(source[start:end], new) for source, (start, end, new) in minimal_edits(answers)}
    pairs = [("big", "large"), ("large", "big"), ("dog", "hound"), ("hound", "dog")]
    assert rules == {((old,), (new,)) for old, new in pairs}


def test_words_that_must_change_together_stay_one_rule():
    rules = {(source[start:end], new) for source, (start, end, new) in minimal_edits([words("o cão"), words("a fera")])}
    assert (words("o cão"), words("a fera")) in rules
    assert (words("cão"), words("fera")) not in rules


def test_differences_part_distant_changes_and_ignore_moves():
    assert list(differences(words("tu não comes"), words("você não come"))) == [(0, 1, ("você",)), (2, 3, ("come",))]
    assert list(differences(words("a b c"), words("c a b"))) == []


@pytest.mark.parametrize(
    ("old", "new", "pattern"),
    [("cantarei", "vou cantar", ("*ei", "vou *")), ("megnézem", "nézem meg", ("meg*", "* meg"))],
)
def test_a_template_can_be_found_again_from_the_word_alone(old, new, pattern):
    assert templates(words(old), words(new))[0] == pattern
    assert pattern[1].replace("*", dict(shapes(old))[pattern[0]]) == new


def test_one_korean_rule_serves_stems_whose_last_syllables_differ():
    def rule(old, new):
        return templates(to_words(old, "ko"), to_words(new, "ko"))[0]

    assert rule("달립니다", "달린다") == rule("배웁니다", "배운다")


@pytest.mark.parametrize(
    ("text", "lang", "key"), [("Sim, É ele!", "pt", "sim é ele"), ("猫です。", "ja", "猫です"), ("개야?", "ko", "개야")]
)
def test_words_join_back_to_the_match_key(text, lang, key):
    assert to_text(to_words(text, lang), lang) == key


def test_endings_are_learned_from_a_word_list():
    bases = ["kert", "bolt", "park", "hotel"]
    counts = {f"filler{n}": 9 for n in range(200)} | dict.fromkeys(bases, 2) | {base + "ben": 1 for base in bases[:3]}
    forms = Morphology(counts, "hu")
    assert forms.split("hotelben") == ("hotel", "ben")
    assert forms.split("hotelxyz") == ("hotelxyz", "")


def test_alignment_finds_translations_in_any_order():
    text = [("red car", "carro vermelho"), ("red house", "casa vermelho"), ("old car", "carro velho")] * 5
    pairs = [(words(source), words(target)) for source, target in [*text, ("house", "casa"), ("old", "velho")]]
    assert list(phrases(*pairs[0], align(pairs)[0])) == [("car", "carro"), ("red", "vermelho")]


def test_spaces_go_where_people_put_them():
    written = ["나는 책을 가지고 있다", "그는 빵을 먹고 있다", "나는 빵을 먹는다"] * 5
    counts = learn_spacing((to_words(text, "ko") for text in written), "ko")
    assert to_text(respace(to_words("그는 빵 을 가지고있다", "ko"), counts, "ko"), "ko") == "그는 빵을 가지고 있다"
    assert learn_spacing([words("o cão")], "pt") == {}


def test_neighbours_that_no_promising_move_parted_move_together_in_later_sentences():
    advice = OrderAdvice(SimpleNamespace(evidence=None))

    def orders(text):
        return {" ".join(apply(words(text), edit)) for edit in advice.edits(words(text))}

    assert "wa kyou ame ga" in orders("kyou wa ame ga")
    advice.hear(words("kyou wa ame ga"), [(0, 4, words("ame ga kyou wa")), (0, 1, words("ima"))])
    assert orders("kyou wa ame ga") == {"ame ga kyou wa"}
    assert orders("kyou wa yuki ga") >= {"yuki ga kyou wa", "yuki kyou wa ga"}
    assert all("kyou wa" in text for text in orders("kyou wa yuki ga"))
