"""Two servers on PostgreSQL that lock the same rows."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime

import pytest
from sqlalchemy import update

from onedie.storage.connections.database import Database
from onedie.storage.operating.purging import delete_idle
from onedie.storage.schema.tables import GAMES
from tests.support.api import Api, all_at_once
from tests.support.servers import Server, eventually

pytestmark = pytest.mark.slow


def test_two_servers_that_patch_two_groups_and_delete_their_games_give_no_503(cluster):
    url = cluster.new_database()
    with Server(url) as one, Server(url) as other, Api(one.url) as a, Api(other.url) as b:
        groups = [a.group(), a.group()]

        def work(number):
            api, group, statuses = (a, b)[number % 2], groups[number // 2 % 2], set()
            for turn in range(25):
                key = group.key if turn % 3 else None
                statuses.add(api.call("PATCH", f"/groups/{group.id}", {}, key=key).status_code)
                game = api.game(group=group.id)
                statuses |= {game.roll(1).status_code, game.call("DELETE").status_code}
            return statuses

        assert set().union(*all_at_once(work, range(12))) == {200, 201, 204, 401}
        assert "unavailable" not in one.log + other.log


# Makes each deleted row take a while, so that a purge can be met between two of them.
SLOW_DELETIONS = """
    CREATE FUNCTION pause() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN PERFORM pg_sleep(0.15); RETURN OLD; END';
    CREATE TRIGGER pause BEFORE DELETE ON games FOR EACH ROW EXECUTE FUNCTION pause()"""
IS_PAUSING = """SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND wait_event = 'PgSleep'"""
DEADLOCKS = "SELECT deadlocks FROM pg_stat_database WHERE datname = current_database()"


def test_a_purge_and_a_deletion_in_one_series_do_not_deadlock(cluster):
    url, long_ago = cluster.new_database(), datetime(2020, 1, 1, tzinfo=UTC)

    def ask(query):
        with database.reader.connect() as connection:
            return connection.exec_driver_sql(query).scalar()

    with Server(url) as server, Api(server.url) as api, closing(Database(url)) as database:
        cluster.psql(url, "-c", SLOW_DELETIONS)
        for _ in range(8):
            games = [api.finished_game()]
            while len(games) < 4:
                games.append(games[-1].next_game().finish(0))
            first, idle, deleted, last = games
            with database.writing() as connection:
                make_idle = update(GAMES).values(updated_at=long_ago)
                connection.execute(make_idle.where(GAMES.c.id.in_([idle.id, deleted.id])))
            with ThreadPoolExecutor() as pool:
                purge = pool.submit(delete_idle, database, long_ago.replace(year=2021))
                eventually(lambda purge=purge: ask(IS_PAUSING) or purge.done())
                assert deleted.call("DELETE").status_code == 404
                assert purge.result() == 2
            assert first.get()["rematch_id"] == last.id
    # A server repeats a deadlocked write in silence, so only PostgreSQL's own count shows one.
    with closing(Database(url)) as database:
        assert ask(DEADLOCKS) == 0
