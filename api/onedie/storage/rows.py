"""Records to table rows and back. The JSON written here is a released format."""

from collections.abc import Sequence
from typing import Any

from onedie.rules import Position, Setup, Throw
from onedie.rules.terms import HouseRules
from onedie.storage.records import Change, Entry, StoredGame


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
    winners = [] if position.next else position.sheet().winners
    play = position.setup._asdict()
    # Each throw becomes [value, guess, source, author].
    play.update(throws=position.throws, announced=position.announced)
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


def entry_from_row(row: Sequence[Any]) -> Entry:
    game_id, version, at, author, change, receipt, request_hash = row
    for name, read in _CHANGE_READERS.items():
        if name in change:
            change[name] = read(change[name])
    author = int(author) if author.isdigit() else author
    return Entry(game_id, version, at, author, Change(**change), receipt, request_hash)


def entry_row(entry: Entry) -> dict[str, Any]:
    change = {
        name: value
        for name, value in zip(Change._fields, entry.change, strict=True)
        if value is not None
    }
    if entry.change.setup:
        change["setup"] = entry.change.setup._asdict()
    return {**entry._asdict(), "author": str(entry.author), "change": change}


def _setup_from(stored: dict[str, Any]) -> Setup:
    return Setup(
        stored["variant"],
        tuple(stored["players"]),
        stored["targets"] and tuple(stored["targets"]),
        HouseRules(**stored["house_rules"]),
    )


def _throws_from(stored: list[list[Any]]) -> tuple[Throw, ...]:
    return tuple(map(Throw._make, stored))


_CHANGE_READERS: dict[str, Any] = {
    "removed": _throws_from,
    "added": _throws_from,
    "setup": _setup_from,
    "players": tuple,
    "targets": tuple,
}
