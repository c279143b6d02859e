import threading
import time
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from limits.storage import memory

from onedie import logs, odds
from onedie.web import limits
from tests.support.api import Api, all_at_once, new_key, ok, refused
from tests.support.servers import embedded, eventually


def assert_limited(response):
    refused(response, 429, "rate_limited")
    assert 1 <= int(response.headers["retry-after"]) <= 60


@pytest.fixture
def stopped_clock(monkeypatch):
    """The limits' minute never ends, however slow the machine."""
    now = time.time()
    for module in (limits, memory):
        monkeypatch.setattr(module, "time", SimpleNamespace(time=lambda: now))


def test_new_games_are_limited(sqlite_url, monkeypatch, stopped_clock):
    monkeypatch.setitem(limits.REQUESTS_PER_MINUTE, "new games", 3)
    with embedded(sqlite_url, app_keys="a:k") as url, Api(url) as api:
        game, *_ = [api.finished_game() for _ in range(3)]
        assert_limited(api.create())
        assert_limited(game.rematch())
        assert api.post("/new/runs", data={"once": new_key()}).status_code == 429
        ok(game.undo())
        ok(api.create(key="k"), 201)


def test_other_requests_are_counted_by_the_address_that_can_be_believed(
    sqlite_url, monkeypatch, stopped_clock
):
    monkeypatch.setitem(limits.REQUESTS_PER_MINUTE, "other requests", 2)

    def statuses(**settings):
        with embedded(sqlite_url, **settings) as url, Api(url) as api:
            headers = [{"X-Forwarded-For": f"127.0.0.{n}"} for n in (2, 2, 2, 3)]
            found = [api.get("/v1/variants", headers=sent).status_code for sent in headers]
            ok(api.get("/readyz"))
        return found

    assert statuses() == [200, 200, 429, 200]
    assert statuses(trusted_proxies="none") == [200, 200, 429, 429]
    assert statuses(rate_limits=False) == [200] * 4


def test_reads_never_use_up_what_a_write_needs_and_the_log_tells_of_a_flood(
    sqlite_url, monkeypatch, stopped_clock, caplog
):
    monkeypatch.setattr(limits, "REQUESTS_PER_MINUTE", dict.fromkeys(limits.REQUESTS_PER_MINUTE, 3))
    monkeypatch.setattr(logs, "_quiet_until", {})
    with embedded(sqlite_url) as url, Api(url) as api:
        game = api.game()
        state = api.get(f"/phone/{game.id}/state").json()["game"]
        game.get(), api.score(variant="runs")
        assert_limited(game.call("GET"))
        assert "127.0.0.1 has met the limit of 3 other requests a minute" in caplog.text
        tap = {
            "id": "1",
            "series": game.id,
            "action": "roll",
            "version": 0,
            "stamp": state["stamp"],
        }
        cookie = {"Cookie": f"onedie_{game.id}=1.{game.host}"}
        assert (
            ok(api.post(f"/phone/{game.id}/tap", json=tap, headers=cookie))["outcome"] == "written"
        )
        ok(game.roll(), 201), ok(game.roll(), 201)
        assert_limited(game.roll())


def test_open_streams(sqlite_url, monkeypatch):
    monkeypatch.setattr(limits, "OPEN_STREAMS", 3)
    with embedded(sqlite_url, app_keys="a:k") as url, Api(url) as api:
        game = api.game()
        with ExitStack() as held:
            for _ in range(3):
                held.enter_context(game.events())
            assert_limited(game.call("GET", "/events"))
            held.enter_context(game.events(Authorization="Bearer k"))
        eventually(lambda: "onedie_open_streams 0.0" in api.get("/metrics").text)
        with game.events() as events:
            assert next(events)["event"] == "game"


def test_a_flood_of_odds_is_refused_while_rolls_go_on(sqlite_url, monkeypatch):
    released, real, refusals = threading.Event(), odds.odds_of, []
    monkeypatch.setattr(odds, "odds_of", lambda position: released.wait(30) and real(position))

    def ask(number):
        if number == 0:
            eventually(lambda: len(refusals) == 5)
            ok(api.game().roll(), 201)
            return released.set()
        response = api.call("POST", "/odds", {"variant": "match", "players": [str(number)]})
        if not response.is_success:
            refusals.append(refused(response, 503, "unavailable"))
        return response.status_code

    with embedded(sqlite_url) as url, Api(url) as api:
        assert all_at_once(ask, range(16 + 6)).count(200) == 16
