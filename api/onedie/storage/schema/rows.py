"""Converts records to table rows and back. The JSON written here is a stored format."""

from collections.abc import Sequence
from typing import Any

from pydantic_core import from_json, to_json
from sqlalchemy import Row

from onedie.rules import Position, Setup, Throw
from onedie.rules.terms import FACES, GUESSES, MAX_PLAYERS, HouseRules, Source
from onedie.storage.records import (
    Change,
    HistoryEntry,
    KeySet,
    PastEdit,
    Person,
    Phone,
    Seating,
    StoredGame,
)

# A throw is stored as four characters: its value, guess, source and author. "4-ch" is a 4 with no
# guess that the host logged. "6hs2" is a 6, guessed higher, that the server rolled for seat 2.
# Every write converts all of a game's throws, so the codes are looked up in a table.
_SOURCES: dict[Source, str] = {"client": "c", "server": "s", "computer": "a"}
_CODES = {
    Throw(value, guess, source, author): f"{value}{(guess or '-')[0]}{letter}{str(author)[0]}"
    for value in FACES
    for guess in (None, *GUESSES)
    for source, letter in _SOURCES.items()
    for author in ("host", "app", *range(MAX_PLAYERS))
}
_THROWS = {code: throw for throw, code in _CODES.items()}


def game_from_row(row: Row[Any]) -> StoredGame:
    """Return the game in a row that was selected with WHOLE_GAME."""
    play = row.play
    is_dated = row.played_at != row.created_at or row.finished_at or "dated" in play
    return StoredGame(
        id=row.id,
        version=row.version,
        series_id=row.series_id,
        rematch_id=row.rematch_id,
        app=row.app,
        dice=row.dice,
        rewrites=row.rewrites,
        position=position_from(play),
        metadata=row.caller_metadata,
        key_sets=[KeySet(*each) for each in row.key_hashes],
        edits=tuple(
            PastEdit(**edit | {"removed": _throws_from(edit["removed"])})
            for edit in play.get("mends", ())
        ),
        created_at=row.created_at,
        updated_at=row.updated_at,
        finished_at=row.finished_at,
        group_id=row.group_id,
        group_closed_at=row.group_closed_at,
        ended_by=play.get("ended_by"),
        stored_player_ids=tuple(play.get("player_ids", ())),
        computer_seats=tuple(play.get("computer_seats", ())),
        stored_numbers=tuple(play.get("numbers", ())),
        stored_played_at=row.played_at if is_dated else None,
        min_next_version=row.version_floor,
        phones={number: Phone(id, key_set) for number, id, key_set in play.get("phones", ())},
    )


def seating_text(people: Seating) -> str:
    """Return the seating as a JSON string, for the `seating` column.

    That column has the type text, since PostgreSQL cannot group by a JSON column.
    """
    return to_json(people).decode()


def seating_from(text: str) -> Seating:
    return tuple(Person(*person) for person in from_json(text))


def position_from(play: dict[str, Any]) -> Position:
    throws = _throws_from(play["throws"])
    return Position(_setup_from(play), throws, play["announced"], "ended_by" in play)


def new_game_row(game: StoredGame) -> dict[str, Any]:
    return {
        "id": game.id,
        "series_id": game.series_id,
        "app": game.app,
        "dice": game.dice,
        "group_id": game.group_id,
        "created_at": game.created_at,
        "played_at": game.played_at,
        "version_floor": game.min_next_version,
        "variant": game.position.setup.variant,
        "rolls_per_player": game.position.setup.house_rules.rolls_per_player,
        "seating": seating_text(game.people),
        **changing_columns(game),
    }


def changing_columns(game: StoredGame) -> dict[str, Any]:
    """Return the values of the columns that are updated every time that the game is saved."""
    position = game.position
    play = _setup_json(position.setup)
    play.update(throws=_throws_text(position.throws), announced=position.announced)
    if game.edits:
        play["mends"] = [
            edit._asdict() | {"removed": _throws_text(edit.removed)} for edit in game.edits
        ]
    if game.stored_player_ids:
        play["player_ids"] = game.stored_player_ids
    if game.computer_seats:
        play["computer_seats"] = game.computer_seats
    if game.stored_numbers:
        play["numbers"] = game.stored_numbers
    if game.stored_played_at == game.created_at:
        play["dated"] = True
    if game.phones:
        play["phones"] = [(number, *phone) for number, phone in game.phones.items()]
    if position.is_ended:
        play["ended_by"] = game.ended_by
    return {
        "version": game.version,
        "rematch_id": game.rematch_id,
        "rewrites": game.rewrites,
        "play": play,
        "caller_metadata": game.metadata,
        "updated_at": game.updated_at,
        "finished_at": game.finished_at,
        "status": position.status,
        "winners": "".join(map(str, position.winners)),
    }


def entry_from_row(row: Row[Any]) -> HistoryEntry:
    return HistoryEntry(
        game_id=row.game_id,
        version=row.version,
        at=row.at,
        author=int(row.author) if row.author.isdigit() else row.author,
        change=change_from(row.change),
        idempotency_id=row.receipt,
        request_hash=row.request_hash,
    )


def change_from(stored: dict[str, Any]) -> Change:
    for name in stored.keys() & _CHANGE_READERS.keys():
        stored[name] = _CHANGE_READERS[name](stored[name])
    return Change(**stored)


def entry_row(entry: HistoryEntry) -> dict[str, Any]:
    return {
        "game_id": entry.game_id,
        "version": entry.version,
        "at": entry.at,
        "author": str(entry.author),
        "change": change_json(entry.change),
        "receipt": entry.idempotency_id,
        "request_hash": entry.request_hash,
    }


def change_json(change: Change) -> dict[str, Any]:
    stored = {name: value for name, value in change._asdict().items() if value is not None}
    for name in stored.keys() & _CHANGE_WRITERS.keys():
        stored[name] = _CHANGE_WRITERS[name](stored[name])
    return stored


def _setup_json(setup: Setup) -> dict[str, Any]:
    return {**setup._asdict(), "house_rules": setup.house_rules.as_dict()}


def _setup_from(stored: dict[str, Any]) -> Setup:
    return Setup(
        stored["variant"],
        tuple(stored["players"]),
        stored["targets"] and tuple(stored["targets"]),
        HouseRules(**stored["house_rules"]),
    )


def _throws_text(throws: Sequence[Throw]) -> str:
    return " ".join(map(_CODES.__getitem__, throws))


def _throws_from(stored: str) -> tuple[Throw, ...]:
    return tuple(map(_THROWS.__getitem__, stored.split()))


_CHANGE_WRITERS: dict[str, Any] = {
    "removed": _throws_text,
    "added": _throws_text,
    "setup": _setup_json,
}

_CHANGE_READERS: dict[str, Any] = {
    "removed": _throws_from,
    "added": _throws_from,
    "setup": _setup_from,
    "players": tuple,
    "targets": tuple,
    "player_ids": tuple,
    "computer_seats": tuple,
    "numbers": tuple,
}
