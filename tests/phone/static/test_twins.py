"""Each rule that the phone has its own copy of, run on both sides with the same seeded inputs."""

import html
import random
import re
import unicodedata
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from pydantic_core import PydanticCustomError

from onedie.games.people.matching import Roster, match_players
from onedie.games.people.series import Ledger
from onedie.games.play.rematches import Rematch, next_game
from onedie.phone.api.state import game_state, ledger_state
from onedie.phone.pages.setup_form import BLANK_FORM, form_from
from onedie.rules import VARIANTS
from onedie.rules.names import clean_name, loose_name_key, name_key
from onedie.storage import StoredGame
from onedie.storage.queries.series import Standing
from onedie.storage.records import FORGOTTEN, Person
from onedie.wording import texts
from tests.support.api import new_key, ok
from tests.support.node import call_each, node
from tests.support.pages import game_at, join
from tests.support.plays import RULE_SETS, random_position

LIKE_NAMES = ["Åse", "åse", "Bo", "Cy", "D'Arcy", "D’Arcy", "Ken", "Ｋｅｎ", "Strauß", "Strauss"]
ODD_LETTERS = "aAßsSıIİiσςΣ'’-–ｋ \u00a0\u0301\u200b\u2800\ufeff\ufe0f\u0085\u202e🎲"


def random_names(count):
    dice = random.Random(1)
    lengths = [1, 2, 2, 3, 3, 40, 41]
    return ["".join(dice.choices(ODD_LETTERS, k=dice.choice(lengths))) for _ in range(count)]


def kinds_of(keys):
    """For each key, where the first that equals it stands."""
    first = {}
    return [first.setdefault(key, place) for place, key in enumerate(keys)]


@pytest.mark.parametrize(
    ("ours", "theirs"), [(name_key, "nameKey"), (loose_name_key, "looseNameKey")]
)
def test_the_same_names_are_alike(ours, theirs):
    # Other letters have no case, and no other form.
    letters = [chr(n) for n in [*range(0x3400), *range(0xA000, 0xAC00), *range(0xF900, 0x20000)]]
    names = [c for c in letters if unicodedata.category(c) not in ("Cn", "Cc")] + random_names(5000)
    found = call_each("game/names", theirs, [[name] for name in names])
    assert kinds_of(found) == kinds_of(map(ours, names))


def test_the_same_names_are_refused():
    def fault_of(name):
        try:
            clean_name(name)
        except PydanticCustomError as error:
            return error.type

    names = random_names(5000)
    cleaned = call_each("game/names", "cleanName", [[name] for name in names])
    assert call_each("game/names", "nameErrorOf", [[n] for n in cleaned]) == list(
        map(fault_of, names)
    )


def random_seating(dice, seats=None):
    seats = seats or dice.randint(1, 4)
    numbers = dice.sample([FORGOTTEN, *range(7)], seats)
    ids = dice.sample([None] * 8 + ["a", "b", "c"], seats)
    names = dice.sample(
        list({name_key(name): name for name in dice.sample(LIKE_NAMES, 10)}.values()), seats
    )
    ids = [None if number == FORGOTTEN else id for number, id in zip(numbers, ids, strict=True)]
    return tuple(map(Person, numbers, ids, names))


def tally_of(people):
    return {"people": [p._asdict() | {"hasId": p.id is not None} for p in people]}


def test_the_same_people_are_recognised():
    dice, cases = random.Random(2), []
    for _ in range(3000):
        earlier = [random_seating(dice) for _ in range(dice.randint(1, 5))]
        cases.append(([person.name for person in random_seating(dice)], earlier))
    calls = [[names, tally_of(s[-1])["people"], list(map(tally_of, s))] for names, s in cases]
    for (names, earlier), theirs in zip(
        cases, call_each("game/people", "matchPlayers", calls), strict=True
    ):
        ours = match_players([(None, name) for name in names], earlier[-1], Roster(earlier))
        assert [p and p["number"] for p in theirs] == [p and p.number for p in ours]


