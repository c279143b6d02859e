"""The tables. Any change here, or to the JSON inside them, needs a migration."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import JSON, DateTime, Dialect, Index, TypeDecorator
from sqlmodel import Field, SQLModel


class UtcTime(TypeDecorator[datetime]):
    """SQLite forgets the zone, and PostgreSQL answers in the connection's."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is None:
            return None
        return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)


class GameRow(SQLModel, table=True):
    """A game as it is now."""

    __tablename__ = "games"
    __table_args__ = (Index("ix_games_app", "app", "created_at", "id"),)

    id: str = Field(primary_key=True)
    version: int
    # The id of the first game in its chain of rematches.
    series_id: str = Field(index=True)
    rematch_id: str | None
    app: str | None
    dice: str
    rewrites: int
    play: dict[str, Any] = Field(sa_type=JSON)
    caller_metadata: dict[str, str] = Field(sa_type=JSON)
    # The host's, then one for each seat.
    key_hashes: list[str] = Field(sa_type=JSON)
    created_at: datetime = Field(sa_type=UtcTime)
    updated_at: datetime = Field(sa_type=UtcTime)
    # Derived from `play` at each write, so that lists and series need not score anything.
    variant: str
    status: str
    winners: str


class WriteRow(SQLModel, table=True):
    """One write to a game, with the proof that its request has been served."""

    __tablename__ = "writes"

    game_id: str = Field(primary_key=True, foreign_key="games.id", ondelete="CASCADE")
    version: int = Field(primary_key=True)
    at: datetime = Field(sa_type=UtcTime)
    author: str
    change: dict[str, Any] = Field(sa_type=JSON)
    # The game's id and then the hash of the idempotency key, which keeps a game's receipts on
    # neighbouring pages of the index.
    receipt: str | None = Field(unique=True, index=True)
    request_hash: str | None


class CreationRow(SQLModel, table=True):
    """The idempotency key that a game was created with."""

    __tablename__ = "creations"

    key_hash: str = Field(primary_key=True)
    request_hash: str
    salt: str
    game_id: str = Field(foreign_key="games.id", ondelete="CASCADE", index=True)
    at: datetime = Field(sa_type=UtcTime)


METADATA = SQLModel.metadata
GAMES = METADATA.tables["games"]
WRITES = METADATA.tables["writes"]
CREATIONS = METADATA.tables["creations"]
