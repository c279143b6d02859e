"""What is kept only for phones that played with an earlier release. See also static/compat.js."""

import json
from base64 import urlsafe_b64decode

from starlette.responses import Response

from onedie import games
from onedie.phone.http.context import PageContext
from onedie.phone.http.routing import Routes
from onedie.phone.script.state import answer, game_state, viewer_state

routes = Routes()


@routes.add("GET", "/phone/{id}/past")
async def past_state(context: PageContext, id: str) -> Response:
    """The game now and at `version`, which is all that a tap of release 1.0.0 says of its place."""
    viewer, version = await context.viewer_of(id), context.number("version")
    past = await games.game_at(context.games, viewer.game, version if type(version) is int else 0)
    return answer("found", **await viewer_state(context, viewer), past=game_state(past))


def remembered_names(context: PageContext) -> list[str]:
    """Releases 1.0.0 and 1.1.0 kept the last names in a cookie, and not only in the last game."""
    try:
        names = json.loads(urlsafe_b64decode(f"{context.cookies.choice('names')}==").decode())
        return [name.encode().decode() for name in names]
    except (ValueError, TypeError, AttributeError):
        return []
