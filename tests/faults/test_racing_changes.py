"""Every pair of operations on people or keys, sent at once to two processes with one database.

The outcome must be what a server gives for the two in one order or the other. That server does
each in a single commit, however long the series is.
"""

import random
import re
import time
from contextlib import closing
from datetime import UTC, datetime
from functools import partial
from itertools import combinations

import pytest
from sqlalchemy import select, update

from onedie.concurrency import Throttle
from onedie.games.access.callers import AppKeys, find_caller
from onedie.games.people import players, series_changes
from onedie.storage.connections.database import Database
from onedie.storage.operating.purging import delete_idle
from onedie.storage.schema import rows
from onedie.storage.schema.tables import GAMES, SERIES, WHOLE_GAME, WRITES
from tests.support.api import Api, all_at_once, ok
from tests.support.long_series import with_rematches
from tests.support.servers import APP_KEY, Server, embedded

pytestmark = pytest.mark.slow

LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)
ONCE = "an idempotency key that is long enough"
EVERYWHERE = {"whole_series": True, "once": "k"}


class Series:
    """Ann, whose id is u1, plays Ema at first, then Bo, and at last Emma.

    In a long series Ema and Emma each play more games than fit in one commit. The last has been
    ended, and the first is idle.
    """

    def __init__(self, api, database, length):
        self.database, self.group = database, api.group(key=APP_KEY)
        table = {"players": ["Ann", "Ema"], "player_ids": ["u1", None], "metadata": {"round": "1"}}
        first = api.game(**table, group=self.group.id, key=APP_KEY)
        each = min(length // 3, 22)
        lineups = [["Ann", "Ema"]] * (each - 1) + [["Ann", "Bo"]]
        lineups += [["Di", "Bo"]] * (length - 2 * each - 1) + [["Ann", "Emma"]] * each
        games = with_rematches(database, first, lineups)
        self.first, self.middle, self.last = games[0], games[each], games[-1]
        ok(self.last.update(player_ids=["u1", None])), ok(self.last.end())
        self.keys = [first.host, *first.seats, *self.last.get("/keys")["seats"]]
        with database.writing() as connection:
            connection.execute(
                update(GAMES).where(GAMES.c.id == first.id).values(updated_at=LONG_AGO)
            )
            # As after an undo, so that it can take a latecomer.
            play = connection.scalar(select(GAMES.c.play).where(GAMES.c.id == self.middle.id))
            del play["ended_by"]
            connection.execute(update(GAMES).where(GAMES.c.id == self.middle.id).values(play=play))

    def to_player(self, api, action, **body):
        return api.call("POST", f"/players/{action}", {"group": self.group.id, **body}, key=APP_KEY)

    def purge(self, _):
        delete_idle(self.database, LONG_AGO.replace(year=2021))


def on(game, method, **body):
    return lambda series, api: getattr(getattr(series, game).through(api), method)(**body)


OPERATIONS = {
    "rename in the series": on("last", "update", players=["Anne", "Emma"], **EVERYWHERE),
    "erase in the series": on(
        "first", "update", players=["X", "Ema"], erase_old=True, **EVERYWHERE
    ),
    "metadata in the series": on("last", "update", metadata={"class": "7"}, whole_series=True),
    "metadata": on("last", "update", metadata={"round": "2"}),
    "swap": on("last", "update", players=["Emma", "Ann"], player_ids=[None, "u1"]),
    "merge by update": on("last", "update", players=["Ann", "Ema"]),
    "rename by id": partial(Series.to_player, action="rename", player_id="u1", name="Nan"),
    "merge by rename": partial(Series.to_player, action="rename", player="Emma", name="Ema"),
    "forget by id": partial(Series.to_player, action="forget", player_id="u1"),
    "forget by name": partial(Series.to_player, action="forget", player="Ema"),
    "rematch": on("last", "rematch"),
    "rematch with others": on("last", "rematch", players=["Ema", "Ann"]),
    "add a player": on("middle", "add_player", name="Ema"),
    "show keys": lambda series, api: series.first.through(api).call("GET", "/keys"),
    "issue keys": on("first", "issue_keys", once=ONCE),
    "revoke keys": lambda series, api: series.middle.through(api).call(
        "DELETE", "/keys", key=APP_KEY
    ),
    "delete": lambda series, api: series.last.through(api).call("DELETE"),
    "purge": Series.purge,
}


def until_answered(name, series, api):
    """Returns the reply's status, how many games it says have changed, and the keys in it."""
    for _ in range(400):
        if (reply := OPERATIONS[name](series, api)) is None:
            return None, None, []
        if reply.status_code != 503:
            body = reply.json() if reply.content else {}
            keys = [body["host"], *body["seats"]] if "host" in body else []
            return reply.status_code, body.get("games"), keys
        assert int(reply.headers["retry-after"]) > 0
        time.sleep(0.05)
    pytest.fail(f"{name} got nothing but 503")


def outcome(series, replies):
    """All that can be told of the series and the replies, less what is drawn at random."""
    with series.database.reader.connect() as connection:
        is_its = GAMES.c.series_id == series.first.id
        found = connection.execute(select(*WHOLE_GAME).where(is_its).order_by(GAMES.c.created_at))
        games = list(map(rows.game_from_row, found))
        entries = connection.execute(select(WRITES).join(GAMES).where(is_its)).all()
        assert (
            connection.scalar(select(SERIES.c.claim).where(SERIES.c.id == series.first.id)) is None
        )
    in_history = {game.id: set() for game in games}
    for entry in entries:
        change = entry.change
        in_history[entry.game_id].update(
            map(plain, change.get("players") or change.get("setup", {}).get("players", ())),
            change.get("player_ids", ()),
            change.get("metadata", {}).items(),
        )
    keys = series.keys + [key for _, _, shown in replies for key in shown]
    credentials, numbers = list(map(AppKeys({}).credentials, keys)), {}
    return [reply[:2] for reply in replies], [
        {
            "people": [
                (numbers.setdefault(person.number, len(numbers)), person.id, plain(person.name))
                for person in game.people
            ],
            "metadata": game.metadata,
            "version": game.version,
            "history": in_history[game.id],
            "opened by": [
                (caller := find_caller(game, each)) and caller.author for each in credentials
            ],
        }
        for game in games
    ]


def plain(name):
    return re.sub(r"^\?[0-9]{4}$", "?", name)


@pytest.fixture
def in_order(sqlite_url, monkeypatch):
    """Returns a function that runs a pair of operations in the order of the given indexes."""
    for module in (players, series_changes):
        monkeypatch.setattr(module, "MAX_SHORT_SERIES", 1000)
    monkeypatch.setattr(Throttle, "_LONGEST_REST_SECONDS", 0)

    def run(pair, order, length):
        series = Series(api, database, length)
        replies = {index: until_answered(pair[index], series, api) for index in order}
        return outcome(series, [replies[0], replies[1]])

    with (
        embedded(sqlite_url, app_keys=f"tests:{APP_KEY}", rate_limits=False) as url,
        Api(url) as api,
        closing(Database(sqlite_url)) as database,
    ):
        yield run


@pytest.mark.parametrize("length", [3, 120])
def test_each_pair_ends_as_it_would_in_one_order_or_the_other(database_url, in_order, length):
    def send(index):
        time.sleep(delay if index == late else 0)
        return until_answered(pair[index], series, doors[index])

    dice = random.Random(length)
    with (
        Server(database_url) as one,
        Server(database_url) as other,
        Api(one.url) as first_door,
        Api(other.url) as second_door,
        closing(Database(database_url)) as database,
    ):
        doors = (first_door, second_door)
        for pair in combinations(OPERATIONS, 2):
            series = Series(first_door, database, length)
            # The later one arrives with the earlier, while it plans, or between its steps.
            late, delay = dice.randrange(2), dice.choice([0, dice.random() * length / 1000])
            raced = outcome(series, all_at_once(send, (0, 1)))
            likely = in_order(pair, (1 - late, late), length)
            # Or the operation might be refused in any case, and test nothing.
            assert likely[0][1 - late][0] in (None, 200, 201, 204), pair
            assert raced == likely or raced == in_order(pair, (late, 1 - late), length), pair
        assert "Traceback" not in one.log + other.log
