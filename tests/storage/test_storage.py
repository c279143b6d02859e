import asyncio
import threading
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import event

from onedie import games
from onedie.errors import GameFinished, Unavailable
from onedie.games.access.callers import Caller
from onedie.games.people import players
from onedie.games.people.player_planner import Who
from onedie.games.play.creation import save_new
from onedie.games.writes import record
from onedie.rules import Play, Position
from onedie.settings import Settings
from onedie.storage import Change, Prefetch
from onedie.storage.connections.database import Database
from onedie.storage.schema.migrate import migrate
from onedie.storage.schema.tables import METADATA
from onedie.storage.writing import writer
from tests.support.api import Api, new_key
from tests.support.servers import APP_KEY, Server, embedded, everything_in, onedie


def with_games(database_url, scenario):
    with closing(Database(database_url)) as database:
        migrate(database)

    async def run():
        service = games.GameService(Settings(database_url=database_url, app_keys=f"t:{APP_KEY}"))
        try:
            await scenario(service)
        finally:
            await service.close()

    asyncio.run(run())


def test_the_migrations_build_the_tables_as_defined(database_url):
    with closing(Database(database_url)) as database:
        migrate(database)
        with database.reader.connect() as connection:
            assert compare_metadata(MigrationContext.configure(connection), METADATA) == []


def test_the_connection_that_writes_waits_for_the_disk(database_url):
    if database_url.startswith("postgres"):
        database_url += "?options=-csynchronous_commit%3Doff"
        expected = {"SHOW synchronous_commit": "on"}
    else:
        expected = {"PRAGMA synchronous": 2, "PRAGMA journal_mode": "wal"}

    def settings_of(batch):
        return {ask: batch._connection.exec_driver_sql(ask).scalar() for ask in expected}

    async def scenario(service):
        assert await service.store.write(Prefetch(), settings_of) == expected

    with_games(database_url, scenario)


def test_waiting_writes_share_a_commit_and_fail_alone(database_url):
    async def scenario(service):
        game, keys, _ = await games.create(service, Play(variant="runs"))
        call, commits = games.WriteRequest(game.id, keys.host), []
        event.listen(service.store.database._writer, "commit", commits.append)
        outcomes = await asyncio.gather(
            *(games.roll(service, call, 1) for _ in range(12)), return_exceptions=True
        )
        assert [outcome.entry.version for outcome in outcomes[:10]] == list(range(1, 11))
        assert [type(outcome) for outcome in outcomes[10:]] == [GameFinished] * 2
        assert len(commits) == 1

        fault = service.store.write(Prefetch(), lambda batch: 1 / 0)
        undos = [games.undo(service, call) for _ in range(2)]
        outcomes = await asyncio.gather(undos[0], fault, undos[1], return_exceptions=True)
        assert isinstance(outcomes[1], ZeroDivisionError)
        assert len((await games.get(service, game.id)).position.throws) == 8

    with_games(database_url, scenario)


def test_a_game_that_is_made_and_renamed_in_one_commit_is_found_by_its_former_name(database_url):
    async def scenario(service):
        game, _, _ = await games.create(service, Play(variant="runs"), key=APP_KEY)
        position = Position(game.position.setup._replace(players=("Former",)))
        rematch = game._replace(id="0" * 32, position=position)

        def make_and_rename(batch):
            save_new(batch, rematch, "app")
            record(batch, rematch, Caller("app"), Change("update", players=("Now",)))

        await service.store.write(Prefetch([game.id]), make_and_rename)
        forgotten = await players.forget(service, APP_KEY, Who("Former"))
        assert forgotten.games == 1

    with_games(database_url, scenario)


def test_a_full_queue_refuses_at_once_and_recovers(sqlite_url):
    async def scenario(service):
        held = threading.Event()
        waiting = [
            service.store.write(Prefetch(), lambda _: held.wait(30))
            for _ in range(writer.MAX_WAITING)
        ]
        with pytest.raises(Unavailable):
            await games.create(service, Play(variant="runs"))
        held.set()
        assert all(await asyncio.gather(*waiting))
        await games.create(service, Play(variant="runs"))

    with_games(sqlite_url, scenario)


def test_a_database_that_hangs_is_given_up_on(sqlite_url, monkeypatch):
    async def scenario(service):
        held = threading.Event()
        with monkeypatch.context() as patch, pytest.raises(Unavailable):
            patch.setattr(writer, "TIMEOUT_SECONDS", 0.05)
            await service.store.write(Prefetch(), lambda _: held.wait(30))
        held.set()
        await games.create(service, Play(variant="runs"))

    with_games(sqlite_url, scenario)


def test_a_newer_database_is_refused_untouched(database_url):
    with closing(Database(database_url)) as database:
        migrate(database)
        with database.writing() as connection:
            connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    before = database.is_sqlite and database.path.read_bytes()
    for command in (["serve", "--port", 0], ["purge", "--older-than", "0d", "--yes"]):
        done = onedie(*command, database_url=database_url)
        assert done.returncode == 2 and len(done.stderr.splitlines()) == 1
        assert "newer release" in done.stderr and "'9999'" in done.stderr
    assert before == (database.is_sqlite and database.path.read_bytes())


def test_neither_the_database_nor_the_log_holds_a_key(database_url):
    creation_key, roll_key = new_key(), new_key()
    with Server(database_url) as server, Api(server.url) as api:
        game = api.game(key=APP_KEY, once=creation_key)
        request_id = game.roll(key=game.seats[0], once=roll_key).headers["x-request-id"]
        for mistaken in (f"/v1/games/{game.host}", f"/{game.host}", f"/v1/games?key={APP_KEY}"):
            api.get(mistaken)
        api.post(f"/phone/{game.id}/join", data={"key": game.host})
        assert api.get("/", headers={"X-Request-ID": "mine"}).headers["x-request-id"] == "mine"
        server.stop()
        written = server.log + everything_in(database_url)
    assert f"POST /v1/games/{game.id}/rolls 201" in written and request_id in written
    for secret in (game.host, *game.seats, APP_KEY, creation_key, roll_key):
        assert secret not in written


def test_deleting_a_game_leaves_no_row_of_it(database_url):
    with embedded(database_url) as url, Api(url) as api:
        deleted, kept = (api.game(once=new_key(), rolls=[1]) for _ in range(2))
        deleted.roll(2, once="k")
        deleted.call("DELETE")
    rows = everything_in(database_url)
    assert deleted.id not in rows and kept.id in rows
