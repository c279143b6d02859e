"""Setting a game up, from nothing or from rolls that were written down."""

import random
from typing import Any, NamedTuple

from starlette.datastructures import UploadFile
from starlette.responses import Response

from onedie import games
from onedie.errors import InvalidRequest, Mistake, NotFound, Refusal, TooLarge
from onedie.formats import MAX_BYTES, Reading
from onedie.formats.decoding import decode_lines
from onedie.games import groups
from onedie.games.keys import digest
from onedie.games.queries import Standing
from onedie.games.writes import MIN_SECRET_KEY_LENGTH
from onedie.phone import forms
from onedie.phone.context import PageContext
from onedie.phone.routing import Closed, Routes
from onedie.rules import VARIANTS, Play, check
from onedie.rules.names import likeness
from onedie.rules.terms import MAX_PLAYERS, MAX_THROWS, USUAL_RULES
from onedie.rules.validation_errors import validate
from onedie.storage import StoredGame, StoredGroup

routes = Routes()

Form = dict[str, str]

# How many games one copy of the form can start, by Back and Start again.
_MOST_RESTARTS = 50


class Series(NamedTuple):
    """The evening that a new game could carry on."""

    last: StoredGame
    standing: Standing


@routes.add("GET", "/new/{variant}")
async def set_up_game(context: PageContext, variant: str) -> Response:
    _require_open(context, variant)
    return await _setup_page(context, await _first_form(context) | {"variant": variant})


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
    return await _setup_page(context, await _first_form(context) | {"variant": group.variant})


@routes.add("POST", "/new/{variant}", creates=True)
async def start_game(context: PageContext, variant: str) -> Response:
    _require_open(context, variant)
    typed = _form_sent(context) | {"variant": variant}
    if context.only_changes_language:
        return await _setup_page(context, typed)
    try:
        return await _start(context, typed)
    except Refusal as refusal:
        return await _setup_page(context, typed, refusal)


@routes.add("GET", "/import")
async def show_paste_box(context: PageContext) -> Response:
    return context.page("import.html", text="", reading=None)


@routes.add("POST", "/import")
async def read_written_rolls(context: PageContext) -> Response:
    """Shows what the text or file holds, and starts the game once that has been shown."""
    upload, text = context.sent.get("file"), context.text("text")
    content = await upload.read() if isinstance(upload, UploadFile) else b""
    was_shown = digest(text) == context.text("shown")
    if context.only_changes_language and not content and not text.strip():
        return context.go_to("/")
    try:
        if content and text.strip() and not context.text("shown"):
            raise InvalidRequest([Mistake("", "Give text or a file.", "text_and_file")])
        if len(content) > MAX_BYTES:
            raise TooLarge("The file is over the limit.")
        if content:
            # The file's text goes into the box, where it can be edited.
            text, was_shown = "\r\n".join(decode_lines(content)), False
        reading = await context.services.read_file(content or text.encode())
        if len(reading.rolls) > MAX_THROWS:
            raise InvalidRequest([Mistake("", "Too many for one game.", "too_many_throws")])
    except Refusal as refusal:
        return context.page("import.html", refusal, text=text, reading=None)

    is_filled_in = context.text("shown") and not (reading.settings and not was_shown)
    typed = _form_sent(context) if is_filled_in else await _first_form(context) | _form_of(reading)
    typed["rolls"] = forms.rolls_as_text(reading.rolls)
    problem = None
    if was_shown and "start" in context.sent:
        try:
            limits = context.services.limits
            limits.admit(limits.address_of(context.request), is_new_game=True)
            if typed["variant"] not in VARIANTS:
                raise InvalidRequest([Mistake("/variant", "Choose the game.", "no_variant")])
            _require_open(context, typed["variant"])
            return await _start(context, typed)
        except Refusal as refusal:
            problem = refusal
    return await context.long_page(
        "import.html",
        problem,
        text=text,
        shown=digest(text),
        reading=reading,
        typed=typed,
        groups=await _group_choices(context),
    )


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
        groups=await _group_choices(context),
    )


async def _open_series(context: PageContext, typed: Form) -> Series | None:
    """The phone's latest series, if these are its players and its last game is over."""
    names = _names_in(typed)
    recent = await games.of_series(context.games, context.cookies.keys, limit=1)
    last = recent and await games.newest_after(context.games, recent[0])
    if not last or last.position.next or last.rematch_id or len(names) < 2:
        return None
    if _known_group(context, last) != typed["group"] or last.computer_seats:
        return None
    if list(map(likeness, names)) != list(map(likeness, last.position.setup.players)):
        return None
    return Series(last, await games.series(context.games, last))


