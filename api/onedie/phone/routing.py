"""What happens around every page: limits, the form, cross-site posts, headers and refusals."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import APIRouter, Depends
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import Message

from onedie.errors import Forbidden, InvalidRequest, NotFound, Refusal
from onedie.phone.context import PageContext, status_of
from onedie.web.body import MAX_BODY, read_body
from onedie.web.request_log import internal_error
from onedie.web.statuses import headers_for

# A file at the limit must fit beside the rest of its form.
_MAX_FORM = MAX_BODY + 4096
_MAKE_GAMES = ("start_game", "start_rematch")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    # Not no-referrer, under which a form's Origin is "null".
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class CrossSite(Forbidden):
    code = "cross_site"


class Closed(Forbidden):
    code = "closed"


class PageRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def guarded(request: Request) -> Response:
            context = request.state.context = PageContext(request)
            limits = context.services.limits
            try:
                limits.admit(limits.address_of(request), is_new_game=self.name in _MAKE_GAMES)
                if request.method == "POST":
                    _require_same_origin(request)
                    context.sent = await _read_form(request)
                response = await handle(request)
            except RequestValidationError:
                return refusal_page(request, NotFound("No page has this address."))
            except Refusal as refusal:
                return refusal_page(request, refusal)
            except Exception:
                return refusal_page(request, internal_error(request))
            finally:
                if isinstance(context.sent, FormData):
                    await context.sent.close()
            context.cookies.write_to(response)
            response.headers.update(_HEADERS)
            return response

        return guarded


def new_router() -> APIRouter:
    return APIRouter(route_class=PageRoute, include_in_schema=False)


async def _context(request: Request) -> PageContext:
    context: PageContext = request.state.context
    return context


Context = Annotated[PageContext, Depends(_context)]


def refusal_page(request: Request, refusal: Refusal) -> Response:
    """A page that tells of the refusal, or JSON if the page's script asked."""
    context, status = PageContext(request), status_of(refusal)
    response: Response
    if context.is_script:
        response = JSONResponse({"refused": refusal.code, "why": context.told(refusal)}, status)
    else:
        game_id = None if refusal.code == "game_not_found" else request.path_params.get("id")
        response = context.page("refusal.html", refusal, game_id=game_id)
    response.headers.update(_HEADERS | (headers_for(refusal) if status > 403 else {}))
    return response


def _require_same_origin(request: Request) -> None:
    headers = request.headers
    # Browsers send Sec-Fetch-Site only to secure origins, and Origin with every post.
    if site := headers.get("sec-fetch-site"):
        is_own = site in ("same-origin", "none")
    else:
        origin = headers.get("origin")
        is_own = origin is None or origin.partition("://")[2] == headers.get("host", "").lower()
    if not is_own:
        raise CrossSite("This form was sent from another site.")


async def _read_form(request: Request) -> FormData:
    content = await read_body(request, _MAX_FORM)

    async def receive() -> Message:
        return {"type": "http.request", "body": content}

    try:
        return await Request(request.scope, receive).form(max_files=1, max_fields=50)
    except (HTTPException, ValueError):
        raise InvalidRequest.at("", "The form could not be read.") from None
