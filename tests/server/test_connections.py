"""Clients that offer an upgrade, send too much, or send too little."""

import asyncio
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import psutil
import pytest
from starlette.requests import Request

from onedie.errors import InvalidRequest
from onedie.server import connection
from onedie.web.requests.body import read_body
from tests.support.api import Api, higher, ok, refused, values
from tests.support.needs import program
from tests.support.raw import connect, head, read_reply, read_to_the_end
from tests.support.servers import ONEDIE, Server, embedded, eventually

UPGRADE = ("Connection: Upgrade, HTTP2-Settings", "Upgrade: h2c", "HTTP2-Settings: AAMAAABk")
BODIES = {
    "Content-Length: 11": b'{"value":4}',
    "Transfer-Encoding: chunked": b'b\r\n{"value":4}\r\n0\r\n\r\n',
}
POSIX_ONLY = pytest.mark.skipif(sys.platform == "win32", reason="needs ulimit")


def roll_head(game, *headers):
    return head(
        "POST", f"/v1/games/{game.id}/rolls", f"Authorization: Bearer {game.host}", *headers
    )


@pytest.mark.parametrize("framing", BODIES)
@pytest.mark.parametrize("pause", [0, 0.05])
def test_an_offered_upgrade_keeps_its_body(sqlite_server, sqlite_api, framing, pause):
    game = sqlite_api.game()
    with connect(sqlite_server.url) as client:
        for _ in range(2):
            sent = roll_head(game, *UPGRADE, framing)
            for part in (sent, BODIES[framing]) if pause else (sent + BODIES[framing],):
                client.sendall(part)
                time.sleep(pause)
            status, result = read_reply(client)
            assert (status, result["roll"]["value"], result["roll"]["source"]) == (201, 4, "client")
        client.sendall(head("GET", f"/v1/games/{game.id}", *UPGRADE))
        assert values(read_reply(client)[1]) == [4, 4]


def test_curl_with_http2(sqlite_server):
    command = [program("curl", "curl"), "-s", "--http2", "--noproxy", "*", "-d", "3 5"]
    said = subprocess.check_output([*command, f"{sqlite_server.url}/v1/rolls/parse"])
    assert b'"value":5' in said


@pytest.mark.parametrize("framing", BODIES)
def test_a_body_that_another_server_dropped_is_not_absent(framing):
    async def nothing():
        return {"type": "http.request", "body": b""}

    headers = [tuple(line.lower().encode().split(b": ")) for line in (*UPGRADE, framing)]
    with pytest.raises(InvalidRequest, match="did not arrive"):
        asyncio.run(read_body(Request({"type": "http", "headers": headers}, nothing)))


def test_connect_is_refused(sqlite_server):
    with connect(sqlite_server.url) as client:
        client.sendall(head("CONNECT", "/healthz"))
        assert read_to_the_end(client).startswith(b"HTTP/1.1 400")


@pytest.mark.parametrize(
    "sent",
    [
        head("GET", "/healthz", "X: " + "a" * 65_536),
        head("GET", "/healthz", "X: " + "a" * 10_000_000),
        head("GET", "/healthz", *["X: a"] * 20_000),
        head("GET", "/healthz?" + "a" * 70_000),
        head("POST", "/v1/score", "Transfer-Encoding: chunked") + b"0\r\nX: " + b"a" * 1_000_000,
    ],
    ids=["just over", "10 MB", "many", "address", "trailer"],
)
def test_headers_over_the_limit(sqlite_server, sent):
    with connect(sqlite_server.url) as client:
        client.sendall(sent)
        status, problem = read_reply(client)
    assert (status, problem["code"]) == (431, "headers_too_large")


def test_the_limit_counts_each_request_by_itself(sqlite_server):
    large = head("GET", "/healthz", "X: " + "a" * 65_000)
    last = head("GET", "/healthz", "Connection: close")
    with connect(sqlite_server.url) as client:
        client.sendall(large * 5 + head("GET", "/healthz") * 300 + last)
        assert read_to_the_end(client).count(b"200 OK") == 306


@pytest.fixture
def impatient(sqlite_url, monkeypatch):
    for name in ("HEADER_SECONDS", "BODY_SECONDS", "REPLY_SECONDS"):
        monkeypatch.setattr(connection, name, 1)
    monkeypatch.setattr(connection, "CHECK_SECONDS", 0.05)
    with embedded(sqlite_url) as url, Api(url) as api:
        yield url, api


def test_slow_clients_are_dropped_and_logged_but_a_stream_stays(impatient, caplog):
    url, api = impatient
    game = api.game()
    with connect(url) as silent, connect(url) as in_head, connect(url) as in_body:
        in_head.sendall(roll_head(game)[:-10])
        in_body.sendall(roll_head(game, "Content-Length: 11") + b'{"val')
        with game.events() as events:
            next(events)
            assert read_to_the_end(silent) == b""
            for client in (in_head, in_body):
                assert read_reply(client)[1]["code"] == "request_timeout"
            ok(game.roll(2), 201)
            assert values(next(events)["data"]) == [2]
    assert "sent no request" in caplog.text and "too slowly" in caplog.text


def test_a_body_may_take_long_while_it_keeps_coming(impatient):
    with connect(impatient[0]) as client:
        client.sendall(head("POST", "/v1/rolls/parse", "Content-Length: 20000"))
        for _ in range(20):
            client.sendall(b"3 " * 500)
            time.sleep(0.1)
        assert read_reply(client)[0] == 200


def test_a_client_that_stops_reading_is_dropped(impatient, caplog):
    url, api = impatient
    game = api.game("higher_lower", rolls=[3, *[higher(3)] * 990])
    with connect(url) as client:
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        client.sendall(head("GET", f"/v1/games/{game.id}") * 100)
        eventually(lambda: "stopped reading" in caplog.text)


def limited_to(option):
    return ["sh", "-c", f'ulimit {option} 256 && exec "$@"', "sh", *ONEDIE]


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_NOFILE"), reason="needs prlimit")
def test_the_soft_limit_on_open_files_is_raised(sqlite_url):
    with Server(sqlite_url, command=limited_to("-Sn")) as server:
        soft, hard = psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_NOFILE)
    assert soft == min(hard, 65_536)


@POSIX_ONLY
def test_near_the_limit_on_open_files_rolls_go_on(sqlite_url):
    with Server(sqlite_url, command=limited_to("-n")) as server, ExitStack() as held:
        api = held.enter_context(Api(server.url))
        game = api.game()
        for _ in range(144):
            watcher = held.enter_context(connect(server.url))
            watcher.sendall(head("GET", f"/v1/games/{game.id}/events"))
            assert watcher.recv(12) == b"HTTP/1.1 200"
        refused(game.call("GET", "/events"), 503, "unavailable")
        for _ in range(300):
            held.enter_context(connect(server.url))
        eventually(lambda: "Dropping the slowest clients" in server.log)
        ok(game.through(held.enter_context(Api(server.url))).roll(4), 201)
        assert "Refusing new streams" in server.log
        assert "onedie_open_streams 144" in held.enter_context(Api(server.url)).get("/metrics").text