async def _start(context: PageContext, typed: Form) -> Response:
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
    # Sent twice, the form makes one game. Changed and sent again, it makes another.
    secret = digest(f"{context.text('once')} {rows} {typed}")
    if len(context.text("once")) < MIN_SECRET_KEY_LENGTH:
        raise InvalidRequest.at("", "The form is incomplete.")
    try:
        rolls = await forms.rolls_in(context, typed["rolls"])
        play = validate(Play, _play_from(context, typed, rows, secret) | {"rolls": rolls})
        check(play)
    except InvalidRequest as refusal:
        raise _by_form_row(refusal, rows) from None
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
    if list(names) != list(map(likeness, play.players)) or _known_group(context, last) != group_id:
        return None
    if dice not in (last.dice, "either"):
        raise InvalidRequest([Mistake("/dice", "A series keeps its die.", "series_dice")])
    call, rules = games.WriteRequest(last.id, viewer.key), dict(play.house_rules)
    game, is_new = await games.rematch(context.games, call, play.variant, play.targets, rules)
    if is_new or (not game.version and game.position.setup.variant == play.variant):
        return game
    raise InvalidRequest([Mistake("", "The series has moved on.", "series_moved")])


def _require_open(context: PageContext, variant: str) -> None:
    if variant not in VARIANTS:
        raise NotFound("No variant has this name.")
    if not context.games.are_public:
        raise Closed("Only apps may create games here.")


def _known_group(context: PageContext, game: StoredGame) -> str:
    return game.group_id if game.group_id and game.group_id in context.cookies.groups else ""


async def _open_groups(context: PageContext) -> list[StoredGroup]:
    return [group for group in await context.own_groups() if group.is_open and not group.app]


async def _group_choices(context: PageContext) -> list[tuple[str, str]]:
    return [(group.id, group.name) for group in await _open_groups(context)]


async def _first_form(context: PageContext) -> Form:
    """With the group that this phone last played in, and what that group offers first."""
    for group in await _open_groups(context):
        if group.id == context.cookies.choice("group"):
            rules = groups.house_rules_of(group).as_dict()
            offered = {rule: str(value) for rule, value in rules.items()}
            return _blank_form(context) | offered | {"group": group.id, "dice": group.dice}
    return _blank_form(context)


def _blank_form(context: PageContext) -> Form:
    names = [*context.cookies.names, *[""] * MAX_PLAYERS]
    return {
        **{f"player{row}": names[row] for row in range(MAX_PLAYERS)},
        **{f"target{row}": str(target) for row, target in enumerate(forms.USUAL_TARGETS)},
        **{rule: str(value) for rule, value in USUAL_RULES.as_dict().items()},
        **dict.fromkeys(("variant", "rolls", "standing_guess", "computer", "group"), ""),
        "dice": "either",
    }


def _form_sent(context: PageContext) -> Form:
    return {name: context.text(name) for name in _blank_form(context)}


def _form_of(reading: Reading) -> Form:
    """The fields that an exported file fills in."""
    settings = reading.settings
    names = [*settings["players"], *[""] * MAX_PLAYERS][:MAX_PLAYERS] if settings else []
    return {
        **{f"player{row}": name for row, name in enumerate(names)},
        **{f"target{row}": str(sum) for row, sum in enumerate(settings.get("targets") or ())},
        **{rule: str(value) for rule, value in settings.get("house_rules", {}).items()},
        **{name: settings.get(name) or "" for name in ("variant", "standing_guess")},
    }


def _names_in(typed: Form) -> list[str]:
    return [name for row in range(MAX_PLAYERS) if (name := typed[f"player{row}"].strip())]


def _play_from(context: PageContext, typed: Form, rows: list[int], secret: str) -> dict[str, Any]:
    """`rows` are the form's rows that are in use."""
    rules, first = VARIANTS[typed["variant"]], context.number("first_seat") or 0
    if first == "lots":
        # Drawn from the form's secret, so that a repeat of the form draws the same.
        first_seat = random.Random(secret).randrange(len(rows))
    elif isinstance(first, int) and first in rows:
        first_seat = rows.index(first)
    elif first == 0 or len(rows) == 1:
        first_seat = 0
    else:
        raise InvalidRequest([Mistake("/first_seat", "That row has no name.", "empty_seat")])
    unnamed = context.words["player_number"].format(number=1)
    return {
        "variant": typed["variant"],
        "players": [typed[f"player{row}"].strip() or unnamed for row in rows],
        "targets": forms.targets_sent(context, rows) if rules.needs_targets else None,
        "house_rules": forms.house_rules_sent(context, rules.name) | {"first_seat": first_seat},
        "standing_guess": typed["standing_guess"] or None if rules.needs_guess else None,
    }


def _by_form_row(refusal: InvalidRequest, rows: list[int]) -> InvalidRequest:
    """With an empty row above it, the second player may stand in the form's third row."""
    mistake = refusal.mistakes[0]
    field, _, seat = mistake.pointer.rpartition("/")
    if field in ("/players", "/targets"):
        return InvalidRequest([mistake._replace(pointer=f"{field}/{rows[int(seat)]}")])
    return refusal
