"""People who come, go, return, change and are forgotten, against one plain recount."""

import random
from collections import Counter
from dataclasses import dataclass, field
from itertools import count

import pytest

from tests.support.api import Table, ok
from tests.support.node import call_each
from tests.support.pages import viewer
from tests.support.servers import everything_in


@dataclass(eq=False)
class Human:
    name: str
    id: str | None
    is_forgotten: bool = False
    gained_id: bool = False

    @property
    def who(self):
        return {"player_id": self.id} if self.id else {"player": self.name}


@dataclass(eq=False)
class Played:
    table: Table
    seats: list[Human]
    ids: list[str | None]
    winners: list[int]
    # The seats that are the computer's, and in which it has rolled.
    computers: list[int]

    def credits(self):
        """For each seat: whose it is, whether the computer played it, and its wins."""
        for seat, human in enumerate(self.seats):
            yield human, seat in self.computers, len(self.seats) > 1 and seat in self.winners


@dataclass(eq=False)
class Series:
    first: Table
    games: list[Played] = field(default_factory=list)
    owners: dict[str, Human] = field(default_factory=dict)


class Evening:
    """Does each thing through the API, and writes down who really sat where."""

    def __init__(self, api, seed):
        self.api, self.group, self.dice = api, api.group(), random.Random(seed)
        self.numbers, self.mark = count(), f"x{self.group.id[:6]}x"
        self.humans, self.series, self.gone = [self.new_human() for _ in range(6)], [], []
        # What the phone's twin is given, and what it should then give.
        self.twin_cases = []

    def new_text(self):
        return f"{self.mark}{next(self.numbers)}x"

    def new_human(self):
        return Human(self.new_text(), self.dice.choice([None, self.new_text()]))

    @property
    def games(self):
        return [game for series in self.series for game in series.games]

    def names_in(self, game):
        stored = game.table.names()
        return [stored[n] if h.is_forgotten else h.name for n, h in enumerate(game.seats)]

    def play(self, series=None, seats=None):
        drawn = self.dice.sample(self.humans, self.dice.choice([1, 2, 2, 3, 3, 4]))
        seats = seats or list({human.name: human for human in drawn}.values())
        ids = [human.id for human in seats]
        fields = {"players": [human.name for human in seats], "player_ids": ids}
        if series or (self.series and self.dice.random() < 0.8):
            series = series or self.dice.choice(self.series)
            table = series.games[-1].table.next_game(**fields, computer_seats=[])
        else:
            usual = {"house_rules": {"rolls_per_player": 2}, "group": self.group.id}
            table = self.api.game("match", **fields, **usual)
            self.series.append(series := Series(table))
        computers = self.dice.sample(range(len(seats)), len(seats) > 1 and self.dice.random() < 0.2)
        if computers:
            ok(table.roll(1), 201), ok(table.update(computer_seats=computers))
            while ok(table.roll(self.dice.randint(1, 2)), 201)["next"]:
                pass
        else:
            table.finish(self.dice.randrange(len(seats)))
        series.games.append(Played(table, seats, ids, table.get()["winners"], computers))
        for key, human in zip(ok(table.call("GET", "/keys"))["seats"], seats, strict=True):
            assert series.owners.setdefault(key, human) is human

    def gain_id(self):
        series = self.dice.choice(self.series)
        elsewhere = {h for game in self.games if game not in series.games for h in game.seats}
        for human in series.games[-1].seats:
            if not (human.id or human.is_forgotten or human in elsewhere):
                human.id, human.gained_id = self.new_text(), True
                return self.play(series, [human, self.add(self.new_human())])
        return None

    def add(self, human):
        self.humans.append(human)
        return human

    def share_name(self):
        if others := [human for human in self.humans if human.id and not human.gained_id]:
            self.add(Human(self.dice.choice(others).name, self.new_text()))

    def change_seat(self):
        game = self.dice.choice(self.games)
        if seats := [n for n, h in enumerate(game.seats) if game.ids[n] and not h.gained_id]:
            seat, newcomer = self.dice.choice(seats), Human(self.new_text(), self.new_text())
            game.seats[seat], game.ids[seat] = self.add(newcomer), newcomer.id
            ok(game.table.update(players=self.names_in(game), player_ids=game.ids))

    def rename(self):
        human, name = self.dice.choice(self.humans), self.new_text()
        if self.dice.random() < 0.5:
            ok(self.group.to_player("rename", **human.who, name=name, erase_old=True))
            self.gone += [human.name] if human.id is None else []
            human.name = name
            return
        # The same through each of their series, starting from any of their games in it.
        human.name = name
        for series in self.series:
            if theirs := [game for game in series.games if human in game.seats]:
                game = self.dice.choice(theirs)
                ok(game.table.update(players=self.names_in(game), whole_series=True))

    def merge(self):
        one, other = self.dice.sample(self.humans, 2)
        if one.id or other.id or any({one, other} <= set(game.seats) for game in self.games):
            return
        assert ok(self.group.rename(one.name, other.name))["skipped"] == []
        self.humans.remove(one)
        for series in self.series:
            series.owners = {key: other if h is one else h for key, h in series.owners.items()}
            for game in series.games:
                game.seats = [other if human is one else human for human in game.seats]

    def forget(self):
        human = self.humans.pop(self.dice.randrange(len(self.humans)))
        ok(self.group.to_player("forget", **human.who))
        human.is_forgotten = True
        is_shared = any(other.name == human.name for other in self.humans)
        self.gone += filter(None, [not is_shared and human.name, human.id])
        for game in self.games:
            game.ids = [
                None if h is human else id for h, id in zip(game.seats, game.ids, strict=True)
            ]

    def delete(self):
        games = self.dice.choice(self.series).games
        game = self.dice.choice(games)
        if len(games) > 1 and not any(human.gained_id for human in game.seats):
            games.remove(game)
            game.table.call("DELETE").raise_for_status()

    def check(self):
        for series in self.series:
            games = series.games
            # Someone who is in no game any more comes back as a new person, with a new key.
            left = {human for game in games for human in game.seats}
            series.owners = {key: h if h in left else None for key, h in series.owners.items()}
            for place in {len(games) - 1, self.dice.randrange(len(games))}:
                later = games[place + 1].table.id if games[place + 1 :] else None
                assert games[place].table.get()["rematch_id"] == later
                self.check_wins(series, games[place])
                self.check_keys(series, games[place])
        sat, wins = Counter(), Counter()
        for game in self.games:
            for id, (human, is_computer, has_won) in zip(game.ids, game.credits(), strict=True):
                if not human.is_forgotten and not is_computer:
                    sat[id, human.name] += 1
                    wins[id, human.name] += has_won
        stats = self.group.get("/stats")["players"]
        assert {(p["player_id"], p["name"], p["games"], p["wins"]) for p in stats} == {
            (*who, sat[who], wins[who]) for who in sat
        }

    def check_wins(self, series, game):
        wins = Counter()
        for human, is_computer, has_won in (c for each in series.games for c in each.credits()):
            if not human.is_forgotten:
                wins[human, is_computer] += has_won
        has_played = {human for human, is_computer in wins if not is_computer}
        seated = [wins.get((human, human not in has_played), 0) for human in game.seats]
        found = game.table.get("/series")
        assert (found["games"], found["latest_id"]) == (
            len(series.games),
            series.games[-1].table.id,
        )
        assert [(p["name"], p["wins"]) for p in found["players"]] == list(
            zip(self.names_in(game), seated, strict=True)
        )
        page = viewer(self.api, game.table, game.table.host, series.first)
        tallies = page["ledger"]["earlier"] + page["ledger"]["recent"]
        everyone = sorted((h.name, is_computer, n) for (h, is_computer), n in wins.items())
        self.twin_cases.append(([tallies, page["game"]], everyone))

    def check_keys(self, series, game):
        for key, human in series.owners.items():
            sits = human in game.seats and not human.is_forgotten
            role = viewer(self.api, game.table, key, series.first)["role"]
            assert role == (game.seats.index(human) if sits else None)


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 8))]
)
def test_each_standing_statistic_and_key_equals_a_recount_by_person(api, server, seed):
    evening = Evening(api, seed)
    actions = ["play"] * 6 + ["rename", "merge"] * 2
    actions += ["gain_id", "share_name", "change_seat", "forget", "delete"]
    for action in ["play", *evening.dice.choices(actions, k=35)]:
        if len(evening.humans) < 5:
            evening.add(evening.new_human())
        getattr(evening, action)()
        evening.check()
    calls, expected = zip(*evening.twin_cases, strict=True)
    for standing, everyone in zip(
        call_each("game/people", "standingIn", calls), expected, strict=True
    ):
        known = [each for each in standing["wins"] if each["number"] != -1]
        assert sorted((p["name"], p["isComputer"], p["wins"]) for p in known) == everyone
    stored = everything_in(server.database_url)
    assert [text for text in evening.gone if text in stored] == []
