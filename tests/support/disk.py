"""Looks at a database's files, and runs commands as another user or on a small disk."""

import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.needs import program
from tests.support.servers import ONEDIE

needs_root = pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0, reason="needs root on Linux"
)

# The user of the Docker image.
SERVICE_USER = 10001


def holds(folder, text):
    """Another process reads the files, since closing one here would drop SQLite's locks on it."""
    program = "import pathlib, sys; files = pathlib.Path(sys.argv[1]).rglob('*')\n"
    program += "print(any(f.is_file() and sys.argv[2].encode() in f.read_bytes() for f in files))"
    return subprocess.check_output([sys.executable, "-c", program, folder, text]).strip() == b"True"


def as_user(uid, command=ONEDIE):
    """The command, run as that user. It may read anything, since Python may be in root's home."""
    ids = [f"--reuid={uid}", f"--regid={uid}", "--clear-groups"]
    reading = ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
    return [program("setpriv", "setpriv"), *ids, *reading, *command]


def can_read(uid, path):
    return subprocess.run(["cat", path], user=uid, group=uid, capture_output=True).returncode == 0


@contextmanager
def open_folder():
    """A temporary folder that every user may enter, unlike `tmp_path`."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        yield Path(folder)


def with_small_disk(folder, size, then):
    """The `onedie` command, with a disk of `size` bytes at `folder` that only it sees.

    `then` is a shell command that runs first, in which "$0" is that folder.
    """
    script = f'mount -t tmpfs -o size={size} small "$0" && {then} && exec "$@"'
    return [program("unshare", "unshare"), "--mount", "sh", "-c", script, folder, *ONEDIE]
