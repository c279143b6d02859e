import re

import pytest
from playwright.sync_api import expect

from onedie.wording import variant_name
from tests.support.api import SCORING_CASES, TWO, cut_to, higher, values

WHOLE_GAMES = [case for case in SCORING_CASES if case["name"].endswith("2 playing")]
ROWS = "rows => rows.map(row => [...row.querySelectorAll('td')].map(cell => cell.textContent))"


@pytest.mark.parametrize("case", WHOLE_GAMES, ids=lambda case: case["play"]["variant"])
def test_each_game_to_its_end(phone, api, case):
    play, page = case["play"], phone.open().page
    assert page.evaluate("isSecureContext") is False
    page.get_by_role("link", name=variant_name(play["variant"], "en"), exact=True).tap()
    for number, name in enumerate(play["players"], 1):
        page.get_by_label(f"Player {number}").fill(name)
    for number, target in enumerate(play.get("targets", []), 1):
        page.get_by_label(f"Target {number}").select_option(str(target))
    phone.tap("Start")
    game, rows = phone.game(api), case["sheet"]["rolls"]
    for before, row in zip([None, *rows], rows, strict=False):
        if row["guess"] and before["kind"] != "tie":
            phone.tap(row["guess"].title())
        phone.tap(row["value"])

    phone.shows(*values(case["sheet"]))
    sheet = game.get()
    assert cut_to(case["sheet"], sheet) == case["sheet"]
    drawn = page.locator("#paper tbody tr").evaluate_all(ROWS)
    for (*totals, why), row in zip(drawn, sheet["rolls"], strict=True):
        assert why.startswith(row["explanation"])
        expected = [str(row["total"]) if row["scorer"] == seat else "" for seat in (0, 1)]
        assert [total.strip("–") for total in totals] == expected
    winners = " and ".join(TWO[seat] for seat in sheet["winners"])
    expect(page.locator(".ending h2")).to_contain_text(re.compile(f"{winners} (wins|share)"))
    expect(page.get_by_text(re.compile(r"better than \d+% of games"))).to_have_count(2)


def test_alone_in_two_taps_and_resumed_from_the_start_page(phone):
    phone.open().follow("Sevens")
    phone.tap("Start", 3, 4)
    phone.shows(3, 4)
    phone.follow("All games")
    phone.follow("Player 1 1")
    phone.shows(3, 4)


def test_names_are_remembered(phone):
    phone.open("/new/runs").page.get_by_label("Player 2").fill("Bjørn")
    phone.tap("Start")
    phone.sees("Bjørn")
    expect(phone.open("/new/match").page.get_by_label("Player 1")).to_have_value("Bjørn")


def test_the_keyboard_and_the_screen_reader(phone, api):
    page = phone.join(api.game("higher_lower", players=TWO)).page
    page.keyboard.type("37h5")
    phone.shows(3, 5)
    said = "Åse: 5 is higher than 3, as guessed: 1 point. Åse has 1 point. Bo guesses"
    expect(page.get_by_role("log")).to_contain_text(said)


def test_a_tie_says_what_to_do(phone, api):
    phone.join(api.game("higher_lower", rolls=[3]))
    expect(phone.button(4)).to_be_disabled()
    phone.tap("Lower", 3)
    phone.sees("Roll again: still lower than 3.")
    expect(phone.button("Higher")).to_be_disabled()
    phone.tap("Roll for me")
    expect(phone.button("Higher")).to_be_enabled()


def test_used_and_crossed_off_numbers_are_marked(phone, api):
    page = phone.join(api.game("cross_off", rolls=[3, 1, 4, 3, 6])).page
    expect(page.locator(".crossed th small")).to_have_text(["1", "2", "3", "5"])
    expect(page.locator(".used th small")).to_have_text(["2"])


def test_editing(phone, api):
    game = api.game(players=TWO, rolls=[1, 2, 2, 5, 6])
    phone.join(game).tap("Undo")
    phone.shows(1, 2, 2, 5)
    phone.follow("Correct roll 4")
    phone.tap(3)
    phone.follow("Correct roll 3")
    phone.follow("Remove this roll")
    expect(phone.page.locator(".changes li")).to_have_text(["Åse 0 → 0", "Bo 0 → 3"])
    assert values(game.get()) == [1, 2, 2, 3]
    phone.tap("Save")
    phone.follow("Correct roll 1")
    phone.follow("Insert a roll")
    phone.tap(4, "Save")
    phone.shows(4, 1, 2, 3)
    phone.unfold("More")
    phone.follow("Fix names")
    phone.page.get_by_label("Player 2").fill("Bjørn")
    phone.tap("Save")
    phone.page.get_by_label("Yes. Change").check()
    phone.tap("Save")
    phone.sees("Bjørn")


def test_the_odds_are_behind_a_switch(phone, api):
    page = phone.join(api.game("long_shot", players=TWO, rolls=[4])).page
    expect(page.get_by_text(re.compile(r"Best guess|wins \d"))).to_have_count(0)
    phone.unfold("More")
    page.get_by_role("switch").tap()
    phone.sees("Best guess: higher")
    expect(page.get_by_text(re.compile(r"wins \d+%"))).to_have_count(2)
    expect(phone.button(6)).to_have_accessible_description("2 points")
    phone.tap("Lower")
    expect(phone.button(1)).to_have_accessible_description("1 point")


def test_the_exports_are_linked(phone, api):
    phone.join(api.game(rolls=[1])).unfold("More")
    for kind in ("CSV", "JSON"):
        with phone.page.expect_download() as download:
            phone.follow(kind)
        assert download.value.suggested_filename.endswith(kind.lower())


def test_the_language_follows_the_phone_until_it_is_switched(new_phone, api):
    phone = new_phone(locale="nn-NO").join(api.game("higher_lower", rolls=[2, higher(5)]))
    phone.sees("5 er høyere enn 2")
    phone.unfold("Mer")
    phone.tap("English", "Lower", 1)
    phone.sees("1 is lower than 5")


def test_without_javascript(new_phone, api):
    phone = new_phone(java_script_enabled=False).open()
    phone.follow("Higher or lower")
    phone.tap("Start", 3, "Higher", 3, 5, "Lower", 1, "Undo")
    phone.shows(3, 3, 5)
    phone.page.reload()
    game = phone.game(api)
    assert values(game.get()) == [3, 3, 5]
    assert "needs JavaScript" in phone.open(f"/join/{game.id}#key").page.inner_text("main")
