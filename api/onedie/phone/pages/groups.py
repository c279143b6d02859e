"""The pages for creating a group, changing it, sharing its key and removing its games."""

from contextlib import suppress
from urllib.parse import quote

from starlette.responses import JSONResponse, Response

from onedie import games
from onedie.errors import (
    FieldError,
    Forbidden,
    GameNotFound,
    InvalidRequest,
    KeyInvalid,
    RequestError,
)
from onedie.games.groups import groups, selections
from onedie.phone.http import forms
from onedie.phone.http.context import PageContext
from onedie.phone.http.routing import Routes
from onedie.phone.views.qr_codes import Link, site_for_others
from onedie.rules import VARIANTS
from onedie.rules.terms import DEFAULT_HOUSE_RULES
from onedie.storage import StoredGroup
from onedie.web.replies import links

routes = Routes()

_GAMES_A_PAGE = 50


@routes.add("GET", "/groups")
async def show_new_group(context: PageContext) -> Response:
    context.require_right_to_start(None)
    return await _ask_for_room(context)


@routes.add("POST", "/groups", creates=True)
async def make_group(context: PageContext) -> Response:
    context.require_right_to_start(None)
    if context.only_changes_language or not context.cookies.has_room_for_key():
        return await _ask_for_room(context)
    try:
        settings = _settings_sent(context)
        secret = context.idempotency_key_for(str(settings))
    except InvalidRequest as error:
        return _form_page(context, None, error)
    group, key, _ = await groups.create(context.games, settings, None, secret)
    context.cookies.keep_group(group.id, key)
    context.cookies.choose_group(group.id)
    return context.go_to(f"/group/{group.id}/key")


@routes.add("GET", "/group/{group_id}/key")
async def show_key(context: PageContext, group_id: str) -> Response:
    """Show the group's key.

    It has its own page, since the board may be projected for a whole class.
    """
    group = await require_group_host(context, group_id)
    return context.page("group_key.html", group=group, host=host_link_of(context, group))


@routes.add("GET", "/group/{group_id}/settings")
async def show_settings(context: PageContext, group_id: str) -> Response:
    return _form_page(context, await require_group_host(context, group_id))


@routes.add("POST", "/group/{group_id}/settings")
async def change_group(context: PageContext, group_id: str) -> Response:
    group = await require_group_host(context, group_id)
    key = context.cookies.groups[group_id]
    if context.only_changes_language:
        return _form_page(context, group)
    try:
        settings = _settings_sent(context)._replace(is_open=bool(context.text("open")))
        settings = settings._replace(variant=settings.variant or "")
        await groups.update(context.games, group_id, key, settings)
    except InvalidRequest as error:
        return _form_page(context, group, error)
    return context.go_to(f"/group/{group_id}")


@routes.add("POST", "/group/{group_id}/delete")
async def delete_group(context: PageContext, group_id: str) -> Response:
    await require_group_host(context, group_id)
    await groups.delete(context.games, group_id, context.cookies.groups[group_id])
    context.cookies.forget_group(group_id)
    return context.go_to("/")


@routes.add("POST", "/group/{group_id}/forget")
async def forget_group(context: PageContext, group_id: str) -> Response:
    if group_id in context.cookies.groups:
        context.cookies.forget_group(group_id)
    return context.go_to("/groups" if context.text("for_room") else "/")


@routes.add("POST", "/group/{group_id}/key")
async def replace_key(context: PageContext, group_id: str) -> Response:
    """Replace the group's key.

    If the reply is lost, sending the form again gives the same new key.
    """
    key = context.cookies.groups.get(group_id)
    secret = context.idempotency_key_for("")
    group, new_key, _ = await groups.replace_key(context.games, group_id, key, secret)
    context.cookies.keep_group(group.id, new_key)
    return context.go_to(f"/group/{group.id}/settings?replaced")


@routes.add("GET", "/group/{group_id}/games")
async def list_games(context: PageContext, group_id: str) -> Response:
    group = await groups.get(context.games, group_id)
    cursor = context.text("cursor")
    page = await selections.page(
        context.games, selections.listed_in(group.id), _GAMES_A_PAGE, cursor
    )
    return await context.long_page(
        "group_games.html",
        group=group,
        games=page.items,
        cursor=page.cursor_after(page.items[-1]) if page.has_more else None,
        is_host=is_host_of(context, group),
    )


