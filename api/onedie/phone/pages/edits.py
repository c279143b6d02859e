"""The pages for correcting a roll, and for inserting or removing one after a preview.

An edit carries the version of the sheet that showed the roll. It is rejected if that roll has since
been changed or moved. So pressing Back and then Save again cannot make an edit twice.
"""

from typing import cast, get_args
from urllib.parse import urlencode

from starlette.responses import Response

from onedie import games
from onedie.errors import CorrectionMovesTurns, NotFound, PreconditionFailed, RequestError
from onedie.games.play.edits import require_editable, require_owner_of
from onedie.games.play.insertions import Edit, EditKind, edited
from onedie.phone.http import forms
from onedie.phone.http.context import PageContext
from onedie.phone.http.routing import Routes
from onedie.phone.http.viewers import Viewer, viewer_of, write_request
from onedie.rules.terms import GUESSES, Guess
from onedie.web.middleware.proxy_headers import own_path
from onedie.wording import explainer

routes = Routes()

# How many times to try a correction, if other writes keep coming between its read and its write.
_ATTEMPTS = 5


class EditedSince(PreconditionFailed):
    code = "edited_since"


class PreviewOutdated(PreconditionFailed):
    code = "preview_outdated"


@routes.add("GET", "/play/{id}/rolls/{index:int}")
async def show_roll(context: PageContext, id: str, index: int) -> Response:
    return _roll_page(context, await _viewer_at_roll(context, id, index), index, "roll.html")


@routes.add("POST", "/play/{id}/rolls/{index:int}")
async def correct_roll(context: PageContext, id: str, index: int) -> Response:
    sent = forms.throw_sent(context)

    for _ in range(_ATTEMPTS):
        viewer = await viewer_of(context, id)
        # `stamps` lists the states of the game in which the write is allowed. If the roll has
        # changed, it is empty, so only a retry of an already saved form succeeds.
        stamps = [viewer.game.stamp] if await _is_as_shown(context, viewer, index) else []
        try:
            call = _request(context, viewer, stamps)
            return context.back_to_game(
                await games.correct(context.games, call, index, sent.value, sent.guess)
            )
        except PreconditionFailed:
            if not stamps:
                break
        except CorrectionMovesTurns:
            if not viewer.is_host:
                raise
            return await _preview(context, viewer, _edit_sent(context, "change", index))
    raise EditedSince("The roll has changed since it was shown.")


@routes.add("GET", "/play/{id}/rolls/{index:int}/{kind}")
async def preview_edit(context: PageContext, id: str, index: int, kind: str) -> Response:
    edit = _edit_sent(context, kind, index)
    viewer = await _viewer_at_roll(context, id, index)
    viewer.require_caller().require_host("rewrite the rolls")
    if kind == "insert" and edit.value is None:
        return _roll_page(context, viewer, index, "insert.html")
    return await _preview(context, viewer, edit)


@routes.add("POST", "/play/{id}/rolls")
async def save_edit(context: PageContext, id: str) -> Response:
    """Store the edit that was previewed.

    If later rolls have been made since, it shows a new preview instead. Raises EditedSince if the
    roll itself may have changed or moved.
    """
    index = context.number("index")
    edit = _edit_sent(context, context.text("kind"), index if isinstance(index, int) else -1)
    call = _request(context, await viewer_of(context, id), [context.text("stamp")])
    try:
        return context.back_to_game(await games.save_edit(context.games, call, edit))
    except PreconditionFailed:
        viewer = await _viewer_at_roll(context, id, edit.index)
        return await _preview(context, viewer, edit, PreviewOutdated("The game has moved on."))


def _request(context: PageContext, viewer: Viewer, stamps: list[str]) -> games.WriteRequest:
    # Add the edit to the idempotency key, since after Back the same form may send a different edit.
    change = " ".join(map(context.text, ("once", "kind", "value", "guess")))
    return write_request(context, viewer)._replace(
        idempotency_key=change,
        expected_version=None,
        expected_stamps=stamps,
        skip_fingerprint_check=True,
    )


async def _is_as_shown(context: PageContext, viewer: Viewer, index: int) -> bool:
    """Return whether the roll at `index` is the same as when the page was drawn.

    Returns False if that roll has been changed since, or if an insertion or a removal anywhere in
    the game has changed the number of rolls.
    """
    game = viewer.game
    shown = _version_shown(context, viewer)
    async for entry in games.history_between(context.games, game, shown + 1, game.version):
        change = entry.change
        start = change.start or 0
        removed = len(change.removed or ())
        # If an edit changed the number of rolls, assume that it shifted this one. When a 3 is
        # removed from 3 3 3, the history cannot show which it was.
        has_moved = change.action == "rewrite" and removed != len(change.added or ())
        if has_moved or start <= index < start + removed:
            return False
    return shown <= game.version


def _version_shown(context: PageContext, viewer: Viewer) -> int:
    shown = context.number("version")
    return shown if isinstance(shown, int) else viewer.game.version


async def _viewer_at_roll(context: PageContext, game_id: str, index: int) -> Viewer:
    viewer = await viewer_of(context, game_id)
    viewer.require_editable()
    require_editable(viewer.game)
    if not await _is_as_shown(context, viewer, index):
        raise EditedSince("The roll has changed since it was shown.")
    require_owner_of(viewer.game.position, index, viewer.require_caller())
    return viewer


def _edit_sent(context: PageContext, kind: str, index: int) -> Edit:
    sent = forms.throw_sent(context)
    if kind not in get_args(EditKind) or (
        kind == "insert" and context.sent.get("once") and not sent.value
    ):
        raise NotFound("No page has this address.")
    answers = {n: guess for guess in GUESSES for n in forms.numbers_sent(context, guess)}
    return Edit(cast(EditKind, kind), index, sent.value, sent.guess, answers)


def _roll_page(context: PageContext, viewer: Viewer, index: int, template: str) -> Response:
    sheet = viewer.game.position.sheet(explainer(context.language))
    version = _version_shown(context, viewer)
    here = f"{own_path(context.request.scope)}?version={version}"
    return context.page(
        template, viewer=viewer, sheet=sheet, row=sheet.rolls[index], version=version, here=here
    )


async def _preview(
    context: PageContext, viewer: Viewer, edit: Edit, error: RequestError | None = None
) -> Response:
    before = viewer.game.position
    after, ambiguous_guesses, left_over, needs_die = edited(viewer.game, edit)
    fields = {"version": _version_shown(context, viewer), "value": edit.value, "guess": edit.guess}

    def with_answers(answers: dict[int, Guess]) -> dict[str, object]:
        chosen = {g: " ".join(str(n) for n in answers if answers[n] == g) for g in GUESSES}
        return {name: value for name, value in (fields | chosen).items() if value not in (None, "")}

    def address(answers: dict[int, Guess]) -> str:
        return f"{viewer.path}/rolls/{edit.index}/{edit.kind}?{urlencode(with_answers(answers))}"

    answers = dict(ambiguous_guesses)
    return await context.long_page(
        "preview.html",
        error,
        viewer=viewer,
        edit=edit,
        before=before.sheet(),
        sheet=after.sheet(explainer(context.language)),
        left_over=left_over,
        needs_die=needs_die,
        ambiguous_guesses=[
            (turn, {g: address(answers | {turn.start: g}) for g in GUESSES})
            for turn in ambiguous_guesses
        ],
        fields=with_answers(answers)
        | {"kind": edit.kind, "index": edit.index, "stamp": viewer.game.stamp},
        here=address(answers),
    )
