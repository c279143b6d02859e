"""Routes that create, show, change and delete groups."""

from typing import Annotated

from fastapi import Path, Request
from starlette.responses import Response

from onedie import errors
from onedie.games.groups import groups
from onedie.v1 import replies, requests, serializers
from onedie.v1.operations import Operation
from onedie.v1.problems import BODY_ERRORS
from onedie.v1.routing import Routes, games_of, idempotency_key_of, key_of
from onedie.v1.serializers import NO_STORE, location_of, replay_headers, reply
from onedie.web.replies.links import site_of

routes = Routes()

GroupId = Annotated[str, Path(description="The group's `id`.")]

_GROUP_ERRORS = (errors.GroupNotFound, errors.NotFound, errors.Unavailable)


@routes.add(
    "POST",
    "/groups",
    Operation(
        id="groups.create",
        status=201,
        reply=replies.CreatedGroup,
        key="optional",
        idempotency_key="secret",
        creates=True,
        raises=(*BODY_ERRORS, errors.Unavailable),
    ),
)
async def create_a_group(request: Request, body: requests.GroupInput) -> Response:
    """Store a new group, and get its key and links.

    Keep the group's key, since the server stores only its hash. With an app key, the group takes
    only that app's games. Without one, it takes no app's games.

    A request with the same Idempotency-Key returns the same group with its key, until that key is
    replaced. So that header must be a secret: random, and at least 20 characters long.
    """
    group, key, replayed = await groups.create(
        games_of(request), _settings(body), key_of(request), idempotency_key_of(request)
    )
    headers = location_of(request, group) | replay_headers(replayed=replayed) | NO_STORE
    return reply(serializers.created_group(group, key, site_of(request)), 201, headers)


@routes.add(
    "GET", "/groups/{id}", Operation(id="groups.get", reply=replies.Group, raises=_GROUP_ERRORS)
)
async def get_a_group(request: Request, id: GroupId) -> Response:
    """Get the group's name and settings."""
    return reply(serializers.group(await groups.get(games_of(request), id)), headers=NO_STORE)


@routes.add(
    "PATCH",
    "/groups/{id}",
    Operation(
        id="groups.update",
        reply=replies.Group,
        key="required",
        raises=(*BODY_ERRORS, *_GROUP_ERRORS),
    ),
)
async def update_a_group(request: Request, id: GroupId, body: requests.GroupUpdate) -> Response:
    """Rename the group, change its settings, or close it.

    Needs the group's key, or the key of the app that created it.
    """
    settings = _settings(body)._replace(is_open=body.open)
    group = await groups.update(games_of(request), id, key_of(request), settings)
    return reply(serializers.group(group))


@routes.add(
    "DELETE",
    "/groups/{id}",
    Operation(id="groups.delete", status=204, key="required", raises=_GROUP_ERRORS),
)
async def delete_a_group(request: Request, id: GroupId) -> Response:
    """Delete the group, but not its games.

    Needs the group's key, or the key of the app that created it.
    """
    await groups.delete(games_of(request), id, key_of(request))
    return Response(status_code=204)


@routes.add(
    "POST",
    "/groups/{id}/key",
    Operation(
        id="groups.replace_key",
        status=201,
        reply=replies.CreatedGroup,
        key="required",
        idempotency_key="secret",
        raises=_GROUP_ERRORS,
    ),
)
async def replace_the_key(request: Request, id: GroupId) -> Response:
    """Get a new key and links for the group, and revoke the old key.

    Needs the group's current key, or the key of the app that owns the group.

    An exact retry, with the same Idempotency-Key, returns the same new key although the old one is
    revoked by then. So that header must be a secret: random, and at least 20 characters long.
    """
    group, key, replayed = await groups.replace_key(
        games_of(request), id, key_of(request), idempotency_key_of(request)
    )
    headers = replay_headers(replayed=replayed) | NO_STORE
    return reply(serializers.created_group(group, key, site_of(request)), 201, headers)


def _settings(body: requests.GroupInput | requests.GroupUpdate) -> groups.GroupSettings:
    house_rules = body.house_rules.model_dump(exclude_unset=True) if body.house_rules else None
    return groups.GroupSettings(body.name, body.variant, house_rules, body.dice)
