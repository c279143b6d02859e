"""A key asks which seat it has."""

from tests.support.api import new_key, ok, refused
from tests.support.servers import APP_KEY, OTHER_APP_KEY


def seats_of(game, keys):
    replies = [ok(game.call("GET", "/seat", key=key)) for key in keys]
    assert not any(reply["is_host"] for reply in replies)
    return [reply["seat"] for reply in replies]


def test_a_seat_key_follows_its_person(api):
    first = api.finished_game()
    assert seats_of(first, first.seats) == [0, 1]
    second = first.next_game(players=["Bo", "Cy"])
    keys = [*first.seats, second.get("/keys")["seats"][1]]
    assert seats_of(second, keys) == [None, 0, 1]
    assert seats_of(first, keys) == [0, 1, None]
    ok(second.update(players=["Cy", "Bo"], computer_seats=[1]))
    assert seats_of(second, keys) == [None, 1, 0]


def test_a_host_has_no_seat(api):
    group = api.group(key=APP_KEY)
    game = api.game(group=group.id, key=APP_KEY)
    for key in (game.host, group.key, APP_KEY):
        response = game.call("GET", "/seat", key=key)
        assert ok(response) == {"seat": None, "is_host": True}
        assert response.headers["cache-control"] == "no-store"


def test_any_other_key_is_refused(api):
    group = api.group()
    game = api.finished_game(group=group.id)
    revoked = ok(game.issue_keys(once=new_key()), 201)
    game.call("DELETE", "/keys").raise_for_status()
    ok(group.to_player("forget", player="Åse"))
    strangers = ["wrong", api.game().seats[0], api.group().key, OTHER_APP_KEY]
    for key in (*strangers, revoked["host"], revoked["seats"][1], game.seats[0]):
        refused(game.call("GET", "/seat", key=key), 401, "key_invalid")
    refused(game.call("GET", "/seat", key=None), 401, "key_required")
    assert seats_of(game, game.seats[1:]) == [1]
    game.call("DELETE").raise_for_status()
    refused(game.call("GET", "/seat"), 404, "game_not_found")
