"""Fills a SQLite file with copies of one played game, each with its whole log and new ids."""

import sqlite3
from contextlib import closing

from tests.benchmarks.load import play
from tests.support.api import Api, new_key, ok
from tests.support.servers import embedded


def seed(path, count):
    url = f"sqlite:///{path}"
    with embedded(url) as address, Api(address) as api:
        game = api.game(**play(0), once=new_key())
        for value in play(41)["rolls"]:
            ok(game.roll(value, once=new_key()), 201)
    with closing(sqlite3.connect(path)) as database:
        database.executescript(f"""
            PRAGMA synchronous=OFF;
            PRAGMA cache_size=-1000000;
            CREATE TEMP TABLE ids AS
                WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < {count})
                SELECT lower(hex(randomblob(16))) AS new FROM n;
            CREATE TEMP TABLE game AS SELECT * FROM games;
            CREATE TEMP TABLE log AS SELECT * FROM writes;
            INSERT INTO games SELECT new, version, new, rematch_id, app, dice, rewrites, play,
                caller_metadata, key_hashes, created_at, updated_at, variant, status, winners
                FROM ids, game;
            INSERT INTO writes SELECT new, version, at, author, change,
                new || substr(receipt, 33), request_hash FROM ids CROSS JOIN log;
            INSERT INTO creations SELECT lower(hex(randomblob(20))), new, new, new, created_at
                FROM ids, game;
            PRAGMA synchronous=FULL;
            PRAGMA wal_checkpoint(TRUNCATE);
        """)
        assert database.execute("SELECT count(*) FROM games").fetchone() == (count,)
    return url
