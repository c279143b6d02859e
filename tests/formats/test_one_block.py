"""The rolls are one block with one pattern, and no score or correction is taken for a roll."""

import pytest

from onedie import formats
from tests.support.reading import lines, outcome, read

EIGHT = "3 5 2 6 4 4 1 2"
BLOCKS = [f"{EIGHT}\n", lines("{v}"), lines("{p}: {v}"), "Player,Roll\n" + lines("{p},{v}")]


@pytest.mark.parametrize("block", BLOCKS)
@pytest.mark.parametrize(
    "scores",
    [
        *("Poeng: 3", "Score 4", "3 points", "Åse: 4 points\nBo: 1 point", "Score: Åse 4, Bo 1"),
        *("Final score\nÅse: 1\nBo: 5", "Resultat:\n4 1", "Åse wins 5-4", "Total: Åse 4, Bo 1"),
        *("Player,Score\nÅse,4\nBo,1", "Targets: 5, 6", "Åse's score: 2\nBo's score: 3"),
    ],
)
@pytest.mark.parametrize("between", ["", "\n", "-----\n"])
def test_scores_that_a_word_names_are_passed_over_and_listed(block, between, scores):
    reading = formats.read(block + between + scores)
    assert " ".join(str(roll.value) for roll in reading.rolls) == EIGHT
    assert [line.text for line in reading.other_lines] == scores.splitlines()


@pytest.mark.parametrize("block", BLOCKS)
@pytest.mark.parametrize("title", ["Target 5", "Game 3\nMål: 4", "Target Sum", "Targets: 6, 5, 4"])
def test_a_target_above_the_rolls_is_no_roll(block, title):
    assert read(f"{title}\n{block}") == EIGHT


@pytest.mark.parametrize("score", [" (3 points)", ". Score: 3", " - 3 poeng", " = 4 points"])
def test_a_score_may_follow_the_rolls_on_their_line(score):
    assert read(EIGHT + score) == EIGHT and formats.read(EIGHT + score).other_lines


def test_a_total_under_a_list_is_its_score():
    assert read(f"{EIGHT}\nTotal: 3") == EIGHT


def test_rows_that_mention_points_are_still_rows():
    assert read("Åse: 3, 0 points\nBo: 5, 1 point\nÅse: 2, 0 points") == "3 5 2"
    assert read("Åse: 3\nBo: 5 (1 point)\nÅse: 2 +1\nBo: 6") == "3 5 2 6"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (lines("{p}: {v}") + "Score\nÅse: 2\nBo: 1\nRound 5\nÅse: 5\nBo: 5", 10, "below_a_break"),
        (lines("{p}: {v}") + "Score\nÅse: 2\nBo: 1\n" + lines("{p}: {v}"), 10, "below_a_break"),
        (lines("{p}: {v}") + "Bo: 2 points\n" + lines("{p}: {v}"), 9, "other_shape"),
        (lines("{p} rolled {v}", [3, 5, 2, 6]) + "Åse has 2\nBo has 1", 5, "other_pattern"),
        (lines("{p}: {v}") + "Åse: 2 wins\nBo: 1 win", 9, "other_pattern"),
        ("Åse: 5\nBo: 6\nStart: 3\n" + lines("{p}: {v}"), 3, "other_shape"),
    ],
)
def test_scores_among_the_rows_of_a_log_are_refused(text, line, cause):
    assert outcome(text) == (line, cause)


@pytest.mark.parametrize(
    "opening", ["Start 6", "Opening roll: 6", "Åpningskast;6;", "6 (opening)", "First roll = ⚅"]
)
@pytest.mark.parametrize("block", [*BLOCKS, "35264 412"])
def test_a_labelled_first_line_is_the_opening_roll(opening, block):
    assert read(f"Game 3\n{opening}\n{block}") == f"6 {EIGHT}"


def test_a_bare_first_line_is_the_opening_roll_only_above_names_or_numbered_rolls():
    assert read("6\n" + lines("{p}: {v}")) == f"6 {EIGHT}"
    assert read("6\n" + lines("{n}. {v}")) == f"6 {EIGHT}"
    assert outcome("6\n" + lines("You rolled {v}")) == (1, "other_shape")


def test_the_roll_after_a_labelled_opening_may_have_a_guess():
    assert read("Start: 4\n6 higher 2 lower") == "4 h6 l2"


