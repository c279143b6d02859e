"""How to play, as the server renders it."""

import re

import pytest

from onedie.phone.views.how_to_play import examples
from onedie.wording import LANGUAGES
from tests.support.plays import RULE_SETS


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_way_to_play_has_a_finished_example_with_a_hit_and_a_miss(language):
    found = examples(language)
    assert len(found) == len({example.rules for example in found}) == len(RULE_SETS)
    for example in found:
        turns = [row for row in example.sheet.rolls if row.kind == "turn"]
        assert {row.points > 0 for row in turns} == {True, False}, example.rules
        assert (len(example.sheet.players), len(example.sheet.winners)) == (2, 1)


def shown_games(page):
    sections = re.findall(r'<section class="stack" data-variant="(\w+)"([^>]*)>', page.text)
    return [(variant, more.strip()) for variant, more in sections if "hidden" not in more]


def test_the_page_puts_the_chosen_game_first_with_its_house_rules(phone):
    assert [variant for variant, _ in shown_games(phone.get("/how-to-play"))][::9] == [
        "match",
        "runs",
    ]
    game = phone.game("match_any", house_rules={"match": "all", "rolls_per_player": 7})
    link = re.search(r'class="how-to-play ?" href="([^"]*)"', phone.get(f"/play/{game.id}").text)
    page = phone.get(link[1].replace("&amp;", "&"))
    assert len(shown_games(page)) == 10 and '"rolls-each">7<' in page.text
    assert shown_games(page)[0] == ("match_any", 'data-rule="match" data-value="all"')


def test_a_bad_house_rule_is_refused(phone):
    page = phone.get("/how-to-play?variant=runs&rolls_per_player=1000")
    assert page.status_code == 422 and "from 2 to 100" in page.text
