"""Follows each person of a series through its games and their histories.

A game stores the number of each of its people, so it is certain who sits there now. The numbers in
its history can be out of date. A merge gives someone another person's number, and migrations 0003
and 0004 gave new numbers to the people of older databases. Neither rewrote the histories.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import count
from typing import NamedTuple

from onedie.rules.names import loose_name_key
from onedie.storage.queries.series_games import SeriesGame
from onedie.storage.records import FORGOTTEN, Person, Seating

_END_OF_TIME = datetime.max.replace(tzinfo=UTC)


class LastSeen(NamedTuple):
    """When someone last had a certain id and name. A later time compares as greater."""

    # When a write replaced that id or name, or datetime.max if a game still has both.
    until: datetime
    # The game's index in its series, which breaks ties.
    game: int


@dataclass(eq=False)
class Member:
    """One person of a series, with every id and name that they have had in it."""

    # The person's number. Someone who is in a history but in no game's seats gets a made-up
    # negative number, from -2 down.
    number: int
    # Each id and name under which a game seats them now. It is an ordered set, the latest last.
    seated_as: dict[Person, None] = field(default_factory=dict)
    # Each id and name that they have in any game or history, and when they last had it.
    appearances: dict[Person, LastSeen] = field(default_factory=dict)

    @property
    def latest(self) -> Person:
        """The person's seat in their latest game, or else their last appearance in a history."""
        if self.seated_as:
            return next(reversed(self.seated_as))
        return max(self.appearances, key=self.appearances.__getitem__)._replace(number=self.number)

    def add_appearance(self, person: Person, seen: LastSeen) -> None:
        self.appearances[person] = max(seen, self.appearances.get(person, seen))


class _Appearance(NamedTuple):
    person: Person
    seen: LastSeen


# A stay is one person's unbroken time in one game. It lists their appearances, latest first.
_Stay = list[_Appearance]


def members_of(series: Sequence[SeriesGame]) -> dict[int, Member]:
    """Return everyone whom the series' games or histories name, by number."""
    members = _seated_members(series)
    seated = {person: member for member in members.values() for person in member.seated_as}

    def add(stay: _Stay, member: Member) -> None:
        for person, seen in stay:
            # An entry that is identical to a present seat belongs to that seat's person, and not to
            # `member`. Erasures match by value, so erasing `member` would otherwise hit both
            # people.
            seated.get(person, member).add_appearance(person, seen)

    tracer = _Tracer(set(members), is_migrated=any(map(_is_migrated, series)))
    ended_stays: list[_Stay] = []
    for place, game in enumerate(series):
        present, ended = tracer.stays_in(game, place)
        for person, stay in zip(game.people, present, strict=True):
            if person.number == FORGOTTEN:
                ended.append(stay)
            else:
                add(stay, members[person.number])
        ended_stays += filter(None, map(_without_placeholder, ended))

    for stay, owner in _owners_of(ended_stays, list(members.values()), tracer):
        add(stay, members.setdefault(owner.number, owner))
    return members


def _owners_of(
    stays: list[_Stay], members: Sequence[Member], tracer: "_Tracer"
) -> Iterator[tuple[_Stay, Member]]:
    """Yield each stay with the member whom it belongs to, creating a new member if none fits.

    A stay is the history of one person's time in one game. These are the stays that have ended,
    because the person was replaced or forgotten.
    """
    owners: dict[object, Member] = {}
    for member in members:
        owners |= dict.fromkeys(map(tracer.identity_of, member.seated_as), member)
    for member in members:
        for person in member.appearances:
            owners.setdefault(tracer.identity_of(person), member)

    def owner_of(stay: _Stay) -> Member | None:
        return owners.get(tracer.identity_of(stay[0].person))

    def learn(stay: _Stay, owner: Member) -> tuple[_Stay, Member]:
        for person, _ in stay:
            owners.setdefault(tracer.identity_of(person), owner)
        return stay, owner

    # Loop, since finding the owner of one stay can identify the owner of another. That happens if A
    # was merged into B, and B into C.
    while known := [(stay, owner) for stay in stays if (owner := owner_of(stay))]:
        stays = [stay for stay in stays if not owner_of(stay)]
        yield from (learn(stay, owner) for stay, owner in known)
    unused_numbers = count(FORGOTTEN - 1, -1)
    for stay in stays:
        yield learn(stay, owner_of(stay) or Member(next(unused_numbers)))


