"""The server and every command on SQLite 3.34. OLD_SQLITE names its shared library."""

import os
import shutil
import sqlite3  # noqa: F401 (so that this process has the system's library loaded)
import sys

import psutil
import pytest

from tests.support.api import Api, ok
from tests.support.needs import ROOT, require
from tests.support.servers import APP_KEY, Server, onedie

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def old_sqlite(monkeypatch):
    old = require(os.environ.get("OLD_SQLITE"), "An old SQLite")
    loaded = [each.path for each in psutil.Process().memory_maps() if "libsqlite3" in each.path]
    # The system's library comes second, for the few newer functions that Python links to.
    monkeypatch.setenv("LD_PRELOAD", f"{old} {require(loaded, 'A shared SQLite')[0]}")
    asked = onedie("import sqlite3; print(sqlite3.sqlite_version)", command=[sys.executable, "-c"])
    assert asked.stdout.startswith("3.34.")


def test_it_upgrades_serves_backs_up_restores_and_purges(tmp_path, sqlite_url):
    def run(*words):
        done = onedie(*words, database_url=sqlite_url)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    shutil.copy(ROOT / "tests/released/1.0.0/onedie.db", tmp_path)
    with Server(sqlite_url) as server, Api(server.url) as api:
        group = api.group(key=APP_KEY)
        game = api.finished_game(group=group.id, key=APP_KEY)
        ok(game.next_game().roll(), 201)
        ok(group.rename("Åse", "Zoe", erase_old=True))
        assert group.wins() == {"Zoe": 1, "Bo": 0} and len(group.ids(player="Zoe")) == 2
        assert "Zoe" in api.get(f"/group/{group.id}").text
        run("backup", tmp_path / "backup.db")
        run("games", "delete", game.id, "--yes")
    run("restore", tmp_path / "backup.db")
    assert game.id in run("games", "list")
    assert "Idle groups deleted: 1." in run("purge", "--older-than", "0h", "--yes")
    assert run("games", "list", "--json").strip() == "[]"
