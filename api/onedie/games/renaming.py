"""Carries new names, ids and metadata to a series' other games, and over old ones in a log."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from onedie.errors import InvalidRequest, Mistake
from onedie.games.seats import check_player_ids
from onedie.rules.validation import check_setup
from onedie.storage import Change, StoredGame

T = TypeVar("T")

MAX_METADATA_ENTRIES = 16


class Renaming(NamedTuple):
    """The new values that differ from a game's: by seat, and by metadata name. None removes."""

    names: Mapping[int, str]
    ids: Mapping[int, str | None]
    metadata: Mapping[str, str | None]

    @classmethod
    def made_by(cls, change: Change, game: StoredGame) -> "Renaming":
        old, new = game.metadata, game.metadata if change.metadata is None else change.metadata
        return cls(
            _differing(game.position.setup.players, change.players),
            _differing(game.player_ids, change.player_ids),
            {name: new.get(name) for name in (*old, *new) if old.get(name) != new.get(name)},
        )

    def change_for(self, other: StoredGame) -> Change | None:
        """The same change in another game, if it changes anything there. Refuses a clash."""
        setup = other.position.setup
        names, ids = _with(setup.players, self.names), _with(other.player_ids, self.ids)
        metadata = {n: v for n, v in {**other.metadata, **self.metadata}.items() if v is not None}
        try:
            check_player_ids(ids, check_setup(setup._replace(players=names)))
            if len(metadata) > MAX_METADATA_ENTRIES:
                detail = f"This would make over {MAX_METADATA_ENTRIES} entries. Remove some there."
                raise InvalidRequest.at("/metadata", detail)
        except InvalidRequest as refusal:
            pointer, detail, cause = refusal.mistakes[0]
            detail = f"In game {other.id} of the series: {detail}"
            raise InvalidRequest([Mistake(pointer, detail, cause)]) from None
        change = Change(
            "update",
            players=None if names == setup.players else names,
            player_ids=None if ids == other.player_ids else ids,
            metadata=None if metadata == other.metadata else metadata,
        )
        return None if change == Change("update") else change

    def eraser(self, asked: Change, game: StoredGame) -> Callable[[Change], Change]:
        """A function that puts the new values in the place of the old in an entry of `game`.

        If the request changed nothing, the change has been made earlier without erasing. Then all
        of each field that the request gave is overwritten with what the game has now.
        """
        names, ids = self.names, self.ids
        if not any(self):
            names = dict(enumerate(game.position.setup.players if asked.players else ()))
            ids = dict(enumerate(game.player_ids if asked.player_ids else ()))
        erases_all_metadata = not any(self) and asked.metadata is not None

        def erase(change: Change) -> Change:
            setup, metadata = change.setup, change.metadata
            if metadata:
                new = {
                    n: game.metadata.get(n)
                    for n in metadata
                    if erases_all_metadata or n in self.metadata
                }
                metadata = {n: v for n, v in {**metadata, **new}.items() if v is not None}
            return change._replace(
                setup=setup and setup._replace(players=_with(setup.players, names)),
                players=change.players and _with(change.players, names),
                player_ids=change.player_ids and _with(change.player_ids, ids),
                metadata=metadata,
            )

        return erase


def _differing(old: Sequence[T], new: Sequence[T] | None) -> dict[int, T]:
    return {seat: value for seat, value in enumerate(new or ()) if value != old[seat]}


def _with(old: Sequence[T], new: Mapping[int, T]) -> tuple[T, ...]:
    return tuple(new.get(seat, value) for seat, value in enumerate(old))
