"""What an update means for a game's people and for its series. No server runs here."""

import pytest

from onedie.errors import InvalidRequest, LimitReached
from onedie.games.writes import MAX_WRITES
from tests.support.series import Series

NEW = "a newcomer"


@pytest.mark.parametrize(
    ("before", "after", "numbers"),
    [
        ("Ann Bo", "Anne Bo", [0, 1]),
        ("Ann Bo", "Cy Di", [0, 1]),
        ("Ann Bo", "Bo Ann", [1, 0]),
        ("Ann Bo Cy", "cy Ann Bo", [2, 0, 1]),
        ("Ann Bo", "Bo Cy", [1, NEW]),
        ("Ann Bo", "Bo:b Ann:a", [1, 0]),
        ("D'Arcy D’Arcy", "D’Arcy D'Arcy", [1, 0]),
        # Ids decide first.
        ("Ann:a Bo:b", "Bo:a Ann:b", [0, 1]),
        ("Ann:a Bo", "Bo:a Ann", [0, 1]),
        ("Ann:a Bo:b", "Bo:b Ann:a", [1, 0]),
        ("Ann:a Bo:b", "Ann:b Bo:a", [1, 0]),
        ("Ann:a Bo", "Bo Anne:a", [1, 0]),
        ("Ann:a Bo", "Ann:x Bo", [NEW, 1]),
        # An id that only comes or goes moves nobody.
        ("Ann:a Bo", "Ann Bo:a", [0, 1]),
    ],
)
def test_who_sits_where_after_a_plain_update(before, after, numbers):
    series = Series(*before.split()).rematch().patch(1, *after.split())
    assert [number if number < 4 else NEW for number in series.numbers(1)] == numbers
    assert series.seats() == [before, after]


def test_a_swap_in_the_whole_series_corrects_the_names_and_moves_nobody():
    series = Series("Ann", "Bo").rematch("Bo", "Ann", "Cy").patch(0, "Bo", "Ann", whole_series=True)
    assert series.seats() == ["Bo Ann", "Ann Bo Cy"]
    assert (series.numbers(0), series.numbers(1)[:2]) == ([0, 1], [1, 0])


def test_a_placeholder_that_moves_is_still_nobody():
    series = Series("Ann", "Bo").forget(player="Ann")
    series.patch(0, "Bo", series.games[0].people[0].name)
    assert series.numbers(0) == [1, -1]


def test_taking_an_absent_persons_name_merges_the_two_unless_they_have_sat_together():
    series = Series("Emma", "Bo").rematch("Ema", "Bo").patch(1, "Emma", "Bo")
    assert series.numbers(0) == series.numbers(1)
    series = Series("Emma", "Ema").rematch("Ema", "Bo").patch(1, "Emma", "Bo")
    assert (series.numbers(0), series.numbers(1)[0]) == ([0, 1], 1)


def test_a_plan_sets_only_the_fields_that_changed():
    series = Series("Ann", "Bo", metadata={"round": "1", "class": "7"}).rematch("Ann:u1", "Bo")
    series.patch(1, metadata={"round": "2", "class": "7"})
    series.patch(1, "Anne:u1", "Bo", metadata={"round": "2", "class": "8"}, whole_series=True)
    assert series.seats() == ["Anne Bo", "Anne:u1 Bo"]
    assert series.games[0].metadata == {"round": "1", "class": "8"}


def test_a_newcomer_takes_the_seat_from_this_game_on_and_not_its_id():
    series = Series("Eva:e", "Bo").rematch().rematch("Bo", "Eva:e")
    series.patch(1, players=["Finn", "Bo"], newcomers=[0], whole_series=True, erase_old=True)
    assert series.seats() == ["Eva:e Bo", "Finn Bo", "Bo Finn"]
    assert series.history(0) == ["Eva:e Bo"]
    assert "Eva" not in str(series.history(1) + series.history(2))


def test_a_newcomer_in_one_of_two_forgotten_seats_does_not_replace_someone_who_leaves():
    series = Series("Ann", "Bo", "Cy").rematch().forget(player="Ann").forget(player="Bo")
    names = ["Di", series.games[0].people[1].name, "Eva"]
    series.patch(0, players=names, newcomers=[2], whole_series=True)
    assert series.seats() == ["Di ? Eva", "? ? Eva"]


def test_two_players_who_are_each_called_someone_else_change_seats():
    series = Series("Ann:a", "Bo").rematch()
    series.patch(1, players=["Bo", "Ann"], newcomers=[0, 1], whole_series=True)
    assert (series.seats(), series.numbers(1)) == (["Ann:a Bo", "Bo Ann:a"], [1, 0])


def test_erasing_follows_a_person_who_has_changed_seats_and_spares_the_other():
    series = Series("Rude", "Bob").patch(0, "Rude", "Bo").patch(0, "Bo", "Rude")
    series.patch(0, "Bo", "Nice", erase_old=True)
    assert series.history(0) == ["Nice Bob", "Nice Bo", "Bo Nice", "Bo Nice"]


def test_erasing_someone_who_has_left_does_not_seat_another_player_twice():
    series = Series("Ann", "Bo").patch(0, "Bo", "Cy").patch(0, "Bo", "Cy", erase_old=True)
    assert series.history(0) == ["Cy Bo", "Bo Cy"]


def test_erasing_reaches_whoever_held_the_seat_before():
    series = Series("Eva:e", "Bo").patch(0, "Finn:f", "Bo").patch(0, "Finn:f", "Bo", erase_old=True)
    assert series.values() == {"Finn", "f", "Bo"}


@pytest.mark.parametrize(
    ("sent", "pointer"),
    [
        ({"players": ["Cy", "Bo"]}, "/players/2"),
        ({"player_ids": ["c", None]}, "/player_ids/2"),
        ({"players": ["Cyril", "Bo"], "newcomers": [0]}, "/players/2"),
        ({"metadata": {"one more": ""}}, "/metadata"),
    ],
)
def test_what_another_game_cannot_take_is_refused_and_that_game_is_named(sent, pointer):
    series = Series("Ann", "Bo").rematch("Ann", "Bo", "Cy").rematch("Cyril", "Bo")
    series.patch(2, "Cy", "Bo").patch(2, "Cyril", "Bo")
    if "newcomers" not in sent:
        series.patch(1, "Ann", "Bo", "Cy:c", metadata=dict.fromkeys("abcdefghijklmnop", ""))
    with pytest.raises(InvalidRequest, match=series.games[1].id) as refusal:
        series.patch(0, **sent, whole_series=True)
    assert refusal.value.field_errors[0].pointer == pointer


def test_another_game_at_its_limit_of_writes_can_only_be_erased():
    series = Series("Ann", "Bo").rematch()
    series.games[0] = series.games[0]._replace(writes=MAX_WRITES)
    with pytest.raises(LimitReached):
        series.patch(1, "Anne", "Bo", whole_series=True)
    assert series.patch(1, "Anne", "Bo", whole_series=True, erase_old=True).values() == {
        "Anne",
        "Bo",
    }
