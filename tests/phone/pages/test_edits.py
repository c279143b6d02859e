"""Inserting, removing and changing a roll, with a preview."""

import pytest

from tests.support.api import TWO, Api, higher, lower, values
from tests.support.pages import hidden_fields, join
from tests.support.servers import embedded


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ("0/remove", [(5, None), (2, "lower"), (6, "higher")]),
        ("0/insert?value=1&guess=higher", [(1, None), (3, "higher"), (5, "higher"), (2, "lower")]),
        (
            "1/insert?value=3&guess=lower",
            [(3, None), (3, "lower"), (5, "lower"), (2, "lower"), (6, "higher")],
        ),
    ],
)
def test_inserting_and_removing_among_guesses(phone, edit, expected):
    rolls = [3, higher(5), lower(2), higher(6)]
    game = phone.game("higher_lower", rolls=rolls, house_rules={"rolls_per_player": 4})
    join(phone, game, game.host)
    with game.unchanged():
        preview = phone.get(f"/play/{game.id}/rolls/{edit}")
    assert ("left out" in preview.text) == edit.startswith("0/insert")
    for _ in range(2):
        assert phone.post(f"/play/{game.id}/rolls", data=hidden_fields(preview)).status_code == 303
    assert [(roll["value"], roll["guess"]) for roll in game.get()["rolls"]] == expected


def test_a_correction_that_moves_turns_is_previewed(phone):
    game = phone.game("higher_lower", rolls=[3, higher(5), lower(2), higher(6)])
    join(phone, game, game.host)
    path = f"/play/{game.id}/rolls"
    preview = phone.post(f"{path}/1", data=hidden_fields(phone.get(f"{path}/1")) | {"value": 3})
    assert "Nothing is saved yet" in preview.text
    phone.post(path, data=hidden_fields(preview))
    assert values(game.get()) == [3, 3, 2, 6]


def preview_of(phone, game, edit):
    join(phone, game, game.host)
    return hidden_fields(phone.get(f"/play/{game.id}/rolls/{edit}"))


def test_an_edit_is_previewed_again_after_a_new_roll_and_refused_after_another_edit(phone):
    game = phone.game(rolls=[1, 2, 3, 4])
    first, second = (preview_of(phone, game, edit) for edit in ("0/remove", "2/remove"))
    game.roll(5)
    with game.unchanged():
        again = phone.post(f"/play/{game.id}/rolls", data=first)
    assert "This is the new preview" in again.text
    assert phone.post(f"/play/{game.id}/rolls", data=hidden_fields(again)).status_code == 303
    with game.unchanged():
        assert "edited since" in phone.post(f"/play/{game.id}/rolls", data=second).text
        assert "edited since" in phone.get(f"/play/{game.id}/rolls/2/remove?version=0").text
    assert values(game.get()) == [2, 3, 4, 5]


def test_the_player_says_which_guess_stands_at_a_new_tie(phone):
    game = phone.game("higher_lower", rolls=[4, higher(5), lower(2)])
    phone.post(f"/play/{game.id}/rolls", data=preview_of(phone, game, "1/change?value=4&lower=1"))
    assert [roll["guess"] for roll in game.get()["rolls"]] == [None, "lower", "lower"]


def rows_of(game):
    return " ".join(f"{roll['value']}{roll['source'][:2]}" for roll in game.get()["rolls"])


@pytest.mark.parametrize(
    ("edit", "told", "rows"),
    [
        ("3/remove", "its turn has not come", "2cl 3cl 4co 5cl 2co"),
        ("3/insert?value=6", "must roll again", "2cl 3cl 4co 6cl 2co 3cl 5co 5cl 1co"),
    ],
)
def test_the_player_and_the_computer_each_keep_their_own_throws(sqlite_url, edit, told, rows):
    with embedded(sqlite_url, dice=[4, 2, 5, 1]) as url, Api(url) as phone:
        game = phone.game("no_match", players=TWO, computer_seats=[1])
        for value in (2, 3, 3, 5):
            game.roll(value)
        form = preview_of(phone, game, edit)
        assert told in phone.get(f"/play/{game.id}/rolls/{edit}").text
        phone.post(f"/play/{game.id}/rolls", data=form)
        assert rows_of(game) == rows


def test_a_tie_that_goes_can_need_a_new_throw_of_the_computers_before_later_rolls(sqlite_url):
    with embedded(sqlite_url, dice=[4, 6, 1]) as url, Api(url) as phone:
        game = phone.game("higher_lower", players=TWO, computer_seats=[1], rolls=[2])
        game.roll(**higher(3)), game.roll(**lower(4))
        form = preview_of(phone, game, "1/insert?value=5&guess=higher")
        phone.post(f"/play/{game.id}/rolls", data=form)
        assert rows_of(game).startswith("2cl 5cl 4co 3cl 6co 4cl")


def test_the_servers_throws_stay_the_servers_when_they_move(sqlite_url):
    with embedded(sqlite_url, dice=[4, 5]) as url, Api(url) as phone:
        game = phone.game(rolls=[1, 2])
        game.roll(), game.roll()
        phone.post(f"/play/{game.id}/rolls", data=preview_of(phone, game, "0/remove"))
        assert rows_of(game) == "2cl 4se 5se"
