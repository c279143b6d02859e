"""Changing and erasing a name, an id or metadata through a series."""

from tests.support.api import Api, invalid, new_key, ok
from tests.support.servers import APP_KEY, embedded, everything_in


def names(game):
    return [player["name"] for player in game.get()["players"]]


def test_only_what_differs_reaches_the_other_games(api):
    first = api.finished_game(metadata={"round": "1", "class": "7B", "gone": "x"})
    second = first.next_game()
    ok(second.update(players=["Åse", "Bob"], metadata={"round": "2", "class": "7B", "gone": "x"}))
    ok(second.add_player("Cy"))
    before = first.get()["version"]
    change = {"players": ["Åsa", "Bob", "Cyril"], "player_ids": ["u1", None, "u3"]}
    ok(second.update(**change, metadata={"round": "2", "class": "8B"}, whole_series=True))
    changed = first.get()
    assert (names(first), changed["player_ids"]) == (["Åsa", "Bo"], ["u1", None])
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
        assert names(first) == ["Removed", "Bo"] and first.get()["winners"] == [0, 1]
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
