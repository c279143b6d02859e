"""If-Match, and what happens to tags and streams when a backup is restored."""

import sqlite3
from contextlib import closing

import pytest

from onedie import __version__
from tests.support.api import Api, ok, refused, values
from tests.support.servers import embedded

WRITES = [
    ("PATCH", "", {"metadata": {}}),
    ("DELETE", "", None),
    ("POST", "/undo", None),
    ("PATCH", "/rolls/0", {"value": 6}),
    ("PUT", "/rolls", {"rolls": [], "expected_version": 1}),
    ("POST", "/rematch", None),
    ("GET", "/score", None),
]


def etag_of(game, **headers):
    return game.call("GET", headers=headers).headers["etag"]


@pytest.mark.parametrize(("method", "path", "body"), WRITES)
def test_if_match(api, method, path, body):
    game = api.finished_game()
    stale = etag_of(game)
    game.update(players=["C", "D"])
    current = etag_of(game, **{"Accept-Language": "nb"})
    with game.unchanged():
        for tag in (stale, f"W/{stale}", current.strip('"'), ""):
            response = game.call(method, path, body, headers={"If-Match": tag})
            refused(response, 412, "precondition_failed")
    assert game.call(method, path, body, headers={"If-Match": f"{stale}, {current}"}).is_success


@pytest.mark.parametrize("form", ['W/"{}"', '"{}-gzip"', '"{}-zstd"', 'W/"{}-br"'])
def test_a_tag_that_a_compressing_proxy_has_changed_still_names_the_game(sqlite_api, form):
    game = sqlite_api.game()
    tag = form.format(etag_of(game).strip('"'))
    assert game.call("GET", headers={"If-None-Match": tag}).status_code == 304
    ok(game.roll(3, headers={"If-Match": tag}), 201)
    refused(game.roll(3, headers={"If-Match": tag}), 412, "precondition_failed")
    ok(game.call("GET", headers={"If-None-Match": tag}))


@pytest.mark.parametrize("release", ["", ".1.9.0", ".3.0.0+local"])
def test_a_tag_from_another_release_allows_a_write_but_no_cached_reply(sqlite_api, release):
    game = sqlite_api.game()
    tag = etag_of(game).replace(f".{__version__}", release)
    ok(game.call("GET", headers={"If-None-Match": tag}))
    ok(game.roll(3, headers={"If-Match": tag}), 201)


def test_a_conditional_roll_can_be_repeated(sqlite_api):
    game = sqlite_api.game()
    condition = {"If-Match": etag_of(game)}
    for _ in range(2):
        ok(game.roll(3, once="k", headers=condition), 201)
    refused(game.roll(3, headers=condition), 412, "precondition_failed")
    ok(game.roll(4, headers={"If-Match": "*"}), 201)
    assert values(game.get()) == [3, 4]


def test_a_restore_is_noticed_by_tags_and_open_streams(sqlite_url, tmp_path):
    def copy(source, target):
        with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
            old.backup(new)

    with embedded(sqlite_url) as url, Api(url) as api:
        game = api.game()
        copy(tmp_path / "onedie.db", tmp_path / "backup.db")
        game.roll(1)
        before = etag_of(game)
        with game.events() as events:
            assert values(next(events)["data"]) == [1]
            copy(tmp_path / "backup.db", tmp_path / "onedie.db")
            assert values(next(events)["data"]) == []
            game.roll(6)
            assert values(next(events)["data"]) == [6]
        assert ok(game.call("GET", headers={"If-None-Match": before}))["version"] == 1
        refused(game.undo(headers={"If-Match": before}), 412, "precondition_failed")
