import json
import os
import subprocess
import sys

import pytest

from tests.support.api import TWO, ok
from tests.support.servers import ONEDIE, environment, onedie


def printed(*arguments, **options):
    done = onedie(*arguments, **options)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_arguments_a_file_and_standard_input_agree(tmp_path):
    (tmp_path / "rolls.csv").write_text("Nr;Kast\n1;2\n2;3\n3;1\n", encoding="utf-16")
    sheet = printed("score", "runs", 2, 3, 1)
    assert "2 3 1 make a run: 3 points." in sheet and "Score: Player 1 3" in sheet
    assert onedie("score", 10, "--file", tmp_path / "rolls.csv").stdout == sheet
    assert printed("score", "RUNS", given=b"231\r\n") == sheet


@pytest.mark.parametrize("command", ["score", "odds"])
def test_json_is_what_the_api_gives(sqlite_api, command):
    options = "--players Åse,Bo --targets 7,8 --rolls-per-player 3 --first-seat 2"
    words = f"{command} 9 5 3 4 --json {options} --target-scoring own_roll".split()
    house_rules = {"rolls_per_player": 3, "first_seat": 1, "target_scoring": "own_roll"}
    play = {"variant": "target_sum", "players": TWO, "targets": [7, 8], "rolls": [5, 3, 4]}
    expected = ok(sqlite_api.call("POST", f"/{command}", play | {"house_rules": house_rules}))
    assert json.loads(printed(*words)) == expected


def test_split_scores_consecutive_games():
    words = ["score", "match", "111 123 112 44", "--split", "--rolls-per-player", 3]
    found = json.loads(printed(*words, "--json"))
    assert (found["games"], found["mean"], found["left_over"]) == ([[2], [0], [1]], [1], 2)
    lines = [line.split() for line in printed(*words).splitlines()]
    assert ["Mean", "1.00"] in lines and ["Expected", "0.33"] in lines


def test_split_does_not_count_ties():
    words = ["score", 5, "3 h3 5 l5 l1 h2", "--split", "--rolls-per-player", 2, "--json"]
    found = json.loads(printed(*words))
    assert (found["games"], found["left_over"]) == ([[1], [1]], 1)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("score match 11111111111", "--split"),
        ("score rnus 1", "Did you mean runs"),
        ("score runs 1 7", "not a face"),
        ("score 5 1 2", "Roll 2"),
        ("score 9 1", "--targets"),
        ("score runs 1 --players a,A", "--players, number 2"),
        ("score runs 1 --players 5", "at most 4"),
        ("score runs 1 --match all", "--match"),
        ("score runs 1 --first-seat 2", "--first-seat"),
        ("score runs --file /no/such/file", "Cannot read"),
        ("score runs 1 --file x", "not both"),
        ("score runs", "no rolls"),
        ("odds runs 1 --guess lower", "--guess"),
        ("rules 11", "1 to 10"),
    ],
)
def test_an_error_is_one_line_on_standard_error(words, cause):
    done = onedie(*words.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr and len(done.stderr.splitlines()) == 1


def test_a_name_is_not_markup():
    assert "[red]Bo[/x] 0, :smile: 0" in printed("score", 1, 1, "--players", "[red]Bo[/x],:smile:")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_colour_is_only_for_a_terminal():
    command = [*ONEDIE, "score", "runs", "2", "3", "1"]
    colourful = environment() | {"TERM": "xterm", "FORCE_COLOR": "1", "NO_COLOR": ""}
    assert b"\x1b" not in subprocess.run(command, env=colourful, capture_output=True).stdout
    screen, terminal = os.openpty()
    subprocess.run(command, env=colourful, stdout=terminal, check=True)
    assert b"\x1b[32m" in os.read(screen, 10_000)
    os.close(screen)
    os.close(terminal)


def test_rules_and_odds():
    assert printed("rules").count("Score 1") >= 7
    assert "3 + 4 = 7: 1 poeng." in printed("rules", 7, "--language", "nb")
    assert "Best guess: higher" in printed("odds", "long-shot", 4)
    assert "better than 99% of games" in printed("odds", "match", "1" * 10)


@pytest.mark.parametrize(
    ("words", "absent"),
    [
        (["-m", "onedie", "score", "runs", "1"], ["fastapi", "sqlalchemy", "uvicorn", "numpy"]),
        (["-m", "onedie", "--help"], ["fastapi", "sqlalchemy", "uvicorn", "pydantic"]),
        (["-c", "import onedie.app"], ["numpy"]),
    ],
)
def test_what_is_not_needed_is_not_imported(words, absent):
    command = [sys.executable, "-X", "importtime", *words]
    done = subprocess.run(command, env=environment(), capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "onedie.errors" in imported and imported.isdisjoint(absent)
