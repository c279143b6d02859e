"""Adds person numbers, `played_at` and the `series` table, and repairs broken rematch links."""

from itertools import count, groupby
from typing import Any

import sqlalchemy as sa
from alembic import op

from onedie.rules.names import loose_name_key, name_key
from onedie.storage.records import StoredGame
from onedie.storage.schema import derived, rows
from onedie.storage.schema.tables import UtcTime
from onedie.storage.writing.redactor import HistoryRedactor
from onedie.storage.writing.rematch_links import relink_rematches

revision = "0003"
down_revision = "0002"

_SERIES_AT_A_TIME = 500
_SEATS = 4

_games = sa.table(
    "games",
    *map(sa.column, ("id", "series_id", "version", "app", "group_id")),
    *map(sa.column, ("seating", "rolls_per_player")),
    *(sa.column(name, sa.JSON) for name in ("play", "caller_metadata", "key_hashes")),
    *(sa.column(name, UtcTime) for name in ("created_at", "played_at")),
)


def upgrade() -> None:
    connection = op.get_bind()
    new_columns: dict[str, Any] = {
        "played_at": sa.DateTime(timezone=True),
        "rolls_per_player": sa.Integer(),
        "seating": sa.String(),
    }
    for name, kind in new_columns.items():
        op.add_column("games", sa.Column(name, kind))
    op.add_column("groups", sa.Column("replacement_hash", sa.String))
    series = op.create_table(
        "series",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("key_hashes", sa.JSON, nullable=False),
    )
    _fill(connection, series)
    with op.batch_alter_table("games") as games:
        games.drop_column("key_hashes")
        for name, kind in new_columns.items():
            games.alter_column(name, existing_type=kind, nullable=False)
    for name, owner, *columns in (
        ("ix_games_group_played", "group_id", "played_at"),
        ("ix_games_rematch", "rematch_id"),
    ):
        owned = sa.text(f"{owner} IS NOT NULL")
        op.create_index(
            name, "games", [owner, *columns], sqlite_where=owned, postgresql_where=owned
        )
    relink_rematches(connection)


def _fill(connection: sa.Connection, series: sa.Table) -> None:
    series_id, last = _games.c.series_id, ""
    page = sa.select(series_id).distinct().order_by(series_id).limit(_SERIES_AT_A_TIME)
    reflected = sa.MetaData()
    tags, results = (sa.Table(t, reflected, autoload_with=connection) for t in ("tags", "results"))
    while ids := connection.scalars(page.where(series_id > last)).all():
        query = sa.select(_games).where(series_id.in_(ids)).order_by(series_id, _games.c.created_at)
        found, last = connection.execute(query).all(), ids[-1]
        keys = {row.series_id: row.key_hashes for row in found}
        connection.execute(sa.insert(series), [{"id": id, "key_hashes": keys[id]} for id in keys])
        for _, chain in groupby(found, lambda row: row.series_id):
            _number_people([row.play for row in chain])
        games = list(map(_game_from, found))
        connection.execute(
            sa.update(_games).where(_games.c.id == sa.bindparam("game")),
            [
                {
                    "game": game.id,
                    "play": row.play,
                    "played_at": game.created_at,
                    "rolls_per_player": game.position.setup.house_rules.rolls_per_player,
                    "seating": rows.seating_text(game.people),
                }
                for game, row in zip(games, found, strict=True)
            ],
        )
        _derive_again(connection, games, tags, results)


def _number_people(plays: list[dict[str, Any]]) -> None:
    """Add person numbers to the `play` JSON of one series' games, in place.

    A seat gets a new number when a different player id appears in it.
    """
    numbers, fresh = list(range(_SEATS)), count(_SEATS)
    ids: dict[int, str] = {}
    for play in plays:
        for seat, id in enumerate(play.get("player_ids", ())):
            if id is not None and ids.setdefault(seat, id) != id:
                numbers[seat], ids[seat] = next(fresh), id
        if max(seated := numbers[: len(play["players"])]) >= _SEATS:
            play["numbers"] = seated


def _game_from(row: Any) -> StoredGame:
    return StoredGame(
        id=row.id,
        series_id=row.series_id,
        position=rows.position_from(row.play),
        key_sets=[],
        created_at=row.created_at,
        updated_at=row.created_at,
        app=row.app,
        group_id=row.group_id,
        metadata=row.caller_metadata,
        stored_player_ids=tuple(row.play.get("player_ids", ())),
        stored_numbers=tuple(row.play.get("numbers", ())),
    )


def _derive_again(
    connection: sa.Connection, games: list[StoredGame], tags: sa.Table, results: sa.Table
) -> None:
    """Rebuild the tags and results whose values change with this migration.

    From here on, names are compared by `loose_name_key`, and a game's former names get tags too.
    """
    respelt = {
        game.id
        for game in games
        if any(name_key(name) != loose_name_key(name) for name in game.position.setup.players)
    }
    owned = [game for game in games if game.app or game.group_id]
    redactor = HistoryRedactor(connection, [])
    for start in range(0, len(owned), _SERIES_AT_A_TIME):
        redactor.load([game.id for game in owned[start : start + _SERIES_AT_A_TIME]])
    logs = {game.id: redactor.entries(game.id) for game in owned}
    retagged = [game for game in owned if game.id in respelt or len(logs[game.id]) > 1]
    recounted = [game for game in games if game.id in respelt]
    for table, some, new_rows in (
        (tags, retagged, [r for game in retagged for r in derived.tag_rows(game, logs[game.id])]),
        (results, recounted, [r for game in recounted for r in derived.result_rows(game)]),
    ):
        if some:
            gone = sa.delete(table).where(table.c.game_id == sa.bindparam("game"))
            connection.execute(gone, [{"game": game.id} for game in some])
        if new_rows:
            connection.execute(sa.insert(table), new_rows)
