"""Replaces a SQLite database's file, so that its path always holds one whole database."""

import os
import shutil
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from onedie.errors import CommandError
from onedie.storage.connections.database import Database
from onedie.storage.connections.in_use import require_unused
from onedie.storage.connections.sqlite_files import SqliteFiles


def folder_for_partial(target: Path) -> TemporaryDirectory[str]:
    """Return a temporary folder in which to write a file that will be renamed to `target`.

    The folder is not hidden, so that it is noticed if a power cut leaves it.
    """
    return TemporaryDirectory(prefix="onedie-partial-", dir=target.absolute().parent)


def write_to_disk(file: Path) -> None:
    """Flush a finished file, so that a power cut after it is renamed cannot leave it incomplete."""
    with file.open("r+b") as written:
        os.fsync(written.fileno())


def replace_database(database: Database, new: Path) -> Path | None:
    """Move the file `new` into the database's place, with the old file's owner and permissions.

    If the database's path is a symbolic link, the file that it points to is replaced. The old files
    are first copied to a new folder, which is returned. If there are none, it returns None.

    Raises CommandError if a server has the database open, or if the owner cannot be kept.
    """
    files = database.files
    write_to_disk(new)
    try:
        files.give_to_owner(new)
    except OSError:
        raise CommandError(
            f"{files.main} belongs to another user, and you cannot give the restored file that "
            "owner. Nothing was changed. Run this as that user, or as root."
        ) from None
    # A server that starts now waits for this lock before it opens the database.
    with database.write_lock():
        # Check again, since a server may have started while the backup was being read.
        require_unused(database)
        # Copy the old files and do not move them, or for a moment there would be no database.
        aside = _copy_aside(files)
        # A server that was past its start, but not yet connected, has connected by now.
        require_unused(database)
        # The checks have checkpointed the old database, so it is whole without these files.
        for file in files.working:
            file.unlink(missing_ok=True)
        new.replace(files.main)
    return aside


def _copy_aside(files: SqliteFiles) -> Path | None:
    """Copy the database's files to a new folder beside it, which appears only once it is whole."""
    if not (found := list(filter(Path.exists, (files.main, *files.working)))):
        return None
    with folder_for_partial(files.main) as partials:
        prefix = f"before-restore-{datetime.now():%Y-%m-%d-%H%M%S}-"
        folder = Path(mkdtemp(prefix=prefix, dir=partials))
        for file in found:
            copy = shutil.copyfile(file, folder / file.name)
            write_to_disk(copy)
            files.give_to_owner(copy)
        files.give_to_owner(folder)
        return folder.rename(files.main.with_name(folder.name))