def _seated_members(series: Sequence[SeriesGame]) -> dict[int, Member]:
    members: dict[int, Member] = {}
    for place, game in enumerate(series):
        for person in game.people:
            if person.number != FORGOTTEN:
                member = members.setdefault(person.number, Member(person.number))
                member.seated_as.pop(person, None)
                member.seated_as[person] = None
                member.add_appearance(person, LastSeen(_END_OF_TIME, place))
    return members


def _is_migrated(game: SeriesGame) -> bool:
    """Return whether a migration has changed the game's person numbers, but not its history's."""
    logged = game.history[-1].people if game.history else game.people
    return [person.number for person in logged] != [person.number for person in game.people]


def _without_placeholder(stay: _Stay) -> _Stay:
    """Return one person's entries in a game's history, without a forgotten seat's placeholder.

    If the latest entry is a forgotten seat, with a name like "?4821", the entries with that name
    are dropped. Otherwise nothing is.
    """
    latest = stay[0].person
    if latest.number != FORGOTTEN:
        return stay
    return [each for each in stay if not _looks_the_same(each.person, latest)]


class _Tracer(NamedTuple):
    """Decides which appearances in one series' histories are of the same person."""

    # The person numbers of everyone who now has a seat in any game of the series.
    numbers_in_use: Collection[int]
    # True if a migration has renumbered the series, so that its histories' numbers are unreliable.
    is_migrated: bool

    def stays_in(self, game: SeriesGame, place: int) -> tuple[list[_Stay], list[_Stay]]:
        """Split the game's history into stays, each of which is one person's time in the game.

        Returns one stay for each present seat, and the stays of the people who have left the game.
        `place` is the game's index in its series.
        """
        later = game.people
        until = _END_OF_TIME
        present = [[_Appearance(person, LastSeen(until, place))] for person in later]
        ended: list[_Stay] = []
        later_stays = present
        for written_at, earlier in reversed(game.history):
            if earlier != later:
                moves = self._seats_afterwards(earlier, later)
                earlier_stays = []
                for seat, person in enumerate(earlier):
                    appearance = _Appearance(person, LastSeen(until, place))
                    if seat in moves:
                        stay = later_stays[moves[seat]]
                        stay.append(appearance)
                    else:
                        stay = [appearance]
                        ended.append(stay)
                    earlier_stays.append(stay)
                later_stays = earlier_stays
            later = earlier
            until = written_at
        return present, ended

    def identity_of(self, person: Person) -> object:
        """Return a value by which the person can be recognised in another game's history.

        That is their number. In a migrated series it is their id, or their name if they have none.
        """
        if not self.is_migrated:
            return person.number
        return ("id", person.id) if person.id else ("name", loose_name_key(person.name))

    def _seats_afterwards(self, earlier: Seating, later: Seating) -> dict[int, int]:
        """For each person who stays in the game, map their old seat to their new one."""
        same_seats = [(seat, seat) for seat in range(min(len(earlier), len(later)))]
        any_seats = [(old, new) for old in range(len(earlier)) for new in range(len(later))]
        by_number = (any_seats, self._has_same_number)
        by_looks = (same_seats, _looks_the_same)
        surest_first = [by_looks, by_number] if self.is_migrated else [by_number, by_looks]
        moves: dict[int, int] = {}
        for pairs, is_same in (*surest_first, (same_seats, self._was_merged)):
            for old, new in pairs:
                is_unmatched = old not in moves and new not in moves.values()
                if is_unmatched and is_same(earlier[old], later[new]):
                    moves[old] = new
        return moves

    def _has_same_number(self, was: Person, now: Person) -> bool:
        if was.number != now.number or was.number == FORGOTTEN:
            return False
        # In a migrated series, an entry's number may be just its seat's index. So if the two
        # entries have different names and two different ids, they are different people.
        return not (self.is_migrated and _ids_conflict(was, now) and was.name != now.name)

    def _was_merged(self, was: Person, now: Person) -> bool:
        """Return whether two entries are one person, whose number has been changed by a merge.

        It is true if the earlier number is no longer in use, the ids do not conflict, and the
        entries have the same id or nearly the same name, such as "emma" and "Emma".
        """
        if was.number in self.numbers_in_use or _ids_conflict(was, now):
            return False
        has_same_id = was.id is not None and was.id == now.id
        return has_same_id or loose_name_key(was.name) == loose_name_key(now.name)


def _looks_the_same(one: Person, other: Person) -> bool:
    return (one.id, one.name) == (other.id, other.name)


def _ids_conflict(one: Person, other: Person) -> bool:
    return None not in (one.id, other.id) and one.id != other.id
