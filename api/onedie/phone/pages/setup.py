"""Setting a game up, and starting it."""

from typing import NamedTuple

from starlette.responses import Response

from onedie import games
from onedie.errors import InvalidRequest, Mistake, NotFound, Refusal
from onedie.games import groups
from onedie.games.keys import digest
from onedie.games.series import Standing
from onedie.phone.http import forms
from onedie.phone.http.context import PageContext
from onedie.phone.http.routing import Closed, Routes
from onedie.phone.pages.setup_form import (
    Form,
    by_form_row,
    first_form,
    form_sent,
    group_choices,
    known_group,
    names_in,
    play_from,
)
from onedie.rules import VARIANTS, Play, check
from onedie.rules.names import likeness
from onedie.rules.terms import MAX_PLAYERS
from onedie.rules.validation_errors import validate
from onedie.storage import StoredGame

routes = Routes()

# How many games one copy of the form can start, by Back and Start again.
_MOST_RESTARTS = 50


class Series(NamedTuple):
    """The evening that a new game could carry on."""

    last: StoredGame
    standing: Standing


@routes.add("GET", "/new/{variant}")
async def set_up_game(context: PageContext, variant: str) -> Response:
    require_open(context, variant)
    return await _setup_page(context, await first_form(context) | {"variant": variant})


@routes.add("GET", "/group/{group_id}/start")
async def set_up_game_in_group(context: PageContext, group_id: str) -> Response:
    group = await groups.get(context.games, group_id)
    if group.app or not context.games.are_public:
        raise Closed("Only apps may create games here.")
    groups.require_open(group)
    context.cookies.keep_group(group.id)
    context.cookies.choose_group(group.id)
    if group.variant is None:
        return context.go_to("/")
    return await _setup_page(context, await first_form(context) | {"variant": group.variant})


@routes.add("POST", "/new/{variant}", creates=True)
async def start_game(context: PageContext, variant: str) -> Response:
    require_open(context, variant)
    typed = form_sent(context) | {"variant": variant}
    if context.only_changes_language:
        return await _setup_page(context, typed)
    try:
        return await start_from_form(context, typed)
    except Refusal as refusal:
        return await _setup_page(context, typed, refusal)


async def _setup_page(
    context: PageContext, typed: Form, refusal: Refusal | None = None
) -> Response:
    series = None if context.is_cached else await _open_series(context, typed)
    here = f"/new/{typed['variant']}"
    return context.page(
        "setup.html",
        refusal,
        typed=typed,
        series=series,
        here=here,
        groups=await group_choices(context),
    )


async def _open_series(context: PageContext, typed: Form) -> Series | None:
    """The phone's latest series, if these are its players and its last game is over."""
    names = names_in(typed)
    recent = await games.of_series(context.games, context.cookies.keys, limit=1)
    last = recent and await games.get(
        context.games, await games.latest_id(context.games, recent[0])
    )
    if not last or last.position.next or last.rematch_id or len(names) < 2:
        return None
    if known_group(context, last) != typed["group"] or last.computer_seats:
        return None
    if list(map(likeness, names)) != list(map(likeness, last.position.setup.players)):
        return None
    return Series(last, await games.standing(context.games, last))


async def start_from_form(context: PageContext, typed: Form) -> Response:
    people = [row for row in range(MAX_PLAYERS) if typed[f"player{row}"].strip()] or [0]
    rows = people = people[:1] if context.text("alone") else people
    computer_seats = []
    if typed["computer"] and not context.text("alone"):
        # It sits in the form's first empty row, and so takes that row's target.
        row = next((row for row in range(MAX_PLAYERS) if row not in people), None)
        if row is None:
            raise InvalidRequest([Mistake("", "No seat is left.", "table_full")])
        typed = typed | {f"player{row}": context.words["computer"].capitalize()}
        rows = sorted([*people, row])
        computer_seats = [rows.index(row)]
    secret = context.secret_for(f"{rows} {typed}")
    try:
        rolls = await forms.rolls_in(context, typed["rolls"])
        play = validate(Play, play_from(context, typed, rows, secret) | {"rolls": rolls})
        check(play)
    except InvalidRequest as refusal:
        raise by_form_row(refusal, rows) from None
    dice = forms.fields(dice=typed["dice"]).dice
    if rematch := await _carry_on(context, play, dice, typed["group"]):
        return context.go_to(f"/play/{rematch.id}")
    for _ in range(_MOST_RESTARTS):
        game, keys, replayed = await games.create(
            context.games,
            play,
            dice=dice,
            computer_seats=computer_seats,
            group_id=typed["group"] or None,
            idempotency_key=secret,
        )
        # If that game has been played in since, this is Back and Start, not a second tap.
        if not replayed or not game.version:
            break
        secret = digest(secret)
    await context.keep_key(game, keys.host)
    context.cookies.choose_group(typed["group"])
    if typed[f"player{people[0]}"].strip() and not context.text("alone"):
        context.cookies.keep_names([play.players[rows.index(row)] for row in people])
    return context.go_to(f"/play/{game.id}")


async def _carry_on(
    context: PageContext, play: Play, dice: str, group_id: str
) -> StoredGame | None:
    """The next game of the series that the form offered, if that was chosen and still fits."""
    if not context.text("carry_on"):
        return None
    viewer = await context.viewer_of(context.text("carry_on"))
    last = viewer.game
    names = map(likeness, last.position.setup.players)
    if list(names) != list(map(likeness, play.players)) or known_group(context, last) != group_id:
        return None
    if dice not in (last.dice, "either"):
        raise InvalidRequest([Mistake("/dice", "A series keeps its die.", "series_dice")])
    call, rules = games.WriteRequest(last.id, viewer.key), dict(play.house_rules)
    game, is_new = await games.rematch(
        context.games, call, games.Rematch(play.variant, play.targets, rules)
    )
    if is_new or (not game.version and game.position.setup.variant == play.variant):
        return game
    raise InvalidRequest([Mistake("", "The series has moved on.", "series_moved")])


def require_open(context: PageContext, variant: str) -> None:
    if variant not in VARIANTS:
        raise NotFound("No variant has this name.")
    if not context.games.are_public:
        raise Closed("Only apps may create games here.")
