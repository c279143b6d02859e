import re
from collections import Counter

import pytest
from hypothesis import given, settings

from onedie.phone.http.bundling import STATIC
from onedie.rules import Play, score
from onedie.wording import _PAGE_TOPICS, explainer, texts
from tests.support.api import higher
from tests.support.needs import ROOT
from tests.support.plays import plays

TOPICS = sorted(path.stem for path in (ROOT / "api/onedie/wording/en").glob("*.toml"))


def blanks(words):
    if isinstance(words, dict):
        return {key: blanks(value) for key, value in words.items()}
    return set(re.findall(r"\{\w*\}", str(words)))


@pytest.mark.parametrize("topic", TOPICS)
def test_both_languages_have_the_same_sentences_and_blanks(topic):
    assert blanks(texts("nb", topic)) == blanks(texts("en", topic))


@settings(max_examples=300)
@given(plays())
def test_every_roll_is_explained_in_each_language(play):
    english, norwegian = (score(Play(**play), explainer(language)) for language in ("en", "nb"))
    for row, rad in zip(english.rolls, norwegian.rolls, strict=True):
        assert str(row.value) in row.explanation and str(row.value) in rad.explanation
        assert row.explanation != rad.explanation
        assert not row.points or f"{row.points} po" in row.explanation


def test_the_sentences_read_as_meant():
    sheet = score(Play(variant="long_shot", rolls=[4, higher(4), 6]), explainer("en"))
    assert [row.explanation for row in sheet.rolls] == [
        "4 opens the column.",
        "4 again: roll once more.",
        "6 is higher than 4, against the odds: 2 points.",
    ]


def test_braces_in_a_name_stay_text():
    play = Play(variant="target_sum", players=["{sum}"], targets=[8], rolls=[5, 3])
    assert score(play, explainer("en")).rolls[1].explanation.endswith("1 point for {sum}.")


def test_no_text_of_the_pages_hides_another():
    names = [name for topic in _PAGE_TOPICS for name in texts("en", topic) if name != "refusals"]
    assert [name for name, count in Counter(names).items() if count > 1] == []


def test_the_scripts_are_sent_each_text_that_they_name():
    words = texts("en", "scripts")
    scripts = "".join(path.read_text("utf-8") for path in STATIC.rglob("*.js"))
    assert set(re.findall(r"\bwords\.(\w+)", scripts)) <= set(words)
    assert set(re.findall(r"\brefusals\.(\w+)", scripts)) <= set(words["refusals"])
