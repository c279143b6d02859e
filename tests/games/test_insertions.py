"""Inserting, removing or changing a roll so that later rolls move. No server runs here."""

from onedie.games.play.insertions import AmbiguousGuess, Edit, edited
from onedie.rules import Roll
from tests.support.games import TWO, Game, higher, invalid, lower, stored_game


def edit(kind, index, value=None, guess=None, answers=None):
    return Edit(kind, index, value, guess, answers or {})


def values(result):
    return [throw.value for throw in result.position.throws]


def guesses(result):
    return [throw.guess for throw in result.position.throws]


def test_later_rolls_move_to_other_turns():
    game = stored_game(players=TWO, rolls=[1, 2, 3])
    inserted = edited(game, edit("insert", 1, 6))
    assert values(inserted) == [1, 6, 2, 3]
    assert [step.seat for step in inserted.position.steps] == [None, 0, 1, 0]
    assert values(edited(game, edit("remove", 1))) == [1, 3]


def test_an_insertion_in_a_finished_game_pushes_the_last_roll_out():
    game = stored_game("match", house_rules={"rolls_per_player": 3}, rolls=[1, 2, 3])
    result = edited(game, edit("insert", 1, 6))
    assert (values(result), result.left_over) == ([1, 6, 2], 1)


def test_a_new_opening_roll_gives_its_guess_to_the_old_one():
    game = stored_game("higher_lower", rolls=[3, higher(5)])
    assert guesses(edited(game, edit("insert", 0, 6, "lower"))) == [None, "lower", "higher"]
    with invalid("/rolls/1"):
        edited(game, edit("insert", 0, 6))


def test_a_guess_that_was_only_copied_from_a_tie_is_asked_about():
    game = stored_game("higher_lower", rolls=[3, higher(3), 1])
    assert edited(game, edit("change", 1, 4)).ambiguous_guesses == [AmbiguousGuess(2, "higher")]
    answered = edited(game, edit("change", 1, 4, answers={2: "lower"}))
    assert guesses(answered) == [None, "higher", "lower"]


def test_a_new_tie_between_two_guesses_is_asked_about_and_its_turn_gets_one():
    game = stored_game("higher_lower", rolls=[3, higher(4), lower(1)])
    result = edited(game, edit("change", 1, 3))
    assert result.ambiguous_guesses == [AmbiguousGuess(1, "higher")]
    assert guesses(result) == [None, "higher", "higher"]


def test_correcting_a_tie_away_again_brings_back_the_guess_that_it_overwrote():
    game = Game("higher_lower", rolls=[3, higher(4), lower(1)])
    game.rewrite([3, higher(3), 1])
    assert guesses(edited(game.stored, edit("change", 1, 4))) == [None, "higher", "lower"]


def test_removing_a_tie_asks_nothing():
    result = edited(stored_game("higher_lower", rolls=[3, higher(3), 1]), edit("remove", 1))
    assert (guesses(result), result.ambiguous_guesses) == ([None, "higher"], [])


def test_the_computer_keeps_its_own_throws_and_rolls_for_a_new_turn():
    game = Game(players=TWO, rolls=[1], stored={"computer_seats": (1,)}, die=[5, 6])
    game.roll(2)
    game.roll(3)
    assert game.values == [1, 2, 5, 3, 6]
    two_more = Edit("insert", 1, 4, None, {}, later=[Roll(value=4)])
    preview = edited(game.stored, two_more)
    assert (values(preview), preview.needs_die, preview.left_over) == ([1, 4, 5, 4, 6, 2], True, 0)
    assert values(edited(game.stored, two_more, lambda: 1)) == [1, 4, 5, 4, 6, 2, 1, 3]
