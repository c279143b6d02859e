"""Routes that hand out and revoke the keys of a game's series, and tell what a key opens."""

from fastapi import Request
from starlette.responses import Response

from onedie import errors, games
from onedie.v1 import replies, requests, serializers
from onedie.v1.operations import Operation
from onedie.v1.problems import GAME_ERRORS, WRITE_ERRORS
from onedie.v1.routing import GameId, Routes, games_of, key_of, write_request_of
from onedie.v1.serializers import NO_STORE, replay_headers, reply
from onedie.web.replies.links import site_of

routes = Routes()


@routes.add(
    "GET",
    "/games/{id}/keys",
    Operation(
        id="games.keys",
        reply=replies.SeatKeys,
        key="required",
        raises=(*GAME_ERRORS, errors.Forbidden),
    ),
)
async def get_the_seat_keys(request: Request, id: GameId) -> Response:
    """Get the keys and links of this game's people. Needs the host key itself, not an app key.

    A seat key belongs to a person, so call this again after the people have changed. It cannot
    write to a game that its person sits out, and it opens nothing once they are forgotten.
    """
    game, keys, _ = await games.own_keys(games_of(request), games.WriteRequest(id, key_of(request)))
    issued = serializers.issued_keys(game, keys, site_of(request))
    return reply(replies.SeatKeys(issued.seats, issued.links), headers=NO_STORE)


@routes.add(
    "GET",
    "/games/{id}/seat",
    Operation(id="games.seat", reply=replies.OwnSeat, key="required", raises=GAME_ERRORS),
)
async def get_your_own_seat(request: Request, id: GameId) -> Response:
    """Tell which seat this key has in the game, and whether it is a host's.

    A seat key follows its person, so ask again in a rematch, and after the players have changed.
    """
    caller = await games.own_caller(games_of(request), id, key_of(request))
    seat = caller.seat if caller else None
    is_host = caller is not None and seat is None
    return reply(replies.OwnSeat(seat, is_host), headers=NO_STORE)


@routes.add(
    "POST",
    "/games/{id}/keys",
    Operation(
        id="games.issue_keys",
        status=201,
        reply=replies.IssuedKeys,
        key="required",
        idempotency_key="secret",
        takes_if_match=True,
        raises=(*WRITE_ERRORS, errors.Forbidden),
    ),
)
async def issue_keys(request: Request, id: GameId, body: requests.Write | None = None) -> Response:
    """Get another host key, with its seat keys and links, for use throughout the series.

    Needs the host key or the app key. A series can have up to 20 such sets of keys.

    A request with the same Idempotency-Key returns the same keys again. So that header must be a
    secret: random, and at least 20 characters long.
    """
    call = write_request_of(request, id, body.expected_version if body else None)
    game, keys, replayed = await games.issue_keys(games_of(request), call)
    headers = replay_headers(replayed=replayed) | NO_STORE
    return reply(serializers.issued_keys(game, keys, site_of(request)), 201, headers)


@routes.add(
    "DELETE",
    "/games/{id}/keys",
    Operation(
        id="games.revoke_keys",
        status=204,
        key="required",
        idempotency_key="plain",
        takes_if_match=True,
        raises=(*GAME_ERRORS, errors.Forbidden),
    ),
)
async def revoke_keys(request: Request, id: GameId) -> Response:
    """Revoke every set of keys to the series, except the set that this host key belongs to.

    With the app key, it revokes every set.
    """
    written = await games.revoke_keys(games_of(request), write_request_of(request, id, None))
    return Response(status_code=204, headers=replay_headers(replayed=written.replayed))
