"""Each seat has the phone that took it, and no phone is asked who should log."""

import re

import pytest
from playwright.sync_api import expect

from onedie.wording import page_texts
from tests.support.api import TWO, higher, values
from tests.support.servers import eventually


def test_a_guest_who_starts_opens_and_keeps_the_seat_in_the_next_game(new_phone, api):
    game = api.game("match", players=TWO, house_rules={"rolls_per_player": 2, "first_seat": 1})
    host, guest = new_phone().join(game), new_phone().take(game, 1)
    for phone in (host, guest):
        expect(phone.page.locator("#turn")).to_have_text("Bo opens the column")
    host.sees("Waiting for Bo's roll.")
    host.press(4)
    host.sees("Your 4 was not logged.")
    guest.tap(4, 6)
    host.shows(4, 6)
    host.tap(6)
    host.sees("Two in a row: Bo's 6, then Åse's 6")
    expect(host.page.get_by_text("was not logged")).to_have_count(0)
    guest.sees("Åse's 6 is logged.")
    guest.tap(1)
    host.tap(2)
    host.tap("Rematch", 3, 3)
    host.sees("Waiting for Bo's roll.")
    guest.follow("Go to the next game")
    guest.tap(5)
    host.shows(3, 3, 5)
    assert values(game.get()) == [4, 6, 6, 1, 2]


def test_a_guest_who_only_guesses_changes_nothing_for_the_host(new_phone, api):
    game = api.game("higher_lower", players=TWO, rolls=[3], house_rules={"first_seat": 1})
    host, guest = new_phone().join(game), new_phone().join(game, game.seats[1])
    for value in (5, 4):
        guest.tap("Higher")
        host.tap(value, "Lower", 1)
    guest.shows(3, 5, 1, 4, 1)
    guest.sees("Another phone logs your rolls.")
    expect(guest.page.locator("#pad .faces")).to_be_hidden()


def test_a_phone_follows_its_person_when_an_app_reorders_the_players(new_phone, api):
    game = api.game("match", players=TWO, rolls=[1])
    host, guest = new_phone().join(game), new_phone().take(game, 1)
    game.update(players=TWO[::-1]).raise_for_status()
    host.sees("Waiting for Bo's roll.")
    guest.sees("You are Bo")
    guest.tap(5)
    host.tap(2)
    guest.shows(1, 5, 2)
    assert values(game.get()) == [1, 5, 2]


def test_the_latest_taker_has_the_seat(new_phone, api):
    game = api.game("match", players=TWO, rolls=[1, 2])
    host, guest = new_phone().join(game), new_phone().take(game, 1)
    host.tap("Log Bo here", 3, 4)
    guest.sees("Another phone logs your rolls.")
    guest.tap("Log my rolls here", 5)
    host.shows(1, 2, 3, 4, 5)


def test_a_tap_before_the_last_roll_is_heard_says_that_it_was_not_logged(new_phone, api, wifi):
    game = api.game("match", players=TWO, rolls=[1])
    guest = new_phone(wifi.url).take(game, 1)
    guest.expects_failed_requests = True
    wifi.switch("silent")
    game.roll(2)
    guest.press(4)
    guest.sees("Your 4 was not logged.")
    wifi.switch("up")
    guest.shows(1, 2)
    guest.sees("Your 4 was not logged. You tapped before this turn began. Åse's 2 is logged.")


def test_with_no_connection_the_host_logs_everyone_until_those_taps_are_sent(new_phone, api, wifi):
    game = api.game("match", players=[*TWO, "Cy"], rolls=[1, 2])
    host, bo = new_phone(wifi.url).join(game), new_phone().take(game, 1)
    cy = new_phone(wifi.url).join(game, game.seats[2])
    host.sees("Waiting for Bo's roll.")
    host.expects_failed_requests = cy.expects_failed_requests = True
    wifi.switch("down")
    cy.sees("tell the host your rolls")
    cy.press("Log my rolls here")
    where_to_begin = "Start from Bo's roll, number 3. It counts once, even if another phone has it."
    host.sees(where_to_begin)
    host.tap("Log everyone here")
    host.sees(where_to_begin)
    host.tap(3, 4, 5)
    expect(host.page.locator("#logging")).to_be_hidden()
    host.tap(6, 1, 2)
    wifi.switch("up")
    host.shows(1, 2, 3, 4, 5, 6, 1, 2)
    host.sees("Waiting for Bo's roll.")
    bo.tap(3)
    cy.sees("Another phone logs your rolls.")


def test_an_offline_host_hears_of_no_other_roll_and_goes_on_logging_everyone(new_phone, api):
    game = api.game("match", players=TWO, rolls=[1])
    host, bo = new_phone().join(game), new_phone().take(game, 1)
    host.tap(2)
    host.sees("Waiting for Bo's roll.")
    bo.shows(1, 2)
    host.go_offline()
    host.tap("Log everyone here")
    bo.tap(6)
    bo.shows(1, 2, 6)
    host.tap(5, 3)
    host.has_on_screen(1, 2, 5, 3)


def test_a_phone_sits_out_with_its_person_and_has_the_seat_when_they_return(new_phone, api):
    first = api.game("match", players=TWO)
    guest = new_phone().take(first, 1)
    first.end()
    second = first.next_game(players=["Åse", "Cy"])
    guest.follow("Go to the next game")
    guest.sees("You are sitting this game out")
    second.end()
    third = second.next_game(players=["Bo", "Åse"], house_rules={"first_seat": 0})
    guest.follow("Go to the next game")
    guest.tap(4)
    eventually(lambda: values(third.get()) == [4])


def test_a_revoked_phone_on_an_earlier_game_loses_its_name(phone, api):
    first = api.finished_game()
    second = first.next_game()
    phone.join(first, first.seats[1]).sees("You are Bo")
    second.call("DELETE", "/keys", key=second.issue_keys().json()["host"])
    phone.sees("the host has revoked it")
    expect(phone.page.locator("h1 small")).to_be_hidden()


@pytest.mark.parametrize("language", ["en", "nb"])
def test_each_state_fits_the_smallest_phone_and_is_accessible(new_phone, api, language):
    words = page_texts(language)
    game = api.game("long_shot", players=[*TWO, "Céline", "Didrik"], rolls=[1, higher(6)])
    options = {"locale": language, "viewport": {"width": 320, "height": 568}}
    host, guest = new_phone(**options).join(game), new_phone(**options).join(game, game.seats[1])

    def look(state, phone, text):
        phone.sees(max(re.split(r"{\w+}", words[text]), key=len).strip())
        phone.settles().screenshot(f"{language} {state}")
        needed = "#logging, #pad button, #paper tbody tr:nth-last-child(-n+2)"
        for part in phone.page.locator(needed).filter(visible=True).all():
            expect(part).to_be_in_viewport(ratio=0.95)
        phone.is_accessible(state)

    look("1 guest has no seat", guest, "log_mine")
    guest.tap(words["log_mine"])
    look("2 guest is told what is in", guest, "is_logged")
    look("3 host waits", host, "waits_for")
    host.press(4)
    look("4 host is not logged", host, "face_not_logged")
    host.go_offline()
    look("5 host is offline", host, "log_everyone")
    host.tap(words["log_everyone"])
    expect(host.button(words["lower"])).to_be_enabled()
    look("5 host logs everyone", host, "start_with")
    host.context.set_offline(False)
    guest.tap(words["lower"], 4)
    look("6 guest waits", guest, "roll_for_me")
    host.tap(words["lower"], 4)
    look("7 host repeats", host, "logged_after")
    guest.go_offline()
    look("8 guest is offline", guest, "give_rolls_to_host")
