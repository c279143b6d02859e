"""The JavaScript module: against the API, and installed as its users would."""

import gzip
import json
import random
import subprocess
from pathlib import Path

import pytest

from onedie import __version__
from tests.support.needs import ROOT, program, require
from tests.support.node import node
from tests.support.plays import RULE_SETS, random_position

PACKAGE = ROOT / "sdk/js"
ODD_VALUES = [
    *(None, True, 0, -1, 1, 3, 7, 13, 101, 2.5, "4", "", " ", "higher", "all", "own_roll", "runs"),
    *("åse", "x" * 41, "a\n", "a\nb", "\u2800", "\ud83c", [], [7], [7, 7], [1] * 5, [1] * 1001),
    *({}, {"value": 3}, {"value": 3, "guess": "lower"}, {"guess": "lower"}, {"valeu": 3}),
]
ODD_NAMES = [
    "varient",
    "Variant",
    "val",
    "a/b~",
    "index",
    "kind",
    "guess",
    "targets",
    "standing_guess",
]


def places_in(value):
    inner = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value)
        if isinstance(value, list)
        else ()
    )
    for key, each in inner:
        yield value, key
        yield from places_in(each)


def random_play(dice):
    """Half are legal, and the others have one to three things changed."""
    position = random_position(dice, *dice.choice(RULE_SETS))
    play = position.as_play()
    forms = dice.choice([play["rolls"], position.sheet().model_dump()["rolls"][:12]])
    play["rolls"] = [
        roll if roll["guess"] or dice.random() < 0.3 else roll["value"] for roll in forms
    ]
    for _ in range(dice.choice([0, 0, 0, 1, 1, 3])):
        places = list(places_in(play))
        within, key = dice.choice(places if dice.random() < 0.6 else [(play, key) for key in play])
        odd, how = json.loads(json.dumps(dice.choice(ODD_VALUES))), dice.randrange(4)
        if how == 0:
            del within[key]
        elif how == 1 and isinstance(within, dict):
            within[dice.choice(ODD_NAMES)] = within.pop(key) if dice.random() < 0.5 else odd
        elif how == 1:
            within.append(within[key])
        else:
            within[key] = odd
    return play


@pytest.mark.parametrize(
    ("language", "count"), [("en", 2000), pytest.param("nb", 18_000, marks=pytest.mark.slow)]
)
def test_it_gives_what_the_api_gives(sqlite_api, language, count):
    dice = random.Random(language)
    plays = [random_play(dice) for _ in range(count)]
    script = Path(__file__).with_name("score_lines.js")
    found = node(script, language, given="\n".join(map(json.dumps, plays)))
    assert 0.25 < sum(isinstance(each, list) for each in found) / count < 0.6
    for play, theirs in zip(plays, found, strict=True):
        reply = sqlite_api.call("POST", "/score", play, headers={"Accept-Language": language})
        ours = reply.json()
        assert theirs == (
            ours if reply.is_success else [ours["code"], ours["errors"][0]["pointer"]]
        ), play


def test_it_is_small_alone_and_of_this_version():
    about = json.loads((PACKAGE / "package.json").read_text())
    assert about["version"] == __version__ and "dependencies" not in about
    assert len(gzip.compress((PACKAGE / "onedie.js").read_bytes())) < 15_000


APP = """import { InputError, score, type Sheet } from "onedie";
const sheet: Sheet = score({ variant: "runs", rolls: [2, 3, 1] }, { language: "nb" });
try {
  // @ts-expect-error
  score({ variant: "rnus", rolls: sheet.rolls, house_rules: sheet.house_rules });
} catch (error) {
  if (error instanceof InputError) console.log(sheet.players[0].score, error.pointer);
}
score({ variant: "runs", rolls: sheet.rolls, house_rules: sheet.house_rules });
"""


@pytest.mark.slow
@pytest.mark.parametrize("is_packed", [False, True])
def test_it_installs_compiles_under_strict_typescript_and_runs(tmp_path, is_packed):
    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    npm, tsc = program("npm", "npm"), ROOT / "node_modules/.bin/tsc"
    require(tsc.exists(), "TypeScript, from npm install,")
    (tmp_path / "package.json").write_text('{"type": "module"}')
    (tmp_path / "app.ts").write_text(APP)
    source = f"./{run(npm, 'pack', '--silent', PACKAGE)}" if is_packed else PACKAGE
    run(npm, "install", "--offline", "--no-audit", source)
    run(tsc, "--strict", "--module", "nodenext", "app.ts")
    assert run(program("Node.js", "node"), "app.js") == "3 /variant"
