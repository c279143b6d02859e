"""The `onedie copy` command."""

from typing import Annotated

import typer


def copy(
    url: Annotated[str, typer.Argument(help="The URL of the empty database to copy to.")],
) -> None:
    """Copy all games and groups to another database, such as PostgreSQL."""
    from onedie.settings import load_settings
    from onedie.storage.connections.database import Database
    from onedie.storage.operating.backups import copy_games

    source = Database(load_settings().database_url)
    target = Database(url, "The target")
    print(f"Games copied from {source} to {target}: {copy_games(source, target):,}.")
    target.close()
