"""A cache can tell a compressed reply from a plain one."""

import re

import pytest

from tests.support.api import ok, refused

PLAIN, GZIP = ({"Accept-Encoding": name} for name in ("identity", "gzip"))


def long_game(api):
    return api.game(house_rules={"rolls_per_player": 100}, rolls=[1, 2] * 45)


@pytest.fixture(params=["a long game", "its sheet", "a short game", "a file of /docs"])
def path(sqlite_api, request):
    return {
        "a long game": lambda: f"/v1/games/{long_game(sqlite_api).id}",
        "its sheet": lambda: f"/v1/games/{long_game(sqlite_api).id}/score",
        "a short game": lambda: f"/v1/games/{sqlite_api.game().id}",
        "a file of /docs": lambda: re.search(r'"(/[^"]+\.css)"', sqlite_api.get("/docs").text)[1],
    }[request.param]()


def test_each_encoding_has_its_own_tag_and_a_304_has_its_200s_headers(sqlite_api, path):
    plain, packed = (sqlite_api.get(path, headers=accepted) for accepted in (PLAIN, GZIP))
    assert plain.content == packed.content and "content-encoding" not in plain.headers
    assert ("content-encoding" in packed.headers) == (len(plain.content) > 8192)
    assert plain.headers["etag"] != packed.headers["etag"]
    for accepted, first in ((PLAIN, plain), (GZIP, packed)):
        assert first.headers["vary"].count("Accept-Encoding") == 1
        same = sqlite_api.get(path, headers=accepted | {"If-None-Match": first.headers["etag"]})
        assert same.status_code == 304
        for name in ("etag", "vary"):
            assert same.headers[name] == first.headers[name]


@pytest.mark.parametrize("read", [PLAIN, GZIP])
@pytest.mark.parametrize("write", [PLAIN, GZIP])
def test_either_tag_guards_a_write_in_either_encoding(sqlite_api, read, write):
    game = long_game(sqlite_api)
    condition = write | {"If-Match": game.call("GET", headers=read).headers["etag"]}
    ok(game.roll(3, headers=condition), 201)
    refused(game.roll(3, headers=condition), 412, "precondition_failed")
