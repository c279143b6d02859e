"""Tables that play without a pause, and repeat with the same key whatever goes unanswered."""

import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx

from tests.support.api import Api, Table, new_key, refused
from tests.support.plays import NAMES
from tests.support.servers import APP_KEY, eventually

TABLES = 6
LONGEST_SECONDS = 300


class Crowd:
    def __init__(self, url):
        self.api = Api(url)
        # Each game, with the rows that were acknowledged for it.
        self.games = []
        self.failures = Counter()
        self._stopping = threading.Event()
        self._deadline = time.monotonic() + LONGEST_SECONDS

    @property
    def acknowledged(self):
        return sum(len(rows) for _, rows in self.games)

    def play_on(self, rolls=20):
        goal = self.acknowledged + rolls
        eventually(lambda: self.acknowledged >= goal)

    def assert_each_roll_is_there_once(self):
        for game, rows in self.games:
            stored = game.get()
            assert (stored["rolls"], stored["version"]) == (rows, len(rows))
        listed = self.api.call("GET", "/games?limit=200", key=APP_KEY).json()["items"]
        assert {game["id"] for game in listed} <= {game.id for game, _ in self.games}

    def _until_answered(self, request, **arguments):
        once = new_key()
        while time.monotonic() < self._deadline:
            try:
                response = request(**arguments, once=once)
            except httpx.TransportError:
                self.failures["no reply"] += 1
            else:
                if response.status_code == 201:
                    return response.json()
                refused(response, 503, "unavailable")
                assert int(response.headers["retry-after"]) > 0
                self.failures[503] += 1
            time.sleep(0.05)
        raise TimeoutError("The server never came back.")

    def _play(self, seed):
        dice = random.Random(seed)
        while not self._stopping.is_set():
            created = self._until_answered(self.api.create, players=NAMES, key=APP_KEY)
            game, rows = Table(self.api, created["id"], created["keys"]), []
            self.games.append((game, rows))
            while len(rows) < 41 and not self._stopping.is_set():
                value = dice.choice([None, 1, 2, 3, 4, 5, 6])
                rows.append(self._until_answered(game.roll, value=value)["roll"])

    def __enter__(self):
        self._pool = ThreadPoolExecutor(TABLES)
        self._tables = [self._pool.submit(self._play, seed) for seed in range(TABLES)]
        return self

    def __exit__(self, error, *_):
        self._stopping.set()
        self._deadline = time.monotonic() + (0 if error else 30)
        self._pool.shutdown()
        for table in self._tables:
            if not isinstance(table.exception(), TimeoutError) or not error:
                table.result()
