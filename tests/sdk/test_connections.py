"""Forks, event loops, proxies and many watches."""

import asyncio
import os
import subprocess
import sys
from contextlib import ExitStack, closing

import httpx
import pytest

from onedie_sdk import AsyncClient, Client, ConnectionFailed
from tests.support.clients import done, each
from tests.support.servers import free_port

FORKING = """
import multiprocessing, sys, httpx
from onedie_sdk import Client

client = Client(sys.argv[1], max_retries=0, timeout=5, **eval(sys.argv[2]))
client.variants.list()

def play(value):
    game = client.games.create(variant="match", house_rules={"rolls_per_player": 50})
    results = [client.games.roll(game.id, value=value, key=game.keys.host) for _ in range(50)]
    return [(r.roll.value, r.version) for r in results] == [(value, n + 1) for n in range(50)]

with multiprocessing.get_context("fork").Pool(4) as workers:
    print(workers.map(play, [1, 2, 3, 4], 1), play(5))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("options", ["{}", "{'transport': httpx.HTTPTransport()}"])
def test_forked_workers_each_get_their_own_replies(sqlite_server, options):
    command = [sys.executable, "-c", FORKING, sqlite_server.url, options]
    assert subprocess.check_output(command, timeout=60).strip() == b"[True, True, True, True] True"


@pytest.mark.parametrize("is_given", [False, True])
def test_one_async_client_in_one_loop_after_another(sqlite_server, is_given):
    options = {"http_client": httpx.AsyncClient(trust_env=False)} if is_given else {}
    client = AsyncClient(sqlite_server.url, max_retries=0, **options)
    game = asyncio.run(client.games.create(variant="runs"))
    rolls = [asyncio.run(client.games.roll(game.id, key=game.keys.host)) for _ in range(4)]
    assert [result.version for result in rolls] == [1, 2, 3, 4]
    asyncio.run(client.aclose())


@pytest.fixture
def no_proxies(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
@pytest.mark.parametrize(
    ("variable", "scheme"),
    [("HTTP_PROXY", "http"), ("ALL_PROXY", "socks5"), ("ALL_PROXY", "socks")],
)
def test_this_machine_is_reached_without_the_proxy(
    run, sqlite_server, no_proxies, monkeypatch, host, variable, scheme
):
    async def scenario(client):
        assert (await done(client.variants.get("runs"))).number == 10

    monkeypatch.setenv(variable, f"{scheme}://127.0.0.1:{free_port()}")
    run(scenario, sqlite_server.url.replace("127.0.0.1", host), max_retries=0)


@pytest.mark.parametrize("other", ["socks5", "socks"])
def test_another_machine_is_reached_through_the_proxy(
    sqlite_server, no_proxies, monkeypatch, other
):
    monkeypatch.setenv("HTTP_PROXY", sqlite_server.url)
    monkeypatch.setenv("ALL_PROXY", f"{other}://127.0.0.1:{free_port()}")
    with Client("http://dice.test", max_retries=0) as client:
        assert client.variants.get("runs").number == 10


def test_a_password_in_the_url_never_replaces_the_key(sqlite_api):
    sent, game = [], sqlite_api.game()

    def relay(request):
        sent.append(request.headers["authorization"])
        return sqlite_api.send(request)

    url = str(sqlite_api.base_url).replace("//", "//user:p%40ss@")
    client = Client(url, transport=httpx.MockTransport(relay))
    client.games.roll(game.id, key=game.host)
    client.games.get(game.id)
    assert sent == [f"Bearer {game.host}", "Basic dXNlcjpwQHNz"]


def test_a_roll_beside_many_watches(sqlite_server):
    with Client(sqlite_server.url, max_retries=0) as client, ExitStack() as watches:
        game = client.games.create(variant="runs")
        for _ in range(120):
            next(watches.enter_context(closing(client.games.watch(game.id))))
        assert client.games.roll(game.id, key=game.keys.host).version == 1


def test_a_full_pool_of_the_callers_is_named_as_the_cause(sqlite_server):
    timeout = httpx.Timeout(30, pool=0.05)
    with httpx.Client(limits=httpx.Limits(max_connections=1), timeout=timeout) as http:
        client = Client(sqlite_server.url, http_client=http, max_retries=0)
        game = client.games.create(variant="runs")
        with closing(client.games.watch(game.id)) as watch:
            next(watch)
            with pytest.raises(ConnectionFailed, match="each open watch"):
                client.games.roll(game.id, key=game.keys.host)


def test_watch_tells_of_other_rolls_under_the_same_version(run, sqlite_api):
    games = [sqlite_api.game(rolls=[value]).call("GET").text for value in (1, 6)]
    events = "".join(f"event: game\nid: 0\ndata: {game}\n\n" for game in games)
    stream = {
        "text": events + "event: deleted\n\n",
        "headers": {"Content-Type": "text/event-stream"},
    }

    async def scenario(client):
        assert [game.rolls[0].value for game in await each(client.games.watch("x"))] == [1, 6]

    run(scenario, None, transport=httpx.MockTransport(lambda _: httpx.Response(200, **stream)))
