"""Whom a request to forget or rename means, and what becomes of them. No server runs here."""

import pytest

from onedie.storage.queries.series_games import PastSeating
from onedie.storage.records import Person
from tests.support.series import Series


def test_an_id_that_was_removed_finds_its_last_holder():
    series = Series("Emma:u1", "Bo").patch(0, "Emma", "Bo").forget(player_id="u1")
    assert set(series.history(0)) == {"? Bo"}
    assert series.keys == {1}


def test_an_id_finds_the_games_from_before_the_person_had_it():
    series = Series("Emma", "Bo").rematch("Bo", "Emma:u1").forget(player_id="u1")
    assert series.seats() == ["? Bo", "Bo ?"]


def test_whoever_has_had_another_id_since_stays_and_only_loses_the_old_one():
    series = Series("Emma:u1", "Bo").patch(0, "Emma:u2", "Bo", whole_series=True)
    assert set(series.forget(player_id="u1").history(0)) == {"Emma:u2 Bo"}
    assert series.keys == {0, 1}


@pytest.mark.parametrize(("id", "left"), [("u1", "Emmy:u2 Bo"), ("u2", "? Bo")])
def test_a_name_and_an_id_that_were_corrected_together_go_with_either_id(id, left):
    series = Series("Emma:u1", "Bo").patch(0, "Emmy:u2", "Bo", whole_series=True)
    assert set(series.forget(player_id=id).history(0)) == {left}


def test_an_id_that_someone_had_by_mistake_leaves_their_history_and_they_stay():
    series = Series("Emma", "Bo:u1").patch(0, "Emma:u1", "Bo").forget(player_id="u1")
    assert set(series.history(0)) == {"? Bo"}


def test_a_seat_that_still_has_the_id_by_mistake_is_forgotten_but_not_its_person():
    series = Series("Emma", "Bo:u1", "Cy").rematch().patch(1, "Emma:u1", "Bo", "Cy")
    assert series.forget(player_id="u1").seats() == ["? ? Cy", "? Bo Cy"]
    assert not {"u1", "Emma"} & series.values() and series.keys == {1, 2}


def test_a_name_reaches_the_games_in_which_the_person_had_another():
    series = Series("Anna Berg", "Bo").rematch().patch(1, "Anna", "Bo").forget(player="anna")
    assert set(series.history(0) + series.history(1)) == {"? Bo"}
    assert series.keys == {1}


def test_a_former_name_leaves_the_history_and_finds_nobody():
    series = Series("Rude", "Bo").patch(0, "Nice", "Bo").forget(player="Rude")
    assert series.history(0) == ["Nice Bo", "Nice Bo"]


def test_a_name_does_not_find_a_namesake_who_has_an_id():
    series = Series("Emma:u1", "Bo").rematch("Emma:u1", "Emma B").rematch("Emma B", "Bo")
    series.patch(2, "Emma", "Bo").forget(player="Emma")
    assert series.seats() == ["Emma:u1 Bo", "Emma:u1 ?", "? Bo"]
    assert series.history(0) == ["Emma:u1 Bo"]


def test_a_person_is_followed_from_seat_to_seat_in_a_history():
    series = Series("An", "Bo").patch(0, "Ann", "Bo").patch(0, "Bo", "Ann").forget(player="Ann")
    assert series.history(0) == ["? Bo", "? Bo", "Bo ?", "Bo ?"]


def test_a_name_that_was_swapped_by_mistake_goes_with_whoever_had_it_last():
    series = Series("Bo", "Ann").patch(0, "Ann", "Bo", whole_series=True)
    series.patch(0, "Anne", "Bob").forget(player="Anne")
    assert series.history(0) == ["? Bob", "? Bo", "? Bob", "? Bob"]


def test_a_person_who_was_replaced_is_erased_from_that_history_and_the_newcomer_stays():
    series = Series("Eva", "Bo").rematch().patch(1, "Finn", "Bo", newcomers=[0])
    series.patch(0, "Eve", "Bo", erase_old=True).forget(player="Eve")
    assert series.history(1) == ["? Bo", "Finn Bo"]


