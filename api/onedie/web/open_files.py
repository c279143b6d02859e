"""Works out how many connections this process can hold, from its limit on open files."""

import sys
from contextlib import suppress

if sys.platform != "win32":
    import resource

_WANTED = 65_536
# Some versions of macOS reject a higher limit than this, whatever the hard limit says.
_MAX_ON_MACOS = 10_240
# The event loop on Windows handles at most 512 sockets. Leave room for those being accepted.
_MAX_ON_WINDOWS = 400
# Files kept free for the database, the log, and connections that are opening or closing.
_RESERVED = 64


def raise_limit() -> None:
    """Raise the soft limit on open files as far as is useful and allowed."""
    if sys.platform == "win32":
        return
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in (_WANTED, _MAX_ON_MACOS):
        allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        with suppress(ValueError, OSError):
            if soft != resource.RLIM_INFINITY and soft < allowed:
                resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
            return


def max_connections() -> int:
    """Return how many connections fit under the current limit on open files."""
    if sys.platform == "win32":
        return _MAX_ON_WINDOWS
    soft, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return _WANTED if soft == resource.RLIM_INFINITY else max(soft - _RESERVED, soft // 2)


def max_streams() -> int:
    """Return how many event streams may be open. Some connections are kept free for rolls."""
    connections = max_connections()
    return connections - min(connections // 4, 1024)
