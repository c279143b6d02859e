"""Legal Plays, for the property tests."""

from hypothesis import strategies as st

from onedie.rules import VARIANTS

NAMES = ["Åse", "Bo", "Céline", "Dag"]
FACES = st.integers(1, 6)
GUESSES = st.sampled_from(["higher", "lower"])
RULE_SETS = [
    *((variant, {}) for variant in VARIANTS),
    ("match_any", {"match": "all"}),
    ("target_sum", {"target_scoring": "own_roll"}),
]


def settings_of(variant, seats=1, **house_rules):
    play = {"variant": variant, "players": NAMES[:seats], "house_rules": house_rules}
    return play | ({"targets": [7, 6, 9, 4][:seats]} if variant == "target_sum" else {})


@st.composite
def plays(draw, most_rolls_each=6):
    variant, house_rules = draw(st.sampled_from(RULE_SETS))
    seats, each = draw(st.integers(1, 4)), draw(st.integers(2, most_rolls_each))
    first_seat = draw(st.integers(0, seats - 1))
    play = settings_of(variant, seats, rolls_per_player=each, first_seat=first_seat, **house_rules)
    column = seats * each + (seats > 1)
    rolls, guess, after_tie = [], None, False
    for _ in range(draw(st.integers(0, column))):
        value = draw(FACES)
        if VARIANTS[variant].needs_guess and rolls:
            guess = guess if after_tie else draw(GUESSES)
            after_tie = value == rolls[-1]["value"]
        rolls.append({"value": value, "guess": guess})
    return play | {"rolls": rolls}
