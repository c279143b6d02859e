"""`local.Game` agrees with `local.score`, and no game can change another through a shared cache."""

import copy
import enum
import gc
import pickle
import random
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import FrozenInstanceError, fields, is_dataclass
from itertools import permutations
from types import MappingProxyType

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from onedie import local
from onedie.rules import graph
from onedie.rules.terms import DEFAULT_HOUSE_RULES
from tests.support.plays import RULE_SETS, plays, settings_of

Way = enum.Enum("Way", {"UP": "higher"}, type=str)
Face = enum.IntEnum("Face", {"THREE": 3})
RulesTuple = namedtuple("RulesTuple", DEFAULT_HOUSE_RULES.as_dict())

# Many of these equal a legal value, or have the same JSON, so a cache could mistake them for it.
ODD_VALUES = [0, 7, True, 2.0, "3", None, [3], np.int64(3), np.float64(2), np.True_, Face.THREE]
ODD_VALUES += [np.array(4), np.array([4])]
ODD_GUESSES = [None, "higher", "lower", "up", "", 0, ["higher"], np.str_("lower"), Way.UP]
ODD_SETTINGS = {
    "variant": ["rnus", None, np.str_("runs"), b"runs", "target_sum"],
    "players": [
        *(["a", "b"], ("a", "b"), "ab", {"a", "b"}, {"a": 1, "b": 2}, np.array(["a", "b"])),
        *(["a", "A"], [], [1], ["\U0001f600"], ["\ud83d\ude00"], [b"a"], None),
    ],
    "targets": [[7, 6], [7.0, 6], (7, 6), {7, 6}, np.array([7, 6]), [7, 7], [7], range(6, 8), None],
    "house_rules": [
        *({"first_seat": each} for each in (1, True, 1.0, "1", None, np.int8(1))),
        *({1: 2}, {"1": 2}, [], DEFAULT_HOUSE_RULES, RulesTuple(2, 0, "any", "any_roll")),
        *(MappingProxyType({"rolls_per_player": 2}), None),
    ],
    "standing_guess": ["higher", "up", "", None],
    "rolls": [[], (), [7], [1] * 30, 0, None],
    "playrs": [None],
}


def outcome(attempt):
    """Returns the result, or else all that the error says."""
    try:
        return attempt()
    except local.InputError as error:
        return error.code, error.detail, error.pointer


def assert_agrees(game, play):
    sheet = local.score(**play)
    assert game.sheet().model_dump() == sheet.model_dump()
    assert (game.next, game.winners) == (sheet.next, sheet.winners)
    assert game.scores == [player.score for player in sheet.players]


@pytest.fixture(params=[40_000, 7], ids=["usual cache", "tiny cache"])
def any_cache(request, monkeypatch):
    monkeypatch.setattr(graph, "_MAX_CACHED", request.param)


@st.composite
def odd_plays(draw):
    play = settings_of(draw(st.sampled_from(["runs", "target_sum", "long_shot"])), 2)
    for name in draw(st.lists(st.sampled_from(list(ODD_SETTINGS)), min_size=1, max_size=2)):
        play[name] = draw(st.sampled_from(ODD_SETTINGS[name]))
    return play


@settings(max_examples=600)
@given(odd_plays() | plays())
def test_a_new_game_has_the_sheet_or_the_error_that_score_gives(play):
    assert outcome(lambda: local.Game(**play).sheet()) == outcome(lambda: local.score(**play))


def test_a_setting_that_only_resembles_a_cached_one_is_still_refused():
    for name, choices in ODD_SETTINGS.items():
        for choice in [*choices, *choices]:
            play = settings_of("target_sum" if name == "targets" else "runs", 2) | {name: choice}
            sheet = outcome(lambda: local.Game(**play).sheet())  # noqa: B023
            assert sheet == outcome(lambda: local.score(**play))  # noqa: B023


def test_players_may_come_from_a_generator():
    for names in ("ab", "cd"):
        game = local.Game(variant="runs", players=(name for name in names))
        assert [player.name for player in game.sheet().players] == list(names)


def spoil(result):
    """Changes whatever can be changed in something that a game has handed out."""
    if isinstance(result, list):
        for each in result:
            spoil(each)
        result[:] = [9]
    elif is_dataclass(result) or hasattr(result, "__struct_fields__"):
        names = (
            [f.name for f in fields(result)] if is_dataclass(result) else result.__struct_fields__
        )
        for name in names:
            spoil(getattr(result, name))
            with suppress(FrozenInstanceError):
                setattr(result, name, 9)


def throw(dice, game, play):
    """Tries one throw, which may be a bad one. Returns the play that the game should then equal."""
    value = dice.choice([*range(1, 7)] * 8 + ODD_VALUES)
    guess = dice.choice([*game.guesses] * 30 + ODD_GUESSES)
    roll = value if guess is None else {"value": value, "guess": guess}
    longer = play | {"rolls": [*play["rolls"], roll]}
    expected = outcome(lambda: local.score(**longer).rolls[-1].points)
    assert outcome(lambda: game.roll(value, guess)) == expected
    return longer if isinstance(expected, int) else play


