"""The pages' modules under Node.js: their rules against the server's, and phones on bad Wi-Fi."""

import json
import random
import subprocess
from datetime import UTC, datetime
from pathlib import Path

import pytest
from msgspec import to_builtins

from onedie.phone.script.state import game_state
from onedie.rules import VARIANTS, Play, Position, Throw, check
from onedie.storage import StoredGame
from onedie.wording import LANGUAGES, explainer, texts
from tests.support.needs import program
from tests.support.plays import RULE_SETS, settings_of


def node(script, *arguments, given=""):
    command = [program("Node.js", "node"), Path(__file__).with_name(script), *map(str, arguments)]
    done = subprocess.run(command, input=given, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def random_position(dice, variant, house_rules):
    seats = dice.randint(1, 4)
    rules = {"rolls_per_player": dice.choice([2, 2, 3, 10]), "first_seat": dice.randrange(seats)}
    settings = settings_of(variant, seats, **rules, **house_rules)
    if "targets" in settings:
        settings["targets"] = dice.sample(range(2, 13), seats)
    setup = check(Play(**settings)).setup
    guesses = ["higher", "lower"] if setup.rules.needs_guess else [None]
    faces = dice.choice([range(1, 7)] * 4 + [[3, 4], [2] * 9 + [5]])
    count = dice.randint(0, setup.column_length + 3)
    throws = [Throw(dice.choice(faces), dice.choice(guesses)) for _ in range(count)]
    steps = zip(throws, setup.walk(throws), strict=False)
    position = Position(setup, tuple(throw._replace(guess=step.guess) for throw, step in steps))
    is_open = position.next and position.next.needs_guess and dice.random() < 0.5
    return Position(setup, position.throws, dice.choice(guesses)) if is_open else position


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


@pytest.mark.parametrize(
    ("first", "count"), [(0, 50), pytest.param(50, 950, marks=pytest.mark.slow)]
)
def test_phones_on_bad_wifi_end_with_each_real_throw_once(sqlite_server, first, count):
    (tally,) = node("simulate.js", sqlite_server.url, first, count)
    troubles = ["requests lost", "replies lost", "429", "503", "throws logged twice", "handovers"]
    answers = ["double undos", "slips undone", "notes taken as new", "answer: add"]
    assert all(tally.get(what, 0) >= 10 for what in troubles + answers), tally
