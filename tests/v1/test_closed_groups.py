"""What a table's own keys can still do once its group is closed."""

from datetime import timedelta

import pytest

from tests.support.api import TWO, higher, new_key, ok, refused
from tests.support.clock import let_pass
from tests.support.servers import APP_KEY


def close(group):
    ok(group.call("PATCH", {"open": False}))


def is_forbidden(reply):
    return "group is closed" in refused(reply, 403, "forbidden")["detail"]


def changes_beside_playing(game):
    return [
        game.update(players=["Rude", "Bo"]),
        game.update(player_ids=["u1", "u2"]),
        game.update(metadata={"table": "7"}),
        game.update(metadata={}, whole_series=True),
        game.add_player("Rude"),
        game.rematch(),
        game.call("DELETE"),
    ]


def ways_of_playing(game):
    return [
        *(game.roll(value, key=key) for value in (3, None) for key in (game.host, *game.seats)),
        game.guess("higher"),
        *(game.undo(key=key) for key in (game.host, *game.seats)),
        game.correct(0, value=2),
        game.rewrite([1, 1]),
        game.update(computer_seats=[1]),
        game.end(),
    ]


def game_in_state(api, group, state):
    rolls = {"finished": [1, 1, 2, 2, 3], "not begun": []}.get(state, [1, 1])
    game = api.finished_game(rolls=rolls, group=group.id)
    if state.startswith("stopped"):
        ok(game.end(key=group.key if state.endswith("teacher") else game.host))
    return game


@pytest.mark.parametrize("state", ["finished", "stopped", "stopped by the teacher"])
def test_a_game_that_is_over_is_final_at_once(api, state):
    game = game_in_state(api, group := api.group(), state)
    close(group)
    with game.unchanged():
        assert all(map(is_forbidden, ways_of_playing(game) + changes_beside_playing(game)))


@pytest.mark.parametrize("state", ["not begun", "in progress"])
def test_any_other_game_is_final_after_an_hour(server, api, state):
    game = game_in_state(api, group := api.group(), state)
    close(group)
    let_pass(server.database_url, group, timedelta(minutes=59))
    with game.unchanged():
        assert all(map(is_forbidden, changes_beside_playing(game)))
    ok(game.roll(4), 201)
    let_pass(server.database_url, group, timedelta(minutes=1))
    with game.unchanged():
        assert all(map(is_forbidden, ways_of_playing(game) + changes_beside_playing(game)))


def test_within_the_hour_a_table_plays_and_corrects_as_usual(api):
    group, short = api.group(), {"rolls_per_player": 2}
    game = api.game("higher_lower", players=TWO, house_rules=short, group=group.id)
    stopped = api.game("target_sum", players=TWO, targets=[7, 8], group=group.id)
    close(group)
    ok(game.roll(3), 201)
    ok(game.guess("higher", key=game.seats[0]))
    ok(game.roll(5, key=game.seats[0]), 201)
    ok(game.correct(1, value=6))
    ok(game.undo())
    ok(game.rewrite([3, higher(4), higher(5)]))
    ok(game.update(players=TWO, computer_seats=[1]))
    assert ok(game.roll(**higher(6)), 201)["status"] == "finished"
    assert is_forbidden(stopped.update(targets=[2, 8]))
    assert ok(stopped.end())["status"] == "ended"
    assert is_forbidden(stopped.undo())


def test_only_opening_the_group_gives_more_time(server, api):
    game = api.game(group=(group := api.group()).id)
    close(group)
    let_pass(server.database_url, group, timedelta(days=60))
    ok(group.call("PATCH", {"name": "8B", "open": False}))
    assert is_forbidden(game.roll(1))
    ok(group.call("PATCH", {"open": True}))
    ok(game.roll(1), 201)
    close(group)
    ok(game.roll(2), 201)


def test_a_repeat_still_gets_its_first_answer(server, api):
    game, once = api.game(group=(group := api.group()).id), new_key()
    first = api.finished_game(group=group.id)
    rematch = first.next_game()
    rolled = ok(game.roll(4, once=once), 201)
    close(group)
    let_pass(server.database_url, group, timedelta(days=1))
    assert ok(game.roll(4, once=once), 201) == rolled
    assert ok(first.rematch())["id"] == rematch.id


def test_an_apps_stream_gets_no_event_for_the_closing(api):
    game = api.game(group=(group := api.group()).id)
    with game.events() as events, api.stream("GET", f"/phone/{game.id}/stream") as phones:
        told_phones = (line for line in phones.iter_lines() if line == "event: game")
        assert next(events)["id"] == "0" and next(told_phones)
        close(group)
        assert next(told_phones)
        ok(game.roll(4), 201)
        assert next(events)["id"] == "1"


def test_a_leaked_key_can_still_be_revoked(server, api):
    game = api.finished_game(group=(group := api.group()).id, metadata={"room": "12"})
    close(group)
    let_pass(server.database_url, group, timedelta(days=60))
    new_host = ok(game.issue_keys(), 201)["host"]
    assert game.call("DELETE", "/keys", key=new_host).is_success
    refused(game.call("GET", "/keys"), 401, "key_invalid")


def test_the_groups_key_and_its_apps_can_still_do_anything_but_start_a_game(server, api):
    group = api.group(key=APP_KEY)
    games = [api.finished_game(rolls=[1], group=group.id, key=APP_KEY) for _ in range(2)]
    close(group)
    let_pass(server.database_url, group, timedelta(days=60))
    for game, key in zip(games, (group.key, APP_KEY), strict=True):
        ok(game.end(key=key))
        ok(game.undo(key=key))
        ok(game.roll(2, key=key), 201)
        ok(game.rewrite([1, 1, 2, 2, 3], key=key))
        ok(game.update(players=["Ann", "Bo"], key=key))
        refused(game.rematch(key=key), 403, "forbidden")
        assert game.call("DELETE", key=key).status_code == 204


def test_deleting_the_group_gives_its_games_back_to_their_tables(api):
    game = api.finished_game(group=(group := api.group()).id)
    close(group)
    assert group.call("DELETE").status_code == 204
    ok(game.undo())
