"""Supervises the worker processes.

The parent replaces any worker that dies, and each worker stops if the parent dies.
"""

import logging
import multiprocessing
import os
import signal
import socket
import threading

from uvicorn import Config
from uvicorn.supervisors.multiprocess import Multiprocess, Process

from onedie.server.hangup import keeping_hangup_handler

_log = logging.getLogger("onedie.server")


class Supervisor(Multiprocess):
    def __init__(self, config: Config, sockets: list[socket.socket]) -> None:
        # uvicorn would replace the workers at SIGHUP. Put back our own handling of that signal.
        with keeping_hangup_handler():
            super().__init__(config, sockets)

    def keep_subprocess_alive(self) -> None:
        """Replace any worker that has exited.

        Unlike uvicorn's own method, it never kills a slow one.
        """
        for number, worker in enumerate(self.processes):
            if worker.exitcode is not None and not self.should_exit.is_set():
                message = "Worker %s ended with status %s. Starting another."
                _log.warning(message, worker.pid, worker.exitcode)
                worker.kill()
                self.processes[number] = Process(self.config, self.sockets)
                self.processes[number].start()


def stop_with_parent() -> None:
    """Make this worker stop when its parent process dies, so that the port is freed."""
    if (parent := multiprocessing.parent_process()) is None:
        return

    def wait() -> None:
        parent.join()
        _log.warning("The parent process is gone. Worker %s stops.", os.getpid())
        signal.raise_signal(signal.SIGTERM)

    threading.Thread(target=wait, name="onedie-parent", daemon=True).start()
