"""The `onedie backup` and `onedie restore` commands."""

import signal
from pathlib import Path
from typing import Annotated

import typer


def backup(file: Annotated[Path, typer.Argument(help="The new file to write.")]) -> None:
    """Copy the SQLite database, even while it is in use."""
    from onedie.settings import load_settings
    from onedie.storage.connections.database import Database
    from onedie.storage.operating.backups import back_up

    database = Database(load_settings().database_url)
    _interrupt_on_stop_signals()
    back_up(database, file)
    print(f"Backed up {database} to {file}.")


def restore(
    file: Annotated[
        Path | None, typer.Argument(help="A backup. Leave it out after pg_restore or the like.")
    ] = None,
) -> None:
    """Replace the SQLite database with a backup. The server must be stopped.

    With no file, it keeps the database and marks it as restored, as is needed after pg_restore.
    """
    from onedie.settings import load_settings
    from onedie.storage.connections.database import Database
    from onedie.storage.operating import backups

    database = Database(load_settings().database_url)
    _interrupt_on_stop_signals()
    aside = backups.restore(database, file)
    database.close()
    if file is None:
        print(f"Marked {database} as restored. No backup was read, so it has the same games.")
    elif aside:
        print(f"Replaced the database {database} with the backup {file}.")
        print(f"The old files are in {aside}. Delete that folder once you no longer need them.")
    else:
        print(f"There was no database at {database}, so the backup {file} became a new one there.")
        print("If you meant to replace your server's, run this again with its ONEDIE_DATABASE_URL.")


def _interrupt_on_stop_signals() -> None:
    """Treat SIGTERM and SIGHUP as Ctrl+C, so that a stopped command removes its partial file."""
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
