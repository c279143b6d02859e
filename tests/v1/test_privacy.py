"""Player ids, metadata and former names reach only the keys that own them."""

import hashlib
import re

import pytest

from onedie.app import create_app
from onedie.settings import Settings
from onedie.v1.examples import REQUESTS
from tests.support.api import Api, invalid, new_key, ok, refused
from tests.support.servers import APP_KEY, OTHER_APP_KEY

PLAYER_ID, VALUE, REMOVED, FORMER_NAME = PLANTED = (
    "pid-9f3k",
    "meta-7q2x",
    "gone-1z8v",
    "Formerly",
)
SECRETS = (*PLANTED, hashlib.sha256(PLAYER_ID.encode()).hexdigest()[:10])


def planted(api):
    """A group, a finished game in it, and that game's rematch."""
    group = api.group(key=APP_KEY)
    first = api.finished_game(
        players=[FORMER_NAME, "Bo"],
        player_ids=[PLAYER_ID, None],
        metadata={"note": REMOVED},
        group=group.id,
        key=APP_KEY,
    )
    ok(first.update(players=["Åse", "Bo"], metadata={"note": VALUE}))
    second = first.next_game()
    ok(second.roll(1), 201)
    return group, first, second


def all_of(reply):
    """The headers and the body, or of a stream all up to its first event with data."""
    text = str(reply.headers.items())
    if "event-stream" not in reply.headers.get("content-type", ""):
        return text + reply.read().decode(errors="replace")
    return text + next(line for line in reply.iter_lines() if len(line) > 100 and "data:" in line)


def ask(api, method, route, key, group, first, game):
    """Sends the key as a bearer's and in both cookies, with a body that the route may take."""
    values = {"id": group.id if "groups" in route.path else game.id, "game_id": game.id}
    values |= {"group_id": group.id, "variant": "runs", "kind": "insert", "path": "x/ui/site.js"}
    path = re.sub(r"{(\w+).*?}", lambda name: values.get(name[1], "0"), route.path)
    headers = {"Idempotency-Key": new_key()}
    if key:
        cookie = f"onedie_{first.id}=1.{key}; onedie_group_{group.id}=1.{key}"
        headers |= {"Authorization": f"Bearer {key}", "Cookie": cookie}
    query, body = {}, {}
    if path in ("/v1/games", "/v1/summaries", "/v1/events", "/v1/stats", "/v1/export.csv"):
        query = {"group": group.id, "updated_after": "2020-01-01T00:00:00Z"}
    if method != "GET":
        state = api.get(f"/phone/{game.id}/state").json().get("game", {})
        fields = {"once": new_key(), "expected_version": state.get("version"), "value": 3}
        tap = {"id": new_key(), "series": first.id, "action": "roll", "value": 3}
        by_script = {
            "tap": tap | {name: state.get(name) for name in ("version", "stamp")},
            "rematch": {"variant": "runs"},
            "take": {"seat": 0},
            "join": {"key": key},
        }
        body = {"data": fields}
        if path.startswith("/v1"):
            body = {"json": REQUESTS.get(route.operation_id, {})}
        elif path.startswith("/phone"):
            body = {"json": by_script.get(path.rpartition("/")[2], {})}
    api.cookies.clear()
    with api.stream(method, path, params=query, headers=headers, **body) as reply:
        assert reply.status_code < 500, (method, path)
        return all_of(reply)


