"""Overwriting names and ids in a game's log, for good."""

from collections.abc import Sequence

from onedie.games.people.matching import have_different_ids
from onedie.storage import Change, LogEntry
from onedie.storage.records import Seating


def stays_in(seatings: Sequence[Seating], seat: int) -> list[list[int]]:
    """The places in `seatings` at which this seat is taken, in a run for each person in turn."""
    stays: list[list[int]] = []
    last = None
    for place, seating in enumerate(seatings):
        if seat < len(seating):
            person = seating[seat]
            if not last or last.number != person.number or have_different_ids(last, person):
                stays.append([])
            stays[-1].append(place)
            last = person
    return stays


def changes_with(log: Sequence[LogEntry], seatings: Sequence[Seating]) -> list[Change]:
    """Each entry's change, with the names and ids of its seating in the place of those it has."""
    changes = []
    for entry, people in zip(log, seatings, strict=True):
        change, names = entry.change, tuple(person.name for person in people)
        changes.append(
            change._replace(
                setup=change.setup and change.setup._replace(players=names),
                players=change.players and names,
                player_ids=change.player_ids and tuple(person.id for person in people),
            )
        )
    return changes
