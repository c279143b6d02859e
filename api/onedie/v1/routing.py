"""What happens around every route: limits, the body, headers in, and refusals out."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import APIRouter, Path
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from starlette.requests import Request
from starlette.responses import Response

from onedie.errors import InvalidRequest, KeyInvalid, Refusal
from onedie.games import GameService, WriteRequest
from onedie.rules.validation_errors import describe, model_in
from onedie.v1.etags import expected_stamps
from onedie.v1.json_body import JsonRequest
from onedie.v1.problems import problem_response
from onedie.web.request_log import internal_error
from onedie.web.services import services_of

MAX_IDEMPOTENCY_KEY_LENGTH = 255

GameId = Annotated[str, Path(description="The game's `id`.")]

_MAKE_GAMES = ("games.create", "games.rematch")


class Route(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        inputs = self.dependant.body_params or self.dependant.query_params
        model = model_in(inputs[0].field_info.annotation) if inputs else None
        is_new_game = self.operation_id in _MAKE_GAMES

        async def guarded(request: Request) -> Response:
            try:
                services_of(request).limits.admit(limited_address(request), is_new_game=is_new_game)
                if self.body_field:
                    request = JsonRequest(request.scope, request.receive)
                    await request.read()
                return await handle(request)
            except RequestValidationError as invalid:
                errors = [{**error, "loc": error["loc"][1:]} for error in invalid.errors()]
                return problem_response(InvalidRequest(describe(errors, model)))
            except Refusal as refusal:
                return problem_response(refusal)
            except Exception:
                return problem_response(internal_error(request))

        return guarded


def new_router() -> APIRouter:
    # A body without a content type is taken as JSON. That is safe, since /v1 reads no cookies.
    return APIRouter(prefix="/v1", route_class=Route, strict_content_type=False)


# These are plain functions rather than dependencies: FastAPI spends longer resolving one
# dependency than the rules spend on a roll. `document.py` declares the headers that they read.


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
