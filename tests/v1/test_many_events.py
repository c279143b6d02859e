"""One stream for many games."""

import asyncio
import random
import threading
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import islice

import pytest
from sqlalchemy import update

from onedie.storage import Store
from onedie.storage.connections.database import Database
from onedie.storage.operating import purging
from onedie.storage.schema.tables import GAMES
from tests.support.api import Api, all_at_once, new_key, ok
from tests.support.clock import let_pass
from tests.support.servers import APP_KEY, Server, embedded, eventually


def summaries(events):
    return (event for event in events if event["event"] == "summary")


def told(events):
    data = next(summaries(events))["data"]
    return data["id"], data["version"]


def test_it_tells_of_changes_from_now_on(api):
    group = api.group()
    old, idle = api.game(group=group.id), api.game(group=group.id)
    with api.events("/events", group=group.id) as events:
        assert next(events)["event"] == "ping"
        api.game(group=api.group().id)
        old.roll(1)
        assert next(events)["data"] == group.get("/summaries")["items"][1]
        idle.call("DELETE")
        assert [(e := next(events))["event"], e["data"]] == ["removed", {"id": idle.id}]
        new = api.game(group=group.id)
        assert told(events) == (new.id, 0)
        group.call("DELETE")
        assert list(summaries(events)) == []


def test_a_filter_applies_to_the_game_after_its_change(api):
    game = api.game(
        "match", house_rules={"rolls_per_player": 2}, players=["Only here"], key=APP_KEY
    )
    with api.events("/events", key=APP_KEY, status="finished", player="only HERE") as events:
        api.finished_game(key=APP_KEY)
        game.roll(1), game.roll(2)
        assert told(events) == (game.id, 2)


def test_it_catches_up_from_a_time_or_from_the_first_ping(api):
    group = api.group()
    first = api.game(group=group.id)
    with api.events("/events", group=group.id) as events:
        resume = {"Last-Event-ID": next(events)["id"]}
    second, third = api.game(group=group.id), api.game(group=group.id)
    for start in ({"headers": resume}, {"updated_after": first.get()["updated_at"]}):
        with api.events("/events", group=group.id, **start) as events:
            assert [told(events), told(events)] == [(second.id, 0), (third.id, 0)]


def test_it_tells_of_unselected_games_only_if_asked(api):
    group = api.group()
    game = api.finished_game(group=group.id)
    query = {"group": group.id, "status": "finished"}
    with (
        api.events("/events", **query, unselected=True) as asked,
        api.events("/events", **query) as plain,
    ):
        assert next(asked)["event"] == next(plain)["event"] == "ping"
        api.game(group=api.group().id)
        ok(game.undo())
        assert [(e := next(asked))["event"], e["data"]] == ["unselected", {"id": game.id}]
        ok(game.roll(3), 201)
        for events in (asked, plain):
            assert [(e := next(events))["event"], e["data"]["version"]] == ["summary", 2]


def caught_up(api, resume=None, **query):
    """Returns the kind and game id of each event between the first and last, and the last's id."""
    headers = {"Last-Event-ID": resume} if resume else {}
    with api.events("/events", headers=headers, follow=False, **query) as events:
        first, *changes, last = events
    assert (first["event"], last["event"], last["data"]) == ("ping", "caught_up", {})
    return [(each["event"], each["data"].get("id")) for each in changes], last["id"]


def test_without_following_it_ends_when_it_has_caught_up(server, api):
    group = api.group()
    idle, undone, deleted = (api.finished_game(group=group.id) for _ in range(3))
    let_pass(server.database_url, group, timedelta(hours=1))
    query = {"group": group.id, "status": "finished", "unselected": True}
    assert caught_up(api, **query)[0] == []
    changes, cursor = caught_up(api, updated_after=idle.get()["updated_at"], **query)
    assert changes == [("summary", undone.id), ("summary", deleted.id)]

    ok(undone.undo())
    deleted.call("DELETE").raise_for_status()
    new = api.finished_game(group=group.id)
    expected = [("unselected", undone.id), ("removed", deleted.id), ("summary", new.id)]
    assert caught_up(api, cursor, **query)[0] == expected


def test_a_game_from_before_updated_after_is_not_a_change(api):
    group = api.group()
    before, after = api.game(group=group.id), api.game(group=group.id)
    query = {"group": group.id, "status": "finished", "unselected": True}
    changes, _ = caught_up(api, updated_after=before.get()["updated_at"], **query)
    assert changes == [("unselected", after.id)]


def test_catching_up_goes_through_many_pages_and_can_stop_anywhere(sqlite_api):
    group = sqlite_api.group()
    ids = [sqlite_api.game("runs" if n % 2 else "match", group=group.id).id for n in range(450)]
    query = {"group": group.id, "variant": "runs", "updated_after": "2020-01-01T00:00:00Z"}
    expected = [("summary" if n % 2 else "unselected", id) for n, id in enumerate(ids)]
    assert caught_up(sqlite_api, **query, unselected=True)[0] == expected
    with sqlite_api.events("/events", **query, unselected=True) as events:
        *_, stopped_at = islice(events, 251)
    assert (
        caught_up(sqlite_api, stopped_at["id"], **query, unselected=True)[0][:200] == expected[250:]
    )


