"""Known rolls, written in many ways with awkward names, come back as they were or are refused."""

import random
import re

import pytest

from onedie import formats
from onedie.errors import UnreadableRolls
from onedie.formats.messages import passed_over
from onedie.formats.xlsx_worker import sheets_in
from tests.support.reading import workbook

NAMES = ["Jan", "May", "Dag", "Max", "Summer", "Hi", "June", "Min", "Bo", "Åse", "Anne Li", "Al"]
TITLES = ["Game 3", "Friday 5 June", "2 players", "Dice night", "2026-12-24", "Class 7B", "Round 2"]
LOGS = [
    *("{name}: {value}", "{name} {value}", "{name} rolled a {value}", "{time} {name} {value}"),
    *("Throw {n}: {name} rolled {value}, total {total}", "{n}) {name} - {value}", "{n}. {value}"),
    *("[{time}] player={name} die={value}", "You rolled {value}", "Roll {n}: {value}"),
]
HEADINGS = {
    "n": ["No", "#", "Nr", "Turn"],
    "name": ["Player", "Name", "Spiller"],
    "value": ["Value", "Die", "Roll", "Result", "Kast", "Augen", "Die 1"],
    "total": ["Total", "Sum"],
    "points": ["Points", "Score"],
    "time": ["Time"],
}


def throws(dice):
    names = dice.sample(NAMES, dice.randint(1, 4))
    values = [dice.randint(1, 6) for _ in range(dice.choice([3, 5, 6, 8, 10, 13, 21, 21, 41]))]
    return [
        {"n": n + 1, "name": names[n % len(names)], "value": value, "total": sum(values[: n + 1])}
        | {"points": dice.choice([0, 0, 1, 2, 3]), "time": f"19:{n + 10}"}
        for n, value in enumerate(values)
    ]


def written(dice, rows):
    """The file's text, and the numbers of its lines of rolls and of headings."""
    values = [row["value"] for row in rows]
    figures = [("Total", sum(values)), ("Average", round(sum(values) / len(values), 1))]
    titles = dice.sample(TITLES, dice.choice([0, 0, 1, 2]))
    footers = dice.sample([*figures, ("Highest", max(values))], dice.choice([0, 0, 1, 2]))
    kind = dice.choice(["list", "log", "table", "table", "workbook"])
    if kind in ("list", "log"):
        mark, width = dice.choice([" ", ", ", "-", " - "]), dice.choice([1, 10, 99])
        body = [mark.join(map(str, values[n : n + width])) for n in range(0, len(rows), width)]
        if kind == "log":
            body = list(map(dice.choice(LOGS).format_map, rows))
        lines = [*titles, *body, *(f"{label}: {figure}" for label, figure in footers)]
        return "\n".join(lines), range(len(titles) + 1, len(titles) + len(body) + 1)

    fields = [name for name in HEADINGS if name == "value" or dice.random() < 0.5]
    if fields[0] == "value":
        fields.insert(0, "name")
    above = [*([title] for title in titles), [dice.choice(HEADINGS[name]) for name in fields]]
    below = [[label, *(n if f == "value" else "" for f in fields[1:])] for label, n in footers]
    grid = [*above, *([row[name] for name in fields] for row in rows), *below]
    places = range(len(above), len(above) + len(rows) + 1)
    if kind == "workbook":
        return sheets_in(workbook(A=grid), formats.MAX_BYTES)[0][1], places
    separator = dice.choice([",", ";", "\t", ", "])
    return "\n".join(separator.join(map(str, row)) for row in grid), places


@pytest.mark.parametrize("seed", [1, *(pytest.param(n, marks=pytest.mark.slow) for n in (2, 3, 4))])
def test_no_file_gives_other_rolls_and_few_are_refused(seed):
    dice, files, refused = random.Random(seed), 500, []
    for _ in range(files):
        rows = throws(dice)
        text, places = written(dice, rows)
        try:
            reading = formats.read(text)
        except UnreadableRolls:
            refused.append(text)
            continue
        assert [roll.value for roll in reading.rolls] == [row["value"] for row in rows], text
        told = {line.number for line in passed_over(reading)}
        for number, line in enumerate(text.splitlines(), 1):
            assert number in places or number in told or not re.search("[1-6]", line), text
    assert len(refused) <= files / 20, refused[:3]
