"""Several worker processes, under a parent that replaces any that die."""

import logging
import multiprocessing
import os
import signal
import threading

from uvicorn.supervisors.multiprocess import Multiprocess, Process

_log = logging.getLogger("onedie.server")


class Supervisor(Multiprocess):
    def keep_subprocess_alive(self) -> None:
        """Replace any worker that has ended. Unlike uvicorn, this kills none for being slow."""
        for number, worker in enumerate(self.processes):
            if worker.exitcode is not None and not self.should_exit.is_set():
                message = "Worker %s ended with status %s. Starting another."
                _log.warning(message, worker.pid, worker.exitcode)
                worker.kill()
                self.processes[number] = Process(self.config, self.sockets)
                self.processes[number].start()


def stop_with_parent() -> None:
    """In a worker, stop as on SIGTERM when the parent is gone, so that the port is freed."""
    if (parent := multiprocessing.parent_process()) is None:
        return

    def wait() -> None:
        parent.join()
        _log.warning("The parent process is gone. Worker %s stops.", os.getpid())
        signal.raise_signal(signal.SIGTERM)

    threading.Thread(target=wait, name="onedie-parent", daemon=True).start()