def random_game(dice):
    position, now = random_position(dice, *dice.choice(RULE_SETS)), datetime.now(UTC)
    seats = len(position.players)
    numbers, ids, names = zip(*random_seating(dice, seats), strict=True)
    throws = position.throws[: dice.choice([0, 1, 2, 99])]
    setup = position.setup._replace(players=names)
    return StoredGame(
        *("a", "a", replace(position, setup=setup, throws=throws, announced=None), [], now, now),
        stored_numbers=numbers,
        stored_player_ids=ids,
        computer_seats=tuple(sorted(dice.sample(range(seats), dice.randrange(seats)))),
    )


def as_sent(game):
    return game_state(game) | {"throws": [{}] * len(game.position.throws)}


def test_a_rematch_is_set_up_the_same():
    dice = random.Random(3)
    cases = [(random_game(dice), dice.choice(list(VARIANTS))) for _ in range(2000)]
    cases = [(g, v) for g, v in cases if g.position.setup.targets or v != "target_sum"]
    found = call_each(
        "game/rematch", "rematchOf", [[as_sent(game), variant] for game, variant in cases]
    )
    for (game, variant), theirs in zip(cases, found, strict=True):
        ours = game_state(next_game(game, Rematch(variant), Roster()))
        assert theirs == {
            name: list(ours[name]) if type(ours[name]) is tuple else ours[name] for name in theirs
        }


def test_the_form_is_filled_in_the_same():
    dice = random.Random(4)
    cases = [[random_game(dice) for _ in range(dice.randint(1, 6))] for _ in range(1000)]
    calls = [
        [as_sent(game), ledger_state(Ledger(recent, Standing(0, [])))["recent"]]
        for game, *recent in cases
    ]
    for (game, *recent), theirs in zip(
        cases, call_each("game/setup", "formOf", calls), strict=True
    ):
        ours = form_from(game, recent) | {"first_seat": theirs["first_seat"]}
        assert theirs == {name: ours[name] for name in theirs}


def random_form(dice):
    names = ["", "", "", " ", *LIKE_NAMES, "Computer", "\u2800", "x" * 41]
    return BLANK_FORM | {
        **{f"player{row}": dice.choice(names) for row in range(4)},
        **{f"computer{row}": dice.choice(["", "", "", "", "yes"]) for row in range(4)},
        **{f"target{row}": str(dice.randint(2, 12)) for row in range(4)},
        "variant": dice.choice(["runs", "match_any", "target_sum"]),
        "match": dice.choice(["any", "all"]),
        "first_seat": dice.choice("000123"),
        "rolls_per_player": dice.choice(
            ["10"] * 20 + ["", " 3 ", "1e1", "0x10", "2.0", "１０", "1", "101"]
        ),
        "alone": dice.choice(["", "", "", "yes"]),
    }


@pytest.mark.slow
@pytest.mark.parametrize("before", [[], ["Åse", "Bo", "Cy"]], ids=["a new table", "the next game"])
def test_the_form_is_read_the_same(phone, before):
    dice, words = random.Random(5), texts("en", "scripts")
    forms = [random_form(dice) for _ in range(250)]
    found = call_each("game/setup", "setupOf", [[form, words, bool(before)] for form in forms])
    someone_else = {f"meant{row}": "other" for row in range(4)}
    assert 50 < sum(isinstance(each, str) for each in found) < 200
    for form, theirs in zip(forms, found, strict=True):
        phone.cookies.clear()
        path = f"/new/{form['variant']}"
        if before:
            last = phone.game(players=before)
            ok(last.end()), join(phone, last, last.host)
            path = f"/play/{last.id}/next"
        reply = phone.post(path, data=form | {"once": new_key()} | someone_else)
        if isinstance(theirs, str):
            assert html.unescape(re.search('role="alert">(.*?)<', reply.text)[1]) == theirs, form
        else:
            ours = phone.get(f"/phone/{game_at(phone, reply).id}/state").json()["game"]
            assert {name: ours[name] for name in theirs} == theirs, form


@pytest.mark.slow
def test_a_press_shows_at_once_what_the_server_then_stores(sqlite_server):
    (tally,) = node("presses.js", sqlite_server.url, 60)
    made = [
        "roll",
        "guess",
        "correct",
        "insert",
        "undo_roll",
        "undo_guess",
        "undo_edit",
        "undo_end",
    ]
    forbidden = ["no roll", "no guess", "no correct", "no undo"]
    assert all(tally.get(what, 0) >= 5 for what in made + forbidden), tally
