"""Lists all games and groups for the operator's commands, whoever created them."""

from itertools import islice

from sqlalchemy import func, select

from onedie.rules.names import loose_name_key
from onedie.storage.connections.database import Database
from onedie.storage.records import StoredGroup
from onedie.storage.schema.rows import seating_from
from onedie.storage.schema.tables import GAMES, GROUPS

_ROWS_A_STATEMENT = 1000


def newest_games(database: Database, name: str, group_id: str | None, limit: int) -> list[str]:
    """Return the ids of up to `limit` games in which a player's name contains `name`.

    The newest games come first, and case is ignored. With `group_id`, only that group's games are
    searched.
    """
    query = select(GAMES.c.id, GAMES.c.seating).order_by(GAMES.c.created_at.desc())
    query = query.where(GAMES.c.group_id == group_id) if group_id else query
    part = loose_name_key(name)
    with (
        database.reporting_errors("read"),
        database.snapshot() as connection,
        connection.execute(query.execution_options(yield_per=_ROWS_A_STATEMENT)) as found,
    ):
        # Compare names in Python, since neither database can fold the case of every letter.
        matching = (
            id
            for id, seating in found
            if any(part in loose_name_key(person.name) for person in seating_from(seating))
        )
        return list(islice(matching, limit))


def newest_groups(database: Database) -> list[tuple[StoredGroup, int]]:
    """Return every group with its number of games, newest first."""
    games = select(func.count()).where(GAMES.c.group_id == GROUPS.c.id).scalar_subquery()
    query = select(*(GROUPS.c[name] for name in StoredGroup._fields), games)
    with database.reporting_errors("read"), database.reader.connect() as connection:
        found = connection.execute(query.order_by(GROUPS.c.created_at.desc()))
        return [(StoredGroup(*row[:-1]), row[-1]) for row in found]
