"""`onedie score` gives each roll to the player whom the file names."""

import json

import pytest

from onedie import formats
from onedie.rules import Play, score
from tests.support.servers import onedie

BO_STARTS = "Player,Roll\nÅse,3\nBo,4\nÅse,5\nBo,2\nÅse,1\n"
LINE_EACH = "Start: 3\nÅse: 4 2\nBo: 5 1\n"


def run(text, *words):
    return onedie("score", *words, "--json", given=text.encode())


def turns(text, *words):
    sheet = json.loads(run(text, "sevens", *words).stdout)
    names = [player["name"] for player in sheet["players"]]
    return ", ".join(f"{names[roll['seat']]} {roll['value']}" for roll in sheet["rolls"][1:])


@pytest.mark.parametrize("words", [(), ("--players", "Åse,Bo"), ("--players", "Bo,Åse")])
def test_the_files_names_are_used_in_whatever_order_they_are_given(words):
    assert turns(BO_STARTS, *words) == "Bo 4, Åse 5, Bo 2, Åse 1"


def test_other_names_are_used_as_they_are_given():
    assert turns(BO_STARTS, "--players", "X,Y", "--first-seat", "2") == "Y 4, X 5, Y 2, X 1"


def test_a_roll_out_of_turn_is_refused_with_its_line():
    for text, words in ((BO_STARTS + "Åse,6", ()), (BO_STARTS, ("--first-seat", "2"))):
        done = run(text, "sevens", *words)
        assert done.returncode == 2 and not done.stdout
        assert f"Line {3 if words else 7}: this roll is by" in done.stderr


def test_a_line_each_is_dealt_out_on_request_and_the_starter_is_told():
    assert "--by-player" in run(LINE_EACH, "sevens").stderr
    assert "assume that Åse did" in run(LINE_EACH, "sevens", "--by-player").stderr
    assert turns(LINE_EACH, "--by-player") == "Åse 4, Bo 5, Åse 2, Bo 1"
    assert turns(LINE_EACH, "--by-player", "--players", "Bo,Åse") == "Bo 5, Åse 4, Bo 1, Åse 2"
    odds = onedie("odds", "sevens", "--by-player", "-f", "-", given=LINE_EACH.encode())
    assert odds.returncode == 0 and "Åse" in odds.stdout


def test_a_missing_opening_roll_is_pointed_out():
    assert "opening roll may be missing" in run(BO_STARTS + "Bo,6", "sevens").stderr
    assert "opening roll" not in run(BO_STARTS, "sevens").stderr


def test_targets_stay_with_their_players():
    def targets(text, *words):
        players = json.loads(run(text, *words).stdout)["players"]
        return {player["name"]: player["target"] for player in players}

    three = "Start 6\nAl 1\nBo 2\nCy 3\nAl 4"
    given = ("target_sum", "--players", "Cy,Bo,Al", "--targets", "5,6,7")
    assert targets(three, *given) == {"Cy": 5, "Bo": 6, "Al": 7}
    assert "in this order: Bo, Åse" in run(BO_STARTS, "target_sum", "--targets", "7,8").stderr
    play = Play(variant="target_sum", players=["Åse", "Bo"], targets=[7, 8], rolls=[3, 4, 4])
    export = formats.sheet_csv(score(play), "en").decode()
    assert targets(export, "--players", "Bo,Åse") == {"Åse": 7, "Bo": 8}


def test_each_game_of_a_long_log_has_its_own_starter():
    log = "Start 3\nÅse 4\nBo 5\nÅse 2\nBo 1\nÅse 3\nBo 4\nÅse 5\nBo 2\nÅse 1"
    found = json.loads(run(log, "sevens", "--split", "--rolls-per-player", "2").stdout)
    assert (found["players"], found["games"]) == (["Åse", "Bo"], [[2, 0], [0, 2]])
