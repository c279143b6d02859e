"""What is stored, as the rest of the server sees it."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, Literal, NamedTuple

from onedie.rules import Position, Setup, Throw
from onedie.rules.terms import Guess

Dice = Literal["either", "physical", "server"]
Action = Literal[
    "create",
    "roll",
    "guess",
    "undo",
    "correct",
    "rewrite",
    "update",
    "rematch",
    "add_player",
    "end",
    "issue_keys",
    "revoke_keys",
    "take_seat",
]
Author = int | Literal["host", "app"]


class KeySet(NamedTuple):
    """The hash of a host key, and the hashes of the seat keys that have been derived from it."""

    host: str
    # By a seat key's hash, the number of the person whose seat it opens.
    seats: dict[str, int]


# In the place of a person's number, in a seat whose person has been forgotten.
FORGOTTEN = -1


class Person(NamedTuple):
    """Who sits in one seat of one game."""

    # Private, and unique in the series. In its first game it is the seat.
    number: int
    id: str | None
    name: str


Seating = tuple[Person, ...]


def seating_of(names: Sequence[str], ids: Sequence[str | None], numbers: Sequence[int]) -> Seating:
    """A seat that `ids` or `numbers` does not reach has no id, and its seat for a number."""
    return tuple(
        Person(
            numbers[seat] if seat < len(numbers) else seat,
            ids[seat] if seat < len(ids) else None,
            name,
        )
        for seat, name in enumerate(names)
    )


# Every write reads a game's phones, so only the people who were taken last keep theirs.
MAX_PHONES = 12


class Phone(NamedTuple):
    """A phone that logs someone's rolls."""

    # A hash, which other phones may see.
    id: str
    # How the hash of its key set's host key begins. It is empty for a group's key.
    key_set: str


class PastEdit(NamedTuple):
    """A correction or a rewrite that the pages' Undo can still take back."""

    # From `start` on, the `removed` throws gave way to `added` others.
    start: int
    removed: tuple[Throw, ...]
    added: int
    # How many throws the game had afterwards. With more, a later roll is undone first.
    length: int
    # The counts cannot show this, since an insertion may push the last throw out.
    is_insertion: bool = False


class StoredGame(NamedTuple):
    """A game as the database holds it."""

    id: str
    # The id of the first game in its chain of rematches.
    series_id: str
    position: Position
    # Every game of a series has the same.
    key_sets: list[KeySet]
    created_at: datetime
    updated_at: datetime
    app: str | None = None
    dice: Dice = "either"
    metadata: Mapping[str, str] = {}
    version: int = 0
    rewrites: int = 0
    rematch_id: str | None = None
    # The latest last.
    edits: tuple[PastEdit, ...] = ()
    # It may name a group that has since been deleted.
    group_id: str | None = None
    finished_at: datetime | None = None
    ended_by: Author | None = None
    # One for each seat, or none at all.
    stored_player_ids: tuple[str | None, ...] = ()
    computer_seats: tuple[int, ...] = ()
    # The people's numbers, or none at all where they are the seats.
    stored_numbers: tuple[int, ...] = ()
    # When it was played: what its creator said, or else its first finish.
    stored_played_at: datetime | None = None
    # By a person's number, the phone that took them. The latest taken is last.
    phones: Mapping[int, Phone] = {}
    # A restore sets this far ahead, and the next write takes it as its version.
    min_next_version: int = 0

    @property
    def people(self) -> Seating:
        return seating_of(self.position.setup.players, self.stored_player_ids, self.stored_numbers)

    @property
    def writes(self) -> int:
        """How many writes it has had since its creation or its restore."""
        return self.version - self.min_next_version

    @property
    def played_at(self) -> datetime:
        return self.stored_played_at or self.created_at

    @property
    def player_ids(self) -> tuple[str | None, ...]:
        return self.stored_player_ids or (None,) * len(self.position.setup.players)

    def with_phones(self, taken: Mapping[int, Phone]) -> "StoredGame":
        """The game in which these phones have taken the people with these numbers."""
        others = [entry for entry in self.phones.items() if entry[0] not in taken]
        return self._replace(phones=dict([*others, *taken.items()][-MAX_PHONES:]))

    def phone_of(self, person: Person) -> str | None:
        """The id of the phone that logs this person, unless its key has been revoked."""
        id, key_set = self.phones.get(person.number, (None, ""))
        for each in self.key_sets:
            if each.host.startswith(key_set):
                return id
        return None if key_set else id

    @property
    def stamp(self) -> str:
        """Names this state of the game, even in a database that was restored without notice."""
        return stamp_of(self.version, self.updated_at)


def stamp_of(version: int, updated_at: datetime) -> str:
    """The `stamp` that a game had at this version and time."""
    return f"{version}.{round(updated_at.timestamp() * 1e6):x}"


class Change(NamedTuple):
    """What one write did. None means untouched."""

    action: Action
    # From `start` on, the `removed` throws gave way to the `added` ones.
    start: int | None = None
    removed: tuple[Throw, ...] | None = None
    added: tuple[Throw, ...] | None = None
    guess: Guess | None = None
    dropped_guess: Guess | None = None
    setup: Setup | None = None
    players: tuple[str, ...] | None = None
    targets: tuple[int, ...] | None = None
    metadata: Mapping[str, str] | None = None
    # Empty if the game has lost its rematch, which was deleted.
    rematch_id: str | None = None
    # True if it took the last edit back.
    reverts: bool | None = None
    player_ids: tuple[str | None, ...] | None = None
    computer_seats: tuple[int, ...] | None = None
    # True if it ended the game, and False if it took the ending back.
    ended: bool | None = None
    # With the request's idempotency key, this gives the keys that it issued.
    salt: str | None = None
    # The people's numbers.
    numbers: tuple[int, ...] | None = None
    # True if it inserted rolls.
    inserts: bool | None = None


class HistoryEntry(NamedTuple):
    """A line in a game's log of writes."""

    game_id: str
    version: int
    at: datetime
    author: Author
    change: Change
    idempotency_id: str | None = None
    request_hash: str | None = None


def seatings_in(history: Iterable[HistoryEntry]) -> list[Seating]:
    """Who sat where after each of these entries, the first of which created the game."""
    names: Sequence[str] = ()
    ids: Sequence[str | None] = ()
    numbers: Sequence[int] = ()
    seatings = []
    for entry in history:
        change = entry.change
        names = change.setup.players if change.setup else change.players or names
        ids, numbers = change.player_ids or ids, change.numbers or numbers
        seatings.append(seating_of(names, ids, numbers))
    return seatings


class CreationRecord(NamedTuple):
    """What lets a repeated creation give the same game and keys."""

    key_hash: str
    request_hash: str
    salt: str
    game_id: str
    at: datetime


class StoredGroup(NamedTuple):
    """A group as the database holds it."""

    id: str
    name: str
    app: str | None
    key_hash: str
    created_at: datetime
    updated_at: datetime
    # As in a Creation, which lets a repeated request give the same group and key.
    salt: str
    creation_hash: str | None
    request_hash: str
    # What its start page offers first.
    variant: str | None = None
    house_rules: Mapping[str, Any] | None = None
    dice: Dice = "either"
    is_open: bool = True
    # Names the request that last replaced its key, so that a repeat works with the old key.
    replacement_hash: str | None = None
    # None while it is open.
    closed_at: datetime | None = None
