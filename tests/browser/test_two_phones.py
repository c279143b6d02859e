"""Two phones that may both log the same throw."""

import pytest
from playwright.sync_api import expect

from tests.support.api import TWO, higher, values
from tests.support.plays import NAMES


@pytest.fixture
def seated(new_phone):
    """Two hosts' phones, on both of which a game is live until the first tap."""
    return lambda game: (new_phone().join(game), new_phone().join(game))


def assert_agree(phones, game, *rolls):
    for phone in phones:
        phone.shows(*rolls)
    assert values(game.get()) == list(rolls)


def press_both(phones, values, lag):
    """The browsers time the taps, so that a slow test runner cannot stretch the gap."""
    at = phones[1].page.evaluate("Date.now()") + 300
    click = """([values, at]) => void setTimeout(() => {
        for (const value of values) document.querySelector(`#pad [value="${value}"]`).click();
        self.hasPressed = true;
    }, at - Date.now())"""
    for phone, delay in zip(phones, (0, lag), strict=True):
        phone.page.evaluate(click, [values, at + delay])
    for phone in phones:
        phone.page.wait_for_function("() => self.hasPressed")
        expect(phone.page.locator('#board[aria-busy="true"]')).to_have_count(0)


@pytest.mark.parametrize("lag", [0, 500, 3100])
@pytest.mark.parametrize(
    ("rolls", "button"),
    [([1], 4), ([], 4), ([1], "roll"), ([1, 2, 3, 1], 4)],
    ids=["a throw", "the opening roll", "Roll for me", "the last throw"],
)
def test_the_same_tap_on_both_counts_once_however_late(seated, api, lag, rolls, button):
    game = api.game(players=TWO, rolls=rolls, house_rules={"rolls_per_player": 2})
    press_both(phones := seated(game), [button], lag)
    assert len(game.get()["rolls"]) == len(rolls) + 1
    assert_agree(phones, game, *values(game.get()))


@pytest.mark.parametrize("lag", [0, 500])
def test_a_turn_that_both_log_leaves_the_next_player_no_guess(seated, api, lag):
    game = api.game("higher_lower", players=TWO, rolls=[3])
    press_both(phones := seated(game), ["higher", 5], lag)
    assert_agree(phones, game, 3, 5)
    assert game.get()["next"]["needs_guess"]


def test_a_tap_never_lands_on_a_later_turn_than_was_under_the_thumb(new_phone, api):
    game = api.game("match", players=TWO, rolls=[1])
    phone = new_phone(has_touch=False).join(game, game.seats[1])
    phone.button("Log my rolls here").click()
    expect(phone.page.locator("#take")).to_be_hidden()
    phone.settles().button(4).hover(force=True)
    phone.page.mouse.down()
    game.roll(2)
    phone.shows(1, 2)
    phone.page.mouse.up()
    phone.sees("Your 4 was not logged.")
    phone.button(5).click()
    assert_agree([phone], game, 1, 2, 5)


def test_undo_asks_after_another_phones_change_and_for_that_roll_only(new_phone, api):
    game = api.game(players=TWO, rolls=[1])
    host, guest = new_phone().join(game), new_phone().take(game, 1)
    host.tap(2)
    guest.tap(6)
    host.shows(1, 2, 6)
    guest.tap("Undo")
    host.shows(1, 2)
    host.tap("Undo")
    host.sees("Take back Åse's 2?")
    guest.tap(3)
    expect(host.page.locator("dialog[open]")).to_have_count(0)
    host.tap("Undo")
    host.sees("Take back Bo's 3?")
    host.tap("Undo anyway")
    assert_agree([host, guest], game, 1, 2)
    host.tap("Undo")
    assert_agree([host, guest], game, 1)


def test_the_next_seats_real_repeat_lands(new_phone, api):
    game = api.game("match", players=TWO, rolls=[1])
    seat = new_phone().take(game, 1)
    game.roll(4)
    seat.tap(4)
    assert_agree([seat], game, 1, 4, 4)


