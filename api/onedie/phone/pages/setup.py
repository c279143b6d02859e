"""The routes of the set-up form, which starts either a new series or the next game of one.

With JavaScript, the phone handles the form itself, and these routes only show it.
"""

from datetime import datetime

from starlette.responses import Response

from onedie import games
from onedie.errors import FieldError, InvalidRequest, NotFound, RequestError
from onedie.games.access.keys import digest
from onedie.games.groups import groups
from onedie.games.people.matching import Roster, match_players, roster_for
from onedie.games.play.rematches import next_game
from onedie.phone.api.starting import correct_names
from onedie.phone.api.state import viewer_state
from onedie.phone.http import forms
from onedie.phone.http.context import PageContext
from onedie.phone.http.routing import Routes
from onedie.phone.http.viewers import Viewer, keep_key, viewer_of
from onedie.phone.pages.namesakes import require_confirmed_names
from onedie.phone.pages.setup_form import (
    Form,
    first_form,
    form_after,
    form_sent,
    last_hosted_game,
    open_groups,
)
from onedie.phone.pages.setup_reading import ChosenSetup, UnclearNames, corrections_in, read_setup
from onedie.rules import VARIANTS

routes = Routes()

# The most games that one copy of the form can start, by pressing Back and Start repeatedly.
_MAX_RESTARTS = 50


@routes.add("GET", "/new/{variant}")
async def set_up_game(context: PageContext, variant: str) -> Response:
    _require_variant(variant)
    last = await last_hosted_game(context)
    typed = await first_form(context, last) | {"variant": variant}
    if not context.is_cached:
        context.require_right_to_start(next((g.id for g in await open_groups(context)), None))
    return await _setup_page(context, typed, last)


@routes.add("GET", "/group/{group_id}/start")
async def set_up_game_in_group(context: PageContext, group_id: str) -> Response:
    group = await groups.get(context.games, group_id)
    context.require_right_to_start(group.id)
    groups.require_accepts_game_of(group, app=None)
    context.cookies.keep_group(group.id)
    context.cookies.choose_group(group.id)
    return await set_up_game(context, group.variant) if group.variant else context.go_to("/")


@routes.add("POST", "/new/{variant}", creates=True)
async def start_game(context: PageContext, variant: str) -> Response:
    _require_variant(variant)
    typed = form_sent(context) | {"variant": variant}
    error = None
    try:
        if not context.only_changes_language:
            is_carried = typed["carry_on"] and not context.text("alone")
            last = await viewer_of(context, typed["carry_on"]) if is_carried else None
            return await start_from_form(context, typed, last)
    except RequestError as problem:
        error = problem
    return await _setup_page(context, typed, await last_hosted_game(context), error)


@routes.add("GET", "/play/{id}/newest")
async def follow_rematches(context: PageContext, id: str) -> Response:
    newest = await games.latest_id(context.games, await games.get(context.games, id))
    return context.go_to(f"/play/{newest}")


@routes.add("GET", "/play/{id}/next")
async def set_up_next_game(context: PageContext, id: str) -> Response:
    viewer = await viewer_of(context, id)
    if viewer.game.rematch_id:
        return context.go_to(f"{viewer.path}/newest")
    viewer.require_caller()
    typed = await form_after(context, viewer.game)
    typed["variant"] = forms.fields(variant=context.text("variant")).variant or typed["variant"]
    return await _setup_page(context, typed, viewer, is_next=True)


@routes.add("POST", "/play/{id}/next", creates=True)
async def start_next_game(context: PageContext, id: str) -> Response:
    viewer = await viewer_of(context, id)
    typed = form_sent(context)
    error = None
    setup = viewer.game.position.setup
    typed["variant"] = forms.fields(variant=typed["variant"]).variant or setup.variant
    if "once" not in context.sent:
        # The Rematch and Next buttons skip the set-up form. Start at once, unless targets must be
        # chosen.
        if VARIANTS[typed["variant"]].needs_targets and not setup.targets:
            return context.go_to(f"{viewer.path}/next?variant={typed['variant']}")
        return await _start_rematch(context, viewer, games.Rematch(typed["variant"]))
    try:
        if not context.only_changes_language:
            chosen = await read_setup(
                context, typed, context.idempotency_key_for(""), is_carried=True
            )
            if viewer.is_host:
                await require_confirmed_names(context, viewer.group, chosen.play.players)
                roster = await roster_for(context.games, games.WriteRequest(id, viewer.key))
                await correct_names(
                    context, viewer, corrections_in(context, typed, viewer.game, roster)
                )
            return await _start_rematch(context, viewer, _rematch_of(chosen))
    except RequestError as problem:
        error = problem
    return await _setup_page(context, typed, viewer, error, is_next=True)


