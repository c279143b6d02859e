"""`onedie restore` after pg_restore, also behind a pooler."""

from contextlib import closing

import pytest

from onedie.storage.connections.database import Database
from tests.support.api import Api, ok
from tests.support.postgres import pgbouncer
from tests.support.schemas import with_tables_of
from tests.support.servers import Server, embedded, onedie

pytestmark = pytest.mark.slow


def test_behind_pgbouncer_only_a_running_server_stops_it(cluster, tmp_path):
    direct = cluster.new_database()
    with pgbouncer(direct, tmp_path) as pooled:
        with Server(pooled) as server:
            # The server is idle, so the pooler has a single connection for it and the command.
            for url in (pooled, direct):
                done = onedie("restore", database_url=url)
                assert done.returncode == 2 and "Stop the server" in done.stderr
            with Api(server.url) as api:
                game = api.game()
                assert ok(game.roll(), 201)["version"] == 1
        # The pooler still has the connections that it made for the server.
        for url in (pooled, direct):
            onedie("restore", database_url=url).check_returncode()
        with embedded(pooled) as url, Api(url) as api:
            assert ok(game.through(api).roll(), 201)["version"] > 10_000


def test_a_server_on_another_database_does_not_stop_it(cluster):
    url = cluster.new_database()
    with embedded(url):
        pass
    with embedded(cluster.new_database()):
        onedie("restore", database_url=url).check_returncode()


@pytest.mark.parametrize("revision", ["0001", "0002", "0003"])
def test_an_older_dump_over_newer_tables_is_named_as_the_cause(cluster, revision):
    older, newer = cluster.new_database(), cluster.new_database()
    with closing(Database(older)) as database, with_tables_of(database, revision):
        pass
    with embedded(newer) as url, Api(url) as api:
        api.finished_game()
    cluster.restore_over(older, newer)
    for words in (["serve", "--port", 0], ["restore"]):
        done = onedie(*words, database_url=newer)
        (line,) = done.stderr.splitlines()
        assert done.returncode == 2 and "pg_restore --clean" in line and "empty database" in line
    onedie("restore", database_url=cluster.dump_and_restore(older)).check_returncode()
