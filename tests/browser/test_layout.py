"""The game page on small screens, with large text, and to a screen reader."""

import pytest
from playwright.sync_api import expect

from tests.support.api import TWO, higher, lower
from tests.support.plays import NAMES


def test_a_tap_outside_the_open_menu_only_closes_it(phone, api):
    game = api.game()
    box = phone.seated(game).button(4).bounding_box()
    phone.unfold("More")
    expect(phone.page.locator(".guarded")).to_have_count(0)
    phone.page.touchscreen.tap(box["x"] + 5, box["y"] + 40)
    phone.tap(2)
    phone.shows(2)


def test_a_live_roll_leaves_a_reader_where_they_scrolled(phone, api):
    game = api.game(players=NAMES, rolls=[1, 2] * 15)
    row = phone.seated(game).page.locator("#paper tbody tr").nth(3)
    row.scroll_into_view_if_needed()
    before = row.bounding_box()["y"]
    game.roll(6)
    phone.shows(*[1, 2] * 15, 6)
    assert row.bounding_box()["y"] == pytest.approx(before, abs=2)


def test_no_heading_breaks_inside_a_word(phone, api):
    page = phone.seated(api.game(players=["Margaret", "Computer"], rolls=[1])).page
    is_whole = (
        "all => all.every(name => name.scrollWidth <= name.clientWidth && name.clientHeight < 20)"
    )
    assert page.locator("thead bdi").evaluate_all(is_whole)


def test_the_winners_name_has_the_winners_colour(phone, api):
    page = phone.seated(api.finished_game(rolls=[1, 2, 2, 3, 3])).page
    colour = page.locator(".scores .seat1 .who").evaluate("name => getComputedStyle(name).color")
    expect(page.locator("#verdict bdi")).to_have_css("color", colour)


def test_four_players_at_twice_the_text_keep_their_names_and_columns(phone, api):
    page = phone.seated(api.game(players=NAMES, rolls=[1, 2, 3])).page
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    is_whole = "all => all.every(name => name.scrollWidth <= name.clientWidth)"
    assert page.locator(".scores bdi").evaluate_all(is_whole)
    for part in page.locator("thead .total, #paper tbody tr:last-child, #pad button:visible").all():
        expect(part).to_be_in_viewport(ratio=0.95)


def test_the_smallest_screen_keeps_two_rows_of_the_sheet_with_the_odds_on(new_phone, api):
    phone = new_phone(viewport={"width": 320, "height": 568})
    phone.context.add_cookies([{"name": "onedie_odds", "value": "on", "url": phone.site}])
    phone.seated(api.game("long_shot", players=TWO, rolls=[1, higher(6), lower(2), higher(3)]))
    phone.sees("Best guess")
    assert phone.page.locator("#paper").bounding_box()["height"] > 110


def test_a_screen_reader_hears_each_of_three_equal_rolls(phone, api):
    phone.seated(api.game("no_match", rolls=[4])).tap(4, 4, 4)
    expect(phone.page.locator("#news p")).to_have_count(3)


@pytest.mark.parametrize(("width", "height", "text"), [(360, 640, "200%"), (640, 320, "100%")])
def test_large_text_and_landscape_keep_the_faces_in_view(new_phone, api, width, height, text):
    phone = new_phone(viewport={"width": width, "height": height})
    page = phone.seated(api.game("higher_lower", players=TWO, rolls=[3])).page
    page.evaluate("size => document.documentElement.style.fontSize = size", text)
    for button in page.locator("#pad button:visible").all():
        expect(button).to_be_in_viewport(ratio=0.99)
    header = page.locator("header").bounding_box()
    assert page.locator("#turn").bounding_box()["y"] >= header["y"] + header["height"]


def test_with_the_keyboard_up_the_start_bar_covers_no_field(new_phone):
    page = new_phone(viewport={"width": 360, "height": 330}).open("/new/runs").page
    on_top = """field => {
        const { x, y, width, height } = field.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height - 4) === field;
    }"""
    for number in (1, 2, 3, 4):
        field = page.get_by_label(f"Player {number}")
        field.evaluate("field => field.scrollIntoView({block: 'nearest'})")
        assert field.evaluate(on_top)
