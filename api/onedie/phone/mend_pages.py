"""Correcting a roll, inserting or removing one with a preview, and fixing names."""

from collections.abc import Sequence

from starlette.responses import Response

from onedie import games
from onedie.errors import CorrectionMovesTurns, Refusal, TryLater
from onedie.games.mending import corrected, require_mendable, require_owner_of
from onedie.phone import forms
from onedie.phone.board import sheet_view
from onedie.phone.context import PageContext, Viewer
from onedie.phone.routing import Context, new_router
from onedie.rules import Position, Roll, Setup, Throw
from onedie.rules.validation import check_rolls
from onedie.wording import explainer

router = new_router()


@router.get("/play/{id}/rolls/{index}")
async def show_roll(context: Context, id: str, index: int) -> Response:
    return _roll_page(context, await context.viewer_of(id), index, "roll.html")


@router.post("/play/{id}/rolls/{index}")
async def correct_roll(context: Context, id: str, index: int) -> Response:
    viewer, sent = await context.viewer_of(id), forms.throw_sent(context)
    try:
        await games.correct(context.games, context.call(viewer), index, sent.value, sent.guess)
    except TryLater:
        raise
    except Refusal as refusal:
        viewer = await context.viewer_of(id)
        if isinstance(refusal, CorrectionMovesTurns) and viewer.is_host:
            mended = corrected(viewer.game.position, index, sent.value, sent.guess)
            return _preview(context, viewer, mended.throws, index)
        return _roll_page(context, viewer, index, "roll.html", refusal)
    return context.go_to(viewer.path)


@router.get("/play/{id}/rolls/{index}/insert")
async def insert_roll(context: Context, id: str, index: int) -> Response:
    viewer, sent = await _host_at_roll(context, id, index), forms.throw_sent(context)
    if sent.value is None:
        return _roll_page(context, viewer, index, "insert.html")
    throws = list(viewer.game.position.throws)
    throws.insert(index, Throw(sent.value, sent.guess))
    if index == 0:
        # The new roll opens the column, so the guess is for the roll that used to.
        throws[1] = throws[1]._replace(guess=sent.guess)
    return _preview(context, viewer, throws, index)


@router.get("/play/{id}/rolls/{index}/remove")
async def remove_roll(context: Context, id: str, index: int) -> Response:
    viewer = await _host_at_roll(context, id, index)
    throws = viewer.game.position.throws
    return _preview(context, viewer, throws[:index] + throws[index + 1 :], None)


@router.post("/play/{id}/rolls")
async def confirm_rewrite(context: Context, id: str) -> Response:
    viewer = await context.viewer_of(id)
    await games.rewrite(context.games, context.call(viewer), await forms.rolls_sent(context))
    return context.go_to(viewer.path)


@router.get("/play/{id}/names")
async def show_names(context: Context, id: str) -> Response:
    return _names_page(context, await context.viewer_of(id))


@router.post("/play/{id}/names")
async def fix_names(context: Context, id: str) -> Response:
    viewer = await context.viewer_of(id)
    setup = viewer.game.position.setup
    seats = range(len(setup.players))
    try:
        sent = forms.fields(
            players=[context.text(f"player{seat}") for seat in seats],
            targets=forms.targets_sent(context, seats) if setup.targets else None,
        )
        # Rolls made while the host typed are no reason to refuse a name.
        call = context.call(viewer)._replace(expected_version=None)
        await games.update(context.games, call, sent.players, sent.targets)
    except Refusal as refusal:
        return _names_page(context, viewer, refusal)
    context.cookies.keep_names(sent.players or ())
    return context.go_to(viewer.path)


async def _host_at_roll(context: PageContext, game_id: str, index: int) -> Viewer:
    viewer = await context.viewer_of(game_id)
    viewer.require_caller().require_host("rewrite the rolls")
    _require_may_mend(viewer, index)
    return viewer


def _require_may_mend(viewer: Viewer, index: int) -> None:
    require_mendable(viewer.game)
    require_owner_of(viewer.game.position, index, viewer.require_caller())


def _roll_page(
    context: PageContext, viewer: Viewer, index: int, template: str, refusal: Refusal | None = None
) -> Response:
    _require_may_mend(viewer, index)
    sheet = viewer.game.position.sheet(explainer(context.language))
    return context.page(
        template,
        refusal,
        viewer=viewer,
        row=sheet.rolls[index],
        **sheet_view(sheet),
    )


def _preview(
    context: PageContext, viewer: Viewer, throws: Sequence[Throw], marked: int | None
) -> Response:
    before = viewer.game.position
    rolls = _as_one_game(before.setup, throws)
    after = Position(before.setup, check_rolls(before.setup, rolls))
    return context.page(
        "preview.html",
        viewer=viewer,
        before=before.sheet(),
        marked=marked,
        left_over=len(throws) - len(rolls),
        rolls=forms.rolls_as_text(rolls),
        here=viewer.path,
        **sheet_view(after.sheet(explainer(context.language))),
    )


def _as_one_game(setup: Setup, throws: Sequence[Throw]) -> list[Roll]:
    """With a roll more or less, guesses may fall where none is made, and rolls past the end."""
    steps = setup.walk(throws)
    return [
        Roll(value=throw.value, guess=step.guess)
        for throw, step in zip(throws, steps, strict=False)
    ]


def _names_page(context: PageContext, viewer: Viewer, refusal: Refusal | None = None) -> Response:
    viewer.require_caller().require_host("update the game")
    setup = viewer.game.position.setup
    return context.page(
        "names.html",
        refusal,
        viewer=viewer,
        names=[context.sent.get(f"player{seat}", name) for seat, name in enumerate(setup.players)],
        targets=[context.text(f"target{s}") or str(t) for s, t in enumerate(setup.targets or ())],
    )
