"""Wraps every API route: applies rate limits, reads arguments, and turns errors into replies."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any, TypeVar

from fastapi import Path
from fastapi.routing import APIRoute
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import Receive, Scope, Send

from onedie.errors import InvalidRequest, KeyInvalid, RequestError
from onedie.games import GameService, WriteRequest
from onedie.games.access.privacy import RedactedGame, redact_for
from onedie.storage import StoredGame
from onedie.v1.arguments import Arguments
from onedie.v1.etags import expected_stamps
from onedie.v1.operations import MAX_IDEMPOTENCY_KEY_LENGTH, Operation
from onedie.v1.problems import problem_response
from onedie.web.limits import kind_of_request
from onedie.web.middleware.request_log import internal_error
from onedie.web.services import services_of

Endpoint = TypeVar("Endpoint", bound=Callable[..., Awaitable[Response]])

GameId = Annotated[str, Path(description="The game's `id`.")]


class Route(APIRoute):
    """A route that FastAPI documents but does not run.

    `_serve` handles its requests, which is faster.
    """

    def __init__(
        self, method: str, path: str, operation: Operation, endpoint: Callable[..., Any]
    ) -> None:
        self.operation = operation
        super().__init__(
            f"/v1{path}",
            endpoint,
            methods=[method],
            response_class=JSONResponse if operation.returns_json else Response,
            **operation.route_options(),
        )

        self._arguments = Arguments(
            endpoint, operation.max_bytes, has_body=self.body_field is not None
        )
        is_write = method != "GET" and operation.key == "required"
        self._kind = kind_of_request(creates=operation.creates, is_write=is_write)
        self.app = self._serve

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        try:
            limits = services_of(request).limits
            limits.admit(rate_limit_address(request), self._kind)
            response = await self.endpoint(request, **await self._arguments.read(request))
        except RequestError as error:
            response = problem_response(error)
        except Exception:
            response = problem_response(internal_error(request))
        await response(scope, receive, send)


class Routes(list[Route]):
    """The list of routes that one module defines."""

    def add(self, method: str, path: str, operation: Operation) -> Callable[[Endpoint], Endpoint]:
        """Return a decorator that serves its function at `path` under /v1."""

        def decorate(endpoint: Endpoint) -> Endpoint:
            self.append(Route(method, path, operation, endpoint))
            return endpoint

        return decorate


def games_of(request: Request) -> GameService:
    return services_of(request).games


def rate_limit_address(request: Request) -> str | None:
    """Return the address that the request counts against, or None if it has no rate limit.

    A request with an app key has none.
    """
    services = services_of(request)
    address = services.limits.address_of(request)
    if address and services.games.app_keys.credentials(optional_key(request)).app:
        return None
    return address


def key_of(request: Request) -> str | None:
    """Return the request's key, or None. Raises KeyInvalid if Authorization is not Bearer."""
    key = optional_key(request)
    if key is None and request.headers.get("authorization", "").lower() not in ("", "bearer"):
        raise KeyInvalid("Send the key as Authorization: Bearer <key>.")
    return key


def idempotency_key_of(request: Request) -> str | None:
    """Return the request's Idempotency-Key, or None. Quotes round the whole value are removed.

    Raises InvalidRequest if it is empty or too long.
    """
    key = request.headers.get("idempotency-key")
    if key is None:
        return None
    if len(key) >= 2 and key[0] == key[-1] == '"':
        key = key[1:-1].replace('\\"', '"').replace("\\\\", "\\")
    if not 0 < len(key) <= MAX_IDEMPOTENCY_KEY_LENGTH:
        raise InvalidRequest.at(
            "/Idempotency-Key",
            f"This header takes 1 to {MAX_IDEMPOTENCY_KEY_LENGTH} characters. A UUID will do.",
        )
    return key


def write_request_of(request: Request, game_id: str, expected_version: int | None) -> WriteRequest:
    return WriteRequest(
        game_id,
        key_of(request),
        idempotency_key_of(request),
        expected_version,
        expected_stamps(request),
    )


async def redacted(request: Request, game: StoredGame) -> RedactedGame:
    """Return the game without what the request's key may not see."""
    return redact_for(await games_of(request).credentials(optional_key(request)), game)


def optional_key(request: Request) -> str | None:
    """Return the request's Bearer key, or None.

    Unlike `key_of`, it ignores other kinds of Authorization.
    """
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        return None
    return token.strip() or None
