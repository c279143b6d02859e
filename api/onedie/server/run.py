"""Runs the server. All that can go wrong at start is tried first, to be told in one line."""

import errno
import gc
import os
import signal
import socket
import sys
from contextlib import ExitStack
from tempfile import TemporaryDirectory

import uvicorn
from fastapi import FastAPI
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.supervisors import Multiprocess

from onedie import __version__
from onedie.app import create_app
from onedie.errors import CommandError
from onedie.server.lan import announce_lan, lan_addresses
from onedie.settings import load_settings, misspelt_settings
from onedie.storage.database import Database
from onedie.storage.migrate import migrate
from onedie.web.request_log import LOG_TIME

GRACE_SECONDS = 5

_LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {"format": "%(asctime)s %(levelname)s %(message)s", "datefmt": LOG_TIME}
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "line"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
}


class _Connection(HttpToolsProtocol):
    def shutdown(self) -> None:
        # Closing politely would wait for a watcher that has stopped reading.
        if self.flow.write_paused:
            self.transport.abort()
        else:
            super().shutdown()


def run_server(host: str, port: int, workers: int, *, lan: bool) -> None:
    settings = load_settings()
    for given, meant in misspelt_settings().items():
        print(f"onedie: {given} is not a setting and is ignored. Is it {meant}?", file=sys.stderr)
    database = Database(settings.database_url)
    listener = _listen(host, port)
    migrate(database)
    database.close()

    port = listener.getsockname()[1]
    everywhere = host in ("0.0.0.0", "::")
    local = "127.0.0.1" if host == "0.0.0.0" else "::1" if everywhere else host
    url = f"http://[{local}]:{port}" if ":" in local else f"http://{local}:{port}"
    print(f"onedie {__version__} is at {url}{settings.root_path}/ (API: /docs). Ctrl+C stops it.")
    print(f"Database: {database}")
    if lan:
        urls = [f"http://{ip}:{port}" for ip in lan_addresses() if everywhere or ip == host]
        announce_lan([f"{url}{settings.root_path}/" for url in urls])
        if urls and not settings.share_url:
            os.environ["ONEDIE_SHARE_URL"] = urls[0]
    sys.stdout.flush()

    config = uvicorn.Config(
        f"{__name__}:app_for_this_process",
        factory=True,
        workers=workers,
        http=_Connection,
        log_config=_LOGGING,
        access_log=False,
        # The app reads forwarded headers itself, by its own setting.
        proxy_headers=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    with ExitStack() as cleanup:
        if workers > 1:
            folder = cleanup.enter_context(TemporaryDirectory(prefix="onedie-metrics-"))
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
            Multiprocess(config, [listener]).run()
        else:
            # Having stopped cleanly, uvicorn raises the signal again, which would end in failure.
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, lambda *_: sys.exit(0))
            uvicorn.Server(config).run([listener])


def app_for_this_process() -> FastAPI:
    app = create_app()
    # What is loaded by now lives for ever. Unless it is set aside, each full collection walks it
    # and stalls every request for tens of milliseconds.
    gc.freeze()
    # By default, the objects of the requests in flight alone set off one collection after another.
    gc.set_threshold(20_000)
    return app


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        address = socket.getaddrinfo(host, port, family)[0][4]
        listener = socket.create_server(address, family=family, backlog=2048)
    except (OSError, UnicodeError) as error:
        number = getattr(error, "errno", None)
        if number == errno.EADDRINUSE:
            raise CommandError(
                f"Port {port} is already in use. Choose another with --port."
            ) from None
        cause = os.strerror(number) if number and number > 0 else "no such host"
        raise CommandError(
            f"Cannot listen on {host}, port {port}: {cause}. Check --host and --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
