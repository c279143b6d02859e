"""Wraps every page's route with rate limits, form parsing, cross-site checks and error pages."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import Message, Receive, Scope, Send

from onedie.errors import Forbidden, InvalidRequest, RequestError
from onedie.phone.http.context import PageContext
from onedie.phone.http.errors import error_for_script, status_of
from onedie.settings import SUB_PATH
from onedie.web.limits import kind_of_request
from onedie.web.middleware.proxy_headers import own_path
from onedie.web.middleware.request_log import internal_error
from onedie.web.replies.statuses import headers_for
from onedie.web.requests.body import MAX_BODY, read_body
from onedie.web.requests.json_body import read_json

Endpoint = TypeVar("Endpoint", bound=Callable[..., Awaitable[Response]])

# The largest form body. It fits a file at the size limit, even if each line break becomes CR LF.
_MAX_FORM = 2 * MAX_BODY + 8192
_ERROR_PAGE = "error.html"
_PUNCTUATION = ".,;:!?)]}>*'\"»«”’…"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "worker-src 'self'; manifest-src 'self'; form-action 'self'; base-uri 'none'"
)


class CrossSite(Forbidden):
    code = "cross_site"


class PageRoute(Route):
    """A route that calls its endpoint with a PageContext and the path's parameters."""

    def __init__(
        self,
        method: str,
        path: str,
        endpoint: Any,
        *,
        creates: bool,
        embeddable: bool,
        error_template: str,
    ) -> None:
        super().__init__(path, endpoint, methods=[method])
        self.methods = {method}
        self._embeddable = embeddable
        self._kind = kind_of_request(creates=creates, is_write=method == "POST" and "id}" in path)
        self._error_template = error_template
        self.app = self._serve

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        scope["route"] = self
        request = Request(scope, receive)
        context = PageContext(request)
        try:
            limits = context.services.limits
            limits.admit(limits.address_of(request), self._kind)
            if request.method == "POST":
                _require_same_origin(request)
                if request.headers.get("content-type") == "application/json":
                    context.json = await read_json(request)
                else:
                    context.take_form(await _read_form(request))
            response = await self.endpoint(context, **request.path_params)
            context.cookies.write_to(response)
            _add_headers(context, response, embeddable=self._embeddable)
        except RequestError as error:
            response = error_page(request, error, self._error_template)
        except Exception:
            response = error_page(request, internal_error(request))
        finally:
            if isinstance(context.sent, FormData):
                await context.sent.close()
        await response(scope, receive, send)


class Routes(list[PageRoute]):
    """The list of routes that one module defines."""

    def add(
        self,
        method: str,
        path: str,
        *,
        creates: bool = False,
        embeddable: bool = False,
        error_template: str = _ERROR_PAGE,
    ) -> Callable[[Endpoint], Endpoint]:
        """Return a decorator that serves its function at `path`.

        A route that `creates` counts against the limit on new games. An `embeddable` page may be
        shown in a frame on the sites in ONEDIE_FRAME_ANCESTORS. `error_template` renders the
        route's errors.
        """

        def decorate(endpoint: Endpoint) -> Endpoint:
            self.append(
                PageRoute(
                    method,
                    path,
                    endpoint,
                    creates=creates,
                    embeddable=embeddable,
                    error_template=error_template,
                )
            )
            return endpoint

        return decorate


def error_page(request: Request, error: RequestError, template: str = _ERROR_PAGE) -> Response:
    """Return a page that shows the error, or JSON if the request came from a script.

    If a page is not found because its link ends in punctuation, this redirects to the page instead.
    """
    context = PageContext(request)
    status = status_of(error)
    response: Response
    if status == 404 and (path := _without_punctuation(context)):
        return context.go_to(path)
    if context.is_from_script:
        response = JSONResponse(error_for_script(error, context.language), status)
    else:
        game_id = None if error.code == "game_not_found" else request.path_params.get("id")
        response = context.page(template, error, game_id=game_id)
    _add_headers(context, response)
    response.headers.update(headers_for(error) if status > 403 else {})
    return response


def _without_punctuation(context: PageContext) -> str | None:
    """Return the page's path without the marks at its end, or None if it has none.

    A chat app takes the full stop or the bracket after a link to be a part of it.
    """
    path = own_path(context.request.scope)
    trimmed = path.rstrip(_PUNCTUATION)
    if context.request.method != "GET" or context.is_from_script or trimmed == path:
        return None
    # Check the path's form, since a redirect to "//name" would lead to another site.
    return trimmed if trimmed == "/" or SUB_PATH.fullmatch(trimmed) else None


def _add_headers(context: PageContext, response: Response, *, embeddable: bool = False) -> None:
    headers = response.headers
    # Let the browser keep the response to a form, so that Back shows it and does not resubmit.
    is_answer = context.request.method == "POST" and not context.is_from_script
    headers.setdefault("Cache-Control", "private, no-cache" if is_answer else "no-store")
    if not context.is_from_script:
        ancestors = (embeddable and " ".join(context.services.settings.frame_ancestors)) or "'none'"
        headers["Content-Security-Policy"] = f"{_POLICY}; frame-ancestors {ancestors}"
        # With no-referrer, browsers would send "Origin: null" with our own forms, and
        # `_require_same_origin` would reject them.
        headers["Referrer-Policy"] = "same-origin"


def _require_same_origin(request: Request) -> None:
    """Raise CrossSite if a page on another site sent this request."""
    headers = request.headers
    # Browsers send Sec-Fetch-Site only over HTTPS and to localhost. Elsewhere, fall back on Origin.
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
