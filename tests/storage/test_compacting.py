"""Stray copies of erased names leave SQLite's file at the next start, or at a purge."""

import random
import re
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import compress

import pytest

from onedie.storage.connections.database import Database
from onedie.storage.connections.in_use import connect_alone
from tests.support.api import Api, ok
from tests.support.disk import holds, needs_root, with_small_disk
from tests.support.needs import ROOT
from tests.support.servers import Server, embedded, eventually, onedie

pytestmark = pytest.mark.slow

COMPACTING = "Compacting the database"


def leave_stray_text(path, text):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(
            f"PRAGMA secure_delete=OFF; CREATE TABLE t AS SELECT '{text * 90_000}' x; DROP TABLE t"
        )


def names_in(folder):
    content = b"".join(file.read_bytes() for file in folder.iterdir())
    return {name.decode() for name in re.findall(rb"[Zz]yx\d{4}", content)}


def test_no_name_of_a_thousand_erased_games_is_left_after_a_restart(tmp_path, sqlite_url):
    def roll(game):
        """Returns whether the game goes on."""
        return ok(game.roll(), 201)["next"]

    dice, names = random.Random(41), [f"Zyx{number:04}" for number in range(1000)]
    with Server(sqlite_url) as server:
        with Api(server.url) as api, ThreadPoolExecutor(8) as pool:
            group = api.group()
            api.game(players=["Zyx9999"])
            lengths = ({"rolls_per_player": dice.randint(2, 5)} for _ in names)
            playing = games = [
                api.game(players=[name, "Bo"], group=group.id, house_rules=length)
                for name, length in zip(names, lengths, strict=True)
            ]
            # Play them side by side. Rows that grow together make SQLite move them between pages.
            while playing:
                playing = list(compress(playing, list(pool.map(roll, playing))))
            for name, game in zip(names, games, strict=True):
                if dice.random() < 0.5:
                    game.call("DELETE").raise_for_status()
                else:
                    ok(group.to_player("forget", player=name))
        server.stop()
        # A handful of names are left by now, but their number varies and may be 0. So add one.
        leave_stray_text(tmp_path / "onedie.db", names[0])
        server.start()
        assert names_in(tmp_path) == {"Zyx9999"}
        server.stop(), server.start()
        assert server.log.count(COMPACTING) == 1


def test_it_waits_until_no_server_runs(tmp_path, sqlite_url):
    purge = ("purge", "--older-than", "1d", "--yes")
    with Server(sqlite_url) as first, Api(first.url) as api:
        api.game().call("DELETE")
        leave_stray_text(tmp_path / "onedie.db", "Zyx ")
        assert COMPACTING not in onedie(*purge, database_url=sqlite_url).stdout
        with Server(sqlite_url) as second:
            assert COMPACTING not in second.log and "Could not" not in second.log
    assert holds(tmp_path, "Zyx")
    assert COMPACTING not in onedie(*purge[:-1], database_url=sqlite_url).stdout
    assert COMPACTING in onedie(*purge, database_url=sqlite_url).stdout
    assert not holds(tmp_path, "Zyx")


@pytest.mark.parametrize("kind", ["game", "group"])
def test_a_purge_with_no_server_compacts_after_its_own_deletions(sqlite_url, kind):
    with embedded(sqlite_url) as url, Api(url) as api:
        getattr(api, kind)()
    done = onedie("purge", "--older-than", "0h", "--yes", database_url=sqlite_url)
    assert COMPACTING in done.stdout


def test_a_deletion_in_a_backup_that_was_put_in_place_keeps_it_a_backup(tmp_path, sqlite_url):
    with embedded(sqlite_url) as url, Api(url) as api:
        kept, deleted = api.game(), api.game()
    onedie("backup", tmp_path / "backup.db", database_url=sqlite_url)
    shutil.copy(tmp_path / "backup.db", tmp_path / "onedie.db")
    onedie("games", "delete", deleted.id, "--yes", database_url=sqlite_url).check_returncode()
    with Server(sqlite_url) as server, Api(server.url) as api:
        assert COMPACTING in server.log
        assert ok(kept.through(api).roll(), 201)["version"] > 10_000


def test_a_server_that_starts_meanwhile_waits_past_its_usual_limit(sqlite_url):
    with embedded(sqlite_url):
        pass
    with closing(Database(sqlite_url)) as database:
        # These are the locks that compacting holds.
        with database.write_lock(), closing(connect_alone(database.path)):
            server = Server(sqlite_url).launch()
            try:
                eventually(lambda: server.log.count("Still working on the database") == 3, 90)
            except BaseException:
                server.kill()
                raise
        with server:
            assert "Waiting for it" in server.log


@needs_root
def test_a_full_temporary_folder_is_named_and_stops_no_upgrade(tmp_path, tmp_path_factory):
    path = shutil.copy(ROOT / "tests/released/2.0.0/onedie.db", tmp_path)
    with closing(sqlite3.connect(path)) as database:
        # Larger than SQLite's cache, so that compacting needs the temporary folder.
        database.executescript("CREATE TABLE ballast AS SELECT zeroblob(20000000)")
    leave_stray_text(path, "Zyx ")
    command = with_small_disk(tmp_path_factory.mktemp("small"), 65_536, 'export TMPDIR="$0"')
    with Server(f"sqlite:///{path}", command=command) as server, Api(server.url) as api:
        ok(api.game().roll(), 201)
        assert "Could not compact" in server.log and "temporary folder" in server.log
    assert holds(tmp_path, "Zyx")
    with Server(f"sqlite:///{path}") as server:
        assert "Could not" not in server.log and not holds(tmp_path, "Zyx")


@needs_root
def test_an_upgrade_on_a_full_disk_says_how_much_is_free(tmp_path):
    old = ROOT / "tests/released/1.0.0/onedie.db"
    command = with_small_disk(tmp_path, old.stat().st_size + 50_000, f'cp "{old}" "$0"')
    url = f"sqlite:///{tmp_path}/onedie.db"
    done = onedie("serve", "--port", 0, command=command, database_url=url)
    assert done.returncode == 2 and "Cannot upgrade" in done.stderr
    assert f"in {tmp_path}, which has 0.1 MB" in done.stderr
