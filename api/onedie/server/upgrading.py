"""Prints progress, and answers requests with 503, while the database is being migrated."""

import socket
import threading
import time
from typing import Any

import uvicorn
from starlette.responses import JSONResponse
from starlette.types import Receive, Scope, Send

from onedie.errors import Unavailable
from onedie.storage.connections.database import Database
from onedie.storage.schema.migrate import migrate
from onedie.v1.problems import problem_response

# If a migration is over within this time, clients just wait for it and get no 503.
_SHORT_SECONDS = 1
_REPORT_SECONDS = 5


def migrate_with_progress(
    database: Database, listeners: list[socket.socket], tls: dict[str, Any]
) -> None:
    """Migrate the database, and print its progress.

    If upgrading or compacting it takes over a second, requests are answered with 503 meanwhile,
    except for /healthz.
    """
    config = uvicorn.Config(
        _maintenance_app, lifespan="off", log_config=None, access_log=False, **tls
    )
    server = uvicorn.Server(config)
    is_over = threading.Event()
    began = time.monotonic()

    def serve() -> None:
        if not is_over.wait(_SHORT_SECONDS):
            server.run([listener.dup() for listener in listeners])

    def report() -> None:
        while not is_over.wait(_REPORT_SECONDS):
            print(
                f"Still working on the database, after {time.monotonic() - began:.0f} s.",
                flush=True,
            )

    threads = [threading.Thread(target=work, daemon=True) for work in (serve, report)]

    def print_step(step: str) -> None:
        print(step, flush=True)
        for thread in threads:
            if thread.ident is None:
                thread.start()

    try:
        migrate(database, print_step)
    finally:
        is_over.set()
        server.should_exit = True
        for thread in threads:
            if thread.ident is not None:
                thread.join(_REPORT_SECONDS)


async def _maintenance_app(scope: Scope, receive: Receive, send: Send) -> None:
    error = Unavailable(
        "The database is being upgraded or compacted. Try again shortly.", retry_after=5
    )
    is_alive = scope["path"].endswith("/healthz")
    reply = JSONResponse({"status": "ok"}) if is_alive else problem_response(error)
    await reply(scope, receive, send)
