"""The page that starts a game from pasted or uploaded rolls."""

from datetime import UTC, date, datetime, time

from starlette.datastructures import UploadFile
from starlette.responses import Response

from onedie.errors import FieldError, InvalidRequest, RequestError, TooLarge, UnreadableRolls
from onedie.formats import MAX_BYTES, Reading
from onedie.formats.messages import MAX_COLUMNS_LISTED
from onedie.formats.records import Options
from onedie.formats.seating import players_in
from onedie.games.access.keys import digest
from onedie.phone.http import forms
from onedie.phone.http.context import PageContext
from onedie.phone.http.routing import Routes
from onedie.phone.pages.import_preview import preview_of, shown_name
from onedie.phone.pages.setup import start_from_form
from onedie.phone.pages.setup_form import (
    ROWS,
    Form,
    form_for_import,
    form_of,
    form_sent,
    open_groups,
)
from onedie.rules import VARIANTS
from onedie.rules.terms import MAX_THROWS

routes = Routes()

# The time of play for a game that has only a date. Noon UTC is on that date almost everywhere.
_TIME_OF_PLAY = time(12, tzinfo=UTC)


@routes.add("GET", "/import")
async def show_paste_box(context: PageContext) -> Response:
    return context.page("import.html")


@routes.add("POST", "/import", error_template="import.html")
async def read_written_rolls(context: PageContext) -> Response:
    """Show the rolls in the text or file, or start the game once the player confirms them.

    If the rolls or the form are invalid, the page is shown again with what the player filled in.
    """
    upload = context.sent.get("file")
    text = context.text("text")
    content = await upload.read() if isinstance(upload, UploadFile) else b""
    if context.only_changes_language and not content and not text.strip():
        return context.go_to("/")
    typed = form_sent(context) if "variant" in context.sent else None
    options = Options() if content else _options_chosen(context, text)
    stated = context.text("stated")
    files = context.services.files
    try:
        if content and text.strip() and "shown" not in context.sent:
            raise InvalidRequest([FieldError("", "Give text or a file.", "text_and_file")])
        if max(len(content), len(text)) > MAX_BYTES:
            raise TooLarge("The file is over the limit.")
        if content:
            # Put the file's text in the text box, where the player can edit it.
            text = await files.text_of(context.sender, content, context.language)
        reading = await files.read(context.sender, text, options)
        if len(reading.rolls) > MAX_THROWS:
            raise InvalidRequest([FieldError("", "Too many for one game.", "too_many_throws")])
    except RequestError as error:
        # If an uploaded file could not be turned into text, the text box still holds its old text.
        # The error's line number then does not refer to the box, so highlight nothing.
        is_file_unread = bool(content) and text == context.text("text")
        return await context.long_page(
            "import.html",
            error,
            text=text,
            typed=typed,
            stated=stated,
            table=getattr(error, "table", None),
            may_be_players=getattr(error, "may_be_players", False),
            is_grouped=error.cause == "grouped",
            **_choice(text, options),
            data={"line": None if is_file_unread else _line_of(error)},
        )

    # The file's players and settings are copied into the form only once, so that the player's
    # changes survive. The form keeps a hash of what was copied.
    from_file = _form_from_file(context, reading)
    typed = typed or await form_for_import(context)
    if digest(str(from_file)) != stated:
        typed |= _targets_of(from_file, typed) | from_file
    typed["rolls"] = forms.rolls_as_text(reading.rolls)
    is_as_shown = not content and digest(text) == context.text("shown")
    has_opening = is_as_shown and "has_opening" in context.sent
    preview = preview_of(context, reading, typed)
    problem = None
    if "start" in context.sent and is_as_shown:
        try:
            if preview.may_lack_opening and not has_opening:
                raise InvalidRequest([FieldError("", "Confirm the opening.", "no_opening")])
            return await _start(context, typed, reading)
        except RequestError as error:
            problem = error
    return await context.long_page(
        "import.html",
        problem,
        text=text,
        shown=digest(text),
        reading=reading,
        preview=preview,
        has_opening=has_opening,
        typed=typed,
        stated=digest(str(from_file)),
        table=reading.table if reading.table and reading.table.headings[1:] else None,
        may_be_players=reading.may_be_players,
        **_choice(text, options),
        groups=await open_groups(context),
        data={"line": _line_of(problem)},
    )


def _line_of(error: RequestError | None) -> int | None:
    return error.line if isinstance(error, UnreadableRolls) else None


def _options_chosen(context: PageContext, text: str) -> Options:
    """Return how the player has just chosen to read the text, or chose earlier for the same one."""
    if "by_player" in context.sent:
        # This button's value is the column of rolls, if one had to be picked first.
        return Options(context.text("by_player") or None, by_player=True)
    if "column" in context.sent:
        return Options(context.text("column") or None)
    # The player may have added a line such as "Start: 3" at the top.
    if context.text("top") not in (_top_of(text), _top_of(text.lstrip().partition("\n")[2])):
        return Options()
    return Options(context.text("column_before") or None, bool(context.text("by_player_before")))


def _choice(text: str, options: Options) -> dict[str, object]:
    """Return the template values for choosing how to read the text."""
    return {"options": options, "top": _top_of(text), "max_columns": MAX_COLUMNS_LISTED}


def _top_of(text: str) -> str:
    """Return a hash of the text's first line, which usually has the headings.

    It is kept in the form. If it is unchanged at the next submit, the player's choice of how to
    read the text is assumed to still apply.
    """
    return digest(text.lstrip().partition("\n")[0].rstrip())


def _form_from_file(context: PageContext, reading: Reading) -> Form:
    """Return the fields that the file fills in, which are none if it names no players."""
    names, first_seat = players_in(reading)
    # One of several columns may be one player's, so the last game's names must not stay.
    if not names and not reading.may_be_players:
        return {}
    return form_of(reading, [shown_name(context, reading, name) for name in names], first_seat)


def _targets_of(new: Form, old: Form) -> Form:
    """Return the old form's targets in the new form's rows, if the same players have moved."""
    targets = {old[f"player{row}"]: old[f"target{row}"] for row in ROWS if old[f"player{row}"]}
    names = {row: new[f"player{row}"] for row in ROWS if new.get(f"player{row}")}
    if set(names.values()) != set(targets):
        return {}
    return {f"target{row}": targets[name] for row, name in names.items()}


async def _start(context: PageContext, typed: Form, reading: Reading) -> Response:
    limits = context.services.limits
    limits.admit(limits.address_of(context.request), "new games")
    if typed["variant"] not in VARIANTS:
        raise InvalidRequest([FieldError("/variant", "Choose the game.", "no_variant")])
    return await start_from_form(context, typed, None, _time_of_play(typed["played_on"]), reading)


def _time_of_play(day: str) -> datetime | None:
    """Return noon UTC on the ISO date `day`. Returns None if it is empty or not in the past.

    Raises InvalidRequest if it is not a date, or is before 1970.
    """
    try:
        played = datetime.combine(date.fromisoformat(day), _TIME_OF_PLAY) if day else None
    except ValueError:
        played = datetime.min.replace(tzinfo=UTC)
    if played and played.year < 1970:
        raise InvalidRequest([FieldError("/played_on", "Give the day as a date.", "played_on")])
    return played if played and played.date() < datetime.now(UTC).date() else None
