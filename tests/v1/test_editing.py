"""Editing over HTTP. tests/games/test_edits.py has the rules."""

from onedie.games.play import edits
from tests.support.api import TWO, Api, higher, invalid, ok, refused, values
from tests.support.servers import embedded


def test_undo_never_takes_back_a_correction(api):
    game = api.game(rolls=[1, 2, 3])
    game.correct(0, value=6)
    assert values(ok(game.undo())) == [6, 2]


def test_editing_works_after_the_finish_and_can_reopen(api):
    game = api.finished_game()
    assert ok(game.correct(1, value=2))["winners"] == [0, 1]
    reopened = ok(game.undo())
    assert (reopened["status"], reopened["winners"]) == ("in_progress", [])
    assert game.get("/series")["games"] == 0


def test_bad_corrections(api):
    game = api.game("higher_lower", rolls=[3])
    with game.unchanged():
        for index in (1, -1, 10**30):
            refused(game.correct(index, value=1), 404, "roll_not_found")
        invalid(game.correct("x", value=1), "/index")
        invalid(game.correct(0), "")
        invalid(game.correct(0, guess="lower"), "/guess")


def test_a_rewrite_is_checked_as_a_play_and_logged_as_a_change(api):
    game = api.game(rolls=[1, 2, 2, 3, 4])
    with game.unchanged():
        invalid(game.rewrite([1] * 11), "/rolls/10")
        invalid(game.rewrite([1], expected_version=None), "/expected_version")
        refused(game.rewrite([1], expected_version=1), 409, "version_conflict")
    assert ok(game.rewrite([1, 2, 3, 4]))["players"][0]["score"] == 7
    removed = [{"index": 2, "value": 2, "guess": None, "source": "client"}]
    assert game.history()[-1]["change"] == {"removed": removed}


def test_each_refusal_of_an_edit_has_its_code(api):
    refused(api.game().undo(), 409, "nothing_to_undo")
    game = api.game("higher_lower", players=TWO, rolls=[3, higher(4), higher(5)])
    with game.unchanged():
        refused(game.correct(1, value=3), 409, "correction_moves_turns")
        refused(game.correct(1, value=6, key=game.seats[1]), 403, "forbidden")
        refused(game.rewrite([1], key=game.seats[0]), 403, "forbidden")


def test_who_logged_the_opening_roll_is_stored(api):
    game = api.game(players=TWO)
    ok(game.roll(3, key=game.seats[1]), 201)
    refused(game.correct(0, value=2, key=game.seats[0]), 403, "forbidden")
    assert values(ok(game.correct(0, value=2, key=game.seats[1]))) == [2]


def test_a_corrected_guess_is_stored(api):
    game = api.game("higher_lower", rolls=[3, higher(1)])
    ok(game.correct(1, guess="lower"))
    assert game.get()["rolls"][1]["guess"] == "lower"


def test_the_count_of_rewrites_is_stored(database_url, monkeypatch):
    monkeypatch.setattr(edits, "MAX_REWRITES", 2)
    with embedded(database_url) as url, Api(url) as api:
        game = api.game()
        for value in (1, 2):
            ok(game.rewrite([value]))
        refused(game.rewrite([]), 409, "limit_reached")
