"""One stream for many games."""

import random
import threading
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import islice

import pytest
from sqlalchemy import update

from onedie.storage.connections.database import Database
from onedie.storage.schema.tables import GAMES
from tests.support.api import Api, all_at_once, ok
from tests.support.servers import APP_KEY, Server, eventually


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


@pytest.mark.parametrize("is_connected", [True, False])
def test_a_write_from_a_server_whose_clock_is_behind_is_not_missed(server, api, is_connected):
    group = api.group()
    late, other = api.game(group=group.id), api.game(group=group.id)

    def write_late():
        earlier = {"version": 9, "updated_at": datetime.now(UTC) - timedelta(seconds=25)}
        with (
            closing(Database(server.database_url)) as database,
            database.writer.begin() as connection,
        ):
            connection.execute(update(GAMES).where(GAMES.c.id == late.id), earlier)

    with api.events("/events", group=group.id) as events:
        other.roll(1)
        resume = {"Last-Event-ID": next(summaries(events))["id"]}
        if is_connected:
            write_late()
            assert told(events) == (late.id, 9)
            return
    write_late()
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
