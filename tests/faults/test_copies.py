"""An app's copy of its games, kept from the stream, always comes to equal the server's list."""

import random
from collections import Counter
from contextlib import ExitStack, closing
from datetime import UTC, datetime

import pytest

from onedie.storage.connections.database import Database
from onedie.storage.operating.purging import delete_idle
from tests.support.api import Api, ok
from tests.support.servers import APP_KEY, Server, onedie

pytestmark = pytest.mark.slow


class Copy:
    def __init__(self):
        self.games, self.heard, self.resume = {}, Counter(), {}

    def catch_up(self, api):
        """Reads on from its last event, until it has what the server lists and a new last game."""
        last, start = api.game(key=APP_KEY), {"updated_after": "2020-01-01T00:00:00Z"}
        with api.events("/events", key=APP_KEY, headers=self.resume, **start) as events:
            for event in events:
                kind, data = event["event"], event["data"]
                assert "id" in event, (
                    f"The copy stays wrong: {self.games.keys() ^ listed(api).keys()}"
                )
                self.heard[kind], self.resume = self.heard[kind] + 1, {"Last-Event-ID": event["id"]}
                if kind == "reset":
                    self.games = listed(api)
                elif kind == "removed":
                    self.games.pop(data["id"], None)
                elif kind == "summary":
                    self.games[data["id"]] = data
                if last.id in self.games and self.games == listed(api):
                    return


def listed(api):
    return {g["id"]: g for g in ok(api.call("GET", "/summaries?limit=200", key=APP_KEY))["items"]}


def test_through_edits_deletions_kills_a_purge_and_a_restore(database_url, tmp_path, request):
    dice, copy, games, times = random.Random(28), Copy(), [], []
    is_sqlite = database_url.startswith("sqlite")

    def start(url):
        servers = [stack.enter_context(Server(url).launch()) for _ in range(2)]
        return servers, [stack.enter_context(Api(server.url)) for server in servers]

    with ExitStack() as stack:
        servers, apis = start(database_url)
        for step in range(24):
            times.append(datetime.now(UTC))
            for _ in range(8):
                games += [dice.choice(apis).finished_game(key=APP_KEY)] * (dice.random() < 0.5)
                game = dice.choice(games or [apis[0].game(key=APP_KEY)]).through(dice.choice(apis))
                edits = (game.undo, game.roll, game.rematch, lambda g=game: g.call("DELETE"))
                dice.choice(edits)()
            if step in (3, 14):
                servers[step % 2].kill(), servers[step % 2].start()
            if step == 9:
                with closing(Database(database_url)) as database:
                    assert delete_idle(database, times[8])
            if step == 12 and is_sqlite:
                onedie("backup", tmp_path / "backup", database_url=database_url)
            elif step == 12:
                restored = request.getfixturevalue("cluster").dump_and_restore(database_url)
            if step == 18:
                stack.close()
                url, given = (database_url, [tmp_path / "backup"]) if is_sqlite else (restored, [])
                onedie("restore", *given, database_url=url).check_returncode()
                servers, apis = start(url)
            # It is away for the purge, and for the deletions that the purge forgets.
            if step not in range(6, 10) and dice.random() < 0.7:
                copy.catch_up(dice.choice(apis))
    assert copy.heard["reset"] == 2 and copy.heard["removed"] > 10
