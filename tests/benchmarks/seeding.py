"""Fills a database with copies of one played game, each with its whole log and new ids."""

import random
import sqlite3
from contextlib import closing
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import insert, select

from onedie.rules import Play, position_from_play
from onedie.storage import Change, HistoryEntry
from onedie.storage.connections.database import Database
from onedie.storage.schema import derived, rows
from onedie.storage.schema.tables import GAMES, RESULTS, SERIES, TAGS, WHOLE_GAME, WRITES
from tests.benchmarks.load import play
from tests.support.api import Api, new_key, ok
from tests.support.servers import APP_KEY, embedded


class Seeded(NamedTuple):
    group: str
    group_key: str
    newest: str
    oldest: str
    # The key to every one of the games.
    host: str


def seed(path, count):
    url = f"sqlite:///{path}"
    with embedded(url) as address, Api(address) as api:
        game = api.game(**play(0), once=new_key())
        for value in play(41)["rolls"]:
            ok(game.roll(value, once=new_key()), 201)
    with closing(sqlite3.connect(path)) as database:

        def copy(table, **columns):
            """The table's rows once for each new id, with `columns` in the place of their own."""
            names = [column[1] for column in database.execute(f"PRAGMA table_info({table})")]
            values = ", ".join(columns.get(name, name) for name in names)
            return f"""CREATE TEMP TABLE one_{table} AS SELECT * FROM {table};
                INSERT INTO {table} SELECT {values} FROM ids CROSS JOIN one_{table};"""

        database.executescript(f"""
            PRAGMA synchronous=OFF;
            PRAGMA cache_size=-1000000;
            CREATE TEMP TABLE ids AS
                WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < {count})
                SELECT lower(hex(randomblob(16))) AS new FROM n;
            {copy("games", id="new", series_id="new")}
            {copy("series", id="new")}
            {copy("writes", game_id="new", receipt="new || substr(receipt, 33)")}
            {copy("creations", key_hash="new", game_id="new")}
            {copy("results", game_id="new")}
            PRAGMA synchronous=FULL;
            PRAGMA wal_checkpoint(TRUNCATE);
        """)
        assert database.execute("SELECT count(*) FROM games").fetchone() == (count,)
    return url


def seed_app(url, count, *, regulars=60, is_series=False):
    """One app's finished games of Runs, each with only its creation in its log.

    The `regulars` are spread evenly. They alone are in the group, and have the metadata channel:0
    and the player "Regular". With `is_series`, each game is a rematch of the one before.
    """
    with embedded(url, app_keys=f"tests:{APP_KEY}") as address, Api(address) as api:
        host = api.game(**play(41), key=APP_KEY).host
        group = api.group(key=APP_KEY)
    dice, chosen = random.Random(4), {number * count // regulars for number in range(regulars)}
    ids = [f"{dice.getrandbits(128):032x}" for _ in range(count)]
    positions = [position_from_play(Play(**play(41, seed=number))) for number in range(500)]
    with closing(Database(url)) as database:
        with database.writing() as connection:
            model = rows.game_from_row(connection.execute(select(*WHOLE_GAME)).one())

            def game(number):
                id, at = ids[number], model.created_at - timedelta(minutes=number)
                people = dice.sample(range(1, count // 2), 4)
                people[0] = 0 if number in chosen else people[0]
                names = [f"Player {each}" if each else "Regular" for each in people]
                position = dice.choice(positions)
                throws = tuple(throw._replace(author="app") for throw in position.throws)
                return model._replace(
                    id=id,
                    series_id=ids[-1] if is_series else id,
                    rematch_id=ids[number - 1] if is_series and number else None,
                    created_at=at,
                    updated_at=at,
                    finished_at=at,
                    stored_played_at=at,
                    stored_numbers=tuple(people),
                    position=type(position)(position.setup._replace(players=tuple(names)), throws),
                    metadata={"channel": "0" if number in chosen else str(1 + number % 500)},
                    group_id=group.id if number in chosen else None,
                )

            for start in range(0, count, 1000):
                games = [game(number) for number in range(start, start + 1000)]
                connection.execute(insert(GAMES), list(map(rows.new_game_row, games)))
                connection.execute(insert(WRITES), list(map(_creation_row, games)))
                firsts = [each for each in games if each.id == each.series_id]
                if keys := [{"id": each.id, "key_hashes": each.key_sets} for each in firsts]:
                    connection.execute(insert(SERIES), keys)
                for table, rows_of in ((TAGS, derived.tag_rows), (RESULTS, derived.result_rows)):
                    connection.execute(insert(table), [r for each in games for r in rows_of(each)])
        if not database.is_sqlite:
            # As autovacuum would soon have done.
            with database.reader.connect() as connection:
                connection.exec_driver_sql("VACUUM ANALYZE")
    return Seeded(group.id, group.key, ids[0], ids[-1], host)


def _creation_row(game):
    setup, numbers = game.position.setup, game.stored_numbers
    change = Change("create", setup=setup, metadata=game.metadata, numbers=numbers)
    return rows.entry_row(HistoryEntry(game.id, 0, game.created_at, "app", change))
