"""Decides who sits in each seat of a game once an update has replaced its names or ids."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from onedie.errors import InvalidRequest
from onedie.games.people.matching import Arrival, Roster, match_players, new_number
from onedie.games.people.seats import check_player_ids
from onedie.rules.names import loose_name_key, name_key
from onedie.rules.validation import name_errors
from onedie.storage.records import FORGOTTEN, Person, Seating


class Update(NamedTuple):
    """The fields to replace in a game. None leaves a field unchanged."""

    players: Sequence[str] | None = None
    targets: Sequence[int] | None = None
    metadata: Mapping[str, str] | None = None
    player_ids: Sequence[str | None] | None = None
    computer_seats: Sequence[int] | None = None
    # Whether to make the same changes to names, ids and metadata in every game of the series.
    whole_series: bool = False
    # Whether to overwrite the earlier values in the history.
    erase_old: bool = False
    # The seats whose new name means a different person, and not a corrected spelling. The pages ask
    # the host which is meant, and the REST API has no such field.
    newcomers: Sequence[int] | None = None


def new_seating(before: Seating, sent: Update, roster: Roster) -> Seating:
    """Return the game's people after the update.

    The first of these rules that fits decides who gets each seat.

    1. The person stays if the seat keeps its id, or keeps its name and gets no conflicting id. They
       also stay if the update is for the whole series.
    2. Someone moves here from another seat. "Ann, Bo" to "Bo, Ann" moves both.
    3. The person is renamed, unless they have moved to another seat or the id conflicts.
       "Ann, Bo" to "Anne, Bo" renames Ann.
    4. Someone else takes the seat, who may have played earlier in the series. "Ann, Bo" to "Bo, Cy"
       gives the second seat to Cy.

    An id conflicts if the person has, or last had, a different one. Rules 1 and 3 do not apply to
    the seats in `sent.newcomers`, or to a forgotten seat. A seat that is sent a forgotten person's
    placeholder name, such as "?4821", and no id, becomes a forgotten seat.

    Raises InvalidRequest if the lists of names or ids have the wrong length, or have duplicates.
    """
    arrivals = _arrivals(before, sent)
    newcomers = sent.newcomers or ()
    # Maps each seat to the known person who is to have it.
    seated: dict[int, Person] = {}
    placeholders = {(each.id, each.name): each for each in before if each.number == FORGOTTEN}
    for seat, (was, arrival) in enumerate(zip(before, arrivals, strict=True)):
        if arrival in placeholders:
            seated[seat] = placeholders[arrival]
        elif seat not in newcomers and _keeps_seat(was, arrival, sent, roster):
            seated[seat] = was  # The same person stays.

    open_seats = [seat for seat in range(len(before)) if seat not in seated]
    taken = [person.number for person in seated.values()]
    found = match_players([arrivals[seat] for seat in open_seats], before, roster, taken)
    taken += [person.number for person in found if person]
    in_game = {person.number for person in before}
    for seat, person in zip(open_seats, found, strict=True):
        was = before[seat]
        id, _ = arrivals[seat]
        if seat in newcomers:
            if person and person.number != was.number:
                seated[seat] = person
        elif person and person.number in in_game:
            seated[seat] = person  # Someone moves here from another seat.
        elif was.number not in (FORGOTTEN, *taken) and roster.may_be(was, id):
            seated[seat] = was  # The person stays, under a new name.
        elif person:
            # Someone from another game of the series takes the seat.
            seated[seat] = person

    people = []
    for seat, (id, name) in enumerate(arrivals):
        known = seated.get(seat) or Person(new_number(), None, name)
        brings_own_id = seat in newcomers and not sent.player_ids
        people.append(Person(known.number, known.id if brings_own_id else id, name))
    check_people([(person.id, person.name) for person in people])
    return tuple(people)


def merges_in(before: Seating, after: Seating, roster: Roster) -> dict[int, int]:
    """Return the merges that an update causes, as {absent person's number: player's number}.

    A player is merged with someone from another game of the series if the update gives them that
    person's id, or the name of a person with no id. Two people who have played in the same game are
    never merged.
    """
    earlier = {person.number: person for person in before if person.number != FORGOTTEN}
    present = [person.number for person in (*before, *after)]
    merged: dict[int, int] = {}
    for now in after:
        if (was := earlier.get(now.number)) is None:
            continue
        is_renamed = loose_name_key(was.name) != loose_name_key(now.name)
        has_new_id = now.id not in (None, was.id)
        if is_renamed or has_new_id:
            absent = roster.to_merge(now, [*present, *merged])
            if absent is not None:
                merged[absent] = now.number
    return merged


def check_people(arrivals: Sequence[Arrival]) -> None:
    """Raise InvalidRequest if two of one game's players have the same name or the same id."""
    if field_errors := list(name_errors([name for _, name in arrivals])):
        raise InvalidRequest(field_errors)
    check_player_ids([id for id, _ in arrivals], len(arrivals))


def _arrivals(before: Seating, sent: Update) -> list[Arrival]:
    """Return each seat's new id and name. A newcomer does not inherit the seat's id."""
    if sent.players and len(sent.players) != len(before):
        detail = f"Give as many names as before, {len(before)}, in seat order."
        raise InvalidRequest.at("/players", detail)
    names = sent.players or [person.name for person in before]
    ids = sent.player_ids or [
        None if seat in (sent.newcomers or ()) else person.id for seat, person in enumerate(before)
    ]
    return list(zip(check_player_ids(ids, len(before)), names, strict=True))


def _keeps_seat(was: Person, arrival: Arrival, sent: Update, roster: Roster) -> bool:
    id, name = arrival
    if was.number == FORGOTTEN:
        return False
    if sent.whole_series or (id is not None and id == was.id):
        return True
    return name_key(name) == name_key(was.name) and roster.may_be(was, id)
