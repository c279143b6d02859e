"""Closing the server's terminal."""

import os
import signal
import subprocess
import time
from contextlib import contextmanager

import psutil
import pytest

from tests.support.api import Api, ok
from tests.support.needs import program
from tests.support.servers import ONEDIE, environment, eventually, free_port, is_listening

pty = pytest.importorskip("pty")
pytestmark = [pytest.mark.slow, pytest.mark.parametrize("workers", [1, 2])]


@contextmanager
def in_terminal(database_url, workers, hangup):
    """Yields the server's process, an Api, and a function that closes its terminal.

    `hangup` is how `env` sets SIGHUP for it, whatever the tests' own process does with that.
    """
    port, (terminal, own_end) = free_port(), pty.openpty()
    command = [program("setsid", "setsid"), "--ctty", "env", f"--{hangup}-signal=HUP", *ONEDIE]
    command += ["serve", "--port", str(port), "--workers", str(workers)]
    env = environment(database_url=database_url)
    with subprocess.Popen(
        command, env=env, stdin=own_end, stdout=own_end, stderr=own_end
    ) as server:

        def close_terminal():
            os.close(terminal)
            # A shell passes the signal on to every process of the job.
            os.killpg(server.pid, signal.SIGHUP)

        try:
            os.close(own_end)
            eventually(lambda: is_listening(port), 60)
            with Api(f"http://127.0.0.1:{port}") as api:
                yield server, api, close_terminal
        finally:
            server.terminate()


def test_it_stops_cleanly_and_leaves_no_wal_file(tmp_path, sqlite_url, workers):
    with in_terminal(sqlite_url, workers, "default") as (server, api, close_terminal):
        game = api.game()
        with game.events() as events:
            next(events)
            ok(game.roll(), 201)
            close_terminal()
            # A stream that was cut off, and not ended, would raise here.
            list(events)
        assert server.wait(30) == 0
    assert {file.name for file in tmp_path.iterdir()} == {"onedie.db", "onedie.db-lock"}


def test_under_nohup_it_goes_on_with_the_same_workers(sqlite_url, workers):
    with in_terminal(sqlite_url, workers, "ignore") as (server, api, close_terminal):
        game, children = api.game(), psutil.Process(server.pid).children()
        close_terminal()
        time.sleep(3)
        ok(game.roll(), 201)
        assert psutil.Process(server.pid).children() == children
