"""Opens the sockets that the server listens on."""

import errno
import os
import socket

from onedie.errors import CommandError


def listen(host: str, port: int, *, lan: bool) -> list[socket.socket]:
    """Return listening sockets for `host` and `port`. Raises CommandError if binding fails."""
    listeners = [_listen(host, port)]
    if lan and host == "::":
        # Listen on IPv4 too, since the addresses that are shown for phones are IPv4.
        listeners.append(_listen("0.0.0.0", listeners[0].getsockname()[1]))
    return listeners


def local_url(listener: socket.socket, scheme: str = "http") -> str:
    """Return the URL at which this machine itself can reach the listener."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        address = socket.getaddrinfo(host, port, family)[0][4]
        listener = socket.create_server(address, family=family, backlog=2048)
    except (OSError, UnicodeError) as error:
        number = getattr(error, "errno", None)
        if number == errno.EADDRINUSE:
            message = f"Port {port} is already in use. Choose another with --port."
            raise CommandError(message) from None
        cause = os.strerror(number) if number and number > 0 else "no such host"
        raise CommandError(
            f"Cannot listen on {host}, port {port}: {cause}. Check --host and --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
