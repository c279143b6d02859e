"""Plans the renaming or forgetting of one person in one series. Everything here is pure."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from onedie.games.people.borrowed_values import correction, erase_from_others, still_has
from onedie.games.people.matching import Roster
from onedie.games.people.members import Member, members_of
from onedie.games.people.plans import ID_AND_NAME, NOBODY, Erasure, Plan, Replacement, renumbering
from onedie.rules.names import loose_name_key, name_key
from onedie.storage.queries.series_games import SeriesGame
from onedie.storage.records import FORGOTTEN, Person


class Who(NamedTuple):
    """Identifies a person in a group's or an app's games, by either `player_id` or `player`.

    `player` is a name, and matches only seats that have no id.
    """

    player: str | None = None
    player_id: str | None = None
    group: str | None = None

    def matches(self, person: Person) -> bool:
        """Return whether the person has this id, or has this name and no id."""
        if self.player is None:
            return person.id == self.player_id
        return person.id is None and loose_name_key(person.name) == loose_name_key(self.player)

    def matches_exactly(self, person: Person) -> bool:
        """Return whether the person matches, down to the form of any apostrophe or dash."""
        is_spelt_alike = self.player is None or name_key(person.name) == name_key(self.player)
        return is_spelt_alike and self.matches(person)


class _Search(NamedTuple):
    """The people and seats that a request to rename or forget has found in one series."""

    who: Who
    # The people whom the request means. That is usually one, but a name can find namesakes.
    found: list[Member]
    # All the other people. Their `seated_as` leaves out the seats that are to be replaced.
    others: list[Member]
    # The seats to replace. They are all the seats of the people in `found`, and anyone else's seat
    # that has the requested id, or has the requested name and no id.
    seats: list[Person]


def plan_forgetting(who: Who, series: Sequence[SeriesGame]) -> Plan:
    """Plan to give the person's seats a placeholder, erase their past and revoke their keys."""
    search = _search(who, series)
    erasures = [*_erase_mistaken_ids(search), *_erase_mistaken_names(search)]
    erasures += [
        Erasure(person, NOBODY._replace(number=member.number), ID_AND_NAME)
        for member in search.found
        for person in member.appearances
    ]
    return Plan(
        replacements=[Replacement(seat, NOBODY) for seat in search.seats],
        erasures=erasures,
        new_numbers={member.number: FORGOTTEN for member in search.found if member.seated_as},
    )


def plan_renaming(who: Who, name: str, series: Sequence[SeriesGame], *, erase_old: bool) -> Plan:
    """Return the plan that gives the person this name in every game of the series.

    If the person is found by name, they are merged with someone who has the new name and no id,
    unless the two have played together. A game where another seat has the new name is skipped.

    If the person is found by id, there is no merge. In a game where another seat has the new name,
    the renamed person gets a numbered name such as "Emma 2".
    """
    search = _search(who, series)
    replacements = [Replacement(seat, seat._replace(name=name)) for seat in search.seats]
    merged = {} if who.player is None else _merge_for(search, name, series)
    replacements += renumbering(search.others, merged)
    erasures: list[Erasure] = []
    if erase_old:
        erasures += _erase_mistaken_names(search, spared=[name])
        erasures += [
            Erasure(person, member.latest._replace(name=name), ("name",))
            for member in search.found
            for person in member.appearances
        ]
    return Plan(replacements, erasures, merged, "number" if who.player is None else "skip")


def _search(who: Who, series: Sequence[SeriesGame]) -> _Search:
    members = list(members_of(series).values())
    found = _find_by_id(who, members) if who.player is None else _find_by_name(who, members, series)
    seats = [seat for member in found for seat in member.seated_as]
    others = []
    for member in members:
        if member not in found:
            seats += filter(who.matches_exactly, member.seated_as)
            kept = {seat: None for seat in member.seated_as if not who.matches_exactly(seat)}
            others.append(replace(member, seated_as=kept))
    return _Search(who, found, others, seats)


def _find_by_id(who: Who, members: Sequence[Member]) -> list[Member]:
    """Find whoever has the id in their latest game.

    If nobody does, find whoever had it last, unless they have had a different id since.
    """
    if holders := [member for member in members if member.seated_as and who.matches(member.latest)]:
        return holders
    held = [
        (seen, member)
        for member in members
        for person, seen in member.appearances.items()
        if who.matches(person)
    ]
    if not held:
        return []
    last_held, holder = max(held, key=lambda pair: pair[0])
    has_had_another = any(
        person.id not in (None, who.player_id) and seen.until >= last_held.until
        for person, seen in holder.appearances.items()
    )
    return [] if has_had_another else [holder]


def _find_by_name(
    who: Who, members: Sequence[Member], series: Sequence[SeriesGame]
) -> list[Member]:
    """Return the people who are seated under the name, with no id, in some game.

    Former names do not match, since after a corrected typo or a swap they may mean someone else. A
    person who remains only in a history matches by the name that they last had there.

    If two such people have played against each other, only the one who had the name then is
    returned. Say that Ann plays against Di in game 1, and is called Di in game 2. A search for Di
    does not return Ann.
    """
    found = [each for each in members if any(map(who.matches, each.seated_as or [each.latest]))]
    numbers = {member.number for member in found}
    beside_it = set()
    for game in series:
        candidates = [person for person in game.people if person.number in numbers]
        if len(candidates) > 1 and any(map(who.matches, candidates)):
            beside_it |= {each.number for each in candidates if not who.matches_exactly(each)}
    return [member for member in found if member.number not in beside_it]


def _merge_for(search: _Search, name: str, series: Sequence[SeriesGame]) -> dict[int, int]:
    """Return the merge that the rename causes, as {other's number: renamed person's number}.

    The other is someone with no id who has the new name, and has never played in the same game as
    the renamed person. If there is nobody like that, the dict is empty.
    """
    roster = Roster(game.people for game in series)
    renamed = [member.number for member in search.found if member.seated_as]
    present = [seat.number for seat in search.seats]
    for number in renamed:
        other = roster.to_merge(Person(number, roster.ids.get(number), name), present)
        if other is not None:
            return {other: number}
    return {}


def _erase_mistaken_ids(search: _Search) -> Iterator[Erasure]:
    """Yield the erasures that remove the person's ids from other people's histories.

    The id that the request names is erased even if someone else has had it since. For the person's
    other ids, see `erase_from_others`.
    """
    yield from erase_from_others(search.found, search.others, "id")
    if search.who.player is None:
        yield from (correction(member, person, "id") for member, person in _other_matches(search))


def _erase_mistaken_names(search: _Search, spared: Sequence[str] = ()) -> Iterator[Erasure]:
    """Yield the erasures that remove the person's names from other people's histories.

    Besides what `erase_from_others` finds, it erases the name in other people's entries that match
    the request. Say that a seat was entered as Ann with the id u1, and corrected to Bo with the id
    u2. A request for u1 then erases that "Ann".
    """
    yield from erase_from_others(search.found, search.others, "name", spared)
    for member, person in _other_matches(search):
        if search.who.player is None:
            ids = {each.id for each in member.appearances if each.name == person.name}
            is_erased = ids == {person.id} or person in search.seats
        else:
            is_erased = not still_has(member, person, "name")
        if is_erased:
            yield correction(member, person, "name")


def _other_matches(search: _Search) -> Iterator[tuple[Member, Person]]:
    """Yield the people who have had the requested name or id, but whom the search did not pick.

    A namesake is an example. Each is yielded as (member, the seat or history entry that matches).
    """
    for member in search.others:
        yield from ((member, each) for each in member.appearances if search.who.matches(each))
