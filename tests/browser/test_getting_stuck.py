"""Nothing acts twice, and no page is a dead end."""

import pytest
from playwright.sync_api import expect

from tests.support.api import TWO, higher, values
from tests.support.servers import eventually


@pytest.mark.parametrize("key", ["Enter", "Space"])
@pytest.mark.parametrize(("button", "rolls"), [("Undo", [1, 2]), (5, [1, 2, 3, 5])])
def test_a_held_key_acts_once(phone, api, key, button, rolls):
    game = api.game(rolls=[1, 2, 3])
    phone.join(game).button(button).focus()
    for _ in range(8):
        phone.page.keyboard.down(key)
    phone.page.keyboard.up(key)
    phone.shows(*rolls)


def test_the_digit_row_of_an_azerty_keyboard_needs_no_shift(phone, api):
    phone.join(api.game(rolls=[1])).shows(1)
    phone.page.dispatch_event("body", "keydown", {"key": "é", "code": "Digit2"})
    phone.shows(1, 2)


def test_with_no_connection_the_host_stops_the_servers_die_and_keeps_the_wins(phone, api):
    first = api.finished_game()
    second = first.next_game(dice="server")
    phone.seated(first).open(f"/play/{second.id}").go_offline()
    phone.tap("Roll for me", "Stop, and go on with a real die", "Start", 1, 1, 2, 2, 3)
    expect(phone.page.locator("#wins .standing > span")).to_have_text(["Åse 1", "Bo 1"])
    phone.context.set_offline(False)
    third = phone.game(api)
    eventually(lambda: third.wins() == {"Åse": 1, "Bo": 1})
    assert second.get()["status"] == "ended"


def test_an_offline_rematch_against_the_computer_says_so_before_it_starts(phone, api):
    game = api.game(players=["Åse", "Computer"], computer_seats=[1])
    game.end()
    phone.join(game).go_offline()
    phone.sees("No connection")
    phone.tap("Rematch", "Start")
    phone.sees("The computer plays on the server")
    phone.page.get_by_label("Computer 2").uncheck()
    expect(phone.page.get_by_label("Player 2")).to_have_value("")
    phone.tap("Start", 4)
    phone.has_on_screen(4)


def test_back_to_the_answer_to_a_form_is_no_outage(new_phone):
    phone = new_phone(is_secure=True).install()
    phone.unfold("Paste or upload")
    phone.page.get_by_label("Rolls, as you").fill("1 2 3")
    phone.tap("Read the rolls")
    phone.page.get_by_label("Which game?").select_option("runs")
    phone.tap("Start")
    phone.shows(1, 2, 3)
    phone.page.go_back()
    phone.sees("3 rolls were read")


def test_a_host_whose_cookies_were_cleared_is_told_the_truth(phone, api):
    phone.open("/new/runs").tap("Start")
    game = phone.game(api)
    phone.context.clear_cookies()
    phone.page.reload()
    phone.sees("has no key to the game")
    assert values(game.get()) == []


def test_a_roll_in_a_stopped_game_says_why_it_cannot_be_corrected(phone, api):
    game = api.game(players=TWO, rolls=[1, 2])
    game.end()
    phone.join(game).page.locator("#paper tbody tr").first.tap()
    phone.sees("the host must first undo the stop")


def test_undo_names_an_insertion_that_pushed_the_last_roll_out(phone, api):
    game = api.finished_game()
    phone.join(game).follow("Correct roll 2")
    phone.follow("Insert a roll")
    phone.tap(6, "Save")
    phone.shows(1, 6, 1, 2, 2)
    expect(phone.page.locator("#undoes")).to_have_text("the inserted roll")


@pytest.mark.parametrize(("font", "rows"), [(16, 3), (24, 1), (32, 1)])
def test_four_players_with_the_odds_on_see_their_rolls_at_any_text_size(new_phone, api, font, rows):
    phone = new_phone(viewport={"width": 320, "height": 568})
    sizes = {"fontSizes": {"standard": font}}
    phone.context.new_cdp_session(phone.page).send("Page.setFontSizes", sizes)
    phone.context.add_cookies([{"name": "onedie_odds", "value": "on", "url": phone.site}])
    rolls = [1, *map(higher, [6, 1] * 4)]
    phone.join(api.game("long_shot", players=[*TWO, "Céline", "Didrik"], rolls=rolls))
    phone.shows(1, *[6, 1] * 4)
    for row in phone.page.locator(f"#paper tbody tr:nth-last-child(-n+{rows}) .die").all():
        expect(row).to_be_in_viewport(ratio=0.95)
