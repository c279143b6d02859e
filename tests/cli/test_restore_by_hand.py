"""A backup that is copied into place while the old database's -wal file is still there."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.support.api import Api, ok
from tests.support.servers import APP_KEY, Server, onedie

pytestmark = pytest.mark.slow


def count_games(server):
    with Api(server.url) as api:
        return len(ok(api.call("GET", "/games", key=APP_KEY))["items"])


def create_games(server, count):
    with Api(server.url) as api:
        for _ in range(count):
            api.game(key=APP_KEY)


def set_mark(path, mark):
    with closing(sqlite3.connect(path)) as database:
        database.execute(f"PRAGMA user_version={mark}")


# Releases before 2.0.0 did not mark their backups.
@pytest.mark.parametrize("mark", [1, 0], ids=["marked", "unmarked"])
def test_every_command_refuses_the_mixture_and_leaves_it_alone(tmp_path, sqlite_url, mark):
    place, wal, backup = (tmp_path / name for name in ("onedie.db", "onedie.db-wal", "backup.db"))
    with Server(sqlite_url) as server:
        create_games(server, 10)
        onedie("backup", backup, database_url=sqlite_url).check_returncode()
        create_games(server, 11)
        server.kill()
    set_mark(backup, mark)
    shutil.copy(backup, place)
    before = place.read_bytes(), wal.read_bytes()
    elsewhere = f"sqlite:///{tmp_path}/other.db"
    for url, *words in (
        (sqlite_url, "serve", "--port", 0),
        (sqlite_url, "restore"),
        (sqlite_url, "restore", backup),
        (sqlite_url, "backup", tmp_path / "again.db"),
        (sqlite_url, "games", "list"),
        (sqlite_url, "purge", "--older-than", "1d"),
        (elsewhere, "restore", place),
    ):
        done = onedie(*words, database_url=url)
        assert done.returncode == 2 and f"{wal} is left" in done.stderr, words
        assert (place.read_bytes(), wal.read_bytes()) == before
    wal.unlink()
    with Server(sqlite_url) as server:
        assert count_games(server) == 10


def test_a_marked_database_keeps_its_own_wal(tmp_path, sqlite_url):
    """Release 1.2.0 serves a backup without removing its mark, and may then be killed."""
    with Server(sqlite_url) as server:
        create_games(server, 3)
        server.kill()
    with (tmp_path / "onedie.db").open("r+b") as main:
        # This is where the header holds the mark.
        main.seek(60), main.write((1).to_bytes(4))
    assert (tmp_path / "onedie.db-wal").stat().st_size
    with Server(sqlite_url) as server:
        assert count_games(server) == 3
