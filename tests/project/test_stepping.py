"""`local.Game`, and what one call gives as the next one's input."""

import json
import random

import numpy as np
import pytest

from onedie import local
from onedie_sdk import Client
from tests.support.api import TWO, higher, invalid, ok
from tests.support.plays import RULE_SETS, settings_of


def outcome(attempt):
    try:
        attempt()
    except local.InputError as error:
        return error.code, error.pointer


@pytest.mark.parametrize(("variant", "house_rules"), RULE_SETS, ids=str)
def test_after_every_throw_it_is_what_score_gives(variant, house_rules):
    dice = random.Random(variant)
    for seats in (1, 2, 3, 4) * 2:
        play = settings_of(variant, seats, rolls_per_player=4, first_seat=seats - 1, **house_rules)
        game, rolls = local.Game(**play, language="nb"), []
        for _ in range(60):
            value = dice.choice([*range(1, 7)] * 5 + [0, 7, True, 2.0, "3", None, np.int64(3)])
            needed = (
                dice.choice(["higher", "lower"]) if game.next and game.next.needs_guess else None
            )
            guess = dice.choice([needed] * 8 + [None, "higher", "up"])
            longer = [*rolls, value if guess is None else {"value": value, "guess": guess}]
            error = outcome(lambda: local.score(**play, rolls=longer))  # noqa: B023
            assert outcome(lambda: game.roll(value, guess)) == error  # noqa: B023
            rolls = rolls if error else longer
            sheet = local.score(**play, rolls=rolls, language="nb")
            assert (game.sheet(), game.next, game.winners) == (sheet, sheet.next, sheet.winners)
            assert game.scores == [player.score for player in sheet.players]
        assert game.winners


def test_a_copy_keeps_an_announced_guess():
    game = local.Game(variant="long_shot", players=TWO, rolls=[4], standing_guess="higher")
    before, copy = game.sheet(), game.copy()
    assert outcome(lambda: copy.roll(6, "lower")) == ("invalid_request", "/rolls/1/guess")
    assert copy.roll(6) == 2
    assert (game.sheet(), game.next, game.scores) == (before, before.next, [0, 0])
    assert before.next.standing_guess == "higher" and copy.scores == [2, 0]


def test_a_roll_returns_its_points_whoever_gets_them():
    game = local.Game(variant="target_sum", players=TWO, targets=[7, 5])
    assert [game.roll(value) for value in (2, 3, 3)] == [0, 1, 0]
    assert game.scores == [0, 1]


def test_a_game_takes_a_thousand_throws_at_most():
    game = local.Game(variant="long_shot", rolls=[3, *[higher(3)] * 999])
    assert outcome(lambda: game.roll(4)) == ("invalid_request", "/rolls")


def test_what_one_call_gives_the_next_takes(sqlite_server, sqlite_api, tmp_path):
    (tmp_path / "rolls.txt").write_text("4 h6")
    rolls = local.read_rolls(tmp_path / "rolls.txt")
    sheet = local.score(variant="long_shot", rolls=rolls)
    dumped = json.loads(json.dumps(sheet.model_dump()))
    assert (
        rolls[1].model_dump() == higher(6) and local.odds(variant="match").model_dump()["players"]
    )
    assert local.score(variant="long_shot", rolls=dumped["rolls"]) == sheet
    with Client(sqlite_server.url) as client:
        for given in (rolls, sheet.rolls, dumped["rolls"]):
            found = client.score(variant="long_shot", rolls=given, house_rules=sheet.house_rules)
            assert found.model_dump() == dumped
        export = client.games.export_csv(client.games.create(variant="runs").id)
        assert isinstance(export, bytes) and export.last_response.status == 200
    game = sqlite_api.game("long_shot", rolls=dumped["rolls"])
    assert ok(game.rewrite(game.get()["rolls"]))["rolls"] == dumped["rolls"]
    invalid(game.rewrite([dumped["rolls"][0] | {"gues": "higher"}]), "/rolls/0/gues")


@pytest.mark.parametrize(("variant", "house_rules"), RULE_SETS, ids=str)
def test_undo_goes_back_through_every_throw(variant, house_rules):
    dice, play = random.Random(variant), settings_of(variant, 2, rolls_per_player=5, **house_rules)
    game, states = local.Game(**play), []
    while game.guesses:
        states.append((game.sheet(), game.next, game.scores, game.guesses, repr(game)))
        game.roll(dice.randint(1, 3), dice.choice(game.guesses))
    assert game.winners
    for state in reversed(states):
        game.undo()
        assert (game.sheet(), game.next, game.scores, game.guesses, repr(game)) == state
    assert outcome(game.undo) == ("nothing_to_undo", None)


def test_a_game_gives_its_guesses_and_its_odds():
    game = local.Game(variant="long_shot")
    assert game.guesses == (None,)
    game.roll(4)
    assert game.guesses == ("higher", "lower")
    assert game.odds() == local.odds(variant="long_shot", rolls=[4])
    game.roll(4, "lower")
    assert game.guesses == ("lower",)


def test_the_sdk_takes_a_numpy_index(sqlite_server):
    with Client(sqlite_server.url) as client:
        created = client.games.create(variant="runs", rolls=[1])
        game = client.game(created.id, key=created.keys.host)
        assert game.correct(np.int64(0), value=5).rolls[0].value == 5
