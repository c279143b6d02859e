import json

import pytest

from onedie import local
from onedie.odds.fairness import p_value, verdict
from tests.support.servers import onedie


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_line_is_a_game(tmp_path, encoding):
    path = tmp_path / "games.txt"
    path.write_bytes("# Two games\r\n2 3 1\r\n\r\n⚃,4,5,,\r\n,,,\r\n".encode(encoding))
    done = onedie("score", "runs", "--lines", "--json", "--file", path)
    sheets = [json.loads(line) for line in done.stdout.splitlines()]
    assert (done.returncode, [[r["value"] for r in s["rolls"]] for s in sheets]) == (
        0,
        [[2, 3, 1], [4, 4, 5]],
    )
    assert (
        sheets[0]["players"][0]["score"]
        == local.score(variant="runs", rolls=[2, 3, 1]).players[0].score
    )


def test_bad_lines_are_named_and_the_rest_are_scored():
    lines = ["1 1", "1 7", "1 " * 11, "1 " * 200_000, "2 2 2"]
    done = onedie("score", "match", "--lines", given="\n".join(lines).encode())
    assert done.stdout == "Line 1: Player 1 1 (unfinished)\nLine 5: Player 1 2 (unfinished)\n"
    named = [line.split(":")[1] for line in done.stderr.splitlines()[:3]]
    assert (done.returncode, named) == (2, [" Line 2", " Line 3", " Line 4"])


def test_the_file_has_no_limit_on_its_size():
    done = onedie(
        "score", "match", "--lines", given=b"1 1 2 2 3 3 4 4 5 5%b\n" % (b" " * 1000) * 400
    )
    assert (done.returncode, done.stdout.count("Player 1 5\n")) == (0, 400)


def test_a_long_log_gets_its_faces_counted_and_judged():
    log = b"1 2 3 4 5 6 " * 5 + b"6 " * 12
    found = json.loads(onedie("score", "match", "--split", "--json", given=log).stdout)
    assert found["die"] == {"faces": [5, 5, 5, 5, 5, 17], "p_value": p_value([5, 5, 5, 5, 5, 17])}
    assert "one fair die in twenty" in onedie("score", "match", "--split", given=log).stdout


@pytest.mark.parametrize(
    ("faces", "chance", "word"),
    [
        ([5, 5, 5, 5, 5, 4], None, "too_few"),
        ([5] * 6, 1, "fair"),
        # The statistics are 10, 13.4 and 150. The chances are from a table of chi-square.
        ([5, 15, 5, 15, 10, 10], pytest.approx(0.07524, abs=1e-5), "fair"),
        ([5, 8, 9, 8, 10, 20], pytest.approx(0.01991, abs=1e-5), "suspicious"),
        ([30, 0, 0, 0, 0, 0], pytest.approx(0, abs=1e-20), "unfair"),
    ],
)
def test_the_verdict(faces, chance, word):
    assert (p_value(faces), verdict(faces)) == (chance, word)
