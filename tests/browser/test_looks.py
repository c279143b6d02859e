import os
import re

import pytest
from playwright.sync_api import expect

from tests.support.api import SCORING_CASES, higher, lower
from tests.support.pages import top_level_names

HARD_NAMES = ["<img src=x onerror=alert(1)>", "🎲👩‍👩‍👧", "ليلى عبد الرحمن", "Ｗ" * 40]


def every_state(phone, api):
    """Leads the phone through each page and state, and yields its name."""
    phone.expects_failed_requests = True
    table = {"players": HARD_NAMES}
    game = api.game("long_shot", **table, rolls=[4, higher(6), lower(2), lower(2)])
    yield phone.open(f"/play/{game.id}") and "watching"
    yield phone.join(game) and "playing"
    phone.unfold("More")
    yield "menu"
    phone.page.get_by_role("switch").tap()
    phone.sees("again")
    yield "odds"
    phone.go_offline()
    phone.tap(1, "Higher")
    phone.sees("2 waiting")
    yield "offline"
    game.roll(5)
    phone.context.set_offline(False)
    expect(phone.button("Drop all my taps")).to_be_enabled()
    yield "conflict"
    phone.tap("Drop all my taps")
    yield "discarding"
    phone.tap_starting("Discard")
    phone.shows(4, 6, 2, 2, 5)
    phone.go_offline()
    phone.tap("Higher", 6)
    game.roll(**higher(6))
    phone.context.set_offline(False)
    phone.sees("already logged")
    yield "note"
    game.undo()
    phone.shows(4, 6, 2, 2, 5)
    phone.tap("Undo")
    phone.sees("The last change")
    yield "undoing"
    phone.tap("Cancel")
    game.roll(**higher(6))
    phone.follow("Correct roll 6")
    yield "correcting"
    for path in (
        "rolls/1/change?value=4",
        "rolls/1",
        "rolls/1/insert",
        "rolls/1/remove",
        "names",
        "next",
        "players",
        "stop",
        "share",
    ):
        yield phone.open(f"/play/{game.id}/{path}") and path
    phone.unfold("Watch only")
    yield "code"
    phone.open(f"/join/{game.id}#wrong").sees("cut short")
    yield "bad link"
    yield phone.join(api.game("cross_off", rolls=[3, 1, 4])) and "crossed off"
    yield phone.join(api.game("match", dice="server")) and "empty sheet"
    sums = api.game("target_sum", **table, targets=[7, 6, 8, 12], rolls=[3, 4, 4, 2, 6, 6])
    yield phone.join(sums) and "targets"
    finished = api.finished_game(**table, rolls=[1] * 9)
    phone.join(finished).sees("better than")
    yield "shared win"
    phone.follow("Choose another game")
    yield "next game"
    phone.tap("Cancel")
    finished.next_game()
    phone.sees("Go to the next game")
    phone.tap("Undo")
    yield "reopening"
    phone.open("/play/local-gone").sees("not on this phone")
    yield "absent"
    yield phone.open("/offline") and "needs a connection"
    late = api.game("target_sum", players=HARD_NAMES[:2], targets=[7, 8], computer_seats=[1])
    yield phone.join(late) and "computer"
    yield phone.open(f"/play/{late.id}/players") and "latecomer"
    late.end()
    yield phone.join(late) and "stopped"
    yield phone.join(late.next_game()) and "wrong game"
    yield phone.open("/stats") and "statistics"
    yield phone.open("/groups") and "new group"
    group = api.group(HARD_NAMES[3], variant="runs")
    phone.open(f"/group/{group.id}/join#{group.key}").sees("No table has started")
    yield "empty board"
    api.finished_game(**table, rolls=[1] * 9, group=group.id), api.game(group=group.id, rolls=[2])
    phone.sees("After 1 finished game")
    yield "board"
    for path in ("games", "settings", "start"):
        yield phone.open(f"/group/{group.id}/{path}") and f"group {path}"
    yield phone.open() and "start"
    phone.unfold("Paste or upload")
    phone.tap("Read the rolls")
    phone.sees("no rolls here")
    yield "unreadable"
    phone.page.get_by_label("Rolls, as you").fill("Game 5\n4 h6")
    phone.tap("Read the rolls")
    phone.sees("2 rolls were read")
    yield "pasted"
    phone.unfold("Edit the text")
    phone.page.get_by_label("Rolls, as you").fill("Round,Red,Blue\n1,3,5\n2,2,6")
    phone.tap("Read the rolls")
    phone.sees("One for each player")
    yield "columns"
    phone.tap_starting("Blue")
    phone.sees("2 rolls were read")
    yield "column"
    phone.open("/new/target_sum").page.get_by_label("Player 1").fill("x" * 41)
    phone.tap("Start")
    phone.sees("too long")
    yield "mistake"
    yield phone.open("/play/gone") and "not found"


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_every_state_is_accessible_and_holds_any_name(new_phone, api, theme):
    phone = new_phone(color_scheme=theme)
    for state in every_state(phone, api):
        phone.settles()
        if folder := os.environ.get("SCREENSHOTS"):
            phone.page.screenshot(
                path=f"{folder}/{theme} {re.sub('[^a-z ]', '', state)}.png", full_page=True
            )
        phone.is_accessible(state)
        assert phone.page.evaluate("document.documentElement.scrollWidth") == 360, state
        assert phone.page.locator("img").count() == 0, state


@pytest.mark.parametrize("locale", ["en-GB", "nb-NO"])
def test_the_game_fits_a_small_screen(new_phone, api, locale):
    phone = new_phone(locale=locale)
    phone.context.add_cookies([{"name": "onedie_odds", "value": "on", "url": phone.site}])
    rolls = [1, *(higher(value) for value in [6, 1] * 9)]
    page = phone.join(api.game("long_shot", players=HARD_NAMES, rolls=rolls)).page
    expect(page.locator(".scores bdi")).to_have_text(HARD_NAMES)
    assert page.evaluate("document.documentElement.scrollHeight") == 640
    needed = ".scores li, #turn, #pad button:visible, #paper tbody tr:nth-last-child(-n+2)"
    for element in page.locator(needed).all():
        expect(element).to_be_in_viewport(ratio=0.95)
    assert all(
        button.bounding_box()["height"] >= 44
        for button in page.locator("#pad button:visible").all()
    )


def test_the_buttons_have_their_names_and_no_other(phone, api):
    phone.join(api.game("long_shot", rolls=[1, higher(2)]))
    for name in (*"123456", "Higher", "Lower", "Roll for me", "Undo"):
        expect(phone.page.get_by_role("button", name=name)).to_have_count(1)
        expect(phone.button(name)).to_be_visible()


@pytest.mark.parametrize(("page", "limit"), [("start", 40_000), ("a whole game", 60_000)])
def test_a_first_load_is_small(phone, api, page, limit):
    path = "/" if page == "start" else f"/play/{api.game(**SCORING_CASES[-1]['play']).id}"
    sizes = phone.open(path).page.evaluate(
        """() => ["navigation", "resource"]
            .flatMap(kind => performance.getEntriesByType(kind)).map(entry => entry.transferSize)"""
    )
    assert len(sizes) > 1 and all(sizes) and sum(sizes) < limit, (sum(sizes), len(sizes))


def test_no_script_hides_a_browser_global_from_the_rest_of_its_bundle(phone):
    hidden = phone.page.evaluate("all => all.filter(n => n in window)", top_level_names("*/*.js"))
    # No script uses the browser's own `find`, which searches the page's text.
    assert hidden == ["find"]
