import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from onedie import formats
from onedie.errors import UnreadableRolls
from onedie.formats import MAX_BYTES
from onedie.formats.decoding import decode
from tests.support.api import cut_to, ok, refused
from tests.support.reading import outcome, read

SAMPLES = Path(__file__).with_name("samples")
ANSWERS = json.loads((SAMPLES / "answers.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", ANSWERS)
def test_each_sample_gives_its_answer(sqlite_api, name):
    content, answer = (SAMPLES / name).read_bytes(), ANSWERS[name]
    response = sqlite_api.post(
        "/v1/rolls/parse", content=content, headers={"Content-Type": "application/json"}
    )
    if "rolls" in answer:
        assert cut_to(answer, ok(response)) == answer and ok(response)["play"] is None
    else:
        assert refused(response, 422, answer["code"])["line"] == answer["line"]


@pytest.mark.parametrize("name", ANSWERS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_sample_saved_again_reads_the_same(name, encoding, line_end):
    content = (SAMPLES / name).read_bytes()
    saved_as = {"excel-ansi.csv": "cp1252", "excel-unicode.txt": "utf-16"}.get(name, "utf-8-sig")
    text = line_end.join(content.decode(saved_as).splitlines())
    assert outcome(text.encode(encoding)) == outcome(content)


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*"123456⚀⚁⚂⚃⚄⚅ \n,→🎲３", "Åse", "høyere"]), min_size=1).map("".join),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]),
)
def test_a_short_text_is_decoded_as_it_was_saved(text, encoding):
    content = text.encode(encoding, "replace")
    assert decode(content)[0] == content.decode(encoding)


@pytest.mark.parametrize(
    "text",
    [
        *("352", "3-5-2", "3 - 5 - 2", "3/5/2", "3.5.2", "3. 5. 2.", "3;5;2", "3\t5\t2", "3|5|2"),
        *("[3, 5, 2]", "(3)(5)(2)", '["3","5","2"]', "[\n 3,\n 5,\n 2\n]", "3, 5 and 2", "3→5→2"),
        *("３５２", "３、５、２", "⚂ 5 ⚁", "⚂️⚄️⚁️", "3️⃣5️⃣2️⃣", "3\xa05\u200b 2", "3.0 5.0 2.0"),
        *("3,0\n5,0\n2,0", "3.0,5.0,2.0", "- 3\n- 5\n- 2", "* 3\n* 5\n* 2", "3,,\n5,,\n,,\n2,,"),
        *("1) 3\n2) 5\n3) 2", "1: 3\n2: 5\n3: 2", "0. 3\n1. 5\n2. 2", "1 - 3\n2 - 5\n3 - 2"),
        *("1. 3  2. 5  3. 2", "Roll 1: 3\nRoll 2: 5\nRoll 3: 2", "9. 3\n10. 5\n11. 2"),
        *("3 5 # and not 6\n2", "Rolls: 3 5 2", "Kast\n3\n5\n2", "Value,3,5,2", "Game 4\n---\n352"),
        *("2026-12-24\n3 5 2", "Friday 19:35\nSpill 2\n3 5 2", "5 June 2026\n352", "🎲\n352"),
        *("Dice, Friday\n3, 5, 2", "Red die\n1. 3\n2. 5\n3. 2", "Runs (game 10)\n3 5 2"),
        *("sep=;\nnr;terning\n1;3\n2;5\n3;2", "sep=|\na|Value\nx|3\ny|5\nz|2", "sep=,\n3,5,2"),
        'Name,"Roll (1-6)",Note\n"Bo, Jr",3,"two\nlines"\nAl,5\n,,\nCy,"2,0",""""',
        "Dice;;\nPlayers;2;\n#;Roll;Die\n1;3;red\n2;5;red\n# a note\n3;2;red",
        ",VALUE\n0,3.0\n1,5.0\n,VALUE\n2,'2",
        "a,Value\n#REF!,3.00E+00\nb,5e0\nc,2",
        "Number,Roll\n1,3\n2,5\n3,2",
        *("[1] 3 5 2", " [1] 3 5\n [3] 2", "[1,] 3\n[2,] 5\n[3,] 2", "c(3, 5, 2)", "[3] [5] [2]"),
        *("array([3, 5, 2])", "[np.int64(3), np.int64(5), np.int64(2)]", "[3. 5. 2.]"),
        *("3.000e+00\n5.000e+00\n2.000e+00", "3.0e+00,5.0e+00,2.0e+00", "0\n3\n5\n2"),
        *('"","x"\n"1",3\n"2",5\n"3",2', ",0\n0,3\n1,5\n2,2", "0  3\n1  5\n2  2\ndtype: int64"),
        *("   roll\n0  3\n1  5\n2  2", "Nr;Augen\n1;3\n2;5\n3;2", "no value\n1 3\n2 5\n3 2"),
        *(
            "| no | value |\n|:-:|---|\n| 1 | 3 |\n| 2 | 5 |\n| 3 | 2 |",
            "| die |\n|-|\n|3|\n|5|\n|2|",
        ),
        *("Runs with 2 players\n3 5 2", "Friday 5 June\n3 5 2", "Åse's 2nd try with a d6\n3 5 2"),
        " player , value \n a , 3 \n b , 5 \n#1,2",
    ],
)
def test_ways_to_write_three_five_two(text):
    assert read(text) == "3 5 2"


