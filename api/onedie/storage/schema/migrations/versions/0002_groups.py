"""Adds groups, `finished_at`, several key sets for a game, and the `tags` and `results` tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

from onedie.rules import Position
from onedie.storage.records import StoredGame
from onedie.storage.schema import derived, rows
from onedie.storage.schema.tables import UtcTime

revision = "0002"
down_revision = "0001"

_GAMES_AT_A_TIME = 500


def _of_a_game() -> sa.ForeignKey:
    return sa.ForeignKey("games.id", ondelete="CASCADE")


_games = sa.table(
    "games",
    *map(sa.column, ("id", "series_id", "version", "app")),
    *(sa.column(name, sa.JSON) for name in ("play", "caller_metadata", "key_hashes")),
    *(sa.column(name, UtcTime) for name in ("created_at", "updated_at", "finished_at")),
)
_writes = sa.table(
    "writes",
    *map(sa.column, ("game_id", "version")),
    sa.column("at", UtcTime),
    sa.column("change", sa.JSON),
)
_ENTRY = sa.select(_writes).where(
    _writes.c.game_id == sa.bindparam("game"), _writes.c.version == sa.bindparam("number")
)


def upgrade() -> None:
    time = sa.DateTime(timezone=True)
    op.add_column("games", sa.Column("finished_at", time))
    op.add_column("games", sa.Column("group_id", sa.String))
    op.create_table(
        "groups",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("app", sa.String),
        sa.Column("key_hash", sa.String, nullable=False, unique=True, index=True),
        sa.Column("created_at", time, nullable=False),
        sa.Column("updated_at", time, nullable=False),
        sa.Column("salt", sa.String, nullable=False),
        sa.Column("creation_hash", sa.String, unique=True, index=True),
        sa.Column("request_hash", sa.String, nullable=False),
        sa.Column("variant", sa.String),
        sa.Column("house_rules", sa.JSON),
        sa.Column("dice", sa.String, nullable=False),
        sa.Column("is_open", sa.Boolean, nullable=False),
    )
    tags = op.create_table(
        "tags",
        sa.Column("tag", sa.String, primary_key=True),
        sa.Column("created_at", time, primary_key=True),
        sa.Column("game_id", sa.String, _of_a_game(), primary_key=True, index=True),
    )
    counts = ("score", "contests", "wins", "ones", "twos", "threes", "fours", "fives", "sixes")
    results = op.create_table(
        "results",
        sa.Column("game_id", sa.String, _of_a_game(), primary_key=True),
        sa.Column("seat", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("player", sa.String),
        sa.Column("player_id", sa.String),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("terms", sa.String, nullable=False),
        *(sa.Column(name, sa.Integer, nullable=False) for name in counts),
    )
    _fill(op.get_bind(), tags, results)
    for name, owner, *columns in (
        ("ix_games_app_changes", "app", "updated_at", "id", "version"),
        ("ix_games_group", "group_id", "created_at", "id"),
        ("ix_games_group_changes", "group_id", "updated_at", "id", "version"),
    ):
        owned = sa.text(f"{owner} IS NOT NULL")
        op.create_index(
            name, "games", [owner, *columns], sqlite_where=owned, postgresql_where=owned
        )


def _fill(connection: sa.Connection, tags: sa.Table, results: sa.Table) -> None:
    page, last_id = sa.select(_games).order_by(_games.c.id).limit(_GAMES_AT_A_TIME), ""
    while found := connection.execute(page.where(_games.c.id > last_id)).all():
        games, last_id = [_game_from(connection, row) for row in found], found[-1].id
        connection.execute(
            sa.update(_games).where(_games.c.id == sa.bindparam("game")),
            [{"game": g.id, "key_hashes": g.key_sets, "finished_at": g.finished_at} for g in games],
        )
        for table, rows_of in ((tags, derived.tag_rows), (results, derived.result_rows)):
            if new_rows := [row for game in games for row in rows_of(game)]:
                connection.execute(sa.insert(table), new_rows)


def _game_from(connection: sa.Connection, row: Any) -> StoredGame:
    position = rows.position_from(row.play)
    return StoredGame(
        id=row.id,
        series_id=row.series_id,
        position=position,
        key_sets=[row.key_hashes],
        created_at=row.created_at,
        updated_at=row.updated_at,
        app=row.app,
        metadata=row.caller_metadata,
        finished_at=_time_of_finish(connection, row, position) if position.winners else None,
    )


def _time_of_finish(connection: sa.Connection, row: Any, position: Position) -> Any:
    """Return when the game was finished, by undoing its writes until it is unfinished."""
    throws = position.throws
    for version in range(row.version, 0, -1):
        entry = connection.execute(_ENTRY, {"game": row.id, "number": version}).one()
        change = rows.change_from(entry.change)
        if (start := change.start) is not None:
            later = throws[start + len(change.added or ()) :]
            throws = throws[:start] + (change.removed or ()) + later
            if change.action == "roll" or Position(position.setup, throws).numbers_left:
                return entry.at
    return row.created_at
