"""Plans what an update of one game means for its people, and for the rest of its series.

Everything here is pure, except that a newcomer's number is drawn at random.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from onedie.errors import FieldError, InvalidRequest
from onedie.games.people.borrowed_values import erase_from_others
from onedie.games.people.matching import Roster
from onedie.games.people.members import Member, members_of
from onedie.games.people.plans import (
    ID_AND_NAME,
    NOBODY,
    Erasure,
    Field,
    Plan,
    Replacement,
    metadata_after,
    renumbering,
    seating_after,
    with_fields,
)
from onedie.games.people.reseating import Update, check_people, merges_in, new_seating
from onedie.games.writes import no_such_game, require_writes_left
from onedie.storage.queries.series_games import SeriesGame
from onedie.storage.records import FORGOTTEN, Person, Seating

MAX_METADATA_ENTRIES = 16


class Patch(NamedTuple):
    """What an update means for the game that it was sent to."""

    people: Seating
    # The plan for erasing from this game's own history. Where a seat's old name or id is erased, it
    # also overwrites anyone who sat there earlier and has left.
    erasing: Plan


# When someone who has left a seat is erased, overwrite their number, id and name together. An entry
# with one person's id and another's name would mislead a later request to forget either.
_WHOLE_PERSON: tuple[Field, ...] = ("number", *ID_AND_NAME)


class _Seat(NamedTuple):
    """One seat of the game, after the update."""

    now: Person
    # The fields whose earlier values are to be erased.
    erased: tuple[Field, ...]
    # The same person before the update, in whichever seat they had. None if they were not in this
    # game, or if the seat is forgotten.
    was: Person | None
    # The Member who stays in this seat, followed by any people from other games who are being
    # merged with that member. Empty for a newcomer to the game, and for a forgotten seat.
    members: list[Member]
    # For a newcomer, the person who has left the game to make room.
    leaver: Member | None


class _ToErase(NamedTuple):
    """People whose history is to be overwritten.

    `new` supplies the values to write, and `fields` says which of number, id and name are replaced.
    """

    members: list[Member]
    new: Person
    fields: tuple[Field, ...]
    # If this is set, only the games that were created later are changed.
    after: datetime | None = None


def plan_patch(game_id: str, sent: Update, series: Sequence[SeriesGame]) -> tuple[Plan, Patch]:
    """Return the plan for the series, and what becomes of the game itself.

    Raises InvalidRequest if any game could not take the names, ids or metadata. Raises LimitReached
    if the plan must change another game that has reached its limit of writes, except to erase.
    Raises GameNotFound if `game_id` is not in `series`.
    """
    game = next((each for each in series if each.id == game_id), None)
    if game is None:
        raise no_such_game()
    roster = Roster(each.people for each in series)
    members = members_of(series)
    people = new_seating(game.people, sent, roster)
    merged = merges_in(game.people, people, roster)
    seats = _seats(game.people, people, sent, members, merged)
    erasing = Plan(
        erasures=_erasures(
            [*_earlier_holders_to_erase(game, seats, members), *_players_to_erase(seats)], members
        ),
        metadata=_changed_entries(game.metadata, sent.metadata),
        erases_metadata=sent.erase_old and sent.metadata is not None,
    )
    if sent.whole_series:
        plan = replace(
            erasing,
            replacements=[*_correct_people(game, seats, series), *_replace_leavers(game, seats)],
            erasures=_erasures(_players_to_erase(seats, leavers_after=game.created_at), members),
            new_numbers=merged,
        )
    else:
        plan = Plan(replacements=renumbering(members.values(), merged), new_numbers=merged)
    for other in series:
        if other is not game and not plan.is_empty:
            _check_other_game(other, plan, sent)
    return plan, Patch(people, erasing)


def _seats(
    before: Seating,
    after: Seating,
    sent: Update,
    members: Mapping[int, Member],
    merged: Mapping[int, int],
) -> list[_Seat]:
    staying = ({p.number for p in before} & {p.number for p in after}) - {FORGOTTEN}
    # Newcomers are paired with leavers in seat order. All forgotten people have the same number, so
    # one of them counts as a leaver only if their placeholder name is missing from `after`.
    leavers = (person for person in before if person.number not in staying and person not in after)
    erased = _fields_to_erase(before, after, sent)
    seats = []
    for now, fields in zip(after, erased, strict=True):
        if now.number == FORGOTTEN:
            seats.append(_Seat(now, fields, None, [], None))
        elif now.number in staying:
            was = next(person for person in before if person.number == now.number)
            numbers = [now.number, *(old for old, new in merged.items() if new == now.number)]
            seats.append(_Seat(now, fields, was, [members[each] for each in numbers], None))
        else:
            leaver = next(leavers, NOBODY)
            seats.append(_Seat(now, fields, None, [], members.get(leaver.number)))
    return seats


def _fields_to_erase(before: Seating, after: Seating, sent: Update) -> list[tuple[Field, ...]]:
    """For each seat, return the fields whose old values are to be erased from the history.

    Nothing is erased without `erase_old`. With it, old names are erased in the seats whose name
    changes. If the names are sent unchanged, old names are erased in every seat. Ids work the same
    way.
    """
    erased: list[tuple[Field, ...]] = [() for _ in after]
    for field, values in zip(ID_AND_NAME, (sent.player_ids, sent.players), strict=True):
        if sent.erase_old and values:
            seats = range(len(after))
            changed = [s for s in seats if getattr(before[s], field) != getattr(after[s], field)]
            for seat in changed or seats:
                erased[seat] += (field,)
    return erased


def _changed_entries(
    old: Mapping[str, str], new: Mapping[str, str] | None
) -> dict[str, str | None]:
    """Return the metadata entries that differ, with None for one that is removed."""
    if new is None:
        return {}
    return {name: new.get(name) for name in (*old, *new) if old.get(name) != new.get(name)}


def _correct_people(
    game: SeriesGame, seats: Sequence[_Seat], series: Sequence[SeriesGame]
) -> Iterator[Replacement]:
    """Yield the replacements that copy a player's new name or id to the series' other games.

    With `erase_old`, even an unchanged name replaces the names that the player had before it. Say
    that Ann was renamed Anne in this game only. Sending "Anne" again then corrects an earlier game
    that still says Ann.
    """
    earlier = {person for past in game.history for person in past.people}
    for other in series:
        if other.created_at < game.created_at:
            earlier.update(other.people)
    for seat in seats:
        former = [each for member in seat.members for each in member.appearances if each in earlier]
        for old in (each for member in seat.members for each in member.seated_as):
            fields = [field for field in ID_AND_NAME if _is_outdated(old, field, seat, former)]
            new = with_fields(old._replace(number=seat.now.number), seat.now, fields)
            if new != old:
                yield Replacement(old, new)


def _is_outdated(old: Person, field: Field, seat: _Seat, former: Sequence[Person]) -> bool:
    if getattr(seat.was, field) != getattr(seat.now, field):
        return True
    value = getattr(old, field)
    is_earlier_value = value is not None and any(getattr(each, field) == value for each in former)
    return field in seat.erased and is_earlier_value


def _replace_leavers(game: SeriesGame, seats: Sequence[_Seat]) -> Iterator[Replacement]:
    """Yield the replacements that carry a change of player over to the later games.

    If Cy takes Bo's seat in this game, Cy also takes Bo's place in each game after it.
    """
    for seat in seats:
        if seat.leaver:
            for old in seat.leaver.seated_as:
                yield Replacement(old, seat.now, after=game.created_at)


def _players_to_erase(
    seats: Sequence[_Seat], leavers_after: datetime | None = None
) -> list[_ToErase]:
    """Return the people to erase from the history, with one item for each affected seat.

    That is the seat's player, or the person who left if a newcomer has taken the seat.
    """
    erased = []
    for seat in seats:
        if seat.erased and seat.members:
            erased.append(_ToErase(seat.members, seat.now, seat.erased))
        elif seat.erased and seat.leaver:
            erased.append(_ToErase([seat.leaver], seat.now, _WHOLE_PERSON, leavers_after))
    return erased


def _earlier_holders_to_erase(
    game: SeriesGame, seats: Sequence[_Seat], members: Mapping[int, Member]
) -> Iterator[_ToErase]:
    """Yield the former holders of each seat that has fields to erase.

    People who still play in this game are left out.
    """
    staying = {member for seat in seats for member in seat.members}
    for index, seat in enumerate(seats):
        if seat.erased:
            holders = {past.people[index] for past in game.history if index < len(past.people)}
            for member in members.values():
                if member not in staying and not holders.isdisjoint(member.appearances):
                    yield _ToErase([member], seat.now, _WHOLE_PERSON)


def _erasures(people: Sequence[_ToErase], members: Mapping[int, Member]) -> list[Erasure]:
    """Return the erasures that remove these people's old names and ids from the histories.

    They also cover other people's entries that have one of those names or ids by mistake, as when
    two names were entered the wrong way round.
    """
    among_others = []
    own = []
    for owners, new, fields, after in people:
        for field in ID_AND_NAME:
            if field in fields:
                found = erase_from_others(owners, members.values(), field)
                among_others += [replace(erasure, after=after) for erasure in found]
        for person in (each for owner in owners for each in owner.appearances):
            if fields == _WHOLE_PERSON or person.id is not None:
                own.append(Erasure(person, new, fields, after))
            elif "name" in fields:
                # This entry has no id, so overwrite only its name.
                own.append(Erasure(person, new, ("name",), after))
    # The order matters. `among_others` may correct a mistaken "Ann" in Bo's history to his name
    # from before this update. If Bo is being renamed too, `own` must then overwrite that name in
    # turn.
    return [*among_others, *own]


def _check_other_game(game: SeriesGame, plan: Plan, sent: Update) -> None:
    """Raise if the plan cannot be applied to another game of the series.

    Raises InvalidRequest if the game would get a duplicate player or too much metadata. Raises
    LimitReached if it has no writes left, except for an erasure, which is always allowed.
    """
    people = seating_after(plan, game) or game.people
    metadata = metadata_after(plan, game.metadata)
    if (people, metadata) == (game.people, game.metadata):
        return
    if not sent.erase_old:
        require_writes_left(game.writes)
    try:
        check_people([(person.id, person.name) for person in people])
        _require_each_once(people)
        if len(metadata) > MAX_METADATA_ENTRIES:
            detail = f"This would make over {MAX_METADATA_ENTRIES} entries. Remove some."
            raise InvalidRequest.at("/metadata", detail)
    except InvalidRequest as error:
        first = error.field_errors[0]
        detail = f"In game {game.id} of the series: {first.detail}"
        raise InvalidRequest([first._replace(detail=detail)]) from None


def _require_each_once(people: Seating) -> None:
    numbers = [person.number for person in people]
    for seat, number in enumerate(numbers):
        if number != FORGOTTEN and number in numbers[:seat]:
            detail = "This player has another seat in that game already."
            raise InvalidRequest([FieldError(f"/players/{seat}", detail, "name_taken")])
