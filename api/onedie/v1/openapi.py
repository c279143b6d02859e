"""The OpenAPI document: what FastAPI sees in the routes, and what it cannot see there."""

from typing import Any

from fastapi.openapi.utils import get_openapi
from pydantic import TypeAdapter

from onedie import __version__
from onedie.errors import IdempotencyKeyReused, KeyRequired, MethodNotAllowed
from onedie.games.creation import MIN_CREATION_KEY_LENGTH
from onedie.v1 import ROUTES, examples
from onedie.v1.problems import MEDIA_TYPE, Problem
from onedie.v1.routing import MAX_IDEMPOTENCY_KEY_LENGTH

Json = dict[str, Any]

_DESCRIPTION = """\
Scores Paul Hoemke's ten games for one die, pencil and paper.

`POST /v1/score` scores a list of rolls and stores nothing. `POST /v1/games` stores a game, which
then takes one roll at a time. Give each write an `Idempotency-Key`, and it happens once however
often it is sent.

Seats and roll indexes count from 0. This API only grows: accept fields, enum values, error codes
and events that you do not know, and treat ids, keys and cursors as opaque.
"""
_TAGS = {
    "scoring": "Scores, odds and typed rolls, with nothing stored.",
    "variants": "The rule sets.",
    "games": "Stored games.",
}
_WORDED = ("Sheet", "Game", "CreatedGame", "RollResult", "GameList", "Variant", "VariantList")


def openapi_document() -> Json:
    document = get_openapi(
        title="onedie",
        version=__version__,
        description=_DESCRIPTION,
        routes=ROUTES,
        servers=[{"url": "/", "description": "The server that gave this document."}],
        tags=[{"name": name, "description": text} for name, text in _TAGS.items()],
        separate_input_output_schemas=False,
    )
    document["paths"] = dict(sorted(document["paths"].items()))
    components = document["components"]
    components["securitySchemes"] = {
        "key": {"type": "http", "scheme": "bearer", "description": "A seat, host or app key."}
    }
    schemas = components["schemas"]
    del schemas["HTTPValidationError"], schemas["ValidationError"]
    problem = TypeAdapter(Problem).json_schema(ref_template="#/components/schemas/{model}")
    schemas.update(problem.pop("$defs"), Problem=problem)
    components["examples"] = {
        code: {"value": example}
        for code, example in examples.problem_examples().items()
        # No operation can be asked with the wrong method.
        if code != MethodNotAllowed.code
    }
    for schema in schemas.values():
        for field in schema["properties"].values():
            field.pop("title", None)

    reply_examples = examples.reply_examples()
    for operations in document["paths"].values():
        for operation in operations.values():
            _complete(operation, reply_examples)
    return document


def _complete(operation: Json, reply_examples: dict[str, object]) -> None:
    name, responses = operation["operationId"], operation["responses"]
    resource = name.partition(".")[0]
    operation["tags"] = [resource if resource in _TAGS else "scoring"]
    operation["summary"] = operation["summary"].capitalize()
    if MEDIA_TYPE not in responses.get("422", {}).get("content", [MEDIA_TYPE]):
        # FastAPI assumes that any parameter can be invalid. A wrong id is only not found.
        del responses["422"]
    codes = " ".join(response["description"] for response in responses.values())

    operation["security"] = [{"key": []}] if KeyRequired.code in codes else []
    if name == "games.create":
        operation["security"].insert(0, {})
    for content in operation.get("requestBody", {}).get("content", {}).values():
        # An optional body may be left out, but not sent as null.
        schema = content["schema"].get("anyOf", [content["schema"]])[0]
        content.update(schema=schema, example=examples.REQUESTS[name])

    parameters = operation.setdefault("parameters", [])
    for parameter in parameters:
        schema = parameter["schema"].get("anyOf", [parameter["schema"]])[0]
        parameter["schema"] = {k: v for k, v in schema.items() if k not in ("title", "description")}
        if parameter["in"] == "path":
            parameter["example"] = examples.PARAMETERS[parameter["name"]]
    is_idempotent = IdempotencyKeyReused.code in codes
    if is_idempotent:
        shortest = MIN_CREATION_KEY_LENGTH if name == "games.create" else 1
        text = "A new random string for each write. Sent again, it makes no second write."
        limits = {"minLength": shortest, "maxLength": MAX_IDEMPOTENCY_KEY_LENGTH}
        parameters.append(_header_parameter("Idempotency-Key", text, **limits))
    if "412" in responses:
        parameters.append(_header_parameter("If-Match", "Go on only if the game has this `ETag`."))
    if "304" in responses:
        parameters.append(_header_parameter("If-None-Match", "An `ETag` from an earlier reply."))

    is_worded = False
    for status, response in responses.items():
        if headers := _reply_headers(name, status, responses, is_idempotent=is_idempotent):
            response["headers"] = headers
        if status.startswith("2"):
            for media_type, content in response.get("content", {}).items():
                shape = content["schema"].get("$ref", "").rpartition("/")[2]
                content["example"] = reply_examples[shape or media_type]
                is_worded = not shape or shape in _WORDED
    if is_worded:
        text = "The language of names, rules and explanations: `en`, or `nb` (also `no`, `nn`)."
        parameters.append(_header_parameter("Accept-Language", text))
    operation["responses"] = dict(sorted(responses.items()))


def _reply_headers(name: str, status: str, responses: Json, *, is_idempotent: bool) -> Json:
    is_success = status.startswith("2")
    described = {
        "Location": is_success and name in ("games.create", "games.rematch") and "The game's path.",
        "ETag": status in ("200", "304") and "304" in responses and "Covers version and language.",
        "Idempotent-Replayed": is_success and is_idempotent and "`true` if written earlier.",
        "WWW-Authenticate": status == "401" and "`Bearer`.",
        "Retry-After": status in ("429", "503") and "Seconds to wait.",
    }
    return {
        header: {"description": text, "schema": {"type": "string"}}
        for header, text in described.items()
        if text
    }


def _header_parameter(name: str, description: str, **limits: int) -> Json:
    schema = {"type": "string", **limits}
    return {"name": name, "in": "header", "description": description, "schema": schema}
