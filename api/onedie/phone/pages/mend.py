"""Correcting a roll, and inserting or removing one with a preview.

A mend carries the version of the sheet that showed the roll. It is refused if that roll has since
been changed or moved, also by this same mend, so Back and Save cannot make it twice.
"""

from collections.abc import Awaitable, Callable, Sequence
from typing import cast, get_args
from urllib.parse import urlencode

from starlette.responses import Response

from onedie import games
from onedie.errors import CorrectionMovesTurns, NotFound, PreconditionFailed
from onedie.games.edits import Edit, Kind, edited
from onedie.games.mending import require_mendable, require_owner_of
from onedie.phone.http import forms
from onedie.phone.http.context import PageContext, Viewer
from onedie.phone.http.routing import Routes
from onedie.rules import Roll, Throw
from onedie.rules.terms import GUESSES, Guess
from onedie.rules.validation import check_rolls
from onedie.web.middleware.proxy_headers import own_path
from onedie.wording import explainer

routes = Routes()

# How often a mend is tried again because another write came between reading and writing.
_ATTEMPTS = 5


class MendedSince(PreconditionFailed):
    code = "mended_since"


@routes.add("GET", "/play/{id}/rolls/{index:int}")
async def show_roll(context: PageContext, id: str, index: int) -> Response:
    return _roll_page(context, await _viewer_at_roll(context, id, index), index, "roll.html")


@routes.add("POST", "/play/{id}/rolls/{index:int}")
async def correct_roll(context: PageContext, id: str, index: int) -> Response:
    sent = forms.throw_sent(context)

    async def correct(viewer: Viewer, call: games.WriteRequest) -> None:
        await games.correct(context.games, call, index, sent.value, sent.guess)

    try:
        return await _mend(context, id, index, correct)
    except CorrectionMovesTurns:
        if not (viewer := await _viewer_at_roll(context, id, index)).is_host:
            raise
        return await _preview(context, viewer, _edit_sent(context, "change", index))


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
    index = context.number("index")
    edit = _edit_sent(context, context.text("kind"), index if isinstance(index, int) else -1)

    async def rewrite(viewer: Viewer, call: games.WriteRequest) -> None:
        rolls = []
        if call.expected_stamps:
            require_owner_of(viewer.game.position, edit.index, viewer.require_caller())
            rolls = _as_rolls(edited(viewer.game, edit).position.throws)
        await games.rewrite(context.games, call, rolls)

    return await _mend(context, id, edit.index, rewrite)


async def _mend(
    context: PageContext,
    game_id: str,
    index: int,
    write: Callable[[Viewer, games.WriteRequest], Awaitable[None]],
) -> Response:
    """Has `write` change the game as it is now, if the roll is still as it was shown."""
    for _ in range(_ATTEMPTS):
        viewer = await context.viewer_of(game_id)
        # With no stamp to match, the write can only be found to have been made already.
        stamps = [viewer.game.stamp] if await _is_as_shown(context, viewer, index) else []
        call = context.write_request(viewer)._replace(
            expected_version=None, expected_stamps=stamps, skip_fingerprint_check=True
        )
        # A page that Back has brought up again may be used for another change.
        change = " ".join(map(context.text, ("once", "kind", "value", "guess")))
        try:
            await write(viewer, call._replace(idempotency_key=change))
        except PreconditionFailed:
            if not stamps:
                break
        else:
            return context.go_to(viewer.path)
    raise MendedSince("The roll has changed since it was shown.")


async def _is_as_shown(context: PageContext, viewer: Viewer, index: int) -> bool:
    game, shown = viewer.game, _version_shown(context, viewer)
    async for entry in games.log_of(context.games, game, shown + 1, game.version):
        change = entry.change
        start, removed = change.start or 0, len(change.removed or ())
        # Among equal numbers the log cannot tell which came or went, so any such rewrite counts.
        has_moved = change.action == "rewrite" and removed != len(change.added or ())
        if has_moved or start <= index < start + removed:
            return False
    return shown <= game.version


def _version_shown(context: PageContext, viewer: Viewer) -> int:
    shown = context.number("version")
    return shown if isinstance(shown, int) else viewer.game.version


async def _viewer_at_roll(context: PageContext, game_id: str, index: int) -> Viewer:
    viewer = await context.viewer_of(game_id)
    require_mendable(viewer.game)
    if not await _is_as_shown(context, viewer, index):
        raise MendedSince("The roll has changed since it was shown.")
    require_owner_of(viewer.game.position, index, viewer.require_caller())
    return viewer


def _edit_sent(context: PageContext, kind: str, index: int) -> Edit:
    sent = forms.throw_sent(context)
    if kind not in get_args(Kind) or (
        kind == "insert" and context.sent.get("once") and not sent.value
    ):
        raise NotFound("No page has this address.")
    answers = {n: guess for guess in GUESSES for n in forms.numbers_sent(context, guess)}
    return Edit(cast(Kind, kind), index, sent.value, sent.guess, answers)


def _as_rolls(throws: Sequence[Throw]) -> list[Roll]:
    return [Roll(value=throw.value, guess=throw.guess) for throw in throws]


def _roll_page(context: PageContext, viewer: Viewer, index: int, template: str) -> Response:
    sheet = viewer.game.position.sheet(explainer(context.language))
    version = _version_shown(context, viewer)
    here = f"{own_path(context.request.scope)}?version={version}"
    return context.page(
        template, viewer=viewer, sheet=sheet, row=sheet.rolls[index], version=version, here=here
    )


async def _preview(context: PageContext, viewer: Viewer, edit: Edit) -> Response:
    before, (after, doubts, left_over) = viewer.game.position, edited(viewer.game, edit)
    check_rolls(before.setup, _as_rolls(after.throws))
    fields = {"version": _version_shown(context, viewer), "value": edit.value, "guess": edit.guess}

    def with_answers(answers: dict[int, Guess]) -> dict[str, object]:
        chosen = {g: " ".join(str(n) for n in answers if answers[n] == g) for g in GUESSES}
        return {name: value for name, value in (fields | chosen).items() if value not in (None, "")}

    def address(answers: dict[int, Guess]) -> str:
        return f"{viewer.path}/rolls/{edit.index}/{edit.kind}?{urlencode(with_answers(answers))}"

    answers = dict(doubts)
    return await context.long_page(
        "preview.html",
        viewer=viewer,
        edit=edit,
        before=before.sheet(),
        sheet=after.sheet(explainer(context.language)),
        left_over=left_over,
        doubts=[(d, {g: address(answers | {d.start: g}) for g in GUESSES}) for d in doubts],
        fields=with_answers(answers) | {"kind": edit.kind, "index": edit.index},
        here=address(answers),
    )
