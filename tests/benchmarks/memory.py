"""Whether a server's memory stops growing, under requests of many kinds."""

import asyncio
import json
import os
import random
from statistics import median

import psutil

from onedie.rules import VARIANTS
from tests.benchmarks import load
from tests.support.plays import RULE_SETS, settings_of
from tests.support.raw import head
from tests.support.servers import Server

# In an hour, the 600 tables of the job `school` send 432,000 taps.
REQUESTS = 500_000
_CLIENTS, _SAMPLES = 8, 20


class _Client:
    """Plays games with ever new names, and reads, watches, edits and deletes them."""

    def __init__(self, port, seed):
        self.port, self.dice, self.requests = port, random.Random(seed), 0

    async def send(self, method, path, body=None, headers=""):
        self.requests += 1
        content = b"" if body is None else json.dumps(body).encode()
        headers += f"Idempotency-Key: {os.urandom(16).hex()}\r\n"
        reply = await self.connection.request(
            method.encode(), path.encode(), content, (200, 201), headers.encode(), is_timed=False
        )
        return json.loads(reply)

    async def visit(self, method, path, **headers):
        """On a connection of its own, and compressed."""
        self.requests += 1
        await load.drain(self.port, method, path, b"", {"Accept-Encoding": "gzip", **headers})

    async def watch(self, path):
        self.requests += 1
        watcher = await load.Connection.to(self.port)
        watcher.writer.write(head("GET", path))
        assert await watcher.reader.readexactly(12) == b"HTTP/1.1 200"
        return watcher

    def new_play(self):
        variant, house_rules = self.dice.choice(RULE_SETS)
        seats = self.dice.randint(1, 4)
        play = settings_of(variant, seats, rolls_per_player=self.dice.randint(3, 12), **house_rules)
        play["players"] = [f"P{os.urandom(4).hex()}" for _ in range(seats)]
        if "targets" in play:
            play["targets"] = self.dice.sample(range(2, 13), seats)
        return play

    async def fill_caches(self):
        """Playing alone would take most of the hour to fill the cache of steps."""
        self.connection = await load.Connection.to(self.port)
        for _ in range(40_000 // _CLIENTS):
            play = self.new_play()
            if not VARIANTS[play["variant"]].needs_guess:
                count = len(play["players"]) * play["house_rules"]["rolls_per_player"]
                play["rolls"] = self.dice.choices(range(1, 7), k=self.dice.randint(1, count))
            await self.send("POST", "/v1/odds" if self.dice.random() < 0.02 else "/v1/score", play)
        self.connection.writer.close()
        self.requests = 0

    async def lesson(self):
        self.connection = await load.Connection.to(self.port)
        group = await self.send("POST", "/v1/groups", {"name": os.urandom(4).hex()})
        id, key = group["id"], {"Authorization": f"Bearer {group['key']}"}
        watchers = [
            await self.watch(path)
            for path in (f"/phone/group/{id}/stream", f"/v1/events?group={id}")
        ]
        names = [await self.game(id) for _ in range(5)]
        for path in ("/v1/stats", "/v1/games", "/v1/summaries", "/v1/export.csv"):
            await self.visit("GET", f"{path}?group={id}", **key)
        for path in ("/", f"/group/{id}", f"/group/{id}/start", "/metrics"):
            await self.visit("GET", path)
        who = {"group": id, "player": self.dice.choice(names)}
        await self.send("POST", "/v1/players/forget", who, _as_header(group["key"]))
        for each in (*watchers, self.connection):
            each.writer.close()

    async def game(self, group):
        """Returns the name of one of its players."""
        play = self.new_play()
        game = await self.send("POST", "/v1/games", play | {"group": group})
        id, host = game["id"], game["keys"]["host"]
        path, cookie = f"/v1/games/{id}", f"onedie_phone=x; onedie_{id}=1.{host}"
        await self.visit("GET", f"/play/{id}", Cookie=cookie)
        watcher = await self.watch(self.dice.choice([f"/phone/{id}/stream", f"{path}/events"]))
        rolls = []
        while game["next"]:
            rolls.append({"value": self.dice.randint(1, 6)})
            if game["next"]["needs_guess"]:
                rolls[-1]["guess"] = self.dice.choice(["higher", "lower"])
            await self.send("POST", f"{path}/rolls", rolls[-1], _as_header(host))
            game = await self.send("GET", path)
            if self.dice.random() < 0.03:
                await self.visit("GET", f"/phone/{id}/odds")
        await self.send("POST", "/v1/score", play | {"rolls": rolls})
        for view in ("history", "series", "export.csv"):
            await self.visit("GET", f"{path}/{view}")
        await self.send("POST", f"{path}/rematch", {}, _as_header(host))
        if self.dice.random() < 0.3:
            await self.visit("DELETE", path, Authorization=f"Bearer {host}")
        watcher.writer.close()
        return play["players"][0]


def _as_header(key):
    return f"Authorization: Bearer {key}\r\n"


async def memory(bench):
    async def keep_playing(client, until):
        while sum(each.requests for each in clients) < until:
            await client.lesson()

    with Server(f"sqlite:///{bench.folder}/memory.db") as server:
        clients, sizes = [_Client(server.port, seed) for seed in range(_CLIENTS)], []
        await asyncio.gather(*(client.fill_caches() for client in clients))
        for sample in range(1, _SAMPLES + 1):
            until = REQUESTS * sample // _SAMPLES
            await asyncio.gather(*(keep_playing(client, until) for client in clients))
            sizes.append(psutil.Process(server.process.pid).memory_info().rss / 1e6)
            print(f"  ({sizes[-1]:.1f} MB after {until:,} requests)", flush=True)
    # The first half is left for the remaining caches to fill. Use medians, since the allocator
    # gives back a few megabytes now and then.
    third, last = median(sizes[10:15]), median(sizes[15:])
    what = "memory during the fourth quarter of the requests, against the third quarter"
    bench.report(what, last / third, most=1.01)
