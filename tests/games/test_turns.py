"""Who may roll, guess and end a game, and what the server's die does. No server runs here."""

import pytest

from onedie.errors import Forbidden, GameFinished, GuessStands, LimitReached, NotYourTurn
from onedie.storage import Change
from tests.support.games import SEATS, TWO, Game, higher, invalid

SHORT = {"rolls_per_player": 2}


def test_anyone_may_open_but_as_no_seat():
    game = Game(players=TWO)
    with pytest.raises(NotYourTurn, match="the opening roll"):
        game.roll(4, seat=0)
    game.roll(4, by=SEATS[1])
    assert (game.position.steps[0].seat, game.position.throws[0].author) == (None, 1)


def test_a_turn_is_for_its_own_seat_or_the_host():
    game = Game(players=TWO, rolls=[1])
    with pytest.raises(NotYourTurn):
        game.roll(2, by=SEATS[1])
    with pytest.raises(NotYourTurn, match="seat 0's"):
        game.roll(2, seat=1)
    game.roll(2, seat=0, by=SEATS[0])
    game.roll(3)
    assert [throw.author for throw in game.position.throws[1:]] == [0, "host"]


@pytest.mark.parametrize(("dice", "value"), [("physical", None), ("server", 3)])
def test_a_roll_must_be_made_with_the_games_kind_of_die(dice, value):
    with invalid("/value"):
        Game(stored={"dice": dice}).roll(value)


def test_a_throw_that_needs_no_guess_takes_none():
    for game in (Game("runs", rolls=[1]), Game("higher_lower")):
        with invalid("/guess"):
            game.roll(4, "higher")


def test_an_announced_guess_can_be_replaced_until_a_throw():
    game = Game("higher_lower", players=TWO)
    with invalid("/guess"):
        game.guess("lower")
    game.roll(3)
    with invalid("/guess"):
        game.roll(4)
    with pytest.raises(NotYourTurn):
        game.guess("lower", by=SEATS[1])
    game.guess("lower", by=SEATS[0])
    game.guess("higher")
    with pytest.raises(GuessStands):
        game.roll(4, "lower")
    game.roll(4)
    assert (game.guesses, game.position.next.needs_guess) == ([None, "higher"], True)


def test_the_guess_of_a_tie_cannot_be_changed():
    game = Game("higher_lower", rolls=[3, higher(3)])
    with pytest.raises(GuessStands):
        game.guess("lower")
    with pytest.raises(GuessStands):
        game.roll(4, "lower")
    game.roll(4, "higher")
    assert game.position.sheet().players[0].score == 1


def test_the_server_rolls_until_there_is_no_tie():
    game = Game("higher_lower", rolls=[3], die=[3, 3, 5, 1])
    game.roll(guess="lower")
    assert game.values == [3, 3, 3, 5]
    assert (game.guesses[1:], game.sources[1:]) == (["lower"] * 3, ["server"] * 3)


def test_a_game_has_a_thousand_throws_at_most():
    game = Game("higher_lower", rolls=[3, higher(3), *[3] * 997], die=[3, 4])
    with pytest.raises(LimitReached):
        game.roll()
    game.roll(3)
    with pytest.raises(LimitReached):
        game.roll(4)


def test_the_computer_plays_with_its_best_guess_until_a_person_is_next():
    stored = {"computer_seats": (1, 2)}
    game = Game("higher_lower", players=[*TWO, "Cy"], rolls=[3], stored=stored, die=[5, 1, 2])
    change = game.roll(5, "higher")
    assert [(throw.value, throw.guess, throw.source) for throw in change.added] == [
        (5, "higher", "client"),
        (5, "lower", "computer"),
        (1, "lower", "computer"),
        (2, "higher", "computer"),
    ]
    assert game.position.next.seat == 0


def test_the_computer_never_opens_and_plays_at_once_when_it_is_given_the_seat_in_turn():
    game = Game(players=TWO, die=[6])
    game.apply(Change("update", computer_seats=(0,)))
    assert game.values == []
    game = Game(players=TWO, rolls=[1], die=[6])
    game.apply(Change("update", computer_seats=(0,)))
    assert (game.values, game.sources) == ([1, 6], ["client", "computer"])


def test_a_game_that_is_over_takes_no_roll_guess_or_ending():
    finished = Game("match", house_rules=SHORT, rolls=[1, 2])
    ended = Game("higher_lower", rolls=[1])
    ended.end()
    for game in (finished, ended):
        with pytest.raises(GameFinished):
            game.roll(4, "higher")
        with pytest.raises(GameFinished):
            game.guess("lower")
        with pytest.raises(GameFinished):
            game.end()


@pytest.mark.parametrize(("id", "rolls"), [("first", []), ("rematch", [1])])
def test_a_seat_cannot_end_a_first_game_or_one_that_has_begun(id, rolls):
    with pytest.raises(Forbidden):
        Game(players=TWO, rolls=rolls, stored={"id": id}).end(by=SEATS[0])


def test_a_seat_ends_a_rematch_with_no_roll_and_only_it_or_a_host_undoes_that():
    game = Game(players=TWO, stored={"id": "rematch"})
    for undoer in ({"by": SEATS[1]}, {}):
        game.end(by=SEATS[1])
        with pytest.raises(Forbidden):
            game.undo(by=SEATS[0])
        game.undo(**undoer)
        assert (game.position.is_ended, game.stored.ended_by) == (False, None)
