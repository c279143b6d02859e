"""A series whose people and die change, and whose games may be deleted."""

import re
from contextlib import closing
from datetime import UTC, datetime

import pytest
from sqlalchemy import update

from onedie.storage.connections.database import Database
from onedie.storage.schema.tables import GAMES
from tests.support.api import TWO, Api, all_at_once, invalid, ok, refused
from tests.support.servers import embedded, onedie


def test_a_rematch_with_other_people_and_another_die_is_stored(api):
    first = api.finished_game(player_ids=["a", "b"])
    invalid(first.rematch(players=["Bo", "bo"]), "/players/1")
    new = first.next_game(players=["Bo", "Cy"], computer_seats=[1], dice="server").get()
    assert (new["player_ids"], new["computer_seats"], new["dice"]) == (["b", None], [1], "server")


@pytest.mark.parametrize(
    ("ids", "change", "wins"),
    [
        (None, {"players": ["Bo", "Åse"]}, [0, 1]),
        (None, {"players": ["Ida", "Bo"]}, [0, 0]),
        (None, {"player_ids": ["a", None]}, [1, 0]),
        (["a", "b"], {"player_ids": ["x", "b"]}, [0, 0]),
        (["a", "b"], {"players": ["Bo", "Aase"], "player_ids": ["b", "a"]}, [0, 1]),
        (["a", "b"], {"players": ["Cy", "Bo", "ÅSE"]}, [0, 0, 1]),
    ],
)
def test_wins_follow_the_person(api, ids, change, wins):
    second = api.finished_game(player_ids=ids).next_game(**change)
    assert list(second.wins().values()) == wins


def test_a_corrected_name_keeps_its_wins_and_a_latecomer_gets_none_of_a_leavers(api):
    first = api.game("match", players=["Bo", "Ida"], house_rules={"rolls_per_player": 2}).finish(1)
    second = first.next_game()
    ok(second.update(players=["Bo", "Idun"]))
    assert second.wins() == {"Bo": 0, "Idun": 1}
    third = second.finish(0).next_game(players=["Bo"])
    ok(third.add_player("Cy"))
    assert third.wins() == {"Bo": 1, "Cy": 0}


@pytest.mark.parametrize(
    "change",
    [
        {"players": ["Bo", "Åse"]},
        {"player_ids": ["a", None]},
        {"computer_seats": [0]},
        {"dice": "server"},
    ],
)
def test_a_seat_key_cannot_change_the_table(api, change):
    game = api.finished_game()
    with game.unchanged():
        refused(game.rematch(**change, key=game.seats[0]), 403, "forbidden")
    ok(game.rematch(players=TWO, computer_seats=[], dice="either", key=game.seats[0]), 201)


def chain_of(api, length):
    games = [api.finished_game()]
    while len(games) < length:
        games.append(games[-1].next_game().finish(0))
    return games


def test_deleting_a_game_closes_the_chain(api):
    first, second, third = chain_of(api, 3)
    second.call("DELETE")
    assert first.get()["rematch_id"] == first.get("/series")["latest_id"] == third.id
    assert first.history()[-1]["change"] == {"rematch_id": third.id}
    third.call("DELETE")
    assert (first.get()["rematch_id"], first.get("/series")["latest_id"]) == (None, first.id)
    assert first.next_game().wins() == {"Åse": 1, "Bo": 0}


def test_neighbours_that_are_deleted_at_once_leave_no_gap(api):
    first, *middle, last = chain_of(api, 8)
    assert {r.status_code for r in all_at_once(lambda game: game.call("DELETE"), middle)} == {204}
    assert first.get()["rematch_id"] == last.id


def test_a_purge_closes_the_chain_too(database_url):
    with embedded(database_url) as url, Api(url) as api:
        first, second, third = chain_of(api, 3)
        with closing(Database(database_url)) as database, database.writing() as connection:
            long_ago = update(GAMES).values(updated_at=datetime(2020, 1, 1, tzinfo=UTC))
            connection.execute(long_ago.where(GAMES.c.id == second.id))
        onedie(
            "purge", "--older-than", "30d", "--yes", database_url=database_url
        ).check_returncode()
        assert first.get()["rematch_id"] == third.id
        ok(third.undo())


