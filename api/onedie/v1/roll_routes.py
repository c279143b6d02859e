"""Routes that roll, guess, undo and edit rolls."""

from typing import Annotated

from fastapi import Path, Request
from starlette.responses import Response

from onedie import errors, games
from onedie.v1 import replies, requests, serializers
from onedie.v1.operations import Operation
from onedie.v1.problems import WRITE_ERRORS
from onedie.v1.routing import GameId, Routes, games_of, write_request_of
from onedie.v1.serializers import replay_headers, reply, written_reply
from onedie.web.requests.language import accepted_language

routes = Routes()

_TURN_ERRORS = (
    *WRITE_ERRORS,
    errors.Forbidden,
    errors.NotYourTurn,
    errors.GameFinished,
    errors.GuessStands,
)
_EDIT_ERRORS = (*WRITE_ERRORS, errors.Forbidden, errors.RollsAreFinal, errors.GameFinished)


@routes.add(
    "POST",
    "/games/{id}/rolls",
    Operation(
        id="games.roll",
        status=201,
        reply=replies.RollResult,
        key="required",
        idempotency_key="plain",
        takes_if_match=True,
        takes_language=True,
        raises=_TURN_ERRORS,
    ),
)
async def roll(request: Request, id: GameId, body: requests.RollInput | None = None) -> Response:
    """Log a roll of a real die or, without `value`, have the server roll.

    Any of the game's keys will do, but a seat key only on its own turn or for the shared opening
    roll. Computer seats that are next play at once.
    """
    body = body or requests.RollInput()
    call = write_request_of(request, id, body.expected_version)
    rolled = await games.roll(games_of(request), call, body.value, body.guess, body.seat)
    result = serializers.roll_result(rolled, accepted_language(request))
    return reply(result, 201, replay_headers(replayed=rolled.replayed))


@routes.add(
    "POST",
    "/games/{id}/guess",
    Operation(
        id="games.guess",
        reply=replies.Game,
        key="required",
        idempotency_key="plain",
        takes_if_match=True,
        takes_language=True,
        raises=_TURN_ERRORS,
    ),
)
async def announce_a_guess(request: Request, id: GameId, body: requests.NewGuess) -> Response:
    """Announce the guess for the next roll. Until the die is thrown, another call replaces it.

    Any of the game's keys will do, but a seat key only on its own turn.
    """
    call = write_request_of(request, id, body.expected_version)
    return await written_reply(request, await games.guess(games_of(request), call, body.guess))


@routes.add(
    "POST",
    "/games/{id}/undo",
    Operation(
        id="games.undo",
        reply=replies.Game,
        key="required",
        idempotency_key="plain",
        takes_if_match=True,
        takes_language=True,
        raises=(*_EDIT_ERRORS, errors.NothingToUndo),
    ),
)
async def undo(request: Request, id: GameId, body: requests.Write | None = None) -> Response:
    """Reopen a game that was ended early, or else take back an announced guess or the last roll.

    Undoing a person's roll also removes the computer's rolls after it, and undoing a server's roll
    removes its ties. If only the server rolls, rolls and guesses cannot be undone.

    A seat key can undo only that seat's actions. In a finished game, it must do so within two
    minutes of the finish, and before there is a rematch.
    """
    call = write_request_of(request, id, body.expected_version if body else None)
    return await written_reply(request, await games.undo(games_of(request), call))


@routes.add(
    "PATCH",
    "/games/{id}/rolls/{index}",
    Operation(
        id="games.correct",
        reply=replies.Game,
        key="required",
        idempotency_key="plain",
        takes_if_match=True,
        takes_language=True,
        raises=(*_EDIT_ERRORS, errors.RollNotFound, errors.CorrectionMovesTurns),
    ),
)
async def correct_a_roll(
    request: Request,
    id: GameId,
    index: Annotated[int, Path(description="The roll's place in `rolls`, from 0.")],
    body: requests.Correction,
) -> Response:
    """Change one roll, and score the game again.

    A host can correct anyone's rolls. A seat key can correct only its own, and only until the game
    is finished. A finished game in a closed group needs the group's or the app's key.

    A correction is refused if it would move later rolls to other turns, as when it makes a roll
    repeat its neighbour in a guessing game. It is also refused in a game that was ended early, or
    where only the server rolls.

    Like any edit, it drops an announced guess, and reopens a finished game if rolls are then
    missing.
    """
    call = write_request_of(request, id, body.expected_version)
    written = await games.correct(games_of(request), call, index, body.value, body.guess)
    return await written_reply(request, written)


@routes.add(
    "PUT",
    "/games/{id}/rolls",
    Operation(
        id="games.rewrite",
        reply=replies.Game,
        key="required",
        idempotency_key="plain",
        takes_if_match=True,
        takes_language=True,
        raises=_EDIT_ERRORS,
    ),
)
async def rewrite_the_rolls(request: Request, id: GameId, body: requests.Rewrite) -> Response:
    """Replace the whole list of rolls, such as to add a skipped roll or remove a doubled one.

    Needs `expected_version`, and the host key or the key of the game's group or app. To preview the
    result, send the game's settings with the new list to `POST /v1/score`.

    Like any edit, it drops an announced guess, and reopens a finished game if rolls are then
    missing. A roll keeps its `source` unless its place, value or seat changes.
    """
    call = write_request_of(request, id, body.expected_version)
    return await written_reply(request, await games.rewrite(games_of(request), call, body.rolls))
