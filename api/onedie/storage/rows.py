"""Records to table rows and back. The JSON written here is a released format."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from onedie.rules import Position, Setup, Throw
from onedie.rules.terms import FACES, GUESSES, MAX_PLAYERS, HouseRules
from onedie.storage.records import Change, LogEntry, StoredGame

# A throw is the first characters of its value, guess, source and author: "4-ch" is a 4 without a
# guess that the host logged, and "6hs2" a 6, guessed higher, that the server rolled for seat 2.
# Every write reads and writes all of a game's throws, and a lookup is the cheapest way to.
_CODES = {
    Throw._make(parts): "".join(str("-" if part is None else part)[0] for part in parts)
    for parts in product(
        FACES, (None, *GUESSES), ("client", "server"), ("host", "app", *range(MAX_PLAYERS))
    )
}
_THROWS = {code: throw for throw, code in _CODES.items()}


def game_from_row(row: Sequence[Any]) -> StoredGame:
    id, version, series_id, rematch_id, app, dice, rewrites, play, *rest = row
    position = Position(_setup_from(play), _throws_from(play["throws"]), play["announced"])
    return StoredGame(id, version, series_id, rematch_id, app, dice, rewrites, position, *rest[:4])


def new_game_row(game: StoredGame) -> dict[str, Any]:
    return {
        "id": game.id,
        "series_id": game.series_id,
        "app": game.app,
        "dice": game.dice,
        "key_hashes": game.key_hashes,
        "created_at": game.created_at,
        "variant": game.position.setup.variant,
        **changing_columns(game),
    }


def changing_columns(game: StoredGame) -> dict[str, Any]:
    position = game.position
    winners = [] if position.next else position.sheet(from_row=len(position.throws)).winners
    play = _setup_json(position.setup)
    play.update(throws=_throws_text(position.throws), announced=position.announced)
    return {
        "version": game.version,
        "rematch_id": game.rematch_id,
        "rewrites": game.rewrites,
        "play": play,
        "caller_metadata": game.metadata,
        "updated_at": game.updated_at,
        "status": "finished" if winners else "in_progress",
        "winners": "".join(map(str, winners)),
    }


def entry_from_row(row: Sequence[Any]) -> LogEntry:
    game_id, version, at, author, change, receipt, request_hash = row
    for name, read in _CHANGE_READERS.items():
        if name in change:
            change[name] = read(change[name])
    author = int(author) if author.isdigit() else author
    return LogEntry(game_id, version, at, author, Change(**change), receipt, request_hash)


def entry_row(entry: LogEntry) -> dict[str, Any]:
    change = {
        name: value
        for name, value in zip(Change._fields, entry.change, strict=True)
        if value is not None
    }
    for name in change.keys() & _CHANGE_WRITERS.keys():
        change[name] = _CHANGE_WRITERS[name](change[name])
    return {**entry._asdict(), "author": str(entry.author), "change": change}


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
}
