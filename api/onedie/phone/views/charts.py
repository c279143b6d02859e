"""Computes the bars of the statistics' charts, in SVG units."""

import math
from collections.abc import Sequence
from typing import NamedTuple

WIDTH = 320
HEIGHT = 100
# The chart of scores is wide enough to cover this share of a fair die's results.
_COVERS = 0.99
_MAX_LABELS = 12


class Column(NamedTuple):
    label: int
    number: int
    # In SVG units, `x` is the bar's centre and `height` its height. `expected` is the height that a
    # fair die would give.
    x: float
    height: float
    expected: float | None


class Chart(NamedTuple):
    columns: list[Column]
    column_width: float
    # Only one column in this many gets a label.
    label_step: int


def chart_of_scores(scores: Sequence[int], expected: Sequence[float] | None) -> Chart:
    seats = sum(scores)
    shares = expected or []
    length = len(scores)
    while length < len(shares) and sum(shares[:length]) < _COVERS:
        length += 1
    counts = [*scores, *[0] * length][:length]
    return _chart(counts, [share * seats for share in shares[:length]], first_label=0)


def chart_of_faces(faces: Sequence[int]) -> Chart:
    return _chart(faces, [sum(faces) / len(faces)] * len(faces), first_label=1)


def _chart(counts: Sequence[int], expected: Sequence[float], first_label: int) -> Chart:
    scale = HEIGHT / max(1, *counts, *expected)
    width = WIDTH / len(counts)
    columns = [
        Column(
            label=first_label + place,
            number=count,
            x=round((place + 0.5) * width, 1),
            height=round(count * scale, 1),
            expected=round(expected[place] * scale, 1) if expected else None,
        )
        for place, count in enumerate(counts)
    ]
    return Chart(columns, round(width * 0.78, 2), math.ceil(len(counts) / _MAX_LABELS))
