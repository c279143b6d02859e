"""The jobs. Each alternates what it compares, and reports the median over the rounds."""

import asyncio
import itertools
import json
import subprocess
import sys
import time
import timeit
import uuid
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import median

import psutil

from onedie.rules import Play, score
from onedie.wording import explainer
from tests.benchmarks import load
from tests.benchmarks.bulk import bulk_scoring, lines
from tests.benchmarks.crowds import crowded_streams, large_board, large_group, long_series
from tests.benchmarks.files import reading
from tests.benchmarks.memory import memory
from tests.benchmarks.people import forgetting, renaming
from tests.benchmarks.phones import phone_taps, tables_with_odds, watching_phones, whole_game
from tests.benchmarks.school import school
from tests.benchmarks.seeding import seed
from tests.benchmarks.selections import boards, earlier_boards, selections
from tests.benchmarks.stalls import stalls
from tests.benchmarks.stepping import random_games, stepping
from tests.benchmarks.upgrade import upgrade
from tests.support.plays import RULE_SETS, settings_of
from tests.support.postgres import Cluster, postgres_programs
from tests.support.servers import ONEDIE, Server, environment


@dataclass
class Bench:
    baseline: Server
    folder: Path
    rounds: int
    seconds: float
    # The `onedie` command of an earlier release, if one is to be compared.
    against: Path | None
    misses: list = field(default_factory=list)

    def server(self, name):
        return Server(f"sqlite:///{self.folder / name}.db")

    def databases(self):
        """Yields the name of each kind of database, with a function that gives a new one's URL."""
        yield "SQLite", lambda: f"sqlite:///{self.folder / uuid.uuid4().hex}.db"
        if postgres_programs() is None:
            print("PostgreSQL: not measured, since it is not installed")
            return
        with Cluster(postgres_programs()) as cluster:
            yield "PostgreSQL", cluster.new_database

    def run(self, server, job):
        return load.measure(server.port, job, self.seconds)

    def echo(self):
        return self.run(self.baseline, load.echo)

    async def compare(self, first, second):
        """How `second` stands to `first`, in requests a second and in p99."""
        # The first pair only warms up.
        _, *pairs = [(await first(), await second()) for _ in range(self.rounds + 1)]
        shares = sorted(b.rate / a.rate for a, b in pairs)
        rates = [median(result.rate for result in side) for side in zip(*pairs, strict=True)]
        print(
            f"  ({rates[1]:,.0f}/s against {rates[0]:,.0f}/s; {shares[0]:.2f} to {shares[-1]:.2f})"
        )
        return median(shares), median(b.p99 / a.p99 for a, b in pairs)

    def report(self, what, figure, *, least=None, most=None):
        target = (
            f"at least {least}" if least else "no target" if most is None else f"at most {most}"
        )
        is_missed = (least and figure < least) or (most is not None and figure > most)
        print(f"{what}: {figure:,.2f} ({target}){' MISSED' if is_missed else ''}", flush=True)
        if is_missed:
            self.misses.append(what)


def megabytes(server):
    return psutil.Process(server.process.pid).memory_info().rss / 1e6


async def rolls(bench):
    with bench.server("rolls") as server:
        share, p99 = await bench.compare(bench.echo, partial(bench.run, server, load.stored_game))
    bench.report("stored roll on SQLite, share of the baseline", share, least=0.2)
    bench.report("stored roll on SQLite, p99 over the baseline's", p99, most=8)


async def scoring(bench):
    with bench.server("score") as server:
        share, _ = await bench.compare(bench.echo, partial(bench.run, server, load.score))
    bench.report("scoring 41 rolls, share of the baseline", share, least=0.36)


async def earlier_release(bench):
    if bench.against is None:
        print("rates against an earlier release: not measured, since --against is not given")
        return
    jobs = {"a stored roll": load.stored_game, "a tap": whole_game, "scoring": load.score}
    for kind, new_database in bench.databases():
        with Server(new_database(), command=[bench.against]) as old, Server(new_database()) as new:
            for name in jobs if kind == "SQLite" else ["a stored roll"]:
                runs = (partial(bench.run, each, jobs[name]) for each in (old, new))
                share, _ = await bench.compare(*runs)
                bench.report(f"{name} on {kind}, share of the earlier release's", share, least=0.95)


async def many_games(bench):
    few, many = (seed(bench.folder / f"{count}.db", count) for count in (1000, 100_000))
    with Server(few) as small, Server(many) as large:
        runs = (partial(bench.run, server, load.stored_game) for server in (small, large))
        share, _ = await bench.compare(*runs)
    bench.report("stored roll among 100,000 games, against 1,000", share, least=0.8)


