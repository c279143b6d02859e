"""Defines a Plan, which says what becomes of the people of a series.

The pure functions here work out what a plan means for one game.

A plan names no game, and can safely be applied again to a game that it has changed. So whoever
finishes an interrupted change need not know how far it had come.

While a long series is being changed, its plan is kept in the database as JSON. So the fields of
these classes must not be renamed.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count
from typing import Literal

from onedie.games.access.keys import digest
from onedie.games.people.members import Member
from onedie.rules.names import MAX_NAME_LENGTH, loose_name_key, name_key
from onedie.storage.queries.series_games import SeriesGame
from onedie.storage.records import FORGOTTEN, Person, Seating

Field = Literal["number", "id", "name"]
ID_AND_NAME: tuple[Field, ...] = ("id", "name")

# As a new name in a plan, this means a placeholder such as "?4821". Each game picks its own.
PLACEHOLDER = ""
NOBODY = Person(FORGOTTEN, None, PLACEHOLDER)


@dataclass(frozen=True)
class Replacement:
    """Wherever a game seats `old`, it is to seat `new`."""

    old: Person
    new: Person
    # If this is set, only the games that were created later are changed.
    after: datetime | None = None


@dataclass(frozen=True)
class Erasure:
    """An instruction to overwrite the person `old` in a game's history with the person `new`.

    `fields` says which of number, id and name are overwritten. If `new` plays in the game, the
    values are taken from their seat there, since a name may differ from game to game. Nothing is
    overwritten in a game that still seats `old` exactly.
    """

    old: Person
    new: Person
    fields: tuple[Field, ...]
    # If this is set, only the games that were created later are changed.
    after: datetime | None = None


@dataclass(frozen=True)
class Plan:
    """What is to change in every game of a series. The empty plan changes nothing."""

    replacements: Sequence[Replacement] = ()
    erasures: Sequence[Erasure] = ()
    # Maps a person's number to the number that takes over their seat keys. FORGOTTEN revokes them.
    new_numbers: Mapping[int, int] = field(default_factory=dict)
    # What to do in a game where another player already has the new name. "skip" leaves the game as
    # it is, and "number" uses a name like "Emma 2". None means that the planner has found no such
    # game.
    on_clash: Literal["skip", "number"] | None = None
    # The metadata entries to set. A value of None removes the entry.
    metadata: Mapping[str, str | None] = field(default_factory=dict)
    # Whether to erase old metadata values from the histories. It applies to the keys of the
    # `metadata` field. If that field is empty, it applies to every key.
    erases_metadata: bool = False

    @property
    def erases(self) -> bool:
        """True if the plan overwrites anything in the histories."""
        return bool(self.erasures) or self.erases_metadata

    @property
    def is_empty(self) -> bool:
        return not (self.replacements or self.metadata or self.erases)


def with_fields(person: Person, source: Person, fields: Iterable[Field]) -> Person:
    """Return `person` with these fields copied from `source`."""
    return person._replace(**{name: getattr(source, name) for name in fields})


def renumbering(members: Iterable[Member], merged: Mapping[int, int]) -> list[Replacement]:
    """Return the replacements that change the person number in each merged member's seats.

    `merged` maps old person numbers to new ones.
    """
    return [
        Replacement(seat, seat._replace(number=merged[member.number]))
        for member in members
        if member.number in merged
        for seat in member.seated_as
    ]


def games_changed_by(plan: Plan, series: Sequence[SeriesGame]) -> list[str]:
    """Return the ids of the games that the plan may change, the newest first.

    A long series is changed in this order over several commits, and the seat keys change in the
    first. The newest game is probably being played, so it must change together with the keys.
    """

    def is_changed(game: SeriesGame) -> bool:
        if (people := seating_after(plan, game)) is None:
            return False
        return (
            people != game.people
            or metadata_after(plan, game.metadata) != game.metadata
            or history_after(plan, game, people) != [past.people for past in game.history]
            or plan.erases_metadata
        )

    return [] if plan.is_empty else [game.id for game in reversed(series) if is_changed(game)]


def seating_after(plan: Plan, game: SeriesGame) -> Seating | None:
    """Return who is to sit in the game, or None if the plan skips it."""
    new = {each.old: each.new for each in plan.replacements if _reaches(each.after, game)}
    people = [new.get(person, person) for person in game.people]
    for seat, was in enumerate(game.people):
        now = people[seat]
        others = people[:seat] + people[seat + 1 :]
        if now.name == was.name:
            continue
        if now.name == PLACEHOLDER:
            people[seat] = now._replace(name=_placeholder(game.id, seat, others))
        elif plan.on_clash == "number":
            people[seat] = now._replace(name=_numbered(now.name, others))
        elif plan.on_clash == "skip" and any(_is_namesake(now.name, other) for other in others):
            return None
    return tuple(people)


def history_after(plan: Plan, game: SeriesGame, people: Seating) -> list[Seating]:
    """Return each seating in the game's history, once the plan's erasures are made.

    `people` is the game's own seating after the plan.
    """
    erasures: dict[Person, list[Erasure]] = {}
    for erasure in plan.erasures:
        if _reaches(erasure.after, game):
            erasures.setdefault(erasure.old, []).append(erasure)
    # This maps a person number to that person's seat after the plan. A merge changes numbers, and
    # an erasure may use either the old number or the new one, so it has both.
    seated = {was.number: now for was, now in zip(game.people, people, strict=True)}
    seated |= {now.number: now for now in people}

    def source_of(erasure: Erasure, seat: int, entry: Sequence[Person]) -> Person:
        if erasure.new.name == PLACEHOLDER:
            others = people[:seat] + people[seat + 1 :]
            return erasure.new._replace(name=_placeholder(game.id, seat, others))
        source = seated.get(erasure.new.number, erasure.new)
        taken = {person.number for person in (*entry[:seat], *entry[seat + 1 :])}
        if "number" in erasure.fields and source.number in taken:
            # Writing `source` here would put one person in two seats of this entry. So use one of
            # the game's players who is not in the entry.
            return next((person for person in people if person.number not in taken), source)
        return source

    history = []
    for past in game.history:
        entry = list(past.people)
        for seat, person in enumerate(past.people):
            # Never erase an appearance that equals one of the game's seats, so that the history
            # still ends with the game's present people.
            if person in people:
                continue
            for erasure in erasures.get(person, ()):
                source = source_of(erasure, seat, entry)
                entry[seat] = with_fields(entry[seat], source, erasure.fields)
        history.append(tuple(entry))
    return history


def metadata_after(plan: Plan, metadata: Mapping[str, str]) -> dict[str, str]:
    """Return a game's metadata with the plan's entries set or removed."""
    return _with_entries(metadata, plan.metadata)


def past_metadata_after(
    plan: Plan, past: Mapping[str, str], metadata: Mapping[str, str]
) -> Mapping[str, str]:
    """Return the metadata of one entry in a history, once the plan's erasures are made.

    `metadata` is the game's own after the plan.
    """
    if not plan.erases_metadata:
        return past
    erased = [name for name in past if name in plan.metadata or not plan.metadata]
    return _with_entries(past, {name: metadata.get(name) for name in erased})


def _with_entries(old: Mapping[str, str], new: Mapping[str, str | None]) -> dict[str, str]:
    return {name: value for name, value in {**old, **new}.items() if value is not None}


def _reaches(after: datetime | None, game: SeriesGame) -> bool:
    return after is None or game.created_at > after


def _placeholder(game_id: str, seat: int, others: Iterable[Person]) -> str:
    """Return a placeholder name such as "?4821" that none of the others has.

    It depends only on the arguments, so applying a plan again gives the same name.
    """
    taken = {loose_name_key(other.name) for other in others}
    start = int(digest(f"{game_id} {seat}"), 16)
    names = (f"?{(start + step) % 10_000:04}" for step in count())
    return next(name for name in names if name not in taken)


def _numbered(name: str, others: Iterable[Person]) -> str:
    """Return the name, with a number added if one of the others has it, as in "Emma 2"."""
    taken = {name_key(other.name) for other in others}
    if name_key(name) not in taken:
        return name
    stem = name[: MAX_NAME_LENGTH - 2].rstrip()
    names = (f"{stem} {number}" for number in count(2))
    return next(name for name in names if name_key(name) not in taken)


def _is_namesake(name: str, other: Person) -> bool:
    """Return whether `other` already has this name, so that a rename must skip their game.

    If they have no id, names are compared loosely, so that D'Arcy and D’Arcy count as the same.
    """
    key = loose_name_key if other.id is None else name_key
    return key(other.name) == key(name)
