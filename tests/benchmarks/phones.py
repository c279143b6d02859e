"""What phones cost the server, for four-player games of Runs."""

import asyncio
import json
import os
import random
import time
from functools import partial
from statistics import median, quantiles

from tests.benchmarks import load
from tests.support.raw import head

_dice = random.Random(3)


class Phone:
    """Sends what the game page's script sends."""

    @classmethod
    async def at_a_new_game(cls, connection):
        phone, game = cls(), await connection.create_game()
        phone.connection, phone.id = connection, game["id"]
        phone.cookie = (
            f"Cookie: onedie_phone=x; onedie_{game['id']}=1.{game['keys']['host']}\r\n".encode()
        )
        state = json.loads(await phone.get("state"))["game"]
        phone.base = {"version": 0, "stamp": state["stamp"]}
        return phone

    def get(self, what, statuses=(200,), connection=None):
        path = f"/phone/{self.id}/{what}".encode()
        return (connection or self.connection).request(b"GET", path, b"", statuses, is_timed=False)

    async def tap(self):
        tap = {"id": os.urandom(16).hex(), "series": self.id, "action": "roll", **self.base}
        body = json.dumps(tap | {"value": _dice.randint(1, 6)}).encode()
        reply = await self.connection.post(
            f"/phone/{self.id}/tap".encode(), body, headers=self.cookie
        )
        self.base = json.loads(reply)["written"]


async def whole_game(connection):
    phone = await Phone.at_a_new_game(connection)
    for _ in range(41):
        await phone.tap()


async def watch(port, id):
    watcher = await load.Connection.to(port)
    watcher.writer.write(head("GET", f"/phone/{id}/stream"))
    await next_event(watcher)
    return watcher


async def next_event(watcher):
    await watcher.reader.readuntil(b"event: game")
    return await watcher.reader.readuntil(b"\n\n")


async def phone_taps(bench):
    with bench.server("taps") as server:
        share, _ = await bench.compare(bench.echo, partial(bench.run, server, whole_game))
    bench.report("a phone's tap, share of the baseline", share, least=0.15)


async def watching_phones(bench):
    with bench.server("watching") as server:
        before = await bench.echo()
        phone = await Phone.at_a_new_game(await load.Connection.to(server.port))
        watchers, seconds = [await watch(server.port, phone.id) for _ in range(300)], []
        for _ in range(40):
            started = time.perf_counter()
            await phone.tap()
            events = [await next_event(watcher) for watcher in watchers]
            seconds.append(time.perf_counter() - started)
        for watcher in watchers:
            watcher.writer.close()
    rate = (before.rate + (await bench.echo()).rate) / 2
    bench.report("bytes of one event to a phone, at roll 40", len(events[0]), most=1500)
    bench.report(
        "a roll that 300 phones watch, in baseline requests", median(seconds) * rate, most=400
    )


async def tables_with_odds(bench):
    """75 tables tap every two seconds, and ask for the odds after each tap or not at all."""

    async def table(shows_odds):
        phone = await Phone.at_a_new_game(await load.Connection.to(server.port))
        side, asking = await load.Connection.to(server.port), None
        await asyncio.sleep(_dice.uniform(0, 2))
        for _ in range(8):
            await phone.tap()
            if shows_odds and (asking is None or asking.done()):
                asking = asyncio.create_task(phone.get("odds", (200, 503), side))
            await asyncio.sleep(2)
        await (asking or asyncio.sleep(0))
        return phone.connection.latencies

    async def p90(shows_odds):
        tables = await asyncio.gather(*(table(shows_odds) for _ in range(75)))
        return quantiles([latency for each in tables for latency in each], n=10)[-1]

    with bench.server("tables") as server:
        without, with_odds = await p90(False), await p90(True)
    print(f"  ({with_odds * 1000:.0f} ms against {without * 1000:.0f} ms)")
    bench.report(
        "p90 of a tap with the odds on, in baseline requests", with_odds * (await bench.echo()).rate
    )
