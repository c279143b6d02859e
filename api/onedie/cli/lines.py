"""`onedie score --lines`, which scores each line of a file of any size as one game."""

import io
import sys
from collections.abc import Iterator
from typing import TextIO

from onedie.cli import plays, printing
from onedie.errors import CommandError, UnreadableRolls
from onedie.formats import MAX_BYTES, read_rolls
from onedie.formats.decoding import decode
from onedie.formats.reader import is_zip
from onedie.rules import Position
from onedie.wording import Language, explainer, why_unreadable

_PARTS_OF_LETTERS = bytes(range(0x80, 0x100))


def score_lines(settings: plays.Settings, file: str, language: Language, *, as_json: bool) -> None:
    """Score and print each line as it is read.

    A bad line is reported on standard error and skipped. If there were any, CommandError is raised
    at the end.
    """
    plays.position_of(settings, [])
    games = bad_lines = 0
    for number, line in enumerate(_lines_of(file), 1):
        if not line.partition("#")[0].strip(' \t\r\n,;"\x1a\ufeff'):
            continue
        try:
            position = plays.position_of(settings, read_rolls(line))
        except (UnreadableRolls, CommandError) as error:
            bad_lines += 1
            print(f"onedie: {_why_bad(number, error)}", file=sys.stderr)
            continue
        games += 1
        if as_json:
            printing.show_json(position.sheet(explainer(language)), on_one_line=True)
        else:
            print(f"Line {number}: {_result_of(position)}")
        if file == "-":
            sys.stdout.flush()
    if bad_lines:
        raise CommandError(f"Games scored: {games:,}. Lines with errors: {bad_lines:,}.")
    if not games:
        raise CommandError("There are no rolls here. Write one game on each line, such as 2 3 1.")


def _lines_of(file: str) -> Iterator[str]:
    with plays.opened(file) as source:
        start = source.peek()
        if is_zip(start):
            raise CommandError("--lines reads text. Save a workbook as CSV first.")
        # The encoding is guessed from the file's first bytes, which may end in the middle of a
        # character. Drop that partial character, or valid UTF-8 would look like another encoding.
        _, encoding = decode(start if b"\0" in start else start.rstrip(_PARTS_OF_LETTERS))
        text = io.TextIOWrapper(source, encoding, errors="replace")
        while line := text.readline(MAX_BYTES + 1):
            yield line
            if len(line) > MAX_BYTES and not line.endswith("\n"):
                _skip_rest_of_line(text)


def _skip_rest_of_line(text: TextIO) -> None:
    while (part := text.readline(MAX_BYTES)) and not part.endswith("\n"):
        pass


def _why_bad(number: int, error: Exception) -> str:
    if isinstance(error, UnreadableRolls):
        return why_unreadable(number, error.cause, error.text, "en")
    return f"Line {number}: {error}"


def _result_of(position: Position) -> str:
    scores = ", ".join(f"{player.name} {player.score}" for player in position.players)
    return f"{scores} (unfinished)" if position.next else scores
