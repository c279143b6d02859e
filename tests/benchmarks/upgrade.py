"""How long the migration from release 1.0.0 takes."""

import sqlite3
import time
from contextlib import closing

from onedie.storage.database import Database
from onedie.storage.migrate import migrate
from tests.benchmarks.seeding import seed
from tests.support.schemas import back_to_first_schema


async def upgrade(bench):
    def seconds(count):
        url = seed(path := bench.folder / f"upgrade-{count}.db", count)
        back_to_first_schema(url)
        started = time.perf_counter()
        with closing(Database(url)) as database:
            migrate(database)
        taken = time.perf_counter() - started
        with closing(sqlite3.connect(path)) as database:
            assert database.execute("SELECT count(*) FROM results").fetchone() == (count * 4,)
        path.unlink()
        return taken

    few, many = seconds(10_000), seconds(100_000)
    print(f"  ({many:.0f} s against {few:.1f} s)")
    bench.report("migrating 100,000 games, against 10,000", many / few, most=15)
