"""Who in one game of a series is who in another. static/game/people.js is its twin."""

import secrets
from collections.abc import Callable, Collection, Iterable, Sequence

from onedie.rules.names import likeness, loose_likeness
from onedie.rules.terms import MAX_PLAYERS
from onedie.storage.records import FORGOTTEN, Person, Seating

# For each of some people, their seat in one game, or None if they did not sit in it.
Seats = list[int | None]


def new_number() -> int:
    """For a newcomer. It is drawn, so that no other game of the series need be read."""
    return MAX_PLAYERS + secrets.randbits(40)


def have_different_ids(one: Person, other: Person) -> bool:
    return None not in (one.id, other.id) and one.id != other.id


def seat_finder(people: Seating, seatings: Iterable[Seating]) -> Callable[[Seating], Seats]:
    """A function that finds these people in any game of the series that has these seatings.

    Whoever has left and come back has two numbers, and is known by both.
    """
    seatings = {people, *seatings}
    own = [{person.number} for person in people]
    found: list[set[int]] = [set() for _ in people]
    others: list[set[int]] = [set() for _ in people]
    for there in seatings:
        present = {other.number for other in there}
        for place, seat in enumerate(_match(people, own, there)):
            if seat is not None:
                found[place].add(there[seat].number)
            if people[place].number in present:
                others[place] |= present
    numbers = [own[place] | (found[place] - others[place]) for place in range(len(people))]
    return lambda there: _match(people, numbers, there)


def seats_before(names: Sequence[str], ids: Sequence[str | None], before: Seating) -> Seats:
    """Where the people of a rematch sat in the game before: by their ids, or else their names."""
    people = tuple(Person(FORGOTTEN, id, name) for id, name in zip(ids, names, strict=True))
    return _match(people, [()] * len(people), before, is_rematch=True)


def _match(
    people: Seating, numbers: Sequence[Collection[int]], there: Seating, *, is_rematch: bool = False
) -> Seats:
    def likelihood(place: int, other: Person) -> int:
        person = people[place]
        if person.id is not None and other.id is not None:
            return 4 if person.id == other.id else 0
        if other.number != FORGOTTEN and other.number in numbers[place]:
            return 3
        if not is_rematch and person.id != other.id:
            return 0
        names = (person.name, other.name)
        return sum(len(set(map(like, names))) == 1 for like in (likeness, loose_likeness))

    pairs = [
        (-level, place, seat)
        for place in range(len(people))
        for seat, other in enumerate(there)
        if (level := likelihood(place, other))
    ]
    seats: Seats = [None] * len(people)
    for _, place, seat in sorted(pairs):
        if seats[place] is None and seat not in seats:
            seats[place] = seat
    return seats
