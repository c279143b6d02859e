"""The types in which the rest of the server sees stored games, histories and groups."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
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
    """The hashes of one host key and of the seat keys that are derived from it."""

    host: str
    # Maps each seat key's hash to the number of the person whom it belongs to.
    seats: dict[str, int]


# The person number of a seat whose person has been forgotten.
FORGOTTEN = -1


class Person(NamedTuple):
    """Who sits in one seat of one game."""

    # Identifies the person within the series. The REST API never shows it. The players who start a
    # series get their seat's index, and later ones get a random number.
    number: int
    id: str | None
    name: str


Seating = tuple[Person, ...]


def seating_of(names: Sequence[str], ids: Sequence[str | None], numbers: Sequence[int]) -> Seating:
    """Combine names, ids and person numbers into a Seating.

    If `ids` or `numbers` is too short, the remaining seats have no id, and their index as a number.

    >>> seating_of(["Ann", "Bo"], ["u1"], [])
    (Person(number=0, id='u1', name='Ann'), Person(number=1, id=None, name='Bo'))
    """
    return tuple(
        Person(
            numbers[seat] if seat < len(numbers) else seat,
            ids[seat] if seat < len(ids) else None,
            name,
        )
        for seat, name in enumerate(names)
    )


# A game stores the phones of at most this many people, since every write reads them all.
MAX_PHONES = 12


class Phone(NamedTuple):
    """A phone that logs someone's rolls."""

    # A hash that identifies the phone, and is safe to show to other phones.
    id: str
    # Identifies the key set that the phone used, by the first characters of `KeySet.host`. Revoking
    # that set unassigns the phone. This field is empty if the phone used a group's or an app's key.
    key_set: str


class PastEdit(NamedTuple):
    """A correction or a rewrite that the pages' Undo can still take back."""

    # The index of the first throw that the edit replaced. `removed` has the old throws, and `added`
    # is the number of new ones.
    start: int
    removed: tuple[Throw, ...]
    added: int
    # How many throws the game had just after the edit. Undo takes back any later rolls before it
    # takes back the edit.
    length: int
    # True if the edit inserted a roll. The number of throws does not always show that, since an
    # insertion may push the last throw out of the game.
    is_insertion: bool = False


# How far ahead of a game's creation its time of play may be. Time zones can explain up to a day.
MAX_PLAYED_AHEAD = timedelta(days=1)


class StoredGame(NamedTuple):
    """A game as the database holds it."""

    id: str
    # The id of the first game in its series.
    series_id: str
    position: Position
    # The keys of the series. All its games have the same ones.
    key_sets: list[KeySet]
    created_at: datetime
    updated_at: datetime
    app: str | None = None
    dice: Dice = "either"
    metadata: Mapping[str, str] = {}
    version: int = 0
    rewrites: int = 0
    rematch_id: str | None = None
    # The edits that Undo can take back, the latest last.
    edits: tuple[PastEdit, ...] = ()
    # The id of the game's group, if any. It stays even if that group is deleted.
    group_id: str | None = None
    # When that group was closed, or None unless it is closed. This is read from the group's row, so
    # it can change while the game's version stays the same.
    group_closed_at: datetime | None = None
    finished_at: datetime | None = None
    ended_by: Author | None = None
    # The player id for each seat, or an empty tuple if no player has one. The `player_ids` property
    # always has one entry for each seat.
    stored_player_ids: tuple[str | None, ...] = ()
    computer_seats: tuple[int, ...] = ()
    # Each seat's person number. If it is empty, the numbers are 0, 1, 2 in seat order.
    stored_numbers: tuple[int, ...] = ()
    # When the game was played: the time that its creator gave, or else when it first finished. If
    # the last roll was queued on an offline phone, the time of the tap is used. None until one is
    # known.
    stored_played_at: datetime | None = None
    # Maps a person's number to the phone that enters their rolls. The oldest assignment comes
    # first.
    phones: Mapping[int, Phone] = {}
    # The lowest version that the next write may get. A restore raises it past any lost version.
    min_next_version: int = 0
    # True in a redacted copy, if the game has metadata that the copy leaves out. It is not stored.
    has_hidden_metadata: bool = False

    @property
    def people(self) -> Seating:
        return seating_of(self.position.setup.players, self.stored_player_ids, self.stored_numbers)

    @property
    def writes(self) -> int:
        """The game's number of writes, counted from its creation or the database's last restore.

        It is negative between a restore and the game's next write.
        """
        return self.version - self.min_next_version

    @property
    def played_at(self) -> datetime:
        return self.stored_played_at or self.created_at

    @property
    def player_ids(self) -> tuple[str | None, ...]:
        return self.stored_player_ids or (None,) * len(self.position.setup.players)

    def with_phones(self, taken: Mapping[int, Phone]) -> "StoredGame":
        """Return the game with these phones assigned. `taken` maps person numbers to phones.

        If that makes more than MAX_PHONES, the oldest assignments are dropped.
        """
        others = [entry for entry in self.phones.items() if entry[0] not in taken]
        return self._replace(phones=dict([*others, *taken.items()][-MAX_PHONES:]))

    def phone_of(self, person: Person) -> str | None:
        """Return the id of the phone that logs this person's rolls.

        Returns None if no phone does, or if that phone's key is revoked.
        """
        id, key_set = self.phones.get(person.number, (None, ""))
        for each in self.key_sets:
            if each.host.startswith(key_set):
                return id
        return None if key_set else id

    @property
    def stamp(self) -> str:
        """A string that identifies this state of the game, made of its version and its time.

        If a version number ever recurs after the database is restored, the stamp still differs.
        """
        return stamp_of(self.version, self.updated_at)


