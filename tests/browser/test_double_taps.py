"""The second tap of a double tap never acts on what the first one revealed."""

import random

import pytest
from playwright.sync_api import expect

from tests.support.api import TWO, Api, values
from tests.support.servers import embedded

# Every control that leads somewhere in a game. Sharing and the downloads change nothing.
CONTROLS = """dialog[open] :is(button, a), body:not(:has(dialog[open])) :is(
    #pad button:not([aria-disabled=true]), #paper tbody tr:last-child a[href],
    #onward :is(button, a), #instead, #follow, body:not(.table) main :is(button, a.button))"""


def tap(phone, control, times):
    """As a thumb does it: on the same spot, whatever has come there in between."""
    control.tap(trial=True)
    box = control.bounding_box()
    session = phone.context.new_cdp_session(phone.page)
    spot = [{"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}]
    # The browser is told when each tap was, so that a slow test runner cannot stretch the gap.
    first = phone.page.evaluate("Date.now() / 1000")
    for number in range(times):
        phone.page.wait_for_timeout(100 * number)
        for kind, points in (("touchStart", spot), ("touchEnd", [])):
            event = {"type": kind, "touchPoints": points, "timestamp": first + 0.13 * number}
            session.send("Input.dispatchTouchEvent", event)
    session.detach()
    settle(phone)


def settle(phone):
    phone.page.wait_for_timeout(450)
    expect(
        phone.page.locator("#board[aria-busy=true], .table #board:not([aria-busy])")
    ).to_have_count(0)
    if (
        phone.page.locator(".ending h2:not(:empty)").count()
        and phone.page.locator("#turn .says", has_text="point").count()
    ):
        expect(phone.page.locator(".ending")).to_be_visible()


def stored(api, game):
    """Every game of the series, as far as a tap could change it."""
    found = [game.get()]
    while found[-1]["rematch_id"]:
        found.append(api.get(f"/v1/games/{found[-1]['rematch_id']}").json())
    return [(each["variant"], each["status"], each["version"], each["rolls"]) for each in found]


@pytest.mark.parametrize("seed", range(3))
def test_a_walk_of_double_taps_stores_what_single_taps_do(new_phone, sqlite_url, seed):
    def walk(times):
        with embedded(sqlite_url, dice=[3, 5, 1, 6] * 50) as url, Api(url) as api:
            game, dice, steps = api.finished_game(), random.Random(seed), []
            phone = new_phone(url).seated(game)
            for _ in range(25):
                controls = phone.page.locator(CONTROLS).filter(visible=True).all()
                is_face = [c.evaluate("c => c.matches('.faces *')") for c in controls]
                [control] = dice.choices(controls, [1 if face else 4 for face in is_face])
                steps.append((control.inner_text(), stored(api, game)))
                is_keypads = control.evaluate("c => c.matches('#pad :not([value=undo])')")
                tap(phone, control, 1 if is_keypads else times)
            phone.page.close()
            return steps

    assert walk(times=2) == walk(times=1)


@pytest.mark.parametrize(
    ("path", "control", "rolls"),
    [
        ([], "Rematch", [1, 1, 2, 2, 3]),
        ([], "Next: No match", [1, 1, 2, 2, 3]),
        ([], "Undo", [1, 1, 2, 2]),
        (["Undo", "#roll3"], "Cancel", [1, 1, 2, 2]),
        (["Undo"], "#roll3", [1, 1, 2, 2]),
        (["#roll4", "[data-edit=remove]"], "Save", [1, 1, 2, 2]),
    ],
)
def test_each_acts_once(phone, api, path, control, rolls):
    def find(name):
        return phone.page.locator(name) if name[0] in "#[" else phone.button(name)

    game = api.finished_game(players=TWO)
    phone.seated(game)
    for name in path:
        tap(phone, find(name), 1)
    tap(phone, find(control), 2)
    assert values(game.get()) == rolls and all(not rolls for *_, rolls in stored(api, game)[1:])
    expect(phone.page.locator("dialog[open]")).to_have_count(int(control == "#roll3"))


def test_two_quick_taps_on_a_face_are_two_rolls(phone, api):
    tap(phone.seated(api.game()), phone.button(4), 2)
    phone.shows(4, 4)
