"""Routes that play and mend."""

from typing import Annotated

from fastapi import Path, Request
from starlette.responses import Response

from onedie import errors, games
from onedie.v1 import replies, requests, serializers
from onedie.v1.problems import OF_A_WRITE, problems
from onedie.v1.routing import GameId, call_of, games_of, new_router
from onedie.v1.serializers import replay_headers, reply, written_reply
from onedie.web.language import accepted_language

router = new_router()

_OF_A_TURN = (*OF_A_WRITE, errors.NotYourTurn, errors.GameFinished, errors.GuessStands)
_OF_MENDING = (*OF_A_WRITE, errors.Forbidden, errors.RollsAreFinal)


@router.post(
    "/games/{id}/rolls",
    operation_id="games.roll",
    status_code=201,
    response_model=replies.RollResult,
    responses=problems(*_OF_A_TURN),
)
async def roll(request: Request, id: GameId, body: requests.NewRoll | None = None) -> Response:
    """Log a roll of a real die or, without `value`, have the server roll.

    Needs the key of the seat whose turn it is, or the host key.
    """
    body = body or requests.NewRoll()
    call = call_of(request, id, body.expected_version)
    rolled = await games.roll(games_of(request), call, body.value, body.guess, body.seat)
    result = serializers.roll_result(rolled, accepted_language(request))
    return reply(result, 201, replay_headers(replayed=rolled.replayed))


@router.post(
    "/games/{id}/guess",
    operation_id="games.guess",
    response_model=replies.Game,
    responses=problems(*_OF_A_TURN),
)
async def announce_a_guess(request: Request, id: GameId, body: requests.NewGuess) -> Response:
    """Announce a guess before its roll. It can be replaced until a throw is made.

    Needs the key of the seat whose turn it is, or the host key.
    """
    call = call_of(request, id, body.expected_version)
    return written_reply(request, await games.guess(games_of(request), call, body.guess))


@router.post(
    "/games/{id}/undo",
    operation_id="games.undo",
    response_model=replies.Game,
    responses=problems(*_OF_MENDING, errors.NothingToUndo),
)
async def undo(request: Request, id: GameId, body: requests.Write | None = None) -> Response:
    """Take back an announced guess or, if there is none, the last roll.

    A seat key can take back only its own.
    """
    call = call_of(request, id, body.expected_version if body else None)
    return written_reply(request, await games.undo(games_of(request), call))


@router.patch(
    "/games/{id}/rolls/{index}",
    operation_id="games.correct",
    response_model=replies.Game,
    responses=problems(*_OF_MENDING, errors.RollNotFound, errors.CorrectionMovesTurns),
)
async def correct_a_roll(
    request: Request,
    id: GameId,
    index: Annotated[int, Path(description="The roll's place in `rolls`, from 0.")],
    body: requests.Correction,
) -> Response:
    """Change one roll and score the game again, also after the finish.

    A seat key can correct only its own rolls.
    """
    call = call_of(request, id, body.expected_version)
    written = await games.correct(games_of(request), call, index, body.value, body.guess)
    return written_reply(request, written)


@router.put(
    "/games/{id}/rolls",
    operation_id="games.rewrite",
    response_model=replies.Game,
    responses=problems(*_OF_MENDING),
)
async def rewrite_the_rolls(request: Request, id: GameId, body: requests.Rewrite) -> Response:
    """Replace the whole list of rolls, to mend a skipped or doubled one.

    Scoring the same list without storing it gives a preview. Needs the host key.
    """
    call = call_of(request, id, body.expected_version)
    return written_reply(request, await games.rewrite(games_of(request), call, body.rolls))
