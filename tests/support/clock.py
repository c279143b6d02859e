"""Lets time pass for a running server, by moving the times in its database back."""

from contextlib import closing

from sqlalchemy import select, update

from onedie.storage.connections.database import Database
from onedie.storage.schema.tables import GAMES, GROUPS, TAGS, WRITES, UtcTime


def let_pass(database_url, group, duration):
    """Makes the group, its games and their histories older by this timedelta."""
    game_ids = select(GAMES.c.id).where(GAMES.c.group_id == group.id)
    with closing(Database(database_url)) as database, database.writing() as connection:
        for table, belongs in (
            (GROUPS, GROUPS.c.id == group.id),
            (GAMES, GAMES.c.group_id == group.id),
            (WRITES, WRITES.c.game_id.in_(game_ids)),
            (TAGS, TAGS.c.game_id.in_(game_ids)),
        ):
            times = [column for column in table.c if isinstance(column.type, UtcTime)]
            for row in connection.execute(select(table).where(belongs)).mappings().all():
                is_row = [column == row[column] for column in table.primary_key]
                earlier = {column: row[column] - duration for column in times if row[column]}
                connection.execute(update(table).where(*is_row).values(earlier))
