"""The game page, its taps and its stream, and the way on to the next game."""

from pydantic_core import to_json
from starlette.responses import JSONResponse, Response

from onedie import games
from onedie.errors import GameNotFound, InvalidRequest, Refusal, TryLater
from onedie.games.feed import Channel
from onedie.phone import forms
from onedie.phone.board import board_view, script_state, script_update
from onedie.phone.context import PageContext, Viewer
from onedie.phone.routing import Context, new_router
from onedie.rules import VARIANTS
from onedie.storage import StoredGame
from onedie.web.streams import DELETED, GameStream

router = new_router()

_WRITES_SHOWN_IN_A_CONFLICT = 12


@router.post("/phone/{id}/tap")
async def tap_from_script(context: Context, id: str) -> Response:
    """A refusal is an answer like any other here; only what is worth repeating is an error."""
    viewer = await context.viewer_of(id)
    try:
        game = await _tap(context, viewer)
    except (TryLater, GameNotFound):
        raise
    except Refusal as refusal:
        viewer, seen = await context.viewer_of(id), context.number("expected_version")
        seen = seen if isinstance(seen, int) else viewer.game.version
        missed = await games.writes_since(
            context.games, viewer.game, seen, _WRITES_SHOWN_IN_A_CONFLICT
        )
        answer = {
            "refused": refusal.code,
            "why": context.told(refusal),
            "theirs": context.render("missed.html", missed=missed),
            "state": await script_update(context, viewer),
        }
        return JSONResponse(answer)
    return JSONResponse(
        {"written": True, "state": await script_update(context, context.viewer_in(game))}
    )


@router.get("/phone/{id}/events")
async def watch_board(context: Context, id: str) -> Response:
    async def render(channel: Channel) -> bytes:
        return to_json(await script_update(context, context.viewer_in(channel.game)))

    try:
        viewer = await context.viewer_of(id)
    except GameNotFound:
        # EventSource cannot see a status.
        return Response(DELETED, media_type=GameStream.media_type)
    address = context.services.limits.address_of(context.request)
    return GameStream(context.services, address, viewer.game, render, context.text("stamp"))


@router.get("/play/{id}")
async def show_game(context: Context, id: str) -> Response:
    viewer = await context.viewer_of(id)
    if viewer.key:
        context.cookies.keep_key(viewer.game.series_id, viewer.key)
    return await _game_page(context, viewer)


@router.post("/play/{id}")
async def tap_from_form(context: Context, id: str) -> Response:
    viewer = await context.viewer_of(id)
    try:
        await _tap(context, viewer)
    except TryLater:
        raise
    except Refusal as refusal:
        return await _game_page(context, await context.viewer_of(id), refusal)
    return context.go_to(viewer.path)


@router.get("/play/{id}/next")
async def choose_next_game(context: Context, id: str) -> Response:
    viewer = await context.viewer_of(id)
    if viewer.game.rematch_id:
        return context.go_to(f"/play/{viewer.game.rematch_id}")
    viewer.require_caller()
    return _next_page(context, viewer)


@router.post("/play/{id}/next")
async def start_rematch(context: Context, id: str) -> Response:
    viewer = await context.viewer_of(id)
    seats = range(len(viewer.game.position.setup.players))
    try:
        variant = forms.fields(variant=context.text("variant")).variant
        targets = None
        if variant and VARIANTS[variant].needs_targets:
            targets = forms.fields(targets=forms.targets_sent(context, seats)).targets
        game, _ = await games.rematch(
            context.games, games.WriteRequest(id, viewer.key), variant, targets
        )
    except InvalidRequest as refusal:
        return _next_page(context, viewer, refusal)
    return context.go_to(f"/play/{game.id}")


async def _tap(context: PageContext, viewer: Viewer) -> StoredGame:
    call, sent, action = context.call(viewer), forms.throw_sent(context), context.text("action")
    if action == "undo":
        return (await games.undo(context.games, call)).game
    if sent.guess:
        return (await games.guess(context.games, call, sent.guess)).game
    if sent.value or action == "roll":
        return (await games.roll(context.games, call, sent.value)).game
    raise InvalidRequest.at("", "No button was pressed.")


async def _game_page(
    context: PageContext, viewer: Viewer, refusal: Refusal | None = None
) -> Response:
    view = await board_view(context, viewer)
    return context.page(
        "play.html",
        refusal,
        state=script_state(view),
        here=viewer.path,
        **view,
    )


def _next_page(context: PageContext, viewer: Viewer, refusal: Refusal | None = None) -> Response:
    setup = viewer.game.position.setup
    usual = enumerate(setup.targets or forms.USUAL_TARGETS)
    return context.page(
        "next.html",
        refusal,
        viewer=viewer,
        setup=setup,
        chosen=context.text("variant") or setup.variant,
        targets=[context.text(f"target{seat}") or str(target) for seat, target in usual],
    )
