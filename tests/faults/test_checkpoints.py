"""No process checkpoints SQLite while another may write, which the WAL-reset bug needs."""

import subprocess
import time
from contextlib import closing
from datetime import timedelta

import pytest

from onedie.storage.connections.database import Database
from tests.support.api import Api
from tests.support.clock import let_pass
from tests.support.crowd import Crowd
from tests.support.servers import ONEDIE, Server, embedded, environment

fcntl = pytest.importorskip("fcntl")

# The byte of the -shm file that a connection locks while it checkpoints. See
# https://sqlite.org/walformat.html#wal_locks
CHECKPOINT_BYTE = 121


def is_checkpointing(shm):
    try:
        fcntl.lockf(shm, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, CHECKPOINT_BYTE)
    except OSError:
        return True
    fcntl.lockf(shm, fcntl.LOCK_UN, 1, CHECKPOINT_BYTE)
    return False


@pytest.mark.slow
def test_workers_and_purge_checkpoint_only_under_the_write_lock(sqlite_url, tmp_path):
    purge = [*ONEDIE, "purge", "--older-than", "1h", "--yes"]
    with embedded(sqlite_url) as url, Api(url) as api:
        idle = api.group()
        api.game(group=idle.id)
    let_pass(sqlite_url, idle, timedelta(hours=2))
    with (
        Server(sqlite_url, "--workers", 2) as server,
        Crowd(server.url) as crowd,
        closing(Database(sqlite_url)) as database,
        (tmp_path / "onedie.db-shm").open("r+b") as shm,
        subprocess.Popen(purge, env=environment(database_url=sqlite_url)) as purging,
    ):
        # Each time that a checkpoint is seen to run, take the lock. The checkpoint must be over.
        seen, deadline = 0, time.monotonic() + 120
        while seen < 12 or purging.poll() is None:
            assert time.monotonic() < deadline, f"only {seen} checkpoints were seen"
            if is_checkpointing(shm):
                with database.write_lock():
                    assert not is_checkpointing(shm)
                seen += 1
                # A deletion leads to a checkpoint of our own, beside SQLite's automatic ones.
                if seen % 3 == 0:
                    crowd.api.game().call("DELETE")
            time.sleep(0.0005)
    assert purging.returncode == 0
