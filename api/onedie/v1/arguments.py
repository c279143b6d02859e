"""Reads and validates a route's arguments from its request."""

from collections.abc import Callable
from typing import Any, get_args, get_origin, get_type_hints

from pydantic import BaseModel, create_model
from starlette.datastructures import QueryParams
from starlette.requests import Request

from onedie.errors import InvalidRequest
from onedie.rules.validation_errors import model_in, validate
from onedie.web.requests.json_body import read_json


class Arguments:
    """Reads one endpoint's arguments, as its type hints describe them.

    After `request`, an endpoint takes its path parameters, and one model for its body or its query.
    """

    def __init__(self, endpoint: Callable[..., Any], max_bytes: int, *, has_body: bool) -> None:
        hints = get_type_hints(endpoint)
        del hints["request"], hints["return"]
        self._has_body = has_body
        self._max_bytes = max_bytes
        self._models = {name: model for name, hint in hints.items() if (model := model_in(hint))}
        self._optional = {name for name in self._models if type(None) in get_args(hints[name])}
        numbers: dict[str, Any] = {name: int for name, hint in hints.items() if hint is int}
        self._path_model = create_model("Path", **numbers) if numbers else None

    async def read(self, request: Request) -> dict[str, Any]:
        """Return the arguments by name. Raises a RequestError if the body or a value is invalid."""
        arguments = dict(request.path_params)
        if self._path_model:
            arguments.update(validate(self._path_model, arguments))
        for name, model in self._models.items():
            if not self._has_body:
                arguments[name] = validate(model, _fields_of(request.query_params, model))
            elif (body := await read_json(request, self._max_bytes)) is not None:
                arguments[name] = validate(model, body)
            elif name not in self._optional:
                raise InvalidRequest.at("", "Send a JSON object as the body.")
        return arguments


def _fields_of(query: QueryParams, model: type[BaseModel]) -> dict[str, Any]:
    def is_list(name: str) -> bool:
        hint = model.model_fields[name].annotation if name in model.model_fields else None
        return list in map(get_origin, (hint, *get_args(hint)))

    return {name: query.getlist(name) if is_list(name) else query[name] for name in query}
