"""`onedie.local` and `onedie.testing`, as an app would use them."""

import itertools
import pickle
import subprocess
import sys
import typing

import httpx
import numpy
import pytest
from msgspec import to_builtins

from onedie import local, testing
from onedie_sdk import Client
from tests.support.api import SCORING_CASES, ok


def test_local_answers_equal_the_servers(sqlite_api):
    for case in SCORING_CASES:
        served = sqlite_api.call("POST", "/score", case["play"], headers={"Accept-Language": "no"})
        assert to_builtins(local.score(**case["play"], language="no")) == ok(served)
    play = {"variant": "long_shot", "rolls": [4]}
    assert to_builtins(local.odds(**play)) == ok(sqlite_api.call("POST", "/odds", play))


def test_it_takes_what_it_gives_and_what_the_sdk_gives(sqlite_server):
    sheet = local.score(variant="long_shot", players=("Åse",), rolls=local.read_rolls("4 h6"))
    with Client(sqlite_server.url) as client:
        served = client.score(
            variant="long_shot", players=["Åse"], rolls=[4, {"value": 6, "guess": "higher"}]
        )
    for source in (sheet, served):
        again = {
            "variant": source.variant,
            "rolls": source.rolls,
            "house_rules": source.house_rules,
        }
        assert local.score(players=["Åse"], **again) == sheet
    assert local.score(variant="runs", rolls=numpy.array([2, 3, 1])).players[0].score == 3
    assert local.read_rolls("4 h6".encode("utf-16")) == local.read_rolls("4 h6")


@pytest.mark.parametrize(
    ("call", "code", "words"),
    [
        (lambda: local.score(variant="runs", rolls=[7]), "invalid_request", "/rolls/0"),
        (lambda: local.odds(variant="runs", rols=[1]), "invalid_request", '"rolls"'),
        (lambda: local.score(variant="runs", rolls={1, 2}), "invalid_request", "a list"),
        (lambda: local.read_rolls("1\n7"), "unreadable_rolls", "Line 2"),
    ],
)
def test_bad_input_raises_a_value_error_with_the_apis_code(call, code, words):
    with pytest.raises(ValueError, match=words) as raised:
        call()
    error = pickle.loads(pickle.dumps(raised.value))
    assert (type(error), error.code, error.detail) == (local.InputError, code, str(raised.value))


def test_its_type_hints_can_be_read_at_run_time():
    for function in (local.score, local.odds, local.read_rolls, local.Game.roll):
        assert "return" in typing.get_type_hints(function)


def test_it_loads_no_web_framework_and_no_database_library():
    program = "import sys, onedie.local as l; l.odds(variant='match'); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    heavy = {
        "fastapi",
        "starlette",
        "uvicorn",
        "httpx",
        "sqlalchemy",
        "sqlmodel",
        "sqlite3",
        "alembic",
    }
    assert heavy.isdisjoint(loaded.stdout.split())


def test_a_test_server_throws_its_script_and_ignores_the_environment(monkeypatch, tmp_path):
    monkeypatch.setenv("ONEDIE_DATABASE_URL", f"sqlite:///{tmp_path}/real.db")
    monkeypatch.setenv("ONEDIE_PUBLIC_GAMES", "false")
    with (
        testing.server(dice=[3, 4], app_keys="bot:secret") as url,
        testing.server(dice=itertools.repeat(6)) as other,
        Client(url) as client,
        Client(other) as sixes,
    ):
        games = [c.games.create(variant="runs") for c in (client, sixes)]
        one, two = (
            c.game(g.id, key=g.keys.host) for c, g in zip((client, sixes), games, strict=True)
        )
        assert [game.roll().roll.value for game in (one, two, one)] == [3, 6, 4]
        assert one.roll().roll.value in range(1, 7)
        assert list(client.games.list(key="secret")) == []
        watching = one.watch()
        next(watching)
    assert list(tmp_path.iterdir()) == []
    with pytest.raises(httpx.ConnectError):
        httpx.get(url)


@pytest.mark.parametrize("bad", [{"dice": [7]}, {"public_game": False}, {"share_url": "nowhere"}])
def test_a_test_server_refuses_a_bad_argument(bad):
    with pytest.raises(ValueError, match=next(iter(bad))), testing.server(**bad):
        pass
