"""The question about namesakes is asked however slow the line is, unless there is none."""

import pytest
from playwright.sync_api import expect

from tests.support.servers import eventually

CHECKING = "Checking whether the group knows these names"
QUESTION = "Is this the Emma who played with Cato?"


@pytest.fixture
def group(api):
    group = api.group(variant="runs")
    api.game(players=["Emma", "Cato"], group=group.id)
    return group


def hold_names(phone):
    """Holds up each request for the names. Returns the list of those that wait."""
    held = []
    phone.expects_failed_requests = True
    phone.context.route("**/names", lambda route: held.append(route))
    return held


def test_a_slow_answer_is_waited_for(phone, group):
    held = hold_names(phone)
    phone.open(f"/group/{group.id}/start").fill("Emma", "Bo")
    phone.tap("Start")
    phone.sees(CHECKING)
    phone.screenshot("checking names")
    phone.page.wait_for_timeout(2500)
    assert len(group.ids()) == 1
    held[-1].continue_()
    phone.sees(QUESTION)
    expect(phone.page.get_by_text(CHECKING)).to_be_hidden()


def test_a_busy_server_is_asked_again(phone, group):
    phone.expects_failed_requests = True
    busy = {"status": 503, "headers": {"Retry-After": "1"}, "json": {"outcome": "refused"}}
    phone.context.route("**/names", lambda route: route.fulfill(**busy))
    phone.open(f"/group/{group.id}/start").fill("Emma", "Bo")
    phone.tap("Start")
    phone.sees(CHECKING)
    phone.context.unroute("**/names")
    phone.sees(QUESTION)


@pytest.mark.parametrize("interruption", ["cancel", "another name"])
def test_no_game_starts_if_the_player_has_thought_again(phone, api, group, interruption):
    game = api.finished_game(group=group.id)
    phone.join(game).follow("Choose another game")
    held = hold_names(phone)
    phone.page.get_by_label("Player 3").fill("Dina")
    phone.tap("Start")
    phone.sees(CHECKING)
    if interruption == "cancel":
        phone.tap("Cancel")
    else:
        phone.page.get_by_label("Player 3").fill("Finn")
    expect(phone.page.locator("#setup [aria-busy]")).to_have_count(0)
    for route in held:
        route.continue_()
    phone.context.unroute("**/names")
    if interruption == "cancel":
        phone.follow("Choose another game")
        phone.page.get_by_label("Player 3").fill("Finn")
    phone.tap("Start")
    eventually(lambda: game.get()["rematch_id"])
    assert (len(group.ids(player="Finn")), len(group.ids(player="Dina"))) == (1, 0)


def test_with_no_connection_the_game_starts_all_the_same(phone, api, group):
    phone.join(api.finished_game(group=group.id)).go_offline()
    phone.follow("Choose another game")
    phone.page.get_by_label("Player 3").fill("Dina")
    phone.tap("Start", 4)
    phone.has_on_screen(4)
