from datetime import UTC, datetime, timedelta, timezone

import pytest

from tests.support.api import TWO, Api, all_at_once, higher, invalid, ok, refused
from tests.support.servers import APP_KEY, OTHER_APP_KEY, embedded


def test_a_new_game(api):
    metadata = {"table": "7", "odd": "\0'\"%s\u2028🎲"}
    response = api.create(players=TWO, rolls=[2], metadata=metadata)
    created = ok(response, 201)
    keys, _ = created.pop("keys"), created.pop("links")
    host = {"Authorization": f"Bearer {keys['host']}"}
    assert ok(api.get(response.headers["location"], headers=host)) == created
    assert len({keys["host"], *keys["seats"]}) == 3
    assert (created["version"], created["dice"], created["metadata"]) == (0, "either", metadata)
    assert created["created_at"].endswith("Z")
    assert abs(datetime.fromisoformat(created["created_at"]) - datetime.now(UTC)) < timedelta(
        0, 600
    )


@pytest.mark.parametrize(
    ("metadata", "pointer"),
    [
        ({str(n): "" for n in range(17)}, "/metadata"),
        ({"k" * 41: ""}, "/metadata/" + "k" * 41),
        ({"k": "v" * 501}, "/metadata/k"),
        ({"value": 1}, "/metadata/value"),
        ({"k": "\ud800"}, "/metadata/k"),
    ],
)
def test_bad_metadata(sqlite_api, metadata, pointer):
    assert "die" not in invalid(sqlite_api.create(metadata=metadata), pointer)["detail"]


def test_who_may_write(api):
    game, other = api.game(key=APP_KEY), api.game()
    response = game.roll(1, key=None)
    refused(response, 401, "key_required")
    assert response.headers["www-authenticate"] == "Bearer"
    for key in (other.host, OTHER_APP_KEY, game.id):
        refused(game.roll(1, key=key), 401, "key_invalid")
    refused(other.roll(1, key=APP_KEY), 401, "key_invalid")
    refused(game.roll(1, headers={"Authorization": game.host}), 401, "key_invalid")
    for method, path in (("PATCH", ""), ("DELETE", ""), ("GET", "/keys")):
        body = {} if method == "PATCH" else None
        refused(game.call(method, path, body, key=game.seats[0]), 403, "forbidden")
    ok(game.update(players=["Bo"], key=APP_KEY))
    refused(game.call("GET", "/keys", key=APP_KEY), 403, "forbidden")
    assert ok(game.call("GET", "/keys"))["seats"] == game.seats


def test_a_mistyped_app_key_makes_no_ownerless_game(api):
    refused(api.create(key="typo"), 401, "key_invalid")


def test_a_closed_server_needs_an_app_key_except_for_a_rematch(database_url):
    with embedded(database_url, public_games=False, app_keys="a:k") as url, Api(url) as api:
        refused(api.create(), 401, "key_required")
        game = api.finished_game(key="k")
        ok(game.rematch(key=game.seats[0]), 201)


def test_update_replaces_what_is_given(api):
    game = api.game("target_sum", players=TWO, targets=[7, 8], rolls=[3, 4], metadata={"a": "1"})
    with game.unchanged():
        invalid(game.update(players=["One"]), "/players")
        invalid(game.update(players=["bo", "Bo"]), "/players/1")
        invalid(game.update(targets=[5, 5]), "/targets/1")
    updated = ok(game.update(targets=[8, 7]))
    assert ([p["score"] for p in updated["players"]], updated["metadata"]) == ([0, 1], {"a": "1"})
    updated = ok(game.update(players=["C", "D"], metadata={}))
    assert ([p["name"] for p in updated["players"]], updated["metadata"]) == (["C", "D"], {})


def test_delete_takes_the_history_too(api):
    game = api.game(rolls=[1])
    assert game.call("DELETE").status_code == 204
    for path in ("", "/history", "/score", "/series", "/odds", "/events", "/export.csv"):
        refused(game.call("GET", path), 404, "game_not_found")
    refused(game.call("DELETE"), 404, "game_not_found")


