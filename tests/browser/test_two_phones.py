"""Two phones that may both log the same throw."""

import pytest
from playwright.sync_api import expect

from tests.support.api import TWO, higher, values
from tests.support.plays import NAMES
from tests.support.servers import eventually

pytestmark = pytest.mark.slow


@pytest.fixture
def seated(new_phone):
    return lambda game: (new_phone().join(game), new_phone().join(game))


def press(phone, name):
    """As a thumb does it, whether or not the button is lit just then."""
    phone.button(name).tap(force=True)


def assert_agree(phones, game, *rolls):
    for phone in phones:
        phone.shows(*rolls)
    assert values(game.get()) == list(rolls)


@pytest.mark.parametrize("lag", [0, 300, 1000])
@pytest.mark.parametrize(
    ("rolls", "button", "count"),
    [
        ([1], 4, 2),
        ([], 4, 1),
        ([1, 2, 3], "Undo", 2),
        ([1], "Roll for me", 2),
        ([1, 2, 3, 1], 4, 5),
    ],
    ids=["a throw", "the opening roll", "Undo", "Roll for me", "the last throw"],
)
def test_the_same_tap_on_both_counts_once(seated, api, lag, rolls, button, count):
    game = api.game(players=TWO, rolls=rolls, house_rules={"rolls_per_player": 2})
    first, second = seated(game)
    # The browsers time the taps, so that a slow test runner cannot stretch the gap.
    at = second.page.evaluate("Date.now()") + 300
    click = """([value, at]) => void setTimeout(
        () => document.querySelector(`#pad [value="${value}"]`).click(), at - Date.now())"""
    value = {"Undo": "undo", "Roll for me": "roll"}.get(button, button)
    first.page.evaluate(click, [value, at])
    second.page.evaluate(click, [value, at + lag])
    notes = [phone.page.get_by_text("Another phone had already") for phone in (first, second)]
    eventually(lambda: sum(note.count() for note in notes) == 1)
    assert len(game.get()["rolls"]) == count
    assert_agree((first, second), game, *values(game.get()))


def test_a_seat_that_repeats_the_hosts_tap_for_it_is_told(new_phone, api):
    game = api.game(players=TWO, rolls=[1])
    seat = new_phone().join(game, game.seats[0])
    seat.sees("You are Åse")
    game.roll(4)
    seat.shows(1, 4)
    press(seat, 4)
    seat.sees("already logged the 4")
    expect(seat.button("It was a new throw")).to_have_count(0)


def test_the_next_seats_real_repeat_lands_without_a_word(new_phone, api):
    game = api.game("match", players=TWO, rolls=[1])
    seat = new_phone().join(game, game.seats[1])
    game.roll(4)
    seat.tap(4)
    assert_agree([seat], game, 1, 4, 4)


def test_a_real_repeat_is_put_in_its_own_place_after_later_taps(phone, api):
    game = api.game("match", players=TWO, rolls=[1])
    phone.join(game)
    game.roll(4)
    phone.shows(1, 4)
    phone.tap(4, 2, 6)
    phone.shows(1, 4, 2, 6)
    phone.page.reload()
    phone.tap("It was a new throw")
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
    offline.sees("the same 4 throws")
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
    phone.tap("Drop my marked tap")
    assert_agree([phone], game, 1)


@pytest.mark.parametrize(
    ("choice", "rolls"),
    [
        ("Drop my marked tap", [4, 3, 2]),
        ("Mine is right: correct the sheet", [4, 5, 2]),
        ("Add mine as well", [4, 3, 5, 2]),
        ("Add all mine, also the matching ones", [4, 3, 4, 5, 2]),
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
    phone.sees("the two differ")
    phone.page.keyboard.press("Escape")
    phone.page.reload()
    expect(phone.page.locator("#mine svg")).to_have_count(3)
    assert values(game.get()) == [4, 3]
    phone.tap(choice)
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
