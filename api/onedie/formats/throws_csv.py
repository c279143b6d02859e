"""Many games as one table for a spreadsheet, with a row for each throw."""

import csv
import io
from collections.abc import Iterable, Sequence
from datetime import datetime

from onedie.formats.sheet_csv import as_text
from onedie.rules import Position
from onedie.wording import Language, texts


def throws_heading(language: Language) -> bytes:
    """The file's first line, which is the same whoever plays."""
    headings = texts(language, "sheet")["throws"].values()
    return _lines([headings], language).encode("utf-8-sig")


def throws_of(
    game_id: str,
    began: datetime,
    position: Position,
    player_ids: Sequence[str | None],
    language: Language,
) -> bytes:
    """One game's lines."""
    words, setup = texts(language, "sheet"), position.setup
    game = (as_text(game_id), f"{began:%Y-%m-%d %H:%M:%S}", setup.variant, position.status)
    names: dict[int | None, str] = dict(enumerate(map(as_text, setup.players)))
    ids: dict[int | None, str] = dict(enumerate(as_text(id or "") for id in player_ids))
    rows = (
        (
            *game,
            number,
            names.get(step.seat),
            ids.get(step.seat),
            words[throw.guess] if throw.guess else "",
            throw.value,
            step.score.points,
            names.get(step.scorer),
            step.kind,
            throw.source,
        )
        for number, (throw, step) in enumerate(zip(position.throws, position.steps, strict=True), 1)
    )
    return _lines(rows, language).encode()


def _lines(rows: Iterable[Iterable[object]], language: Language) -> str:
    out = io.StringIO()
    csv.writer(out, delimiter=texts(language, "sheet")["separator"]).writerows(rows)
    return out.getvalue()
