"""The files that make up a SQLite database, with their owner and permissions."""

import logging
import os
import stat
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePath
from urllib.parse import quote

from onedie.errors import CommandError

# How a database file starts, and the place in its header that says how it is journaled
# (https://sqlite.org/fileformat.html#the_database_header).
_MAGIC = b"SQLite format 3\0"
_JOURNAL_MODE_AT = 18
_ROLLBACK_JOURNAL = 1

_log = logging.getLogger("onedie.storage")


class SqliteFiles:
    """The paths of one database's files. SQLite follows symbolic links, so these do too."""

    def __init__(self, path: Path) -> None:
        self.main = Path(os.path.realpath(path))
        self.wal = Path(f"{self.main}-wal")
        # The files that SQLite keeps beside the main one while it is open, or after a crash.
        self.working = [self.wal, Path(f"{self.main}-shm"), Path(f"{self.main}-journal")]
        # This one is ours, and is always empty. `Database.write_lock` explains it.
        self.lock = Path(f"{self.main}-lock")

    def create_main(self) -> None:
        """Create the main file if it is missing. Raises PermissionError if it is not writable.

        SQLite would open a read-only file silently, and fail at the first roll. A new file is
        readable by its owner alone, and SQLite gives its working files the same mode.
        """
        if not self.main.parent.exists():
            self.main.parent.mkdir(0o700, parents=True, exist_ok=True)
        for place in (self.main.parent, self.main):
            if place.exists() and not os.access(place, os.W_OK):
                raise PermissionError(
                    f"{place} is not writable; set ONEDIE_DATABASE_URL to another"
                )
        if self.lock.exists() and not os.access(self.lock, os.W_OK):
            raise PermissionError(f"{self.lock} is not writable; delete it while onedie is stopped")
        if not self.main.exists():
            self.main.touch(0o600)

    def make_private(self) -> None:
        """Clear the permissions that other users have on the files. Logs a warning if it cannot.

        Releases before 2.0.0 created files that everyone could read.
        """
        if sys.platform == "win32":
            return
        for file in (self.main, *self.working, self.lock):
            try:
                if (mode := stat.S_IMODE(file.stat().st_mode)) & stat.S_IRWXO:
                    file.chmod(mode & ~stat.S_IRWXO)
            except FileNotFoundError:
                continue
            except OSError as error:
                _log.warning(
                    "Could not remove other users' access to %s: %s. Its owner should run "
                    "`chmod o=` on it.",
                    file,
                    error.strerror,
                )

    def create_lock(self) -> None:
        """Create the lock file if it is missing, for the same users as the main file."""
        with suppress(FileExistsError):
            self.lock.touch(0o600, exist_ok=False)
            # A member of the database's group cannot give the file away, and does not need to.
            with suppress(OSError):
                self.give_to_owner(self.lock)

    def give_to_owner(self, target: Path) -> None:
        """Give a new file or folder to the users of the database, and close it to everyone else.

        It gets the main file's owner, its group and the group's permissions. If there is no main
        file, root gives it to the folder's owner, as a service needs in a new Docker volume.

        Raises OSError if this user may not give a file to that owner.
        """
        if sys.platform == "win32":
            # There a new file takes its permissions from its folder.
            return
        private = 0o700 if target.is_dir() else 0o600
        target.chmod(private)
        if self.main.exists():
            model = self.main.stat()
            with suppress(OSError):
                os.chown(target, -1, model.st_gid)
                target.chmod(private | model.st_mode & stat.S_IRWXG)
            os.chown(target, model.st_uid, -1)
        elif os.geteuid() == 0:
            os.chown(target, self.main.parent.stat().st_uid, -1)


def sqlite_uri(path: PurePath, mode: str) -> str:
    """Return the URI with which SQLite opens this file in a mode such as "ro"."""
    # Encode the slashes too. `Path.as_uri` writes a Windows share's server as the URI's host, and
    # SQLite rejects that.
    return f"file:{quote(os.fsencode(path), safe='')}?mode={mode}"


# Check each file only once, before this process connects to it. Closing the file after reading its
# header would release the locks that the process's connections hold on it.
@cache
def refuse_stale_wal(path: Path) -> None:
    """Raise CommandError if the file is a backup, and another database's -wal file is beside it.

    SQLite would mix that file's pages into the backup, and damage it. In every release, `onedie
    backup` writes a file that is not in WAL mode, so a -wal file beside it cannot be its own.
    """
    files = SqliteFiles(path)
    try:
        if not files.wal.stat().st_size:
            return
        with files.main.open("rb") as main:
            header = main.read(_JOURNAL_MODE_AT + 1)
    except OSError:
        # There is no -wal file, or the database cannot be read, which connecting will report.
        return
    if header.startswith(_MAGIC) and header[_JOURNAL_MODE_AT:] == bytes([_ROLLBACK_JOURNAL]):
        raise CommandError(
            f"{path} is a backup, but {files.wal} is left from the database that it replaced, and "
            "would damage it. Nothing was changed. Stop any server, move that -wal file to another "
            "folder, and try again."
        )
