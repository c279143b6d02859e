"""How long the migration from each release takes."""

import sqlite3
import time
from contextlib import closing
from statistics import median

from onedie.storage.connections.database import Database
from onedie.storage.schema.migrate import migrate
from tests.benchmarks.seeding import seed
from tests.support.schemas import (
    back_to_first_schema,
    back_to_fourth_schema,
    back_to_second_schema,
    back_to_third_schema,
)


async def upgrade(bench):
    def seconds(count, go_back):
        url = seed(path := bench.folder / f"upgrade-{count}.db", count)
        go_back(url)
        started = time.perf_counter()
        with closing(Database(url)) as database:
            migrate(database)
        taken = time.perf_counter() - started
        with closing(sqlite3.connect(path)) as database:
            assert database.execute("SELECT count(*) FROM results").fetchone() == (count * 4,)
        path.unlink()
        return taken

    for release, go_back in (
        ("1.0.0", back_to_first_schema),
        ("1.1.0", back_to_second_schema),
        ("1.2.0", back_to_third_schema),
        ("2.0.0", back_to_fourth_schema),
    ):
        few, many = median(seconds(10_000, go_back) for _ in range(3)), seconds(100_000, go_back)
        print(f"  ({many:.0f} s against {few:.1f} s)")
        bench.report(f"migrating 100,000 games of {release}, against 10,000", many / few, most=12)
