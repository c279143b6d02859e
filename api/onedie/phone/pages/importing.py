"""The page that starts a game from pasted or uploaded rolls."""

from datetime import UTC, date, datetime, time

from starlette.datastructures import UploadFile
from starlette.responses import Response

from onedie.errors import FieldError, InvalidRequest, RequestError, TooLarge, UnreadableRolls
from onedie.formats import MAX_BYTES, Reading
from onedie.formats.messages import MAX_COLUMNS_LISTED
from onedie.formats.records import Options
from onedie.games.access.keys import digest
from onedie.phone.http import forms
from onedie.phone.http.context import PageContext
from onedie.phone.http.routing import Routes
from onedie.phone.pages.setup import start_from_form
from onedie.phone.pages.setup_form import (
    Form,
    form_for_import,
    form_of,
    form_sent,
    open_groups,
)
from onedie.rules import VARIANTS
from onedie.rules.terms import MAX_THROWS
from onedie.web.file_reader import Sender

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
    column = "" if content else _column_chosen(context, text)
    stated = context.text("stated")
    sender = Sender(context.services.limits.address_of(context.request), context.request.receive)
    try:
        if content and text.strip() and "shown" not in context.sent:
            raise InvalidRequest([FieldError("", "Give text or a file.", "text_and_file")])
        if max(len(content), len(text)) > MAX_BYTES:
            raise TooLarge("The file is over the limit.")
        if content:
            # Put the file's text in the text box, where the player can edit it.
            text = await context.services.files.text_of(sender, content, context.language)
        reading = await context.services.files.read(sender, text, Options(column or None))
        if len(reading.rolls) > MAX_THROWS:
            raise InvalidRequest([FieldError("", "Too many for one game.", "too_many_throws")])
    except RequestError as error:
        # If an uploaded file could not be turned into text, the text box still holds its old text.
        # The error's line number then does not refer to the box, so highlight nothing.
        is_file_unread = bool(content) and text == context.text("text")
        is_in_box = isinstance(error, UnreadableRolls) and not is_file_unread
        return await context.long_page(
            "import.html",
            error,
            text=text,
            typed=typed,
            stated=stated,
            table=getattr(error, "table", None),
            may_be_players=getattr(error, "may_be_players", False),
            **_choice(text, column),
            data={"line": getattr(error, "line", None) if is_in_box else None},
        )

    typed = _with_reading(typed or await form_for_import(context), reading, stated)
    problem = None
    if "start" in context.sent and not content and digest(text) == context.text("shown"):
        try:
            return await _start(context, typed)
        except RequestError as error:
            problem = error
    return await context.long_page(
        "import.html",
        problem,
        text=text,
        shown=digest(text),
        reading=reading,
        typed=typed,
        stated=digest(str(reading.settings)),
        table=reading.table if reading.table and reading.table.headings[1:] else None,
        **_choice(text, column),
        groups=await open_groups(context),
    )


def _column_chosen(context: PageContext, text: str) -> str:
    """Return the column that the player has just picked, or picked earlier for the same table."""
    if "column" not in context.sent and _top_of(text) != context.text("top"):
        return ""
    return context.text("column") or context.text("column_before")


def _choice(text: str, column: str) -> dict[str, object]:
    """Return the template values for the column picker."""
    return {"column": column, "top": _top_of(text), "max_columns": MAX_COLUMNS_LISTED}


def _top_of(text: str) -> str:
    """Return a hash of the text's first line, which usually has the headings.

    It is kept in the form. If it is unchanged at the next submit, the column that the player picked
    is assumed to still apply.
    """
    return digest(text.partition("\n")[0])


def _with_reading(typed: Form, reading: Reading, stated_before: str) -> Form:
    """Return the form, filled in with the rolls from `reading`.

    A file that onedie exported also has settings, such as the variant and the players. They are
    copied into the form only once, so that the player's changes survive. `stated_before` is the
    hash of the settings that were copied last time.
    """
    if reading.settings and digest(str(reading.settings)) != stated_before:
        typed = typed | form_of(reading)
    guess = reading.settings.get("standing_guess") or ""
    return typed | {"rolls": forms.rolls_as_text(reading.rolls), "standing_guess": guess}


async def _start(context: PageContext, typed: Form) -> Response:
    limits = context.services.limits
    limits.admit(limits.address_of(context.request), "new games")
    if typed["variant"] not in VARIANTS:
        raise InvalidRequest([FieldError("/variant", "Choose the game.", "no_variant")])
    return await start_from_form(context, typed, None, _time_of_play(typed["played_on"]))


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
