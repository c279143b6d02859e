"""One long series or one large group, and how long the others wait meanwhile."""

import asyncio
import json
import time
from contextlib import suppress
from statistics import median

from tests.benchmarks import load
from tests.benchmarks.heavy import about_a_large_group, about_a_long_series
from tests.benchmarks.seeding import seed_app
from tests.benchmarks.stalls import cost_of, report_costs
from tests.support.api import Api, ok
from tests.support.raw import head
from tests.support.servers import Server


def _seeded(bench, name, count, **options):
    url = f"sqlite:///{bench.folder}/{name}-{count}.db"
    ids = seed_app(url, count, regulars=count, **options)
    return Server(url), ids


def another_table():
    """Rolls once at each call, and now and then starts a game instead."""
    game, left = None, 0

    async def roll(connection):
        nonlocal game, left
        if not left:
            game, left = await connection.create_game(), 41
        else:
            left -= 1
            key = f"Authorization: Bearer {game['keys']['host']}\r\n".encode()
            await connection.post(f"/v1/games/{game['id']}/rolls".encode(), b"{}", (201,), key)

    return roll


async def _seconds(work):
    started = time.perf_counter()
    await work
    return time.perf_counter() - started


async def long_series(bench):
    async def error_seconds(id):
        key, game = {"Authorization": "Bearer host_wrong"}, f"/v1/games/{id}"
        requests = [
            ("POST", f"{game}/keys", "{}", key | {"Idempotency-Key": "k" * 20}),
            ("DELETE", f"{game}/keys", "", {}),
            ("PATCH", game, json.dumps({"metadata": {}, "whole_series": True}), key),
        ]
        return sum([await _seconds(load.drain(server.port, *r, (401,))) for r in requests])

    for count in (1000, 20_000):
        server, ids = _seeded(bench, "series", count, is_series=True)
        with server, Api(server.url) as api:
            lone, where = api.game().id, f" in a series of {count:,}"
            ratios = [
                await error_seconds(ids.newest) / await error_seconds(lone) for _ in range(21)
            ]
            bench.report(f"a wrong key{where}, against one game", median(ratios), most=1.5)
            await report_costs(bench, server, about_a_long_series(ids), where, 1, another_table())


async def large_group(bench):
    server, ids = _seeded(bench, "group", 10_000)
    with server:
        await _unread_exports(bench, server, ids.group)
        where = " in a group of 10,000"
        await report_costs(bench, server, about_a_large_group(ids), where, 1, another_table())


async def _unread_exports(bench, server, group):
    async def ask_and_never_read():
        connections = [await load.Connection.to(server.port) for _ in range(200)]
        for connection in connections:
            connection.writer.write(head("GET", f"/v1/export.csv?group={group}"))
        await asyncio.sleep(8)
        for connection in connections:
            connection.writer.close()

    wait, size = await cost_of(server, ask_and_never_read(), another_table())
    await asyncio.sleep(1)
    rate = (await bench.echo()).rate
    bench.report("longest stall from 200 unread exports", wait * rate, most=400)
    bench.report("megabytes that 200 unread exports add", size, most=100)


async def large_board(bench):
    def board(group, since):
        path = f"/group/{group}?period=lesson&since={since}"
        return _seconds(load.drain(server.port, "GET", path, "", {}, (200, 503)))

    server, ids = _seeded(bench, "board", 100_000)
    with server, Api(server.url) as api:
        small = api.group().id
        api.finished_game(group=small)
        await board(small, 1)
        # Each of the ten has a period of its own, so that they cannot share one rendering.
        large = asyncio.gather(*(board(ids.group, since) for since in range(1, 11)))
        await asyncio.sleep(0.5)
        beside, slowest = await board(small, 2), max(await large)
    print(f"  ({beside:.2f} s against {slowest:.1f} s)")
    bench.report(
        "a one-game board beside ten of 100,000, share of theirs", beside / slowest, most=0.05
    )


async def crowded_streams(bench):
    """300 streams follow a group that rolls 15 times a second."""

    async def opened(group):
        connection = await load.Connection.to(server.port)
        connection.writer.write(head("GET", f"/v1/events?group={group}"))
        await connection.reader.readuntil(b"\r\n\r\n")
        return connection

    async def read_on(connection):
        try:
            while await connection.reader.read(1 << 16):
                pass
        finally:
            connection.writer.close()

    async def roll_on(group):
        while True:
            games = [api.game(**load.play(0), group=group) for _ in range(15)]
            for game in games * 40:
                ok(await asyncio.to_thread(game.roll), 201)
                await asyncio.sleep(1 / 15)

    with bench.server("crowd") as server, Api(server.url) as api:
        busy, quiet = api.group().id, api.group().id
        tasks = [asyncio.create_task(read_on(await opened(busy))) for _ in range(300)]
        tasks.append(asyncio.create_task(roll_on(busy)))
        watcher, delays = await opened(quiet), []
        for _ in range(10):
            await asyncio.sleep(1.3)
            game = await asyncio.to_thread(api.game, group=quiet)
            delays.append(await _seconds(watcher.reader.readuntil(game.id.encode())))
        assert not any(task.done() for task in tasks)
        for task in tasks:
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task
        watcher.writer.close()
    bench.report("seconds that another group's stream is late, at worst", max(delays), most=2)
