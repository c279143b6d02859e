"""Many games: selections among few and many, the largest ones, and open boards."""

import asyncio
import itertools
import json
import time
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from functools import partial
from statistics import median

from tests.benchmarks import load
from tests.benchmarks.heavy import ABOUT_ALL_GAMES
from tests.benchmarks.seeding import seed_app
from tests.benchmarks.stalls import report_costs
from tests.support.api import Api
from tests.support.postgres import Cluster, postgres_programs
from tests.support.raw import head
from tests.support.servers import APP_KEY, Server

QUESTIONS = {
    "a list": "/v1/summaries?limit=60",
    "a filter by metadata": "/v1/summaries?limit=60&metadata=channel:0",
    "a filter by player": "/v1/summaries?limit=60&player=regular",
    "a filter by period": "/v1/summaries?limit=60&played_after={hour_ago}",
    "a period's statistics": "/v1/stats?played_after={hour_ago}",
    "a group's statistics": "/v1/stats?group={group}",
}


async def selections(bench):
    await _compare_sizes(bench, "SQLite", lambda name: f"sqlite:///{bench.folder}/app-{name}.db")
    if postgres_programs() is None:
        print("selections on PostgreSQL: not measured, since it is not installed")
        return
    with Cluster(postgres_programs()) as cluster:
        await _compare_sizes(bench, "PostgreSQL", lambda _: cluster.new_database())


async def _compare_sizes(bench, kind, new_database):
    async def seconds(server, blanks, path):
        connection, key = (
            await load.Connection.to(server.port),
            f"Authorization: Bearer {APP_KEY}\r\n",
        )
        for _ in range(40):
            reply = await connection.request(
                b"GET", path.format(**blanks).encode(), headers=key.encode()
            )
        connection.writer.close()
        found = json.loads(reply)
        assert found.get("games", len(found.get("items", ()))) == 60
        return median(connection.latencies)

    with ExitStack() as stack:
        sides = []
        for count in (1000, 100_000):
            # The seeded games are a minute apart, and there is one more to copy them from.
            hour_ago = f"{datetime.now(UTC) - timedelta(minutes=58.5):%Y-%m-%dT%H:%M:%SZ}"
            blanks = {"group": seed_app(url := new_database(count), count).group}
            sides.append((stack.enter_context(Server(url)), blanks | {"hour_ago": hour_ago}))
        for name, path in QUESTIONS.items():
            pairs = [[await seconds(*side, path) for side in sides] for _ in range(bench.rounds)]
            print(f"  ({median(many for _, many in pairs) * 1000:.1f} ms)")
            ratio = median(many / few for few, many in pairs)
            bench.report(f"{name} among 100,000 games on {kind}, against 1,000", ratio, most=2)
        await report_costs(
            bench, sides[1][0], ABOUT_ALL_GAMES, f" among 100,000 games on {kind}", times=2
        )


class _Boards:
    """100 groups on one server. Every roll falls in one of them, so their boards keep changing."""

    def __init__(self, server):
        self.port = server.port
        with Api(server.url) as api:
            self.groups = [api.group().id for _ in range(100)]
        self.plays = itertools.cycle(
            [json.dumps(load.play(0, group=id)).encode() for id in self.groups]
        )
        self.redraws = 0
        # For each watched run, the mean seconds between one board's redraws.
        self.gaps = []

    async def follow(self, group):
        connection = await load.Connection.to(self.port)
        connection.writer.write(head("GET", f"/phone/group/{group}/stream"))
        try:
            while chunk := await connection.reader.read(1 << 16):
                self.redraws += chunk.count(b"event: board")
        finally:
            connection.writer.close()

    def roll(self, seconds):
        """Measures rolls, with whatever boards are open."""
        return load.measure(self.port, lambda to: load.stored_game(to, next(self.plays)), seconds)

    async def watched(self):
        """Measures rolls while every board is open."""
        tasks = [asyncio.create_task(self.follow(group)) for group in self.groups]
        self.redraws, deadline = 0, time.monotonic() + 60
        while self.redraws < len(self.groups):
            assert time.monotonic() < deadline
            await asyncio.sleep(0.1)
        await asyncio.sleep(2)
        self.redraws, started = 0, time.monotonic()
        result = await self.roll(10)
        self.gaps.append(len(self.groups) * (time.monotonic() - started) / self.redraws)
        for task in tasks:
            task.cancel()
        await asyncio.sleep(1)
        return result


async def boards(bench):
    with bench.server("boards") as server:
        ours = _Boards(server)
        unwatched = partial(ours.roll, bench.seconds)
        share, _ = await bench.compare(unwatched, ours.watched)
        bench.report(
            "seconds between a board's redraws, on a saturated server", median(ours.gaps), most=5
        )
        bench.report("stored roll beside 100 boards, against none", share, least=0.8)
        share, _ = await bench.compare(bench.echo, unwatched)
        bench.report("stored roll in a group, share of the baseline", share)


async def earlier_boards(bench):
    if bench.against is None:
        print("boards against an earlier release: not measured, since --against is not given")
        return
    for kind, new_database in bench.databases():
        with Server(new_database(), command=[bench.against]) as old, Server(new_database()) as new:
            sides = _Boards(old), _Boards(new)
            share, _ = await bench.compare(*(side.watched for side in sides))
        then, now = (median(side.gaps) for side in sides)
        print(f"  (a board is redrawn every {now:.1f} s against {then:.1f} s)")
        what = f"stored roll beside 100 boards on {kind}, share of the earlier release's"
        bench.report(what, share, least=0.95)
