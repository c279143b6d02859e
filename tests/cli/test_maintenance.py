import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import func, select, update

from onedie.storage.connections.database import Database
from onedie.storage.operating import purging
from onedie.storage.schema.tables import GAMES, GROUPS, METADATA
from tests.support.api import Api, new_key, ok, refused
from tests.support.servers import ONEDIE, embedded, environment, eventually, onedie


def test_purge_tells_first_and_deletes_only_when_told(database_url):
    with embedded(database_url) as url, Api(url) as api:
        idle, used = api.group(), api.group()
        old = api.game(once=new_key(), group=idle.id, metadata={"a": "b"})
        finished = {"house_rules": {"rolls_per_player": 2}, "rolls": [1, 2]}
        recent = api.game(once=new_key(), group=used.id, **finished)
        database = Database(database_url)
        with database.writing() as connection:
            for game, days in ((old, 91), (recent, 89)):
                then = datetime.now(UTC) - timedelta(days)
                connection.execute(update(GAMES).where(GAMES.c.id == game.id), {"updated_at": then})
            connection.execute(update(GROUPS), {"updated_at": then - timedelta(9)})

        purge = ("purge", "--older-than", "90d")
        assert (
            "Would delete 1 game (1 unfinished)" in onedie(*purge, database_url=database_url).stdout
        )
        old.get()
        assert "Deleted 1 game " in onedie(*purge, "--yes", database_url=database_url).stdout
        refused(old.call("GET"), 404, "game_not_found")
        refused(idle.call("GET"), 404, "group_not_found")
        assert used.ids() == [recent.id]
        with database.reader.connect() as connection:
            for table in METADATA.sorted_tables:
                rows = connection.scalar(select(func.count()).select_from(table))
                assert rows == (table.name != "horizons")
        database.close()


@pytest.mark.slow
def test_upkeep_refuses_what_would_do_harm(tmp_path, sqlite_url):
    def cause(*words):
        done = onedie(*words, database_url=sqlite_url)
        assert done.returncode == 2
        return done.stderr

    assert "no database" in cause("backup", tmp_path / "copy.db")
    assert "no database" in cause("purge", "--older-than", "1d")
    assert "such as 90d" in cause("purge", "--older-than", "90", "--yes")
    assert list(tmp_path.iterdir()) == []
    with embedded(sqlite_url):
        assert "exists already" in cause("backup", tmp_path / "onedie.db")
        assert "No such file" in cause("backup", tmp_path / "nowhere" / "copy.db")


def test_copy_moves_games_keys_and_receipts(sqlite_url, database_url):
    creation_key = new_key()
    with embedded(sqlite_url) as url, Api(url) as api:
        game = api.game(once=creation_key, metadata={"a": "\0é"})
        group = api.group()
        result, before = ok(game.roll(once="k"), 201), (game.get(), game.history())
    assert onedie("copy", database_url, database_url=sqlite_url).stdout.endswith(": 1.\n")
    assert "already has games" in onedie("copy", database_url, database_url=sqlite_url).stderr
    with embedded(database_url) as url, Api(url) as api:
        moved = api.game(once=creation_key, metadata={"a": "\0é"})
        assert ok(moved.roll(once="k"), 201) == result
        assert (moved.get(), moved.history()) == before
        ok(api.call("PATCH", f"/groups/{group.id}", {"open": False}, key=group.key))


def test_purge_deletes_few_writes_at_a_time():
    versions = {"a": 3000, "b": 3000, "c": 41, "d": 41, "e": 3000}
    assert list(purging._in_small_batches(versions)) == [["a"], ["b", "c", "d"], ["e"]]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGTERM")
def test_a_stopped_backup_leaves_nothing(tmp_path, sqlite_url):
    with closing(sqlite3.connect(tmp_path / "onedie.db")) as database:
        database.executescript("""
            CREATE TABLE ballast AS WITH RECURSIVE n(i) AS
                (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 300000)
                SELECT zeroblob(1000) FROM n""")
    (folder := tmp_path / "backups").mkdir()
    command = [*ONEDIE, "backup", folder / "copy.db"]
    with subprocess.Popen(command, env=environment(database_url=sqlite_url)) as backup:
        eventually(lambda: list(folder.glob("*/backup")))
        backup.terminate()
    (tmp_path / "onedie.db").unlink()
    assert backup.returncode > 0 and list(folder.iterdir()) == []
