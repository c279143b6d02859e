"""Changing and erasing a name, an id or metadata through a series."""

import pytest

from onedie.games.people.steps import MAX_SHORT_SERIES
from onedie.storage.writing.redactor import HistoryRedactor
from tests.support.api import Api, invalid, new_key, ok, refused
from tests.support.servers import APP_KEY, embedded, everything_in

BOTH = {"whole_series": True, "erase_old": True}


def test_only_what_differs_reaches_the_other_games(api):
    first = api.finished_game(metadata={"round": "1", "class": "7B", "gone": "x"})
    second = first.next_game()
    ok(second.update(players=["Åse", "Bob"], metadata={"round": "2", "class": "7B", "gone": "x"}))
    ok(second.add_player("Cy"))
    before = first.get()["version"]
    change = {"players": ["Åsa", "Bob", "Cyril"], "player_ids": ["u1", None, "u3"]}
    ok(second.update(**change, metadata={"round": "2", "class": "8B"}, whole_series=True))
    changed = first.get()
    assert (first.names(), changed["player_ids"]) == (["Åsa", "Bo"], ["u1", None])
    assert (changed["metadata"], changed["version"]) == ({"round": "1", "class": "8B"}, before + 1)
    assert first.history()[0]["change"]["players"] == ["Åse", "Bo"]


def test_a_clash_in_one_game_changes_none(api):
    first = api.finished_game()
    second = first.next_game()
    ok(second.add_player("Cy"))
    with first.unchanged(), second.unchanged():
        problem = invalid(first.update(players=["cy", "Bo"], whole_series=True), "/players/2")
    assert second.id in problem["detail"]


def test_after_erasing_no_route_and_no_row_holds_the_old_values(database_url):
    with embedded(database_url, app_keys=f"t:{APP_KEY}") as url, Api(url) as api:
        creation, once = new_key(), new_key()
        play = {
            "players": ["Pupil-first", "Bo"],
            "player_ids": ["pupil-id", "u2"],
            "targets": [7, 8],
        }
        play |= {"metadata": {"email": "pupil@mail", "odd": "\0"}, "key": APP_KEY, "once": creation}
        first = api.finished_game("target_sum", **play)
        ok(
            first.update(
                players=["Pupil-second", "Bo"], metadata={"email": "pupil@new", "odd": "\0"}
            )
        )
        second = first.next_game()
        ok(second.add_player("Cy", target=5))
        second.roll(3), second.roll(4, once=once)
        erasing = {"players": ["Removed", "Bo", "Cy"], "player_ids": [None, "u2", None]}
        ok(second.update(**erasing, metadata={"odd": "\0"}, whole_series=True, erase_old=True))

        seen = [second.roll(4, once=once).text, api.finished_game("target_sum", **play).get()]
        for game in (first, second):
            seen += [game.call("GET", p).text for p in ("", "/history", "/series", "/export.csv")]
        seen += [api.call("GET", p, key=APP_KEY).text for p in ("/games", "/stats", "/export.csv")]
        assert ok(api.call("GET", "/games?player=pupil-second", key=APP_KEY))["items"] == []
        assert first.names() == ["Removed", "Bo"] and first.get()["winners"] == [0, 1]
        assert first.history()[0]["change"]["player_ids"] == [None, "u2"]
    assert "Removed" in seen[0]
    assert "pupil" not in f"{seen} {everything_in(database_url)}".lower()


def test_a_name_that_was_changed_earlier_can_be_erased_afterwards(api):
    game = api.game(players=["Pupil", "Bo"], metadata={"email": "Pupil"})
    change = {"players": ["Removed", "Bo"], "metadata": {}}
    ok(game.update(**change))
    assert "Pupil" in str(game.history())
    ok(game.update(**change, erase_old=True))
    assert "Pupil" not in str(game.history())


def eva_then_finn(api):
    first = api.finished_game(players=["Eva", "Bo"], player_ids=["e", "b"])
    second = first.next_game()
    ok(second.update(players=["Finn", "Bo"], player_ids=["f", "b"]))
    return first, second


def test_erasing_follows_the_person_and_leaves_whoever_has_the_seat_now(api):
    first, second = eva_then_finn(api)
    ok(first.update(players=["X", "Bo"], player_ids=[None, "b"], **BOTH))
    assert "Eva" not in str(first.history() + second.history())
    assert (second.names(), second.get()["player_ids"]) == (["Finn", "Bo"], ["f", "b"])
    assert (first.wins(), second.wins()) == ({"X": 1, "Bo": 0}, {"Finn": 0, "Bo": 0})


