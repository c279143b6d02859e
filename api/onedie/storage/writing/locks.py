"""The order in which every writer takes its locks, so that two servers cannot deadlock.

A game has no lock of its own. Whoever changes a game, its keys or its people first locks its
series. A transaction locks all its series in one call, in order of id, and only then any groups.
"""

from collections.abc import Collection

from sqlalchemy import Connection, bindparam, select

from onedie.storage.schema.tables import GAMES, SERIES

_SERIES_OF_GAMES = select(GAMES.c.series_id).where(
    GAMES.c.id.in_(bindparam("games", expanding=True))
)
_LOCK_SERIES = select(SERIES.c.id).order_by(SERIES.c.id).with_for_update()
_LOCK_BY_GAME = _LOCK_SERIES.where(SERIES.c.id.in_(_SERIES_OF_GAMES))
_LOCK_BY_ID = _LOCK_SERIES.where(SERIES.c.id.in_(bindparam("series", expanding=True)))


def lock_series(
    connection: Connection, game_ids: Collection[str], series_ids: Collection[str] = ()
) -> None:
    """Lock the series of these games, and the series with these ids, until the transaction ends.

    Read the games afterwards, in another statement. A statement that has waited for a lock still
    sees the other tables as they were before the wait.
    """
    if connection.dialect.name == "sqlite":
        # On SQLite, a write transaction has already locked the whole database.
        return
    if series_ids:
        of_games = connection.scalars(_SERIES_OF_GAMES, {"games": list(game_ids)})
        connection.execute(_LOCK_BY_ID, {"series": list({*series_ids, *of_games})})
    elif game_ids:
        connection.execute(_LOCK_BY_GAME, {"games": list(game_ids)})
