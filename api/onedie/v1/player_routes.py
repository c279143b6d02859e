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
    """Give a person another name in a group's or an app's games. Needs the group's or app's key.

    In each series, this covers every game that the person played in, under whatever name.

    With `player`, a game where another seat already has the new name is skipped. If someone with no
    id has that name in other games of the series, and the two have never played together, they
    become one person.

    With `player_id`, nothing is skipped or merged. Where another seat has the new name, the person
    gets a numbered name like "Emma 2".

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
    """Erase a person's name and id from a group's or an app's games, for good.

    Needs the group's key or the app key. In each series, this covers every game that the person
    played in, under whatever name, and those games' histories.

    Their seats get a placeholder name and are left out of the statistics, and their seat keys are
    revoked. The other players' results stay. Metadata is not changed, so remove any personal data
    from it yourself. After a 503 or no answer, repeat the call.

    If Ann's name or id was once entered for Bo, forgetting Ann takes it out of Bo's history too,
    and Bo stays. Someone who has the same name and another id keeps their name.
    """
    who = Who(body.player, body.player_id, body.group)
    changed = await players.forget(games_of(request), key_of(request), who)
    return reply(replies.ForgottenPlayer(changed.games))
