"""Routes that create, list, change and delete whole games."""

from typing import Annotated

from fastapi import Query, Request
from starlette.responses import Response

from onedie import errors, games
from onedie.v1 import replies, requests, serializers
from onedie.v1.etags import expected_stamps
from onedie.v1.operations import Operation
from onedie.v1.paging import page_reply
from onedie.v1.problems import OF_A_BODY, OF_A_GAME, OF_A_WRITE
from onedie.v1.routing import GameId, Routes, games_of, idempotency_key_of, key_of, write_request_of
from onedie.v1.serializers import location_of, replay_headers, reply, written_reply
from onedie.web.language import accepted_language

routes = Routes()

_SECRET = {"Cache-Control": "no-store"}


@routes.add(
    "POST",
    "/games",
    Operation(
        id="games.create",
        status=201,
        reply=replies.CreatedGame,
        key="optional",
        idempotency_key="secret",
        takes_language=True,
        creates=True,
        refuses=(*OF_A_BODY, errors.Unavailable),
    ),
)
async def create_a_game(request: Request, body: requests.NewGame) -> Response:
    """Store a new game, and get its keys. Keep the host key: it cannot be fetched later.

    With an app key, the game belongs to that app. An idempotency key gives the game's keys again
    for 24 hours, so here it must be random and at least 20 characters long.
    """
    game, keys, replayed = await games.create(
        games_of(request),
        body,
        dice=body.dice,
        metadata=body.metadata,
        key=key_of(request),
        idempotency_key=idempotency_key_of(request),
    )
    created = serializers.created_game(game, keys.host, keys.seats, accepted_language(request))
    headers = location_of(request, game) | replay_headers(replayed=replayed) | _SECRET
    return reply(created, 201, headers)


@routes.add(
    "GET",
    "/games",
    Operation(
        id="games.list",
        reply=replies.GameList,
        key="required",
        takes_language=True,
        refuses=(errors.InvalidRequest, errors.Unavailable),
    ),
)
async def list_games(request: Request, wanted: Annotated[requests.GameFilter, Query()]) -> Response:
    """List the games of an app, newest first. Needs its app key."""
    page = await games.of_app(games_of(request), key_of(request), **dict(wanted))
    language = accepted_language(request)
    return await page_reply(page, lambda game: serializers.game(game, language), _SECRET)


@routes.add(
    "PATCH",
    "/games/{id}",
    Operation(
        id="games.update",
        reply=replies.Game,
        key="required",
        idempotency_key="plain",
        takes_if_match=True,
        takes_language=True,
        refuses=(*OF_A_WRITE, errors.Forbidden, errors.RollsAreFinal),
    ),
)
async def update_a_game(request: Request, id: GameId, body: requests.GameUpdate) -> Response:
    """Replace the names, the targets or the metadata. Needs the host key."""
    call = write_request_of(request, id, body.expected_version)
    written = await games.update(games_of(request), call, body.players, body.targets, body.metadata)
    return written_reply(request, written)


@routes.add(
    "DELETE",
    "/games/{id}",
    Operation(
        id="games.delete",
        status=204,
        key="required",
        takes_if_match=True,
        refuses=(*OF_A_GAME, errors.Forbidden),
    ),
)
async def delete_a_game(request: Request, id: GameId) -> Response:
    """Delete the game and its history for good. Needs the host key."""
    call = games.WriteRequest(id, key_of(request), expected_stamps=expected_stamps(request))
    await games.delete(games_of(request), call)
    return Response(status_code=204)


@routes.add(
    "POST",
    "/games/{id}/rematch",
    Operation(
        id="games.rematch",
        status=201,
        reply=replies.Game,
        also_ok="The rematch that was made earlier.",
        key="required",
        takes_if_match=True,
        takes_language=True,
        creates=True,
        refuses=(*OF_A_BODY, *OF_A_GAME, errors.GameInProgress, errors.LimitReached),
    ),
)
async def play_a_rematch(
    request: Request, id: GameId, body: requests.Rematch | None = None
) -> Response:
    """Start the next game, with the same players and keys and the next seat first.

    A finished game has one rematch, ever: whoever asks later gets the same game. Any of the
    game's keys will do.
    """
    body = body or requests.Rematch()
    call = games.WriteRequest(id, key_of(request), expected_stamps=expected_stamps(request))
    game, is_new = await games.rematch(games_of(request), call, body.variant, body.targets)
    shape = serializers.game(game, accepted_language(request))
    return reply(shape, 201 if is_new else 200, location_of(request, game))


@routes.add(
    "GET",
    "/games/{id}/keys",
    Operation(
        id="games.keys",
        reply=replies.SeatKeys,
        key="required",
        refuses=(*OF_A_GAME, errors.Forbidden),
    ),
)
async def get_the_seat_keys(request: Request, id: GameId) -> Response:
    """Get the seat keys again. Needs the host key itself, not an app key."""
    seats = await games.seat_keys(games_of(request), games.WriteRequest(id, key_of(request)))
    return reply(replies.SeatKeys(seats), headers=_SECRET)
