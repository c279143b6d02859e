"""What an undo, a correction and a rewrite do, and who may make them. No server runs here."""

import pytest

from onedie.errors import (
    CorrectionMovesTurns,
    Forbidden,
    GameFinished,
    LimitReached,
    NothingToUndo,
    RollNotFound,
    RollsAreFinal,
)
from onedie.games.changes import MAX_PAST_EDITS
from onedie.games.play.edits import kind_of_undo
from onedie.storage import Change
from tests.support.games import SEATS, TWO, Game, higher, invalid, lower


def test_undo_takes_the_ending_then_the_announced_guess_and_then_the_rolls():
    game = Game("higher_lower", rolls=[3, higher(5)], standing_guess="lower")
    game.end()
    assert kind_of_undo(game.undo()) == "undo_end"
    assert kind_of_undo(game.undo()) == "undo_guess"
    assert (game.values, game.position.next.needs_guess) == ([3, 5], True)
    assert kind_of_undo(game.undo()) == "undo_roll"
    assert (game.values, game.position.next.needs_guess) == ([3], True)
    game.undo()
    with pytest.raises(NothingToUndo):
        game.undo()


def test_undo_takes_the_computers_rolls_with_the_roll_before_them():
    game = Game(players=TWO, rolls=[1], stored={"computer_seats": (1,)}, die=[6])
    game.roll(2)
    game.undo(by=SEATS[0])
    assert game.values == [1]


def test_undo_takes_the_servers_ties_with_its_roll_and_leaves_a_players():
    game = Game("higher_lower", rolls=[3, higher(3)], die=[3, 5])
    game.roll()
    game.undo()
    assert (game.values, game.position.next.standing_guess) == ([3, 3], "higher")


def test_the_pages_undo_takes_rolls_and_edits_in_the_order_they_were_made():
    game = Game(rolls=[1, 2, 3])
    game.correct(0, 6)
    game.rewrite([6, 3])
    game.roll(4)
    steps = [(kind_of_undo(game.undo(with_edits=True)), game.values) for _ in range(4)]
    assert steps == [
        ("undo_roll", [6, 3]),
        ("undo_edit", [6, 2, 3]),
        ("undo_edit", [1, 2, 3]),
        ("undo_roll", [1, 2]),
    ]


def test_only_the_latest_edits_can_be_undone():
    game = Game(rolls=[1, 1])
    for count in range(MAX_PAST_EDITS + 1):
        game.correct(0, count % 2 + 5)
    kinds = [kind_of_undo(game.undo(with_edits=True)) for _ in range(MAX_PAST_EDITS + 1)]
    assert (kinds, game.values) == (["undo_edit"] * MAX_PAST_EDITS + ["undo_roll"], [5])


def test_an_edit_is_forgotten_once_a_roll_from_before_it_is_undone():
    game = Game(rolls=[1, 2, 3])
    game.correct(2, 6)
    game.undo()
    game.roll(4)
    assert kind_of_undo(game.undo(with_edits=True)) == "undo_roll"


def test_a_seat_edits_only_its_own():
    game = Game("higher_lower", players=TWO)
    first, second = SEATS[:2]
    game.roll(3, by=second)
    with pytest.raises(Forbidden):
        game.correct(0, 2, by=first)
    game.correct(0, 2, by=second)
    game.roll(2, "higher")
    game.roll(5)
    with pytest.raises(Forbidden):
        game.undo(by=second)
    game.guess("lower")
    with pytest.raises(Forbidden):
        game.undo(by=first)
    game.undo(by=second)
    game.correct(2, 6, by=first)
    with pytest.raises(Forbidden):
        game.undo(by=second, with_edits=True)
    game.undo(by=first)
    with pytest.raises(Forbidden):
        game.rewrite([1], by=first)
    assert game.values == [2, 2]


def test_a_seat_undoes_a_correction_of_its_own_roll_but_no_rewrite():
    game = Game(players=TWO, rolls=[1, 2, 3])
    game.correct(1, 6)
    game.undo(by=SEATS[0], with_edits=True)
    assert game.values == [1, 2, 3]
    game.rewrite([1, 3])
    with pytest.raises(Forbidden):
        game.undo(by=SEATS[0], with_edits=True)


