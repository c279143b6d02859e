"""What the server checks of a script's tap."""

import pytest

from tests.support.api import TWO, higher, values
from tests.support.pages import join, tap


def error_of(answer):
    assert answer["outcome"] == "refused", answer
    return answer["refusal"]["code"]


@pytest.mark.parametrize(
    ("action", "index"), [("undo_mend", 0), ("undo_guess", 3), ("undo_end", 3), ("undo_roll", 1)]
)
def test_an_undo_is_made_only_if_it_is_the_one_claimed(phone, action, index):
    game = phone.game(rolls=[1, 2, 3])
    join(phone, game, game.host)
    with game.unchanged():
        assert error_of(tap(phone, game, action, index=index)) == "nothing_to_undo"
    tap(phone, game, "undo_roll", index=2)
    assert values(game.get()) == [1, 2]


def test_a_guess_tap_needs_its_guess(phone):
    game = phone.game("higher_lower", rolls=[3])
    join(phone, game, game.host)
    with game.unchanged():
        assert error_of(tap(phone, game, "guess")) == "invalid_request"


@pytest.mark.parametrize(
    "edit",
    [lambda game: game.correct(1, value=5), lambda game: game.rewrite([3, higher(4)])],
    ids=["another seat's correction", "a removal"],
)
def test_a_seat_cannot_undo_an_edit_that_it_could_not_have_made(phone, edit):
    game = phone.game("higher_lower", players=TWO, rolls=[3, higher(4), higher(6)])
    edit(game).raise_for_status()
    join(phone, game, game.seats[1])
    with game.unchanged():
        assert error_of(tap(phone, game, "undo_mend")) == "forbidden"
