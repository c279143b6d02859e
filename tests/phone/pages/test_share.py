"""Revoking the links from the Share page."""

import pytest

from tests.support.api import TWO, all_at_once
from tests.support.pages import hidden_fields, join


def revoke_form(phone, game):
    join(phone, game, game.host)
    form = hidden_fields(phone.get(f"/play/{game.id}/share"))
    return form, "; ".join(f"{name}={value}" for name, value in phone.cookies.items())


def key_of(phone, game):
    return phone.cookies[f"http_onedie_{game.id}"].partition(".")[2]


@pytest.mark.parametrize("other_sets", [0, 19])
def test_revoking_is_one_write_however_often_it_is_sent(phone, other_sets):
    game = phone.game(players=TWO)
    issued = [game.issue_keys().json()["host"] for _ in range(other_sets)]
    form, cookies = revoke_form(phone, game)

    def revoke(_):
        return phone.post(f"/play/{game.id}/revoke", data=form, headers={"Cookie": cookies})

    replies = [*all_at_once(revoke, range(4)), phone.post(f"/play/{game.id}/revoke", data=form)]
    assert all(reply.headers["location"].endswith("?revoked") for reply in replies)
    assert game.get()["version"] == other_sets + 1
    assert {game.roll(1, key=key).status_code for key in (game.host, *game.seats, *issued)} == {401}
    assert game.roll(1, key=key_of(phone, game)).status_code == 201


def test_a_host_whose_reply_was_lost_is_still_the_host(phone, sqlite_api):
    game = phone.game(players=TWO)
    form, cookies = revoke_form(phone, game)
    sqlite_api.post(f"/play/{game.id}/revoke", data=form, headers={"Cookie": cookies})
    sqlite_api.cookies.clear()
    assert key_of(phone, game) == game.host and game.roll(1).status_code == 401
    assert "A second scorekeeper" in phone.get(f"/play/{game.id}/share").text
    assert game.roll(1, key=key_of(phone, game)).status_code == 201


def test_the_old_host_key_alone_does_not_give_the_new_one(phone):
    game = phone.game(players=TWO)
    phone.post(f"/play/{game.id}/revoke", data=revoke_form(phone, game)[0])
    other = {"Cookie": f"onedie_{game.id}=1.{game.host}; onedie_spare=another"}
    assert "A second scorekeeper" not in phone.get(f"/play/{game.id}/share", headers=other).text
