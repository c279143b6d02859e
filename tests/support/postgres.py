"""A throwaway PostgreSQL cluster on loopback."""

import itertools
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from tests.support.needs import program
from tests.support.servers import eventually, free_port, is_listening


def postgres_programs():
    """The folder that holds initdb, or None. Debian keeps it off the PATH."""
    on_path = shutil.which("initdb")
    found = (
        [Path(on_path).resolve()] if on_path else Path("/usr/lib").glob("postgresql/*/bin/initdb")
    )
    return max((initdb.parent for initdb in found), default=None)


def _unprivileged_user():
    """PostgreSQL and PgBouncer refuse to run as root."""
    return "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None


@contextmanager
def pgbouncer(url, folder):
    """Yields the URL of the same database behind a transaction pooler."""
    direct, port = urlsplit(url), free_port()
    (folder / "pgbouncer.ini").write_text(
        f"[databases]\n* = host=127.0.0.1 port={direct.port} user=onedie\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        "auth_type = any\npool_mode = transaction\n"
    )
    as_user = ["--user", user] if (user := _unprivileged_user()) else []
    command = [program("PgBouncer", "pgbouncer"), "--quiet", *as_user, folder / "pgbouncer.ini"]
    with subprocess.Popen(command) as process:
        try:
            eventually(lambda: is_listening(port))
            yield url.replace(f":{direct.port}/", f":{port}/")
        finally:
            process.terminate()


class Cluster:
    def __init__(self, programs):
        self._programs = programs
        self._folder = Path(tempfile.mkdtemp(prefix="onedie-postgres-"))
        self.tables = self._folder / "data/base"
        self._port = free_port()
        self._numbers = itertools.count()
        self._user = _unprivileged_user()
        if self._user:
            shutil.chown(self._folder, self._user)

    def start(self):
        # A zone other than UTC shows whether times survive it.
        options = (
            f"-p {self._port} -c listen_addresses=127.0.0.1 -c unix_socket_directories="
            " -c timezone=Europe/Oslo"
        )
        self._run("pg_ctl", "start", "-w", "-l", "log", "-o", options)

    def stop(self, mode="fast"):
        self._run("pg_ctl", "stop", "-w", "-m", mode)

    def new_database(self, encoding="UTF8"):
        name = f"onedie_{next(self._numbers)}"
        server = f"postgresql://onedie@127.0.0.1:{self._port}"
        create = f"CREATE DATABASE {name} ENCODING '{encoding}' TEMPLATE template0"
        self.psql(f"{server}/postgres", "-c", create)
        return f"{server}/{name}"

    def dump_and_restore(self, url):
        restored = self.new_database()
        dump = [self._programs / "pg_dump", "--format=custom", url]
        restore = [self._programs / "pg_restore", "--exit-on-error", "--dbname", restored]
        dumped = subprocess.run(dump, capture_output=True, check=True).stdout
        subprocess.run(restore, input=dumped, check=True)
        return restored

    def restore_over(self, source, target):
        """As `pg_restore --clean` does it, which goes on after errors."""
        dump = [self._programs / "pg_dump", "--format=custom", source]
        restore = [self._programs / "pg_restore", "--clean", "--if-exists", "--dbname", target]
        subprocess.run(restore, input=subprocess.check_output(dump), capture_output=True)

    def psql(self, url, *arguments):
        self.run("psql", "-q", url, *arguments)

    def run(self, client, *arguments, cwd=None):
        subprocess.run([self._programs / client, *arguments], cwd=cwd, check=True)

    def _run(self, program, *arguments):
        subprocess.run(
            [self._programs / program, "-D", "data", *arguments],
            cwd=self._folder,
            user=self._user,
            stdout=subprocess.DEVNULL,
            check=True,
        )

    def __enter__(self):
        self._run("initdb", "-U", "onedie", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        if (self._folder / "data" / "postmaster.pid").exists():
            self.stop("immediate")
        shutil.rmtree(self._folder)
