"""Copies under random filters, kept with the SDK, always come to equal the server's list."""

import asyncio
import random
import re
import sys
import threading
import time
from collections import Counter
from contextlib import closing, suppress
from datetime import UTC, datetime

import pytest

from onedie.storage.connections.database import Database
from onedie.storage.operating.purging import delete_idle
from onedie_sdk import ApiError, AsyncClient, Client
from tests.support.needs import ROOT
from tests.support.servers import APP_KEY, Server, eventually, onedie

pytestmark = pytest.mark.slow

LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)
NAMES = ["Ann", "Bo", "Cy", "Di"]
# A stream repeats the last minute's changes, which would hide a wrong cursor in a test this short.
SERVER_WITH_SHORT_OVERLAP = [
    sys.executable,
    "-c",
    "import datetime; from onedie.games.live import feed\n"
    "feed.OVERLAP = datetime.timedelta(seconds=3)\n"
    "from onedie.cli import main; main()",
]


def random_filters(dice):
    choices = {
        "status": ["finished", "finished", "in_progress", "ended"],
        "variant": ["match", "no_match"],
        "player": NAMES,
        "player_id": ["id-Ann", "id-Bo"],
        "metadata": [{"room": "1"}, {"room": "2"}],
        "rolls_per_player": [2],
        "finished_after": [LONG_AGO],
        "played_before": [datetime(2020, 1, 1, tzinfo=UTC)],
    }
    names = dice.sample(list(choices), dice.choice([1, 1, 1, 2]))
    return {name: dice.choice(choices[name]) for name in names}


def listed(client, filters):
    return {game.id: game.model_dump() for game in client.summaries.list(**filters)}


class Copy:
    """An app's copy, kept as the manual says."""

    def __init__(self, client, filters):
        self.client, self.filters = client, filters
        self.games, self.cursor, self.heard = {}, None, Counter()

    def apply(self, change):
        self.heard[change.kind] += 1
        if change.kind == "summary":
            self.games[change.id] = change.summary.model_dump()
        elif change.kind == "removed":
            self.heard["dropped"] += self.games.pop(change.id, None) is not None
        elif change.kind == "reset":
            self.games = listed(self.client, self.filters)
        self.cursor = change.cursor

    def catch_up(self, most=None):
        """Runs as a scheduled job does. With `most`, the job dies after that many changes."""
        start = {"cursor": self.cursor} if self.cursor else {"updated_after": LONG_AGO}
        with closing(self.client.summaries.changes(**self.filters, **start, follow=False)) as items:
            for count, change in enumerate(items, 1):
                self.apply(change)
                if count == most:
                    return

    async def follow(self, client):
        async for change in client.summaries.changes(**self.filters, updated_after=LONG_AGO):
            self.apply(change)

    def is_true(self):
        return self.games == listed(self.client, self.filters)


def new_game(client, dice):
    players = dice.sample(NAMES, dice.choice([1, 2, 2, 2, 3]))
    column = 2 * len(players) + (len(players) > 1)
    return client.games.create(
        variant=dice.choice(["match", "no_match"]),
        players=players,
        player_ids=[f"id-{name}" if name in NAMES[:2] else None for name in players],
        house_rules={"rolls_per_player": dice.choice([2, 2, 2, 3])},
        rolls=[dice.randint(1, 2) for _ in range(column - dice.choice([0, 0, 1]))],
        metadata={"room": dice.choice("12")},
        played_at=dice.choice([None, LONG_AGO]),
    )


def change_something(client, dice, ids):
    """Makes one random write. Many are refused, as when a deleted game is chosen."""
    game, name = client.game(dice.choice(ids)), dice.choice(NAMES)
    who = {"player_id": f"id-{name}"} if name in NAMES[:2] else {"player": name}

    def reorder():
        game.update(players=[player.name for player in reversed(game.get().players)])

    writes = [
        *[lambda: ids.append(new_game(client, dice).id)] * 6,
        *[lambda: game.roll(value=dice.randint(1, 2))] * 3,
        *[game.undo] * 3,
        lambda: game.correct(1, value=dice.randint(1, 2)),
        lambda: ids.append(game.rematch().id),
        lambda: game.update(metadata={"room": dice.choice("12")}, whole_series=True),
        lambda: game.update(computer_seats=dice.choice([[0], [1], []])),
        lambda: client.players.rename(**who, name=dice.choice(NAMES)),
        lambda: client.players.forget(**who),
        reorder,
        game.end,
        game.delete,
    ]
    with suppress(ApiError):
        dice.choice(writes)()


