"""`onedie backup`"""

import signal
from pathlib import Path
from typing import Annotated

import typer


def backup(file: Annotated[Path, typer.Argument(help="The new file to write.")]) -> None:
    """Copy the SQLite database, even while it is in use."""
    from onedie.settings import load_settings
    from onedie.storage.backups import back_up
    from onedie.storage.database import Database

    database = Database(load_settings().database_url)
    # Stopped as by Ctrl+C, the backup removes its partial file.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    back_up(database, file)
    print(f"Backed up {database} to {file}.")
