"""Prints tables and JSON.

Text is never parsed as rich's markup, since it includes players' names.
"""

import json
import sys

from msgspec import to_builtins
from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from onedie.rules import VARIANTS, Sheet
from onedie.rules.sheet import Row
from onedie.wording import Language, variant_name

# The width to use for a pipe or a file, so that a row is never wrapped.
_UNWRAPPED = 1000


def show(*parts: Table | str, style: str = "") -> None:
    is_terminal = sys.stdout.isatty()
    console = Console(force_terminal=is_terminal, width=None if is_terminal else _UNWRAPPED)
    with console.capture() as captured:
        for part in parts:
            console.print(Text(part, style) if isinstance(part, str) else part)
    print(*(line.rstrip() for line in captured.get().splitlines()), sep="\n")


def show_json(shape: object, *, on_one_line: bool = False) -> None:
    # json.dumps escapes non-ASCII text, so the output is right in any terminal's encoding.
    print(json.dumps(to_builtins(shape), indent=None if on_one_line else 2))


def show_title(variant: str, language: Language = "en") -> None:
    show(f"{VARIANTS[variant].number}. {variant_name(variant, language)} ({variant})", style="bold")


def new_table(*headings: str) -> Table:
    """Return an empty table. Start each heading with < or > to align its column left or right."""
    columns = [
        Column(Text(h[1:]), justify="right" if h[0] == ">" else "left", overflow="fold")
        for h in headings
    ]
    return Table(*columns, box=SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)


def add_row(table: Table, *cells: object, style: str = "") -> None:
    table.add_row(*(Text("" if cell is None else str(cell)) for cell in cells), style=style)


def show_sheet(sheet: Sheet, language: Language) -> None:
    players = sheet.players
    guesses = ["<Guess"] if VARIANTS[sheet.variant].needs_guess else []
    table = new_table(">#", *guesses, ">Roll", *(f">{player.name}" for player in players), "<Why")
    for row in sheet.rolls:
        totals = [_total_cell(row, player.seat) for player in players]
        guess = [row.guess] if guesses else []
        style = "green" if row.points else ""
        add_row(table, row.index + 1, *guess, row.value, *totals, row.explanation, style=style)
    show_title(sheet.variant, language)
    show(table, "", "Score: " + ", ".join(f"{player.name} {player.score}" for player in players))
    winners = " and ".join(players[seat].name for seat in sheet.winners)
    if sheet.next:
        show("Rolls left: " + ", ".join(f"{player.name} {player.rolls_left}" for player in players))
    elif len(players) > 1:
        show(f"{winners} share the win." if sheet.winners[1:] else f"{winners} wins.", style="bold")


def _total_cell(row: Row, seat: int) -> str:
    if seat == row.scorer:
        return str(row.total)
    return "-" if (row.seat, row.kind) == (seat, "turn") else ""
