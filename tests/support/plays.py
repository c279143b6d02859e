"""Legal Plays, for the property tests."""

from hypothesis import strategies as st

from onedie.rules import VARIANTS, Play, Position, Throw, position_from_play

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


def random_position(dice, variant, house_rules):
    seats = dice.randint(1, 4)
    rules = {"rolls_per_player": dice.choice([2, 2, 3, 10]), "first_seat": dice.randrange(seats)}
    settings = settings_of(variant, seats, **rules, **house_rules)
    if "targets" in settings:
        settings["targets"] = dice.sample(range(2, 13), seats)
    setup = position_from_play(Play(**settings)).setup
    guesses = ["higher", "lower"] if setup.rules.needs_guess else [None]
    faces = dice.choice([range(1, 7)] * 4 + [[3, 4], [2] * 9 + [5]])
    count = dice.randint(0, setup.column_length + 3)
    throws = [Throw(dice.choice(faces), dice.choice(guesses)) for _ in range(count)]
    steps = zip(throws, setup.walk(throws), strict=False)
    position = Position(setup, tuple(throw._replace(guess=step.guess) for throw, step in steps))
    is_open = position.next and position.next.needs_guess and dice.random() < 0.5
    return Position(setup, position.throws, dice.choice(guesses)) if is_open else position
