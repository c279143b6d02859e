"""Which phone the server says has each seat."""

from contextlib import ExitStack

import pytest

from tests.support.api import TWO, Api, higher, values
from tests.support.pages import join, take, tap


@pytest.fixture
def phone_with(server):
    with ExitStack() as phones:

        def pick_up(game, key):
            phone = phones.enter_context(Api(server.url))
            join(phone, game, key)
            phone.id = phone.get(f"/phone/{game.id}/viewer").json()["phone"]
            return phone

        yield pick_up


def holders(game):
    return game.api.get(f"/phone/{game.id}/state").json()["game"]["phones"]


def test_a_link_takes_no_seat_and_the_hosts_first_tap_takes_all_who_are_free(api, phone_with):
    game = api.game(players=[*TWO, "Cy", "Di"], computer_seats=[3])
    host, second, bo = (phone_with(game, key) for key in (game.host, game.host, game.seats[1]))
    assert holders(game) == [None] * 4 and game.get()["version"] == 0
    take(bo, game, 1)
    tap(host, game, "roll", value=1)
    tap(second, game, "roll", value=2)
    assert holders(game) == [host.id, bo.id, host.id, None] and host.id != second.id
    assert values(game.get()) == [1, 2]


def test_the_latest_taker_has_the_seat_and_a_take_changes_only_the_version(api, phone_with):
    game = api.game(players=TWO, rolls=[1, 2])
    host, bo, before = phone_with(game, game.host), phone_with(game, game.seats[1]), game.get()
    for phone in (bo, host, host, bo):
        assert take(phone, game, 1)["game"]["phones"] == [None, phone.id]
    assert [entry["action"] for entry in game.history()] == ["create", *["take_seat"] * 3]
    changed = {name for name, value in game.get().items() if value != before[name]}
    assert changed == {"version", "updated_at"}


def test_a_seat_key_takes_only_its_own_seat_and_a_watcher_none(api, phone_with, phone):
    game = api.game(players=TWO)
    with game.unchanged():
        assert take(phone_with(game, game.seats[1]), game, 0)["refusal"]["code"] == "forbidden"
        assert take(phone_with(game, game.host), game, 2)["refusal"]["code"] == "invalid_request"
        assert take(phone, game, 0)["outcome"] == "refused"


def test_a_phone_follows_its_person_and_a_take_reaches_the_newest_game(api, phone_with):
    first = api.finished_game()
    host, bo = phone_with(first, first.host), phone_with(first, first.seats[1])
    take(bo, first, 1)
    without = first.next_game(players=["Cy", "Åse"])
    without.end()
    back = without.next_game(players=["Bo", "Åse"])
    assert (holders(without), holders(back)) == ([None, None], [bo.id, None])
    take(host, first, 0)
    assert holders(back) == [bo.id, host.id]


def test_a_phone_loses_its_people_when_its_key_is_revoked_or_replaced(api, phone_with):
    game = api.game(players=TWO)
    links = game.issue_keys().json()["seats"]
    first, second = phone_with(game, game.seats[0]), phone_with(game, links[1])
    take(first, game, 0), take(second, game, 1)
    game.call("DELETE", "/keys")
    assert holders(game) == [first.id, None]
    join(first, game, game.seats[1])
    assert holders(game) == [None, None]


def test_the_largest_usual_event_is_under_1500_bytes(api, phone_with):
    names = ["Benedicte A", "Benedicte D", "Åse-Marie", "Kristoffer"]
    game = api.game("long_shot", players=names, rolls=[1, *map(higher, [6, 1] * 19)])
    tap(phone_with(game, game.host), game, "roll", value=3, guess="higher")
    assert all(holders(game))
    assert len(api.get(f"/phone/{game.id}/state").content) < 1500
