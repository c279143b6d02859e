"""Pages are bounded in bytes, and their cursors lose nothing."""

from onedie.v1.paging import MAX_PAGE_BYTES
from tests.support.api import Api, higher, ok
from tests.support.plays import NAMES
from tests.support.servers import embedded


def test_a_history_of_large_writes(api):
    game = api.game("higher_lower", rolls=[3, *[higher(3)] * 998])
    for guess in ["lower", "higher"] * 12:
        ok(game.correct(1, guess=guess))
    first = ok(game.roll(4, once="k"), 201)
    game.undo()
    response = game.call("GET", "/history?limit=1000")
    assert len(response.content) < MAX_PAGE_BYTES and response.json()["next_cursor"]
    assert [entry["version"] for entry in game.history()] == list(range(27))
    assert ok(game.roll(4, once="k"), 201) == first


def test_a_list_of_large_games(sqlite_url):
    rules = {"match": "all", "rolls_per_player": 100}
    with embedded(sqlite_url, app_keys="a:a") as url, Api(url) as api:
        play = {"players": NAMES, "house_rules": rules, "rolls": [1] * 401, "key": "a"}
        ids = [api.game("match_any", **play).id for _ in range(15)]
        first = ok(api.call("GET", "/games?limit=200", key="a"))
        second = ok(api.call("GET", f"/games?cursor={first['next_cursor']}", key="a"))
    assert len(first["items"]) < 15 and second["next_cursor"] is None
    assert [game["id"] for game in first["items"] + second["items"]] == ids[::-1]
