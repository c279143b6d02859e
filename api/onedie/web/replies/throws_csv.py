"""Exports many games as one CSV table, with a row for each throw."""

import csv
import io
from collections.abc import Iterable
from datetime import datetime

from onedie.formats.sheet_csv import as_text
from onedie.storage import StoredGame
from onedie.storage.schema.derived import counted_winners
from onedie.wording import Language, texts


def throws_heading(language: Language, *, details: bool = False) -> bytes:
    """Return the file's line of headings, with a byte-order mark."""
    words = texts(language, "sheet")
    headings = [*words["throws"].values(), *(words["details"].values() if details else ())]
    return _lines([headings], language).encode("utf-8-sig")


def throws_of(stored: StoredGame, language: Language, *, details: bool = False) -> bytes:
    """Return one game's rows of CSV."""
    words = texts(language, "sheet")
    position = stored.position.without_cache()
    setup = position.setup
    player_ids = stored.player_ids
    game = (as_text(stored.id), _time(stored.created_at), setup.variant, position.status)
    more = _details(stored._replace(position=position)) if details else {}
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
            *more.get(step.seat, ()),
        )
        for number, (throw, step) in enumerate(zip(position.throws, position.steps, strict=True), 1)
    )
    return _lines(rows, language).encode()


def _details(stored: StoredGame) -> dict[int | None, tuple[object, ...]]:
    """Return the extra cells that a detailed export adds to each seat's rows.

    They are (played_at, seat, rolls per player, target, won), where `won` is 1 for a win that the
    statistics count. It is None if the game is unfinished or played alone. The key None is for the
    shared opening roll.
    """
    position = stored.position
    played = _time(stored.played_at)
    length = position.setup.house_rules.rolls_per_player
    is_contest = not position.numbers_left and len(position.players) > 1
    winners = counted_winners(stored)
    details: dict[int | None, tuple[object, ...]] = {None: (played, None, length, None, None)}
    for player in position.players:
        won = int(player.seat in winners) if is_contest else None
        details[player.seat] = (played, player.seat, length, player.target, won)
    return details


def _time(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M:%S}"


def _lines(rows: Iterable[Iterable[object]], language: Language) -> str:
    out = io.StringIO()
    csv.writer(out, delimiter=texts(language, "sheet")["separator"]).writerows(rows)
    return out.getvalue()
