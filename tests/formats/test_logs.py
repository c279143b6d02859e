import pytest

from onedie import formats
from tests.support.reading import lines, outcome, read

EIGHT = "3 5 2 6 4 4 1 2"
SHAPES = [
    *("You got a {v}!", "Roll #{n}: {v}", "#{n}: {v}", "Toss {n} = {v}", "Throw 4{n}: it was {v}"),
    *("{p} rolled a {v}", "Player {s}: {v}", "{n},{p},{v}", "{n} | {p} | {v}", "{n}) {p} {v}"),
    *("19:0{n} {p} {v}", "19:0{n},{v}", "12:31:1{n} {v}", "19:04:0{n}.512 -> {v}", "{n}203 {v}"),
    *("2026-12-24 19:01:0{n},123 - INFO - rolled {v}", "12/24/2026 7:0{n} PM;{v}", "🎲 {v}"),
    *("Dec  5 19:04:0{n} pi dice[812]: result={v}", '{{"n": {n}, "value": {v}}}', "1d6 = {v}"),
    *("roll={v} total={t}", "Rolling a 6-sided die: {v}", "Würfel: {v}", "Dice: [{v}]"),
    *("Round {n}: {p} rolled {v}, score {t}", "It shows {v}.\nRoll again? (y/n) y"),
    *("die={v} player={p}", "ts={n}203 die={v} player={p}", "{n},{v},70", "{n} {v} 0.52"),
    "\x1b[32m19:0{n}\x1b[0m rolled \x1b[1;34m{v}\x1b[m",
]


@pytest.mark.parametrize("shape", SHAPES)
def test_lines_of_one_shape_are_a_table(shape):
    assert read(lines(shape)) == EIGHT


@pytest.mark.parametrize("count", [2, 3, 4])
@pytest.mark.parametrize(
    "shape",
    [
        *("[2026-12-24T19:0{n}:21.004Z] Toss {n}: {v}", "#{n}: {v}", "{n}) Bo - {v}"),
        *("Dec  5 19:04:0{n} pi dice[812]: result={v}", "{n}: {v} at 19:0{n}"),
    ],
)
def test_a_short_log_is_read_as_a_long_one_is(shape, count):
    assert read(lines(shape, (3, 5, 2, 6)[:count])) == EIGHT[: 2 * count - 1]


@pytest.mark.parametrize("shape", ["You rolled {v}", "Roll {n}: {v}", "19:0{n} -> {v}"])
@pytest.mark.parametrize("above", ["Dice v2.1", "Rolling 5 times:", "== 2026-12-24 19:00 =="])
@pytest.mark.parametrize("below", ["Total: 27", "Average: 3\nMax: 6", "Bye!", "The total is 27"])
def test_what_frames_a_log_is_passed_over_and_listed(shape, above, below):
    reading = formats.read(f"{above}\n{lines(shape)}{below}")
    assert [roll.value for roll in reading.rolls] == list(map(int, EIGHT.split()))
    assert [line.text for line in reading.other_lines] == [above, *below.splitlines()]


@pytest.mark.parametrize(
    "text",
    [
        "got 3, 5, 2, 6 | sum 16\ngot 4, 4, 1, 2 | sum 11",
        "Round 1: [3, 5, 2]\nRound 2: (6, 4, 4, 1, 2)",
        "19:01 Results: 3 5 2 6\n19:02 Results: 4 4 1 2",
        "[2026-12-24T19:01:41Z] Pips: 3, 5, 2, 6\n[2026-12-24T19:03:14Z] Pips: 4, 4, 1, 2",
        "The rolls were [3 5 2 6 4 4 1 2]",
        '{"log": {"thrown": [3, "5", 2.0, 6, 4, 4, 1, 2]}, "sides": 6, "who": ["a"]}',
        '{"thrown": [3, 5, 2, 6, 4, 4, 1, 2], "counts": [1, 2, 1, 2, 1, 1]}',
        "[" + lines('{{"seat": {s}, "result": {v}}},')[:-2] + "]",
        "time,x\n" + lines("19:0{n},{v}"),
    ],
)
def test_lists_of_rolls_and_json(text):
    assert read(text) == EIGHT


def test_a_log_keeps_its_guesses():
    assert read("19:01 -> 4\n19:02 -> higher 6\n19:03 -> l2") == "4 h6 l2"
    assert read('[{"value": 4}, {"value": 6, "guess": "higher"}]') == "4 h6"


SIX = (3, 2, 4, 1, 5, 2)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (lines("{n} was rolled {v} times", SIX), 1, "tally"),
        (lines("Side {n} -> {v}", SIX), 1, "tally"),
        ("".join(f"{n} seen: {v}\n" for n, v in zip("ABCDEF", SIX, strict=True)), 1, "tally"),
        ("Åse: 3 5 2\nBo: 4 4 1", 1, "grouped"),
        ("Player 1 got [3, 5]\nPlayer 2 got [4, 1]", 1, "grouped"),
        (lines("Red {v} Blue {s}"), 1, "no_heading"),
        ("Red 1, blue 5\nRed 2, blue 3", 1, "no_heading"),
        ("Team 1: [3, 5]\nTeam 2: [6, 1]", 1, "grouped"),
        (lines("{p} got {v} points"), 1, "no_heading"),
        (lines("2d6: {v}"), 1, "no_heading"),
        ("How many? 4\n" + lines("You rolled {v}"), 1, "other_shape"),
        (lines("You rolled {v}") + "Then came a six", 9, "other_shape"),
        (lines("19:0{n} -> {v}") + "19:09 ->\n19:10 -> 3", 9, "other_shape"),
        (lines("You rolled {v}") + "You rolled 7", 9, "not_a_face"),
        (
            lines("Throw {n} gave {v}", [3, 5] * 40).replace("Throw 70 gave 5\n", ""),
            70,
            "numbering",
        ),
        (lines("Throw {n} gave {v}, a lower guess"), 1, "stray_guess"),
        ('{"dice": [1, 2], "thrown": [3, 5, 2]}', 1, "no_heading"),
        ('{"rolls": [[3, 5], [2, 6]]}', 1, "json"),
        ('{"1": 3, "2": 5}', 1, "json"),
        ('{"rolls": [3, null, 2]}', 1, "not_a_face"),
    ],
)
def test_a_doubtful_log_is_refused(text, line, cause):
    assert outcome(text) == (line, cause)