def test_catching_up_sends_a_game_that_changes_during_every_read(sqlite_url, monkeypatch):
    read_games = Store.games

    async def after_a_roll(store, ids, **options):
        await asyncio.to_thread(game.through(other).roll, 1)
        return await read_games(store, ids, **options)

    with embedded(sqlite_url) as url, Api(url) as api, Api(url) as other:
        group = api.group()
        game = api.game(group=group.id)
        monkeypatch.setattr(Store, "games", after_a_roll)
        changes, _ = caught_up(api, group=group.id, updated_after="2020-01-01T00:00:00Z")
    assert changes == [("summary", game.id)]


def test_a_stream_with_a_private_filter_ends_when_its_key_is_replaced(api):
    group = api.group()
    with api.events("/events", group=group.id, player_id="u1", key=group.key) as events:
        next(events)
        ok(api.call("POST", f"/groups/{group.id}/key", key=group.key, once=new_key()), 201)
        api.game(group=group.id, player_ids=["u1"])
        assert list(events) == []


@pytest.mark.parametrize("outlives_its_rematch", [True, False])
def test_a_purge_resets_a_stream_only_if_it_changes_a_game_that_stays(
    database_url, monkeypatch, outlives_its_rematch
):
    # Delete one game at a time.
    monkeypatch.setattr(purging, "_WRITES_A_TRANSACTION", 1)
    with embedded(database_url) as url, Api(url) as api:
        group = api.group()
        series = [api.finished_game(group=group.id)]
        for _ in range(4):
            series.append(series[-1].next_game().finish(0))
        let_pass(database_url, group, timedelta(days=10))
        if outlives_its_rematch:
            ok(series[0].update(metadata={"checked": "yes"}))
        let_pass(database_url, group, timedelta(days=1))
        before = series[0].get()
        _, cursor = caught_up(api, group=group.id)
        with closing(Database(database_url)) as database:
            purging.delete_idle(database, datetime.now(UTC) - timedelta(days=5))

        changes, cursor = caught_up(api, cursor, group=group.id)
        removed = [("removed", game.id) for game in series]
        if outlives_its_rematch:
            assert changes == [("reset", None), *removed[1:]]
            after = series[0].get()
            assert (after["rematch_id"], after["updated_at"]) == (None, before["updated_at"])
            assert ("reset", None) not in caught_up(api, cursor, group=group.id)[0]
        else:
            assert changes == removed


def write_from_a_slow_clock(server, game):
    earlier = {"version": 9, "updated_at": datetime.now(UTC) - timedelta(seconds=25)}
    with closing(Database(server.database_url)) as database, database.writing() as connection:
        connection.execute(update(GAMES).where(GAMES.c.id == game.id), earlier)


def test_catching_up_finds_a_write_that_became_visible_behind_the_cursor(server, api):
    group = api.group()
    late = api.game(group=group.id)
    let_pass(server.database_url, group, timedelta(hours=1))
    api.game(group=group.id)
    _, cursor = caught_up(api, group=group.id)
    write_from_a_slow_clock(server, late)
    assert ("summary", late.id) in caught_up(api, cursor, group=group.id)[0]


@pytest.mark.parametrize("is_connected", [True, False])
def test_a_write_from_a_server_whose_clock_is_behind_is_not_missed(server, api, is_connected):
    group = api.group()
    late, other = api.game(group=group.id), api.game(group=group.id)
    with api.events("/events", group=group.id) as events:
        other.roll(1)
        resume = {"Last-Event-ID": next(summaries(events))["id"]}
        if is_connected:
            write_from_a_slow_clock(server, late)
            assert told(events) == (late.id, 9)
            return
    write_from_a_slow_clock(server, late)
    with api.events("/events", group=group.id, headers=resume) as events:
        assert told(events) == (late.id, 9)


@pytest.mark.slow
def test_a_reader_that_keeps_dropping_ends_with_every_newest_version(cluster):
    url, dice = cluster.new_database(), random.Random(1)
    with Server(url) as one, Server(url) as two, Api(one.url) as first, Api(two.url) as second:
        group, apis, newest = first.group(), [first, second], {}
        with first.events("/events", group=group.id) as events:
            resume = {"Last-Event-ID": next(events)["id"]}

        def play(number):
            for _ in range(5):
                game = apis[number % 2].game(group=group.id, players=list("ABCD"))
                for count in range(20):
                    ok(game.through(apis[count % 2]).roll(), 201)

        writers = threading.Thread(target=all_at_once, args=(play, range(8)))
        writers.start()

        def has_caught_up():
            with dice.choice(apis).events("/events", group=group.id, headers=resume) as events:
                for event in islice(summaries(events), dice.randint(1, 3)):
                    resume["Last-Event-ID"], game = event["id"], event["data"]
                    newest[game["id"]] = game["version"]
            return list(newest.values()) == [20] * 40

        eventually(has_caught_up, 120)
        writers.join()