def play_side_by_side(dice, settings, steps):
    """Plays games that share a cache, and checks all of them after each step."""
    games = [(local.Game(**settings), settings | {"rolls": []})]
    copiers = [local.Game.copy, copy.copy, copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g))]
    for _ in range(steps):
        index = dice.randrange(len(games))
        game, play = games[index]
        luck = dice.random()
        if luck < 0.75:
            games[index] = game, throw(dice, game, play)
        elif luck < 0.83 and play["rolls"]:
            game.undo()
            games[index] = game, play | {"rolls": play["rolls"][:-1]}
        elif luck < 0.9:
            games = [*games[-2:], (dice.choice(copiers)(game), play)]
        elif luck < 0.92:
            again = dice.choice([play, play | {"rolls": []}])
            games = [*games[-2:], (local.Game(**again | {"rolls": again["rolls"] or None}), again)]
        else:
            for handed_out in (game.next, game.scores, game.winners, game.sheet()):
                spoil(handed_out)
        for game, play in games:
            assert_agrees(game, play)
    return games


@pytest.mark.usefixtures("any_cache")
@pytest.mark.parametrize(("variant", "house_rules"), RULE_SETS, ids=str)
def test_games_side_by_side_each_agree_with_score(variant, house_rules):
    dice, finished = random.Random(variant), 0
    for seats in (1, 2, 3, 4):
        rules = {"rolls_per_player": 2, "first_seat": seats - 1, **house_rules}
        games = play_side_by_side(dice, settings_of(variant, seats, **rules), 100)
        finished += any(game.winners for game, _ in games)
    assert finished


def test_spoiling_one_games_odds_or_arguments_changes_no_other():
    names, rules = ["a", "b"], {"rolls_per_player": 3}
    game = local.Game(variant="long_shot", players=names, house_rules=rules)
    game.roll(4)
    before = game.odds().model_dump(), game.sheet().model_dump()
    spoil(game.odds())
    names[0], rules["rolls_per_player"] = "c", 2
    other = local.Game(variant="long_shot", players=["a", "b"], house_rules={"rolls_per_player": 3})
    other.roll(4)
    for each in (game, other):
        assert (each.odds().model_dump(), each.sheet().model_dump()) == before


def test_a_guess_that_score_has_refused_is_not_cached_for_a_game():
    for variant, rolls in (("long_shot", [2, 5]), ("runs", [2, {"value": 5, "guess": "lower"}])):
        error = outcome(lambda: local.score(variant=variant, rolls=rolls))  # noqa: B023
        game = local.Game(variant=variant, rolls=[2])
        guess = None if variant == "long_shot" else "lower"
        assert outcome(lambda: game.roll(5, guess)) == error  # noqa: B023
        assert error[0] == "invalid_request"


@pytest.mark.parametrize("higher", [np.str_("higher"), Way.UP])
def test_one_games_type_of_guess_does_not_reach_another(monkeypatch, higher):
    monkeypatch.setattr(graph, "_graph", graph._Graph())
    local.Game(variant="long_shot", rolls=[2]).roll(2, higher)
    other = local.Game(variant="long_shot", rolls=[2])
    other.roll(2, "higher")
    assert type(other.next.standing_guess) is type(other.sheet().rolls[1].guess) is str


def test_a_copy_keeps_the_callers_own_attributes():
    class Bot(local.Game):
        pass

    game = Bot(variant="runs")
    game.note = "mine"
    assert all(
        (type(each), each.note) == (Bot, "mine") for each in (game.copy(), copy.deepcopy(game))
    )


@pytest.mark.usefixtures("any_cache")
def test_threads_share_the_cache():
    def play(seed):
        play_side_by_side(random.Random(seed), settings_of("runs", 2), 150)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(play, range(4)))


def in_memory(kind):
    gc.collect()
    return sum(type(each) is kind for each in gc.get_objects())


def test_the_cache_stays_bounded_while_a_game_is_kept(monkeypatch):
    monkeypatch.setattr(graph, "_MAX_CACHED", 500)
    dice, kept = random.Random(1), local.Game(**settings_of("runs", 4))
    counts = []
    for _ in range(2):
        for _ in range(200):
            game = kept.copy()
            while game.next:
                game.roll(dice.randint(1, 6))
        counts.append(in_memory(graph.Move))
    assert 0 < counts[1] <= counts[0] + 500


def test_the_cache_stays_bounded_among_games_that_are_never_played(monkeypatch):
    monkeypatch.setattr(graph, "_MAX_CACHED", 50)
    before = in_memory(graph.Node)
    for targets in permutations(range(2, 13), 3):
        local.score(variant="target_sum", players=["a", "b", "c"], targets=targets)
    assert in_memory(graph.Node) <= before + 50


def test_a_pickled_game_does_not_hold_the_cache():
    dice, game = random.Random(1), local.Game(variant="runs", rolls=[1, 2])
    size = len(pickle.dumps(game))
    for _ in range(200):
        other = game.copy()
        while other.next:
            other.roll(dice.randint(1, 6))
    assert len(pickle.dumps(game)) == size
