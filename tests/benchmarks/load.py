"""A load generator light enough to outrun the baseline. Every reply's status is checked."""

import asyncio
import itertools
import json
import os
import random
import time
from contextlib import asynccontextmanager
from typing import NamedTuple

from tests.support.plays import NAMES
from tests.support.raw import head

CONNECTIONS = 32


class Result(NamedTuple):
    rate: float
    p99: float


class Connection:
    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer
        self.latencies = []

    @classmethod
    async def to(cls, port):
        return cls(*await asyncio.open_connection("127.0.0.1", port))

    def post(self, *arguments, **options):
        return self.request(b"POST", *arguments, **options)

    async def request(self, method, path, body=b"", statuses=(200,), headers=b"", is_timed=True):
        started = time.perf_counter()
        self.writer.write(
            b"%b %b HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\n"
            b"%bContent-Length: %d\r\n\r\n%b" % (method, path, headers, len(body), body)
        )
        head = await self.reader.readuntil(b"\r\n\r\n")
        length = head.partition(b"content-length: ")[2].partition(b"\r")[0]
        reply = await self.reader.readexactly(int(length))
        self.status = int(head[9:12])
        assert self.status in statuses, reply
        if is_timed:
            self.latencies.append(time.perf_counter() - started)
        return reply

    async def create_game(self, body=None):
        created = await self.post(b"/v1/games", body or _NEW_GAME, (201,), _once(), is_timed=False)
        return json.loads(created)


async def drain(port, method, path, body, headers, statuses=(200, 201, 204, 303)):
    """One request whose reply may be of any size, and is thrown away."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    lines = [f"{name}: {value}" for name, value in headers.items()]
    body = body.encode() if isinstance(body, str) else body
    writer.write(
        head(method, path, "Connection: close", f"Content-Length: {len(body)}", *lines) + body
    )
    status = int((await reader.readexactly(12))[9:])
    assert status in statuses, (path, status)
    while await reader.read(1 << 16):
        pass
    writer.close()


def play(rolls, variant="runs", seed=1, **settings):
    dice = random.Random(seed)
    throws = [dice.randint(1, 6) for _ in range(rolls)]
    return {"variant": variant, "players": NAMES, "rolls": throws, **settings}


_NEW_GAME = json.dumps(play(0)).encode()
# Many different games, so that no cache can know the answer.
_WHOLE_GAMES = itertools.cycle([json.dumps(play(41, seed=n)).encode() for n in range(5000)])
_dice = random.Random(2)


def _once():
    return b"Idempotency-Key: %b\r\n" % os.urandom(16).hex().encode()


async def echo(connection):
    await connection.post(b"/echo", b'{"value": 4}')


async def score(connection):
    await connection.post(b"/v1/score", next(_WHOLE_GAMES))


async def stored_game(connection, new_game=None):
    """Creating the game takes its share of the time, but only the rolls are counted."""
    game = await connection.create_game(new_game)
    path = f"/v1/games/{game['id']}/rolls".encode()
    key = f"Authorization: Bearer {game['keys']['host']}\r\n".encode()
    for _ in range(41):
        await connection.post(path, b'{"value": %d}' % _dice.randint(1, 6), (201,), key + _once())


async def measure(port, job, seconds):
    connections = [await Connection.to(port) for _ in range(CONNECTIONS)]
    started = time.perf_counter()

    async def repeat(connection):
        while time.perf_counter() < started + seconds:
            await job(connection)
        connection.writer.close()

    await asyncio.gather(*map(repeat, connections))
    elapsed = time.perf_counter() - started
    latencies = sorted(latency for each in connections for latency in each.latencies)
    return Result(len(latencies) / elapsed, latencies[int(len(latencies) * 0.99)])


@asynccontextmanager
async def open_streams(port, count):
    """Each on a game of its own."""
    connections = []
    for _ in range(count):
        connection = await Connection.to(port)
        game = await connection.create_game()
        connection.writer.write(
            f"GET /v1/games/{game['id']}/events HTTP/1.1\r\nHost: x\r\n\r\n".encode()
        )
        await connection.reader.readuntil(b"event: game")
        connections.append(connection)
    yield
    for connection in connections:
        assert not connection.reader.at_eof()
        connection.writer.close()
    await asyncio.sleep(1)