@routes.add("POST", "/group/{group_id}/remove")
async def remove_game(context: PageContext, group_id: str) -> Response:
    await require_group_host(context, group_id)
    call = games.WriteRequest(context.text("game"), context.cookies.groups[group_id])
    with suppress(GameNotFound):
        await games.delete(context.games, call)
    return context.go_to(f"/group/{group_id}/games")


@routes.add("GET", "/group/{group_id}/join")
async def show_joining(context: PageContext, group_id: str) -> Response:
    path = f"/group/{(await groups.get(context.games, group_id)).id}"
    return context.page("join.html", route=f"{path}/join", onward=path)


@routes.add("GET", "/group/{group_id}/join#{key}")
async def repair_link(context: PageContext, group_id: str, key: str) -> Response:
    """Redirect a link in which a chat app has encoded # as %23."""
    return context.go_to(f"/group/{quote(group_id)}/join#{quote(key)}")


@routes.add("POST", "/phone/group/{group_id}/join")
async def take_key(context: PageContext, group_id: str) -> Response:
    group = await groups.get(context.games, group_id)
    key = (context.json or {}).get("key")
    if not isinstance(key, str) or not key.isascii() or not groups.is_key_of(group, key):
        raise KeyInvalid("This key is not for this group.", cause="bad_group_link")
    if not context.cookies.has_room_for_key(group.id):
        raise Forbidden("This device has no room for another key.", cause="no_room_for_key")
    context.cookies.keep_group(group.id, key)
    return JSONResponse({"outcome": "written"})


def is_host_of(context: PageContext, group: StoredGroup) -> bool:
    return groups.is_key_of(group, context.cookies.groups.get(group.id))


async def require_group_host(context: PageContext, group_id: str) -> StoredGroup:
    """Return the group. Raises Forbidden if this device does not have its key."""
    group = await groups.get(context.games, group_id)
    if not is_host_of(context, group):
        raise Forbidden("This needs the group's key.", cause="not_group_host")
    return group


def host_link_of(context: PageContext, group: StoredGroup) -> Link:
    key = context.cookies.groups[group.id] or ""
    return Link(links.group_host_link(site_for_others(context), group.id, key))


async def _ask_for_room(context: PageContext) -> Response:
    """Show the form for a new group.

    If the device already holds as many group keys as it can, it asks the user to remove one
    instead.
    """
    held = [group for group in await context.own_groups() if is_host_of(context, group)]
    # First drop the keys that no longer work, such as those of deleted groups.
    for id in {id for id, key in context.cookies.groups.items() if key} - {g.id for g in held}:
        context.cookies.forget_group(id)
    if context.cookies.has_room_for_key():
        return _form_page(context, None)
    return await context.long_page(
        "group_keys.html", held=[(group, host_link_of(context, group)) for group in held]
    )


def _settings_sent(context: PageContext) -> groups.GroupSettings:
    try:
        name = forms.fields(group_name=context.text("name") or " ").group_name
    except InvalidRequest:
        raise InvalidRequest([FieldError("", "The name will not do.", "group_name")]) from None
    sent = forms.fields(variant=context.text("variant"), dice=context.text("dice"))
    house_rules = forms.house_rules_sent(context, sent.variant or next(iter(VARIANTS)))
    return groups.GroupSettings(name, sent.variant, house_rules, sent.dice)


def _form_page(
    context: PageContext, group: StoredGroup | None, error: RequestError | None = None
) -> Response:
    typed = {
        "name": "",
        "variant": "",
        "dice": "either",
        "open": "yes",
        **DEFAULT_HOUSE_RULES.as_dict(),
    }
    host = None
    if group:
        typed |= {"name": group.name, "variant": group.variant or "", "dice": group.dice}
        typed |= {"open": "yes" if group.is_open else "", **groups.house_rules_of(group).as_dict()}
        host = host_link_of(context, group)
    if context.request.method == "POST":
        typed = {name: context.text(name) for name in typed}
    typed = {name: str(value) for name, value in typed.items()}
    return context.page(
        "group_form.html",
        error,
        group=group,
        typed=typed,
        host=host,
        was_replaced="replaced" in context.sent,
    )
