import socket
from contextlib import contextmanager

import pytest

from onedie.web.replies import streams
from tests.support.api import Api, higher, ok
from tests.support.servers import Server, embedded


def test_the_stream_follows_a_game_to_its_deletion(api):
    game = api.finished_game()
    with game.events() as events:
        assert next(events) == {"event": "game", "id": "0", "data": game.get()}
        game.correct(0, value=6)
        assert next(events) == {"event": "game", "id": "1", "data": game.get()}
        rematch = game.next_game()
        assert next(events)["data"]["rematch_id"] == rematch.id
        game.call("DELETE")
        assert list(events) == [{"event": "deleted", "data": {}}]


def test_each_watcher_gets_its_own_language(sqlite_api):
    game = sqlite_api.game(rolls=[2])
    with game.events() as english, game.events(**{"Accept-Language": "nb"}) as norwegian:
        said = [next(events)["data"]["rolls"][0]["explanation"] for events in (english, norwegian)]
    assert said == ["2 opens the column.", "2 åpner kolonnen."]


def test_pings(sqlite_url, monkeypatch):
    monkeypatch.setattr(streams, "PING_SECONDS", 0.05)
    with embedded(sqlite_url) as url, Api(url) as api, api.game().events() as events:
        assert [next(events) for _ in range(3)][1:] == [{"event": "ping", "data": {}}] * 2


@contextmanager
def stalled_reader(server, api):
    # Each event is some 200 kB, so the socket's buffers fill after a few.
    game = api.game("higher_lower", rolls=[3, *[higher(3)] * 990])
    with socket.socket() as reader:
        reader.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        reader.connect(("127.0.0.1", server.port))
        reader.sendall(f"GET /v1/games/{game.id}/events HTTP/1.1\r\nHost: x\r\n\r\n".encode())
        for count in range(150):
            ok(game.update(metadata={"count": str(count)}))
        yield reader


def test_a_stalled_reader_gets_the_newest_version_and_no_backlog(sqlite_server, sqlite_api):
    with stalled_reader(sqlite_server, sqlite_api) as reader:
        reader.settimeout(30)
        versions = []
        for line in reader.makefile("rb"):
            if line.startswith(b"id: "):
                versions.append(int(line[4:]))
                if versions[-1] == 150:
                    break
    assert versions == sorted(set(versions)) and len(versions) < 75


@pytest.mark.slow
def test_open_streams_do_not_hold_up_a_stop(sqlite_url):
    for workers in (1, 2):
        with Server(sqlite_url, "--workers", workers) as server, Api(server.url) as api:
            with stalled_reader(server, api), api.game().events() as events:
                next(events)
                assert server.stop() == 0
                assert list(events) == []
            assert "ERROR" not in server.log and "Traceback" not in server.log
