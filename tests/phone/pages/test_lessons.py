"""Seeded lessons over several days, in which the board must always equal a plain recount."""

import itertools
import random
import re
import time
from collections import Counter
from dataclasses import dataclass
from datetime import timedelta

import pytest

from onedie.phone.views import board
from tests.phone.pages.test_board import download_of
from tests.support.api import Api, Table, ok, refused
from tests.support.clock import let_pass
from tests.support.servers import embedded

LINEUPS = [["Åse", "Bo"], ["Cy", "Di", "Eli"], ["Finn"]]
ACTIONS = {"roll": 9, "start": 1, "start twice": 1, "stop": 2, "resume": 3, "rematch": 2, "hand": 1}
# The games that an action is tried on, where that is not those in progress.
STATUSES = {"resume": ["ended"], "rematch": ["finished", "ended"]}
DAY_MILLISECONDS = 86_400_000


@dataclass
class Played:
    """What the teacher saw of one game."""

    table: Table
    state: dict
    # The day and the step of its latest roll, or else of its start.
    day: int
    step: int

    @property
    def names(self):
        return [player["name"] for player in self.state["players"]]

    def seat_of(self, turn):
        return (self.state["house_rules"]["first_seat"] + turn) % len(self.names)

    def scores(self):
        """Each name's points in Match, from the rolls alone."""
        values = [roll["value"] for roll in self.state["rolls"]]
        scores = dict.fromkeys(self.names, 0)
        for turn, (before, value) in enumerate(itertools.pairwise(values)):
            scores[self.names[self.seat_of(turn)]] += before == value
        return scores

    def people(self):
        """The names that a finished game counts for, which leaves out the computer's seats."""
        if self.state["status"] != "finished":
            return set()
        turns = enumerate(self.state["rolls"][1:])
        helped = {self.seat_of(turn) for turn, roll in turns if roll["source"] == "computer"}
        return {name for seat, name in enumerate(self.names) if seat not in helped}

    def winners(self):
        scores = self.scores()
        best = {name for name in scores if scores[name] == max(scores.values())}
        return best & self.people() if len(scores) > 1 else set()


def recount(games):
    latest = {
        frozenset(game.names): game
        for game in sorted(games, key=lambda game: game.step)
        if game.state["status"] != "ended" or len(game.state["rolls"]) > 1
    }
    wins = Counter(name for game in games for name in game.winners())
    played = Counter(name for game in games for name in game.people())
    rolled = [game for game in games if game.state["rolls"]]
    return {
        "cards": {game.table.id: (game.scores(), game.winners()) for game in latest.values()},
        "leaders": {name: (wins[name], played[name]) for name in played},
        "download": {
            game.table.id: ([roll["value"] for roll in game.state["rolls"]], game.winners())
            for game in rolled
        },
    }


def cards_in(html):
    cards = {}
    for id, card in re.findall(r'data-game="(\w+)"(.*?)</li>', html, re.S):
        lines = re.findall(r'class="line seat\d( won)?">.*?<span>(\w+)</span>.*?<b>(\d+)<', card)
        scores = {name: int(score) for _, name, score in lines}
        cards[id] = (scores, {name for star, name, _ in lines if star})
    return cards


def leaders_in(html):
    rows = re.findall(
        r'scope="row">.*?<span>(\w+)</span>.*?(?:<b>(\d+)</b>.*?)?(\d+)</td></tr>', html
    )
    return {name: (int(wins or 0), int(games)) for name, wins, games in rows}


def games_in(download):
    games = {}
    for row in download:
        values, winners = games.setdefault(row["Game"], ([], set()))
        values.append(int(row["Value"]))
        if row["Won"] == "1":
            winners.add(row["Player"])
    return games


