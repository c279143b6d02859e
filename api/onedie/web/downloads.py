"""A game as a file to save."""

from msgspec.json import encode
from starlette.responses import Response

from onedie.formats import sheet_csv
from onedie.storage import StoredGame
from onedie.wording import Language, explainer


def csv_download(game: StoredGame, language: Language) -> Response:
    """The sheet, for a spreadsheet."""
    content = sheet_csv(game.position.sheet(explainer(language)), language)
    return Response(content, headers=_headers(game, "csv"), media_type="text/csv")


def json_download(game: StoredGame) -> Response:
    """The Play, which can be scored or stored again."""
    content = encode(game.position.as_play())
    return Response(content, headers=_headers(game, "json"), media_type="application/json")


def _headers(game: StoredGame, extension: str) -> dict[str, str]:
    name = f"onedie-{game.position.setup.variant}-{game.created_at:%Y-%m-%d-%H%M}.{extension}"
    return {
        "Content-Disposition": f'attachment; filename="{name}"',
        "Cache-Control": "no-cache",
        "Vary": "Accept-Language",
    }