def test_a_real_repeat_is_put_in_its_own_place_after_later_taps(phone, api):
    game = api.game("match", players=TWO, rolls=[1])
    phone.join(game).go_offline()
    game.roll(4)
    phone.tap(4, 2, 6)
    phone.context.set_offline(False)
    phone.shows(1, 4, 2, 6)
    phone.page.reload()
    phone.tap("It was a new roll")
    assert_agree([phone], game, 1, 4, 4, 2, 6)


def test_turns_logged_both_offline_and_online_merge(seated, api):
    game = api.game("higher_lower", players=TWO)
    online, offline = seated(game)
    offline.go_offline()
    for phone in (online, offline):
        phone.tap(5, "Lower", 5, 2, "Higher", 6)
    offline.tap("Lower", 1)
    online.shows(5, 5, 2, 6)
    offline.context.set_offline(False)
    offline.sees("the same 4 rolls")
    assert_agree((online, offline), game, 5, 5, 2, 6, 1)


def test_a_waiting_tap_lands_whatever_else_changed(phone, api):
    game = api.game(players=TWO, rolls=[1, 2])
    phone.join(game).go_offline()
    phone.tap(5)
    game.update(players=["C", "D"])
    game.correct(0, value=6)
    phone.context.set_offline(False)
    assert_agree([phone], game, 6, 2, 5)
    expect(phone.page.locator("#notes")).to_be_hidden()


def test_a_slow_reply_while_the_stream_goes_on(phone, api):
    game, held = api.game(players=TWO, rolls=[1]), []
    phone.join(game).context.route("**/tap", lambda route: held.append(route), times=1)
    phone.tap(5)
    phone.sees("1 waiting")
    cookie = {"Cookie": f"onedie_{game.id}=1.{game.host}"}
    reply = api.post(f"/phone/{game.id}/tap", json=held[0].request.post_data_json, headers=cookie)
    game.roll(3)
    phone.has_on_screen(1, 5, 3)
    phone.tap(2)
    held[0].fulfill(json=reply.json())
    assert_agree([phone], game, 1, 5, 3, 2)
    expect(phone.page.locator("#notes")).to_be_hidden()


def test_a_roll_that_was_undone_meanwhile_is_asked_about(phone, api):
    game = api.game(rolls=[1])
    phone.join(game).go_offline()
    phone.tap(5)
    game.roll(5)
    game.undo()
    phone.context.set_offline(False)
    phone.tap("Drop my marked tap", "Discard 1 roll")
    assert_agree([phone], game, 1)


@pytest.mark.parametrize(
    ("choice", "rolls"),
    [
        ("Drop my marked tap", [4, 3, 2]),
        ("Mine is right: correct the sheet", [4, 5, 2]),
        ("Add mine as well", [4, 3, 5, 2]),
        ("Add all mine, even those on the sheet", [4, 3, 4, 5, 2]),
        ("Mine came first", [4, 5, 2, 3]),
        ("Drop all my taps", [4, 3]),
    ],
)
def test_different_faces_are_the_players_to_sort_out(phone, api, choice, rolls):
    game = api.game(players=TWO)
    phone.join(game).go_offline()
    phone.tap(4, 5, 2)
    game.roll(4)
    game.roll(3)
    phone.context.set_offline(False)
    phone.sees("The difference is marked")
    phone.page.keyboard.press("Escape")
    phone.page.reload()
    expect(phone.page.locator("#mine svg")).to_have_count(3)
    assert values(game.get()) == [4, 3]
    phone.tap(choice)
    if choice.startswith("Drop"):
        phone.tap_starting("Discard")
    assert_agree([phone], game, *rolls)


def test_the_question_is_live_whole_and_offers_only_what_works(phone, api):
    game = api.game("higher_lower", players=NAMES, rolls=[3])
    phone.join(game).go_offline()
    phone.tap("Higher", 5)
    for value in [1, 2] * 19:
        game.roll(**higher(value))
    phone.context.set_offline(False)
    expect(phone.button("Add mine as well")).to_be_visible()
    for value in (1, 2):
        game.roll(**higher(value))
    expect(phone.button("Add mine as well")).to_have_count(0)
    expect(phone.page.locator("#theirs svg")).to_have_count(40)
    for part in phone.page.locator("#theirs svg, #conflict button:visible").all():
        expect(part).to_be_in_viewport(ratio=0.99)
