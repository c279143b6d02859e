"""Generates the Python SDK's methods and input types from the OpenAPI document."""

import json
import re
import textwrap
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

Json = dict[str, Any]

# For these input types, an SDK argument also accepts another type, so that users can pass in an
# object from an earlier response.
_ALSO_TAKES = {
    "Roll": "Thrown",
    "HouseRulesInput": "models.HouseRules",
    "Play": "models.WrittenPlay",
}
_METADATA_FILTER = "Mapping[str, str] | Sequence[str]"
_WATCH = """Follow many games, and yield each selected game that is created or changed.

It needs `group` or the app key, and starts now or at `updated_after`. Several quick changes may
come as one item, but no game is missed. To keep a copy of the games, use `changes`."""
_CHANGES = """Yield all that it takes to keep a copy of the games that `list` would give.

It needs `group` or the app key, and starts after `cursor`, at `updated_after`, or else now. Each
item has a `kind`, and the `cursor` from which a later call can go on. Without a cursor, your copy
must start empty, since a game that stops matching is removed only if this call has yielded it.

"summary" comes with an `id` and a `summary` to put in the copy. "removed" comes with the `id` of a
game to drop, because it is deleted or no longer matches the filters. Your copy may not have that
game. "reset" means that the copy must be replaced by a new list. "caught_up" is the last item if
`follow` is False.

After a `cursor`, a "reset" or 10,000 different games, the call cannot know which games you have. So
from then on, every changed game that does not match comes as "removed"."""
_SCALARS = {"integer": "int", "string": "str", "boolean": "bool", "number": "float", "null": "None"}

_templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def _wrap(text: str) -> str:
    """Return Markdown in lines that fit a docstring. Paragraphs and list items stay apart."""

    def fill(block: str) -> str:
        indent = "  " if block.startswith("- ") else ""
        return textwrap.fill(" ".join(block.split()), 84, subsequent_indent=indent)

    return "\n\n".join(
        "\n".join(map(fill, re.split(r"\n(?=- )", paragraph))) for paragraph in text.split("\n\n")
    )


_templates.filters["wrap"] = _wrap


@dataclass
class Argument:
    name: str
    type: str
    is_required: bool
    description: str
    # Python source for the default of an optional argument.
    default: str = "None"


@dataclass
class Reply:
    """How a generated method gets its result."""

    # The name of the Sender's method that makes the call.
    sender: str
    # Python source for what the reply should be, such as `models.Game` or `"text/csv"`. It is empty
    # if the reply has no body.
    expects: str
    # The type of the result, or of each item if it is a page or a stream.
    returns: str


@dataclass
class Method:
    """All that the template needs in order to write one of the SDK's methods."""

    resource: str
    name: str
    verb: str
    path: str
    description: str
    path_parts: list[Argument]
    query: list[Argument]
    fields: list[Argument] | None
    takes_content: bool
    takes_key: bool
    is_idempotent: bool
    reply: Reply
    # Query parameters that the method always sends, each with the Python source for its value.
    fixed_query: tuple[tuple[str, str], ...] = ()
    # Whether the method takes a `cursor`, after which its stream starts.
    takes_cursor: bool = False


class Types:
    """Turns schemas into Python types for arguments.

    Enums are Literals, so that mypy catches a typo.
    """

    def __init__(self, document: Json) -> None:
        self.schemas: Json = document["components"]["schemas"]
        self.enums: dict[str, str] = {}
        self.objects: dict[str, list[Argument]] = {}

    def fields_of(self, reference: Json, prefix: str) -> list[Argument]:
        schema = self.schemas[_name_in(reference)]

        def type_of(name: str, field: Json) -> str:
            # A guess in a response, such as `row.guess`, may be None. Accept None for every `guess`
            # argument, so that users can pass that on without a type error.
            found = self.of(field, name, prefix)
            return f"{found.removesuffix(' | None')} | None" if name == "guess" else found

        return [
            Argument(
                name,
                type_of(name, field),
                name in schema.get("required", ()),
                field.get("description", ""),
            )
            for name, field in schema["properties"].items()
        ]

    def declare(self, reference: Json) -> None:
        """Add this schema to the TypedDicts that are generated in inputs.py."""
        self.objects[_name_in(reference)] = self.fields_of(reference, "")

    def of(self, schema: Json, name: str, prefix: str) -> str:
        if "$ref" in schema:
            referred = _name_in(schema)
            self.declare(schema)
            also = f" | {_ALSO_TAKES[referred]}" if referred in _ALSO_TAKES else ""
            return f"{prefix}{referred}{also}"
        if choices := schema.get("anyOf") or schema.get("oneOf"):
            return " | ".join(self.of(choice, name, prefix) for choice in choices)
        if "enum" in schema:
            literal = f"Literal{json.dumps(schema['enum'])}"
            enum = self.enums.setdefault(literal, name.title().replace("_", ""))
            return f"{prefix}{enum} | Unlisted"
        if schema["type"] == "array":
            return f"Sequence[{self.of(schema['items'], name, prefix)}]"
        if schema["type"] == "object":
            return f"Mapping[str, {self.of(schema['additionalProperties'], name, prefix)}]"
        return "datetime" if schema.get("format") == "date-time" else _SCALARS[schema["type"]]


