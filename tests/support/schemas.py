from contextlib import closing

from onedie.storage.database import Database


def back_to_first_schema(sqlite_url):
    """Makes a database as release 1.0.0 would have left it, if it uses nothing that came later."""
    with closing(Database(sqlite_url)) as database, database.changing_schema() as connection:
        for statement in (
            *(f"DROP TABLE {name}" for name in ("groups", "tags", "results")),
            *(f"DROP INDEX ix_games_{name}" for name in ("app_changes", "group", "group_changes")),
            *(f"ALTER TABLE games DROP COLUMN {name}" for name in ("group_id", "finished_at")),
            "UPDATE games SET key_hashes = key_hashes -> 0",
            "UPDATE alembic_version SET version_num = '0001'",
        ):
            connection.exec_driver_sql(statement)
