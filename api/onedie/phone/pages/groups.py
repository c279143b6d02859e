"""Making a group, and what its key lets a phone do: change it, and remove its games."""

from contextlib import suppress
from urllib.parse import quote

from starlette.responses import JSONResponse, Response

from onedie import games
from onedie.errors import Forbidden, GameNotFound, InvalidRequest, KeyInvalid, Mistake, Refusal
from onedie.games import groups, selections
from onedie.phone.http import forms
from onedie.phone.http.context import PageContext
from onedie.phone.http.routing import Closed, Routes
from onedie.phone.views.qr_codes import Link, site_for_others
from onedie.rules import VARIANTS
from onedie.rules.terms import USUAL_RULES
from onedie.storage import Selection, StoredGroup
from onedie.web.replies import links

routes = Routes()

_GAMES_A_PAGE = 50


@routes.add("GET", "/groups")
async def show_new_group(context: PageContext) -> Response:
    _require_public(context)
    return _form_page(context, None)


@routes.add("POST", "/groups", creates=True)
async def make_group(context: PageContext) -> Response:
    _require_public(context)
    if context.only_changes_language:
        return _form_page(context, None)
    try:
        settings = _settings_sent(context)
        secret = context.secret_for(str(settings))
    except InvalidRequest as refusal:
        return _form_page(context, None, refusal)
    group, key, _ = await groups.create(context.games, settings, None, secret)
    context.cookies.keep_group(group.id, key)
    context.cookies.choose_group(group.id)
    return context.go_to(f"/group/{group.id}")


@routes.add("GET", "/group/{group_id}/settings")
async def show_settings(context: PageContext, group_id: str) -> Response:
    return _form_page(context, await _hosted(context, group_id))


@routes.add("POST", "/group/{group_id}/settings")
async def change_group(context: PageContext, group_id: str) -> Response:
    group, key = await _hosted(context, group_id), context.cookies.groups[group_id]
    if context.only_changes_language:
        return _form_page(context, group)
    try:
        settings = _settings_sent(context)._replace(is_open=bool(context.text("open")))
        await groups.update(context.games, group_id, key, settings)
    except InvalidRequest as refusal:
        return _form_page(context, group, refusal)
    return context.go_to(f"/group/{group_id}")


@routes.add("POST", "/group/{group_id}/delete")
async def delete_group(context: PageContext, group_id: str) -> Response:
    await _hosted(context, group_id)
    await groups.delete(context.games, group_id, context.cookies.groups[group_id])
    context.cookies.forget_group(group_id)
    return context.go_to("/")


@routes.add("POST", "/group/{group_id}/forget")
async def forget_group(context: PageContext, group_id: str) -> Response:
    if group_id in context.cookies.groups:
        context.cookies.forget_group(group_id)
    return context.go_to("/")


@routes.add("GET", "/group/{group_id}/games")
async def list_games(context: PageContext, group_id: str) -> Response:
    group, cursor = await groups.get(context.games, group_id), context.text("cursor")
    page = await selections.page(context.games, Selection(group.id), _GAMES_A_PAGE, cursor)
    return await context.long_page(
        "group_games.html",
        group=group,
        games=page.items,
        cursor=page.cursor_after(page.items[-1]) if page.has_more else None,
        is_host=is_host_of(context, group),
    )


@routes.add("POST", "/group/{group_id}/remove")
async def remove_game(context: PageContext, group_id: str) -> Response:
    await _hosted(context, group_id)
    call = games.WriteRequest(context.text("game"), context.cookies.groups[group_id])
    with suppress(GameNotFound):
        await games.delete(context.games, call)
    return context.go_to(f"/group/{group_id}/games")


@routes.add("GET", "/group/{group_id}/join")
async def show_joining(context: PageContext, group_id: str) -> Response:
    path = f"/group/{(await groups.get(context.games, group_id)).id}"
    return context.page("join.html", route=f"{path}/join", onward=path)


@routes.add("GET", "/group/{group_id}/join#{key}")
async def mend_link(context: PageContext, group_id: str, key: str) -> Response:
    """A chat app has written the link's # as %23."""
    return context.go_to(f"/group/{quote(group_id)}/join#{quote(key)}")


@routes.add("POST", "/phone/group/{group_id}/join")
async def take_key(context: PageContext, group_id: str) -> Response:
    group, key = await groups.get(context.games, group_id), (context.json or {}).get("key")
    if not isinstance(key, str) or not key.isascii() or not groups.is_key_of(group, key):
        raise KeyInvalid("This key is not for this group.", cause="bad_group_link")
    context.cookies.keep_group(group.id, key)
    return JSONResponse({"outcome": "written"})


def is_host_of(context: PageContext, group: StoredGroup) -> bool:
    return groups.is_key_of(group, context.cookies.groups.get(group.id))


async def _hosted(context: PageContext, group_id: str) -> StoredGroup:
    group = await groups.get(context.games, group_id)
    if not is_host_of(context, group):
        raise Forbidden("This needs the group's key.", cause="not_group_host")
    return group


def _require_public(context: PageContext) -> None:
    if not context.games.are_public:
        raise Closed("Only apps may create groups here.")


def _settings_sent(context: PageContext) -> groups.GroupSettings:
    try:
        name = forms.fields(group_name=context.text("name") or " ").group_name
    except InvalidRequest:
        raise InvalidRequest([Mistake("", "The name will not do.", "group_name")]) from None
    sent = forms.fields(variant=context.text("variant"), dice=context.text("dice"))
    house_rules = forms.house_rules_sent(context, sent.variant or next(iter(VARIANTS)))
    return groups.GroupSettings(name, sent.variant, house_rules, sent.dice)


def _form_page(
    context: PageContext, group: StoredGroup | None, refusal: Refusal | None = None
) -> Response:
    typed = {"name": "", "variant": "", "dice": "either", "open": "yes", **USUAL_RULES.as_dict()}
    host = None
    if group:
        typed |= {"name": group.name, "variant": group.variant or "", "dice": group.dice}
        typed |= {"open": "yes" if group.is_open else "", **groups.house_rules_of(group).as_dict()}
        key = context.cookies.groups[group.id] or ""
        host = Link(links.group_host_link(site_for_others(context), group.id, key))
    if context.request.method == "POST":
        typed = {name: context.text(name) for name in typed}
    typed = {name: str(value) for name, value in typed.items()}
    return context.page("group_form.html", refusal, group=group, typed=typed, host=host)
