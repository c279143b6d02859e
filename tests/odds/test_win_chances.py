"""The chance of winning after each guess."""

import random
from functools import cache

import pytest

from onedie import local
from tests.support.api import TWO, higher
from tests.support.plays import NAMES
from tests.support.servers import onedie

TRAILING = {"variant": "long_shot", "players": TWO, "house_rules": {"rolls_per_player": 2}}
TRAILING["rolls"] = [1, higher(2), higher(1), higher(2)]


@cache
def best_guess(variant, previous):
    return local.odds(variant=variant, rolls=[previous]).next_roll.best_guess


def by_brute_force(game, variant, seat, guess=None):
    if not game.next:
        return seat in game.winners
    guess = guess or best_guess(variant, game.next.previous)
    total = 0
    for face in set(range(1, 7)) - {game.next.previous}:
        (after := game.copy()).roll(face, guess)
        total += by_brute_force(after, variant, seat) / 5
    return total


@pytest.mark.parametrize("seed", range(12))
def test_it_is_what_playing_every_ending_gives(seed):
    dice, seats = random.Random(seed), 2 + seed % 3
    play = {"variant": dice.choice(["higher_lower", "long_shot"]), "players": NAMES[:seats]}
    play["house_rules"] = {"rolls_per_player": 2}
    game = local.Game(**play, rolls=[dice.randint(1, 6)])
    for _ in range(2 * seats - dice.randint(1, 4)):
        game.roll(dice.choice([n for n in range(1, 7) if n != game.next.previous]), "higher")
    choices = local.odds(**play, rolls=game.sheet().rolls).next_roll.choices
    expected = [by_brute_force(game, play["variant"], game.next.seat, c.guess) for c in choices]
    assert [choice.win_chance for choice in choices] == pytest.approx(expected)


def test_the_guess_with_the_most_points_may_be_unable_to_win():
    ahead = local.odds(**TRAILING).next_roll
    assert (ahead.best_guess, [c.win_chance for c in ahead.choices]) == (
        "higher",
        [0, pytest.approx(0.2)],
    )
    done = onedie("odds", "long_shot", 1, "h2", "h1", "h2", "--players", 2, "--rolls-per-player", 2)
    assert "higher for points, but lower for the win" in done.stdout


def test_it_is_null_alone_and_without_guesses():
    for play in ({"variant": "long_shot"}, {"variant": "runs", "players": TWO}):
        assert {c.win_chance for c in local.odds(**play, rolls=[3]).next_roll.choices} == {None}
