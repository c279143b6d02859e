"""The written core, under networks and servers that misbehave."""

import asyncio
import pickle
import time

import httpx
import pytest

from onedie_sdk import ApiError, Client, ConnectionFailed, UnexpectedReply
from tests.support.clients import done, each
from tests.support.servers import free_port

SERIES = {"games": 0, "players": [], "latest_id": "x"}


@pytest.fixture
def waits(monkeypatch):
    waited = []

    async def note(seconds):
        waited.append(seconds)

    monkeypatch.setattr(time, "sleep", waited.append)
    monkeypatch.setattr(asyncio, "sleep", note)
    return waited


def answering(*responses):
    remaining = iter(responses)

    def answer(request):
        if isinstance(response := next(remaining), BaseException):
            raise response
        return response

    return httpx.MockTransport(answer)


def problem(status, code, **headers):
    body = {"type": "x", "title": "x", "status": status, "detail": "Why.", "code": code, "new": 1}
    return httpx.Response(status, json=body, headers=headers)


def losing_first_replies(api):
    """The request reaches the real server; the reply to its first attempt does not come back."""
    seen = []

    def relay(request):
        reply = api.send(request)
        if request not in seen:
            seen.append(request)
            raise httpx.ReadError("lost on the way")
        return httpx.Response(reply.status_code, content=reply.content)

    return httpx.MockTransport(relay)


def test_a_lost_reply_makes_one_write(run, sqlite_server, sqlite_api, waits):
    async def scenario(client):
        game = await done(client.games.create(variant="runs"))
        results = [await done(client.games.roll(game.id, key=game.keys.host)) for _ in range(2)]
        stored = await done(client.games.get(game.id))
        assert (stored.version, stored.rolls) == (2, [result.roll for result in results])
        await done(client.games.delete(game.id, key=game.keys.host))

    run(scenario, sqlite_server.url, transport=losing_first_replies(sqlite_api))
    assert len(waits) == 5


def test_backoff_grows_and_heeds_retry_after(run, waits):
    async def scenario(client):
        assert (await done(client.games.series("x"))).games == 0

    failures = [httpx.ConnectError("no"), problem(500, "internal_error"), httpx.ReadTimeout("")]
    limited = problem(429, "rate_limited", **{"Retry-After": "7"})
    run(scenario, None, transport=answering(*failures, limited, httpx.Response(200, json=SERIES)))
    for wait, (least, most) in zip(
        waits, [(0.125, 0.25), (0.25, 0.5), (0.5, 1), (8, 9)], strict=True
    ):
        assert least < wait < most


@pytest.mark.parametrize(
    "response",
    [problem(409, "a_new_code"), problem(503, "a_new_code", **{"Retry-After": "3600"})],
)
def test_what_is_not_retried(waits, response):
    with pytest.raises(ApiError) as error:
        Client(transport=answering(response)).games.roll("x")
    copy = pickle.loads(pickle.dumps(error.value))
    assert (copy.code, copy.problem["new"], waits) == ("a_new_code", 1, [])
    assert copy.idempotency_key


def test_a_proxys_pages(waits):
    page = "<html><h1>Oops</h1></html>"
    with pytest.raises(ApiError, match=r"502 http_error.*Bad Gateway"):
        Client(transport=answering(*[httpx.Response(502, html=page)] * 5)).games.get("x")
    with pytest.raises(UnexpectedReply, match="login page") as odd:
        Client(transport=answering(httpx.Response(200, html=page))).games.roll("x")
    assert odd.value.idempotency_key
    with pytest.raises(UnexpectedReply, match="text/html"):
        Client(transport=answering(httpx.Response(200, html=page))).games.export_csv("x")


def test_no_server(run, waits):
    async def scenario(client):
        with pytest.raises(ConnectionFailed, match="onedie serve") as failure:
            await done(client.games.create(variant="runs"))
        assert failure.value.idempotency_key not in str(failure.value)

    run(scenario, f"http://127.0.0.1:{free_port()}", max_retries=0)


def test_even_an_interrupt_carries_the_key():
    with pytest.raises(KeyboardInterrupt) as interrupt:
        Client(transport=answering(KeyboardInterrupt())).games.roll("x", idempotency_key="k")
    assert interrupt.value.idempotency_key == "k"


def test_a_newer_server(sqlite_api):
    sheet = sqlite_api.score(variant="runs", rolls=[1]).json()
    sheet |= {"variant": "eleventh", "status": "paused", "mood": "good"}
    sheet["players"] *= 9
    sheet["rolls"][0] |= {"kind": "bonus", "value": 20}
    sheet["house_rules"] |= {"rolls_per_player": 999, "jokers": True}
    found = Client(transport=answering(httpx.Response(200, json=sheet))).score(variant="runs")
    assert found.model_dump() == sheet


def test_watch_skips_what_it_does_not_know_and_what_it_has_seen(run, sqlite_api, waits):
    def stream(*events):
        return httpx.Response(
            200, text="".join(events), headers={"Content-Type": "text/event-stream"}
        )

    game = sqlite_api.game()
    states = game.call("GET").text, game.update(players=["Bo"]).text
    first, second = (f"event: game\r\nid: {n}\r\ndata: {states[n]}\r\n\r\n" for n in (0, 1))
    outage = [httpx.Response(502, html="down")] * 8
    transport = answering(
        stream(first, ": note\n\nevent: confetti\ndata: ?\n\n", second[:50]),
        *outage,
        stream(first, second),
        problem(404, "game_not_found"),
    )

    async def scenario(client):
        assert len(await each(client.games.watch("x"))) == 2

    run(scenario, None, transport=transport)


def test_a_custom_client_is_used_and_left_open(sqlite_api):
    with Client(http_client=sqlite_api) as client:
        assert client.score(variant="runs", rolls=[2, 3, 1]).players[0].score == 3
    assert not sqlite_api.is_closed


def test_mistakes_that_never_reach_the_network():
    client = Client(transport=answering())
    for id in ("", "..", "a/rolls"):
        with pytest.raises(ValueError, match="not an id"):
            client.games.get(id)
    with pytest.raises(ValueError, match="whitespace"):
        client.games.roll("x", key="secret\n")
    with pytest.raises(ValueError, match="http://"):
        Client("localhost:8000")
