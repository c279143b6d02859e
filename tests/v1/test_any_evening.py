"""Any mix of rematches, seat changes, renames, merges, forgets and deletions, against a recount."""

import random
from collections import Counter
from dataclasses import dataclass
from itertools import count

import pytest

from tests.support.api import Table, ok
from tests.support.servers import everything_in


@dataclass(eq=False)
class Human:
    name: str
    id: str | None
    is_forgotten: bool = False

    @property
    def who(self):
        return {"player_id": self.id} if self.id else {"player": self.name}


@dataclass(eq=False)
class Played:
    table: Table
    seats: list[Human]
    winner: int


class Evening:
    """Does each thing through the API, and writes down who really sat where."""

    def __init__(self, api, seed):
        self.api, self.group, self.dice = api, api.group(), random.Random(seed)
        self.numbers, self.mark = count(), f"x{self.group.id[:6]}x"
        self.humans, self.series, self.gone = [self.new_human() for _ in range(6)], [], []

    def new_text(self):
        return f"{self.mark}{next(self.numbers)}x"

    def new_human(self):
        return Human(self.new_text(), self.dice.choice([None, self.new_text()]))

    @property
    def games(self):
        return [game for chain in self.series for game in chain]

    def fields(self, seats, table=None):
        names = table.names() if table else []
        return {
            "players": [names[n] if h.is_forgotten else h.name for n, h in enumerate(seats)],
            "player_ids": [None if human.is_forgotten else human.id for human in seats],
        }

    def play(self):
        seats = self.dice.sample(self.humans, self.dice.randint(2, 4))
        if self.series and self.dice.random() < 0.8:
            chain = self.dice.choice(self.series)
            table = chain[-1].table.next_game(**self.fields(seats))
        else:
            self.series.append(chain := [])
            usual = {"house_rules": {"rolls_per_player": 2}, "group": self.group.id}
            table = self.api.game("match", **self.fields(seats), **usual)
        winner = self.dice.randrange(len(seats))
        chain.append(Played(table.finish(winner), seats, winner))

    def change_seat(self):
        game, newcomer = self.dice.choice(self.games), Human(self.new_text(), self.new_text())
        if seats := [n for n, h in enumerate(game.seats) if h.id and not h.is_forgotten]:
            game.seats[self.dice.choice(seats)] = newcomer
            self.humans.append(newcomer)
            ok(game.table.update(**self.fields(game.seats, game.table)))

    def rename(self):
        human, name = self.dice.choice(self.humans), self.new_text()
        if self.dice.random() < 0.5:
            ok(self.group.to_player("rename", **human.who, name=name, erase_old=True))
            self.gone += [human.name] if human.id is None else []
            human.name = name
            return
        # The same through each of their series, starting from any of their games in it.
        human.name = name
        for chain in self.series:
            if theirs := [game for game in chain if human in game.seats]:
                game = self.dice.choice(theirs)
                names = self.fields(game.seats, game.table)["players"]
                ok(game.table.update(players=names, whole_series=True))

    def merge(self):
        one, other = self.dice.sample(self.humans, 2)
        if one.id or other.id or any({one, other} <= set(game.seats) for game in self.games):
            return
        assert ok(self.group.rename(one.name, other.name))["skipped"] == []
        self.humans.remove(one)
        for game in self.games:
            game.seats = [other if human is one else human for human in game.seats]

    def forget(self):
        human = self.humans.pop(self.dice.randrange(len(self.humans)))
        ok(self.group.to_player("forget", **human.who))
        human.is_forgotten = True
        self.gone += filter(None, [human.name, human.id])
        self.humans.append(self.new_human())

    def delete(self):
        chain = self.dice.choice(self.series)
        if len(chain) > 1:
            chain.pop(self.dice.randrange(len(chain))).table.call("DELETE").raise_for_status()

    def check(self):
        for chain in self.series:
            wins = Counter(game.seats[game.winner] for game in chain)
            for game, later in zip(chain, [*chain[1:], None], strict=True):
                stored, series = game.table.get(), game.table.get("/series")
                assert stored["rematch_id"] == (later and later.table.id)
                assert (series["games"], series["latest_id"]) == (len(chain), chain[-1].table.id)
                for human, id, found in zip(
                    game.seats, stored["player_ids"], series["players"], strict=True
                ):
                    if not human.is_forgotten:
                        assert (found["name"], id, found["wins"]) == (
                            human.name,
                            human.id,
                            wins[human],
                        )
        sat = Counter(human for game in self.games for human in game.seats)
        wins = Counter(game.seats[game.winner] for game in self.games)
        stats = self.group.get("/stats")["players"]
        assert {(p["player_id"], p["name"], p["games"], p["wins"]) for p in stats} == {
            (human.id, human.name, sat[human], wins[human])
            for human in sat
            if not human.is_forgotten
        }


@pytest.mark.parametrize("seed", range(8))
def test_each_standing_and_statistic_equals_a_recount_by_person(api, server, seed):
    evening = Evening(api, seed)
    actions = ["play"] * 5 + [
        "change_seat",
        "rename",
        "rename",
        "merge",
        "merge",
        "forget",
        "delete",
    ]
    for action in ["play", *evening.dice.choices(actions, k=40)]:
        if len(evening.humans) < 5:
            evening.humans.append(evening.new_human())
        getattr(evening, action)()
        if action != "play":
            evening.check()
    stored = everything_in(server.database_url)
    assert [text for text in evening.gone if text in stored] == []
