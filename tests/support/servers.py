"""Real servers on loopback: as the command runs them, or in a thread where a test must patch."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

import httpx
import psutil
from sqlalchemy import select

from onedie import testing
from onedie.storage.connections.database import Database
from onedie.storage.schema.tables import METADATA

APP_KEY = "app-key-for-tests"
OTHER_APP_KEY = "other-key-for-tests"
ONEDIE = [sys.executable, "-m", "onedie"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def environment(**settings):
    """Without the developer's own settings, which might point at a real database."""
    outer = {name: v for name, v in os.environ.items() if not name.startswith("ONEDIE_")}
    # Without cached bytecode, each of the many starts takes seconds.
    outer.pop("PYTHONDONTWRITEBYTECODE", None)
    own = {f"ONEDIE_{name.upper()}": str(value) for name, value in settings.items()}
    return {**outer, "PYTHONUTF8": "1", **own}


def onedie(*arguments, given=b"", command=ONEDIE, **settings):
    done = subprocess.run(
        [*command, *map(str, arguments)],
        input=given,
        capture_output=True,
        env=environment(**settings),
        timeout=60,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done


def eventually(check, seconds=20):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "the awaited condition never held"
        time.sleep(0.02)
    return result


class Server:
    def __init__(self, database_url, *arguments, command=ONEDIE, port=None, **settings):
        self.database_url = database_url
        self.port = port or free_port()
        self.url = f"{'https' if '--cert' in arguments else 'http'}://127.0.0.1:{self.port}"
        self._command = [*command, "serve", "--port", str(self.port), *map(str, arguments)]
        usual = {"app_keys": f"tests:{APP_KEY},other:{OTHER_APP_KEY}", "rate_limits": False}
        self._environment = environment(database_url=database_url, **(usual | settings))
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._log = Path(self._folder.name, "log")
        self.process = None

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8")

    def launch(self):
        with self._log.open("ab") as log:
            self.process = subprocess.Popen(
                self._command, env=self._environment, stdout=log, stderr=log, cwd=self._folder.name
            )
        return self

    def wait_until_ready(self):
        def answers():
            assert self.process.poll() is None, self.log
            with suppress(httpx.TransportError):
                return probe.get(f"{self.url}/readyz").is_success

        with httpx.Client(verify=False) as probe:
            eventually(answers, 60)
        return self

    def start(self):
        return self.launch().wait_until_ready()

    def stop(self):
        self.process.terminate()
        return self.process.wait(30)

    def kill(self):
        for process in psutil.Process(self.process.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        try:
            return self.wait_until_ready() if self.process else self.start()
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_):
        if self.process.poll() is None:
            try:
                self.stop()
            except subprocess.TimeoutExpired:
                self.kill()
                raise
        self._folder.cleanup()


def embedded(database_url, **settings):
    return testing.server(database_url=database_url, **{"rate_limits": True, **settings})


def everything_in(database_url):
    with closing(Database(database_url)) as database, database.reader.connect() as connection:
        return str([connection.execute(select(table)).all() for table in METADATA.sorted_tables])
