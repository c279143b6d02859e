"""What the SDK adds to the routes: handles, options, errors, and keeping keys out of logs."""

import asyncio
import inspect
import pickle
import subprocess
import sys
from importlib.util import find_spec

import httpx
import pytest

import onedie_sdk
from onedie import __version__
from onedie_sdk import AsyncClient, Client
from tests.support.api import higher, new_key
from tests.support.clients import done, each, following
from tests.support.needs import require
from tests.support.servers import Server


def test_a_handle_has_every_method_that_takes_an_id(run, sqlite_server):
    async def scenario(client):
        for name, method in inspect.getmembers(client.games, inspect.ismethod):
            parameters = list(inspect.signature(method).parameters)
            if parameters[0] == "id":
                bound = inspect.signature(getattr(client.game("x"), name)).parameters
                assert list(bound) == [each for each in parameters[1:] if each != "key"]
        created = await done(client.games.create(variant="runs"))
        game, once = client.game(created.id, key=created.keys.host), new_key()
        await done(game.add_player(name="Bo"))
        first, again = [await done(game.roll(value=4, idempotency_key=once)) for _ in range(2)]
        assert (first.last_response.replayed, again.last_response.replayed) == (False, True)
        assert first == again and "last_response" not in str(first.model_dump())
        response = first.last_response
        assert (response.status, response.request_id) == (201, response.headers["X-Request-ID"])
        assert (await done(game.correct(0, value=2))).rolls[0].value == 2
        assert (await done(game.end())).status == "ended"
        issued = await done(game.issue_keys())
        await done(game.revoke_keys())
        with pytest.raises(onedie_sdk.AuthenticationError):
            await done(client.game(created.id, key=issued.host).undo())

    run(scenario, sqlite_server.url)


def test_options_apply_to_the_copy_alone(run, monkeypatch, caplog):
    monkeypatch.setenv("ONEDIE_URL", "http://127.0.0.1:9/dice")
    monkeypatch.setenv("ONEDIE_KEY", "from-the-environment")
    seen = []

    def answer(request):
        seen.append(request)
        return httpx.Response(503)

    async def scenario(client):
        options = {"timeout": 2, "language": "nb", "key": "other", "headers": {"user-agent": "bot"}}
        for each_client in (client.with_options(max_retries=0, **options), client):
            with pytest.raises(onedie_sdk.ServerError):
                await done(each_client.stats())

    run(scenario, None, transport=httpx.MockTransport(answer), max_retries=1)
    changed, usual, _ = seen
    assert (changed.headers["authorization"], changed.headers["user-agent"]) == (
        "Bearer other",
        "bot",
    )
    assert (changed.headers["accept-language"], changed.extensions["timeout"]["read"]) == ("nb", 2)
    assert (usual.headers["authorization"], usual.url.path) == (
        "Bearer from-the-environment",
        "/dice/v1/stats",
    )
    assert usual.headers["user-agent"].startswith(f"onedie-sdk/{__version__} ")
    assert usual.extensions["timeout"]["read"] == 15
    [logged] = [record.getMessage() for record in caplog.records if record.name == "onedie_sdk"]
    assert "GET /v1/stats" in logged and "503" in logged


@pytest.mark.parametrize(
    ("status", "name"),
    [
        *((status, "InvalidRequestError") for status in (400, 422)),
        *[(401, "AuthenticationError"), (403, "PermissionDeniedError"), (404, "NotFoundError")],
        *[(409, "ConflictError"), (413, "ApiError"), (429, "RateLimitError"), (502, "ServerError")],
    ],
)
def test_each_status_has_its_error(status, name):
    client = Client(transport=httpx.MockTransport(lambda _: httpx.Response(status)), max_retries=0)
    with pytest.raises(onedie_sdk.ApiError) as raised:
        client.games.get("x")
    assert type(pickle.loads(pickle.dumps(raised.value))) is getattr(onedie_sdk, name)