@pytest.mark.parametrize("who", [{"player": "Evie"}, {"player_id": "e"}])
def test_someone_who_is_left_only_in_a_history_is_found(who):
    series = Series("Eva:e", "Bo").patch(0, "Evie", "Bo").patch(0, "Finn", "Bo", newcomers=[0])
    assert series.forget(**who).history(0) == ["? Bo", "? Bo", "Finn Bo"]


def test_a_name_that_stood_under_a_wrong_id_goes_too():
    series = Series("Emma:typo", "Bo").patch(0, "Emma:u1", "Bo").forget(player_id="u1")
    assert series.history(0) == ["?:typo Bo", "? Bo", "? Bo"]


def test_forgetting_reaches_whoever_was_merged_into_the_person():
    series = Series("Em", "Bo").patch(0, "Emma", "Bo").rematch("Ema", "Bo")
    series.rename("Emma", player="Ema").forget(player="Emma")
    assert series.values() == {"Bo"}


def test_two_spellings_that_have_sat_together_are_two_people():
    series = Series("D'Arcy", "D’Arcy").rematch("D'Arcy", "Bo").forget(player="D’Arcy")
    assert series.seats() == ["D'Arcy ?", "D'Arcy Bo"]


def test_of_two_who_have_sat_together_and_share_a_name_one_loses_only_that_seat():
    series = Series("Di", "Ann", "Bo").rematch("Ann", "Bo").patch(1, "Di", "Bo").forget(player="Di")
    assert series.seats() == ["? Ann Bo", "? Bo"]
    assert (series.values(), series.keys) == ({"Ann", "Bo"}, {1, 2})


def migrated():
    """Release 1.1.0 logged no numbers. Finn replaced Eva, and a migration gave him her number."""
    series = Series("Eva:e", "Bo").rematch()
    first, second = series.games
    eva, bo = first.people
    finn = Person(0, "f", "Finn")
    history = [*second.history, PastSeating(series.now(), (finn, bo))]
    series.games = [
        first._replace(people=(eva._replace(number=4), bo)),
        second._replace(people=(finn, bo), history=history),
    ]
    return series


def test_the_numbers_in_a_migrated_history_are_not_trusted():
    assert migrated().forget(player_id="e").history(1) == ["? Bo", "Finn:f Bo"]
    series = migrated().forget(player_id="f")
    assert (series.history(0), series.history(1)[:2]) == (["Eva:e Bo"], ["Eva:e Bo", "? Bo"])


def test_a_rename_reaches_the_whole_person_and_erases_only_when_asked():
    series = Series("Anna Berg", "Bo").rematch().patch(1, "Anna:u1", "Bo")
    assert series.rename("Ann", player_id="u1").seats() == ["Ann Bo", "Ann:u1 Bo"]
    assert {"Anna", "Anna Berg"} < series.values()
    assert series.rename("Ann", erase_old=True, player_id="u1").values() == {"Ann", "u1", "Bo"}


def test_a_rename_by_name_merges_two_who_have_never_sat_together():
    series = Series("Emma", "Bo").rematch("Ema", "Bo").rename("Emma", player="Ema")
    assert series.numbers(0) == series.numbers(1)


def test_a_rename_by_name_skips_a_game_in_which_both_sat_and_merges_nobody():
    series = Series("Emma", "Ema").rematch("Ema", "Bo").rename("Emma", True, player="Ema")
    assert (series.history(0), series.seats()[1]) == (["Emma Ema"], "Emma Bo")
    assert series.numbers(1)[0] == 1


def test_a_rename_by_id_numbers_a_namesake_once_however_often_it_is_repeated():
    series = Series("Rude:u1", "Emma:u2")
    for _ in range(2):
        series.rename("Emma", erase_old=True, player_id="u1")
        assert series.history(0) == ["Emma 2:u1 Emma:u2"] * 2
