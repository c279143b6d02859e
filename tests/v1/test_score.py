import pytest

from tests.support.api import SCORING_CASES, TWO, cut_to, higher, invalid, lower, ok, refused

CASES = pytest.mark.parametrize("case", SCORING_CASES, ids=lambda case: case["name"])


@CASES
def test_each_case_through_score(sqlite_api, case):
    assert cut_to(case["sheet"], ok(sqlite_api.score(**case["play"]))) == case["sheet"]


@CASES
def test_each_case_roll_by_roll(api, case):
    play = dict(case["play"])
    rolls, standing_guess = play.pop("rolls", []), play.pop("standing_guess", None)
    game = api.game(**play)
    for version, (roll, row) in enumerate(zip(rolls, case["sheet"]["rolls"], strict=True), 1):
        body = roll if isinstance(roll, dict) else {"value": roll}
        result = ok(game.roll(**body, key=game.seats[row["seat"] or 0], seat=row["seat"]), 201)
        assert (cut_to(row, result["roll"]), result["version"]) == (row, version)
    if standing_guess:
        ok(game.guess(standing_guess))
    assert game.get("/score") == ok(api.score(**case["play"]))
    assert cut_to(case["sheet"], game.get()) == case["sheet"]


GUESSING = {"variant": "higher_lower"}
TARGETS = {"variant": "target_sum", "players": TWO}


@pytest.mark.parametrize(
    ("play", "pointer", "cure"),
    [
        *(({"rolls": [1, bad]}, "/rolls/1", "1 to 6") for bad in (0, 7, "4", True, 4.5, None, [])),
        ({"rolls": [{"value": 7}]}, "/rolls/0/value", "1 to 6, not 7"),
        ({"rolls": [{"valeu": 4}]}, "/rolls/0/valeu", 'mean "value"'),
        ({"rolls": [{}]}, "/rolls/0/value", "required"),
        ({"rolls": "1 2"}, "/rolls", "a list"),
        ({"rolls": [1] * 11}, "/rolls/10", "finished after 10"),
        ({"rolls": [1] * 1001}, "/rolls", "at most 1000"),
        ({"rols": None}, "/rols", "variant, players, targets, house_rules, rolls, standing_guess"),
        ({"a/b~": 1}, "/a~1b~0", "Unknown field"),
        ({"variant": "rnus"}, "/variant", '"cross_off", "target_sum" or "runs"'),
        ({"variant": None}, "/variant", "required"),
        ({"players": list("abcde")}, "/players", "at most 4"),
        ({"players": []}, "/players", "at least 1"),
        ({"players": ["a\0"]}, "/players/0", "U+0000"),
        ({"players": ["a\ud800"]}, "/players/0", "surrogate"),
        ({"targets": [7]}, "/targets", "leave them out"),
        (TARGETS, "/targets", "for each player"),
        (TARGETS | {"targets": [7]}, "/targets", "2 in all"),
        (TARGETS | {"targets": [7, 7]}, "/targets/1", "different"),
        (TARGETS | {"targets": [7, 13]}, "/targets/1", "2 to 12"),
        ({"house_rules": {"match": "all"}}, "/house_rules/match", "match_any"),
        ({"house_rules": {"first_seat": 1}}, "/house_rules/first_seat", "0 to 0"),
        ({"house_rules": {"rolls_per_player": 1}}, "/house_rules/rolls_per_player", "2 to 100"),
        ({"house_rules": {"first": 0}}, "/house_rules/first", "first_seat"),
        ({"rolls": [1, higher(2)]}, "/rolls/1/guess", "without guesses"),
        (GUESSING | {"rolls": [1, 2]}, "/rolls/1", '"higher" or "lower"'),
        (GUESSING | {"rolls": [higher(1)]}, "/rolls/0/guess", "opening"),
        (GUESSING | {"rolls": [3, higher(3), lower(1)]}, "/rolls/2/guess", "stands"),
        (GUESSING | {"standing_guess": "lower"}, "/standing_guess", "opening"),
        (GUESSING | {"rolls": [3, lower(3)], "standing_guess": "lower"}, "/standing_guess", "tie"),
    ],
)
@pytest.mark.parametrize("path", ["/score", "/odds", "/games"])
def test_a_bad_play_is_told_the_place_and_the_cure(sqlite_api, path, play, pointer, cure):
    problem = invalid(sqlite_api.call("POST", path, {"variant": "runs", **play}), pointer)
    assert cure in problem["errors"][0]["detail"]


def test_at_most_twenty_mistakes_are_listed(sqlite_api):
    invalid(sqlite_api.score(variant="runs", rolls=[0] * 50), *(f"/rolls/{n}" for n in range(20)))


def test_null_means_absent(sqlite_api):
    nulls = dict.fromkeys(["players", "targets", "rolls", "standing_guess"])
    with_nulls = sqlite_api.score(variant="runs", house_rules={"match": None}, **nulls)
    assert ok(with_nulls) == ok(sqlite_api.score(variant="runs"))


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        *((h, "2 åpner kolonnen.") for h in ("nb", "NO", "nn-NO", "de, en;q=0.4, nb-NO;q=0.5")),
        *((h, "2 opens the column.") for h in ("", "fr", "en, nb", "nb;q=0", "nb;q=x", "*")),
    ],
)
def test_wording_follows_the_language(sqlite_api, header, expected):
    play = {"variant": "runs", "rolls": [2]}
    sheet = ok(sqlite_api.call("POST", "/score", play, headers={"Accept-Language": header}))
    assert sheet["rolls"][0]["explanation"] == expected


def test_the_variants_come_with_examples_that_score(sqlite_api):
    listed = ok(sqlite_api.call("GET", "/variants"))
    assert [item["number"] for item in listed["items"]] == list(range(1, 11))
    assert listed["next_cursor"] is None
    for item in listed["items"]:
        assert ok(sqlite_api.call("GET", f"/variants/{item['variant']}")) == item
        assert ok(sqlite_api.score(**item["example"]))["players"][0]["score"] > 0
    assert "sevens" in refused(sqlite_api.call("GET", "/variants/7s"), 404, "not_found")["detail"]
