"""Matches arriving players to the people who have already played in a series.

Each person has a number that identifies them within the series, which is stored when they are
seated. static/game/people.js repeats the matching by name on the phone.
"""

import asyncio
import secrets
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from onedie.games.access.callers import authenticate
from onedie.games.queries import get
from onedie.games.service import GameService
from onedie.games.writes import WriteRequest
from onedie.rules.names import loose_name_key, name_key
from onedie.rules.terms import MAX_PLAYERS
from onedie.storage.queries.series_games import Extras
from onedie.storage.records import FORGOTTEN, Person, Seating, StoredGame

# A player who is about to be seated, as (id or None, name).
Arrival = tuple[str | None, str]


# The ways in which a player can match a known person, the surest first.
_BY_ID, _BY_NAME, _BY_EARLIER_NAME = range(3)


class _Match(NamedTuple):
    """A known person whom the player arriving in `seat` may be."""

    rank: int
    seat: int
    person: Person
    # True if the names are only nearly equal, as D'Arcy and D’Arcy are. Within one `rank`, an exact
    # match wins.
    is_loose: bool = False


def new_number() -> int:
    """Return a random person number for a newcomer, so that no number or seat key is reused."""
    return MAX_PLAYERS + secrets.randbits(40)


class Roster:
    """An index of the people who have played in a series, by id, or by name if they have no id.

    `seatings` has one Seating for each game, oldest first.
    """

    def __init__(self, seatings: Iterable[Seating] = ()) -> None:
        # Maps each person's number to the last id that they have had.
        self.ids: dict[int, str] = {}
        self._latest: dict[int, Person] = {}
        self._by_id: dict[str, list[Person]] = {}
        self._by_name: dict[str, list[Person]] = {}
        self._together: set[tuple[int, int]] = set()
        for seating in seatings:
            people = [person for person in seating if person.number != FORGOTTEN]
            self._together.update(permutations([person.number for person in people], 2))
            for person in people:
                self._latest[person.number] = person
                if person.id is None:
                    self._by_name.setdefault(loose_name_key(person.name), []).append(person)
                else:
                    self._by_id.setdefault(person.id, []).append(person)
                    self.ids[person.number] = person.id

    def with_id(self, id: str | None) -> Iterator[Person]:
        """Yield the seats that have this id in the series' games, from the latest game back."""
        return reversed(self._by_id.get(id or "", []))

    def with_name(self, name: str) -> Iterator[Person]:
        """Yield the seats that have this name in the series' games, from the latest game back.

        Names are compared by `loose_name_key`. People who have an id are left out.
        """
        found = reversed(self._by_name.get(loose_name_key(name), []))
        return (person for person in found if self._latest[person.number].id is None)

    def to_merge(self, person: Person, present: Collection[int] = ()) -> int | None:
        """Return the number of another person in the series whom `person` is to be merged with.

        That is someone who has `person`'s id, or else has the same name and no id. Returns None if
        there is nobody. People in `present`, and those who have played against `person`, do not
        count.
        """
        by_name = (p for p in self.with_name(person.name) if self.may_be(p, person.id))
        for other in (*self.with_id(person.id), *by_name):
            is_apart = other.number in present or (person.number, other.number) in self._together
            if other.number != person.number and not is_apart:
                return other.number
        return None

    def may_be(self, person: Person, id: str | None) -> bool:
        """Return whether a player with this id can be `person`.

        Returns False only if `id` is given, and the person has or last had a different id.
        """
        return id is None or (person.id or self.ids.get(person.number)) in (None, id)


async def roster_for(games: GameService, call: WriteRequest) -> Roster:
    """Return the roster of the game's series, for a form that a host fills in.

    It is empty for a seat key. A write must not rely on it, since it is read with no lock.
    """
    game = await get(games, call.game_id)
    if authenticate(game, await games.credentials(call.key)).seat is not None:
        return Roster()
    series = await games.store.series_games(game.series_id, Extras())
    return await asyncio.to_thread(Roster, [each.people for each in series])


def match_players(
    arrivals: Sequence[Arrival], before: Seating, roster: Roster, taken: Collection[int] = ()
) -> list[Person | None]:
    """Identify each arriving player as a known person, or as None if they are new.

    A match by id comes first. Next is a match by name among the people in `before`, and then one by
    name among the roster's people with no id. A name does not match if the ids conflict.

    Each person is matched at most once. People whose numbers are in `taken` are never matched.
    """
    sitting = [person for person in before if person.number != FORGOTTEN]
    matches = []
    for seat, (id, name) in enumerate(arrivals):
        with_id = [person for person in sitting if id and person.id == id]
        for person in (*with_id, *roster.with_id(id)):
            matches.append(_Match(_BY_ID, seat, person))
        key = loose_name_key(name)
        with_name = [person for person in sitting if loose_name_key(person.name) == key]
        for rank, people in ((_BY_NAME, with_name), (_BY_EARLIER_NAME, roster.with_name(name))):
            for person in people:
                if roster.may_be(person, id):
                    is_loose = name_key(person.name) != name_key(name)
                    matches.append(_Match(rank, seat, person, is_loose))

    found: list[Person | None] = [None] * len(arrivals)
    used = set(taken)
    for match in sorted(matches, key=lambda match: (match.rank, match.is_loose)):
        if found[match.seat] is None and match.person.number not in used:
            found[match.seat] = match.person
            used.add(match.person.number)
    return found


def changes_people(
    game: StoredGame, names: Sequence[str] | None, ids: Sequence[str | None] | None
) -> bool:
    """Return whether these names or ids differ from the game's. None stands for the game's own."""
    own_names = game.position.setup.players
    has_new_names = tuple(names or own_names) != own_names
    has_new_ids = tuple(ids or game.player_ids) != game.player_ids
    return has_new_names or has_new_ids


def number_of(person: Person | None) -> int:
    """Return the person's number, or a new number if `person` is None."""
    return new_number() if person is None else person.number
