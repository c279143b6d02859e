from contextlib import closing, contextmanager

from alembic import command

from onedie.storage.connections.database import Database
from onedie.storage.schema.migrate import alembic_config

_TO_FOURTH = (
    "DROP INDEX ix_series_claimed",
    "ALTER TABLE series DROP COLUMN claim",
    "ALTER TABLE groups DROP COLUMN closed_at",
    "UPDATE alembic_version SET version_num = '0004'",
)
_TO_THIRD = (
    *_TO_FOURTH,
    "ALTER TABLE results DROP COLUMN number",
    "ALTER TABLE games DROP COLUMN version_floor",
    "DROP INDEX ix_games_app_played",
    "DROP TABLE deletions",
    "DROP TABLE horizons",
    "UPDATE series SET key_hashes = (SELECT json_group_array(json("
    " (SELECT json_group_array(hash) FROM"
    " (SELECT own.value ->> 0 AS hash UNION ALL SELECT key FROM json_each(own.value -> 1)))"
    " )) FROM json_each(key_hashes) AS own)",
    "UPDATE alembic_version SET version_num = '0003'",
)
_TO_SECOND = (
    *_TO_THIRD,
    "ALTER TABLE games ADD COLUMN key_hashes JSON NOT NULL DEFAULT '[]'",
    "UPDATE games SET key_hashes = (SELECT key_hashes FROM series WHERE id = series_id),"
    " play = json_remove(play, '$.numbers')",
    "UPDATE writes SET change = json_remove(change, '$.numbers') WHERE change LIKE '%numbers%'",
    "DROP TABLE series",
    *(f"DROP INDEX ix_games_{name}" for name in ("group_played", "rematch")),
    *(f"ALTER TABLE games DROP COLUMN {n}" for n in ("played_at", "rolls_per_player", "seating")),
    "ALTER TABLE groups DROP COLUMN replacement_hash",
    "UPDATE alembic_version SET version_num = '0002'",
)
_TO_FIRST = (
    *(f"DROP TABLE {name}" for name in ("groups", "tags", "results")),
    *(f"DROP INDEX ix_games_{name}" for name in ("app_changes", "group", "group_changes")),
    *(f"ALTER TABLE games DROP COLUMN {name}" for name in ("group_id", "finished_at")),
    "UPDATE games SET key_hashes = key_hashes -> 0",
    "UPDATE alembic_version SET version_num = '0001'",
)


@contextmanager
def with_tables_of(database, revision):
    """Gives an empty database the tables of an earlier release, and yields that transaction."""
    if database.is_sqlite:
        database.files.create_main()
    with database.changing_schema() as connection:
        command.upgrade(alembic_config(connection), revision)
        yield connection


def back_to_first_schema(sqlite_url):
    """Makes a database as release 1.0.0 would have left it, if it uses nothing that came later."""
    _run(sqlite_url, *_TO_SECOND, *_TO_FIRST)


def back_to_second_schema(sqlite_url):
    """The same for release 1.1.0."""
    _run(sqlite_url, *_TO_SECOND)


def back_to_third_schema(sqlite_url):
    """The same for release 1.2.0."""
    _run(sqlite_url, *_TO_THIRD)


def back_to_fourth_schema(sqlite_url):
    """The same for release 2.0.0."""
    _run(sqlite_url, *_TO_FOURTH)


def _run(sqlite_url, *statements):
    with closing(Database(sqlite_url)) as database, database.changing_schema() as connection:
        for statement in statements:
            connection.exec_driver_sql(statement)
