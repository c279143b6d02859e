"""A question is asked on the open page, and says what each answer does."""

import pytest
from playwright.sync_api import expect

from tests.support.api import TWO, higher, lower, values
from tests.support.servers import eventually

SHORT = {"players": TWO, "house_rules": {"rolls_per_player": 2}}


def test_a_conflict_in_the_game_before_is_asked_about_in_the_rematch(new_phone, api):
    game = api.game("match", **SHORT, rolls=[1, 2])
    host, guest = new_phone().join(game), new_phone().take(game, 1)
    host.sees("Waiting for Bo's roll.")
    host.go_offline()
    host.tap("Log everyone here", 5, 3, 4, "Rematch", 2, 2)
    guest.tap(6)
    guest.shows(1, 2, 6)
    host.context.set_offline(False)
    host.sees("This is about another of the table's games, Match.")
    for side, value in (("#theirs", "6"), ("#mine", "5")):
        marked = host.page.locator(f"{side} .marked")
        expect(marked).to_have_text("Bo", use_inner_text=True)
        expect(marked.locator(".die")).to_have_attribute("aria-label", value)
    mine = host.button("Mine is right: correct the sheet")
    expect(mine).to_have_accessible_description("Sheet from #3: 5 3 4")
    drop = host.button("Drop my marked tap")
    expect(drop).to_have_accessible_description("Discards 1 roll. Sheet from #3: 6 3 4")
    mine.tap()
    host.shows(2, 2)
    assert (values(game.get()), values(host.game(api).get())) == ([1, 2, 5, 3, 4], [2, 2])


def test_the_set_up_page_leads_to_a_question_that_holds_its_game_up(phone, api):
    game = api.game("match", **SHORT, rolls=[1, 2, 3, 4])
    phone.join(game).go_offline()
    phone.tap(5)
    game.roll(6)
    phone.context.set_offline(False)
    phone.sees("The difference is marked")
    phone.open("/new/runs").tap("Start", "Mine is right: correct the sheet", 1)
    phone.shows(1)
    assert (values(game.get())[-1], game.get()["rematch_id"]) == (5, phone.game(api).id)


def test_another_tables_question_does_not_interrupt(phone, api):
    old, new = api.game(rolls=[1]), api.game(rolls=[1])
    phone.join(old).go_offline()
    phone.tap(5)
    old.roll(6)
    phone.context.set_offline(False)
    phone.sees("The difference is marked")
    phone.join(new).tap(2)
    phone.shows(1, 2)


def test_discarding_rolls_says_how_many_and_asks_first(phone, api):
    game = api.game(players=TWO, rolls=[1])
    phone.join(game).go_offline()
    phone.tap(4, 5, 2)
    game.roll(3)
    phone.context.set_offline(False)
    expect(phone.button("Drop all my taps")).to_contain_text("Discards 3 rolls.")
    phone.tap("Drop all my taps")
    expect(phone.page.locator("#question h2")).to_be_focused()
    phone.tap("Cancel")
    expect(phone.page.locator("#mine .die")).to_have_count(3)
    phone.tap("Drop all my taps", "Discard 3 rolls")
    phone.shows(1, 3)


def test_deleting_a_game_that_is_only_on_the_phone_asks_first(phone, api):
    group = api.group()
    game = api.finished_game(group=group.id)
    phone.join(game).go_offline()
    phone.tap("Rematch", 1, 2, 3)
    group.call("PATCH", {"open": False})
    phone.context.set_offline(False)
    phone.tap("Delete it from this phone", "Cancel")
    phone.has_on_screen(1, 2, 3)
    phone.tap("Delete it from this phone", "Discard 3 rolls")
    phone.sees("Pick a game")
    expect(phone.page.locator("#here")).to_be_hidden()


@pytest.mark.parametrize("logged", [lower(1), higher(1)])
def test_a_guess_that_came_too_late_is_told_unless_it_was_used(new_phone, api, logged):
    game = api.game("higher_lower", players=TWO, rolls=[3])
    guest = new_phone().join(game, game.seats[0])
    guest.go_offline()
    guest.tap("Higher")
    game.roll(**logged)
    guest.context.set_offline(False)
    guest.shows(3, 1)
    if logged["guess"] == "lower":
        guest.sees("Your guess, higher, came too late. Roll 2 was logged without it.")
        guest.tap("Use my guess")
    expect(guest.page.locator("#notes")).to_be_hidden()
    eventually(lambda: game.get()["rolls"][1]["guess"] == "higher")


def test_a_stop_cancels_a_waiting_roll_for_me(phone, api):
    game = api.game("match", **SHORT, rolls=[1, 1, 2, 2])
    phone.join(game).expects_failed_requests = True
    phone.context.route("**/tap", lambda route: route.abort())
    phone.tap("Roll for me")
    expect(phone.button("Roll for me")).to_have_attribute("aria-busy", "true")
    phone.unfold("More")
    phone.follow("Stop this game")
    phone.tap("Stop this game")
    phone.context.unroute("**/tap")
    phone.shows(1, 1, 2, 2)
    assert (game.get()["status"], game.wins()) == ("ended", {"Åse": 0, "Bo": 0})


@pytest.mark.parametrize(
    ("choices", "status"),
    [
        (["Let the result stand"], "finished"),
        (["Take back the last roll, and stop", "Discard 1 roll"], "ended"),
    ],
)
def test_a_stop_that_meets_the_games_finish_is_asked_about(phone, api, choices, status):
    game = api.game("match", **SHORT, rolls=[1, 1, 2, 2])
    phone.join(game).go_offline()
    phone.unfold("More")
    phone.follow("Stop this game")
    phone.tap("Stop this game", "Rematch", 4, 5)
    game.roll(key=game.seats[1])
    phone.context.set_offline(False)
    phone.sees("played to its end before your stop arrived")
    expect(phone.page.locator("#mine")).to_have_text("Stop this game")
    phone.tap(*choices)
    phone.shows(4, 5)
    assert (game.get()["status"], game.get()["rematch_id"]) == (status, phone.game(api).id)


def test_adding_this_phones_rolls_keeps_the_stop_that_followed_them(phone, api):
    game = api.game(players=TWO, rolls=[1])
    phone.join(game).go_offline()
    phone.tap(4)
    phone.unfold("More")
    phone.follow("Stop this game")
    phone.tap("Stop this game")
    game.roll(3)
    phone.context.set_offline(False)
    phone.tap("Add mine as well")
    phone.shows(1, 3, 4)
    assert game.get()["status"] == "ended"
