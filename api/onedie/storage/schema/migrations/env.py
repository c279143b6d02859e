"""Alembic's entry point. It uses the server's connection, or opens one for `alembic` commands."""

from alembic import context
from sqlalchemy import Connection

from onedie.settings import load_settings
from onedie.storage.connections.database import Database
from onedie.storage.schema.tables import METADATA


def run(connection: Connection) -> None:
    context.configure(connection=connection, target_metadata=METADATA, render_as_batch=True)
    context.run_migrations()


if given := context.config.attributes.get("connection"):
    run(given)
else:
    with Database(load_settings().database_url).changing_schema() as opened:
        run(opened)
