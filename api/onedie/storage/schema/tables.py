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
    """A datetime column that is always read in UTC.

    SQLite returns times with no zone, and PostgreSQL returns them in the session's zone.
    """

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        if value is None:
            return None
        return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)


def _index_of(owner: str, name: str, *columns: str) -> Index:
    """Return a partial index that leaves out the rows in which its first column is null.

    `owner` is the name of that first column, such as "app", and `columns` are the others. Writing a
    row that is left out does not update the index.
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
    # The id of the first game in its series.
    series_id: str = Field(index=True)
    rematch_id: str | None
    app: str | None
    dice: str
    rewrites: int
    play: dict[str, Any] = Field(sa_type=JSON)
    caller_metadata: dict[str, str] = Field(sa_type=JSON)
    created_at: datetime = Field(sa_type=UtcTime)
    updated_at: datetime = Field(sa_type=UtcTime)
    # `variant`, `status` and `winners` follow from `play`. They are stored so that queries need not
    # score anything.
    variant: str
    status: str
    winners: str
    finished_at: datetime | None = Field(sa_type=UtcTime)
    # This has no foreign key, so that deleting a group need not rewrite all its games.
    group_id: str | None
    played_at: datetime = Field(sa_type=UtcTime)
    # `rolls_per_player` and `seating` repeat data from `play`, for queries. `seating` is JSON, with
    # each seat's person number, id and name.
    rolls_per_player: int
    seating: str
    version_floor: int


_IS_CLAIMED = text("claim IS NOT NULL")


class SeriesRow(SQLModel, table=True):
    """What the games of a series share. It is deleted with the last of them."""

    __tablename__ = "series"
    __table_args__ = (
        Index("ix_series_claimed", "id", sqlite_where=_IS_CLAIMED, postgresql_where=_IS_CLAIMED),
    )

    id: str = Field(primary_key=True)
    # A JSON list of KeySets.
    key_hashes: list[Any] = Field(sa_type=JSON)
    # A Claim as JSON, which reserves a long series while a request changes its people. It is null
    # if no such change is under way or unfinished.
    claim: str | None


class WriteRow(SQLModel, table=True):
    """One entry in a game's history, with hashes by which a retry of its request is recognised."""

    __tablename__ = "writes"

    game_id: str = Field(primary_key=True, foreign_key="games.id", ondelete="CASCADE")
    version: int = Field(primary_key=True)
    at: datetime = Field(sa_type=UtcTime)
    author: str
    change: dict[str, Any] = Field(sa_type=JSON)
    # The entry's `idempotency_id`: the game's id, and then a hash of the idempotency key. Starting
    # with the id keeps one game's entries together in the index.
    receipt: str | None = Field(unique=True, index=True)
    request_hash: str | None


class CreationRow(SQLModel, table=True):
    """Lets a retry of the request that created a game return the same game and keys."""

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
    """Links a game to the hash of a name, player id or metadata entry, so that filters can find it.

    Names and ids that are only in the game's history have tags too, so that they can be erased.
    """

    __tablename__ = "tags"

    tag: str = Field(primary_key=True)
    # A copy of the game's `created_at`, so that the primary key's index gives a tag's games in
    # order of creation.
    created_at: datetime = Field(primary_key=True, sa_type=UtcTime)
    game_id: str = Field(primary_key=True, foreign_key="games.id", ondelete="CASCADE", index=True)


class ResultRow(SQLModel, table=True):
    """The result of one seat in a finished game. Statistics are sums over these rows."""

    __tablename__ = "results"

    game_id: str = Field(primary_key=True, foreign_key="games.id", ondelete="CASCADE")
    seat: int = Field(primary_key=True)
    # The person's number in the series.
    number: int = Field(sa_type=BigInteger)
    # A hash that identifies the person in any series. Null for the computer or a forgotten seat.
    player: str | None
    player_id: str | None
    name: str
    score: int
    # 1 if the game had two or more players, and else 0. Only such a game gives a win.
    contests: int
    wins: int
    # The parts of the set-up that affect the odds, as JSON: seats, targets and house rules.
    terms: str
    # How often the seat's real die showed each face. A shared opening roll is counted for seat 0.
    ones: int
    twos: int
    threes: int
    fours: int
    fives: int
    sixes: int


class DeletionRow(SQLModel, table=True):
    """Records that a game of an app or a group was deleted, so that event streams can report it."""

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
    """Holds the time `resync_before`. A restore or a purge may have lost changes from before it.

    A client whose stream position is older must list its games again. If there are several rows,
    the latest time counts.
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

# A game's throws as `rows.py` stores them: four characters for each, with spaces between.
THROWS_TEXT = GAMES.c.play["throws"].as_string()

_KEYS = select(SERIES.c.key_hashes).where(SERIES.c.id == GAMES.c.series_id).scalar_subquery()
GROUP_CLOSED_AT = (
    select(GROUPS.c.closed_at)
    .where(GROUPS.c.id == GAMES.c.group_id)
    .scalar_subquery()
    .label("group_closed_at")
)
# The columns to select for `rows.game_from_row`.
WHOLE_GAME = (GAMES, _KEYS.label("key_hashes"), GROUP_CLOSED_AT)
GAMES_BY_ID = select(*WHOLE_GAME).where(GAMES.c.id.in_(bindparam("wanted", expanding=True)))
