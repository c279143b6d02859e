"""With a group's key: renaming, merging or removing one person in all its games and histories."""

from starlette.responses import Response

from onedie import games
from onedie.errors import InvalidRequest, Mistake, NotFound, Refusal
from onedie.games.people import players
from onedie.phone.http import forms
from onedie.phone.http.context import PageContext
from onedie.phone.http.routing import Routes
from onedie.phone.pages.groups import hosted
from onedie.storage import StoredGroup
from onedie.storage.records import FORGOTTEN

routes = Routes()


@routes.add("GET", "/group/{group_id}/people/{game_id}/{seat:int}")
async def show_person(context: PageContext, group_id: str, game_id: str, seat: int) -> Response:
    """The address names a seat and not a name, which would end in the log."""
    group, game = await hosted(context, group_id), await games.get(context.games, game_id)
    person = game.people[seat] if game.group_id == group.id and seat < len(game.people) else None
    if person is None or person.number == FORGOTTEN:
        raise NotFound("Nobody sits there.")
    return await _person_page(context, group, person.name, person.id or "")


@routes.add("POST", "/group/{group_id}/people")
async def change_person(context: PageContext, group_id: str) -> Response:
    group, old, id = await hosted(context, group_id), context.text("old"), context.text("id")
    who = players.Who(None if id else old, id or None, group.id)
    key = context.cookies.groups[group.id]
    if context.only_changes_language:
        return await _person_page(context, group, old, id)
    try:
        forms.fields(players=[old])
        if context.text("remove"):
            await players.forget(context.games, key, who)
        else:
            [name] = forms.fields(players=[context.text("name")]).players or []
            if (await players.rename(context.games, key, who, name, erase_old=True)).skipped:
                raise InvalidRequest([Mistake("", "Both sat in some games.", "sat_together")])
    except InvalidRequest as refusal:
        return await _person_page(context, group, old, id, refusal)
    return context.go_to(f"/group/{group.id}")


async def _person_page(
    context: PageContext, group: StoredGroup, old: str, id: str, refusal: Refusal | None = None
) -> Response:
    names = [name for name, _ in await players.company_in(context.games, group.id) if name != old]
    name = context.sent.get("name", old)
    return context.page("person.html", refusal, group=group, old=old, id=id, name=name, names=names)
