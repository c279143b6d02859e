"""Responses that export one game, or many, as a file."""

from collections.abc import AsyncIterator
from datetime import UTC, datetime

from msgspec.json import encode
from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from onedie.formats import sheet_csv
from onedie.games.access.privacy import redact_for
from onedie.games.groups import selections
from onedie.storage import Selection, StoredGame
from onedie.web.replies.pacing import paced
from onedie.web.replies.throws_csv import throws_heading, throws_of
from onedie.web.services import Services
from onedie.wording import Language, explainer


def csv_download(game: StoredGame, language: Language) -> Response:
    """Return the game's score sheet as a CSV download."""
    content = sheet_csv(game.position.sheet(explainer(language)), language)
    return Response(content, headers=_headers(game, "csv"), media_type="text/csv")


def json_download(game: StoredGame) -> Response:
    """Return the game as a JSON download of its Play, which can be scored or stored again."""
    content = encode(game.position.as_play())
    return Response(content, headers=_headers(game, "json"), media_type="application/json")


class SelectionDownload(StreamingResponse):
    """Streams every throw of the selected games as CSV.

    If the database fails halfway, the connection is aborted. Creating one raises Unavailable if too
    many downloads are running, since each holds memory until its client has read the data.
    """

    def __init__(
        self,
        services: Services,
        selection: Selection,
        language: Language,
        *,
        details: bool,
        key: str | None = None,
    ) -> None:
        async def content() -> AsyncIterator[bytes]:
            yield throws_heading(language, details=details)
            async for some in selections.in_chunks(services.games, selection):
                credentials = await services.games.credentials(key)
                # Let only one download render at a time. Otherwise each running download would slow
                # down every other request.
                async with services.download_lock:
                    shown = (redact_for(credentials, game) for game in some)
                    lines = (throws_of(game, language, details=details) for game in shown)
                    parts = [part async for part in paced(lines)]
                yield b"".join(parts)

        headers = _attachment(f"onedie-games-{datetime.now(UTC):%Y-%m-%d-%H%M}.csv")
        super().__init__(content(), 200, headers | {"Cache-Control": "no-store"}, "text/csv")
        self._place = services.limits.reserve_download(selection.owner)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        with self._place:
            await super().__call__(scope, receive, send)


def _headers(game: StoredGame, extension: str) -> dict[str, str]:
    variant = game.position.setup.variant
    return _attachment(f"onedie-{variant}-{game.played_at:%Y-%m-%d-%H%M}.{extension}")


def _attachment(name: str) -> dict[str, str]:
    return {
        "Content-Disposition": f'attachment; filename="{name}"',
        "Cache-Control": "no-cache",
        "Vary": "Accept-Language",
    }