async def start_from_form(
    context: PageContext, typed: Form, last: Viewer | None, played_at: datetime | None = None
) -> Response:
    """Start the game that the form describes, and redirect to it.

    `last` is the phone's previous game, if any. The new game is its rematch if one of the names has
    played in that series, and otherwise begins a new series.

    Raises InvalidRequest for a bad form, or if the rematch would change group or has already been
    played. Raises UnclearNames if the host must first say who a new name is.
    """
    secret = context.idempotency_key_for(f"{context.text('alone')} {typed}")
    chosen = await read_setup(context, typed, secret, is_carried=last is not None)
    for group in await groups.among(context.games, [typed["group"]]):
        await require_confirmed_names(context, group, chosen.play.players)
    arrivals = [(None, name) for name in chosen.play.players]
    roster = Roster()
    if last:
        roster = await roster_for(context.games, games.WriteRequest(last.game.id, last.key))
    if last and any(match_players(arrivals, last.game.people, roster)):
        if context.known_group(last.game) != typed["group"]:
            raise InvalidRequest([FieldError("", "A table stays in its group.", "table_in_group")])
        if last.game.rematch_id and (await games.get(context.games, last.game.rematch_id)).version:
            raise InvalidRequest([FieldError("", "The table has played on.", "series_moved")])
        await correct_names(context, last, corrections_in(context, typed, last.game, roster))
        response = await _start_rematch(context, last, _rematch_of(chosen))
    else:
        response = await _start_series(context, chosen, typed["group"] or None, secret, played_at)
    # Do not remember an uploaded game's group, since the phone may not be playing there now.
    if not typed["rolls"]:
        context.cookies.choose_group(typed["group"], always=bool(typed["always"]))
    return response


async def _start_series(
    context: PageContext,
    chosen: ChosenSetup,
    group_id: str | None,
    secret: str,
    played_at: datetime | None,
) -> Response:
    context.require_right_to_start(group_id)
    for _ in range(_MAX_RESTARTS):
        game, keys, replayed = await games.create(
            context.games,
            chosen.play,
            dice=chosen.dice,
            computer_seats=chosen.computer_seats,
            group_id=group_id,
            played_at=played_at,
            idempotency_key=secret,
        )
        # If this form has already created a game and nobody has played it, this is a double tap, so
        # use that game. If it has been played, the player went Back to start another, so try again
        # with a new idempotency key.
        if not replayed or not game.version:
            break
        secret = digest(secret)
    await keep_key(context, game, keys.host)
    return context.go_to(f"/play/{game.id}")


def _rematch_of(chosen: ChosenSetup) -> games.Rematch:
    play, computer_seats, dice = chosen
    rules = dict(play.house_rules)
    return games.Rematch(
        play.variant, play.targets, rules, play.players, None, computer_seats, dice
    )


async def _start_rematch(context: PageContext, last: Viewer, wanted: games.Rematch) -> Response:
    call = games.WriteRequest(last.game.id, last.key)
    game, is_new = await games.rematch(context.games, call, wanted, instead=True)
    is_as_chosen = (
        is_new or game.position.setup == next_game(last.game, wanted, Roster()).position.setup
    )
    return context.go_to(f"/play/{game.id}{'' if is_as_chosen else '?notice=other_rematch'}")


async def _setup_page(
    context: PageContext,
    typed: Form,
    last: Viewer | None,
    error: RequestError | None = None,
    *,
    is_next: bool = False,
) -> Response:
    return context.page(
        "setup.html",
        error,
        typed=typed,
        last=last,
        standing=last and await games.standing(context.games, last.game),
        asked=error.rows if isinstance(error, UnclearNames) else (),
        is_next=is_next,
        groups=[] if is_next else await open_groups(context),
        here=f"{last.path}/next" if last and is_next else f"/new/{typed['variant']}",
        data={
            "last": last and await viewer_state(context, last),
            "isNext": is_next,
            "wasSent": context.request.method == "POST",
        },
    )


def _require_variant(variant: str) -> None:
    if variant not in VARIANTS:
        raise NotFound("No variant has this name.")
