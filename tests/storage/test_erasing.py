"""What has been erased or deleted is in no file."""

import re
import shlex
import sqlite3
from contextlib import closing

import pytest

from tests.support.api import Api, ok
from tests.support.disk import holds
from tests.support.needs import ROOT
from tests.support.schemas import back_to_third_schema
from tests.support.servers import Server, embedded, eventually, onedie


@pytest.fixture
def without_secure_delete(monkeypatch):
    """As in the builds of SQLite in which it is off unless it is asked for."""
    connect = sqlite3.dbapi2.connect

    def connect_without(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA secure_delete=OFF")
        return connection

    monkeypatch.setattr(sqlite3.dbapi2, "connect", connect_without)


def played(api, group, name):
    game = api.game(players=[name, "Bo"], metadata={"note": f"about {name}"}, group=group.id)
    for _ in range(8):
        ok(game.roll(), 201)
    return game


def test_each_kind_of_erasure_leaves_the_running_servers_files(
    tmp_path, sqlite_url, without_secure_delete
):
    with embedded(sqlite_url) as url, Api(url) as api:
        group, doomed = api.group(), api.group("Groupname")
        forgotten, deleted, erased = (played(api, group, name) for name in ("Zyx", "Wvu", "Tsr"))
        ok(forgotten.update(metadata={}, erase_old=True))
        for name, erase in {
            "Zyx": lambda: group.to_player("forget", player="Zyx"),
            "Wvu": lambda: deleted.call("DELETE"),
            "Tsr": lambda: erased.update(players=["Al", "Bo"], metadata={}, erase_old=True),
            "Groupname": lambda: doomed.call("DELETE"),
        }.items():
            assert holds(tmp_path, name)
            erase().raise_for_status()
            eventually(lambda name=name: not holds(tmp_path, name), 10)


@pytest.mark.slow
def test_it_is_gone_after_a_long_read_a_kill_and_the_operators_commands(tmp_path, sqlite_url):
    with Server(sqlite_url) as server, Api(server.url) as api:
        group, names = api.group(), ("Zyx", "Wvu", "Tsr", "Qpo")
        read, killed, deleted, _ = (played(api, group, name) for name in names)
        with closing(sqlite3.connect(tmp_path / "onedie.db", isolation_level=None)) as reader:
            reader.executescript("BEGIN; SELECT * FROM games")
            read.call("DELETE")
            for _ in range(20):
                ok(api.game().roll(), 201)
            assert holds(tmp_path, "Zyx")
        eventually(lambda: not holds(tmp_path, "Zyx"), 10)
        killed.call("DELETE")
        server.kill()
        server.start()
        eventually(lambda: not holds(tmp_path, "Wvu"), 10)
        onedie("games", "delete", deleted.id, "--yes", database_url=sqlite_url)
        assert not holds(tmp_path, "Tsr") and holds(tmp_path, "Qpo")
        onedie("purge", "--older-than", "0h", "--yes", database_url=sqlite_url)
        assert not holds(tmp_path, "Qpo")


def test_an_upgrade_drops_what_an_earlier_release_left_in_free_space(tmp_path, sqlite_url):
    with embedded(sqlite_url):
        pass
    back_to_third_schema(sqlite_url)
    with closing(sqlite3.connect(tmp_path / "onedie.db")) as old:
        old.executescript(
            f"PRAGMA secure_delete=OFF; CREATE TABLE t AS SELECT '{'Zyx ' * 90_000}'x; DROP TABLE t"
        )
    assert holds(tmp_path, "Zyx")
    with embedded(sqlite_url):
        eventually(lambda: not holds(tmp_path, "Zyx"), 10)


@pytest.mark.slow
def test_the_manuals_command_erases_on_postgresql(cluster):
    url = cluster.new_database()
    with embedded(url) as address, Api(address) as api:
        played(api, api.group(), "Zyxwvu").call("DELETE")
    cluster.psql(url, "-c", "CHECKPOINT")
    assert holds(cluster.tables, "Zyxwvu")
    manual = (ROOT / "docs/deployment.md").read_text(encoding="utf-8")
    cluster.psql(url, *shlex.split(re.search("psql URL (.*?)`", manual)[1]), "-c", "CHECKPOINT")
    assert not holds(cluster.tables, "Zyxwvu")
