"""Servers that share a database behave as one."""

import re
from contextlib import ExitStack
from functools import partial

import httpx
import psutil
import pytest

from tests.support.api import Api, Table, all_at_once, new_key, ok, refused
from tests.support.servers import APP_KEY, Server, eventually


@pytest.fixture(scope="module")
def doors(new_database):
    """Three servers, started together on an empty database."""
    url = new_database()
    with ExitStack() as running:
        servers = [Server(url).launch() for _ in range(3)]
        for server in servers:
            running.push(server)
        yield [running.enter_context(Api(server.wait_until_ready().url)) for server in servers]


def test_racing_rolls_and_copies_through_several_servers(doors):
    game = doors[0].game(house_rules={"rolls_per_player": 30})
    tables = [game.through(door) for door in doors]
    with tables[1].events() as events:
        sends = [(table, f"roll {n}") for n in range(30) for table in tables]
        results = all_at_once(lambda send: ok(send[0].roll(once=send[1]), 201), sends)
        assert results[::3] == results[1::3] == results[2::3]
        results = sorted(results[::3], key=lambda result: result["version"])
        assert [result["roll"] for result in results] == game.get()["rolls"]
        assert [entry["version"] for entry in game.history()] == list(range(31))

        game.update(players=["Bo"])
        newest = next(event for event in events if event.get("id") == "31")
        assert newest["data"] == game.get()
        game.call("DELETE")
        assert list(events)[-1]["event"] == "deleted"


def test_a_turn_is_taken_once(doors):
    game = doors[0].game(players=["Åse", "Bo"], rolls=[1])
    replies = all_at_once(lambda door: game.through(door).roll(key=game.seats[0]), doors * 5)
    assert sorted(reply.status_code for reply in replies) == [201] + [409] * 14


def test_racing_creations_and_rematches_make_one_game(doors):
    for _ in range(10):
        keys = [new_key(), new_key()]
        sends = [(door, key) for key in keys for door in doors * 2]
        games = all_at_once(lambda send: send[0].finished_game(once=send[1]), sends)
        assert len({(game.id, game.host) for game in games}) == 2
        replies = all_at_once(lambda game: game.rematch(), games[:6])
        assert sorted(reply.status_code for reply in replies) == [200] * 5 + [201]
        assert len({reply.json()["id"] for reply in replies}) == 1


def test_a_key_stays_revoked_when_its_holder_issues_keys_meanwhile(doors):
    for _ in range(30):
        first = doors[0].finished_game(key=APP_KEY)
        rematch = first.next_game().through(doors[1])
        calls = [partial(first.call, "DELETE", "/keys", key=APP_KEY), rematch.issue_keys]
        revoked, issued = all_at_once(lambda call: call(), calls)
        assert revoked.status_code == 204
        refused(rematch.roll(1), 401, "key_invalid")
        if issued.is_success:
            refused(rematch.roll(1, key=issued.json()["host"]), 401, "key_invalid")


@pytest.mark.slow
def test_workers_share_games_and_metrics(database_url):
    with Server(database_url, "--workers", 2) as server, Api(server.url) as api:
        game = api.game(house_rules={"rolls_per_player": 100})

        def roll_on_a_new_connection(_):
            with Api(server.url) as fresh:
                return ok(game.through(fresh).roll(), 201)["version"]

        def workers_that_answered():
            children = psutil.Process(server.process.pid).children()
            return sum(any("counter_" in f.path for f in child.open_files()) for child in children)

        def both_answer():
            all_at_once(lambda _: httpx.get(f"{server.url}/healthz", verify=False), range(8))
            return workers_that_answered() == 2

        eventually(both_answer)
        assert sorted(all_at_once(roll_on_a_new_connection, range(60))) == list(range(1, 61))
        with game.events() as events:
            next(events)
            for _ in range(5):
                metrics = httpx.get(f"{server.url}/metrics", verify=False).text
                assert re.search(r'onedie_requests_total\{.*/rolls",status="201"\} 60\.0', metrics)
                assert "onedie_open_streams 1.0" in metrics


@pytest.mark.slow
def test_a_forget_that_races_a_rematch_leaves_no_name(doors):
    group = doors[0].group()
    for number in range(150):
        name = f"Pupil {number}"
        game = doors[0].finished_game(players=[name, "Bo"], group=group.id)
        calls = [game.through(doors[1]).rematch, partial(group.to_player, "forget", player=name)]
        rematch, forgotten = all_at_once(lambda call: call(), calls[:: (-1) ** number])[
            :: (-1) ** number
        ]
        ok(forgotten)
        later = Table(doors[2], ok(rematch, 201)["id"], game.keys)
        assert name not in str((later.get(), later.history(), game.get()))
