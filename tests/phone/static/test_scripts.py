"""The pages' modules under Node.js: their rules against the server's, and phones on bad Wi-Fi."""

import json
import random
import subprocess
from datetime import UTC, datetime

import pytest
from msgspec import to_builtins

from onedie.phone.api.state import game_state
from onedie.rules import VARIANTS
from onedie.storage import StoredGame
from onedie.wording import LANGUAGES, explainer, texts
from tests.support.needs import program
from tests.support.node import FOLDER, node
from tests.support.plays import RULE_SETS, random_position


@pytest.mark.parametrize(("variant", "house_rules"), RULE_SETS, ids=str)
def test_the_scripts_rules_are_the_servers(variant, house_rules):
    """1,700 plays for each of twelve rule sets, in both languages."""
    dice, now = random.Random(f"{variant} {house_rules}"), datetime.now(UTC)
    positions = [random_position(dice, variant, house_rules) for _ in range(1700)]
    states = [game_state(StoredGame("", "", position, [], now, now)) for position in positions]
    lines = [[texts(language, "rules") for language in LANGUAGES], *states]
    traits, *sheets = node("score.js", given="\n".join(map(json.dumps, lines)))

    assert traits == [
        [name, v.needs_guess, v.needs_targets, v.crosses_off, next(iter(v.own_house_rules), None)]
        for name, v in VARIANTS.items()
    ]
    for position, state, theirs in zip(positions, states, sheets, strict=True):
        ours, norwegian = (to_builtins(position.sheet(explainer(each))) for each in LANGUAGES)
        for row, other in zip(ours["rolls"], norwegian["rolls"], strict=True):
            row["explanation"] = [row["explanation"], other["explanation"]]
        fields = {name: ours[name] for name in ("rolls", "players", "next", "winners")}
        assert theirs == fields | {"check": state["check"]}


@pytest.mark.slow
@pytest.mark.parametrize(("first", "count"), [(0, 250), (250, 250), (500, 250), (750, 250)])
def test_phones_on_bad_wifi_end_with_each_real_throw_and_game_once(sqlite_server, first, count):
    (tally,) = node("simulate.js", sqlite_server.url, first, count)
    people = [f"players who {habit}" for habit in ("log", "only look", "only guess")]
    tables = ["people who sit out", "orderly tables", "computer turns", "ties", "turns checked"]
    network = ["requests lost", "replies lost", "429", "503", "sleeps", "clock jumps", "outages"]
    troubles = ["flat batteries", "turns of a flat phone", "revoked links", "handovers"]
    taps = ["throws logged twice", "taps not logged", "guesses on another phone", "double undos"]
    answers = ["log my rolls here", "log them here", "log everyone here", "repeats undone"]
    edits = ["equal faces in turn", "slips undone", "notes taken as new", "answer: add"]
    rematches = ["guests' rematches", "guests' rematches with no answer", "several games offline"]
    questions = ["conflicts in earlier games", "questions about another game"]
    seats = ["people who are put back", "seats that go to someone else"]
    choices = ["wait", "stop_other", "separate", "add_as_next", "drop_all", "replace", "drop"]
    evenings = rematches + questions + seats + [f"evening's answer: {name}" for name in choices]
    cases = people + tables + network + troubles + taps + answers + edits + evenings
    assert [what for what in cases if what not in tally] == []


@pytest.mark.parametrize("path", sorted(FOLDER.rglob("*.test.js")), ids=lambda path: path.name)
def test_the_scripts_unit_tests_pass(path):
    done = subprocess.run([program("Node.js", "node"), "--test", path], capture_output=True)
    assert done.returncode == 0, done.stdout.decode()