def test_a_correction_needs_a_roll_that_takes_it_in_a_game_that_is_not_ended():
    game = Game("higher_lower", rolls=[3])
    for index in (-1, 1):
        with pytest.raises(RollNotFound):
            game.correct(index, 2)
    with invalid("/guess"):
        game.correct(0, guess="lower")
    game.end()
    with pytest.raises(GameFinished):
        game.correct(0, 2)


def test_the_time_of_the_finish_outlasts_a_correction_but_not_an_undo():
    game = Game("match", house_rules={"rolls_per_player": 2}, rolls=[1])
    game.roll(2)
    finished_at = game.stored.updated_at
    game.correct(1, 1)
    assert game.stored.finished_at == finished_at < game.stored.updated_at
    game.undo()
    assert game.stored.finished_at is None


def test_a_corrected_guess_covers_its_ties_and_drops_the_announced_guess():
    game = Game("higher_lower", rolls=[3, higher(3), 3, 1, higher(2)], standing_guess="lower")
    game.correct(2, guess="lower")
    assert game.guesses == [None, *["lower"] * 3, "higher"]
    assert (game.position.sheet().players[0].score, game.position.announced) == (2, None)


def test_a_correction_may_change_the_kind_of_the_last_roll_only():
    game = Game("higher_lower", rolls=[3, higher(4), higher(5), lower(1)])
    for value in (3, 5):
        with pytest.raises(CorrectionMovesTurns):
            game.correct(1, value)
    game.correct(2, 1)
    assert (game.position.kinds[3], game.position.next.standing_guess) == ("tie", "lower")


def test_a_throw_keeps_its_source_while_its_place_value_and_seat_stay():
    game = Game(die=[1, 2, 3, 4, 5])
    for _ in range(5):
        game.roll()
    game.rewrite([1, 2, 6, 4, 5])
    assert game.sources == ["server", "server", "client", "server", "server"]
    game.correct(0, 1)
    assert game.sources[0] == "server"
    game.correct(0, 2)
    assert game.sources[0] == "client"


def test_a_throw_that_a_tie_moves_to_another_seat_is_the_callers_word():
    game = Game("higher_lower", players=TWO, rolls=[1], stored={"computer_seats": (1,)}, die=[6])
    game.roll(2, "higher")
    game.rewrite([3, higher(4), higher(6)])
    assert game.sources[2] == "computer"
    game.apply(Change("update", computer_seats=()))
    game.rewrite([3, higher(3), higher(6)])
    assert game.sources[2] == "client"


def test_a_roll_that_a_rewrite_moved_belongs_to_its_new_seat():
    game = Game(players=TWO, rolls=[1])
    for turn, value in enumerate([2, 3, 4, 4]):
        game.roll(value, by=SEATS[turn % 2])
    game.rewrite([1, 6, 2, 3, 4, 4])
    with pytest.raises(Forbidden):
        game.correct(5, 1, by=SEATS[1])
    with pytest.raises(Forbidden):
        game.undo(by=SEATS[1])
    game.undo(by=SEATS[0])
    assert game.values == [1, 6, 2, 3, 4]


@pytest.mark.parametrize(
    ("rolls", "start", "removed", "added"),
    [
        ([1, 2, 3], 2, [2], []),
        ([1, 2, 2, 2, 3], 3, [], [2]),
        ([6, 2, 2, 3], 0, [1], [6]),
        ([], 0, [1, 2, 2, 3], []),
    ],
)
def test_a_rewrites_change_covers_only_what_differs(rolls, start, removed, added):
    change = Game(rolls=[1, 2, 2, 3]).rewrite(rolls)
    assert change.start == start
    assert [throw.value for throw in change.removed or ()] == removed
    assert [throw.value for throw in change.added or ()] == added


def test_a_game_has_a_hundred_rewrites():
    game = Game()
    for count in range(100):
        game.rewrite([count % 6 + 1])
    with pytest.raises(LimitReached):
        game.rewrite([])
    game.undo()
    assert game.values == []


def test_an_ending_is_undone_whatever_the_dice_but_not_after_a_rematch():
    game = Game(stored={"dice": "server"}, die=[4])
    game.roll()
    game.end()
    game.undo()
    assert not game.position.is_ended
    with pytest.raises(RollsAreFinal):
        game.undo()
    game.end()
    game.apply(Change("rematch", rematch_id="next"))
    with pytest.raises(GameFinished):
        game.undo()
