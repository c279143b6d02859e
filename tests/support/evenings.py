"""Random evenings of renames, swaps and ids that come and go, with a record of who is who.

An evening drives any `table` that has the methods of `tests.support.series.Series`. It never asks
the table who anybody is.
"""

import random
from dataclasses import dataclass, field
from itertools import count


@dataclass(eq=False)
class Human:
    # The name that they give when they join a game.
    name: str
    id: str
    has_had_id: bool = False
    # Every name and id that has been theirs. No two humans share any.
    values: set[str] = field(default_factory=set)


@dataclass
class Seat:
    human: Human
    name: str
    has_id: bool

    def __str__(self):
        return f"{self.name}:{self.human.id}" if self.has_id else self.name


class Evening:
    def __init__(self, seed, start, mark="v"):
        """`start` makes the table from the first game's players. Each value begins with `mark`."""
        self.dice, self._numbers, self._mark = random.Random(seed), count(), mark
        self.humans = []
        self.games = [[self.newcomer() for _ in range(self.dice.randint(2, 4))]]
        self.table = start(*map(str, self.games[0]))

    def play(self, actions):
        kinds = [self.rematch] * 3 + [self.rename, self.rename_everywhere, self.toggle_id] * 2
        kinds += [self.reorder, self.swap_names_by_mistake, self.lend_id_by_mistake]
        kinds += [self.replace, self.return_misspelt]
        for action in self.dice.choices(kinds, k=actions):
            action(self.dice.randrange(len(self.games)))
        return self

    def new_value(self, human=None):
        value = f"{self._mark}{next(self._numbers)}x"
        if human:
            human.values.add(value)
        return value

    def newcomer(self, has_id=False):
        self.humans.append(human := Human("", ""))
        human.name, human.id = self.new_value(human), self.new_value(human)
        human.has_had_id = has_id or self.dice.random() < 0.5
        return Seat(human, human.name, human.has_had_id)

    def seats_of(self, human):
        return [seat for game in self.games for seat in game if seat.human is human]

    def send(self, place, seats=None, **switches):
        self.table.patch(place, *map(str, seats or self.games[place]), **switches)

    def rematch(self, _):
        """Whoever has played may come back, under the name and id of their latest game."""
        known = [seats[-1] for human in self.humans if (seats := self.seats_of(human))]
        drawn = self.dice.sample([*known, None], min(len(known), self.dice.randint(2, 4)))
        seats = [Seat(s.human, s.name, s.has_id) if s else self.newcomer() for s in drawn]
        self.games.append(seats)
        self.table.rematch(*map(str, seats))

    def rename(self, place):
        seat = self.dice.choice(self.games[place])
        seat.name = self.new_value(seat.human)
        self.send(place, erase_old=self.dice.random() < 0.2)

    def rename_everywhere(self, place):
        human = self.dice.choice(self.games[place]).human
        who, name = self.way_to_ask_for(human), self.new_value(human)
        for seat in self.seats_of(human):
            seat.name = name
        if self.dice.random() < 0.5:
            self.send(place, whole_series=True)
        else:
            self.table.rename(name, erase_old=self.dice.random() < 0.2, **who)

    def toggle_id(self, place):
        seat = self.dice.choice(self.games[place])
        seat.has_id, seat.human.has_had_id = not seat.has_id, True
        self.send(place)

    def reorder(self, place):
        self.dice.shuffle(self.games[place])
        self.send(place)

    def swap_names_by_mistake(self, place):
        """Over unchanged ids, that renames the two. It is then put right."""
        seats = self.games[place]
        if seats[0].has_id:
            first, second, *others = seats
            swapped = [
                Seat(first.human, second.name, first.has_id),
                Seat(second.human, first.name, second.has_id),
            ]
            self.send(place, swapped + others)
            self.send(place)

    def lend_id_by_mistake(self, place):
        """Someone who has never had an id gets their neighbour's, and then gives it back."""
        owner, other, *rest = self.games[place]
        if owner.has_id and not other.human.has_had_id:
            self.table.patch(place, owner.name, f"{other.name}:{owner.human.id}", *map(str, rest))
            self.send(place)

    def replace(self, place):
        """Another id makes the seat someone else's."""
        seats = self.games[place]
        if seats[0].has_id:
            seats[0] = self.newcomer(has_id=True)
            self.send(place, erase_old=self.dice.random() < 0.3)

    def return_misspelt(self, _):
        """Someone comes back under a wrong name, which is then corrected. That merges the two."""
        guests = [
            seats[-1]
            for human in self.humans
            if (seats := self.seats_of(human)) and not any(seat.has_id for seat in seats)
        ]
        if guests:
            known = self.dice.choice(guests)
            seat = Seat(known.human, self.new_value(known.human), False)
            self.games.append([seat, self.newcomer()])
            self.table.rematch(*map(str, self.games[-1]))
            seat.name = known.name
            self.send(len(self.games) - 1, whole_series=(everywhere := self.dice.random() < 0.5))
            for other in self.seats_of(seat.human) if everywhere else ():
                other.name = seat.name

    def way_to_ask_for(self, human):
        """Any of the names under which they sit with no id, or their id if any seat has it."""
        ways = [
            {"player_id": human.id} if seat.has_id else {"player": seat.name}
            for seat in self.seats_of(human)
        ]
        return self.dice.choice(ways or [{"player_id": human.id}])

    def someone_to_forget(self, values):
        """Returns a human, and a request that means them. `values` are those that are stored."""
        human = self.dice.choice(self.humans)
        if human.id in values and self.dice.random() < 0.3:
            return human, {"player_id": human.id}
        return human, self.way_to_ask_for(human)

    def seats_without(self, human):
        """What the table's `seats()` should be once the human is forgotten."""
        return [" ".join("?" if s.human is human else str(s) for s in game) for game in self.games]
