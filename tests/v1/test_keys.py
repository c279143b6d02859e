"""Links, further sets of keys, and revoking them."""

import pytest

from onedie.games import writes
from onedie.web.replies.links import LAN_URL_VARIABLE
from tests.support.api import TWO, Api, Table, all_at_once, invalid, new_key, ok, refused
from tests.support.servers import APP_KEY, embedded


def test_links_stand_under_the_address_that_was_called(api):
    forwarded = {"Host": "dice.example", "X-Forwarded-Proto": "https", "X-Forwarded-Prefix": "/d"}
    created = ok(
        api.call("POST", "/games", {"variant": "runs", "players": TWO}, headers=forwarded), 201
    )
    id, given = created["id"], created["keys"]
    assert created["links"] == {
        "watch": f"https://dice.example/d/play/{id}",
        "host": f"https://dice.example/d/join/{id}#{given['host']}",
        "seats": [f"https://dice.example/d/join/{id}#{key}" for key in given["seats"]],
    }
    again = api.call("GET", f"/games/{id}/keys", key=given["host"], headers=forwarded)
    assert ok(again)["links"] == created["links"]


@pytest.mark.parametrize(
    ("share_url", "headers", "site"),
    [
        ("https://own.example", {"Host": "other.example"}, "https://own.example"),
        ("", {}, "http://10.0.0.7:8000"),
        ("", {"Host": "other.example"}, "http://other.example"),
        ("", {"Host": "localhost", "X-Forwarded-For": "192.0.2.1"}, "http://localhost"),
    ],
)
def test_the_lan_address_is_for_local_callers_only(
    sqlite_url, monkeypatch, share_url, headers, site
):
    monkeypatch.setenv(LAN_URL_VARIABLE, "http://10.0.0.7:8000")
    with embedded(sqlite_url, share_url=share_url) as url, Api(url) as api:
        created = ok(api.call("POST", "/games", {"variant": "runs"}, headers=headers), 201)
    assert created["links"]["watch"] == f"{site}/play/{created['id']}"


def test_a_further_set_opens_the_whole_series_and_replays(api):
    first = api.finished_game(key=APP_KEY)
    second, once = first.next_game(), new_key()
    issued = ok(second.issue_keys(key=APP_KEY, once=once), 201)
    replay = second.issue_keys(key=APP_KEY, once=once)
    assert (ok(replay, 201), replay.headers["idempotent-replayed"]) == (issued, "true")
    assert issued["host"] != first.host and issued["links"]["host"].endswith(issued["host"])
    ok(second.roll(1, key=issued["seats"][1]), 201)
    ok(first.correct(0, value=2, key=issued["host"]))
    ok(second.roll(1), 201)
    invalid(second.issue_keys(once="short"), "/Idempotency-Key")
    refused(second.issue_keys(key=second.seats[0]), 403, "forbidden")


def test_a_series_has_twenty_sets_at_most(api):
    game = api.game()
    replies = all_at_once(lambda _: game.issue_keys(), range(21))
    assert sorted(reply.status_code for reply in replies) == [201] * 19 + [409] * 2
    for reply in filter(lambda reply: reply.is_success, replies):
        ok(game.call("GET", "/keys", key=reply.json()["host"]))


def test_a_revoked_key_opens_nothing(api):
    creation, issue = new_key(), new_key()
    first = api.finished_game(key=APP_KEY, once=creation)
    second = first.next_game()
    kept = Table(api, second.id, ok(second.issue_keys(key=APP_KEY, once=issue), 201))
    refused(second.call("DELETE", "/keys", key=second.seats[0]), 403, "forbidden")
    assert kept.call("DELETE", "/keys").status_code == 204
    for game in (first, second):
        for key in (first.host, *first.seats):
            refused(game.undo(key=key), 401, "key_invalid")
        cookie = {"Cookie": f"onedie_{first.id}=1.{first.host}"}
        assert game.id not in api.get("/", headers=cookie).text
        assert '"role":null' in api.get(f"/play/{game.id}", headers=cookie).text
        assert api.post(f"/phone/{game.id}/join", json={"key": first.host}).json()["refusal"]
    play = {"players": TWO, "rolls": [1, 1, 2, 2, 3], "house_rules": {"rolls_per_player": 2}}
    refused(api.create("match", **play, key=APP_KEY, once=creation), 401, "key_invalid")
    ok(kept.roll(1, key=kept.seats[0]), 201)

    assert kept.call("DELETE", "/keys", key=APP_KEY).status_code == 204
    refused(kept.roll(1), 401, "key_invalid")
    refused(second.issue_keys(key=APP_KEY, once=issue), 401, "key_invalid")


def test_revoking_and_erasing_ignore_the_limit_on_writes(sqlite_url, monkeypatch):
    monkeypatch.setattr(writes, "MAX_WRITES", 1)
    with embedded(sqlite_url) as url, Api(url) as api:
        game = api.game()
        other = ok(game.issue_keys(), 201)["host"]
        refused(game.issue_keys(), 409, "limit_reached")
        refused(game.update(players=["X"]), 409, "limit_reached")
        ok(game.update(players=["X"], erase_old=True))
        assert game.call("DELETE", "/keys").status_code == 204
        refused(game.undo(key=other), 401, "key_invalid")