async def long_games(bench):
    """The function alone: over HTTP, the fixed cost of a request would flatter the ratio."""

    def seconds(settings, count):
        throws = load.play(count)["rolls"]
        if settings["variant"] in ("higher_lower", "long_shot"):
            throws[1:] = [{"value": value, "guess": "lower"} for value in throws[1:]]
        given = settings | {"rolls": throws}
        return timeit.timeit(lambda: score(Play(**given), explainer("en")), number=8000 // count)

    ratios = []
    for variant, house_rules in RULE_SETS:
        settings = settings_of(variant, 4, rolls_per_player=100, **house_rules)
        ratios.append(
            median(seconds(settings, 400) * 10 / seconds(settings, 40) for _ in range(15))
        )
    bench.report("scoring 400 rolls against 40, worst variant", max(ratios), most=11)


async def streams(bench):
    sizes = []

    async def watched():
        async with load.open_streams(server.port, 1000):
            result = await bench.run(server, load.stored_game)
            sizes.append(megabytes(server))
        return result

    with bench.server("streams") as server:
        share, _ = await bench.compare(partial(bench.run, server, load.stored_game), watched)
    bench.report("stored roll beside 1,000 streams, against none", share, least=0.8)
    bench.report("megabytes with 1,000 streams", max(sizes), most=250)


async def postgres(bench):
    if postgres_programs() is None:
        print("stored roll on PostgreSQL: not measured, since it is not installed")
        return
    with Cluster(postgres_programs()) as cluster, Server(cluster.new_database()) as server:
        share, p99 = await bench.compare(bench.echo, partial(bench.run, server, load.stored_game))
    bench.report("stored roll on PostgreSQL, share of the baseline", share)
    bench.report("stored roll on PostgreSQL, p99 over the baseline's", p99)


def positions(lengths):
    for (variant, rules), seats, each in itertools.product(RULE_SETS, (1, 2, 3, 4), lengths):
        settings = settings_of(variant, seats, rolls_per_player=each, **rules)
        yield settings
        # A pile of one number sends game 8 to states that no ordinary game reaches.
        piles = (seats * each // 4, seats * each // 2) if variant == "cross_off" else ()
        yield from (settings | {"rolls": [1] * count} for count in (1, *piles))


async def odds(bench):
    numbers = itertools.count()

    async def cost(play):
        # With other names each time, or the server would answer from its recent answers.
        play = play | {"players": [f"{name} {next(numbers)}" for name in play["players"]]}
        await connection.post(b"/v1/odds", json.dumps(play).encode())
        return connection.latencies[-1]

    with bench.server("odds") as server:
        size, connection = megabytes(server), await load.Connection.to(server.port)
        await cost(settings_of("match"))
        kinds = (("ten-roll", [10], 400, 600), ("long", [15, 20, 30, 50, 100], 2000, 5000))
        for name, lengths, most, most_at_first in kinds:
            before = await bench.echo()
            connection, costs = await load.Connection.to(server.port), []
            for play in positions(lengths):
                cold, *warm = [await cost(play) for _ in range(4)]
                costs.append((median(warm), cold, json.dumps(play)[:150]))
            rate = (before.rate + (await bench.echo()).rate) / 2
            print(f"  ({max(costs)[0] * 1000:.0f} ms for {max(costs)[2]})")
            what = f"odds of the slowest {name} position, in baseline requests"
            bench.report(what, max(costs)[0] * rate, most=most)
            _, cold, play = max(costs, key=lambda each: each[1])
            print(f"  ({cold * 1000:.0f} ms for {play})")
            bench.report(f"{what}, when first asked", cold * rate, most=most_at_first)
        bench.report("megabytes that odds add", megabytes(server) - size, most=100)


async def odds_flood(bench):
    statuses = set()

    async def ask(connection):
        play = load.play(0, players=[f"{seat} {time.time()}" for seat in range(4)])
        await connection.post(b"/v1/odds", json.dumps(play).encode(), (200, 503))
        statuses.add(connection.status)
        if connection.status == 503:
            await asyncio.sleep(0.1)

    async def flooded():
        result, _ = await asyncio.gather(
            bench.run(server, load.stored_game), bench.run(server, ask)
        )
        return result

    with bench.server("flood") as server:
        share, _ = await bench.compare(partial(bench.run, server, load.stored_game), flooded)
    assert statuses == {200, 503}
    bench.report("stored roll in a flood of odds, against none", share)


async def start_up(bench):
    def seconds(*command):
        run = partial(subprocess.run, command, env=environment(), capture_output=True, check=True)
        return timeit.timeit(run, number=1)

    for words in (["score", "runs", "2", "3", "1"], ["--help"]):
        share = median(
            seconds(*ONEDIE, *words) / seconds(sys.executable, "-c", "import onedie.app")
            for _ in range(bench.rounds)
        )
        bench.report(f"onedie {words[0]}, share of importing the server", share, most=0.5)


JOBS = {
    job.__name__: job
    for job in (
        rolls,
        scoring,
        earlier_release,
        earlier_boards,
        many_games,
        long_games,
        streams,
        postgres,
        odds,
        odds_flood,
        phone_taps,
        watching_phones,
        tables_with_odds,
        bulk_scoring,
        lines,
        selections,
        boards,
        long_series,
        large_group,
        forgetting,
        renaming,
        large_board,
        crowded_streams,
        school,
        upgrade,
        stalls,
        start_up,
        reading,
        stepping,
        random_games,
        memory,
    )
}
