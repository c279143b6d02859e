"""Rolling over HTTP. tests/games/test_turns.py has the rules."""

import pytest

from onedie.games import service
from tests.support.api import TWO, Api, higher, invalid, lower, ok, refused, values
from tests.support.servers import embedded


def test_refused_rolls_change_nothing(api):
    game = api.game(players=TWO, rolls=[1])
    with game.unchanged():
        for bad in (0, 7, "4", True):
            invalid(game.roll(bad), "/value")
        invalid(game.roll(valeu=4), "/valeu")
        invalid(game.roll(4, guess="higher"), "/guess")
        invalid(game.guess("higher"), "/guess")
        refused(game.roll(4, seat=1), 409, "not_your_turn")
        refused(game.roll(4, key=game.seats[1]), 409, "not_your_turn")
        assert refused(game.roll(4, expected_version=3), 409, "version_conflict")["version"] == 0


def test_nothing_follows_the_finish(api):
    game = api.finished_game()
    with game.unchanged():
        refused(game.roll(4), 409, "game_finished")
        refused(game.guess("lower"), 409, "game_finished")


def test_each_kind_of_dice(api):
    either, physical, server = (api.game(dice=dice) for dice in ("either", "physical", "server"))
    assert ok(either.roll(3), 201)["roll"]["source"] == "client"
    assert ok(either.call("POST", "/rolls"), 201)["roll"]["source"] == "server"
    invalid(physical.roll(), "/value")
    invalid(server.roll(3), "/value")
    invalid(api.create(dice="server", rolls=[1]), "/rolls")


def test_the_server_die_shows_every_face(sqlite_api):
    game = sqlite_api.game(players=TWO, dice="server", house_rules={"rolls_per_player": 100})
    assert {ok(game.roll(), 201)["roll"]["value"] for _ in range(200)} == {1, 2, 3, 4, 5, 6}


def test_server_rolls_are_final(api):
    game = api.game("target_sum", targets=[7], dice="server")
    game.roll()
    with game.unchanged():
        for edit in (
            game.undo(),
            game.correct(0, value=1),
            game.rewrite([]),
            game.update(targets=[8]),
        ):
            refused(edit, 409, "rolls_are_final")
    ok(game.update(players=["Bo"], targets=[7]))


def test_the_server_rolls_again_on_a_tie_and_undo_takes_its_ties(database_url, monkeypatch):
    throws = iter([3, 3, 5])
    monkeypatch.setattr(service.secrets, "choice", lambda _: next(throws))
    with embedded(database_url) as url, Api(url) as api:
        game = api.game("higher_lower", rolls=[3, higher(3)])
        result = ok(game.roll(), 201)
        assert [(tie["index"], tie["kind"]) for tie in result["ties"]] == [(2, "tie"), (3, "tie")]
        assert (result["roll"]["value"], result["roll"]["points"], result["version"]) == (5, 1, 1)
        undone = ok(game.undo())
        assert (values(undone), undone["next"]["standing_guess"]) == ([3, 3], "higher")


@pytest.mark.parametrize("path", ["/rolls", "/undo"])
def test_null_is_not_a_request_to_write(api, path):
    game = api.game(rolls=[1])
    with game.unchanged():
        invalid(game.call("POST", path, content=b"null"), "")


@pytest.mark.slow
def test_seats_run_out_of_writes_before_the_host(api):
    game = api.game("higher_lower", rolls=[3])
    for _ in range(2000):
        ok(game.guess("lower", key=game.seats[0]))
    refused(game.guess("lower", key=game.seats[0]), 409, "limit_reached")
    for _ in range(1000):
        ok(game.guess("higher"))
    refused(game.guess("higher"), 409, "limit_reached")
    assert [entry["version"] for entry in game.history()] == list(range(3001))
    assert game.call("DELETE").status_code == 204


def test_an_announced_guess_is_stored_and_stands(api):
    game = api.game("higher_lower", rolls=[3])
    upcoming = ok(game.guess("higher"))["next"]
    assert (upcoming["standing_guess"], upcoming["needs_guess"]) == ("higher", False)
    refused(game.roll(**lower(4)), 409, "guess_stands")
    result = ok(game.roll(4), 201)
    assert (result["roll"]["points"], result["next"]["needs_guess"]) == (1, True)
