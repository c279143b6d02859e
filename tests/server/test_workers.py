"""The parent process and its workers."""

import sys
import time

import psutil
import pytest

from tests.support.api import Api, ok, refused
from tests.support.needs import require
from tests.support.postgres import Cluster, postgres_programs
from tests.support.servers import Server, eventually, is_listening

pytestmark = pytest.mark.slow


def workers_of(server):
    children = psutil.Process(server.process.pid).children()
    return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGSTOP")
def test_a_worker_that_is_slow_to_start_is_left_alone(sqlite_url):
    server = Server(sqlite_url, "--workers", 2).launch()
    slow = eventually(lambda: workers_of(server), 60)[0]
    slow.suspend()
    with server:
        time.sleep(7)
        slow.resume()
        assert slow in workers_of(server)


def test_workers_are_replaced_while_the_database_is_down():
    with (
        Cluster(require(postgres_programs(), "PostgreSQL")) as cluster,
        Server(cluster.new_database(), "--workers", 2) as server,
    ):
        cluster.stop()
        for worker in workers_of(server):
            worker.kill()
        eventually(lambda: server.log.count("Starting another") == 2)
        with Api(server.url) as api:
            refused(api.get("/readyz"), 503, "unavailable")
            cluster.start()
            ok(api.game().roll(), 201)
        assert server.stop() == 0


def test_workers_free_the_port_when_the_parent_is_killed(sqlite_url):
    with Server(sqlite_url, "--workers", 2) as server:
        workers = workers_of(server)
        server.process.kill()
        try:
            eventually(lambda: not is_listening(server.port), 60)
            eventually(lambda: server.log.count("The parent process is gone") == 2)
        finally:
            for worker in psutil.wait_procs(workers, timeout=3)[1]:
                worker.kill()
