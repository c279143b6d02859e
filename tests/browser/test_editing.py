"""Editing a game on a phone, also after Back and after another phone's edit."""

import pytest
from playwright.sync_api import expect

from tests.support.api import higher, lower, values


def guesses(game):
    return [roll["guess"] for roll in game.get()["rolls"]]


@pytest.mark.parametrize(
    ("edit", "rolls"), [("Remove this", [1, 2, 3]), ("Insert a", [1, 6, 2, 2, 3])]
)
def test_back_after_an_edit_does_not_make_it_again(phone, api, edit, rolls):
    game = api.game(rolls=[1, 2, 2, 3])
    phone.seated(game).follow("Correct roll 2")
    phone.follow(edit)
    if edit == "Insert a":
        phone.tap(6)
    expect(phone.page.locator("tr.coming" if edit == "Insert a" else "tr.going")).to_have_count(1)
    phone.tap("Save")
    phone.shows(*rolls)
    phone.page.go_back()
    phone.sees("Nothing more was changed")
    assert values(game.get()) == rolls


@pytest.mark.parametrize("script", [True, False])
def test_undo_takes_back_what_was_done_last_and_says_what(new_phone, api, script):
    game = api.game(rolls=[1, 2, 3])
    game.correct(0, value=6)
    game.rewrite([6, 2, 5, 3])
    game.roll(4)
    phone = new_phone(java_script_enabled=script).seated(game)
    for what, left in [
        ("the 4", [6, 2, 5, 3]),
        ("the inserted roll", [6, 2, 3]),
        ("the change to #1", [1, 2, 3]),
        ("the 3", [1, 2]),
    ]:
        expect(phone.page.locator("#undoes")).to_have_text(what)
        phone.tap("Undo")
        phone.shows(*left)
    assert values(game.get()) == [1, 2]


def test_guesses_outlast_a_tie_that_comes_and_goes(phone, api):
    game = api.game("higher_lower", rolls=[4, higher(5), lower(2), higher(6)])
    phone.seated(game)
    for value in (4, 5):
        phone.follow("Correct roll 2")
        phone.tap(value)
        phone.sees("What was guessed for roll")
        phone.tap("Save")
        phone.shows(4, value, 2, 6)
    assert guesses(game) == [None, "higher", "lower", "higher"]