def test_nothing_prints_a_key(sqlite_server):
    with Client(sqlite_server.url) as client:
        created, group = client.games.create(variant="runs"), client.groups.create(name="x")
        game = client.game(created.id, key=created.keys.host)
        issued = game.issue_keys()
        with pytest.raises(ValueError) as link_as_id:
            client.games.get(created.links.host)
        things = [
            created,
            created.keys,
            created.links,
            group,
            game,
            game.keys(),
            issued,
            link_as_id.value,
        ]
    shown = " ".join(f"{thing} {thing!r}" for thing in things)
    for key in (created.keys.host, *created.keys.seats, group.key, issued.host, *issued.seats):
        assert key not in shown
    assert created.links.watch in shown and created.keys.host in str(created.model_dump())


@pytest.mark.slow
def test_many_games(run, sqlite_url):
    async def scenario(client):
        group = await done(client.groups.create(name="7B", variant="match"))
        short = {
            "variant": group.variant,
            "house_rules": {"rolls_per_player": 2},
            "group": group.id,
        }
        first = await done(client.games.create(**short, rolls=[1, 1], metadata={"table": "7"}))
        watch = client.summaries.watch(
            group=group.id, updated_after=first.created_at.replace(year=2000)
        )
        assert (await following(watch)).id == first.id
        server.kill()
        server.start()
        second = await done(client.games.create(**short))
        assert (await following(watch)).id == second.id

        page = await done(
            client.summaries.list(group=group.id, metadata={"table": "7"}, key=group.key)
        )
        assert [(s.id, s.last_response.status) for s in await each(page)] == [(first.id, 200)]
        assert (await done(client.stats(group=group.id))).die.faces == [2, 0, 0, 0, 0, 0]
        assert (await done(client.export_csv(group=group.id))).count(b"\n") == 3
        assert not (await done(client.groups.update(group.id, open=False, key=group.key))).open
        await done(client.groups.delete(group.id, key=group.key))
        assert await following(watch) is None

    with Server(sqlite_url) as server:
        run(scenario, server.url)


def test_an_async_list_can_be_awaited_run_or_iterated(sqlite_server):
    client = AsyncClient(sqlite_server.url)

    async def numbers():
        return [variant.number async for variant in client.variants.list()]

    assert asyncio.run(numbers()) == [v.number for v in asyncio.run(client.variants.list()).items]


PROGRAM = """
from onedie_sdk import AsyncClient, Client

def replay(client: Client, id: str, key: str) -> bool:
    game = client.games.get(id)
    odds = client.odds(variant=game.variant, rolls=game.rolls, house_rules=game.house_rules)
    ahead = odds.next_roll
    assert ahead
    handle = client.with_options(timeout=5).game(id, key=key)
    handle.guess(guess=ahead.best_guess)
    handle.roll(value=1, guess=ahead.best_guess)
    copy = client.games.create(variant=game.variant, dice=game.dice, rolls=game.rolls)
    client.scores(plays=[handle.export_json(), {"variant": game.variant, "rolls": game.rolls}])
    return copy.last_response.replayed or copy.rolls != game.rolls

async def names(client: AsyncClient) -> list[str]:
    page = await client.games.list()
    return [game.id async for game in client.games.list()] + [game.id for game in page.items]
"""


@pytest.mark.slow
def test_a_replys_values_pass_as_arguments(sqlite_server, sqlite_api, tmp_path):
    game, program = sqlite_api.game("long_shot", rolls=[3, higher(3), 5]), {}
    exec(PROGRAM, program)
    with Client(sqlite_server.url) as client:
        assert program["replay"](client, game.id, game.host) is False
    require(find_spec("mypy"), "mypy, from the lint group,")
    (tmp_path / "app.py").write_text(PROGRAM)
    command = [sys.executable, "-m", "mypy", "--strict", "app.py"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert report.returncode == 0, report.stdout