def render_methods(document: Json) -> str:
    resources: dict[str, list[Method]] = {}
    for method in _methods(document, Types(document)):
        resources.setdefault(method.resource, []).append(method)
    listing, events = resources["summaries"]
    resources["summaries"] = [listing, *_watch_and_changes(events)]
    top = resources.pop("")
    return _templates.get_template("methods.py.jinja").render(resources=resources, top=top)


def render_inputs(document: Json) -> str:
    types = Types(document)
    _methods(document, types)
    return _templates.get_template("inputs.py.jinja").render(types=types)


def reply_schemas(document: Json) -> Json:
    """Return the schemas that the responses refer to, directly or through other schemas."""
    schemas = document["components"]["schemas"]
    replies = [op["responses"] for ops in document["paths"].values() for op in ops.values()]
    wanted = _references(replies)
    while more := _references([schemas[name] for name in wanted]) - wanted:
        wanted |= more
    return {name: schemas[name] for name in sorted(wanted)}


def _methods(document: Json, types: Types) -> list[Method]:
    return [
        _method(path, verb, operation, types)
        for path, operations in document["paths"].items()
        for verb, operation in operations.items()
    ]


def _watch_and_changes(events: Method) -> list[Method]:
    """Return the SDK's two methods for `GET /v1/events`.

    `watch` yields only summaries, for ever. `changes` yields every kind of event, and can stop and
    go on later.
    """
    filters = [each for each in events.query if each.name not in ("unselected", "follow")]
    follow = Argument(
        "follow", "bool", False, "If False, yield the changes so far and then stop.", default="True"
    )
    changes = replace(
        events,
        name="changes",
        description=_CHANGES,
        query=[*filters, follow],
        fixed_query=(("unselected", "True"),),
        takes_cursor=True,
        reply=replace(events.reply, sender="changes", returns="ChangeEvent[models.Summary]"),
    )
    return [replace(events, description=_WATCH, query=filters), changes]


def _method(path: str, verb: str, operation: Json, types: Types) -> Method:
    def parameters(place: str) -> list[Argument]:
        return [
            Argument(
                p["name"],
                _METADATA_FILTER
                if p["name"] == "metadata"
                else types.of(p["schema"], p["name"], "inputs."),
                p.get("required", False),
                p["description"],
            )
            for p in operation["parameters"]
            if p["in"] == place
        ]

    resource, _, name = operation["operationId"].rpartition(".")
    body = operation.get("requestBody", {}).get("content", {})
    if as_json := body.get("application/json"):
        types.declare(as_json["schema"])
    return Method(
        resource=resource,
        name=name,
        verb=verb.upper(),
        path=re.sub(r"\{(\w+)\}", r"{path_part(\1)}", path),
        description=operation["description"],
        path_parts=parameters("path"),
        query=parameters("query"),
        fields=types.fields_of(as_json["schema"], "inputs.") if as_json else None,
        takes_content=bool(body) and not as_json,
        takes_key=bool(operation["security"]),
        is_idempotent=any(header.name == "Idempotency-Key" for header in parameters("header")),
        reply=_reply(operation, types),
    )


def _reply(operation: Json, types: Types) -> Reply:
    success = operation["responses"][min(operation["responses"])]
    if "content" not in success:
        return Reply(sender="nothing", expects="", returns="None")
    media_type, content = next(iter(success["content"].items()))
    if "$ref" not in content["schema"]:
        return Reply(sender="file", expects=json.dumps(media_type), returns="File")
    name = _name_in(content["schema"])
    model = f"models.{name}"
    if media_type == "text/event-stream":
        return Reply(sender="watch", expects=model, returns=model)
    fields = types.schemas[name]["properties"]
    if "next_cursor" in fields:
        item = _name_in(fields["items"]["items"])
        return Reply(sender="page", expects=model, returns=f"models.{item}")
    return Reply(sender="model", expects=model, returns=model)


def _name_in(reference: Json) -> str:
    return str(reference["$ref"].rpartition("/")[2])


def _references(part: object) -> set[str]:
    return set(re.findall(r"#/components/schemas/(\w+)", json.dumps(part)))
