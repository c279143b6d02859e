"""Updates that make no sense together, drawn from a few names and ids, still keep a series sound.

`Series` itself checks that each plan can be applied twice, and that each history ends as its game.
"""

import random
from contextlib import suppress

import pytest

from onedie.errors import InvalidRequest
from onedie.storage.records import FORGOTTEN
from tests.support.series import Series

NAMES, IDS = ["Ann", "Bo", "Cy", "Di", "Ed"], ["a", "b", "c", None, None, None, None]


def any_players(dice, count):
    pairs = zip(dice.sample(NAMES, count), dice.sample(IDS, count), strict=True)
    return [f"{name}:{id}" if id else name for name, id in pairs]


def do_anything(dice, series):
    place, action = dice.randrange(len(series.games)), dice.random()
    players = any_players(dice, len(series.games[place].people))
    who = dice.choice([{"player": dice.choice(NAMES)}, {"player_id": dice.choice("abc")}])
    switches = {name: dice.random() < 0.3 for name in ("whole_series", "erase_old")}
    if action < 0.25:
        series.rematch(*any_players(dice, dice.randint(1, 3)))
    elif action < 0.5:
        series.patch(place, *players, **switches)
    elif action < 0.8:
        newcomers = dice.choice([None, None, [0]])
        names = [text.partition(":")[0] for text in players]
        series.patch(place, players=names, newcomers=newcomers, **switches)
    elif action < 0.9:
        series.rename(dice.choice(NAMES), switches["erase_old"], **who)
    else:
        games = list(series.forget(**who).games)
        assert who.get("player_id") not in series.values()
        seated = {(person.id, person.name) for game in games for person in game.people}
        assert (None, who.get("player")) not in seated
        assert series.forget(**who).games == games


def play_anything(seed):
    dice = random.Random(seed)
    series = Series(*any_players(dice, 2))
    for _ in range(20):
        with suppress(InvalidRequest):
            do_anything(dice, series)
        for game in series.games:
            numbers, ids, names = zip(*game.people, strict=True)
            for values in (numbers, ids, names):
                given = [value for value in values if value not in (None, FORGOTTEN)]
                assert len(set(given)) == len(given)


@pytest.mark.parametrize("first_seed", [0, 100, 200])
def test_no_game_seats_anyone_twice_and_a_forgotten_id_is_nowhere(first_seed):
    for seed in range(first_seed, first_seed + 100):
        play_anything(seed)
