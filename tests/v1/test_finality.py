"""Who may still change a finished game."""

from tests.support.api import TWO, Api, ok, refused
from tests.support.pages import hidden_fields, join, tap
from tests.support.servers import APP_KEY


def played_out(api, **play):
    """Åse wins, and Bo makes the finishing roll with his own key."""
    game = api.finished_game(rolls=[1, 1, 2, 2], **play)
    ok(game.roll(3, key=game.seats[1]), 201)
    return game


def test_a_seat_can_only_undo_its_own_finishing_roll(api):
    game = played_out(api)
    first, second = game.seats
    with game.unchanged():
        refused(game.correct(2, value=1, key=second), 403, "forbidden")
        refused(game.correct(4, value=2, key=second), 403, "forbidden")
        refused(game.undo(key=first), 403, "forbidden")
    assert ok(game.undo(key=second))["status"] == "in_progress"
    ok(game.roll(3, key=second), 201)
    game.next_game()
    refused(game.undo(key=second), 403, "forbidden")
    assert ok(game.correct(4, value=2))["players"][1]["score"] == 1


def test_a_seats_rematch_gives_no_time_and_confirms_no_id(api):
    game = played_out(api, player_ids=["u1", "u2"])
    guesses = ({"player_ids": ["u1", "u2"]}, {"player_ids": ["u1", "wrong"]})
    with game.unchanged():
        right, wrong, _ = (
            refused(game.rematch(key=game.seats[0], **body), 403, "forbidden")
            for body in (*guesses, {"played_at": "2020-05-17T12:00:00Z"})
        )
    assert right == wrong
    assert ok(game.rematch(key=game.seats[0]), 201)["player_ids"] == [None, None]


def test_in_a_closed_group_only_its_owner_changes_a_result_or_a_name(api):
    group = api.group(key=APP_KEY)
    game, playing = (
        api.finished_game(rolls=rolls, group=group.id, key=APP_KEY)
        for rolls in ([1, 1, 2, 2, 3], [1, 1, 2, 2])
    )
    ok(group.call("PATCH", {"open": False}))
    with game.unchanged(), playing.unchanged():
        for reply in (
            game.undo(),
            game.undo(key=game.seats[1]),
            game.correct(4, value=2),
            game.rewrite([1]),
            game.call("DELETE"),
            game.update(players=["Rude", "Bo"]),
            playing.update(players=["Rude", "Bo"]),
        ):
            refused(reply, 403, "forbidden")
    ok(playing.correct(3, value=4))
    assert ok(playing.roll(3, key=playing.seats[1]), 201)["status"] == "finished"
    ok(game.correct(4, value=2, key=group.key))
    ok(game.update(players=["Ann", "Bo"], key=APP_KEY))
    assert game.call("DELETE", key=group.key).status_code == 204


def test_the_pages_refuse_the_same_and_say_who_can(sqlite_server):
    with Api(sqlite_server.url) as phone:
        group = phone.group()
        game = played_out(phone, group=group.id, players=TWO)
        join(phone, game, game.seats[1])
        with game.unchanged():
            assert "host" in tap(phone, game, "correct", index=4, value=2)["refusal"]["why"]
            assert "host" in phone.get(f"/play/{game.id}/rolls/4").text
            join(phone, game, game.host)
            form = hidden_fields(phone.get(f"/play/{game.id}/rolls/4"))
            ok(group.call("PATCH", {"open": False}))
            why = tap(phone, game, "correct", index=4, value=2)["refusal"]["why"]
            assert "closed" in why and "key" in why
            sent = phone.post(f"/play/{game.id}/rolls/4", data=form | {"value": 2})
            assert sent.status_code == 403
