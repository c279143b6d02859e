"""The `onedie backup` and `onedie restore` commands."""

import signal
from pathlib import Path
from typing import Annotated

import typer


def backup(file: Annotated[Path, typer.Argument(help="The new file to write.")]) -> None:
    """Copy the SQLite database, even while it is in use.

    The folder must exist, and the file must not. Only the user who made the backup can read it. The
    database is the one in ONEDIE_DATABASE_URL.
    """
    from onedie.settings import load_settings
    from onedie.storage.connections.database import Database
    from onedie.storage.operating.backups import back_up

    database = Database(load_settings().database_url)
    _interrupt_on_stop_signals()
    back_up(database, file)
    print(f"Backed up {database} to {file}.")


def restore(
    file: Annotated[
        Path | None, typer.Argument(help="The backup to restore. Leave it out after pg_restore.")
    ] = None,
) -> None:
    """Replace the SQLite database with a backup. The server must be stopped.

    The old database is first copied to a folder named before-restore-... beside it, so you need
    free disk for both. To undo the restore, restore that copy. The new file has the old one's
    owner, and a symbolic link to it keeps working. A damaged backup is refused.

    If you interrupt the command, you have either the old database or the new one. You can then
    delete any folder named onedie-partial-...

    On PostgreSQL, run it with no file after pg_restore. That marks the database as restored, so
    that clients read their games again.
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
