"""`onedie restore`, and a backup that is put in place by hand."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.support.api import Api, ok, refused, values
from tests.support.needs import ROOT
from tests.support.servers import Server, embedded, onedie


@pytest.mark.parametrize(
    "way", ["the command", "by hand", pytest.param("pg_restore", marks=pytest.mark.slow)]
)
def test_no_version_comes_again_and_the_stream_resets(tmp_path, sqlite_url, way, request):
    cluster = way == "pg_restore" and request.getfixturevalue("cluster")
    database, backup = cluster.new_database() if cluster else sqlite_url, tmp_path / "backup"
    with embedded(database) as url, Api(url) as api:
        group = api.group()
        game = api.game(rolls=[1], group=group.id)
        if cluster:
            copies = [cluster.dump_and_restore(database)]
        else:
            onedie("backup", backup, database_url=database).check_returncode()
        for _ in range(4):
            ok(game.roll(2), 201)
        with api.events("/events", group=group.id) as events:
            resume = {"Last-Event-ID": next(events)["id"]}
    if way == "by hand":
        shutil.copy(backup, tmp_path / "onedie.db")
    else:
        database, given = (copies[0], []) if cluster else (database, [backup])
        onedie("restore", *given, database_url=database).check_returncode()

    with embedded(database) as url, Api(url) as api:
        game = game.through(api)
        assert (game.get()["version"], values(game.get())) == (0, [1])
        versions = [ok(game.roll(6, once=str(n)), 201)["version"] for n in range(4)]
        assert versions[0] > 3000 and versions == list(range(versions[0], versions[0] + 4))
        refused(game.rewrite([1], expected_version=4), 409, "version_conflict")
        assert ok(game.roll(6, once="1"), 201)["version"] == versions[1]
        assert [entry["version"] for entry in game.history()] == [0, *versions]
        with api.events("/events", group=group.id, headers=resume) as events:
            assert [next(events)["event"] for _ in range(3)] == ["ping", "reset", "summary"]
    with embedded(database) as url, Api(url) as api:
        assert ok(game.through(api).roll(6), 201)["version"] == versions[-1] + 1


@pytest.mark.slow
def test_no_version_comes_again_after_several_restores_in_a_row(tmp_path, sqlite_url):
    def roll_after_restores(count):
        for _ in range(count):
            onedie("restore", tmp_path / "backup", database_url=sqlite_url).check_returncode()
        with embedded(sqlite_url) as url, Api(url) as api:
            return ok(game.through(api).roll(), 201)["version"]

    with embedded(sqlite_url) as url, Api(url) as api:
        game = api.game()
    onedie("backup", tmp_path / "backup", database_url=sqlite_url).check_returncode()
    versions = [roll_after_restores(count) for count in (1, 1, 2)]
    assert versions[0] < versions[1] < versions[2]


@pytest.mark.slow
def test_it_refuses_while_a_server_has_the_database_open(database_url):
    with Server(database_url).launch() as server:
        done = onedie("restore", database_url=database_url)
        assert done.returncode == 2 and "Stop the server" in done.stderr
        server.stop()
        assert onedie("restore", database_url=database_url).returncode == 0


@pytest.mark.slow
def test_it_takes_only_a_backup_and_deletes_no_file(tmp_path):
    place, url = tmp_path / "data/onedie.db", f"sqlite:///{tmp_path}/data/onedie.db"
    place.parent.mkdir(), place.write_bytes(b"damaged" * 999)
    (tmp_path / "text").write_text("no database" * 99)
    with closing(sqlite3.connect(tmp_path / "other")) as other:
        other.execute("CREATE TABLE t (x)")
    old = shutil.copy(ROOT / "tests/released/1.0.0/onedie.db", tmp_path / "old")
    cuts = (1, 100, 2000, 4096, 20_000)
    for cut in cuts:
        (tmp_path / f"cut by {cut}").write_bytes(old.read_bytes()[:-cut])
    for name, told in {
        **{f"cut by {cut}": f"cut by {cut} is damaged or incomplete" for cut in cuts},
        "gone": "No such file",
        "text": "not a database",
        "other": "other is not a onedie database",
    }.items():
        done = onedie("restore", tmp_path / name, database_url=url)
        assert done.returncode == 2 and told in done.stderr
        assert list(place.parent.iterdir()) == [place]

    assert "The old files are in" in onedie("restore", old, database_url=url).stdout
    [aside] = place.parent.glob("before-restore-*/onedie.db")
    assert aside.read_bytes() == b"damaged" * 999
    assert "Åse" in onedie("games", "list", database_url=url).stdout
