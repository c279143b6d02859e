"""What `onedie restore` does to the files: their owner, a link to them, and being interrupted."""

import os
import random
import shutil
import signal
import sqlite3
import stat
import sys
from contextlib import closing
from pathlib import Path

import pytest

from onedie.storage.connections.database import Database
from onedie.storage.operating import backups
from tests.support.api import Api
from tests.support.disk import SERVICE_USER, as_user, needs_root, open_folder
from tests.support.servers import Server, embedded, eventually, onedie

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX owners and signals"),
]


def games_in(path):
    with closing(sqlite3.connect(f"file:{path}?mode=rw", uri=True)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        return database.execute("SELECT count(*) FROM games").fetchone()[0]


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    """It has one game."""
    folder = tmp_path_factory.mktemp("backup")
    with embedded(url := f"sqlite:///{folder}/onedie.db") as address, Api(address) as api:
        api.game()
    onedie("backup", folder / "backup.db", database_url=url).check_returncode()
    return folder / "backup.db"


def leave_killed_database(path, games):
    """Its games are only in its -wal file."""
    with embedded(url := f"sqlite:///{path}"):
        pass
    with closing(sqlite3.connect(path)) as reader, Server(url) as server, Api(server.url) as api:
        # While this reads, no checkpoint can move the games into the main file.
        reader.executescript("BEGIN; SELECT * FROM games")
        for _ in range(games):
            api.game()
        server.kill()
        killed = shutil.copytree(path.parent, path.parent.with_suffix(".killed"))
    shutil.copytree(killed, path.parent, dirs_exist_ok=True)
    with closing(sqlite3.connect(f"file:{path}?immutable=1", uri=True)) as main_alone:
        assert main_alone.execute("SELECT count(*) FROM games").fetchone() == (0,)


def test_it_replaces_the_file_behind_a_link_and_says_which(tmp_path, backup):
    link, real = tmp_path / "onedie.db", tmp_path / "disk/real.db"
    leave_killed_database(real, 3)
    link.symlink_to(real)
    said = onedie("restore", backup, database_url=f"sqlite:///{link}").stdout
    assert said.startswith(f"Replaced the database {link} ")
    [aside] = real.parent.glob("before-restore-*/real.db")
    assert link.is_symlink() and (games_in(real), games_in(aside)) == (1, 3)


def test_a_wal_file_is_kept_although_its_database_was_moved_away(tmp_path, backup):
    leave_killed_database(place := tmp_path / "data/onedie.db", 3)
    moved = place.rename(tmp_path / "onedie.db")
    onedie("restore", backup, database_url=f"sqlite:///{place}").check_returncode()
    [wal] = place.parent.glob("before-restore-*/onedie.db-wal")
    shutil.copy(wal, tmp_path)
    assert (games_in(place), games_in(moved)) == (1, 3)


def test_a_server_that_starts_just_before_the_rename_gets_the_backup(
    tmp_path, sqlite_url, backup, monkeypatch
):
    def start_and_rename(new, place):
        server.launch()
        eventually(lambda: "Waiting for it" in server.log, 60)
        return rename(new, place)

    with embedded(sqlite_url):
        pass
    server, rename = Server(sqlite_url), Path.replace
    monkeypatch.setattr(Path, "replace", start_and_rename)
    try:
        with closing(Database(sqlite_url)) as database:
            backups.restore(database, backup)
    finally:
        with server, Api(server.url) as api:
            api.game()
    assert games_in(tmp_path / "onedie.db") == 2


def test_it_says_when_there_was_nothing_to_replace(tmp_path, backup, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    said = onedie("restore", backup).stdout
    [made] = tmp_path.rglob("onedie.db")
    assert said.startswith(f"There was no database at {made},") and "ONEDIE_DATABASE_URL" in said
    assert games_in(made) == 1


@needs_root
def test_the_owner_and_the_groups_rights_are_kept_or_nothing_is_changed(backup):
    with open_folder() as folder:
        folder.chmod(0o777)
        place, url = folder / "onedie.db", f"sqlite:///{folder}/onedie.db"
        shutil.copy(backup, place)
        os.chown(place, SERVICE_USER, 10_003), place.chmod(0o666)
        done = onedie("restore", place, database_url=url, command=as_user(10_002))
        assert done.returncode == 2 and "belongs to another user" in done.stderr
        assert list(folder.iterdir()) == [place] and place.read_bytes() == backup.read_bytes()
        onedie("restore", backup, database_url=url).check_returncode()
        found = place.stat()
        assert (found.st_uid, found.st_gid) == (SERVICE_USER, 10_003)
        assert stat.S_IMODE(found.st_mode) == 0o660
        assert {path.stat().st_uid for path in folder.rglob("*")} == {SERVICE_USER}


def test_a_kill_or_ctrl_c_at_any_moment_leaves_one_whole_database(tmp_path, backup):
    old, live = tmp_path / "old", tmp_path / "live"
    leave_killed_database(old / "onedie.db", 3)
    stopped = [sys.executable, Path(__file__).with_name("stopped_restore.py"), backup, live]

    def restore(stop, step, delay):
        shutil.rmtree(live, ignore_errors=True)
        shutil.copytree(old, live)
        url = f"sqlite:///{live}/onedie.db"
        return onedie(stop.value, step, delay, command=stopped, database_url=url)

    dice, steps = random.Random(41), int(restore(signal.SIGKILL, 0, 0).stdout.split()[-1])
    at_each_step = [(signal.SIGKILL, step, 0) for step in range(1, steps + 1)]
    at_random = [(signal.SIGKILL, dice.randint(1, steps), dice.random() / 100) for _ in range(50)]
    politely = [(stop, steps // 3, 0) for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)]
    at_random += [(signal.SIGINT, dice.randint(1, steps), 0) for _ in range(5)]
    outcomes = set()
    for moment in at_each_step + at_random + politely:
        restore(*moment)
        games = games_in(live / "onedie.db")
        kept = [games_in(aside) for aside in live.glob("before-restore-*/onedie.db")]
        outcomes.add((games, *kept))
        assert moment not in politely or not list(live.glob("onedie-partial-*")), moment
    # The old database alone, the old one with its copy, and the new one with the old one's copy.
    assert outcomes == {(3,), (3, 3), (1, 3)}
