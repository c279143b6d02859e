"""The routes that exist only for phones that played with release 1.0.0. See static/compat.js."""

from starlette.responses import Response

from onedie import games
from onedie.phone.http.context import PageContext
from onedie.phone.http.routing import Routes
from onedie.phone.script.state import answer, game_state, viewer_state
from onedie.web.replies.streams import DELETED, EventStream

routes = Routes()


def put_off_old_tap() -> Response:
    """An open page of that release sends a tap as a form. After a 503 it keeps the tap."""
    return Response(status_code=503)


@routes.add("GET", "/phone/{id}/events")
async def reload_old_page(context: PageContext, id: str) -> Response:
    """An open page of that release follows its game here, and reloads on this event."""
    return Response(DELETED, media_type=EventStream.media_type)


@routes.add("GET", "/phone/{id}/past")
async def past_state(context: PageContext, id: str) -> Response:
    """The game now and at `version`, which is all that an old waiting tap says of its place."""
    viewer, version = await context.viewer_of(id), context.number("version")
    past = await games.game_at(context.games, viewer.game, version if type(version) is int else 0)
    standing = await games.standing(context.games, viewer.game, others_only=True)
    return answer(
        "found", **viewer_state(viewer), past=game_state(past), standing=standing._asdict()
    )
