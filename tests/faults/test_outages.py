"""Whatever happens, an acknowledged roll is there once and an unanswered one can be repeated."""

import random
import sqlite3
import time
from contextlib import closing

import psutil
import pytest

from tests.support.api import Api, ok, refused
from tests.support.crowd import Crowd
from tests.support.needs import program, require
from tests.support.postgres import Cluster, postgres_programs
from tests.support.servers import ONEDIE, Server, embedded, eventually, onedie

pytestmark = pytest.mark.slow


def test_twenty_kills(database_url):
    moments = random.Random(9)
    with Server(database_url) as server:
        with Crowd(server.url) as crowd:
            for _ in range(20):
                crowd.play_on(5)
                time.sleep(moments.uniform(0, 0.1))
                server.kill()
                server.start()
        assert crowd.failures["no reply"] >= 20
        crowd.assert_each_roll_is_there_once()


def test_a_stop_under_load_is_clean(database_url):
    with Server(database_url) as server:
        with Crowd(server.url) as crowd:
            crowd.play_on()
            assert server.stop() == 0
            server.start()
        assert "ERROR" not in server.log
        crowd.assert_each_roll_is_there_once()


def assert_rides_out(server, begin, end):
    with Crowd(server.url) as crowd:
        crowd.play_on()
        begin()
        eventually(lambda: crowd.failures[503] >= 6)
        acknowledged, refusals = crowd.acknowledged, crowd.failures[503]
        eventually(lambda: crowd.failures[503] >= refusals + 6)
        assert crowd.acknowledged == acknowledged
        ok(crowd.api.get("/healthz"))
        ok(crowd.api.score(variant="runs"))
        end()
        crowd.play_on()
    assert not crowd.failures["no reply"]
    crowd.assert_each_roll_is_there_once()


@pytest.mark.parametrize("mode", ["fast", "immediate"])
def test_postgres_stopped_and_started(mode):
    with (
        Cluster(require(postgres_programs(), "PostgreSQL")) as cluster,
        Server(cluster.new_database()) as server,
        Api(server.url) as api,
    ):

        def stop():
            cluster.stop(mode)
            refused(api.get("/readyz"), 503, "unavailable")

        watched = api.game()
        with watched.events() as events:
            assert_rides_out(server, stop, cluster.start)
            watched.roll(1)
            assert any(event.get("id") == "1" for event in events)


def test_sqlite_locked_by_another_program(sqlite_url, tmp_path):
    with (
        Server(sqlite_url) as server,
        closing(sqlite3.connect(tmp_path / "onedie.db", timeout=60)) as other,
    ):
        assert_rides_out(server, lambda: other.execute("BEGIN EXCLUSIVE"), other.rollback)


def test_sqlite_out_of_space(sqlite_url):
    """A limit on the size of its files fails the server's writes as a full disk does."""
    limit = require(getattr(psutil, "RLIMIT_FSIZE", None), "A limit on file sizes")
    with Server(sqlite_url) as server:
        process = psutil.Process(server.process.pid)
        usual = process.rlimit(limit)
        assert_rides_out(
            server,
            lambda: process.rlimit(limit, (4096, usual[1])),
            lambda: process.rlimit(limit, usual),
        )


def back_up_sqlite(url, backup):
    assert onedie("backup", backup, database_url=url).returncode == 0
    with closing(sqlite3.connect(backup)) as copy:
        assert copy.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    return f"sqlite:///{backup}"


def test_a_backup_under_load_opens_whole(database_url, tmp_path, request):
    with Server(database_url) as server, Crowd(server.url) as crowd:
        crowd.play_on(100)
        before = {game: len(rows) for game, rows in crowd.games}
        if database_url.startswith("sqlite"):
            backup_url = back_up_sqlite(database_url, tmp_path / "it's a backup.db")
        else:
            backup_url = request.getfixturevalue("cluster").dump_and_restore(database_url)
    assert not crowd.failures
    with embedded(backup_url) as url, Api(url) as api:
        for game, rows in crowd.games:
            if game in before:
                restored = game.through(api)
                count = restored.get()["version"]
                assert count >= before[game] and restored.get()["rolls"] == rows[:count]
                assert len(restored.history()) == count + 1


def test_on_a_full_disk_an_operators_command_names_the_cause(sqlite_url):
    with embedded(sqlite_url) as url, Api(url) as api:
        api.game()
        limited = [program("A shell", "sh"), "-c", 'ulimit -f 1; exec "$@"', "sh", *ONEDIE]
        done = onedie("groups", "create", "7B", command=limited, database_url=sqlite_url)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "disk" in done.stderr and "run the command again" in done.stderr
