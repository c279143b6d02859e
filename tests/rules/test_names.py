import pytest

from onedie.errors import InvalidRequest
from onedie.rules import Play, position_from_play
from onedie.rules.validation_errors import validate


def names_of(*players):
    return position_from_play(
        validate(Play, {"variant": "runs", "players": list(players)})
    ).setup.players


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("  Bo\n", "Bo"),
        ("A\u030ase", "Åse"),
        ("e\u0301" * 40, "é" * 40),
        ("👩‍👩‍👧", "👩‍👩‍👧"),
        ("\U0001fae8", "\U0001fae8"),
        ("ليلى\u200f", "ليلى\u200f"),
    ],
)
def test_a_name_is_trimmed_and_composed(given, kept):
    assert names_of(given) == (kept,)


@pytest.mark.parametrize(
    "name",
    [
        *("", " ", "x" * 41, "a\0", "a\nb", "\x1b[31m", "a\ud800", "a\u202eb"),
        *("\u200b", "\u3164", "\u2800", "\u0301", "\ufe0f \u200d"),
    ],
    ids=ascii,
)
def test_what_cannot_be_shown_is_refused(name):
    with pytest.raises(InvalidRequest, match="/players/1"):
        names_of("Bo", name)


def test_a_pile_of_accents_is_refused_before_it_is_composed():
    with pytest.raises(InvalidRequest, match="this one has 120001"):
        names_of("a" + "\u0301\u0316" * 60_000)


@pytest.mark.parametrize(
    "pair",
    [("Bo", "bO"), ("Bo", "B\u200bo"), ("Straße", "STRASSE"), ("❤", "❤️"), ("A B", "A\xa0B")],
)
def test_names_that_look_alike_are_refused(pair):
    with pytest.raises(InvalidRequest, match="/players/1: Another player"):
        names_of(*pair)


def test_an_accent_tells_names_apart():
    assert names_of("Åse", "Ase") == ("Åse", "Ase")
