"""What the server checks of a script's tap."""

from datetime import timedelta

import pytest

from tests.support.api import TWO, higher, values
from tests.support.clock import let_pass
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


@pytest.mark.parametrize(
    ("is_closed_first", "age", "minutes_since", "is_taken"),
    [
        (True, 10_000, 0, True),
        (True, 0, 0, False),
        (True, 10_000, 1, False),
        (False, 10_000, 0, False),
        (True, 7_200_000, 60, False),
    ],
    ids=["made before it", "made now", "made after it", "finished first", "after the hour"],
)
def test_a_closed_group_takes_an_undo_that_waited_behind_the_finish(
    phone, sqlite_server, is_closed_first, age, minutes_since, is_taken
):
    group = phone.group()
    game = phone.finished_game(rolls=[1, 2, 3, 4], group=group.id)
    join(phone, game, game.host)
    steps = [lambda: group.call("PATCH", {"open": False}), lambda: game.roll(4)]
    for step in steps if is_closed_first else reversed(steps):
        step().raise_for_status()
    let_pass(sqlite_server.database_url, group, timedelta(minutes=minutes_since))
    answer = tap(phone, game, "undo_roll", index=4, age=age)
    assert answer["outcome"] == ("written" if is_taken else "refused")
    assert len(values(game.get())) == (4 if is_taken else 5)
