import csv
import io

from tests.support.api import TWO, Api, Group, invalid, new_key, ok, refused
from tests.support.servers import APP_KEY, OTHER_APP_KEY, embedded


def test_a_group_from_creation_to_deletion(api):
    body, once = (
        {"name": " Class 7B ", "variant": "match_any", "house_rules": {"match": "all"}},
        new_key(),
    )
    response = api.call("POST", "/groups", body, once=once)
    created = ok(response, 201)
    assert ok(api.call("POST", "/groups", body, once=once), 201) == created
    key, links = created.pop("key"), created.pop("links")
    assert ok(api.get(response.headers["location"])) == created
    assert (created["name"], created["open"], created["house_rules"]["match"]) == (
        "Class 7B",
        True,
        "all",
    )
    assert links["host"].endswith(f"#{key}") and key not in links["board"] + links["start"]
    assert [api.get(link).status_code for link in links.values()] == [200] * 3

    path, game = f"/groups/{created['id']}", api.game(group=created["id"])
    refused(api.call("PATCH", path, {}, key=game.host), 401, "key_invalid")
    invalid(
        api.call("PATCH", path, {"house_rules": {"target_scoring": "own_roll"}}, key=key),
        "/house_rules/target_scoring",
    )
    changed = ok(api.call("PATCH", path, {"variant": "runs"}, key=key))
    assert (changed["variant"], changed["house_rules"]["match"]) == ("runs", "any")
    assert api.call("DELETE", path, key=key).status_code == 204
    for reply in (api.call("GET", path), api.create(group=created["id"]), api.create(group="\0")):
        refused(reply, 404, "group_not_found")
    refused(game.roll(1, key=key), 401, "key_invalid")
    ok(game.roll(1), 201)


def test_the_groups_key_is_host_of_its_games_except_at_keys(api):
    group = api.group()
    game = api.finished_game(group=group.id)
    rematch = game.next_game(key=group.key)
    assert group.ids() == [rematch.id, game.id]
    ok(game.correct(0, value=2, key=group.key))
    for method in ("GET", "POST", "DELETE"):
        refused(game.call(method, "/keys", key=group.key), 403, "forbidden")
    refused(api.game().roll(1, key=group.key), 401, "key_invalid")
    refused(game.undo(key=api.group().key), 401, "key_invalid")
    assert rematch.call("DELETE", key=group.key).status_code == 204


def test_a_closed_group_takes_no_new_game_but_its_games_go_on(api):
    group = api.group()
    playing, finished = api.game(group=group.id), api.finished_game(group=group.id)
    assert ok(group.call("PATCH", {"open": False}))["open"] is False
    refused(api.create(group=group.id), 403, "forbidden")
    refused(finished.rematch(), 403, "forbidden")
    ok(playing.roll(1), 201)


def test_apps_and_groups_keep_to_their_own(api):
    own, public = api.group(key=APP_KEY), api.group()
    assert own.links["start"] is None
    for group, key in ((own, None), (own, OTHER_APP_KEY), (public, APP_KEY)):
        refused(api.create(group=group.id, key=key), 403, "forbidden")
    mark = new_key()
    game = api.game(group=own.id, key=APP_KEY, metadata={"mark": mark})
    for path in ("/games", "/summaries", "/export.csv"):
        for filters in ({}, {"metadata": f"mark:{mark}"}):
            assert game.id not in api.call("GET", path, key=OTHER_APP_KEY, params=filters).text
    assert own.ids(metadata=f"mark:{mark}") == [game.id]
    ok(own.call("PATCH", {"name": "Other"}, key=APP_KEY))
    refused(own.call("DELETE", key=OTHER_APP_KEY), 401, "key_invalid")


def test_without_public_games_there_are_no_public_groups(sqlite_url):
    with embedded(sqlite_url, public_games=False, app_keys=f"t:{APP_KEY}") as url, Api(url) as api:
        refused(api.call("POST", "/groups", {"name": "x"}), 401, "key_required")
        assert api.post("/groups", data={"name": "x", "once": new_key()}).status_code == 403
        api.group(key=APP_KEY)


def test_no_route_gives_a_watcher_the_groups_id(api):
    group = api.group()
    game = api.finished_game(group=group.id)
    paths = ["", "/history", "/series", "/score", "/odds", "/export.json", "/export.csv"]
    pages = ["", "/share", "/export.csv", "/newest"]
    replies = [game.call("GET", path) for path in paths] + [game.rematch()]
    replies += [api.get(f"/play/{game.id}{page}") for page in pages]
    replies += [api.get(f"/phone/{game.id}/{what}") for what in ("state", "past", "odds")]
    for reply in replies:
        assert reply.status_code < 400 and group.id not in f"{reply.text} {reply.headers}"


def test_a_bad_selection_names_its_cure(api):
    group = api.group()
    for path in ("/games", "/summaries", "/events", "/stats", "/export.csv"):
        assert "group=ID" in refused(api.call("GET", path), 401, "key_required")["detail"]
        refused(api.call("GET", path, key=group.key), 401, "key_invalid")
        refused(api.call("GET", f"{path}?group=none"), 404, "group_not_found")
        for bad in (
            "metadata=table",
            "finished_after=yesterday",
            "created_before=2026-01-01",
            "grup=1",
        ):
            reply = api.call("GET", f"{path}?group={group.id}&{bad}", key=group.key)
            invalid(reply, "/" + bad.split("=")[0])
    resumed = api.call("GET", f"/events?group={group.id}", headers={"Last-Event-ID": "7"})
    invalid(resumed, "/Last-Event-ID")
    assert group.ids(player="\0", player_id="\0", metadata="\0:\0") == []


def test_the_export_has_a_row_a_throw_and_keeps_names_as_text(api):
    group = api.group()
    first = api.finished_game(group=group.id, players=["=1+1", 'a,"b"'], player_ids=["@x", None])
    second = api.game(group=group.id, players=TWO, rolls=[6])
    content = api.call("GET", "/export.csv", key=group.key, params={"group": group.id}).content
    rows = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
    assert [row["Game"].lstrip("'") for row in rows] == [first.id] * 5 + [second.id]
    assert [row["Value"] for row in rows] == list("112236")
    assert [(row["Player"], row["Player id"], row["Points to"]) for row in rows[:3]] == [
        ("", "", ""),
        ("'=1+1", "'@x", "'=1+1"),
        ('a,"b"', "", ""),
    ]
    nothing = api.call("GET", "/export.csv", params={"group": api.group().id}).content
    assert content.startswith(nothing) and nothing.count(b"\n") == 1


def test_a_leaked_key_is_replaced(api):
    creation, once = new_key(), new_key()
    group = Group(api, ok(api.call("POST", "/groups", {"name": "7B"}, once=creation), 201))
    game = api.game(group=group.id)

    def replace(**options):
        return api.call("POST", f"/groups/{group.id}/key", **{"key": group.key, **options})

    refused(replace(key=api.group().key), 401, "key_invalid")
    invalid(replace(once="short"), "/Idempotency-Key")
    new, again = ok(replace(once=once), 201), replace(once=once)
    assert ok(again, 201) == new and again.headers["idempotent-replayed"] == "true"
    assert new["links"]["host"].endswith(new["key"])
    ok(game.roll(1, key=new["key"]), 201)
    for reply in (
        game.roll(1, key=group.key),
        replace(once=new_key()),
        replace(once=once, key=api.group().key),
        api.call("POST", "/groups", {"name": "7B"}, once=creation),
    ):
        refused(reply, 401, "key_invalid")