class Ladder(threading.Thread):
    """Runs the manual's ladder, and keeps its latest standings."""

    def __init__(self, client):
        super().__init__(daemon=True)
        manual = (ROOT / "docs/many-games.md").read_text(encoding="utf-8")
        [example] = re.findall(r"```python\n([^`]*def ladder[^`]*)```", manual)
        assert len(example.splitlines()) <= 30
        defined = {}
        exec(example.partition("\nwith ")[0], defined)
        self.client, self.standings = client, defined["ladder"](client)
        self.wins, self.is_wanted = Counter(), True

    def run(self):
        with closing(self.standings):
            while self.is_wanted:
                self.wins = next(self.standings)

    def equals_the_statistics(self):
        players = self.client.stats().players
        return self.wins == Counter({each.player_id or each.name: each.wins for each in players})

    def stop(self):
        self.is_wanted = False
        self.client.games.create(variant="match", house_rules={"rolls_per_player": 2}, rolls=[1, 1])
        self.join()


def play_and_compare(server, client, dice, followers, jobs, backup):
    ids, times = [new_game(client, dice).id], []
    is_sqlite = server.database_url.startswith("sqlite")
    ladder = Ladder(client)
    ladder.start()
    for step in range(16):
        times.append(datetime.now(UTC))
        for _ in range(16):
            change_something(client, dice, ids)
        if step == 4:
            server.kill()
            server.start()
        if step == 10 and is_sqlite:
            onedie("backup", backup, database_url=server.database_url).check_returncode()
        if step == 11:
            server.stop()
            if is_sqlite:
                onedie("restore", backup, database_url=server.database_url).check_returncode()
            server.start()
        if step in (9, 13):
            with closing(Database(server.database_url)) as database:
                assert delete_idle(database, times[step - 3])
        for job in jobs:
            if (luck := dice.random()) < 0.3 or step == 15:
                job.catch_up()
                assert job.games == listed(client, job.filters), (step, job.filters)
            elif luck < 0.5:
                job.catch_up(most=dice.randint(1, 5))
        if step % 3 == 0:
            for follower in followers:
                eventually(follower.is_true, 40)
            eventually(ladder.equals_the_statistics, 40)
            time.sleep(1)
    assert ladder.wins.total() > 0
    ladder.stop()


@pytest.mark.parametrize("seed", [1, 2])
def test_through_edits_renames_forgetting_deletions_purges_and_restarts(
    database_url, tmp_path, seed
):
    dice, backup = random.Random(seed), tmp_path / "backup"

    async def main():
        async with AsyncClient(server.url, key=APP_KEY) as streams, asyncio.TaskGroup() as tasks:
            following = [tasks.create_task(each.follow(streams)) for each in followers]
            await asyncio.to_thread(play_and_compare, server, client, dice, followers, jobs, backup)
            for task in following:
                task.cancel()

    with (
        Server(database_url, command=SERVER_WITH_SHORT_OVERLAP) as server,
        Client(server.url, key=APP_KEY) as client,
    ):
        filters = [{}, {"status": "finished"}, *(random_filters(dice) for _ in range(10))]
        followers, jobs = ([Copy(client, each) for each in filters] for _ in range(2))
        asyncio.run(main())
    # Check that the random writes gave the copies something to get wrong.
    for copies in (followers, jobs):
        heard = sum((copy.heard for copy in copies), Counter())
        assert heard["dropped"] > 25 and heard["summary"] > 200, heard
    assert any(job.heard["reset"] for job in jobs)
