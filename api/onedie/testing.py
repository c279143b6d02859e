"""Runs a real onedie server for an app's own tests. For example:

with onedie.testing.server(dice=[3, 4]) as url:
    client = onedie_sdk.Client(url)
"""

import asyncio
import socket
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

import uvicorn
from fastapi import FastAPI

from onedie.app import create_app
from onedie.games.service import Die, fair_die
from onedie.rules.terms import FACES
from onedie.server.run import uvicorn_config
from onedie.settings import Settings
from onedie.storage.connections.database import Database
from onedie.storage.schema.migrate import migrate

__all__ = ["server"]


@contextmanager
def server(dice: Iterable[int] = (), **settings: Any) -> Iterator[str]:
    """Run a server on a free loopback port, and yield its URL.

    The server's die first gives the values in `dice`, and is fair after that. `settings` sets the
    server's options, so `app_keys="bot:secret"` stands for ONEDIE_APP_KEYS. The environment is not
    read. By default the database is empty, and the rate limits and the access log are off.

    Raises ValueError for a bad setting, or for a list or tuple of `dice` with an impossible value.
    """
    with TemporaryDirectory(prefix="onedie-testing-", ignore_cleanup_errors=True) as folder:
        usual = {
            name: f.get_default(call_default_factory=True)
            for name, f in Settings.model_fields.items()
        }
        url = f"sqlite:///{quote(str(Path(folder, 'onedie.db')))}"
        quiet: dict[str, Any] = {"database_url": url, "rate_limits": False, "access_log": False}
        chosen = Settings(**usual | quiet | settings)
        with closing(Database(chosen.database_url)) as database:
            migrate(database)
        with _serving(create_app(chosen, is_migrated=True, die=_scripted(dice))) as address:
            yield address + chosen.root_path


def _scripted(dice: Iterable[int]) -> Die:
    def checked(value: int) -> int:
        if isinstance(value, bool) or value not in FACES:
            raise ValueError(f"dice takes values from 1 to 6, not {value!r}.")
        return int(value)

    # Check a list or a tuple now. Any other iterable may be endless, so check it as it is used.
    values = (
        iter(list(map(checked, dice))) if isinstance(dice, list | tuple) else map(checked, dice)
    )
    return lambda: next(values, None) or fair_die()


@contextmanager
def _serving(app: FastAPI) -> Iterator[str]:
    running = uvicorn.Server(uvicorn_config(app, log_config=None))
    is_done = threading.Event()

    async def serve(listener: socket.socket) -> None:
        serving = asyncio.create_task(running.serve([listener]))
        while not is_done.is_set() and not serving.done():
            await asyncio.sleep(0.02)
        if running.started:
            # Close the event streams, or the server would wait for them before it stops.
            app.state["services"].games.feed.close()
        running.should_exit = True
        await serving

    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=lambda: asyncio.run(serve(listener)), daemon=True)
        thread.start()
        try:
            while not running.started:
                if not thread.is_alive():
                    raise RuntimeError(
                        "The server did not start. The `uvicorn.error` log says why."
                    )
                time.sleep(0.005)
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            is_done.set()
            thread.join()
