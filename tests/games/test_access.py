"""Who a key is in a game, what it sees, and when a result is final. No server runs here."""

from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from onedie.errors import Forbidden, KeyInvalid, KeyRequired
from onedie.games.access import keys
from onedie.games.access.callers import NO_KEY, AppKeys, Caller, Credentials, authenticate
from onedie.games.access.finality import require_group_allows, require_not_final
from onedie.games.access.privacy import redact_for
from onedie.storage.records import FORGOTTEN, Person
from tests.support.games import TWO, stored_game

FIELDS = {
    "app": "quiz",
    "group_id": "7B",
    "metadata": {"a": "b"},
    "stored_player_ids": ("u1", "u2"),
}
GAME = stored_game(players=TWO, stored=FIELDS)
KEYS = keys.keys_for(keys.derive_host_key("secret", "salt"), GAME.people)
KEY_SET = keys.key_set_of(KEYS.host, GAME.people)
GAME = GAME._replace(key_sets=[KEY_SET])

HOST = AppKeys({}).credentials(KEYS.host)
BO = AppKeys({}).credentials(KEYS.seats[1])
APP = AppKeys({"app key": "quiz"}).credentials("app key")
OTHER_APP = AppKeys({"app key": "chess"}).credentials("app key")
GROUP = Credentials("hash", group_id="7B")
OTHER_GROUP = Credentials("hash", group_id="7C")


@pytest.mark.parametrize(
    ("credentials", "author"), [(HOST, "host"), (BO, 1), (APP, "app"), (GROUP, "host")]
)
def test_who_each_key_is(credentials, author):
    assert authenticate(GAME, credentials).author == author


@pytest.mark.parametrize(
    ("credentials", "error"),
    [(NO_KEY, KeyRequired), (OTHER_APP, KeyInvalid), (OTHER_GROUP, KeyInvalid)],
)
def test_other_keys_are_nobody(credentials, error):
    for game in (GAME, GAME._replace(app=None, group_id=None)):
        with pytest.raises(error):
            authenticate(game, credentials)


def test_a_seat_key_follows_its_person_and_opens_no_game_without_them():
    assert authenticate(GAME._replace(stored_numbers=(1, 0)), BO).seat == 0
    for number in (77, FORGOTTEN):
        with pytest.raises(KeyInvalid):
            authenticate(GAME._replace(stored_numbers=(0, number)), BO)


def test_no_key_ends_in_what_a_chat_app_would_cut():
    people = [Person(number, None, "") for number in (*range(4), 77, 2**40)]
    drawn = [keys.keys_for(keys.generate_host_key("secret")[1], people) for _ in range(300)]
    ends = {key[-1] for each in drawn for key in (each.host, *each.seats)}
    assert "".join(ends | {keys.generate_group_key("secret")[1][-1] for _ in range(300)}).isalnum()


def test_only_the_host_the_app_and_the_group_see_metadata_and_ids():
    for credentials in (HOST, APP, GROUP):
        assert redact_for(credentials, GAME) == GAME
    for credentials in (BO, NO_KEY, OTHER_APP, OTHER_GROUP):
        seen = redact_for(credentials, GAME)
        assert (seen.metadata, seen.player_ids) == ({}, (None, None))


def refusal(caller, *, seconds_ago=0, undoes_roll=False, **fields):
    """Returns the cause for which the caller may not change a finished game, or None."""
    finished_at = datetime.now(UTC) - timedelta(seconds=seconds_ago)
    game = GAME._replace(**{"finished_at": finished_at, **fields})
    try:
        require_not_final(game, caller, undoes_roll=undoes_roll)
    except Forbidden as error:
        return error.cause
    return None


def test_a_seat_may_only_undo_a_finish_for_two_minutes_and_until_a_rematch():
    seat = Caller(1, KEY_SET)
    assert refusal(seat, undoes_roll=True, seconds_ago=60) is None
    assert refusal(seat, undoes_roll=True, seconds_ago=121) == "final_for_seats"
    assert refusal(seat, undoes_roll=True, rematch_id="next") == "final_for_seats"
    assert refusal(seat) == "final_for_seats"
    assert refusal(seat, finished_at=None) is None


ENDED = GAME._replace(position=replace(GAME.position, is_ended=True))


def kinds_allowed(caller, game, minutes_closed=None):
    if minutes_closed is not None:
        game = game._replace(group_closed_at=datetime.now(UTC) - timedelta(minutes=minutes_closed))
    allowed = []
    for kind in ("play", "access", "other"):
        with suppress(Forbidden):
            require_group_allows(game, caller, kind)
            allowed.append(kind)
    return allowed


def test_a_host_may_change_a_game_that_is_over_until_its_group_is_closed():
    host = authenticate(GAME, HOST)
    assert refusal(host, seconds_ago=10**6, rematch_id="next") is None
    assert kinds_allowed(host, ENDED) == ["play", "access", "other"]
    assert kinds_allowed(host, ENDED, minutes_closed=0) == ["access"]
    for owner in (GROUP, APP):
        assert len(kinds_allowed(authenticate(GAME, owner), ENDED, minutes_closed=61)) == 3


def test_a_closed_group_leaves_an_hour_for_playing():
    for caller in (authenticate(GAME, HOST), Caller(1, KEY_SET)):
        assert kinds_allowed(caller, GAME, minutes_closed=59) == ["play", "access"]
        assert kinds_allowed(caller, GAME, minutes_closed=60) == ["access"]
