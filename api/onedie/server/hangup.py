"""Handles SIGHUP, which a server gets when its terminal is closed. Windows has no such signal."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager


def stop_on_hangup() -> None:
    """Make SIGHUP stop this process as cleanly as SIGTERM does, unless `nohup` has it ignored."""
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))


@contextmanager
def keeping_hangup_handler() -> Iterator[None]:
    """Undo any change that the block makes to how SIGHUP is handled."""
    if sys.platform == "win32":
        yield
        return
    handler = signal.getsignal(signal.SIGHUP)
    yield
    signal.signal(signal.SIGHUP, handler)