@pytest.mark.parametrize(
    "text",
    [
        *("4 h6 l2", "4 6H 2L", "4h6l2", "4 h 6 l 2", "4 6 h 2 l", "4, higher, 6, lower, 2"),
        *("4, 6 høyere, 2 LAVERE", "4\nHØYERE 6\n2 lav", "4 6 (higher) 2 (lower)", "4 ↑6 ↓2"),
        *("4\nhigher\n6\nlower\n2", "1. 4\n2. h 6\n3. 2 l", "4 hoyere 6 l 2"),
        "Gjetning;Kast\n-;4\nHøyere;6\nl;2".encode("cp1252"),
        "player,roll\na,4\nb,h6\na,2 lower",
    ],
)
def test_ways_to_write_guesses(text):
    assert read(text) == "4 h6 l2"


def test_a_counter_past_six_cannot_be_rolls():
    assert read("\n".join(f"{n}\t3" for n in range(1, 8))) == "3 3 3 3 3 3 3"


def test_lines_of_equal_length_are_not_always_a_table():
    assert read("Game 3\n3 5\n2 6") == read("[3,5]\n[2,6]") == "3 5 2 6"
    assert read("1 5 2 6\n2 4 4 1") == "1 5 2 6 2 4 4 1"
    assert read("3-5\n2-6\n4") == read("Åse vs Bo\n3 5 2 6 4") == "3 5 2 6 4"
    assert read("Rolls\n---\n3\n5\n2") == read("Rolls from Friday\n3 5\n2") == "3 5 2"
    assert read("Red die\n3 5\n2") == "3 5 2"
    assert read("Red die\n352 644\n412 111") == "3 5 2 6 4 4 4 1 2 1 1 1"


def test_a_counter_and_rolls_under_headings_in_any_language():
    rows = (f"{n};{face};Ana" for n, face in enumerate("3526441", 1))
    assert read("\n".join(["tirada;cara;jugadora", *rows])) == "3 5 2 6 4 4 1"


def test_lists_that_wrap_are_no_totals():
    assert read("3 5 2\n6 4\n4 1 2") == "3 5 2 6 4 4 1 2"
    assert read("4\n3 5\n2 1\n6 4") == "4 3 5 2 1 6 4"
    assert read("3 1 4 1 5\n2 4 6 5 3\n5 6") == "3 1 4 1 5 2 4 6 5 3 5 6"
    assert read("2 1 1\n3 2 2\n5 3 3\n6 4 4") == "2 1 1 3 2 2 5 3 3 6 4 4"
    assert read("3 - 5 - 2\n6 - 4") == "3 5 2 6 4"
    assert read("3 5\n2 1\n6") == "3 5 2 1 6"


def test_what_was_passed_over_is_listed():
    listed = formats.read(b"Game 3\n3 5 # and a 6\n2")
    assert listed.other_lines == [(1, "Game 3"), (2, "# and a 6")]
    assert formats.read(b"No,Player,Value\n1,Bo,3").other_columns == ["No"]