def test_a_game_played_alone_gives_no_win(api):
    alone = api.game("match", players=["Ann"], house_rules={"rolls_per_player": 2}, rolls=[1, 2])
    assert alone.next_game(players=["Ann", "Bo"]).finish(1).wins() == {"Ann": 0, "Bo": 1}


def test_what_the_computer_wins_in_a_seat_is_not_the_persons(sqlite_url):
    with embedded(sqlite_url, dice=[1, 1]) as url, Api(url) as api:
        first = api.game("match", players=["Ann", "Cy"], house_rules={"rolls_per_player": 2})
        taken_over = first.finish(1).next_game(computer_seats=[1])
        for value in (1, 1, 3):
            ok(taken_over.roll(value), 201)
        assert taken_over.get()["winners"] == [1]
        page = api.get(f"/play/{taken_over.id}").text
        assert "Cy (computer) wins" in re.sub("<.*?>", "", page)
        assert taken_over.wins() == {"Ann": 0, "Cy": 1}
        assert taken_over.next_game(computer_seats=[]).wins() == {"Ann": 0, "Cy": 1}


@pytest.fixture
def rigged(sqlite_url):
    """A server whose die always shows 1."""
    with embedded(sqlite_url, dice=[1] * 40) as url, Api(url) as api:
        yield api


def no_match(api, **play):
    return api.game("no_match", players=["Ann", "Bo"], house_rules={"rolls_per_player": 2}, **play)


def won_by_the_computer(game):
    """In No Match, Ann repeats each number and scores nothing, until the game is finished."""
    while (now := game.get())["next"]:
        ok(game.roll(now["rolls"][-1]["value"] if now["rolls"] else 2), 201)
    assert now["winners"] == [1]
    return game


def test_a_person_keeps_their_own_wins_while_the_computer_has_their_seat(rigged):
    second = no_match(rigged, rolls=[1, 1, 2, 2, 3]).next_game()
    ok(second.rewrite([1, 2, 2, 3, 3]))
    third = second.next_game(computer_seats=[1])
    assert third.wins() == {"Ann": 0, "Bo": 2}
    assert won_by_the_computer(third).wins() == {"Ann": 0, "Bo": 2}


def test_a_player_who_has_always_been_the_computer_has_its_wins(rigged):
    first = won_by_the_computer(no_match(rigged, computer_seats=[1]))
    assert won_by_the_computer(first.next_game()).wins() == {"Ann": 0, "Bo": 2}
    handed_over_at_once = no_match(rigged, rolls=[2])
    ok(handed_over_at_once.update(computer_seats=[1]))
    assert won_by_the_computer(handed_over_at_once).wins() == {"Ann": 0, "Bo": 1}


def test_a_person_who_has_finished_no_game_does_not_get_the_computers_wins(rigged):
    left_midway, stopped = no_match(rigged, rolls=[2, 2, 3]), no_match(rigged, rolls=[2, 2, 3])
    ok(left_midway.update(computer_seats=[1]))
    ok(stopped.end())
    stood_in = no_match(rigged, computer_seats=[1])
    ok(stood_in.update(computer_seats=[])), ok(stood_in.rewrite([2, 2, 3]))
    ok(stood_in.update(computer_seats=[1]))
    for game in (left_midway, stopped.next_game(computer_seats=[1]), stood_in):
        assert won_by_the_computer(game).wins() == {"Ann": 0, "Bo": 0}


def test_a_seat_key_follows_its_person_and_ends_when_they_are_forgotten(api):
    group, rules = api.group(), {"rolls_per_player": 2}
    first = api.game("match", players=["Ann", "Bo", "Cy"], house_rules=rules, group=group.id)
    ann, bo, cy = first.seats
    second = first.finish(0).next_game(players=["Cy", "Ann", "Di"], house_rules={"first_seat": 0})
    *known, di = ok(second.call("GET", "/keys"))["seats"]
    assert known == [cy, ann] and di not in first.seats
    refused(second.roll(1, key=bo), 401, "key_invalid")
    for key in (di, cy, ann, di):
        ok(second.roll(1, key=key), 201)
    ok(group.to_player("forget", player="Di"))
    refused(second.undo(key=di), 401, "key_invalid")