def test_history_tells_who_changed_what(api):
    game = api.game("higher_lower", rolls=[3], key=APP_KEY)
    game.guess("higher", key=game.seats[0])
    game.roll(5)
    game.correct(1, value=6)
    game.update(players=["Bo"], key=APP_KEY)
    five = {"index": 1, **higher(5), "source": "client"}
    created, *later = game.history()
    assert (created["version"], created["action"], created["by"]) == (0, "create", "app")
    assert [(e["version"], e["action"], e["by"], e["change"]) for e in later] == [
        (1, "guess", 0, {"guess": "higher"}),
        (2, "roll", "host", {"added": [five]}),
        (3, "correct", "host", {"removed": [five], "added": [five | {"value": 6}]}),
        (4, "update", "app", {"players": ["Bo"]}),
    ]


def test_a_rematch_keeps_the_table_and_moves_the_first_seat(api):
    game = api.finished_game(
        "match_any", house_rules={"match": "all"}, dice="physical", metadata={"a": "1"}, key=APP_KEY
    )
    second = game.next_game(key=game.seats[1])
    new = second.get()
    assert (new["version"], new["rolls"], new["dice"]) == (0, [], "physical")
    assert new["house_rules"] == game.get()["house_rules"] | {"first_seat": 1}
    assert new["metadata"] == {"a": "1"}
    assert (game.get()["rematch_id"], game.get()["version"]) == (second.id, 1)
    assert ok(second.call("GET", "/keys"))["seats"] == game.seats
    refused(second.rematch(), 409, "game_in_progress")
    ok(second.rewrite([1, 2, 3, 4, 5], key=APP_KEY))

    invalid(second.rematch(variant="target_sum"), "/targets")
    invalid(second.rematch(targets=[7, 8]), "/targets")
    third = second.next_game(variant="target_sum", targets=[7, 8])
    assert third.get()["house_rules"] == new["house_rules"] | {"first_seat": 0, "match": "any"}
    assert third.get("/series") == {
        "games": 2,
        "players": [{"seat": 0, "name": "Åse", "wins": 2}, {"seat": 1, "name": "Bo", "wins": 1}],
        "latest_id": third.id,
    }
    third.rewrite([1] * 5)
    assert [player["target"] for player in third.next_game().get()["players"]] == [7, 8]


def test_a_game_has_one_rematch_at_a_time(api):
    game = api.finished_game()
    replies = all_at_once(lambda _: game.call("POST", "/rematch"), range(10))
    assert sorted(reply.status_code for reply in replies) == [200] * 9 + [201]
    (id,) = {reply.json()["id"] for reply in replies}
    game.undo()
    assert ok(game.rematch(variant="runs"))["id"] == id
    api.call("DELETE", f"/games/{id}", key=game.host)
    refused(game.rematch(), 409, "game_in_progress")


def test_an_app_lists_its_own_games(database_url):
    with embedded(database_url, app_keys="a:a,b:b") as url, Api(url) as api:

        def listed(**query):
            page = ok(api.call("GET", "/games", key="a", params=query))
            later = listed(**query | {"cursor": page["next_cursor"]}) if page["next_cursor"] else []
            return [game["id"] for game in page["items"]] + later

        games = [api.game(key="a") for _ in range(4)] + [api.finished_game(key="a")]
        public, _ = api.game(), api.game(key="b")
        ids = [game.id for game in reversed(games)]
        assert listed() == listed(limit=2) == listed(limit=5) == ids
        assert listed(status="finished") == listed(variant="match") == ids[:1]
        third = datetime.fromisoformat(games[2].get()["created_at"])
        assert listed(created_after=third.astimezone(timezone(timedelta(hours=5)))) == ids[:2]
        assert listed(created_after="0001-01-01T00:00:00+14:00") == ids

        refused(api.call("GET", "/games"), 401, "key_required")
        refused(api.call("GET", "/games", key=public.host), 401, "key_invalid")
        bad = {"staus": "finished", "limit": 0, "cursor": "\0", "created_after": "2026-01-01T00:00"}
        for name, value in bad.items():
            invalid(api.call("GET", "/games", key="a", params={name: value}), f"/{name}")


def test_a_seat_key_opens_no_other_game(sqlite_api):
    game, other = (sqlite_api.game(players=TWO) for _ in range(2))
    assert not set(game.seats) & set(other.seats)
    for key in other.seats:
        refused(game.roll(1, key=key), 401, "key_invalid")