def stamp_of(version: int, updated_at: datetime) -> str:
    """Return the `stamp` that a game has at this version and time."""
    return f"{version}.{round(updated_at.timestamp() * 1e6):x}"


class Change(NamedTuple):
    """What one write changed. A field that is None was not touched."""

    action: Action
    # The write replaced the `removed` throws, from index `start`, with the `added` ones.
    start: int | None = None
    removed: tuple[Throw, ...] | None = None
    added: tuple[Throw, ...] | None = None
    guess: Guess | None = None
    dropped_guess: Guess | None = None
    setup: Setup | None = None
    players: tuple[str, ...] | None = None
    targets: tuple[int, ...] | None = None
    metadata: Mapping[str, str] | None = None
    # The id of the game that now follows this one, or "" if its rematch was deleted and none
    # follows.
    rematch_id: str | None = None
    # True if the write undid the last edit.
    reverts: bool | None = None
    player_ids: tuple[str | None, ...] | None = None
    computer_seats: tuple[int, ...] | None = None
    # True if the write ended the game, and False if it undid the ending.
    ended: bool | None = None
    # For a write that issued keys, the salt that they were derived from. A retry of the request
    # derives the same keys from it, since the keys themselves are not stored.
    salt: str | None = None
    # Each seat's person number.
    numbers: tuple[int, ...] | None = None
    # True if the write was an insertion of rolls.
    inserts: bool | None = None


class HistoryEntry(NamedTuple):
    """One write in a game's history."""

    game_id: str
    version: int
    at: datetime
    author: Author
    change: Change
    idempotency_id: str | None = None
    request_hash: str | None = None


def seatings_in(history: Iterable[HistoryEntry]) -> list[Seating]:
    """Return the seating after each of these entries. The first must be the game's creation."""
    names: Sequence[str] = ()
    ids: Sequence[str | None] = ()
    numbers: Sequence[int] = ()
    seatings = []
    for entry in history:
        change = entry.change
        if change.setup:
            names = change.setup.players
        elif change.players:
            names = change.players
        ids = change.player_ids or ids
        numbers = change.numbers or numbers
        seatings.append(seating_of(names, ids, numbers))
    return seatings


class CreationRecord(NamedTuple):
    """Lets a repeat of the request that created a game return the same game and keys."""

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
    # `salt`, `creation_hash` and `request_hash` let a retry of the request that created the group
    # return the same group and key.
    salt: str
    creation_hash: str | None
    request_hash: str
    # The defaults that the group's start page offers.
    variant: str | None = None
    house_rules: Mapping[str, Any] | None = None
    dice: Dice = "either"
    is_open: bool = True
    # A hash of the caller and the idempotency key of the last request that replaced the group's
    # key. It lets that request be retried, although the key that it sends is revoked by then.
    replacement_hash: str | None = None
    # When the group was closed, or None while it is open.
    closed_at: datetime | None = None