def test_groups_may_leave_one_over():
    assert read("35264 41235 2") == "3 5 2 6 4 4 1 2 3 5 2"


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("", 1, "no_rolls"),
        ("# 3 5 2", 1, "no_rolls"),
        ("3\n0", 2, "not_a_face"),
        ("3\n#N/A\n2", 2, "not_a_face"),
        ("value,guess\n#DIV/0!,\n4,", 2, "not_a_face"),
        ("3,4,0,2", 1, "not_a_face"),
        ("3 -5 2", 1, "not_a_face"),
        ("3 4.5 2", 1, "decimal"),
        ("3\n4,5\n2", 2, "decimal"),
        ("3\n5\n12\n6", 3, "missing_space"),
        ("11 12", 1, "missing_space"),
        ("3 ? 2", 1, "unknown_word"),
        ("3 ² 2", 1, "unknown_word"),
        ("3 x 2\n4 4", 1, "unknown_word"),
        ("Åse: 3 5 2\n4 4 1", 1, "unknown_word"),
        ("hgher 6\n4", 1, "unknown_word"),
        ("3 5\nGame 2\n4 4", 2, "unknown_word"),
        ("3,,2", 1, "empty_item"),
        ("1. 3\n3. 5", 2, "numbering"),
        ("1. 3\n5", 2, "numbering"),
        ("3. 5", 1, "numbering"),
        ("1. 3\n2.\n3. 4", 2, "no_roll"),
        ("1,3\n2,5\n3,2", 1, "counter_or_rolls"),
        ("3,5\n2,6", 1, "no_heading"),
        ("3\t5\t1\n2\t6\t1", 1, "no_heading"),
        ("Åse Bo\n3 5\n2 6", 1, "no_heading"),
        ("My rolls\n3 5\n2 6", 1, "no_heading"),
        ("Roll,Åse\n1,5\n2,6", 1, "no_heading"),
        ("Rolls,,\n3,5,2\n6,4,4", 1, "no_heading"),
        ("Die,Value\n3,5\n2,6", 1, "two_roll_columns"),
        ("Roll,Result\n3,1\n2,1", 1, "two_roll_columns"),
        ("3 5\nvalue,guess\n4,", 1, "above_headings"),
        ("Dad;4\nPlayer;Value\nBo;3", 1, "above_headings"),
        ("value,guess\n", 1, "no_rolls"),
        ("Face,Count\n1,4\n2,3\n3,6\n4,1\n5,2\n6,4", 1, "tally"),
        ("value,count\n4,21\n6,15\n1,9", 1, "tally"),
        ("cara;veces\n1;4\n2;3\n3;6\n4;1\n5;2\n6;4", 1, "tally"),
        ("Die,Observed\n1,14\n2,8\n3,9\n4,7\n5,11\n6,10", 1, "tally"),
        ("1: 4\n2: 3\n3: 6\n4: 1\n5: 2\n6: 4", 1, "tally"),
        ("1. 14\n2. 23\n3. 16\n4. 21\n5. 12\n6. 14", 1, "tally"),
        ("1 2 3 4 5 6\n4 3 6 1 2 4", 1, "tally"),
        ("1 2 3 4 5 6\n14 8 12 9 7 10", 1, "tally"),
        ("Class 7B\nFace,1,2,3,4,5,6,Total\nCount,4,3,6,1,2,4,20", 2, "tally"),
        ("⚀\t⚁\t⚂\t⚃\t⚄\t⚅\n14\t8\t12\t9\t7\t10", 1, "tally"),
        ("1s;2s;3s;4s;5s;6s\n4;3;6;1;2;4", 1, "tally"),
        ("Value,1,2,3,4,5,6\nCount,14,8,12,9,7,10", 1, "tally"),
        ("Ones Twos Threes Fours Fives Sixes\n4 3 6 1 2 4", 1, "tally"),
        ("1=4, 2=3, 3=6, 4=1, 5=2, 6=4", 1, "tally"),
        ("Åse Bo\n3\n3 5\n2 6", 1, "no_heading"),
        ("Sum\n4\n6\n5", 1, "sums"),
        ("Totals\nAl 4\nBo 6", 1, "sums"),
        ("21\n34\n16", 1, "sums"),
        ("13 15 12 16", 1, "missing_space"),
        ("Roll,Sum\n1,7\n2,9\n3,4", 1, "no_heading"),
        ("4\n4 1\n2\n2 2", 2, "totals"),
        ("4\n4 1\n2 1\n2 2", 2, "totals"),
        ("2\n3\n1 (3)\n6", 3, "totals"),
        ("1 3 5\n2 6 4 4\n3 1 2", 1, "counter_or_rolls"),
        ("2 3\n3 5\n4 2\n6 1", 1, "counter_or_rolls"),
        ("[1] 3 5\n[4] 2", 2, "numbering"),
        ("Åse 4 (opening)\n3 5 2", 1, "unknown_word"),
        ("Began with 4 and went on\n3 5 2", 1, "unknown_word"),
        ("Roll 1;Roll 2\n4;1\n2;2", 1, "no_heading"),
        ("Dice1 Dice2 Total\n3 1 4\n2 1 3", 1, "no_heading"),
        ("Round,Åse,Bo\n1,3,5\n2,2,6", 1, "two_roll_columns"),
        ("player,value\nBo,3\nBo,4,5", 3, "too_many_cells"),
        ('value,note\n3,"open\n4,\n5,', 2, "broken_quotes"),
        ("player,value\nBo,3\n# Al,4", 3, "comment_or_row"),
        ("player;value\nBo;4,5", 2, "not_a_face"),
        ("value,guess\n3,\n4,maybe", 3, "not_a_guess"),
        ("4 6 h 2", 1, "guess_between"),
        ("4 h6 l", 1, "stray_guess"),
        ('{"variant": "runs", "rolls": [7]}', 1, "json"),
        (b"PK\x03\x04 3 5", 1, "workbook"),
        (b"\xd0\xcf\x11\xe0 3 5", 1, "old_workbook"),
        ("Åse;Kast\nBo;3".encode("mac_roman"), 1, "binary"),
        *((f"{date}\n3 5 2", 1, "short_date") for date in ("5/6", "5-6", "5.6.", "5/6/25", "5/6:")),
        *((f"{date}\n3 5 2", 1, "short_date") for date in ("1/2/3", "1.2.3")),
        ("3 4 (1) 3 (2) 5 2 (3)", 1, "totals"),
        ("3 5 2".encode("utf-16-be"), 1, "binary"),
        ("5-6\n3-5-2-6", 1, "short_date"),
        ("5–6\n3 5 2 6", 1, "short_date"),
        *((f"{name} Bo\n3 5\n2 6\n4", 1, "no_heading") for name in ("Anne-Marie", "D'Arcy")),
        ("3\n5\n2\nResult: 3", 4, "footer_or_row"),
        *((f"{t}\n3 5\n2 6", 1, "no_heading") for t in ("Åse gegen Bo", "Åse vs Bo, round 2")),
        ("12/12\n352 644", 1, "short_date"),
        ("3 5 2\n6/6\n1 2 4", 2, "short_date"),
        *((f"Åse {vs} Bo\n3 5\n2 6\n4", 1, "no_heading") for vs in ("vs", "vs.", "mot", "&", "")),
        ("Åse Li, Bo and Cy\n24.12.2026\n1. 3 5 1\n2. 2 6 1", 1, "no_heading"),
        ("Face 1: 4\nFace 2: 3\nFace 3: 6\nFace 4: 1\nFace 5: 2\nFace 6: 4", 1, "tally"),
        (b"%PDF-1.4\n3 5", 1, "document"),
        (b"\xff\xd8\xff\xe0", 1, "photo"),
        (b"3 5 2 6 4\n\x1b[2J", 2, "binary"),
        pytest.param(b"1" * (MAX_BYTES + 1), 1, "too_large", id="too large"),
    ],
)
def test_what_is_doubtful_is_refused_with_its_line(content, line, cause):
    assert outcome(content) == (line, cause)


PIECES = [
    *'0123467 \t\n\r,;.:-)("#hl?⚂\0',
    "value",
    "Roll",
    "guess",
    "sep=",
    "Game",
    "1. ",
    *("Total", "19:04", "[", "]", '{"a":', "}", "Åse vs Bo", "No,Player,Guess,Value,Total: a"),
    "\ufeff",
]


@settings(max_examples=1500)
@given(
    st.binary() | st.lists(st.sampled_from(PIECES), max_size=30).map("".join),
    st.sampled_from([None, None, "1", "2", "value"]),
)
def test_any_bytes_give_rolls_or_a_line_and_a_cause(content, column):
    try:
        rolls = read(content, column).split()
    except UnreadableRolls as error:
        assert 1 <= error.line <= len(content) + 1
        assert error.detail.isprintable()
    else:
        assert all(roll.lstrip("hl") in list("123456") for roll in rolls)
