"""Routes that create, change and delete whole games."""

from fastapi import Request
from starlette.responses import Response

from onedie import errors, games
from onedie.games.access.privacy import RedactedGame
from onedie.v1 import replies, requests, serializers
from onedie.v1.etags import expected_stamps
from onedie.v1.operations import Operation
from onedie.v1.problems import BODY_ERRORS, GAME_ERRORS, WRITE_ERRORS
from onedie.v1.routing import (
    GameId,
    Routes,
    games_of,
    idempotency_key_of,
    key_of,
    redacted,
    write_request_of,
)
from onedie.v1.serializers import NO_STORE, location_of, replay_headers, reply, written_reply
from onedie.web.replies.links import site_of
from onedie.web.requests.language import accepted_language

routes = Routes()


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
        raises=(
            *BODY_ERRORS,
            errors.Forbidden,
            errors.GroupNotFound,
            errors.LimitReached,
            errors.Unavailable,
        ),
    ),
)
async def create_a_game(request: Request, body: requests.GameInput) -> Response:
    """Store a new game, and get its keys and links.

    Keep the host key, since the server stores only its hash. If you send a key, it must be an app
    key, and the game then belongs to that app.

    For 24 hours, a request with the same Idempotency-Key returns the same game with its keys. So
    that header must be a secret: random, and at least 20 characters long.
    """
    game, keys, replayed = await games.create(
        games_of(request),
        body,
        dice=body.dice,
        metadata=body.metadata,
        player_ids=body.player_ids,
        computer_seats=body.computer_seats,
        group_id=body.group,
        played_at=body.played_at,
        key=key_of(request),
        idempotency_key=idempotency_key_of(request),
    )
    # Nothing is redacted, since this reply also holds the host key.
    site = site_of(request)
    language = accepted_language(request)
    created = serializers.created_game(RedactedGame(game), keys, site, language)
    headers = location_of(request, game) | replay_headers(replayed=replayed) | NO_STORE
    return reply(created, 201, headers)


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
        raises=(*WRITE_ERRORS, errors.Forbidden, errors.RollsAreFinal, errors.GameFinished),
    ),
)
async def update_a_game(request: Request, id: GameId, body: requests.GameUpdate) -> Response:
    """Replace the game's names, player ids, targets, metadata or computer seats.

    Fields that are left out stay as they are. Needs the host key, or the key of the game's group or
    app.

    A series of up to 20 games changes all at once. A longer one changes a few games at a time, the
    newest first, while play goes on. Until that is done, another change to its people gets 503: a
    new name or id, an added player, a rematch with other players, `whole_series` or `erase_old`.
    While metadata is being changed through the series, any other change of metadata gets 503 too.

    After a 503 or no answer, send the request again. That also finishes the work if the server
    stopped halfway. If nobody repeats it, the first change to the series' people after 30 seconds
    does.
    """
    call = write_request_of(request, id, body.expected_version)
    wanted = games.Update(**body.model_dump(exclude={"expected_version"}))
    return await written_reply(request, await games.update(games_of(request), call, wanted))


@routes.add(
    "DELETE",
    "/games/{id}",
    Operation(
        id="games.delete",
        status=204,
        key="required",
        takes_if_match=True,
        raises=(*GAME_ERRORS, errors.Forbidden),
    ),
)
async def delete_a_game(request: Request, id: GameId) -> Response:
    """Delete the game and its history for good. Needs the host key, or the group's or app's key.

    If a series has the games A, B and C, and B is deleted, C becomes the rematch of A. If the last
    game is deleted, the one before it can have a new rematch.
    """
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
        raises=(
            *BODY_ERRORS,
            *GAME_ERRORS,
            errors.Forbidden,
            errors.GameInProgress,
            errors.LimitReached,
        ),
    ),
)
async def play_a_rematch(
    request: Request, id: GameId, body: requests.Rematch | None = None
) -> Response:
    """Start the next game of the series, which has the same keys.

    By default, the first turn passes to the next player, provided that this game had a turn. A
    finished or ended game has only one rematch, so whoever asks later gets that same game.

    Any of the game's keys will do, but a seat key cannot change `players`, `computer_seats` or
    `dice`, or give `player_ids` or `played_at`.
    """
    body = body or requests.Rematch()
    call = games.WriteRequest(id, key_of(request), expected_stamps=expected_stamps(request))
    rules = body.house_rules.model_dump(exclude_unset=True) if body.house_rules else None
    wanted = games.Rematch(**body.model_dump())._replace(house_rules=rules)
    game, is_new = await games.rematch(games_of(request), call, wanted)
    shape = serializers.game(await redacted(request, game), accepted_language(request))
    return reply(shape, 201 if is_new else 200, location_of(request, game))


@routes.add(
    "POST",
    "/games/{id}/players",
    Operation(
        id="games.add_player",
        reply=replies.Game,
        key="required",
        idempotency_key="plain",
        takes_if_match=True,
        takes_language=True,
        raises=(*WRITE_ERRORS, errors.Forbidden, errors.GameInProgress, errors.GameFinished),
    ),
)
async def add_a_player(request: Request, id: GameId, body: requests.PlayerInput) -> Response:
    """Add a player in the next seat, before the first turn is taken.

    Needs the host key, or the key of the game's group or app. A game has at most four players. To
    get the new player's seat key, read the game's keys again with the host key.
    """
    call = write_request_of(request, id, body.expected_version)
    written = await games.add_player(
        games_of(request), call, body.name, body.player_id, body.target
    )
    return await written_reply(request, written)


@routes.add(
    "POST",
    "/games/{id}/end",
    Operation(
        id="games.end",
        reply=replies.Game,
        key="required",
        idempotency_key="plain",
        takes_if_match=True,
        takes_language=True,
        raises=(*WRITE_ERRORS, errors.Forbidden, errors.GameFinished),
    ),
)
async def end_a_game(request: Request, id: GameId, body: requests.Write | None = None) -> Response:
    """End an unfinished game early.

    It then has no winners and is in no statistics, and playing or editing it gets `game_finished`.
    Until it has a rematch, an undo reopens it, whatever `dice` says.

    To replace a wrongly chosen rematch, end it and ask for its rematch. The same seat then starts.
    A host can end any game. A seat key can end only a rematch that has no rolls, and can undo that.
    """
    call = write_request_of(request, id, body.expected_version if body else None)
    return await written_reply(request, await games.end(games_of(request), call))
