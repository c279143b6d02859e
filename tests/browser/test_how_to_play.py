"""How to play is reached from three places, also with no connection."""

import pytest
from playwright.sync_api import expect

from tests.support.api import TWO


def games_shown(phone):
    return phone.page.locator(".how [data-variant]").filter(visible=True)


@pytest.mark.parametrize("script", [True, False])
def test_the_start_page_leads_to_the_basics_and_ten_scored_sheets(new_phone, script):
    phone = new_phone(java_script_enabled=script).open()
    if script:
        phone.go_offline()
    phone.follow("How to play")
    for fact in ("one column that all the players share", "belongs to nobody", "highest score"):
        phone.sees(fact)
    expect(games_shown(phone)).to_have_count(10)
    expect(games_shown(phone).nth(5)).to_contain_text("higher or lower than the number before")
    cross_off = games_shown(phone).nth(7)
    expect(cross_off.locator("tr.crossed")).to_have_count(4)
    expect(cross_off).to_contain_text("Player 2 wins with 2 points.")


def test_the_form_shows_its_own_game_and_house_rules_and_keeps_what_was_typed(phone):
    phone.open("/new/target_sum").fill("Åse")
    phone.go_offline()
    phone.unfold("House rules")
    phone.page.get_by_label("Rolls each").fill("7")
    phone.page.get_by_label("A target scores on").select_option("own_roll")
    expect(phone.page.locator("#variant-rules")).to_contain_text("your own roll")
    phone.follow("How to play")
    phone.sees("until each has rolled 7 times")
    expect(games_shown(phone)).to_have_count(10)
    expect(games_shown(phone).first).to_contain_text("another player's target: no points")
    phone.tap("Close")
    expect(phone.page.get_by_label("Player 1")).to_have_value("Åse")


def test_more_and_the_next_games_form_lead_there_in_norwegian_too(new_phone, api):
    game = api.game("match_any", players=TWO, house_rules={"match": "all", "rolls_per_player": 2})
    phone = new_phone(locale="nb").join(game)
    phone.go_offline()
    phone.unfold("Mer")
    phone.follow("Slik spiller du")
    expect(games_shown(phone).first).to_contain_text("er ikke lik alle de tidligere tallene")
    phone.page.keyboard.press("3")
    phone.tap("Lukk", 1, 2, 3, 4, 5)
    phone.has_on_screen(1, 2, 3, 4, 5)
    phone.follow("Velg et annet spill")
    phone.page.get_by_label("Hvilket spill?").select_option("runs")
    phone.page.locator("#setup").get_by_role("link", name="Slik spiller du").tap()
    expect(games_shown(phone).first).to_contain_text("Rekker")
