"""The game page, its taps and its stream, and the way on to the next game."""

from pydantic_core import to_json
from starlette.responses import JSONResponse, Response

from onedie import games
from onedie.errors import GameNotFound, InvalidRequest, Refusal, TryLater
from onedie.games.feed import Channel
from onedie.phone import forms
from onedie.phone.board import board_view, script_state, script_update
from onedie.phone.routing import VisitDep, new_router
from onedie.phone.visit import Place, Visit
from onedie.rules import VARIANTS
from onedie.storage import StoredGame
from onedie.web.streams import DELETED, GameStream

router = new_router()

_WRITES_SHOWN_IN_A_CONFLICT = 12


@router.post("/phone/{id}/tap")
async def tap_from_script(visit: VisitDep, id: str) -> Response:
    """A refusal is an answer like any other here; only what is worth repeating is an error."""
    place = await visit.place_at(id)
    try:
        game = await _tap(visit, place)
    except (TryLater, GameNotFound):
        raise
    except Refusal as refusal:
        place, seen = await visit.place_at(id), visit.number("expected_version")
        seen = seen if isinstance(seen, int) else place.game.version
        missed = await games.writes_since(
            visit.games, place.game, seen, _WRITES_SHOWN_IN_A_CONFLICT
        )
        answer = {
            "refused": refusal.code,
            "why": visit.told(refusal),
            "theirs": visit.render("missed.html", missed=missed),
            "state": await script_update(visit, place),
        }
        return JSONResponse(answer)
    return JSONResponse(
        {"written": True, "state": await script_update(visit, visit.place_in(game))}
    )


@router.get("/phone/{id}/events")
async def watch_board(visit: VisitDep, id: str) -> Response:
    async def render(channel: Channel) -> bytes:
        return to_json(await script_update(visit, visit.place_in(channel.game)))

    try:
        place = await visit.place_at(id)
    except GameNotFound:
        # EventSource cannot see a status.
        return Response(DELETED, media_type=GameStream.media_type)
    address, known = visit.services.limits.address_of(visit.request), visit.number("version")
    known = known if isinstance(known, int) else None
    return GameStream(visit.services, address, place.game, render, known)


@router.get("/play/{id}")
async def show_game(visit: VisitDep, id: str) -> Response:
    place = await visit.place_at(id)
    if place.key:
        visit.cookies.keep_key(place.game.series_id, place.key)
    return await _game_page(visit, place)


@router.post("/play/{id}")
async def tap_from_form(visit: VisitDep, id: str) -> Response:
    place = await visit.place_at(id)
    try:
        await _tap(visit, place)
    except TryLater:
        raise
    except Refusal as refusal:
        return await _game_page(visit, await visit.place_at(id), refusal)
    return visit.go_to(place.path)


@router.get("/play/{id}/next")
async def choose_next_game(visit: VisitDep, id: str) -> Response:
    place = await visit.place_at(id)
    if place.game.rematch_id:
        return visit.go_to(f"/play/{place.game.rematch_id}")
    place.require_caller()
    return _next_page(visit, place)


@router.post("/play/{id}/next")
async def start_rematch(visit: VisitDep, id: str) -> Response:
    place = await visit.place_at(id)
    seats = range(len(place.game.position.setup.players))
    try:
        variant = forms.fields(variant=visit.text("variant")).variant
        targets = None
        if variant and VARIANTS[variant].needs_targets:
            targets = forms.fields(targets=forms.targets_sent(visit, seats)).targets
        game, _ = await games.rematch(visit.games, games.Call(id, place.key), variant, targets)
    except InvalidRequest as refusal:
        return _next_page(visit, place, refusal)
    return visit.go_to(f"/play/{game.id}")


async def _tap(visit: Visit, place: Place) -> StoredGame:
    call, sent, action = visit.call(place), forms.throw_sent(visit), visit.text("action")
    if action == "undo":
        return (await games.undo(visit.games, call)).game
    if sent.guess:
        return (await games.guess(visit.games, call, sent.guess)).game
    if sent.value or action == "roll":
        return (await games.roll(visit.games, call, sent.value)).game
    raise InvalidRequest.at("", "No button was pressed.")


async def _game_page(visit: Visit, place: Place, refusal: Refusal | None = None) -> Response:
    view = await board_view(visit, place)
    return visit.page(
        "play.html",
        refusal,
        state=script_state(view),
        here=place.path,
        **view,
    )


def _next_page(visit: Visit, place: Place, refusal: Refusal | None = None) -> Response:
    setup = place.game.position.setup
    usual = enumerate(setup.targets or forms.USUAL_TARGETS)
    return visit.page(
        "next.html",
        refusal,
        place=place,
        setup=setup,
        chosen=visit.text("variant") or setup.variant,
        targets=[visit.text(f"target{seat}") or str(target) for seat, target in usual],
    )
