"""The heaviest legal requests: how long each holds up the others, and the memory it adds."""

import asyncio
import time
from statistics import median
from types import SimpleNamespace

import psutil

from tests.benchmarks import load
from tests.benchmarks.heavy import ALL_EQUAL, ALL_TIES, about_long_games, with_files
from tests.support.api import Api, ok
from tests.support.servers import APP_KEY, OTHER_APP_KEY


def fill_with_long_games(api):
    metadata = {f"{n:040}": "🎲" * 500 for n in range(16)}
    group = api.group(key=APP_KEY).id
    equal, *_ = [
        api.game(**ALL_EQUAL, metadata=metadata, key=APP_KEY, group=group) for _ in range(200)
    ]
    for _ in range(200):
        api.game(**ALL_EQUAL, key=OTHER_APP_KEY)
    tied = api.game(**ALL_TIES)
    for guess in ["lower", "higher"] * 500:
        ok(tied.correct(1, guess=guess))
    ok(tied.roll(4, once="k"), 201)
    ok(tied.undo())
    return SimpleNamespace(group=group, equal=equal.id, tied=tied.id, host=tied.host)


def _ask_for_health(connection):
    return connection.request(b"GET", b"/healthz")


async def cost_of(server, work, probe_once=None):
    """The longest wait of a light request beside `work`, and the megabytes that the work added."""
    process = psutil.Process(server.process.pid)
    size = peak = process.memory_info().rss
    probe, longest = await load.Connection.to(server.port), 0
    heavy = asyncio.ensure_future(work)
    while not heavy.done():
        started = time.perf_counter()
        await (probe_once or _ask_for_health)(probe)
        longest = max(longest, time.perf_counter() - started)
        peak = max(peak, process.memory_info().rss)
        await asyncio.sleep(0.001)
    await heavy
    probe.writer.close()
    return longest, (peak - size) / 1e6


async def report_costs(bench, server, requests, where="", times=5, probe_once=None):
    before, costs = await bench.echo(), {}
    for name, request in requests.items():
        tries = [
            await cost_of(server, load.drain(server.port, *request), probe_once)
            for _ in range(times)
        ]
        waits, sizes = zip(*tries, strict=True)
        costs[name] = (waits[0], median(waits), max(sizes))
    rate = (before.rate + (await bench.echo()).rate) / 2
    for name, (first, usual, size) in costs.items():
        print(f"  ({name}: {usual * rate:.0f}, at first {first * rate:.0f}; {size:.0f} MB)")
    firsts, usuals, sizes = zip(*costs.values(), strict=True)
    bench.report(f"longest stall{where}, in baseline requests", max(usuals) * rate, most=400)
    bench.report(f"longest stall{where} by a first request", max(firsts) * rate, most=400)
    bench.report(f"megabytes that one request adds{where}", max(sizes), most=100)


async def stalls(bench):
    with bench.server("stalls") as server, Api(server.url) as api:
        await report_costs(bench, server, about_long_games(fill_with_long_games(api)))
        await report_costs(bench, server, with_files(), " from a file", times=3)
