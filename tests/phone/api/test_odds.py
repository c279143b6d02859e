"""The chances that the game page shows."""

from tests.support.api import TWO, higher, lower


def odds_in_last_turn(phone, *rolls):
    game = phone.game("long_shot", players=TWO, rolls=rolls, house_rules={"rolls_per_player": 2})
    return [p["score"] for p in game.get()["players"]], phone.get(f"/phone/{game.id}/odds").json()


def test_the_chances_follow_the_guess_for_the_win(phone):
    """Bo needs the two points of a 6 after a 5, and a tie is rolled again: one chance in five."""
    scores, odds = odds_in_last_turn(phone, 1, higher(2), lower(3), higher(5))
    assert scores == [2, 0]
    assert (odds["forWin"], odds["percents"][1]) == ("higher", "20")


def test_a_decided_game_is_shown_as_decided(phone):
    game = phone.game("match", players=TWO, rolls=[1, 1, 2, 2], house_rules={"rolls_per_player": 2})
    assert phone.get(f"/phone/{game.id}/odds").json()["percents"] == ["100", "0"]


def test_a_chance_that_only_rounds_to_certainty_is_not_shown_as_certain(phone):
    """Bo can still win, if all his five rolls match and none of Åse's does."""
    rolls = [1, 1, 2, 2, 3, 3, 4, 4]
    game = phone.game("match", players=TWO, rolls=rolls, house_rules={"rolls_per_player": 8})
    assert [player["score"] for player in game.get()["players"]] == [4, 0]
    assert phone.get(f"/phone/{game.id}/odds").json()["percents"] == [">99", "<1"]