@pytest.mark.parametrize(
    "text",
    [
        "Round 1\n3 5\nRound 2\n2 6\nRound 3\n4 4\nRound 4\n1 2",
        "3\n-----\nRunde 1:\n5 2 6\n-----\nRunde 2:\n4 4 1 2",
        "3 5\n---\n2 6\n---\n4 4\n---\n1 2",
        "```csv\nNo,Value\n" + lines("{n},{v}") + "```",
        "No,Value\n--------\n" + lines("{n},{v}") + "--------\nSum,27",
        '```json\n{"rolls": [3, 5, 2, 6, 4, 4, 1, 2]}\n```',
    ],
)
def test_round_headings_even_ruling_and_code_fences_change_nothing(text):
    assert read(text) == EIGHT


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("3\n5\n2\n---\n5", 5),
        ("3\n4 3\n6 1\n=====\n2 1", 5),
        (lines("{p}: {v}") + "-----\nÅse: 2\nBo: 1", 10),
        (lines("{p}: {v}") + "In the end\nÅse: 2\nBo: 1", 10),
        ("Player,Roll\n" + lines("{p},{v}") + "---,---\nÅse,2\nBo,1", 11),
        ("Roll 1: 4\nRoll 2: 6\nSo far:\n" + lines("Face {n}: 0.00%", range(5)), 4),
    ],
)
def test_faces_below_a_ruled_line_or_an_unknown_heading_are_refused(text, line):
    assert outcome(text) == (line, "below_a_break")


def test_a_remark_in_a_long_log_cuts_nothing_off():
    log = lines("You rolled {v}")
    assert read(f"{log}Reconnected\n{log}") == f"{EIGHT} {EIGHT}"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        *((f"{EIGHT}{end}", 1) for end in (" - 3", " -> 3", " → 3", ": 3", ", 3", " | 3 1")),
        *((f"{EIGHT}{end}", 1) for end in (" (2 1)", " / 3 / 1", " - 2-1", ". 3", " - 1 2 2 3 4")),
        *((f"{EIGHT}\n{end}", 2) for end in ("5:4", "- 3", "-> 3", "2, 1")),
        ("3, 5, 2, 6, 4 3", 1),
        ("35264412 - 3", 1),
        ("4 6h 2l 1l - 3", 1),
        (f"{EIGHT} - 3\n{EIGHT} - 2", 1),
        ("3-5-2-6-4-4-1-2-5\n2-1", 2),
        ("4\n2\n5\n*6\n6\n1", 4),
        ("4\n*6\n6\n1", 2),
        ("* 4\n* 2\n* 5\n*6", 4),
        ("3 5 2 6 4\n1 2 3 4 5\n6 4 -> 4 3", 3),
        (lines("{p}: {v}") + "Åse: *6", 9),
        (lines("{p}: {v}") + "Åse -> 2\nBo -> 1", 9),
    ],
)
def test_a_face_after_a_new_separator_or_mark_is_refused(text, line):
    assert outcome(text) == (line, "other_pattern")


@pytest.mark.parametrize(
    "text",
    [
        *("3 5, 2 6, 4 4, 1 2", "3-5 2-6 4-4 1-2", "3 | 5 2 6 | 4 4 1 2", "3 5 2 6 - 4 4 1 2"),
        *("3, 5, 2, 6, 4 4, 1, 2", "3, 5, 2, 6, 4, 4, 1 and 2", "35264, 412", "3 5 2, 6 4, 4 1 2"),
        *("[[3, 5, 2, 6, 4, 4], [1, 2]]", "3\n- 5 2 6\n- 4 4 1\n- 2", "3-5-2-6-4-4\n1-2"),
    ],
)
def test_groups_bullets_and_a_forgotten_comma_change_nothing(text):
    assert read(text) == EIGHT


@pytest.mark.parametrize(
    "text",
    [
        *("Three five two six four four one two.", "Tre, fem, to, seks, fire, fire, én og to"),
        *("Three\n5\n2\n6\n4\n4\n1\nTwo", "3 5 two 6 4 4 1 2", "Rolls: three five 2 6 4 4 1 2"),
        *("3 5 2 6 4 4 1\ntwo", "Start: three\nRound one\nfive two six\nfour four one two"),
        *(f"Fire\n{EIGHT}", f"Game one\n{EIGHT}", f"Seven\n{EIGHT}"),
        "three\nfive two six four four one two",
        lines("You rolled {v}").replace("6", "six"),
        lines("{p}: {v}").replace("2", "two").replace("3", "Three"),
        "Player,Roll\n" + lines("{p},{v}").replace("4", "fire"),
        lines("{p} {v}").replace("Bo", "Tre"),
        lines("You rolled {v}\nPress Enter to roll"),
    ],
)
def test_a_word_is_a_face_where_it_fits_the_pattern(text):
    assert read(text) == EIGHT


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("four to six", 1, "unknown_word"),
        ("1 to 6\n3 5 2", 1, "unknown_word"),
        ("one\n3\nfire", 3, "unknown_word"),
        ("four\ntwo\nseven", 3, "not_a_face"),
        ("Åse: 4\nBo: 3\nCy: six", 3, "other_shape"),
    ],
)
def test_a_doubtful_word_is_refused_and_not_dropped(text, line, cause):
    assert outcome(text) == (line, cause)
