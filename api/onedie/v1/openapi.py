"""Builds the OpenAPI document from FastAPI's, and adds examples, tags and named enums."""

from functools import cache
from typing import Any, get_args

from fastapi.openapi.utils import get_openapi
from pydantic import TypeAdapter

from onedie import __version__
from onedie.errors import MethodNotAllowed
from onedie.rules import terms
from onedie.rules.variants import VARIANTS
from onedie.storage import records
from onedie.v1 import ROUTES, examples
from onedie.v1.introduction import INTRODUCTION
from onedie.v1.problems import MEDIA_TYPE, Problem

Json = dict[str, Any]

# These paths go first in the document, since a newcomer needs them first.
_FIRST_PATHS = ("/v1/score", "/v1/games", "/v1/games/{id}/rolls", "/v1/games/{id}")
_ENUM_NAMES: dict[tuple[str, ...], str] = {
    tuple(VARIANTS): "VariantName",
    ("opening", "turn"): "NextKind",
    ("host", "app"): "Role",
    ("exact", "simulated"): "OddsMethod",
    get_args(terms.ThrowKind): "RowKind",
    **{
        get_args(getattr(terms, n)): n
        for n in ("Guess", "Source", "Status", "Match", "TargetScoring")
    },
    **{get_args(getattr(records, name)): name for name in ("Dice", "Action")},
}
_TAGS = {
    "scoring": "Scores, odds and typed rolls, with nothing stored.",
    "games": "Stored games.",
    "variants": "The rule sets.",
    "groups": "Groups of games, such as a class or a chat channel.",
    "players": "One person in all the games of a group or an app.",
    "selections": "Many games at once.",
}


@cache
def openapi_document() -> Json:
    """Return the OpenAPI document. It is cached, so callers must not modify it."""
    document = get_openapi(
        title="onedie",
        version=__version__,
        description=INTRODUCTION,
        routes=ROUTES,
        servers=[{"url": "/", "description": "The server that gave this document."}],
        tags=[{"name": name, "description": text} for name, text in _TAGS.items()],
        separate_input_output_schemas=False,
    )
    paths = document["paths"]
    document["paths"] = {path: paths[path] for path in (*_FIRST_PATHS, *paths)}
    components = document["components"]
    components["securitySchemes"] = {
        "key": {
            "type": "http",
            "scheme": "bearer",
            "description": "A seat key, a host key, a group's key or an app key.",
        }
    }
    schemas = components["schemas"]
    del schemas["HTTPValidationError"], schemas["ValidationError"]
    problem = TypeAdapter(Problem).json_schema(ref_template="#/components/schemas/{model}")
    schemas.update(problem.pop("$defs"), Problem=problem)
    components["examples"] = {
        code: {"value": example}
        for code, example in examples.problem_examples().items()
        # No operation lists this error, so its example would be unused.
        if code != MethodNotAllowed.code
    }
    for schema in schemas.values():
        for field in schema["properties"].values():
            field.pop("title", None)

    reply_examples = examples.reply_examples()
    for operations in document["paths"].values():
        for operation in operations.values():
            _complete(operation, reply_examples)
    enums: Json = {}
    for part in (schemas, document["paths"]):
        _name_enums(part, enums)
    schemas.update(sorted(enums.items()))
    return document


def _name_enums(part: object, enums: Json) -> None:
    """Move each enum in `part` to `enums`, and leave a $ref in its place.

    Code generators then make one type for it.
    """
    if isinstance(part, dict) and "enum" in part:
        name = _ENUM_NAMES[tuple(part["enum"])]
        enums[name] = {"type": part.pop("type"), "enum": part.pop("enum")}
        part["$ref"] = f"#/components/schemas/{name}"
    if isinstance(part, dict):
        part = list(part.values())
    if isinstance(part, list):
        for inner in part:
            _name_enums(inner, enums)


def _tag_of(operation_id: str) -> str:
    resource = operation_id.partition(".")[0]
    if resource in ("summaries", "stats", "export_csv"):
        return "selections"
    return resource if resource in _TAGS else "scoring"


def _complete(operation: Json, reply_examples: dict[str, object]) -> None:
    """Add an operation's tag and examples, and tidy what FastAPI generated for it."""
    name = operation["operationId"]
    responses = operation["responses"]
    operation["tags"] = [_tag_of(name)]
    operation["summary"] = operation["summary"].capitalize()
    if MEDIA_TYPE not in responses.get("422", {}).get("content", [MEDIA_TYPE]):
        # This 422 is only the one that FastAPI lists for any route with a parameter. Remove it,
        # since any text passes as an id, and an unknown id gives 404.
        del responses["422"]

    for content in operation.get("requestBody", {}).get("content", {}).values():
        # Remove null from an optional body's schema. The body may be left out, but may not be null.
        schema = content["schema"].get("anyOf", [content["schema"]])[0]
        content.update(schema=schema, example=examples.REQUESTS[name])

    for parameter in operation["parameters"]:
        schema = parameter["schema"].get("anyOf", [parameter["schema"]])[0]
        parameter["schema"] = {k: v for k, v in schema.items() if k not in ("title", "description")}
        if parameter["in"] == "path":
            parameter["example"] = examples.PARAMETERS[parameter["name"]]

    for status, response in responses.items():
        if status.startswith("2"):
            for content in response.get("content", {}).values():
                shape = content["schema"].get("$ref", "").rpartition("/")[2]
                content["example"] = reply_examples[shape or name]
    operation["responses"] = dict(sorted(responses.items()))
