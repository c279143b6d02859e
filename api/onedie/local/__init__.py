"""Scores games, computes odds and reads typed rolls in your own process, with no server.

>>> from onedie import local
>>> local.score(variant="runs", rolls=[2, 3, 1]).players[0].score
3

`score` and `odds` take the same keywords as the SDK's, and their results have the same attributes.

With onedie-slim, the odds need its extra `odds`, and `read_rolls` needs its extra `files`. Without
the extra, they raise ModuleNotFoundError.
"""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Never

from onedie import formats
from onedie.formats import WrittenRoll
from onedie.local._arguments import (
    HouseRulesArgument,
    InputError,
    RollArgument,
    as_input_error,
    position_from_keywords,
)
from onedie.local._extras import require_extra
from onedie.local._game import Game
from onedie.odds import Odds, odds_of
from onedie.rules import Sheet
from onedie.rules.terms import Guess
from onedie.wording import explainer, language_for

__all__ = ["Game", "InputError", "odds", "read_rolls", "score"]


def score(
    *,
    variant: str,
    players: Iterable[str] | None = None,
    targets: Iterable[int] | None = None,
    house_rules: HouseRulesArgument | None = None,
    rolls: Iterable[RollArgument] | None = None,
    standing_guess: Guess | None = None,
    language: str | None = None,
    **unknown: Never,
) -> Sheet:
    """Return a game's score sheet, explained in "en" or "nb". Raises InputError for bad input."""
    position = position_from_keywords(
        variant, players, targets, house_rules, rolls, standing_guess, unknown
    )
    return position.sheet(explainer(language_for(language or "")))


def odds(
    *,
    variant: str,
    players: Iterable[str] | None = None,
    targets: Iterable[int] | None = None,
    house_rules: HouseRulesArgument | None = None,
    rolls: Iterable[RollArgument] | None = None,
    standing_guess: Guess | None = None,
    language: str | None = None,
    **unknown: Never,
) -> Odds:
    """Return the odds for the rest of a game. Raises InputError for bad input.

    `language` is accepted so that the same keywords work for `score`, but has no effect.
    """
    require_extra("odds")
    position = position_from_keywords(
        variant, players, targets, house_rules, rolls, standing_guess, unknown
    )
    return odds_of(position)


def read_rolls(
    content: bytes | str | PathLike[str],
    *,
    column: str | int | None = None,
    by_player: bool = False,
) -> list[WrittenRoll]:
    """Return the rolls in a text, in a file's bytes, or in the file at a Path.

    A str is always the text itself, and never a file name. In a table, `column` names the column of
    rolls, by its heading or its number from 1. Pass `by_player=True` if each column or each
    labelled line holds one player's rolls, and they are dealt out in turn.

    Raises InputError if the content is too large, unreadable or ambiguous, or has an impossible
    roll. Raises OSError if the Path cannot be opened, or if the process that opens a workbook
    cannot start.
    """
    require_extra("files")
    if isinstance(content, PathLike):
        with Path(content).open("rb") as file:
            content = file.read(formats.MAX_BYTES + 1)
    with as_input_error():
        name = None if column is None else str(column)
        return formats.read_rolls(content, name, by_player=by_player)
