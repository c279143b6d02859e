"""Routes that read one game.

They need only its id. With the key of its host, group or app, they also show its private data.
"""

from collections.abc import Callable
from typing import Annotated

from fastapi import Query, Request
from starlette.responses import Response

from onedie import errors, games
from onedie.games.access.privacy import RedactedGame, redact_for, sees_private
from onedie.games.writes import require_stamp
from onedie.odds import Odds
from onedie.rules import Sheet
from onedie.storage import StoredGame
from onedie.v1 import etags, replies, requests, serializers
from onedie.v1.operations import Operation
from onedie.v1.paging import page_reply
from onedie.v1.problems import GAME_ERRORS
from onedie.v1.routing import GameId, Routes, games_of, optional_key, rate_limit_address
from onedie.v1.serializers import reply
from onedie.web.replies.downloads import csv_download, json_download
from onedie.web.replies.streams import EventStream, game_events
from onedie.web.requests.language import accepted_language
from onedie.web.services import services_of
from onedie.wording import Language, explainer

routes = Routes()

_REVALIDATE = {"Cache-Control": "no-cache", "Vary": "Accept-Language, Authorization"}


@routes.add(
    "GET",
    "/games/{id}",
    Operation(
        id="games.get",
        reply=replies.Game,
        takes_if_match=True,
        returns_etag=True,
        takes_language=True,
        key="reading",
        raises=GAME_ERRORS,
    ),
)
async def get_a_game(request: Request, id: GameId) -> Response:
    """Get the game as it is now.

    `metadata` and `player_ids` are filled in only for a host's, a group's or an app's key.
    """
    return await _unless_unchanged(request, id, serializers.game)


@routes.add(
    "GET",
    "/games/{id}/score",
    Operation(
        id="games.score",
        reply=Sheet,
        takes_if_match=True,
        returns_etag=True,
        takes_language=True,
        key="reading",
        raises=GAME_ERRORS,
    ),
)
async def get_the_sheet(request: Request, id: GameId) -> Response:
    """Get only the game's score sheet, in the same shape as `POST /v1/score` gives."""
    return await _unless_unchanged(request, id, _sheet)


@routes.add(
    "GET",
    "/games/{id}/series",
    Operation(id="games.series", reply=replies.Series, key="reading", raises=GAME_ERRORS),
)
async def get_the_series(request: Request, id: GameId) -> Response:
    """Count the wins of this game's players over its whole series of rematches.

    Wins follow a person from seat to seat. If the computer took over a person's seat and won, that
    does not count for the person. A seat that the computer has played in every game does get its
    wins. As in the statistics, a game played alone gives no win.
    """
    game = await games.get(games_of(request), id)
    standing = await games.players_standing(games_of(request), game)
    latest_id = await games.latest_id(games_of(request), game)
    return reply(serializers.series(game, standing, latest_id), headers=_REVALIDATE)


@routes.add(
    "GET",
    "/games/{id}/odds",
    Operation(id="games.odds", reply=Odds, key="reading", raises=GAME_ERRORS),
)
async def get_the_odds(request: Request, id: GameId) -> Response:
    """Tell the best guess, the likely final scores and each player's chance of winning."""
    game = await games.get(games_of(request), id)
    return reply(await services_of(request).odds.of(game.position), headers=_REVALIDATE)


@routes.add(
    "GET",
    "/games/{id}/history",
    Operation(
        id="games.history",
        reply=replies.History,
        key="reading",
        raises=(*GAME_ERRORS, errors.InvalidRequest),
    ),
)
async def get_the_history(
    request: Request, id: GameId, paging: Annotated[requests.HistoryPaging, Query()]
) -> Response:
    """List every write to the game, oldest first: when, by whom, and what it changed.

    Names, ids and metadata are given only to a host's, a group's or an app's key.
    """
    page = await games.history(games_of(request), id, optional_key(request), **paging.model_dump())
    return await page_reply(page, serializers.history_entry, _REVALIDATE)


@routes.add(
    "GET",
    "/games/{id}/events",
    Operation(
        id="games.watch",
        reply=replies.Game,
        streams=True,
        takes_language=True,
        key="reading",
        raises=GAME_ERRORS,
    ),
)
async def watch_a_game(request: Request, id: GameId) -> Response:
    """Follow the game as server-sent events. The stream stays open when the game finishes.

    A `game` event is sent at once and after each change, with the version as its id and the Game as
    its data. A slow reader may skip versions, but always gets the newest. A `ping` event comes
    every 15 seconds. If the game is deleted, a `deleted` event ends the stream.
    """
    language = accepted_language(request)

    def render(game: RedactedGame) -> bytes:
        return serializers.as_json(serializers.game(game, language))

    game = await games.get(games_of(request), id)
    events = game_events(games_of(request), game, optional_key(request), language, render)
    return EventStream(services_of(request), rate_limit_address(request), events)


@routes.add(
    "GET",
    "/games/{id}/export.json",
    Operation(id="games.export_json", reply=replies.WrittenPlay, key="reading", raises=GAME_ERRORS),
)
async def export_the_play(request: Request, id: GameId) -> Response:
    """Get the game as a Play, which can be scored or stored again."""
    game = await games.get(games_of(request), id)
    return json_download(game)


@routes.add(
    "GET",
    "/games/{id}/export.csv",
    Operation(
        id="games.export_csv",
        reply="text/csv",
        takes_language=True,
        key="reading",
        raises=GAME_ERRORS,
    ),
)
async def export_the_sheet(request: Request, id: GameId) -> Response:
    """Get the sheet for a spreadsheet, as UTF-8 with a byte-order mark.

    Cells are separated by commas in English and by semicolons in Norwegian, as Excel expects.

    A name that a spreadsheet would take for a formula, a number or a date, such as `=1+1`, `007` or
    `May 5`, gets an apostrophe in front.
    """
    game = await games.get(games_of(request), id)
    language = accepted_language(request)
    return csv_download(game, language)


def _sheet(game: StoredGame, language: Language) -> Sheet:
    return game.position.sheet(explainer(language))


async def _unless_unchanged(
    request: Request, id: str, present: Callable[[RedactedGame, Language], object]
) -> Response:
    """Reply with `present(game, language)`, or with 304 if the client's ETag is current."""
    game = await games.get(games_of(request), id)
    language = accepted_language(request)
    require_stamp(game, etags.expected_stamps(request))
    credentials = await games_of(request).credentials(optional_key(request))
    etag = etags.etag_of(game, language, is_private=sees_private(credentials, game))
    headers = {"ETag": etag, **_REVALIDATE}
    if etags.is_unchanged(request, headers["ETag"]):
        return Response(status_code=304, headers=headers)
    return reply(present(redact_for(credentials, game), language), headers=headers)
