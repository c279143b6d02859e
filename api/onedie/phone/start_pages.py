"""Choosing a game, setting it up, and starting from rolls that were written down."""

import random
from functools import cache
from typing import Any

from starlette.datastructures import UploadFile
from starlette.responses import Response

from onedie import games
from onedie.errors import InvalidRequest, Mistake, NotFound, Refusal
from onedie.games.creating import MIN_CREATION_KEY_LENGTH
from onedie.games.keys import digest
from onedie.phone import forms
from onedie.phone.routing import Closed, VisitDep, new_router
from onedie.phone.visit import Visit
from onedie.rules import VARIANTS, Play, Sheet, score
from onedie.rules.mistakes import validate
from onedie.rules.play import example_play
from onedie.rules.terms import MAX_PLAYERS, MAX_THROWS, USUAL_RULES
from onedie.settings import SUB_PATH
from onedie.wording import LANGUAGES

router = new_router()

RECENT_GAMES = 30


@router.get("/")
@router.get("/import")
async def choose_game(visit: VisitDep) -> Response:
    return await _start_page(visit)


@router.post("/import")
async def preview_rolls(visit: VisitDep) -> Response:
    upload = visit.sent.get("file")
    content = await upload.read() if isinstance(upload, UploadFile) else b""
    try:
        if content and visit.text("text").strip():
            raise InvalidRequest([Mistake("", "Give text or a file.", "text_and_file")])
        rolls = await visit.services.read_rolls(content or visit.text("text").encode())
        if len(rolls) > MAX_THROWS:
            raise InvalidRequest([Mistake("", "Too many for one game.", "too_many_throws")])
    except Refusal as refusal:
        return await _start_page(visit, refusal)
    variant = "higher_lower" if any(roll.guess for roll in rolls) else "match"
    typed = _first_form(visit, variant) | {"rolls": forms.rolls_as_text(rolls)}
    return visit.page("setup.html", typed=typed, rolls=rolls)


@router.get("/new/{variant}")
async def set_up_game(visit: VisitDep, variant: str) -> Response:
    _require_open(visit, variant)
    return visit.page("setup.html", typed=_first_form(visit, variant), rolls=[])


@router.post("/new/{variant}")
async def start_game(visit: VisitDep, variant: str) -> Response:
    variant = visit.text("variant") or variant
    _require_open(visit, variant)
    typed = {name: visit.text(name) for name in _first_form(visit, variant)} | {"variant": variant}
    seats = [seat for seat in range(MAX_PLAYERS) if typed[f"player{seat}"].strip()] or [0]
    seats = seats[:1] if visit.text("alone") else seats
    rolls = await forms.rolls_sent(visit)
    # Sent twice, the form makes one game. Changed and sent again, it makes another.
    secret = digest(f"{visit.text('once')} {seats} {typed}")
    try:
        if len(visit.text("once")) < MIN_CREATION_KEY_LENGTH:
            raise InvalidRequest.at("", "The form is incomplete.")
        play = validate(Play, _play_from(visit, variant, seats, secret) | {"rolls": rolls})
        dice = forms.fields(dice=typed["dice"]).dice
        game, keys, _ = await games.create(visit.games, play, dice=dice, idempotency_key=secret)
    except Refusal as refusal:
        return visit.page(
            "setup.html",
            _by_form_row(refusal, seats),
            typed=typed,
            rolls=rolls,
            here=f"/new/{variant}",
        )
    visit.cookies.keep_key(game.series_id, keys.host)
    if typed[f"player{seats[0]}"].strip() and not visit.text("alone"):
        visit.cookies.keep_names(play.players)
    return visit.go_to(f"/play/{game.id}")


@router.post("/settings")
async def keep_settings(visit: VisitDep) -> Response:
    for name, choices in (("language", LANGUAGES), ("odds", ("on", "off"))):
        if visit.text(name) in choices:
            visit.cookies.keep_choice(name, visit.text(name))
    back = visit.text("back")
    return visit.go_to(back if back and SUB_PATH.fullmatch(back) else "/")


async def _start_page(visit: Visit, refusal: Refusal | None = None) -> Response:
    recent = await games.of_series(visit.games, list(visit.cookies.keys), RECENT_GAMES)
    played = [(game, game.position.sheet()) for game in recent]
    return visit.page(
        "start.html",
        refusal,
        examples=_examples(),
        unfinished=[pair for pair in played if pair[1].next],
        finished=[pair for pair in played if not pair[1].next],
        pasted=visit.text("text"),
    )


@cache
def _examples() -> dict[str, Sheet]:
    return {variant: score(example_play(variant)) for variant in VARIANTS}


def _require_open(visit: Visit, variant: str) -> None:
    if variant not in VARIANTS:
        raise NotFound("No variant has this name.")
    if not visit.games.are_public:
        raise Closed("Only apps may create games here.")


def _first_form(visit: Visit, variant: str) -> dict[str, str]:
    names = [*visit.cookies.names, *[""] * MAX_PLAYERS]
    return {
        **{f"player{seat}": names[seat] for seat in range(MAX_PLAYERS)},
        **{f"target{seat}": str(target) for seat, target in enumerate(forms.USUAL_TARGETS)},
        **{rule: str(value) for rule, value in USUAL_RULES.as_dict().items()},
        "variant": variant,
        "dice": "either",
        "rolls": "",
    }


def _play_from(visit: Visit, variant: str, seats: list[int], secret: str) -> dict[str, Any]:
    """`seats` are the form's rows that are in use."""
    rules, first = VARIANTS[variant], visit.number("first_seat") or 0
    if first == "lots":
        # Drawn from the form's secret, so that a repeat of the form draws the same.
        first_seat = random.Random(secret).randrange(len(seats))
    elif isinstance(first, int) and first in seats:
        first_seat = seats.index(first)
    elif first == 0 or len(seats) == 1:
        first_seat = 0
    else:
        raise InvalidRequest([Mistake("/first_seat", "That row has no name.", "empty_seat")])
    unnamed = visit.words["player_number"].format(number=1)
    return {
        "variant": variant,
        "players": [visit.text(f"player{seat}").strip() or unnamed for seat in seats],
        "targets": forms.targets_sent(visit, seats) if rules.needs_targets else None,
        "house_rules": {
            "rolls_per_player": visit.number("rolls_per_player"),
            "first_seat": first_seat,
            **{rule: visit.text(rule) or None for rule in rules.own_house_rules},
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
