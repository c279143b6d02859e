"""One client's files hold up nobody else's."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
import pytest

from onedie.formats import workbooks
from onedie.web import file_reader
from tests.formats.test_workbooks import costly_workbooks
from tests.support.api import Api, ok, refused
from tests.support.reading import workbook
from tests.support.servers import APP_KEY, embedded, eventually

SLOW = b"6\n" * 1000
ORDINARY = b"1\n" * 1000


@pytest.fixture
def gate(monkeypatch):
    """Holds each SLOW file until it is set. Its `begun` lists the first roll of each file read."""
    gate = threading.Event()
    gate.begun = []
    read_lines = file_reader.read_lines

    def held(lines, options):
        gate.begun.append(lines[0])
        assert lines[0] != "6" or gate.wait(30)
        return read_lines(lines, options)

    monkeypatch.setattr(file_reader, "read_lines", held)
    yield gate
    gate.set()


@pytest.fixture
def waiting(monkeypatch):
    """A list with an item for each request that waits for its file."""
    waiting = []
    run = file_reader.FileReader._run

    async def counted(*arguments):
        waiting.append(None)
        try:
            return await run(*arguments)
        finally:
            waiting.pop()

    monkeypatch.setattr(file_reader.FileReader, "_run", counted)
    return waiting


def send(url, content, path="/v1/rolls/parse"):
    """An open connection on which a file has been sent."""
    connection = socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2])))
    head = f"POST {path} HTTP/1.1\r\nHost: x\r\nContent-Length: {len(content)}\r\n"
    head += "Content-Type: application/x-www-form-urlencoded\r\n\r\n"
    connection.sendall(head.encode() + content)
    return connection


@pytest.mark.parametrize(
    ("path", "content"), [("/v1/rolls/parse", SLOW), ("/import", b"text=" + SLOW)]
)
def test_files_whose_client_has_gone_are_not_read(sqlite_url, gate, waiting, path, content):
    with embedded(sqlite_url, rate_limits=False) as url, Api(url) as api:
        with ExitStack() as connections:
            for _ in range(16):
                connections.enter_context(send(url, content, path))
            eventually(lambda: len(waiting) == 16 and gate.begun)
        eventually(lambda: not waiting)
        gate.set()
        ok(api.post("/v1/rolls/parse", content=ORDINARY))
    assert gate.begun == ["6", "1"]


def test_a_workbook_whose_client_has_gone_is_stopped(sqlite_url, monkeypatch):
    def workers():
        children = psutil.Process().children()
        return [child for child in children if "xlsx_worker" in " ".join(child.cmdline())]

    monkeypatch.setattr(workbooks, "MAX_SECONDS", 600)
    with embedded(sqlite_url) as url, Api(url) as api:
        with send(url, costly_workbooks()["a long format"]):
            [worker] = eventually(workers)
            # A paused process uses no processor time, so only the server can end it.
            worker.suspend()
        eventually(lambda: not worker.is_running())
        assert len(ok(api.post("/v1/rolls/parse", content=workbook(A=[[3], [5]])))["rolls"]) == 2


def test_one_address_holds_one_place_in_the_queue(sqlite_url, gate, waiting):
    with (
        embedded(sqlite_url, rate_limits=True, app_keys=f"tests:{APP_KEY}") as url,
        Api(url) as api,
        ExitStack() as connections,
        ThreadPoolExecutor(2) as pool,
    ):
        for _ in range(file_reader.FILES_OF_ONE_ADDRESS):
            connections.enter_context(send(url, SLOW))
        eventually(lambda: len(waiting) == 4 and gate.begun)
        refused(api.post("/v1/rolls/parse", content=ORDINARY), 429, "rate_limited")
        ok(api.post("/v1/rolls/parse", content=b"3 5"))
        others = [{"X-Forwarded-For": "127.0.0.2"}, {"Authorization": f"Bearer {APP_KEY}"}]
        replies = [
            pool.submit(api.post, "/v1/rolls/parse", content=ORDINARY, headers=each)
            for each in others
        ]
        eventually(lambda: len(waiting) == 6)
        gate.set()
        for reply in replies:
            ok(reply.result())
        eventually(lambda: not waiting)
    assert gate.begun == ["6", "3 5", "1", "1", "6", "6", "6"]
