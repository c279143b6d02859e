"""Renaming and forgetting one person in all the games of a group or an app."""

import pytest

from onedie.games.people.steps import MAX_SHORT_SERIES
from tests.support.api import Api, invalid, new_key, ok, refused
from tests.support.servers import APP_KEY, OTHER_APP_KEY, embedded, everything_in


def won_by(group, name, loser="Bo", **play):
    return group.api.finished_game(players=[name, loser], group=group.id, **play)


@pytest.mark.parametrize(
    "names",
    [("D'Arcy", "D’Arcy", "Dʼarcy"), ("Ann-Li", "Ann–Li", "ann‐li"), ("Ken", "Ｋｅｎ", "KEN")],
)
def test_other_forms_of_a_name_are_one_person_from_game_to_game(api, names):
    group = api.group()
    for name in names:
        won_by(group, name)
    assert group.wins() == {names[2]: 3, "Bo": 0}
    assert len(group.ids(player=names[1])) == 3


def test_two_seats_of_one_game_stay_two_people(api):
    group = api.group()
    game = won_by(group, "D'Arcy", "D’Arcy")
    assert group.wins() == game.next_game().wins() == {"D'Arcy": 1, "D’Arcy": 0}
    ok(group.rename("D’Arcy", "Cy"))
    assert game.names() == ["D'Arcy", "Cy"]


def test_renaming_to_anothers_name_merges_them_except_where_both_sat(api):
    group, other = api.group(), api.group()
    won_by(group, "Ema"), won_by(group, "Emma")
    both, with_id = won_by(group, "Ema", "emma"), won_by(group, "Ema", player_ids=["e", None])
    with both.unchanged(), with_id.unchanged(), won_by(other, "Ema").unchanged():
        assert ok(group.rename("EMA", "Emma")) == {"games": 1, "skipped": [both.id]}
        assert ok(group.rename("Ema", "Emma")) == {"games": 0, "skipped": [both.id]}
    assert group.wins(player="emma")["emma"] == 2
    assert ok(group.to_player("rename", player_id="e", name="Eva"))["games"] == 1


def test_a_rename_erases_only_when_asked_and_then_also_what_only_a_history_holds(api):
    group = api.group()
    game = won_by(group, "Rude")
    ok(group.rename("Rude", "Nice"))
    assert "Rude" in str(game.history())
    assert ok(group.rename("Rude", "Nice", erase_old=True))["games"] == 1
    assert "Rude" not in str(game.history())


def test_a_forgotten_person_is_nowhere_and_the_others_results_stay(database_url):
    with embedded(database_url, app_keys=f"t:{APP_KEY}") as url, Api(url) as api:
        table = {"players": ["Pupyl", "Bo"], "key": APP_KEY}
        late = api.finished_game(**table)
        ok(late.update(players=["Pupil", "Bo"], player_ids=["pupil-id", None]))
        replaced = late.next_game()
        ok(replaced.update(players=["Finn", "Bo"], player_ids=["f", None]))
        replaced.finish(1)
        for _ in range(MAX_SHORT_SERIES):
            api.finished_game(**table, player_ids=["pupil-id", None])

        def forget():
            return ok(api.call("POST", "/players/forget", {"player_id": "pupil-id"}, key=APP_KEY))

        assert [forget(), forget()] == [{"games": MAX_SHORT_SERIES + 2}, {"games": 0}]
        assert "pup" not in everything_in(database_url).lower()
        stats = ok(api.call("GET", "/stats", key=APP_KEY))
        assert [(p["name"], p["wins"]) for p in stats["players"]] == [("Bo", 1), ("Finn", 0)]
        assert stats["variants"][0]["best"]["name"] == "Bo"
        assert (late.get()["winners"], replaced.names()) == ([0], ["Finn", "Bo"])


def test_an_id_that_has_been_removed_still_finds_the_person(api):
    game = won_by(group := api.group(), "Emma", player_ids=["u1", None])
    ok(game.update(player_ids=[None, None]))
    assert ok(group.to_player("forget", player_id="u1")) == {"games": 1}
    assert "Emma" not in str([game.get(), game.history()])


def test_forgetting_reaches_a_game_with_another_name_and_its_keys_bring_none_back(api):
    first = won_by(group := api.group(), "Anna Berg")
    second, annas_key = first.next_game(), first.seats[0]
    ok(second.update(players=["Anna", "Bo"]))
    assert ok(group.to_player("forget", player="Anna")) == {"games": 2}
    for game in (first, second):
        assert annas_key not in game.get("/keys")["seats"]
        refused(game.undo(key=annas_key), 401, "key_invalid")
        assert "Anna" not in str([game.get(), game.history()])


def test_someone_whose_games_have_all_been_deleted_returns_with_a_new_key(api):
    first = won_by(api.group(), "Ann")
    second = first.next_game(players=["Cy", "Bo"]).finish(0)
    first.call("DELETE")
    third = second.next_game(players=["Ann", "Bo"])
    assert third.get("/keys")["seats"][0] != first.seats[0]
    refused(third.roll(1, key=first.seats[0]), 401, "key_invalid")


def test_two_forgotten_people_of_one_game_do_not_clash_and_a_seat_can_be_taken_again(api):
    group = api.group()
    game = won_by(group, "Åse")
    for name in game.names():
        ok(group.to_player("forget", player=name))
    assert len(set(game.names())) == 2 and group.wins() == {}
    ok(game.update(players=["Cy", game.names()[1]]))
    assert group.wins() == {"Cy": 1}


def test_a_game_at_its_limit_of_writes_can_still_forget(sqlite_url, monkeypatch):
    with embedded(sqlite_url) as url, Api(url) as api:
        game = won_by(group := api.group(), "Åse")
        monkeypatch.setattr("onedie.games.writes.MAX_WRITES", 0)
        refused(game.undo(), 409, "limit_reached")
        assert ok(group.rename("Åse", "Cy"))["games"] == 1
        assert ok(group.to_player("forget", player="Cy"))["games"] == 1


def test_bad_input_changes_nothing(api):
    group, name = api.group(key=APP_KEY), new_key()
    with (game := won_by(group, name, key=APP_KEY)).unchanged():
        invalid(group.to_player("forget"), "")
        invalid(group.to_player("forget", player=name, player_id="a"), "")
        invalid(group.rename(name, " "), "/name")
        for key in (api.group().key, OTHER_APP_KEY, game.host):
            refused(group.to_player("forget", player=name, key=key), 401, "key_invalid")
        refused(group.to_player("forget", player=name, key=None), 401, "key_required")
        refused(group.to_player("forget", player=name, group=None), 401, "key_invalid")
        of_other = group.to_player("forget", player=name, group=None, key=OTHER_APP_KEY)
        assert ok(of_other) == {"games": 0}
    assert ok(group.to_player("forget", player=name, key=APP_KEY)) == {"games": 1}


def test_a_rename_by_id_skips_no_game_and_numbers_a_namesake(api):
    group = api.group()
    both = api.finished_game(players=["Rude", "Emma"], player_ids=["u1", "u2"], group=group.id)
    other = api.finished_game(players=["Rude", "Bo"], player_ids=["u1", None], group=group.id)
    renamed = group.to_player("rename", player_id="u1", name="Emma", erase_old=True)
    assert ok(renamed) == {"games": 2, "skipped": []}
    assert (both.names(), other.names()) == (["Emma 2", "Emma"], ["Emma", "Bo"])
    assert "Rude" not in str(both.history())
