"""A busy group holds up only itself."""

import socket
from contextlib import ExitStack

import pytest

from onedie.web.limits import DOWNLOADS_OF_ONE_OWNER
from tests.support.api import Api, refused
from tests.support.plays import NAMES
from tests.support.raw import head
from tests.support.servers import embedded, eventually


@pytest.mark.slow
def test_exports_past_the_limit_are_refused_at_once_and_only_for_their_owner(sqlite_url):
    long = {"players": NAMES, "house_rules": {"rolls_per_player": 100}, "rolls": [1] * 401}
    with embedded(sqlite_url) as url, Api(url) as api, ExitStack() as readers:
        group, other = api.group(), api.group()
        for _ in range(250):
            api.game(**long, group=group.id)

        def export(of):
            return api.call("GET", f"/export.csv?group={of.id}&status=ended")

        for _ in range(DOWNLOADS_OF_ONE_OWNER):
            reader = readers.enter_context(socket.socket())
            reader.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
            reader.connect(("127.0.0.1", api.base_url.port))
            reader.sendall(head("GET", f"/v1/export.csv?group={group.id}"))
            assert reader.recv(12) == b"HTTP/1.1 200"
        refused(export(group), 503, "unavailable")
        assert export(other).status_code == 200
        readers.close()
        eventually(lambda: export(group).status_code == 200)
