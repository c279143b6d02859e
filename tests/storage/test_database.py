"""Opening and migrating a database."""

import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import PureWindowsPath

import pytest
from alembic import command
from alembic.migration import MigrationContext
from alembic.operations import Operations

from onedie.errors import CommandError
from onedie.settings import Settings
from onedie.storage.connections.database import Database
from onedie.storage.connections.sqlite_files import sqlite_uri
from onedie.storage.schema import migrate as migrating
from tests.support.api import Api, refused
from tests.support.needs import ROOT
from tests.support.servers import Server, onedie


@pytest.fixture
def released(tmp_path):
    path = shutil.copy(ROOT / "tests/released/1.0.0/onedie.db", tmp_path)
    with closing(Database(f"sqlite:///{path}")) as database:
        yield database


def migrate_with(database, step, monkeypatch):
    monkeypatch.setattr(migrating, "_is_current", lambda *_: False)
    monkeypatch.setattr(command, "upgrade", lambda config, _: step(config.attributes["connection"]))
    migrating.migrate(database)


def counts(database):
    with closing(sqlite3.connect(database.path)) as connection:
        tables = ("games", "writes", "creations")
        return [connection.execute(f"SELECT count(*) FROM {t}").fetchone()[0] for t in tables]


def test_rebuilding_the_games_table_keeps_every_history(released, monkeypatch):
    def rebuild(connection):
        operations = Operations(MigrationContext.configure(connection))
        with operations.batch_alter_table("games") as games:
            games.alter_column("dice", nullable=True)

    before = counts(released)
    migrate_with(released, rebuild, monkeypatch)
    assert counts(released) == before and before[1] == 23
    with released.writing() as connection:
        connection.exec_driver_sql("DELETE FROM games")
    assert counts(released) == [0, 0, 0]


def test_a_migration_that_orphans_rows_is_rolled_back(released, monkeypatch):
    before = counts(released)
    with pytest.raises(CommandError, match="left untouched"):
        migrate_with(released, lambda c: c.exec_driver_sql("DELETE FROM games"), monkeypatch)
    assert counts(released) == before


def test_a_percent_sign_in_a_path(tmp_path):
    def opened():
        return Database(f"sqlite:///{tmp_path}/a%20b/onedie.db").path.parent.name

    assert opened() == "a b"
    (tmp_path / "a%20b").mkdir()
    assert opened() == "a%20b"
    (tmp_path / "a b").mkdir()
    (tmp_path / "a b/onedie.db").touch()
    assert opened() == "a b"


@pytest.mark.parametrize("name", ["a%20b", "what?", "Åse #1"])
def test_any_data_folder_is_opened_as_it_is_named(tmp_path, monkeypatch, name):
    monkeypatch.setattr("onedie.settings.user_data_path", lambda *_, **__: tmp_path / name)
    assert Database(Settings().database_url).path == tmp_path / name / "onedie.db"


@pytest.mark.skipif(sys.platform == "win32", reason="uses a Windows path as a file's name")
@pytest.mark.parametrize("path", [r"\\nas\backups\monday.db", r"C:\Åse #1\100%25?.db"])
def test_sqlite_gets_a_windows_path_exactly_as_it_is_written(tmp_path, monkeypatch, path):
    monkeypatch.chdir(tmp_path)
    with closing(sqlite3.connect(sqlite_uri(PureWindowsPath(path), "rwc"), uri=True)) as database:
        database.execute("CREATE TABLE t (x)")
    assert [file.name for file in tmp_path.iterdir()] == [path]


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_a_database_that_cannot_hold_every_name(cluster, encoding):
    done = onedie("serve", "--port", 0, database_url=cluster.new_database(encoding))
    (line,) = done.stderr.splitlines()
    assert done.returncode == 2 and encoding in line and "UTF8" in line


@pytest.mark.slow
def test_a_locked_table_holds_up_neither_a_read_nor_a_stop(cluster):
    import psycopg

    with (
        Server(cluster.new_database()) as server,
        Api(server.url) as api,
        psycopg.connect(server.database_url) as other,
    ):
        game = api.game()
        other.execute("LOCK TABLE games")
        refused(game.call("GET"), 503, "unavailable")
        assert "lock timeout" in server.log
        assert server.stop() == 0 and "without waiting" not in server.log
