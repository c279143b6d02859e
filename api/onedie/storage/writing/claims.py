"""Stores claims. A claim reserves a long series for one request that changes its people."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Connection, select, update

from onedie.storage.queries.selection import Selection, is_owned
from onedie.storage.records import Author
from onedie.storage.schema.tables import GAMES, SERIES


@dataclass(frozen=True)
class Claim:
    """A request's hold on a series. It is stored as JSON, so its fields are a stored format."""

    # A random id that tells this claim from any other on the series.
    token: str
    # The hash of the request that made the claim, so that a repeat of it can be recognised.
    request: str
    lapses_at: datetime
    # True if the request changes metadata in the whole series or erases old metadata. Other changes
    # to metadata must then wait too.
    covers_metadata: bool
    # The request's Plan as JSON data. It is None until the plan has been made and stored.
    plan: dict[str, Any] | None = None
    author: Author = "host"
    # The ids of rematches that were created during the claim. The claim's `plan` has yet to be
    # applied to them.
    rematch_ids: tuple[str, ...] = ()


class ClaimTable:
    """Reads and writes claims. Unlike a game, a claim is written immediately, not at `flush`."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.has_erased = False

    def get(self, series_id: str) -> Claim | None:
        return self.among([series_id]).get(series_id)

    def among(self, series_ids: list[str]) -> dict[str, Claim]:
        """Return the claims on these series, by series id. A series with no claim is left out."""
        return self._find(SERIES.c.id.in_(series_ids))

    def of_owner(self, owner: Selection) -> dict[str, Claim]:
        """Return the claims on a group's or an app's series, by series id."""
        # Use a subquery, since with a join the database might scan all the owner's games.
        is_its = select(is_owned(owner)).where(GAMES.c.series_id == SERIES.c.id).limit(1)
        return self._find(is_its.scalar_subquery())

    def save(self, series_id: str, claim: Claim) -> None:
        self._set(series_id, msgspec.json.encode(claim).decode())

    def erase(self, series_id: str) -> None:
        # The claim may hold a plan with names that are being erased. This flag makes the writer
        # checkpoint SQLite's write-ahead log, where a copy of them would otherwise remain.
        self.has_erased = True
        self._set(series_id, None)

    def _set(self, series_id: str, text: str | None) -> None:
        self._connection.execute(update(SERIES).where(SERIES.c.id == series_id).values(claim=text))

    def _find(self, condition: ColumnElement[bool]) -> dict[str, Claim]:
        query = select(SERIES.c.id, SERIES.c.claim).where(SERIES.c.claim.is_not(None), condition)
        found = self._connection.execute(query)
        return {id: msgspec.json.decode(text, type=Claim) for id, text in found}
