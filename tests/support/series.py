"""A series held in plain lists, which the planners can be run on with no server or database."""

from datetime import UTC, datetime, timedelta
from itertools import count

from onedie.games.people.matching import Roster, match_players, number_of
from onedie.games.people.patch_planner import plan_patch
from onedie.games.people.plans import history_after, metadata_after, seating_after
from onedie.games.people.player_planner import Who, plan_forgetting, plan_renaming
from onedie.games.people.reseating import Update
from onedie.storage.queries.series_games import PastSeating, SeriesGame
from onedie.storage.records import FORGOTTEN, Person


def arrival(text):
    """Reads "Ann" as a name with no id, and "Ann:u1" as a name with an id."""
    name, _, id = text.partition(":")
    return id or None, name


def text_of(person):
    """The reverse of `arrival`. Every placeholder is a plain "?"."""
    name = "?" if person.name.startswith("?") else person.name
    return f"{name}:{person.id}" if person.id else name


class Series:
    def __init__(self, *players, metadata=None):
        self._ticks = count()
        self.games = []
        # The numbers of the people whose seat keys work.
        self.keys = set()
        self.add([Person(seat, *arrival(text)) for seat, text in enumerate(players)], metadata)

    def now(self):
        return datetime(2026, 1, 1, tzinfo=UTC) + timedelta(minutes=next(self._ticks))

    def add(self, people, metadata=None):
        at, people = self.now(), tuple(people)
        history = [PastSeating(at, people)]
        self.games.append(SeriesGame(f"game {at:%d%H%M}", at, people, 0, metadata or {}, history))
        self.keys |= {person.number for person in people} - {FORGOTTEN}

    def rematch(self, *players):
        last = self.games[-1]
        people = last.people
        if players:
            arrivals = list(map(arrival, players))
            found = match_players(arrivals, last.people, Roster(game.people for game in self.games))
            people = [Person(number_of(p), *each) for p, each in zip(found, arrivals, strict=True)]
        self.add(people, last.metadata)
        return self

    def patch(self, place, *players, **fields):
        """With `players`, it sends both the names and the ids."""
        if players:
            fields["player_ids"], fields["players"] = zip(*map(arrival, players), strict=True)
        plan, patch = plan_patch(self.games[place].id, Update(**fields), self.games)
        self._write(place, patch.erasing, patch.people)
        self.keys |= {person.number for person in patch.people} - {FORGOTTEN}
        return self.apply(plan)

    def forget(self, **who):
        return self.apply(plan_forgetting(Who(**who), self.games))

    def rename(self, name, erase_old=False, **who):
        return self.apply(plan_renaming(Who(**who), name, self.games, erase_old=erase_old))

    def apply(self, plan):
        """Applies the plan twice, as after an interruption. The second time must change nothing."""
        states = []
        for _ in range(2):
            for place, game in enumerate(self.games):
                if people := seating_after(plan, game):
                    self._write(place, plan, people)
            states.append(list(self.games))
        assert states[0] == states[1]
        self.keys -= {old for old, new in plan.new_numbers.items() if new == FORGOTTEN}
        return self

    def _write(self, place, plan, people):
        game = self.games[place]
        erased = zip(game.history, history_after(plan, game, people), strict=True)
        history = [PastSeating(past.at, seating) for past, seating in erased]
        if people != game.people:
            history.append(PastSeating(self.now(), people))
        # Or replaying the history would give another game.
        assert [person[1:] for person in history[-1].people] == [person[1:] for person in people]
        metadata = metadata_after(plan, game.metadata)
        self.games[place] = game._replace(people=people, history=history, metadata=metadata)

    def seats(self):
        """Each game's seats, as in "Ann:u1 Bo"."""
        return [" ".join(map(text_of, game.people)) for game in self.games]

    def history(self, place):
        return [" ".join(map(text_of, past.people)) for past in self.games[place].history]

    def numbers(self, place):
        return [person.number for person in self.games[place].people]

    def values(self):
        """Every name and id in any game or history, apart from the placeholders."""
        people = (p for game in self.games for past in game.history for p in past.people)
        values = {value for person in people for value in (person.id, person.name)}
        return {value for value in values if value and not value.startswith("?")}
