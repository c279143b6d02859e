"""A game, or many, as a file to save."""

from collections.abc import AsyncIterator
from datetime import UTC, datetime

from msgspec.json import encode
from starlette.responses import Response, StreamingResponse

from onedie.formats import sheet_csv
from onedie.formats.throws_csv import throws_heading, throws_of
from onedie.games import GameService, selections
from onedie.storage import Selection, StoredGame
from onedie.web.replies.pacing import paced
from onedie.wording import Language, explainer


def csv_download(game: StoredGame, language: Language) -> Response:
    """The sheet, for a spreadsheet."""
    content = sheet_csv(game.position.sheet(explainer(language)), language)
    return Response(content, headers=_headers(game, "csv"), media_type="text/csv")


def json_download(game: StoredGame) -> Response:
    """The Play, which can be scored or stored again."""
    content = encode(game.position.as_play())
    return Response(content, headers=_headers(game, "json"), media_type="application/json")


def selection_download(
    games: GameService, selection: Selection, language: Language, *, details: bool
) -> Response:
    """Every throw of the selected games. An outage halfway breaks the connection."""

    async def content() -> AsyncIterator[bytes]:
        yield throws_heading(language, details=details)
        async for some in selections.in_parts(games, selection):
            lines = (throws_of(game, language, details=details) for game in some)
            async for part in paced(lines):
                yield part

    headers = _attachment(f"onedie-games-{datetime.now(UTC):%Y-%m-%d-%H%M}.csv")
    return StreamingResponse(
        content(), headers=headers | {"Cache-Control": "no-store"}, media_type="text/csv"
    )


def _headers(game: StoredGame, extension: str) -> dict[str, str]:
    variant = game.position.setup.variant
    return _attachment(f"onedie-{variant}-{game.played_at:%Y-%m-%d-%H%M}.{extension}")


def _attachment(name: str) -> dict[str, str]:
    return {
        "Content-Disposition": f'attachment; filename="{name}"',
        "Cache-Control": "no-cache",
        "Vary": "Accept-Language",
    }
