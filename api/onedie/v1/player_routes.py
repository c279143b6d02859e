"""Routes about one person in all the games of a group or an app."""

from fastapi import Request
from starlette.responses import Response

from onedie import errors
from onedie.games.people import players
from onedie.games.people.player_planner import Who
from onedie.v1 import replies, requests
from onedie.v1.operations import Operation
from onedie.v1.problems import BODY_ERRORS
from onedie.v1.routing import Routes, games_of, key_of
from onedie.v1.serializers import reply

routes = Routes()

_PLAYER_ERRORS = (*BODY_ERRORS, errors.GroupNotFound, errors.Unavailable)


@routes.add(
    "POST",
    "/players/rename",
    Operation(
        id="players.rename", reply=replies.RenamedPlayer, key="required", raises=_PLAYER_ERRORS
    ),
)
async def rename_a_player(request: Request, body: requests.PlayerRenaming) -> Response:
    """Give a person another name in all their games. Needs the group's key or the app key.

    In each series it reaches every game in which the person sat, under whatever name.
    Renaming a `player` to another's name merges the two, and a game in which both sat is skipped.
    With `player_id` no game is skipped, and beside a namesake the name gets a number.
    After a 503 or no answer, repeat the call, and it does the rest.
    """
    who = Who(body.player, body.player_id, body.group)
    changed = await players.rename(
        games_of(request), key_of(request), who, body.name, erase_old=body.erase_old
    )
    return reply(replies.RenamedPlayer(*changed))


@routes.add(
    "POST",
    "/players/forget",
    Operation(
        id="players.forget", reply=replies.ForgottenPlayer, key="required", raises=_PLAYER_ERRORS
    ),
)
async def forget_a_player(request: Request, body: requests.Who) -> Response:
    """Erase a person's name and id from all games, for good. Needs the group's key or the app key.

    In each series it reaches every game in which the person sat, under whatever name, and its
    history. Their seats get a placeholder and count for nobody, their seat keys are revoked, and
    the others' results stay. Metadata is yours to clear. After a 503 or no answer, repeat the call.
    """
    who = Who(body.player, body.player_id, body.group)
    changed = await players.forget(games_of(request), key_of(request), who)
    return reply(replies.ForgottenPlayer(changed.games))
