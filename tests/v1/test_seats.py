"""Latecomers, ending a game, computer seats, player ids and the time of the finish."""

import pytest

from tests.support.api import TWO, Api, higher, invalid, new_key, ok, refused, values
from tests.support.servers import embedded


@pytest.fixture
def with_die(sqlite_url):
    def serve(*dice):
        return embedded(sqlite_url, dice=dice)

    return serve


def test_a_latecomer_takes_the_next_seat_with_a_key_from_the_first_set(api):
    game = api.game("target_sum", players=["Åse"], targets=[7], rolls=[3])
    once = new_key()
    for _ in range(2):
        added = ok(game.add_player("Bo", player_id="u2", target=8, once=once))
    assert [(p["name"], p["target"], p["rolls_left"]) for p in added["players"]] == [
        ("Åse", 7, 10),
        ("Bo", 8, 10),
    ]
    assert (added["player_ids"], added["version"]) == ([None, "u2"], 1)
    assert game.history()[-1]["action"] == "add_player"
    first, second = ok(game.call("GET", "/keys"))["seats"]
    assert [first] == game.seats
    ok(game.roll(4, key=first), 201)
    assert ok(game.roll(4, key=second), 201)["roll"]["scorer"] == 1


def test_a_player_who_cannot_be_added_changes_nothing(api):
    game = api.game("target_sum", players=TWO, targets=[7, 8], player_ids=["u1", None])
    with game.unchanged():
        invalid(game.add_player("ÅSE", target=5), "/name")
        invalid(game.add_player("Cy", target=5, player_id="u1"), "/player_id")
        invalid(game.add_player("Cy"), "/target")
        invalid(game.add_player("Cy", target=7), "/target")
        refused(game.add_player("Cy", target=5, key=game.seats[0]), 403, "forbidden")
    invalid(api.game().add_player("Cy", target=5), "/target")
    refused(api.game(rolls=[1, 2]).add_player("Cy"), 409, "game_in_progress")
    refused(api.game(players=list("ABCD")).add_player("E"), 409, "limit_reached")


def test_an_ended_game_has_no_winner_and_takes_nothing_but_an_undo(api):
    game = api.game("match", players=TWO, rolls=[1, 1])
    refused(game.end(key=game.seats[0]), 403, "forbidden")
    ended = ok(game.end())
    assert (ended["status"], ended["next"], ended["winners"]) == ("ended", None, [])
    assert (ended["finished_at"], game.get("/series")["games"]) == (None, 0)
    assert [player["win_chance"] for player in game.get("/odds")["players"]] == [0, 0]
    with game.unchanged():
        for reply in (game.roll(1), game.correct(0, value=2), game.rewrite([1]), game.end()):
            refused(reply, 409, "game_finished")
        refused(game.undo(key=game.seats[0]), 403, "forbidden")
    resumed = ok(game.undo())
    assert (resumed["status"], values(resumed)) == ("in_progress", [1, 1])
    assert [entry["change"] for entry in game.history()[1:]] == [{"ended": True}, {"ended": False}]
    refused(api.finished_game().end(), 409, "game_finished")


def test_a_seat_changes_a_wrong_next_game_and_the_standing_stays(api):
    wrong = api.finished_game().next_game(variant="sevens")
    ok(wrong.end(key=wrong.seats[1]))
    ok(wrong.undo(key=wrong.seats[1]))
    ok(wrong.end(key=wrong.seats[1]))
    right = wrong.next_game(variant="match_any", house_rules={"match": "all"}, key=wrong.seats[1])
    assert right.get()["house_rules"] == wrong.get()["house_rules"] | {"match": "all"}
    assert right.get()["house_rules"]["first_seat"] == 1
    assert [player["wins"] for player in right.get("/series")["players"]] == [1, 0]
    refused(wrong.undo(), 409, "game_finished")
    right.roll(1), right.roll(2)
    refused(right.end(key=right.seats[0]), 403, "forbidden")
    ok(right.end())
    assert right.next_game().get()["house_rules"]["first_seat"] == 0


def test_the_time_of_the_finish_stays_until_the_game_is_reopened(api):
    game = api.game("match", house_rules={"rolls_per_player": 2}, rolls=[1])
    assert game.get()["finished_at"] is None
    game.roll(2)
    first = game.get()["finished_at"]
    assert first == game.get()["updated_at"]
    game.correct(1, value=1), game.rewrite([3, 3])
    assert (game.next_game().get()["finished_at"], game.get()["finished_at"]) == (None, first)
    assert ok(game.undo())["finished_at"] is None
    game.roll(2)
    assert game.get()["finished_at"] == game.get()["updated_at"] != first


def test_the_computer_plays_its_best_guess_in_the_same_write(with_die):
    with with_die(5, 5, 1, 2) as url, Api(url) as api:
        table = {"players": [*TWO, "Cy"], "computer_seats": [2, 1], "dice": "physical"}
        game, once = api.game("higher_lower", **table, rolls=[3]), new_key()
        result = ok(game.roll(**higher(5), key=game.seats[0], once=once), 201)
        assert (result["roll"]["value"], result["ties"], result["version"]) == (5, [], 1)
        rows = [(r["seat"], r["kind"], r["guess"], r["source"]) for r in result["computer_rolls"]]
        assert rows == [
            *[(1, "tie", "lower", "computer")] * 2,
            (1, "turn", "lower", "computer"),
            (2, "turn", "higher", "computer"),
        ]
        assert (result["next"]["seat"], game.get()["computer_seats"]) == (0, [1, 2])
        assert values(ok(game.undo(key=game.seats[0]))) == [3]
        assert ok(game.roll(**higher(5), key=game.seats[0], once=once), 201) == result


def test_a_person_opens_and_the_computer_follows_whatever_made_it_its_turn(with_die):
    with with_die(6, 5, 4, 3) as url, Api(url) as api:
        game = api.game(players=TWO, computer_seats=[0])
        assert values(game.get()) == []
        assert [row["value"] for row in ok(game.roll(1), 201)["computer_rolls"]] == [6]
        assert values(api.game(players=TWO, computer_seats=[0], rolls=[2]).get()) == [2, 5]
        left = api.game(players=TWO, rolls=[1, 2])
        handed = ok(left.update(computer_seats=[1]))
        assert (values(handed), handed["version"]) == ([1, 2, 4], 1)
        assert left.history()[-1]["change"]["added"][0]["index"] == 2
        assert values(ok(left.rewrite([1, 2]))) == [1, 2, 3]


def test_ids_and_computer_seats_are_checked_and_follow_a_rematch(api):
    for bad, pointer in (
        ({"computer_seats": [2]}, "/computer_seats/0"),
        ({"computer_seats": [0, 1]}, "/computer_seats"),
        ({"player_ids": ["a", "a"]}, "/player_ids/1"),
        ({"player_ids": ["a"]}, "/player_ids"),
        ({"player_ids": ["a" * 101, None]}, "/player_ids/0"),
        ({"player_ids": ["\0", None]}, "/player_ids/0"),
    ):
        invalid(api.create(players=TWO, **bad), pointer)
        with (game := api.game(players=TWO)).unchanged():
            invalid(game.update(**bad), pointer)
    game = api.finished_game(player_ids=[None, "u2"], computer_seats=[1])
    rematch = game.next_game().get()
    assert (rematch["player_ids"], rematch["computer_seats"]) == ([None, "u2"], [1])
    cleared = ok(game.update(player_ids=[None, None], computer_seats=[]))
    assert (cleared["player_ids"], cleared["computer_seats"]) == ([None, None], [])
