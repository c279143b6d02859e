"""Earlier releases' games under what came later."""

import json
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa

from onedie.storage.connections.database import Database
from onedie.storage.schema.tables import GROUPS
from tests.benchmarks.seeding import seed
from tests.support.api import Api, Table, cut_to, new_key, ok, refused
from tests.support.pages import viewer
from tests.support.schemas import (
    back_to_first_schema,
    back_to_fourth_schema,
    back_to_second_schema,
    back_to_third_schema,
    with_tables_of,
)
from tests.support.servers import APP_KEY, Server, embedded, eventually

FOLDER = Path(__file__).parent
CONTENTS = json.loads((FOLDER / "1.0.0/contents.json").read_text(encoding="utf-8"))


def with_first_schema(database_url):
    """Fills an empty database of either kind with the rows that release 1.0.0 recorded."""
    recorded = sa.create_engine(f"sqlite:///file:{FOLDER / '1.0.0/onedie.db'}?immutable=1&uri=true")
    with closing(Database(database_url)) as database, with_tables_of(database, "0001") as target:
        if not database.is_sqlite:
            target.exec_driver_sql("SET LOCAL TIME ZONE 'UTC'")
        with recorded.connect() as source:
            for name in ("games", "writes", "creations"):
                rows = source.execute(
                    sa.select(sa.Table(name, sa.MetaData(), autoload_with=source))
                )
                table = sa.Table(name, sa.MetaData(), autoload_with=target)
                target.execute(sa.insert(table), [dict(row) for row in rows.mappings()])
    recorded.dispose()
    return database_url


@pytest.fixture
def upgraded(database_url):
    with (
        embedded(with_first_schema(database_url), app_keys=f"tests:{APP_KEY}") as url,
        Api(url) as api,
    ):
        yield api


def tables(api):
    return [Table(api, held["game"]["id"], held["keys"]) for held in CONTENTS["games"]]


def test_its_games_migrate_whole_and_are_found_and_counted(upgraded):
    for game, held in zip(tables(upgraded), CONTENTS["games"], strict=True):
        now = game.get()
        assert cut_to(held["history"], game.history()) == held["history"]
        assert (now["players"], now["updated_at"]) == (
            held["game"]["players"],
            held["game"]["updated_at"],
        )
        assert now["finished_at"] == (now["created_at"] if now["winners"] else None)
    replay = CONTENTS["replay"]
    [game] = [game for game in tables(upgraded) if game.id == replay["id"]]
    assert ok(game.roll(**replay["request"]), 201)["version"] == replay["result"]["version"]
    found = upgraded.call("GET", "/summaries?metadata=table:8&player=🎲", key=APP_KEY)
    assert [summary["id"] for summary in ok(found)["items"]] == [game.id]

    finished = tables(upgraded)[-3]
    page = upgraded.get("/stats", headers={"Cookie": f"onedie_{finished.id}=1.{finished.host}"})
    assert "1 finished game" in page.text and "Åse" in page.text


def test_the_new_routes_work_on_its_games(upgraded):
    finished, rematch, _ = tables(upgraded)[-3:]
    ok(rematch.add_player("Cy"))
    latecomer = ok(rematch.call("GET", "/keys"))["seats"][2]
    ok(rematch.roll(1, key=latecomer), 201)
    ok(rematch.update(players=["X", "Bo", "Cy"], whole_series=True, erase_old=True))
    assert "Åse" not in str(finished.history())
    assert len(ok(rematch.update(computer_seats=[1]))["rolls"]) == 2
    ok(rematch.end())
    new = ok(rematch.issue_keys(once=new_key()), 201)["host"]
    rematch.call("DELETE", "/keys", key=new).raise_for_status()
    refused(finished.undo(), 401, "key_invalid")


def test_the_migration_finds_the_write_that_finished_a_game(sqlite_url):
    with embedded(sqlite_url) as url, Api(url) as api:
        rolled, rewritten = (api.game(house_rules={"rolls_per_player": 2}, rolls=[1]) for _ in "ab")
        rolled.roll(2), rolled.undo(), rolled.roll(3), rolled.correct(0, value=2)
        rewritten.rewrite([1, 1]), rewritten.rewrite([2, 2]), rewritten.rematch()
        times = {game.id: game.get()["finished_at"] for game in (rolled, rewritten)}
    back_to_first_schema(sqlite_url)
    with embedded(sqlite_url) as url, Api(url) as api:
        assert {id: ok(api.call("GET", f"/games/{id}"))["finished_at"] for id in times} == times


