"""On a slow line, a tap is meant for what was under the thumb."""

import pytest
from playwright.sync_api import expect

from tests.support.api import TWO

ROUND_TRIP_SECONDS = 0.8
# Records when the control appeared, so that a tap can be dated from then. Also records the label of
# any button that looks busy meanwhile.
WATCH = """selector => {
    const look = () => {
        self.busy ??= document.querySelector("button[aria-busy=true]")?.textContent;
        if (document.querySelector(selector)?.getClientRects().length) self.shownAt = Date.now();
        else setTimeout(look, 5);
    };
    look();
}"""


@pytest.fixture
def phone(new_phone, wifi):
    wifi.request_seconds = ROUND_TRIP_SECONDS
    phone = new_phone(wifi.url)
    phone.expects_failed_requests = True
    return phone


def touch(phone, control, at=None):
    """Taps the control's place. `at` dates the tap, so that a slow test runner cannot delay it."""
    box = control.bounding_box()
    spot = [{"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}]
    session = phone.context.new_cdp_session(phone.page)
    for kind, points in (("touchStart", spot), ("touchEnd", [])):
        event = {"type": kind, "touchPoints": points} | ({"timestamp": at / 1000} if at else {})
        session.send("Input.dispatchTouchEvent", event)
    session.detach()


def shown_at(phone):
    return phone.page.wait_for_function("() => self.shownAt").json_value()


def test_a_second_tap_on_log_my_rolls_here_logs_no_roll(phone, api):
    game = api.game("match", players=TWO, rolls=[1, 2])
    phone.join(game, game.seats[1]).sees("Log my rolls here")
    phone.page.evaluate(WATCH, "#pad .faces")
    phone.tap("Log my rolls here")
    at = shown_at(phone)
    touch(phone, phone.button(5), at + 200)
    phone.settles().tap(3)
    phone.shows(1, 2, 3)
    assert phone.page.evaluate("self.busy") == "Log my rolls here"


def test_a_tap_for_a_face_does_not_take_the_seat_back(new_phone, api):
    game = api.game("match", players=TWO, rolls=[1, 2])
    host, guest = new_phone().join(game), new_phone().take(game, 1)
    guest.page.evaluate(WATCH, "#take")
    host.tap("Log Bo here")
    at = shown_at(guest)
    touch(guest, guest.page.locator("#take"), at + 200)
    guest.settles()
    host.tap(4)
    guest.shows(1, 2, 4)
    guest.sees("Another phone logs your rolls.")


def test_a_guests_rematch_looks_busy_and_a_second_tap_logs_no_roll(phone, api):
    game = api.game("match", players=TWO, rolls=[1, 1, 2, 2], house_rules={"rolls_per_player": 2})
    phone.take(game, 1).tap(3)
    phone.sees("Rematch")
    phone.shows(1, 1, 2, 2, 3)
    phone.page.evaluate(WATCH, "#pad .faces")
    phone.tap("Rematch")
    at = shown_at(phone)
    touch(phone, phone.button(2), at + 200)
    phone.settles().tap(6)
    phone.shows(6)
    assert phone.page.evaluate("self.busy") == "Rematch"


def test_a_page_that_arrives_late_takes_no_tap_at_once(phone, api):
    game = api.game("match", players=TWO, rolls=[1, 2])
    phone.join(game).open(f"/play/{game.id}/names")
    phone.context.add_init_script(f"({WATCH})('#pad .faces')")
    is_busy = "button => (button.click(), button.classList.contains('loading'))"
    assert phone.button("Save").evaluate(is_busy)
    phone.page.wait_for_url(f"**/play/{game.id}*")
    touch(phone, phone.button(5), shown_at(phone) + 100)
    phone.settles().tap(3)
    phone.shows(1, 2, 3)


@pytest.mark.parametrize("how", ["taps", "keys"])
def test_a_control_that_has_only_become_enabled_never_waits(phone, api, how):
    game = api.game("higher_lower", players=TWO, rolls=[1])
    phone.take(game, 1).settles()
    watch = """() => new MutationObserver(() => {
        self.wasDimmed ||= document.querySelector("#pad .settling") !== null;
    }).observe(document.body, {attributes: true, subtree: true})"""
    phone.page.evaluate(watch)
    game.roll(2, guess="higher")
    phone.has_on_screen(1, 2)
    if how == "keys":
        phone.page.keyboard.type("h24")
    else:
        for name in ("Higher", 2, 4):
            touch(phone, phone.button(name))
    phone.shows(1, 2, 2, 4)
    assert not phone.page.evaluate("self.wasDimmed")


def test_the_correction_stays_over_the_keypad_while_its_preview_is_fetched(phone, api):
    phone.join(api.game("match", players=TWO, rolls=[1, 2])).follow("Correct roll 2")
    is_covering = "link => (link.click(), link.matches('dialog[open] .loading'))"
    assert phone.page.get_by_role("link", name="Remove this roll").evaluate(is_covering)
    phone.sees("The new scores")
    phone.page.go_back()
    phone.shows(1, 2)
    expect(phone.page.locator("dialog[open]")).to_have_count(0)