class Class:
    """A group whose tables act at random, with their own keys."""

    def __init__(self, api, database_url, seed):
        self.api, self.database_url, self.random = api, database_url, random.Random(seed)
        self.group, self.games, self.day, self.steps = api.group(), [], 0, itertools.count()
        # A day's period runs from twelve hours before the real time to twelve hours after it.
        self.today_began = int(time.time() * 1000) - DAY_MILLISECONDS // 2
        self.done = Counter()

    def next_day(self):
        let_pass(self.database_url, self.group, timedelta(days=1))
        self.day += 1

    def act(self):
        """Lets one table try one thing, which may be refused. Returns the last reply."""
        [action] = self.random.choices(list(ACTIONS), list(ACTIONS.values()))
        wanted = STATUSES.get(action, ["in_progress"])
        fitting = [game for game in self.games if game.state["status"] in wanted]
        if not fitting:
            action = "start"
        if action.startswith("start"):
            reply = self.start(names := self.random.choice(LINEUPS))
            if action == "start twice":
                reply = self.start(names[::-1])
        else:
            reply = self.act_on(self.random.choice(fitting[-4:]), action)
        self.done[action] += reply.is_success
        return reply

    def start(self, names):
        rules = {"rolls_per_player": 2}
        reply = self.api.create("match", players=names, house_rules=rules, group=self.group.id)
        if reply.is_success:
            self.add(reply.json()["id"], reply.json()["keys"])
        return reply

    def act_on(self, game, action):
        table = game.table
        if action == "roll":
            reply = table.roll(self.random.choice([1, 2]))
            # Most tables go on, so that games get finished.
            while reply.is_success and self.random.random() < 0.6:
                if not table.roll(self.random.choice([1, 2])).is_success:
                    break
        elif action == "hand":
            reply = table.update(computer_seats=[] if game.state["computer_seats"] else [0])
        else:
            reply = {"stop": table.end, "resume": table.undo, "rematch": table.rematch}[action]()
        before, game.state = game.state, table.get()
        if len(game.state["rolls"]) > len(before["rolls"]):
            game.day, game.step = self.day, next(self.steps)
        if game.state["rematch_id"] != before["rematch_id"]:
            self.add(game.state["rematch_id"], table.keys)
        return reply

    def add(self, id, keys):
        table = Table(self.api, id, keys)
        self.games.append(Played(table, table.get(), self.day, next(self.steps)))

    def shown(self, **period):
        parts = ok(self.api.get(f"/phone/group/{self.group.id}/state", params=period))["board"]
        return {
            "cards": cards_in(parts["tables"]),
            "leaders": leaders_in(parts["leaders"]),
            "download": games_in(download_of(self.api, self.group, **period)),
        }

    def check(self):
        """Compares today, yesterday and all time with a recount, and returns what they show."""
        shown = [self.shown()]
        assert shown[-1] == recount(self.games)
        for days_ago in (0, 1):
            since = self.today_began - days_ago * DAY_MILLISECONDS
            shown.append(self.shown(since=since, until=since + DAY_MILLISECONDS))
            games = [game for game in self.games if game.day == self.day - days_ago]
            assert shown[-1] == recount(games), f"{days_ago} days ago"
        return shown

    def play(self, steps):
        for _ in range(steps):
            self.act()
            self.check()


@pytest.mark.parametrize("seed", [1, *(pytest.param(n, marks=pytest.mark.slow) for n in (2, 3))])
def test_the_board_equals_a_recount_after_each_step(database_url, monkeypatch, seed):
    monkeypatch.setattr(board, "_MIN_REST_SECONDS", 0)
    with embedded(database_url, rate_limits=False) as url, Api(url) as api:
        lessons = Class(api, database_url, seed)
        for _ in range(3):
            lessons.next_day()
            lessons.play(25)
        assert all(lessons.done[action] for action in ACTIONS), lessons.done
        assert any(game.winners() for game in lessons.games)

        ok(lessons.group.call("PATCH", {"open": False}))
        lessons.play(8)
        let_pass(database_url, lessons.group, timedelta(hours=1))
        final = lessons.check()
        for _ in range(15):
            assert not lessons.act().is_success
        for table in (game.table for game in lessons.games):
            for key in (table.host, *table.seats):
                refused(table.roll(1, key=key), 403, "forbidden")
                refused(table.undo(key=key), 403, "forbidden")
            for reply in (table.rewrite([]), table.end(), table.call("DELETE")):
                refused(reply, 403, "forbidden")
        assert lessons.check() == final
