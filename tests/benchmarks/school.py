"""A large school behind one address, with the default limits."""

import asyncio
import json
import os
import random
import time
from collections import Counter
from statistics import quantiles

from tests.benchmarks import load
from tests.support.api import Api
from tests.support.raw import head
from tests.support.servers import Server

CLASSES, TABLES, SECONDS = 40, 15, 120


async def school(bench):
    """Each table has two phones, starts within 20 seconds, and taps every five."""
    dice, statuses, waits, streams = random.Random(31), Counter(), [], []

    async def ask(path, body=None, cookie=""):
        connection = await load.Connection.to(server.port)
        method, content = (b"POST", json.dumps(body).encode()) if body else (b"GET", b"")
        headers = f"Cookie: {cookie}\r\n".encode()
        reply = await connection.request(method, path.encode(), content, range(600), headers)
        connection.writer.close()
        statuses[connection.status] += 1
        return reply

    async def follow(path):
        connection = await load.Connection.to(server.port)
        connection.writer.write(head("GET", path))
        statuses[int((await connection.reader.readexactly(12))[9:])] += 1
        try:
            while await connection.reader.read(1 << 16):
                pass
        finally:
            connection.writer.close()

    async def table(group, number):
        await asyncio.sleep(dice.uniform(0, 20))
        await ask(f"/group/{group}/start"), await ask(f"/phone/group/{group}/names")
        connection = await load.Connection.to(server.port)
        names = [f"{name} {number}" for name in "ABCD"]
        play = json.dumps(load.play(0, players=names, group=group)).encode()
        game = await connection.create_game(play)
        connection.writer.close()
        id, cookie = game["id"], f"onedie_phone=x; onedie_{game['id']}=1.{game['keys']['host']}"
        for _ in range(2):
            await ask(f"/play/{id}", cookie=cookie)
            streams.append(asyncio.create_task(follow(f"/phone/{id}/stream")))
        state = json.loads(await ask(f"/phone/{id}/viewer", cookie=cookie))["game"]
        base = {"version": 0, "stamp": state["stamp"]}
        while time.monotonic() < end:
            await asyncio.sleep(5)
            tap = {"id": os.urandom(16).hex(), "series": id, "action": "roll", "value": 3, **base}
            started = time.perf_counter()
            base = json.loads(await ask(f"/phone/{id}/tap", tap, cookie)).get("written", base)
            waits.append(time.perf_counter() - started)

    url = f"sqlite:///{bench.folder}/school.db"
    with Server(url, rate_limits=True) as server, Api(server.url) as api:
        groups, end = (
            [api.group(variant="runs").id for _ in range(CLASSES)],
            time.monotonic() + SECONDS,
        )
        streams += [asyncio.create_task(follow(f"/phone/group/{id}/stream")) for id in groups]
        await asyncio.gather(*(table(id, n) for id in groups for n in range(TABLES)))
        assert not any(stream.done() for stream in streams)
        for stream in streams:
            stream.cancel()
    print(
        f"  ({len(waits):,} taps, {len(streams)} streams; p99 {quantiles(waits, n=100)[-1]:.2f} s)"
    )
    bench.report("requests that a school was refused", statuses.total() - statuses[200], most=0)