def test_the_second_releases_series_are_numbered_closed_and_searched(sqlite_url):
    with embedded(sqlite_url) as url, Api(url) as api:
        group = api.group()
        first = api.finished_game(players=["Rude", "Bo"], group=group.id)
        ok(first.update(players=["D’Arcy", "Bo"]))
        api.finished_game(players=["D'Arcy", "Bo"], group=group.id)
        eva = first.next_game().finish(0)
        ok(eva.update(player_ids=["e", None]))
        gone = eva.next_game().finish(1)
        finn = gone.next_game()
        ok(finn.update(players=["Finn", "Bo"], player_ids=["f", None]))
    back_to_second_schema(sqlite_url)
    with closing(Database(sqlite_url)) as database, database.writing() as connection:
        connection.exec_driver_sql(f"DELETE FROM games WHERE id = '{gone.id}'")
        # That release had no tags for a history, and told these two names apart.
        connection.exec_driver_sql(f"DELETE FROM tags WHERE game_id = '{first.id}'")
        connection.exec_driver_sql("UPDATE results SET player = 'other' WHERE name = 'D’Arcy'")
    with embedded(sqlite_url) as url, Api(url) as api:
        group.api, (first, eva, finn) = api, (game.through(api) for game in (first, eva, finn))
        assert (eva.wins(), finn.wins()) == ({"D’Arcy": 2, "Bo": 0}, {"Finn": 0, "Bo": 0})
        assert eva.get()["rematch_id"] == finn.id
        assert sorted(group.wins().values()) == [0, 1, 2]
        assert ok(group.to_player("forget", player="rude"))["games"] == 1
        assert "Rude" not in str(first.history())


def test_the_third_releases_people_are_matched_one_last_time(sqlite_url):
    with embedded(sqlite_url) as url, Api(url) as api:
        first = api.game("match", players=["Ann", "Bo", "Cy"], house_rules={"rolls_per_player": 2})
        without_bo = first.finish(1).next_game(players=["Ann", "Cy"]).finish(1)
        last = without_bo.next_game(players=["Cy", "Bo"])
    back_to_third_schema(sqlite_url)
    with closing(Database(sqlite_url)) as database, database.writing() as connection:
        # That release gave a new number to whoever came back.
        connection.exec_driver_sql(
            "UPDATE games SET play = json_set(play, '$.numbers[1]', 9),"
            f" seating = json_set(seating, '$[1][0]', 9) WHERE id = '{last.id}'"
        )
    with embedded(sqlite_url) as url, Api(url) as api:
        assert last.through(api).wins() == {"Cy": 1, "Bo": 1}
        roles = [
            [viewer(api, game, key, first)["role"] for key in first.seats]
            for game in (first, without_bo, last)
        ]
        assert roles == [[2, 1, None], [1, None, None], [0, 1, None]]


def stored_group(database_url, group):
    with closing(Database(database_url)) as database, database.reader.connect() as connection:
        return connection.execute(sa.select(GROUPS).where(GROUPS.c.id == group.id)).one()


def test_a_group_that_was_closed_already_counts_from_its_last_change(sqlite_url):
    with embedded(sqlite_url) as url, Api(url) as api:
        closed, still_open = api.group(), api.group()
        ok(closed.call("PATCH", {"open": False}))
    back_to_fourth_schema(sqlite_url)
    with embedded(sqlite_url) as url, Api(url) as closed.api:
        upgraded = stored_group(sqlite_url, closed)
        assert upgraded.closed_at == upgraded.updated_at
        assert stored_group(sqlite_url, still_open).closed_at is None

        ok(closed.call("PATCH", {"name": "8B", "open": False}))
        assert stored_group(sqlite_url, closed).closed_at == upgraded.closed_at
        ok(closed.call("PATCH", {"open": True}))
        assert stored_group(sqlite_url, closed).closed_at is None
        ok(closed.call("PATCH", {"open": False}))
        assert stored_group(sqlite_url, closed).closed_at > upgraded.closed_at


@pytest.mark.slow
def test_a_kill_inside_the_migration_loses_nothing(tmp_path):
    url = seed(path := tmp_path / "onedie.db", 20_000)
    back_to_third_schema(url)

    def contents():
        with closing(sqlite3.connect(path)) as database:
            return [
                database.execute(f"SELECT * FROM {table} ORDER BY 1, 2").fetchall()
                for table in ("games", "series", "results")
            ]

    before, server = contents(), Server(url).launch()
    eventually(lambda: "Upgrading" in server.log, 60)
    time.sleep(0.3)
    server.kill()
    assert contents() == before
    with server.start(), Api(server.url) as api:
        assert ok(api.call("GET", f"/games/{before[0][-1][0]}/series"))["games"] == 1
    assert list(map(len, contents())) == list(map(len, before))
