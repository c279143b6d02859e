"""Runs the server.

Whatever can fail at start is tried first, so that the error is one clear line.
"""

import gc
import logging
import os
import signal
import socket
import sys
import threading
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import uvicorn
from fastapi import FastAPI

from onedie import __version__
from onedie.app import create_app
from onedie.errors import CommandError
from onedie.server.connection import Connection
from onedie.server.hangup import stop_on_hangup
from onedie.server.lan import announce_lan, lan_urls
from onedie.server.listeners import listen, local_url
from onedie.server.log_config import load_log_config
from onedie.server.tls import tls_options
from onedie.server.upgrading import migrate_with_progress
from onedie.server.workers import Supervisor, stop_with_parent
from onedie.settings import Settings, load_settings, misspelt_settings
from onedie.storage.connections.database import Database
from onedie.web import open_files
from onedie.web.replies.links import LAN_URL_VARIABLE

GRACE_SECONDS = 5
# After a stop signal, the process is forced to exit within this time. That is less than the ten
# seconds that Docker allows.
_EXIT_SECONDS = GRACE_SECONDS + 3

_log = logging.getLogger("onedie.server")


def run_server(
    host: str, port: int, workers: int, *, lan: bool, cert: Path | None, key: Path | None
) -> None:
    """Serve until a stop signal. Raises CommandError if the server cannot start."""
    settings = load_settings()
    tls = tls_options(cert, key)
    log_config = load_log_config(settings.log_config)
    for given, meant in misspelt_settings().items():
        print(f"onedie: {given} is not a setting and is ignored. Is it {meant}?", file=sys.stderr)
    with closing(Database(settings.database_url)) as database:
        listeners = listen(host, port, lan=lan)
        migrate_with_progress(database, listeners, tls)
    stop_on_hangup()
    open_files.raise_limit()
    _announce(settings, database, listeners, "https" if tls else "http", lan=lan)

    config = uvicorn_config(
        f"{__name__}:app_for_this_process",
        factory=True,
        workers=workers,
        log_config=log_config,
        **tls,
    )
    if workers > 1:
        with TemporaryDirectory(prefix="onedie-metrics-") as folder:
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
            Supervisor(config, listeners).run()
        _remove_wal(database)
    else:
        # uvicorn raises the signal again after a clean stop. Handle it, so that the exit status is
        # 0.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: sys.exit(0))
        uvicorn.Server(config).run(listeners)


def uvicorn_config(app: FastAPI | str, **options: Any) -> uvicorn.Config:
    """Return uvicorn's configuration for onedie. `options` are further arguments to its Config."""
    if sys.platform == "win32":
        # Windows' default event loop can close the listening socket if a client disconnects while
        # it is being accepted (CPython issue 93821), so use the selector loop. That handles only
        # 512 sockets, and accepts a whole backlog at once, so keep the backlog small.
        options |= {"loop": "asyncio:SelectorEventLoop", "backlog": 64}
    return uvicorn.Config(
        app,
        http=Connection,
        access_log=False,
        # Turn off uvicorn's handling of the X-Forwarded headers, since ProxyMiddleware does that.
        proxy_headers=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=GRACE_SECONDS,
        **options,
    )


def app_for_this_process() -> FastAPI:
    stop_with_parent()
    stop_on_hangup()
    # The parent has already migrated. So a worker can start while the database is down, and answer
    # 503.
    app = create_app(is_migrated=True, on_stop=_exit_in_time)
    # Exempt everything loaded so far from garbage collection. Otherwise each full collection would
    # scan it all, and stall every request for tens of milliseconds.
    gc.freeze()
    # Run the garbage collector less often. At the default threshold, concurrent requests would
    # start a collection constantly.
    gc.set_threshold(20_000)
    # Make Python switch threads more often. The writer thread releases the GIL at each database
    # call, and beside a busy thread it must wait one switch interval to regain it. The default is 5
    # ms.
    sys.setswitchinterval(0.0002)
    return app


def _announce(
    settings: Settings,
    database: Database,
    listeners: list[socket.socket],
    scheme: str,
    *,
    lan: bool,
) -> None:
    url = f"{local_url(listeners[0], scheme)}{settings.root_path}/"
    print(f"onedie {__version__} is at {url} (API: /docs). Ctrl+C stops it.")
    print(f"Database: {database}")
    if lan:
        urls = lan_urls(listeners, scheme)
        announce_lan([f"{url}{settings.root_path}/" for url in urls])
        if urls:
            os.environ[LAN_URL_VARIABLE] = urls[0]
    sys.stdout.flush()


def _remove_wal(database: Database) -> None:
    """Open and close SQLite once more, which moves its -wal file's commits into the main file.

    The last connection to close does that, but workers that stop together may each leave it to
    another.
    """
    with suppress(CommandError), closing(database), database.reporting_errors("close"):
        database.checkpoint_wal()


def _exit_in_time() -> None:
    """Start a timer that ends the process, in case a thread is stuck on a database that hangs."""

    def give_up() -> None:
        _log.warning("Stopping without waiting any longer for the database.")
        os._exit(0)

    timer = threading.Timer(_EXIT_SECONDS, give_up)
    timer.daemon = True
    timer.start()
