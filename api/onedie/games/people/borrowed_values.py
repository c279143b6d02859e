"""Erases a person's names and ids from other people's histories.

Say that Ann's and Bo's names were entered the wrong way round, and then corrected. The history of
Bo's seat then still says "Ann". To erase Ann, that "Ann" must be overwritten with "Bo".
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

    `owners` are the people being erased, and `field` is "name" or "id". A name or id is kept in
    three cases.

    1. Someone else has had it more recently than the owners.
    2. The person whose history it is in is still seated with it.
    3. It is one of the names in `spared`.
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
