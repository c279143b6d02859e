"""A start that has to wait for a migration."""

import sqlite3
from contextlib import closing

import pytest

from tests.support.api import Api, refused
from tests.support.schemas import back_to_first_schema
from tests.support.servers import Server, embedded, eventually


@pytest.mark.slow
def test_a_second_server_waits_says_so_and_is_alive_meanwhile(sqlite_url, tmp_path):
    with embedded(sqlite_url) as url, Api(url) as api:
        game = api.game()
    back_to_first_schema(sqlite_url)
    with closing(sqlite3.connect(tmp_path / "onedie.db")) as first:
        # As a server does for as long as it migrates.
        first.execute("BEGIN IMMEDIATE")
        server = Server(sqlite_url).launch()
        try:
            with Api(server.url) as api:
                eventually(lambda: "Waiting for it" in server.log)
                assert api.get("/healthz").status_code == 200
                refused(api.get("/readyz"), 503, "unavailable")
            eventually(lambda: server.log.count("Still working on the database") == 3)
        finally:
            first.rollback()
            with server, Api(server.url) as api:
                assert game.through(api).get()["version"] == 0
                assert "step 4 of 4" in server.log
