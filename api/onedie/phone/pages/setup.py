"""The routes of the set-up form, which starts either a new series or the next game of one.

With JavaScript, the phone handles the form itself, and these routes only show it.
"""

from contextlib import suppress
from datetime import datetime

from starlette.responses import Response

from onedie import games
from onedie.errors import FieldError, GameFinished, InvalidRequest, NotFound, RequestError
from onedie.formats import Reading
from onedie.formats.records import Options
from onedie.games.access.keys import digest
from onedie.games.groups import groups
from onedie.games.people.matching import Roster, roster_for
from onedie.games.play.rematches import has_turns, next_game
from onedie.phone.api.starting import correct_names
from onedie.phone.api.state import viewer_state
from onedie.phone.http import forms
from onedie.phone.http.context import PageContext
from onedie.phone.http.routing import Routes
from onedie.phone.http.viewers import Viewer, keep_key, viewer_in, viewer_of
from onedie.phone.pages.namesakes import require_confirmed_names
from onedie.phone.pages.setup_form import (
    Form,
    Table,
    chosen_but_closed,
    first_form,
    form_after,
    form_sent,
    last_hosted_table,
    open_groups,
)
from onedie.phone.pages.setup_reading import ChosenSetup, UnclearNames, corrections_in, read_setup
from onedie.rules import VARIANTS
from onedie.storage import StoredGame

routes = Routes()

# The most games that one copy of the form can start, by pressing Back and Start repeatedly.
_MAX_RESTARTS = 50


@routes.add("GET", "/new/{variant}")
async def set_up_game(context: PageContext, variant: str) -> Response:
    _require_variant(variant)
    table = await last_hosted_table(context)
    typed = await first_form(context, table) | {"variant": variant}
    if not context.is_cached:
        context.require_right_to_start(next((g.id for g in await open_groups(context)), None))
    return await _setup_page(context, typed, table)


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
            table = await _table_carried_on(context, typed)
            response = await start_from_form(context, typed, table)
            context.cookies.choose_group(typed["group"], always=bool(typed["always"]))
            return response
    except RequestError as problem:
        error = problem
    return await _setup_page(context, typed, await last_hosted_table(context), error)


async def _table_carried_on(context: PageContext, typed: Form) -> Table | None:
    """Return the table whose wins the form carries on, or None if that is not ticked.

    Raises InvalidRequest if that table is in another group, or has played on since the form was
    shown.
    """
    if not typed["carry_on"]:
        return None
    last = await viewer_of(context, typed["carry_on"])
    if context.known_group(last.game) != typed["group"]:
        raise InvalidRequest([FieldError("", "A table stays in its group.", "table_in_group")])
    rematch_id = last.game.rematch_id
    if rematch_id and has_turns((await games.get(context.games, rematch_id)).position):
        raise InvalidRequest([FieldError("", "The table has played on.", "series_moved")])
    return Table(last, await viewer_of(context, typed["named"]) if typed["named"] else last)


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
    if viewer.group:
        groups.require_open(viewer.group)
    typed = await form_after(context, viewer.game)
    typed["variant"] = forms.fields(variant=context.text("variant")).variant or typed["variant"]
    return await _setup_page(context, typed, Table(viewer, viewer), is_next=True)


@routes.add("POST", "/play/{id}/next", creates=True)
async def start_next_game(context: PageContext, id: str) -> Response:
    viewer = await viewer_of(context, id)
    typed = form_sent(context) | {"group": context.known_group(viewer.game)}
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
            return await start_from_form(context, typed, Table(viewer, viewer))
    except RequestError as problem:
        error = problem
    return await _setup_page(context, typed, Table(viewer, viewer), error, is_next=True)


async def start_from_form(
    context: PageContext,
    typed: Form,
    table: Table | None,
    played_at: datetime | None = None,
    reading: Reading | None = None,
) -> Response:
    """Start the game that the form describes, and redirect to it.

    It is the next game of `table`, whoever plays in it, or else the first game of a new series.
    static/ui/starting.js does the same on the phone. Any rolls come from `reading`, or else from
    the form's field `rolls`.

    Raises InvalidRequest for a bad form. Raises UnclearNames or UnconfirmedNames if the host must
    first say who a new name is.
    """
    secret = context.idempotency_key_for(f"{context.text('alone')} {typed}")
    if reading is None and typed["rolls"]:
        reading = await context.services.files.read(context.sender, typed["rolls"], Options())
    chosen = read_setup(
        context, typed, secret, reading or Reading([]), is_carried=table is not None
    )
    if table:
        if table.last.is_host:
            await _prepare_table(context, typed, table, chosen)
        return await _start_rematch(context, table.last, _rematch_of(chosen))
    for group in await groups.among(context.games, [typed["group"]]):
        await require_confirmed_names(context, group, chosen.play.players)
    return await _start_series(context, chosen, typed["group"] or None, secret, played_at)


async def _prepare_table(
    context: PageContext, typed: Form, table: Table, chosen: ChosenSetup
) -> None:
    """Correct the names that the host has corrected, and stop the last game if the form says so."""
    last, named = table
    await require_confirmed_names(context, last.group, chosen.play.players)
    call = games.WriteRequest(last.game.id, last.key)
    roster = await roster_for(context.games, call)
    await correct_names(context, named, corrections_in(context, typed, named.game, roster))
    if typed["stops_last"]:
        with suppress(GameFinished):
            await games.end(context.games, call)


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
    """Start the next game, and redirect to it.

    If another phone has started a different one, a host's game takes its place unless someone has
    taken a turn in it. Otherwise the player is led to that one, and told so.
    """
    call = games.WriteRequest(last.game.id, last.key)
    game, is_new = await games.rematch(context.games, call, wanted, instead=True)
    if is_new:
        return context.go_to(f"/play/{game.id}")
    ours = next_game(last.game, wanted, Roster())
    # Skip any games that were swapped away, to reach the one that took their place.
    while game.rematch_id and not has_turns(game.position):
        game = await games.get(context.games, game.rematch_id)
    theirs = await viewer_in(context, game)
    if _settings_of(ours) == _settings_of(theirs.game):
        return context.go_to(theirs.path)
    if theirs.is_host and theirs.may_change_game:
        return await _start_rematch(context, theirs, _settings_of(ours))
    return context.go_to(f"{theirs.path}?notice=other_rematch")


def _settings_of(game: StoredGame) -> games.Rematch:
    """Return the request for a rematch that is set up just as this game is."""
    setup = game.position.setup
    rules = setup.house_rules.as_dict()
    return games.Rematch(
        setup.variant, setup.targets, rules, setup.players, None, game.computer_seats, game.dice
    )


async def _setup_page(
    context: PageContext,
    typed: Form,
    table: Table | None,
    error: RequestError | None = None,
    *,
    is_next: bool = False,
) -> Response:
    last, named = table or (None, None)
    states = last and {"last": await viewer_state(context, last)}
    if states and named and named is not last:
        states["named"] = await viewer_state(context, named)
    return context.page(
        "setup.html",
        error,
        typed=typed,
        last=last,
        named=named,
        standing=last and await games.standing(context.games, last.game),
        asked=error.old_names if isinstance(error, UnclearNames) else {},
        is_next=is_next,
        groups=[] if is_next else await open_groups(context),
        closed_group=None if is_next else await chosen_but_closed(context),
        here=f"{last.path}/next" if last and is_next else f"/new/{typed['variant']}",
        data={
            "table": states,
            "isNext": is_next,
            "wasSent": context.request.method == "POST",
        },
    )


def _require_variant(variant: str) -> None:
    if variant not in VARIANTS:
        raise NotFound("No variant has this name.")
