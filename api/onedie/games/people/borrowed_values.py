"""Erases a person's names and ids where someone else once had them by mistake.

Say that Ann's and Bo's names were entered the wrong way round, and then corrected. To erase Ann,
"Ann" must also go from the history of Bo's seat. Bo stays, and that entry gets his own name.
"""

from collections.abc import Collection, Iterable, Iterator

from onedie.games.people.members import LastSeen, Member
from onedie.games.people.plans import NOBODY, Erasure, Field
from onedie.rules.names import loose_name_key
from onedie.storage.records import Person


def erase_from_others(
    owners: Collection[Member],
    everyone: Iterable[Member],
    field: Field,
    spared: Collection[str] = (),
) -> Iterator[Erasure]:
    """Yield the erasures that remove some people's names or ids from everyone else's history.

    `owners` are the people being erased, and `field` is "name" or "id".

    Three things are left alone: a value that someone else has had more recently than the owners,
    the history of a person who still has that value, and the names in `spared`.
    """
    others = [member for member in everyone if member not in owners]
    by_others = _last_seen(others, field)
    theirs = {
        value
        for value, seen in _last_seen(owners, field).items()
        if value not in by_others or by_others[value].until <= seen.until
    }
    theirs -= {None, *map(loose_name_key, spared)}
    for member in others:
        for person in member.appearances:
            if _value(person, field) in theirs and not still_has(member, person, field):
                yield correction(member, person, field)


def still_has(member: Member, person: Person, field: Field) -> bool:
    """Return whether some game still seats the member with the name, or the id, of `person`."""
    return any(_value(seat, field) == _value(person, field) for seat in member.seated_as)


def correction(member: Member, person: Person, field: Field) -> Erasure:
    """Return the erasure that overwrites an old name or id of the member with the present one.

    `person` is the old entry in the history, and `field` is "name" or "id". If no game seats the
    member any more, the name becomes a placeholder and the id becomes None.
    """
    present = member.latest if member.seated_as else NOBODY._replace(number=member.number)
    return Erasure(person, present, (field,))


def _last_seen(members: Iterable[Member], field: Field) -> dict[str | None, LastSeen]:
    """Map each value that these members have had to the last time that any of them had it.

    The values are their ids, or their normalised names, as `field` says.
    """
    last: dict[str | None, LastSeen] = {}
    for member in members:
        for person, seen in member.appearances.items():
            value = _value(person, field)
            last[value] = max(seen, last.get(value, seen))
    return last


def _value(person: Person, field: Field) -> str | None:
    return person.id if field == "id" else loose_name_key(person.name)
