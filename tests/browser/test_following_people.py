"""A phone's seat follows its person, whatever happens to the game's people."""

import pytest
from playwright.sync_api import expect

from tests.support.api import TWO, values
from tests.support.servers import eventually


def fix_names(host, *names):
    """Answers "someone else" for each name that changes."""
    host.unfold("More")
    host.follow("Fix names")
    host.fill(*names)
    host.tap("Save")
    host.page.get_by_role("radio").first.wait_for()
    for answer in host.page.locator("[type=radio][value=other]").all():
        answer.check()
    host.tap("Save")


@pytest.mark.parametrize("others", [["Åse"], ["Åse", "Cy"]])
def test_a_person_who_is_put_back_has_their_seat_until_it_goes_to_another(new_phone, api, others):
    first = api.game("match", players=[*others, "Bo"])
    host, bo = new_phone().join(first), new_phone().take(first, len(others))
    first.end()
    second = first.next_game(players=others, house_rules={"first_seat": 0})
    for phone in (host, bo):
        phone.follow("Go to the next game")
    bo.sees("You are sitting this game out")

    host.unfold("More")
    host.follow("Add or replace a player")
    host.page.locator("#name").fill("Bo")
    host.tap("Add the player", *[1] * (len(others) + 1))
    bo.sees("You are Bo")
    bo.tap(5)
    eventually(lambda: values(second.get())[-1] == 5)

    fix_names(host, *others, "Dan")
    bo.sees("You are sitting this game out")
    expect(bo.page.locator("h1 small")).to_be_hidden()


def test_a_phone_is_never_called_by_the_name_of_who_took_its_seat(new_phone, api):
    game = api.game("match", players=TWO, rolls=[1])
    host, bo = new_phone().join(game), new_phone().take(game, 1)
    # The phone hears of the change, but the server does not answer its question about its role.
    bo.context.route("**/viewer", lambda route: None)
    fix_names(host, "Åse", "Dan")
    bo.sees("Dan")
    expect(bo.page.locator("h1 small")).to_be_hidden()
    bo.sees("You are sitting this game out")


@pytest.mark.parametrize("is_finished", [False, True])
def test_two_names_swapped_as_someone_else_double_nobody(new_phone, api, is_finished):
    first = api.finished_game()
    second = first.next_game()
    if is_finished:
        second.finish(0)
    host, bo = new_phone().join(first), new_phone().join(second, first.seats[1])
    host.follow("Go to the next game")
    fix_names(host, "Bo", "Åse")
    host.sees("More")
    if not is_finished:
        second.finish(0)
    for phone in (host, bo):
        expect(phone.page.locator("#wins .standing > span")).to_have_text(["Bo 1", "Åse 1"])
    bo.sees("You are Bo")
    assert second.wins() == {"Bo": 1, "Åse": 1}


def test_a_phone_finds_its_seat_when_a_corrected_name_turns_out_to_be_its_person(new_phone, api):
    first = api.finished_game()
    bo = new_phone().join(first, first.seats[1])
    second = first.next_game(players=["Åse", "Bu"])
    bo.follow("Go to the next game")
    bo.sees("You are sitting this game out")
    second.update(players=TWO).raise_for_status()
    bo.sees("You are Bo")