@pytest.mark.slow
def test_no_route_shows_them_to_anyone_else_and_no_page_to_anyone(sqlite_server, sqlite_url):
    routes = create_app(Settings(database_url=sqlite_url)).routes
    seen, walked = {secret: set() for secret in SECRETS}, 0
    with Api(sqlite_server.url) as api:
        strangers = [None, "wrong", api.game().host, api.group().key, OTHER_APP_KEY]
        for route in routes:
            for method in set(getattr(route, "methods", None) or ["GET"]) - {"HEAD"}:
                group, first, second = planted(api)
                owners = [first.host, group.key, APP_KEY]
                for key in (*strangers, *first.seats, *owners):
                    for game in (second, first):
                        text = ask(api, method, route, key, group, first, game)
                        for secret in filter(text.__contains__, SECRETS):
                            assert key in owners and route.path.startswith("/v1/"), (route, secret)
                            seen[secret].add(route.path)
                walked += 1
    assert walked > 100
    assert {"/v1/stats", "/v1/export.csv", "/v1/events", "/v1/games/{id}/events"} < seen[PLAYER_ID]
    assert seen[REMOVED] == seen[FORMER_NAME] == {"/v1/games/{id}/history"}


def test_a_reader_with_no_key_gets_stand_ins_and_its_own_tag(api):
    _, game, _ = planted(api)
    public, private = game.call("GET", key=None), game.call("GET")
    hidden = {"onedie.hidden": ok(public)["metadata"]["onedie.hidden"]}
    assert ok(public) == ok(private) | {"metadata": hidden, "player_ids": [None, None]}
    assert (
        ok(game.call("GET", key="wrong")) == ok(game.call("GET", key=game.seats[0])) == ok(public)
    )
    assert "Authorization" in public.headers["vary"]
    assert game.call("GET", headers={"If-None-Match": public.headers["etag"]}).status_code == 200
    ok(game.update(metadata={}, headers={"If-Match": public.headers["etag"]}))


def test_metadata_that_was_read_without_a_key_cannot_be_written_back(api):
    group, _, game = planted(api)
    query = {"group": group.id}
    with api.events(f"/games/{game.id}/events") as events:
        read = [next(events)["data"], ok(game.call("GET", key=None))]
    with api.events("/events", updated_after="2020-01-01T00:00:00Z", **query) as events:
        read.append(next(e for e in events if e["event"] == "summary")["data"])
    read += [ok(api.call("GET", to, params=query))["items"][0] for to in ("/games", "/summaries")]
    read.append(ok(game.call("GET", key=game.seats[0])))
    with game.unchanged():
        for shown in read:
            assert "Authorization: Bearer" in shown["metadata"]["onedie.hidden"]
            metadata = shown["metadata"] | {"said": "yes"}
            for response in (
                game.update(metadata=metadata),
                game.update(metadata=metadata, whole_series=True, erase_old=True),
                api.create(metadata=metadata),
            ):
                assert "would wipe" in invalid(response, "/metadata/onedie.hidden")["detail"]


def test_only_a_game_that_has_metadata_says_that_it_is_hidden(api):
    assert ok(api.game().call("GET", key=None))["metadata"] == {}
    group, game, _ = planted(api)
    paths = [f"/v1/games/{game.id}/{each}" for each in ("history", "export.json", "export.csv")]
    paths += [f"/v1/export.csv?group={group.id}", f"/play/{game.id}", f"/phone/{game.id}/state"]
    for path in paths:
        assert "onedie.hidden" not in api.get(path).raise_for_status().text


def test_filtering_by_them_needs_the_owners_key(api):
    group, game, _ = planted(api)
    for query in (f"player_id={PLAYER_ID}", f"metadata=note:{VALUE}"):
        path = f"/summaries?group={group.id}&{query}"
        for key in (None, game.seats[0], OTHER_APP_KEY):
            refused(api.call("GET", path, key=key), 401, "key_required")
        assert len(ok(api.call("GET", path, key=group.key))["items"]) == 2


def test_an_open_stream_stops_showing_them_once_its_key_is_revoked(api):
    _, _, game = planted(api)
    with api.events(f"/games/{game.id}/events", key=game.host) as events:
        assert next(events)["data"]["metadata"] == {"note": VALUE}
        game.call("DELETE", "/keys", key=APP_KEY).raise_for_status()
        version = ok(game.roll(2, key=APP_KEY), 201)["version"]
        shown = next(e for e in events if e["id"] == str(version))["data"]
        assert list(shown["metadata"]) == ["onedie.hidden"]
