"""Writes happen once."""

from datetime import timedelta

import pytest

from onedie.games.play import creation
from tests.support.api import TWO, Api, Table, all_at_once, invalid, new_key, ok, refused, values
from tests.support.servers import APP_KEY, OTHER_APP_KEY, Server, embedded


def is_replay(response):
    assert response.is_success, response.text
    return response.headers.get("idempotent-replayed") == "true"


@pytest.mark.parametrize("value", [4, None])
def test_fifty_racing_copies_make_one_roll(api, value):
    game = api.game()
    replies = all_at_once(lambda _: game.roll(value, once="same"), range(50))
    assert sorted(map(is_replay, replies)) == [False] + [True] * 49
    assert len({reply.text for reply in replies}) == 1
    assert (len(game.get()["rolls"]), game.get()["version"]) == (1, 1)


def test_racing_rolls_all_land(api):
    game = api.game(house_rules={"rolls_per_player": 50})
    results = all_at_once(lambda n: ok(game.roll(n % 6 + 1), 201), range(50))
    results.sort(key=lambda result: result["version"])
    assert [result["version"] for result in results] == list(range(1, 51))
    assert [result["roll"] for result in results] == game.get()["rolls"]


def test_one_of_the_rolls_that_expect_a_version_lands(api):
    game = api.game()
    replies = all_at_once(lambda _: game.roll(3, expected_version=0, once=new_key()), range(20))
    assert sorted(reply.status_code for reply in replies) == [201] + [409] * 19


def test_a_roll_gives_its_first_result_whatever_came_after(api):
    game = api.game("target_sum", players=TWO, targets=[7, 8], rolls=[3])
    first = ok(game.roll(4, once="k", expected_version=0), 201)
    game.update(players=["C", "D"], targets=[2, 3])
    game.rewrite([6] * 21)
    again = game.call("POST", "/rolls", {"expected_version": 0, "value": 4}, once='"k"')
    assert is_replay(again) and again.json() == first


def test_other_writes_give_the_game_as_it_is_now(api):
    game = api.game("higher_lower", rolls=[1])
    writes = [
        lambda: game.guess("lower", once="a"),
        lambda: game.undo(once="b"),
        lambda: game.correct(0, value=2, once="c"),
        lambda: game.rewrite([3], expected_version=3, once="d"),
        lambda: game.update(metadata={"a": "1"}, once="e"),
    ]
    assert not any(is_replay(write()) for write in writes)
    with game.unchanged():
        for write in writes:
            assert is_replay(again := write()) and again.json() == game.get()


def test_a_key_belongs_to_one_request_one_game_and_one_caller(api):
    game, other = api.game(), api.game()
    game.roll(1, once="k")
    for reuse in (game.roll(2, once="k"), game.undo(once="k")):
        refused(reuse, 422, "idempotency_key_reused")
    assert not is_replay(other.roll(1, once="k"))
    assert not is_replay(game.roll(1, once="k", key=game.seats[0]))


def test_a_error_uses_up_no_key(api):
    game = api.game()
    refused(game.roll(1, once="k", expected_version=9), 409, "version_conflict")
    assert not is_replay(game.roll(2, once="k"))


def test_the_length_of_a_key(api):
    game = api.game()
    invalid(game.roll(1, once="k" * 256), "/Idempotency-Key")
    invalid(game.roll(1, once='""'), "/Idempotency-Key")
    ok(game.roll(1, once="k" * 255), 201)
    invalid(api.create(once="k" * 19), "/Idempotency-Key")


def test_racing_creations_make_one_game_and_all_get_its_keys(api):
    key = new_key()
    replies = all_at_once(lambda _: api.create(once=key), range(20))
    assert sorted(map(is_replay, replies)) == [False] + [True] * 19
    assert len({reply.text for reply in replies}) == 1
    refused(api.create("match", once=key), 422, "idempotency_key_reused")
    others = [ok(api.create(once=key, key=app), 201) for app in (APP_KEY, OTHER_APP_KEY)]
    assert len({game["id"] for game in (replies[0].json(), *others)}) == 3


def test_a_creation_key_expires(database_url, monkeypatch):
    key = new_key()
    with embedded(database_url) as url, Api(url) as api:
        first = api.game(once=key)
        with monkeypatch.context() as patch:
            patch.setattr(creation, "CREATION_KEY_LIFE", timedelta(0))
            second = api.game(once=key)
        assert second.id != first.id and second.host != first.host
        assert api.game(once=key).id == second.id


def test_keys_outlive_a_restart_and_a_replaced_app_key(database_url):
    key = new_key()
    with Server(database_url, app_keys="shop:old") as server, Api(server.url) as api:
        game = api.game(once=key, key="old")
        first = ok(game.roll(once="k", key="old"), 201)
    with Server(database_url, app_keys="shop:new") as server, Api(server.url) as api:
        assert api.game(once=key, key="new").keys == game.keys
        game = Table(api, game.id, game.keys)
        assert ok(game.roll(once="k", key="new"), 201) == first
        refused(game.roll(key="old"), 401, "key_invalid")
        assert values(game.get()) == [first["roll"]["value"]]


@pytest.mark.parametrize(
    "change", [{"guess": "lower"}, {"guess": None}, {"seat": 1}, {"seat": None}, {"value": 6}]
)
def test_every_field_of_a_roll_tells_it_from_another(sqlite_api, change):
    game = sqlite_api.game("higher_lower", players=TWO, rolls=[3])
    request = {"value": 5, "guess": "higher", "seat": 0, "once": "k"}
    ok(game.roll(**request), 201)
    refused(game.roll(**request | change), 422, "idempotency_key_reused")
