"""What happens around every route: limits, the body, headers in, and refusals out."""

from collections.abc import Awaitable, Callable, Coroutine
from typing import Annotated, Any, TypeVar

from fastapi import Path
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from onedie.errors import InvalidRequest, KeyInvalid, Refusal
from onedie.games import GameService, WriteRequest
from onedie.rules.validation_errors import describe, model_in
from onedie.v1.etags import expected_stamps
from onedie.v1.json_body import JsonRequest
from onedie.v1.operations import MAX_IDEMPOTENCY_KEY_LENGTH, Operation
from onedie.v1.problems import problem_response
from onedie.web.request_log import internal_error
from onedie.web.services import services_of

Endpoint = TypeVar("Endpoint", bound=Callable[..., Awaitable[Response]])

GameId = Annotated[str, Path(description="The game's `id`.")]


class Route(APIRoute):
    def __init__(
        self, method: str, path: str, operation: Operation, endpoint: Callable[..., Any]
    ) -> None:
        self.operation = operation
        super().__init__(
            f"/v1{path}",
            endpoint,
            methods=[method],
            response_class=Response if isinstance(operation.reply, str) else JSONResponse,
            # A body without a content type is taken as JSON. That is safe: /v1 reads no cookies.
            strict_content_type=False,
            **operation.route_options(),
        )

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        inputs = self.dependant.body_params or self.dependant.query_params
        model = model_in(inputs[0].field_info.annotation) if inputs else None

        async def guarded(request: Request) -> Response:
            try:
                limits = services_of(request).limits
                limits.admit(limited_address(request), is_new_game=self.operation.creates)
                if self.body_field:
                    request = JsonRequest(request.scope, request.receive)
                    await request.read()
                return await handle(request)
            except RequestValidationError as invalid:
                errors = ({**error, "loc": error["loc"][1:]} for error in invalid.errors())
                return problem_response(InvalidRequest(describe(errors, model)))
            except Refusal as refusal:
                return problem_response(refusal)
            except Exception:
                return problem_response(internal_error(request))

        return guarded


class Routes(list[Route]):
    """One module's routes."""

    def add(self, method: str, path: str, operation: Operation) -> Callable[[Endpoint], Endpoint]:
        """A decorator that serves its function at `path` under /v1."""

        def decorate(endpoint: Endpoint) -> Endpoint:
            self.append(Route(method, path, operation, endpoint))
            return endpoint

        return decorate


def games_of(request: Request) -> GameService:
    return services_of(request).games


def limited_address(request: Request) -> str | None:
    services = services_of(request)
    address = services.limits.address_of(request)
    if address and services.games.app_keys.credentials(_bearer_token(request)).app:
        return None
    return address


def key_of(request: Request) -> str | None:
    key = _bearer_token(request)
    if key is None and request.headers.get("authorization", "").lower() not in ("", "bearer"):
        raise KeyInvalid("Send the key as Authorization: Bearer <key>.")
    return key


def idempotency_key_of(request: Request) -> str | None:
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


def call_of(request: Request, game_id: str, expected_version: int | None) -> WriteRequest:
    return WriteRequest(
        game_id,
        key_of(request),
        idempotency_key_of(request),
        expected_version,
        expected_stamps(request),
    )


def _bearer_token(request: Request) -> str | None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() or None if scheme.lower() == "bearer" else None
