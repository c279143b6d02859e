"""Whose result is certain, against playing out every ending."""

import random
from dataclasses import replace

import pytest

from onedie.odds.certainty import certain_results
from onedie.rules import Play, Throw, position_from_play
from tests.support.plays import RULE_SETS, random_position


def every_list_of_winners(position):
    if not (upcoming := position.next):
        return [position.winners]
    guesses = ["higher", "lower"] if upcoming.needs_guess else [upcoming.standing_guess]
    is_tie = position.setup.rules.is_tie
    throws = [Throw(face, guess) for face in range(1, 7) for guess in guesses]
    return [
        winners
        for throw in throws
        if not is_tie(upcoming.previous or 0, throw.value)
        for winners in every_list_of_winners(replace(position, throws=(*position.throws, throw)))
    ]


@pytest.mark.parametrize(("variant", "house_rules"), RULE_SETS, ids=str)
def test_a_result_is_certain_just_if_every_ending_has_it(variant, house_rules):
    dice, seen = random.Random(f"{variant} {house_rules}"), set()
    finished = (random_position(dice, variant, house_rules) for _ in range(400))
    for game in [each for each in finished if len(each.players) > 1 and each.winners][:15]:
        position = replace(game, throws=game.throws[: -dice.choice([1, 2])], announced=None)
        endings = every_list_of_winners(position)
        for seat, result in enumerate(certain_results(position)):
            outcomes = {seat in winners for winners in endings}
            seen.add(result)
            # Among three or more, a player can be sure to lose without any one rival being sure to
            # beat them. That may be reported as open.
            may_be_missed = outcomes == {False} and len(game.players) > 2
            if not (may_be_missed and result is None):
                assert result == (outcomes.pop() if len(outcomes) == 1 else None)
    assert True in seen and len(seen) > 1


def test_a_game_with_too_many_endings_is_open():
    play = Play(variant="runs", players=["Åse", "Bo"], rolls=[1, 2, 3])
    assert certain_results(position_from_play(play)) == [None, None]
