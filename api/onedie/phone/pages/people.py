"""The page on which a group's host renames, merges or forgets one person in all its games."""

from starlette.responses import Response

from onedie import games
from onedie.errors import FieldError, InvalidRequest, NotFound
from onedie.games.people import players
from onedie.games.people.player_planner import Who
from onedie.phone.http import forms
from onedie.phone.http.context import PageContext
from onedie.phone.http.routing import Routes
from onedie.phone.pages.groups import require_group_host
from onedie.storage import StoredGroup
from onedie.storage.records import FORGOTTEN, Person
from onedie.web.middleware.proxy_headers import own_path

routes = Routes()


# The URL identifies the person by a game and a seat, so that no name ends up in a log.
_PATH = "/group/{group_id}/people/{game_id}/{seat:int}"


@routes.add("GET", _PATH)
async def show_person(context: PageContext, group_id: str, game_id: str, seat: int) -> Response:
    group = await require_group_host(context, group_id)
    if (person := await _person_in(context, group, game_id, seat)).number == FORGOTTEN:
        raise NotFound("Nobody sits there.")
    return await _person_page(context, group, person.name)


@routes.add("POST", _PATH)
async def change_person(context: PageContext, group_id: str, game_id: str, seat: int) -> Response:
    group = await require_group_host(context, group_id)
    old = context.text("old")
    person = await _person_in(context, group, game_id, seat)
    key = context.cookies.groups[group.id]
    if person.number == FORGOTTEN:
        return context.go_to(f"/group/{group.id}")
    if context.only_changes_language:
        return await _person_page(context, group, old)
    try:
        who = Who(None if person.id else _name_in(context, "old"), person.id, group.id)
        name = None if context.text("remove") else _name_in(context, "name")
        if name is None:
            changed = await players.forget(context.games, key, who)
        else:
            merges, sat_together = await players.preview_rename(context.games, key, who, name)
            if sat_together or (merges and context.text("merge") != name):
                cause = "sat_together" if sat_together else "merges"
                raise InvalidRequest([FieldError("", "Another person has this name.", cause)])
            changed = await players.rename(context.games, key, who, name, erase_old=True)
    except InvalidRequest as error:
        return await _person_page(context, group, old, error)
    if not changed.games and person.name not in (old, name):
        # The form is out of date, as after Back. Show it again for the person's present name.
        outdated = InvalidRequest([FieldError("", "The name has changed.", "renamed_since")])
        return await _person_page(context, group, person.name, outdated)
    return context.go_to(f"/group/{group.id}")


async def _person_in(context: PageContext, group: StoredGroup, game_id: str, seat: int) -> Person:
    game = await games.get(context.games, game_id)
    if game.group_id != group.id or seat >= len(game.people):
        raise NotFound("Nobody sits there.")
    return game.people[seat]


def _name_in(context: PageContext, field: str) -> str:
    try:
        return (forms.fields(players=[context.text(field)]).players or [""])[0]
    except InvalidRequest:
        raise InvalidRequest([FieldError("", "The name will not do.", "new_name")]) from None


async def _person_page(
    context: PageContext, group: StoredGroup, old: str, error: InvalidRequest | None = None
) -> Response:
    asks = error is not None and error.field_errors[0].cause == "merges"
    return context.page(
        "person.html",
        error,
        group=group,
        old=old,
        name=context.sent.get("name", old),
        names=[
            name for name, _ in await players.known_names(context.games, group.id) if name != old
        ],
        merge=_name_in(context, "name") if asks else None,
        here=own_path(context.request.scope),
    )
