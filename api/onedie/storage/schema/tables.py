"""The tables. Any change here, or to the JSON inside them, needs a migration."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    DateTime,
    Dialect,
    Index,
    TypeDecorator,
    bindparam,
    select,
    text,
)
from sqlmodel import Field, SQLModel


class UtcTime(TypeDecorator[datetime]):
    """A time that is read back in UTC. SQLite forgets the zone, and PostgreSQL gives its own."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is None:
            return None
        return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)


def _index_of(owner: str, name: str, *columns: str) -> Index:
    """Make an index of only the games that have such an owner, so that other rolls do not pay for
    it.
    """
    is_owned = text(f"{owner} IS NOT NULL")
    return Index(name, owner, *columns, sqlite_where=is_owned, postgresql_where=is_owned)


class GameRow(SQLModel, table=True):
    """A game as it is now."""

    __tablename__ = "games"
    __table_args__ = (
        Index("ix_games_app", "app", "created_at", "id"),
        _index_of("app", "ix_games_app_changes", "updated_at", "id", "version"),
        _index_of("app", "ix_games_app_played", "played_at"),
        _index_of("group_id", "ix_games_group", "created_at", "id"),
        _index_of("group_id", "ix_games_group_changes", "updated_at", "id", "version"),
        _index_of("group_id", "ix_games_group_played", "played_at"),
        _index_of("rematch_id", "ix_games_rematch"),
    )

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
    created_at: datetime = Field(sa_type=UtcTime)
    updated_at: datetime = Field(sa_type=UtcTime)
    # Derived from `play` at each write, so that lists and series need not score anything.
    variant: str
    status: str
    winners: str
    finished_at: datetime | None = Field(sa_type=UtcTime)
    # No foreign key, so that deleting a group need not rewrite all its games.
    group_id: str | None
    played_at: datetime = Field(sa_type=UtcTime)
    # Derived from `play` too. `seating` is JSON, with each seat's number, id and name.
    rolls_per_player: int
    seating: str
    version_floor: int


_IS_CLAIMED = text("claim IS NOT NULL")


class SeriesRow(SQLModel, table=True):
    """What the games of a series share. It lasts as long as any of them."""

    __tablename__ = "series"
    __table_args__ = (
        Index("ix_series_claimed", "id", sqlite_where=_IS_CLAIMED, postgresql_where=_IS_CLAIMED),
    )

    id: str = Field(primary_key=True)
    # A KeySet for each set of keys.
    key_hashes: list[Any] = Field(sa_type=JSON)
    # A Claim as JSON, while the people of a long series are being changed.
    claim: str | None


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


class GroupRow(SQLModel, table=True):
    """A class, a family, a club or a chat channel."""

    __tablename__ = "groups"

    id: str = Field(primary_key=True)
    name: str
    app: str | None
    key_hash: str = Field(unique=True, index=True)
    created_at: datetime = Field(sa_type=UtcTime)
    updated_at: datetime = Field(sa_type=UtcTime)
    salt: str
    creation_hash: str | None = Field(unique=True, index=True)
    request_hash: str
    variant: str | None
    house_rules: dict[str, Any] | None = Field(sa_type=JSON)
    dice: str
    is_open: bool
    replacement_hash: str | None
    closed_at: datetime | None = Field(sa_type=UtcTime)


class TagRow(SQLModel, table=True):
    """A name, player id or metadata entry by which an app or a group can find a game.

    The names and ids that stand only in its history have tags too, so that they can be forgotten.
    """

    __tablename__ = "tags"

    tag: str = Field(primary_key=True)
    # The game's, so that a list comes off this index in order.
    created_at: datetime = Field(primary_key=True, sa_type=UtcTime)
    game_id: str = Field(primary_key=True, foreign_key="games.id", ondelete="CASCADE", index=True)


class ResultRow(SQLModel, table=True):
    """One seat of a finished game, as the statistics add it up."""

    __tablename__ = "results"

    game_id: str = Field(primary_key=True, foreign_key="games.id", ondelete="CASCADE")
    seat: int = Field(primary_key=True)
    # The person's number in the series.
    number: int = Field(sa_type=BigInteger)
    # The same for the same person in any series. Null if the computer rolled, or if forgotten.
    player: str | None
    player_id: str | None
    name: str
    score: int
    # 1 or 0. Only a game of two or more is a contest, and only a contest is won.
    contests: int
    wins: int
    # The same for the games of a variant that a fair die gives the same scores in.
    terms: str
    # The seat's logged throws. Seat 0 also has a shared opening roll.
    ones: int
    twos: int
    threes: int
    fours: int
    fives: int
    sixes: int


class DeletionRow(SQLModel, table=True):
    """The record of a deleted game of an app or a group, for the readers who keep a copy."""

    __tablename__ = "deletions"
    __table_args__ = (
        _index_of("app", "ix_deletions_app", "at", "id"),
        _index_of("group_id", "ix_deletions_group", "at", "id"),
    )

    id: str = Field(primary_key=True)
    app: str | None
    group_id: str | None
    at: datetime = Field(sa_type=UtcTime)


class ResyncTimeRow(SQLModel, table=True):
    """The time up to which the record of changes is incomplete, after a restore or a purge.

    The latest row counts.
    """

    __tablename__ = "horizons"

    at: datetime = Field(primary_key=True, sa_type=UtcTime)


METADATA = SQLModel.metadata
GAMES = METADATA.tables["games"]
SERIES = METADATA.tables["series"]
WRITES = METADATA.tables["writes"]
CREATIONS = METADATA.tables["creations"]
GROUPS = METADATA.tables["groups"]
TAGS = METADATA.tables["tags"]
RESULTS = METADATA.tables["results"]
DELETIONS = METADATA.tables["deletions"]
RESYNC_TIMES = METADATA.tables["horizons"]

_KEYS = select(SERIES.c.key_hashes).where(SERIES.c.id == GAMES.c.series_id).scalar_subquery()
# What to select for a StoredGame.
WHOLE_GAME = (GAMES, _KEYS.label("key_hashes"))
GAMES_BY_ID = select(*WHOLE_GAME).where(GAMES.c.id.in_(bindparam("wanted", expanding=True)))
