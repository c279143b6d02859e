import io

import openpyxl

from onedie.errors import UnreadableRolls
from onedie.formats import read_rolls


def read(content, column=None, by_player=False):
    content = content.encode() if isinstance(content, str) else content
    rolls = read_rolls(content, column, by_player=by_player)
    return " ".join(f"{(roll.guess or '')[:1]}{roll.value}" for roll in rolls)


def outcome(content, column=None, by_player=False):
    """The rolls as text, or the error's line and cause."""
    try:
        return read(content, column, by_player)
    except UnreadableRolls as error:
        return error.line, error.cause


def lines(shape, rolls=(3, 5, 2, 6, 4, 4, 1, 2)):
    """A line for each roll. `shape` may use its number n, value v, player p, seat s and total t."""
    return "".join(
        shape.format(n=n, v=v, p=["Bo", "Åse"][n % 2], s=2 - n % 2, t=sum(rolls[:n])) + "\n"
        for n, v in enumerate(rolls, 1)
    )


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "Hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(out := io.BytesIO())
    return out.getvalue()