def test_a_new_name_follows_its_person_to_other_seats_and_over_an_absence(api):
    first = api.finished_game()
    second = first.next_game(players=["Cy", "Bo"]).finish(0)
    third = second.next_game(players=["Bo", "Cy", "Åse"])
    ok(third.update(players=["Bo", "Cy", "Aase"], whole_series=True))
    assert (first.names(), second.names()) == (["Aase", "Bo"], ["Cy", "Bo"])
    assert third.wins() == {"Bo": 0, "Cy": 1, "Aase": 1}


def test_a_field_sent_again_loses_its_earlier_values_beside_one_that_changes(api):
    game = api.game(players=["Pupil", "Bo"], metadata={"round": "1", "class": "7"})
    ok(game.update(players=["New", "Bo"], metadata={"round": "1", "class": "8"}))
    ok(game.update(players=["New", "Bo"], metadata={"round": "2", "class": "8"}, erase_old=True))
    created = game.history()[0]["change"]
    assert (created["players"], created["metadata"]) == (
        ["New", "Bo"],
        {"round": "2", "class": "7"},
    )


@pytest.mark.parametrize("sent_to", [1, 2])
def test_an_erased_name_goes_from_games_where_it_is_still_the_current_one(api, sent_to):
    games = [api.finished_game(players=["Pupil", "Bo"])]
    games.append(games[0].next_game().finish(1))
    ok(games[1].update(players=["New", "Bo"]))
    games.append(games[1].next_game())
    ok(games[sent_to].update(players=["New", "Bo"], metadata={"a": "1"}, **BOTH))
    assert "Pupil" not in str([(game.get(), game.history()) for game in games])


def test_a_long_series_is_checked_whole_before_any_part_is_written(api):
    games = [api.finished_game()]
    for number in range(2 * MAX_SHORT_SERIES + 2):
        games.append(
            games[-1].next_game(
                players=["Åse", "Cy" if number == 2 * MAX_SHORT_SERIES - 3 else "Bo"]
            )
        )
        ok(games[-1].end())
    with games[0].unchanged(), games[1].unchanged():
        invalid(games[0].update(players=["Cy", "Bo"], **BOTH), "/players/1")
    once = new_key()
    ok(games[5].update(players=["Di", "Bo"], once=once, **BOTH))
    assert "Åse" not in str([game.history() for game in games])
    ok(games[5].update(players=["Ed", "Bo"], whole_series=True))
    ok(games[5].update(players=["Di", "Bo"], once=once, **BOTH))
    assert {game.names()[0] for game in games} == {"Ed"}


def test_swapping_two_names_moves_the_people_with_their_wins_and_keys(api):
    group = api.group()
    first = api.finished_game(players=["Ann", "Bo"], group=group.id)
    ann, bo = first.seats
    second = first.next_game()
    ok(second.roll(1), 201), ok(second.roll(1), 201)
    swapped = ok(second.update(players=["Bo", "Ann"]))
    assert [(p["name"], p["score"]) for p in swapped["players"]] == [("Bo", 0), ("Ann", 1)]
    assert second.wins() == group.wins() == {"Ann": 1, "Bo": 0}
    assert second.get("/keys")["seats"] == [bo, ann]
    refused(second.roll(2, key=ann), 409, "not_your_turn")
    ok(second.roll(2, key=bo), 201)


def test_a_swap_through_the_whole_series_corrects_the_names_and_moves_nobody(api):
    group = api.group()
    second = api.finished_game(players=["Ann", "Bo"], group=group.id).next_game()
    ok(second.update(players=["Bo", "Ann"], whole_series=True))
    assert second.wins() == group.wins() == {"Bo": 1, "Ann": 0}
    assert second.get("/keys")["seats"] == second.seats


def test_a_guest_who_gets_an_id_is_two_people_in_the_statistics_until_all_games_have_it(api):
    def wins_by_id():
        found = group.get("/stats")["players"]
        return {player["player_id"]: player["wins"] for player in found if player["name"] == "Åse"}

    group = api.group()
    first = api.finished_game(group=group.id)
    first.next_game(player_ids=["u1", None]).finish(0)
    assert wins_by_id() == {None: 1, "u1": 1}
    ok(first.update(player_ids=["u1", None], whole_series=True))
    assert wins_by_id() == {"u1": 2}


def test_new_metadata_does_not_read_the_games_log(sqlite_url, monkeypatch):
    with embedded(sqlite_url, app_keys=f"tests:{APP_KEY}") as url, Api(url) as api:
        game = api.game(metadata={"table": "1"}, key=APP_KEY)
        monkeypatch.delattr(HistoryRedactor, "load")
        ok(game.update(metadata={"table": "2"}))
        for table, found in (("1", []), ("2", [game.id])):
            listed = ok(api.call("GET", f"/summaries?metadata=table:{table}", key=APP_KEY))
            assert [summary["id"] for summary in listed["items"]] == found
