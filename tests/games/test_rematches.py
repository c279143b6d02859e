"""What a rematch carries over from the game before it. No server runs here."""

from dataclasses import replace

import pytest

from onedie.games.access.callers import Caller
from onedie.games.people.matching import Roster
from onedie.games.play.rematches import Rematch, can_be_swapped, next_game
from onedie.storage.records import FORGOTTEN, Person
from tests.support.games import TWO, invalid, stored_game


def rematch(game, roster=None, **wanted):
    return next_game(game, Rematch(**wanted), roster or Roster())


@pytest.fixture
def three():
    stored = {"stored_player_ids": ("a", None, "c"), "computer_seats": (2,)}
    players = ["Åse", "Bo", "Cy"]
    return stored_game(
        "target_sum", players=players, targets=[7, 8, 9], rolls=[1, 2], stored=stored
    )


def test_those_who_stay_keep_their_id_number_target_and_computer_seat(three):
    new = rematch(three, players=["cy", "Åse"], dice="server")
    assert new.people == (Person(2, "c", "cy"), Person(0, "a", "Åse"))
    assert (new.computer_seats, new.dice, new.position.setup.targets) == ((0,), "server", (9, 7))
    # Bo would have started, and Cy came after him.
    assert new.position.setup.house_rules.first_seat == 0


@pytest.mark.parametrize(
    ("wanted", "pointer"),
    [
        ({"players": ["Cy", "Di"]}, "/targets"),
        ({"players": ["Cy"]}, "/computer_seats"),
        ({"players": ["Åse", "åse"], "targets": [7, 8]}, "/players/1"),
        ({"players": TWO, "player_ids": ["a"]}, "/player_ids"),
        ({"player_ids": ["a", "a", None]}, "/player_ids/1"),
        ({"computer_seats": [0, 3]}, "/computer_seats/1"),
    ],
)
def test_a_rematch_that_cannot_be_played_is_refused(three, wanted, pointer):
    with invalid(pointer):
        rematch(three, **wanted)


@pytest.mark.parametrize(("rolls", "first_seat"), [([], 1), ([1], 1), ([1, 2], 0)])
def test_the_next_seat_starts_unless_no_turn_was_taken(rolls, first_seat):
    game = stored_game(players=TWO, house_rules={"first_seat": 1}, rolls=rolls)
    assert rematch(game).position.setup.house_rules.first_seat == first_seat


def test_another_variant_drops_the_targets_and_keeps_the_length(three):
    short = rematch(three, house_rules={"rolls_per_player": 3})
    setup = rematch(short, variant="runs").position.setup
    assert (setup.variant, setup.targets, setup.house_rules.rolls_per_player) == ("runs", None, 3)


def test_someone_who_sat_out_comes_back_as_the_same_person():
    first = stored_game(players=TWO)
    second = rematch(first, players=["Åse", "Cy"])
    third = rematch(second, Roster([first.people, second.people]), players=["Bo", "Cy", "Di"])
    bo, cy, di = (person.number for person in third.people)
    assert (bo, cy) == (1, second.people[1].number)
    assert len({0, bo, cy, di}) == 4


def test_a_forgotten_seat_stays_forgotten_until_someone_takes_it():
    game = stored_game(players=["?1", "Bo"], stored={"stored_numbers": (FORGOTTEN, 1)})
    assert rematch(game).people[0].number == FORGOTTEN
    assert rematch(game, players=["Cy", "Bo"]).people[0].number not in (FORGOTTEN, 0, 1)


def test_a_host_may_swap_a_rematch_until_a_turn_and_a_seat_until_the_opening_roll():
    def who_may_swap(game):
        return [author for author in ("host", 1) if can_be_swapped(game, Caller(author))]

    def second_game(*rolls):
        return stored_game(players=TWO, rolls=list(rolls), stored={"id": "rematch"})

    assert who_may_swap(stored_game()) == []
    assert who_may_swap(second_game()) == ["host", 1]
    assert who_may_swap(second_game(1)) == ["host"]
    played = second_game(1, 2)
    assert who_may_swap(played) == []
    opening, turn = played.position.throws
    by_computer = replace(played.position, throws=(opening, turn._replace(source="computer")))
    assert who_may_swap(played._replace(position=by_computer)) == ["host"]
