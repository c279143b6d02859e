"""Reads rolls from text, tables and workbooks, and writes a score sheet as CSV.

`reader.py` takes a file through these steps, and returns a `Reading`.

1. Turn the file into lines. A workbook is opened in a process of its own. (`decoding.py`,
   `workbooks.py`, `xlsx_worker.py`)
2. Take out the opening roll, round headings, ruled lines and scores. (`surroundings.py`)
3. Look for a line for each player, or for a `Table`. (`player_lines.py`, `tables.py`, `logs.py`)
4. In a table, choose the column of rolls and read it. (`columns.py`, `rows.py`, `odd_rows.py`)
5. Find who threw, from a name on each row or a column for each player. (`named_rows.py`,
   `player_columns.py`)
6. With no table, read a plain list and check that it has one pattern. (`lists.py`,
   `list_checks.py`, `patterns.py`)

`turns.py` works out the turn order from the names, or deals the rolls out. The page and the command
line then call `seating.py`, which matches the file's names with those that the user gave.

Each change to the reader tends to mend some files and break others. So `tests/formats/` has seeded
tests that write known games in every layout, and check that each comes back whole or is refused.

Glossary:

- list, table, log, export: The kinds of text: plain rolls, rows with columns, a program's output
  with one roll in each line, and onedie's own download.
- title, footer: Lines above and below the rolls that hold none, such as "Game 2" and "Total 14".
- counter: A column that numbers the rows.
- tally (in a file): A count of each face. It is rejected, since it has lost the order of the rolls.
- sheet (in a file): The paper score sheet: a column of rolls, and a column of totals for each
  player.
- hand, to deal: A hand is one player's rolls by themselves. Dealing takes one roll from each hand
  in turn.
- Turns: What a file says of who threw its rolls, and how sure the order is.
- Reading: The rolls that were found in a file, its Turns, what was skipped ("passed over"), and an
  export's settings.
"""

from onedie.formats.reader import read, read_rolls
from onedie.formats.records import MAX_BYTES, Reading, WrittenRoll
from onedie.formats.sheet_csv import sheet_csv

__all__ = ["MAX_BYTES", "Reading", "WrittenRoll", "read", "read_rolls", "sheet_csv"]
