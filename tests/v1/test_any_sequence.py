"""A stored game against a plain list of rolls that the test keeps beside it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.api import new_key, ok
from tests.support.plays import FACES, GUESSES, plays

MAYBE_GUESS = st.none() | GUESSES
ROLL = st.fixed_dictionaries({"value": FACES, "guess": MAYBE_GUESS})
STEP = st.one_of(
    st.tuples(st.just("roll"), ROLL),
    st.tuples(st.just("roll"), st.fixed_dictionaries({"value": FACES | st.none()})),
    st.tuples(st.just("guess"), st.fixed_dictionaries({"guess": GUESSES})),
    st.tuples(st.just("undo"), st.just({})),
    st.tuples(st.sampled_from(["end", "undo", "issue_keys"]), st.just({})),
    st.tuples(
        st.just("add_player"),
        st.fixed_dictionaries(
            {"name": st.sampled_from(["Late", "Later"]), "target": st.sampled_from([None, 2, 12])}
        ),
    ),
    st.tuples(
        st.just("update"),
        st.fixed_dictionaries({"computer_seats": st.lists(st.integers(0, 2), max_size=2)}),
    ),
    st.tuples(
        st.just("correct"),
        st.fixed_dictionaries({"index": st.integers(0, 6), "value": FACES, "guess": MAYBE_GUESS}),
    ),
    st.tuples(st.just("rewrite"), st.tuples(st.integers(0, 6), st.lists(ROLL, max_size=1))),
)


def follow(rows, announced, action, body, reply):
    """The rolls and the announced guess that an accepted request should leave."""
    if action in ("end", "add_player", "update", "issue_keys"):
        return rows, announced
    if action == "guess":
        return rows, body["guess"]
    if action == "roll":
        made = [*reply["ties"], reply["roll"]]
        assert body["value"] in (None, made[-1]["value"])
        return [*rows, *made], None
    if action == "rewrite":
        return body["rolls"], None
    if action == "undo":
        if not announced:
            while rows[-1]["source"] == "computer":
                rows = rows[:-1]
            rows = rows[:-1]
            while rows and (rows[-1]["kind"], rows[-1]["source"]) == ("tie", "server"):
                rows = rows[:-1]
        return rows, None
    turns = [sum(row["kind"] != "tie" for row in rows[:index]) for index in range(len(rows))]
    rows = [
        row | {"guess": body["guess"]} if body["guess"] and turn == turns[body["index"]] else row
        for row, turn in zip(rows, turns, strict=True)
    ]
    rows[body["index"]] = rows[body["index"]] | {"value": body["value"]}
    return rows, None


def bare(rows):
    return [{"value": row["value"], "guess": row["guess"]} for row in rows]


def without_sources(sheet):
    return sheet | {"rolls": [row | {"source": None} for row in sheet["rolls"]]}


@pytest.mark.slow
@settings(max_examples=60)
@given(plays(most_rolls_each=4), st.lists(st.tuples(STEP, st.booleans()), min_size=8, max_size=20))
def test_any_sequence_leaves_the_sheet_of_the_remaining_rolls(api, play, steps):
    game = api.game(**play)
    announced, results = None, []
    for (action, body), as_seat in steps:
        before = game.get()
        if action == "rewrite":
            (index, inserted), rolls = body, bare(before["rolls"])
            body = {"rolls": rolls[:index] + inserted + rolls[index + (not inserted) :]}
        options = {"key": game.seats[0] if as_seat else game.host, "once": new_key()}
        response = getattr(game, action)(**body, **options)
        if not response.is_success:
            assert response.status_code < 500
            assert game.get() == before
            continue
        rows, after = before["rolls"], game.get()
        if (action, before["status"]) != ("undo", "ended"):
            rows, announced = follow(rows, announced, action, body, response.json())
        if computers := after["rolls"][len(rows) :]:
            assert all(row["source"] == "computer" for row in computers)
            assert all(row["seat"] in after["computer_seats"] for row in computers)
            rows, announced = [*rows, *computers], None
        assert not after["next"] or after["next"]["seat"] not in after["computer_seats"]
        if action == "add_player":
            targets = play.get("targets") and [*play["targets"], body["target"]]
            play = play | {"players": [*play["players"], body["name"]], "targets": targets}
        afresh = ok(api.score(**play | {"rolls": bare(rows), "standing_guess": announced}))
        if action == "end" or (before["status"] == "ended" and action != "undo"):
            afresh |= {"status": "ended", "next": None}
        assert without_sources(game.get("/score")) == without_sources(afresh)
        assert game.get()["version"] == before["version"] + 1
        if action == "roll":
            results.append((body | options, response.json()))

    with game.unchanged():
        for request, first_result in results:
            assert ok(game.roll(**request), 201) == first_result
