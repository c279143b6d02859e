"""The pages that fix names, add a player, hand a seat to the computer, and end a game."""

from collections.abc import Sequence
from contextlib import suppress

from starlette.responses import Response

from onedie import games
from onedie.errors import GameFinished, InvalidRequest, RequestError
from onedie.games.access.finality import require_group_allows
from onedie.phone.http import forms
from onedie.phone.http.context import PageContext
from onedie.phone.http.routing import Routes
from onedie.phone.http.viewers import Viewer, viewer_of, write_request
from onedie.phone.pages.namesakes import require_confirmed_names
from onedie.rules.names import loose_name_key
from onedie.rules.terms import TARGETS

routes = Routes()


@routes.add("GET", "/play/{id}/names")
async def show_names(context: PageContext, id: str) -> Response:
    return _names_page(context, await viewer_of(context, id))


@routes.add("POST", "/play/{id}/names")
async def fix_names(context: PageContext, id: str) -> Response:
    viewer = await viewer_of(context, id)
    if context.only_changes_language:
        return _names_page(context, viewer)
    setup = viewer.game.position.setup
    seats = range(len(setup.players))
    try:
        sent = forms.fields(
            players=[context.text(f"player{seat}") for seat in seats],
            targets=forms.targets_sent(context, seats) if setup.targets else None,
        )
        _require_right_to_name(viewer)
        pairs = enumerate(zip(setup.players, sent.players or (), strict=True))
        changed = [seat for seat, (was, now) in pairs if loose_name_key(was) != loose_name_key(now)]
        meant = {seat: context.text(f"meant{seat}") for seat in changed}
        if not all(meant.values()):
            return _names_page(context, viewer, asked=changed)
        await require_confirmed_names(
            context, viewer.group, [(sent.players or ())[seat] for seat in changed]
        )
        wanted = games.Update(
            sent.players,
            sent.targets,
            whole_series=True,
            erase_old=bool(context.text("erase")),
            newcomers=[seat for seat in changed if meant[seat] == "other"] or None,
        )
        written = await games.update(context.games, _request(context, viewer), wanted)
    except RequestError as error:
        return _names_page(context, viewer, error)
    return context.back_to_game(written)


def _require_right_to_name(viewer: Viewer) -> None:
    viewer.require_caller().require_host("update the game")
    require_group_allows(viewer.game, viewer.require_caller(), "other")


def _names_page(
    context: PageContext,
    viewer: Viewer,
    error: RequestError | None = None,
    asked: Sequence[int] = (),
) -> Response:
    """Render the form for fixing names.

    For each seat in `asked`, it asks whether the new name is a correction or a different person.
    """
    _require_right_to_name(viewer)
    setup = viewer.game.position.setup
    return context.page(
        "names.html",
        error,
        viewer=viewer,
        asked=asked,
        erases=context.text("erase"),
        names=[context.sent.get(f"player{seat}", name) for seat, name in enumerate(setup.players)],
        targets=[context.text(f"target{s}") or str(t) for s, t in enumerate(setup.targets or ())],
    )


@routes.add("GET", "/play/{id}/players")
async def show_players(context: PageContext, id: str) -> Response:
    return _players_page(context, await viewer_of(context, id))


@routes.add("POST", "/play/{id}/players")
async def add_latecomer(context: PageContext, id: str) -> Response:
    viewer = await viewer_of(context, id)
    if context.only_changes_language:
        return _players_page(context, viewer)
    setup = viewer.game.position.setup
    try:
        sent = forms.fields(
            players=[context.text("name")],
            targets=[context.number("target")] if setup.targets else None,
        )
        name = (sent.players or [""])[0]
        target = sent.targets[0] if sent.targets else None
        viewer.require_caller().require_host("add a player")
        await require_confirmed_names(context, viewer.group, [name])
        await games.add_player(context.games, _request(context, viewer), name, target=target)
    except InvalidRequest as error:
        field_error = error.field_errors[0]._replace(pointer=f"/players/{len(setup.players)}")
        return _players_page(context, viewer, InvalidRequest([field_error]))
    except RequestError as error:
        return _players_page(context, viewer, error)
    return context.go_to(viewer.path)


@routes.add("POST", "/play/{id}/computer")
async def hand_seat_over(context: PageContext, id: str) -> Response:
    viewer = await viewer_of(context, id)
    to_computer, to_people = (forms.numbers_sent(context, name) for name in ("computer", "person"))
    call = _request(context, viewer, "computer", "person")
    try:
        await games.hand_over(context.games, call, to_computer, to_people)
    except RequestError as error:
        return _players_page(context, viewer, error)
    return context.go_to(viewer.path)


def _players_page(
    context: PageContext, viewer: Viewer, error: RequestError | None = None
) -> Response:
    viewer.require_caller().require_host("add a player")
    viewer.require_editable()
    setup = viewer.game.position.setup
    free = [sum for sum in (*forms.USUAL_TARGETS, *TARGETS) if sum not in (setup.targets or ())]
    return context.page(
        "players.html",
        error,
        viewer=viewer,
        setup=setup,
        name=context.text("name"),
        targets=[(sum, sum) for sum in sorted(set(free))],
        chosen_target=context.text("target") or str(free[0]),
        here=f"{viewer.path}/players",
    )


@routes.add("GET", "/play/{id}/stop")
async def ask_before_stopping(context: PageContext, id: str) -> Response:
    viewer = await viewer_of(context, id)
    viewer.require_caller().require_host("end a game")
    viewer.require_editable()
    return context.page("stop.html", viewer=viewer)


@routes.add("POST", "/play/{id}/stop")
async def stop_game(context: PageContext, id: str) -> Response:
    viewer = await viewer_of(context, id)
    with suppress(GameFinished):
        return context.back_to_game(await games.end(context.games, _request(context, viewer)))
    return context.go_to(viewer.path)


def _request(context: PageContext, viewer: Viewer, *fields: str) -> games.WriteRequest:
    """Return the WriteRequest for a submitted form.

    It has no expected version, so that rolls made while the form was open do not block it.

    `fields` names form fields whose values are added to the idempotency key. So pressing a second
    button on the same form is not taken for a retry of the first.
    """
    call = write_request(context, viewer)
    key = " ".join(map(context.text, ("once", *fields)))
    return call._replace(expected_version=None, idempotency_key=key)
