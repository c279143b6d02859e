from tests.support.api import TWO, Api, higher, invalid, lower, ok, refused, values
from tests.support.servers import embedded


def test_undo_takes_the_announced_guess_and_then_the_rolls(api):
    game = api.game("higher_lower", rolls=[3, higher(5)], standing_guess="lower")
    undone = ok(game.undo())
    assert (values(undone), undone["next"]["needs_guess"]) == ([3, 5], True)
    undone = ok(game.undo())
    assert (values(undone), undone["next"]["needs_guess"]) == ([3], True)
    assert values(ok(game.undo())) == []
    refused(game.undo(), 409, "nothing_to_undo")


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


def test_a_seat_edits_only_its_own(api):
    game = api.game("higher_lower", players=TWO)
    first, second = game.seats
    game.roll(3, key=second)
    refused(game.correct(0, value=2, key=first), 403, "forbidden")
    ok(game.correct(0, value=2, key=second))
    game.roll(**higher(2))
    game.roll(5)
    refused(game.undo(key=second), 403, "forbidden")
    game.guess("lower")
    refused(game.undo(key=first), 403, "forbidden")
    ok(game.undo(key=second))
    ok(game.correct(2, value=6, key=first))
    ok(game.undo(key=first))
    refused(game.rewrite([1], key=first), 403, "forbidden")


def test_a_corrected_guess_covers_its_ties(api):
    game = api.game("higher_lower", rolls=[3, higher(3), 3, 1, higher(2)], standing_guess="lower")
    edited = ok(game.correct(2, guess="lower"))
    assert [roll["guess"] for roll in edited["rolls"]] == [None, *["lower"] * 3, "higher"]
    assert (edited["players"][0]["score"], edited["next"]["standing_guess"]) == (2, None)


def test_a_correction_may_change_the_kind_of_the_last_roll_only(api):
    game = api.game("higher_lower", rolls=[3, higher(4), higher(5), lower(1)])
    with game.unchanged():
        refused(game.correct(1, value=3), 409, "correction_moves_turns")
        refused(game.correct(1, value=5), 409, "correction_moves_turns")
    edited = ok(game.correct(2, value=1))
    assert (edited["rolls"][3]["kind"], edited["next"]["standing_guess"]) == ("tie", "lower")


def test_bad_corrections(api):
    game = api.game("higher_lower", rolls=[3])
    with game.unchanged():
        for index in (1, -1, 10**30):
            refused(game.correct(index, value=1), 404, "roll_not_found")
        invalid(game.correct("x", value=1), "/index")
        invalid(game.correct(0), "")
        invalid(game.correct(0, guess="lower"), "/guess")


def test_a_throw_keeps_its_source_while_its_place_value_and_seat_stay(api):
    game = api.game()
    rolled = [ok(game.roll(), 201)["roll"]["value"] for _ in range(5)]
    rolled[2] = rolled[2] % 6 + 1
    sources = [roll["source"] for roll in ok(game.rewrite(rolled))["rolls"]]
    assert sources == ["server", "server", "client", "server", "server"]
    assert ok(game.correct(0, value=rolled[0]))["rolls"][0]["source"] == "server"
    assert ok(game.correct(0, value=rolled[0] % 6 + 1))["rolls"][0]["source"] == "client"


def test_a_throw_that_a_tie_moves_to_another_seat_is_the_callers_word(sqlite_url):
    with embedded(sqlite_url, dice=[6]) as url, Api(url) as api:
        game = api.game("higher_lower", players=TWO, computer_seats=[1], rolls=[1])
        game.roll(**higher(2))
        assert ok(game.rewrite([3, higher(4), higher(6)]))["rolls"][2]["source"] == "computer"
        game.update(computer_seats=[])
        assert ok(game.rewrite([3, higher(3), higher(6)]))["rolls"][2]["source"] == "client"


def test_a_rewrite_is_checked_as_a_play_and_logged_as_a_change(api):
    game = api.game(rolls=[1, 2, 2, 3, 4])
    with game.unchanged():
        invalid(game.rewrite([1] * 11), "/rolls/10")
        invalid(game.rewrite([1], expected_version=None), "/expected_version")
        refused(game.rewrite([1], expected_version=1), 409, "version_conflict")
    assert ok(game.rewrite([1, 2, 3, 4]))["players"][0]["score"] == 7
    removed = [{"index": 2, "value": 2, "guess": None, "source": "client"}]
    assert game.history()[-1]["change"] == {"removed": removed}


def test_a_game_has_a_hundred_rewrites(api):
    game = api.game()
    for count in range(100):
        ok(game.rewrite([count % 6 + 1]))
    refused(game.rewrite([]), 409, "limit_reached")
    ok(game.undo())


def test_a_roll_that_a_rewrite_moved_belongs_to_its_new_seat(api):
    game = api.game(players=TWO, rolls=[1])
    for turn, value in enumerate([2, 3, 4, 4]):
        ok(game.roll(value, key=game.seats[turn % 2]), 201)
    assert ok(game.rewrite([1, 6, 2, 3, 4, 4]))["rolls"][5]["seat"] == 0
    with game.unchanged():
        refused(game.correct(5, value=1, key=game.seats[1]), 403, "forbidden")
        refused(game.undo(key=game.seats[1]), 403, "forbidden")
    ok(game.undo(key=game.seats[0]))
