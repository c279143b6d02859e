"""A notice gives its reason, and is true for as long as it shows."""

import pytest
from playwright.sync_api import expect

from tests.support.api import TWO, higher, values


def test_a_double_tap_is_not_called_a_lost_roll_and_is_forgotten_at_the_next(new_phone, api):
    game = api.game("match", players=[*TWO, "Cy"], rolls=[1, 2])
    guest = new_phone().take(game, 1)
    guest.tap(5)
    guest.press(5)
    line = guest.page.locator("#logging")
    expect(line).to_have_text("Your 5 is on the sheet, once. Waiting for Cy's roll.")
    guest.shows(1, 2, 5)
    game.roll(3)
    expect(line).to_have_text("Waiting for Åse's roll.")


def test_a_tap_out_of_turn_is_forgotten_when_that_roll_is_in(new_phone, api):
    game = api.game("match", players=TWO, rolls=[1, 2])
    host, guest = new_phone().join(game), new_phone().take(game, 1)
    host.sees("Waiting for Bo's roll.")
    host.press(4)
    host.sees("Your 4 was not logged. Waiting for Bo's roll.")
    guest.tap(4)
    expect(host.page.locator("#logging")).to_have_text("Bo's 4 is logged.")


@pytest.mark.parametrize(
    ("rolls", "button", "told"),
    [
        ([3], 5, "Your 5 was not logged. Guess higher or lower first."),
        ([3], "Roll for me", "The die was not rolled. Guess higher or lower first."),
        ([], "Higher", "Your guess was not logged. The opening roll takes no guess."),
        (
            [3, higher(3)],
            "Lower",
            "Your guess was not logged. After a tie, you keep the same guess.",
        ),
    ],
)
def test_a_tap_that_is_not_logged_gets_its_reason(phone, api, rolls, button, told):
    game = api.game("higher_lower", players=TWO, rolls=rolls)
    phone.join(game).press(button)
    expect(phone.page.locator("#logging")).to_have_text(told)
    game.roll(**(higher(6) if rolls else {"value": 6}))
    expect(phone.page.get_by_text("not logged")).to_have_count(0)


def test_a_typed_roll_in_a_game_with_the_servers_die_is_told_what_to_tap(phone, api):
    phone.join(api.game("match", dice="server")).settles().page.keyboard.press("4")
    expect(phone.page.locator("#logging")).to_have_text(
        "Your 4 was not logged. The server rolls in this game. Tap “Roll for me”."
    )


def test_a_guests_correction_that_meets_the_games_end_is_told_so(phone, api):
    game = api.game("match", players=TWO, rolls=[1, 1, 2, 2], house_rules={"rolls_per_player": 2})
    phone.join(game, game.seats[0]).follow("Correct roll 2")
    phone.sees("What did the die show?")
    game.roll(3)
    phone.sees("The game is finished, so only the host can change it now.")
    expect(phone.page.locator("dialog[open]")).to_have_count(0)
    assert values(game.get()) == [1, 1, 2, 2, 3]


def test_a_note_about_a_roll_goes_when_that_roll_does(phone, api):
    game = api.game(players=TWO, rolls=[1])
    phone.join(game).go_offline()
    phone.tap(4)
    game.roll(4)
    phone.context.set_offline(False)
    phone.sees("already logged the 4 as roll 2")
    game.correct(1, value=5)
    expect(phone.page.locator("#notes")).to_be_hidden()
