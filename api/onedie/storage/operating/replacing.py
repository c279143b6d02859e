"""Replaces a SQLite database's file, so that its path always holds one whole database."""

import os
import shutil
import sys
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


def put_in_place(partial: Path, target: Path) -> None:
    """Rename a finished file to `target`, in one step that a power cut cannot leave half done."""
    _write_to_disk(partial)
    partial.replace(target)


def replace_database(database: Database, new: Path) -> Path | None:
    """Move the file `new` into the database's place, with the old file's owner and permissions.

    If the database's path is a symbolic link, the file that it points to is replaced. The old files
    are first copied to a new folder, which is returned. If there was no database, it returns None.

    Raises CommandError if a server has the database open, or if the owner cannot be kept.
    """
    files = database.files
    new.chmod(0o600)
    aside = None
    if files.main.exists():
        _keep_ownership(files, new)
        # Copy the old files and do not move them, or for a moment there would be no database.
        aside = _copy_aside(files)
    else:
        # Root may be restoring into a service's empty folder, such as a new Docker volume.
        _give_to_owner_of(files.main.parent, new)
    # Check once more, since a server may have been started while the files were being copied.
    require_unused(database)
    # That check has also made SQLite empty these files into the old database, unless it is damaged.
    for file in files.working:
        file.unlink(missing_ok=True)
    put_in_place(new, files.main)
    return aside


def _keep_ownership(files: SqliteFiles, new: Path) -> None:
    try:
        files.copy_ownership_to(new)
    except PermissionError:
        raise CommandError(
            f"{files.main} belongs to another user, who could not open a file of yours. Nothing "
            "was changed. Run this as that user, or as root."
        ) from None


def _copy_aside(files: SqliteFiles) -> Path:
    """Copy the database's files to a new folder beside it. Only a whole copy gets that folder."""
    with folder_for_partial(files.main) as partials:
        prefix = f"before-restore-{datetime.now():%Y-%m-%d}-"
        folder = Path(mkdtemp(prefix=prefix, dir=partials))
        for file in filter(Path.exists, (files.main, *files.working)):
            copy = shutil.copyfile(file, folder / file.name)
            files.copy_ownership_to(copy)
            _write_to_disk(copy)
        _give_to_owner_of(files.main, folder)
        return folder.rename(files.main.with_name(folder.name))


def _give_to_owner_of(model: Path, target: Path) -> None:
    """If this is root, give `target` the owner of `model`. Any other user keeps what they make."""
    if sys.platform != "win32" and os.geteuid() == 0:
        os.chown(target, model.stat().st_uid, model.stat().st_gid)


def _write_to_disk(file: Path) -> None:
    with file.open("r+b") as written:
        os.fsync(written.fileno())
