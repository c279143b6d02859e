"""Choosing a game, setting it up, and starting from rolls that were written down."""

import random
from functools import cache
from typing import Any

from starlette.datastructures import UploadFile
from starlette.responses import Response

from onedie import games
from onedie.errors import InvalidRequest, Mistake, NotFound, Refusal
from onedie.games.creation import MIN_SECRET_KEY_LENGTH
from onedie.games.keys import digest
from onedie.phone import forms
from onedie.phone.context import PageContext
from onedie.phone.routing import Closed, Context, new_router
from onedie.rules import VARIANTS, Play, Sheet, score
from onedie.rules.play import example_play
from onedie.rules.terms import MAX_PLAYERS, MAX_THROWS, USUAL_RULES
from onedie.rules.validation_errors import validate
from onedie.settings import SUB_PATH
from onedie.wording import LANGUAGES

router = new_router()

RECENT_GAMES = 30


@router.get("/")
@router.get("/import")
async def choose_game(context: Context) -> Response:
    return await _start_page(context)


@router.post("/import")
async def preview_rolls(context: Context) -> Response:
    upload = context.sent.get("file")
    content = await upload.read() if isinstance(upload, UploadFile) else b""
    try:
        if content and context.text("text").strip():
            raise InvalidRequest([Mistake("", "Give text or a file.", "text_and_file")])
        rolls = await context.services.read_rolls(content or context.text("text").encode())
        if len(rolls) > MAX_THROWS:
            raise InvalidRequest([Mistake("", "Too many for one game.", "too_many_throws")])
    except Refusal as refusal:
        return await _start_page(context, refusal)
    variant = "higher_lower" if any(roll.guess for roll in rolls) else "match"
    typed = _first_form(context, variant) | {"rolls": forms.rolls_as_text(rolls)}
    return context.page("setup.html", typed=typed, rolls=rolls)


@router.get("/new/{variant}")
async def set_up_game(context: Context, variant: str) -> Response:
    _require_open(context, variant)
    return context.page("setup.html", typed=_first_form(context, variant), rolls=[])


@router.post("/new/{variant}")
async def start_game(context: Context, variant: str) -> Response:
    variant = context.text("variant") or variant
    _require_open(context, variant)
    typed = {name: context.text(name) for name in _first_form(context, variant)} | {
        "variant": variant
    }
    seats = [seat for seat in range(MAX_PLAYERS) if typed[f"player{seat}"].strip()] or [0]
    seats = seats[:1] if context.text("alone") else seats
    rolls = await forms.rolls_sent(context)
    # Sent twice, the form makes one game. Changed and sent again, it makes another.
    secret = digest(f"{context.text('once')} {seats} {typed}")
    try:
        if len(context.text("once")) < MIN_SECRET_KEY_LENGTH:
            raise InvalidRequest.at("", "The form is incomplete.")
        play = validate(Play, _play_from(context, variant, seats, secret) | {"rolls": rolls})
        dice = forms.fields(dice=typed["dice"]).dice
        game, keys, _ = await games.create(context.games, play, dice=dice, idempotency_key=secret)
    except Refusal as refusal:
        return context.page(
            "setup.html",
            _by_form_row(refusal, seats),
            typed=typed,
            rolls=rolls,
            here=f"/new/{variant}",
        )
    context.cookies.keep_key(game.series_id, keys.host)
    if typed[f"player{seats[0]}"].strip() and not context.text("alone"):
        context.cookies.keep_names(play.players)
    return context.go_to(f"/play/{game.id}")


@router.post("/settings")
async def keep_settings(context: Context) -> Response:
    for name, choices in (("language", LANGUAGES), ("odds", ("on", "off"))):
        if context.text(name) in choices:
            context.cookies.keep_choice(name, context.text(name))
    back = context.text("back")
    return context.go_to(back if back and SUB_PATH.fullmatch(back) else "/")


async def _start_page(context: PageContext, refusal: Refusal | None = None) -> Response:
    recent = await games.of_series(context.games, context.cookies.keys, RECENT_GAMES)
    played = [(game, game.position.sheet()) for game in recent]
    return context.page(
        "start.html",
        refusal,
        examples=_examples(),
        unfinished=[pair for pair in played if pair[1].next],
        finished=[pair for pair in played if not pair[1].next],
        pasted=context.text("text"),
    )


@cache
def _examples() -> dict[str, Sheet]:
    return {variant: score(example_play(variant)) for variant in VARIANTS}


def _require_open(context: PageContext, variant: str) -> None:
    if variant not in VARIANTS:
        raise NotFound("No variant has this name.")
    if not context.games.are_public:
        raise Closed("Only apps may create games here.")


def _first_form(context: PageContext, variant: str) -> dict[str, str]:
    names = [*context.cookies.names, *[""] * MAX_PLAYERS]
    return {
        **{f"player{seat}": names[seat] for seat in range(MAX_PLAYERS)},
        **{f"target{seat}": str(target) for seat, target in enumerate(forms.USUAL_TARGETS)},
        **{rule: str(value) for rule, value in USUAL_RULES.as_dict().items()},
        "variant": variant,
        "dice": "either",
        "rolls": "",
    }


def _play_from(context: PageContext, variant: str, seats: list[int], secret: str) -> dict[str, Any]:
    """`seats` are the form's rows that are in use."""
    rules, first = VARIANTS[variant], context.number("first_seat") or 0
    if first == "lots":
        # Drawn from the form's secret, so that a repeat of the form draws the same.
        first_seat = random.Random(secret).randrange(len(seats))
    elif isinstance(first, int) and first in seats:
        first_seat = seats.index(first)
    elif first == 0 or len(seats) == 1:
        first_seat = 0
    else:
        raise InvalidRequest([Mistake("/first_seat", "That row has no name.", "empty_seat")])
    unnamed = context.words["player_number"].format(number=1)
    return {
        "variant": variant,
        "players": [context.text(f"player{seat}").strip() or unnamed for seat in seats],
        "targets": forms.targets_sent(context, seats) if rules.needs_targets else None,
        "house_rules": {
            "rolls_per_player": context.number("rolls_per_player"),
            "first_seat": first_seat,
            **{rule: context.text(rule) or None for rule in rules.own_house_rules},
        },
    }


def _by_form_row(refusal: Refusal, seats: list[int]) -> Refusal:
    """With an empty row above it, the second player may stand in the form's third row."""
    if isinstance(refusal, InvalidRequest):
        mistake = refusal.mistakes[0]
        field, _, seat = mistake.pointer.rpartition("/")
        if field in ("/players", "/targets"):
            return InvalidRequest([mistake._replace(pointer=f"{field}/{seats[int(seat)]}")])
    return refusal
