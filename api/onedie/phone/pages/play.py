"""The game page, its downloads, and the route for its buttons in a browser without JavaScript."""

from typing import Any

from starlette.responses import Response

from onedie import games
from onedie.errors import InvalidRequest, RequestError, TryLater
from onedie.games.play.edits import decide_undo, is_last_change_an_edit, kind_of_undo
from onedie.games.play.rematches import has_turns
from onedie.phone.api.state import viewer_state
from onedie.phone.http import forms
from onedie.phone.http.context import PageContext
from onedie.phone.http.routing import Routes
from onedie.phone.http.viewers import Viewer, keep_key, viewer_of, write_request
from onedie.phone.pages.setup_form import BLANK_FORM
from onedie.phone.views.odds import odds_for_page
from onedie.rules import VARIANTS
from onedie.storage.schema.derived import wins_in
from onedie.web.replies.downloads import csv_download, json_download
from onedie.wording import explainer

routes = Routes()


@routes.add("GET", "/play/{id}", embeddable=True)
async def show_game(context: PageContext, id: str) -> Response:
    viewer = await viewer_of(context, id)
    if viewer.key and viewer.key_cookie == viewer.game.series_id:
        await keep_key(context, viewer.game, viewer.key)
    return await _game_page(context, viewer)


@routes.add("POST", "/play/{id}")
async def tap_from_form(context: PageContext, id: str) -> Response:
    viewer = await viewer_of(context, id)
    call = write_request(context, viewer)
    sent = forms.throw_sent(context)
    action = context.text("action")
    is_reopening = viewer.game.rematch_id and not viewer.game.position.next
    if action == "undo" and is_reopening and not context.text("confirmed"):
        return context.page("reopen.html", viewer=viewer)
    try:
        if action == "undo":
            await games.undo(context.games, call, with_edits=True)
        elif sent.guess:
            await games.guess(context.games, call, sent.guess)
        elif sent.value or action == "roll":
            await games.roll(context.games, call, sent.value)
        else:
            raise InvalidRequest.at("", "No button was pressed.")
    except TryLater:
        raise
    except RequestError as error:
        return await _game_page(context, await viewer_of(context, id), error)
    return context.go_to(viewer.path)


@routes.add("GET", "/play/{id}/export.csv")
async def download_sheet(context: PageContext, id: str) -> Response:
    """Download the sheet in the page's language.

    The API's export cannot, since it reads no cookies.
    """
    return csv_download(await games.get(context.games, id), context.language)


@routes.add("GET", "/play/{id}/export.json")
async def download_play(context: PageContext, id: str) -> Response:
    return json_download(await games.get(context.games, id))


async def _game_page(
    context: PageContext, viewer: Viewer, error: RequestError | None = None
) -> Response:
    state = await viewer_state(context, viewer)
    notice = context.text("notice") if context.text("notice") in context.words["notices"] else None
    return await context.long_page(
        "play.html",
        error,
        **game_view(context, viewer),
        **await odds_for_page(context, viewer.game.position),
        standing=await games.standing(context.games, viewer.game),
        lacks=state["lacks"],
        notice=notice,
        data={"viewer": state, "notice": notice},
    )


def game_view(context: PageContext, viewer: Viewer) -> dict[str, Any]:
    """Return the template values that play.html needs for the game and this viewer."""
    game = viewer.game
    caller = viewer.caller
    sheet = game.position.sheet(explainer(context.language))
    names = list(VARIANTS)
    is_final = viewer.is_final_in_group or (game.finished_at and not viewer.is_host)
    is_editable = game.dice != "server" and not game.position.is_ended and not is_final
    count = len(sheet.players)
    in_turn = ((sheet.house_rules.first_seat + step) % count for step in range(count))
    return {
        "group_id": context.known_group(game),
        "typed": BLANK_FORM,
        "viewer": viewer,
        "wins": wins_in(game),
        "game": game,
        "sheet": sheet,
        "has_turns": has_turns(game.position),
        "here": viewer.path,
        "opener": next(seat for seat in in_turn if seat not in game.computer_seats),
        "may_roll": bool(caller and sheet.next and caller.may_take(sheet.next) and not is_final),
        "closing": _what_closing_means(context, viewer),
        "undoes": _what_undo_does(context, viewer),
        "editable": {
            row.index
            for row, throw in zip(sheet.rolls, game.position.throws, strict=True)
            if caller
            and is_editable
            and row.source != "computer"
            and caller.owns(row.seat, throw.author)
        },
        "next_variant": names[(names.index(sheet.variant) + 1) % len(names)],
    }


def _what_closing_means(context: PageContext, viewer: Viewer) -> str:
    """Return the text that says what a closed group means for this game, or "" if it is open.

    With scripts on, static/ui/closing_note.js overwrites the text, and gives the time of day.
    """
    if viewer.is_final_in_group:
        return str(context.words["closed_and_final"])
    if viewer.is_shut_out:
        return str(context.words["closed_play_on"])
    lacks_rematch = viewer.caller and viewer.game.group_closed_at and not viewer.game.position.next
    return str(context.words["refusals"]["group_closed"]) if lacks_rematch else ""


def _what_undo_does(context: PageContext, viewer: Viewer) -> str:
    """Return the text that says what Undo would take back, or "" if Undo is not possible."""
    try:
        viewer.require_editable(undoes_roll=not is_last_change_an_edit(viewer.game))
        change = decide_undo(viewer.game, viewer.require_caller(), with_edits=True)
    except RequestError:
        return ""
    kind = kind_of_undo(change)
    removed = change.removed or ()
    if kind == "undo_edit":
        edit = viewer.game.edits[-1]
        if edit.is_insertion or edit.added > len(edit.removed):
            key = "undo_insert"
        elif edit.added < len(edit.removed):
            key = "undo_remove"
        else:
            key = "undo_correct"
        return str(context.words[key].format(number=(change.start or 0) + 1))
    values = [throw.value for throw in removed if throw.source != "computer"]
    return str(context.words[kind].format(value=values and values[-1]))
