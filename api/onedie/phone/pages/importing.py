"""Starting a game from rolls that were written down."""

from starlette.datastructures import UploadFile
from starlette.responses import Response

from onedie.errors import InvalidRequest, Mistake, Refusal, TooLarge
from onedie.formats import MAX_BYTES
from onedie.formats.decoding import decode_lines
from onedie.games.keys import digest
from onedie.phone.http import forms
from onedie.phone.http.context import PageContext
from onedie.phone.http.routing import Routes
from onedie.phone.pages.setup import start_from_form
from onedie.phone.pages.setup_form import (
    first_form,
    form_of,
    form_sent,
    last_table,
    open_groups,
)
from onedie.rules import VARIANTS
from onedie.rules.terms import MAX_THROWS

routes = Routes()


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
    typed = (
        form_sent(context)
        if is_filled_in
        else await first_form(context, await last_table(context)) | form_of(reading)
    )
    typed["rolls"] = forms.rolls_as_text(reading.rolls)
    problem = None
    if was_shown and "start" in context.sent:
        try:
            limits = context.services.limits
            limits.admit(limits.address_of(context.request), is_new_game=True)
            if typed["variant"] not in VARIANTS:
                raise InvalidRequest([Mistake("/variant", "Choose the game.", "no_variant")])
            return await start_from_form(context, typed, None)
        except Refusal as refusal:
            problem = refusal
    return await context.long_page(
        "import.html",
        problem,
        text=text,
        shown=digest(text),
        reading=reading,
        typed=typed,
        groups=await open_groups(context),
    )
