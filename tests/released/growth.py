"""Finds where a new OpenAPI document could break a program written against an old one."""

_LOWER_BOUNDS = ("minimum", "minLength", "minItems")
_UPPER_BOUNDS = ("maximum", "maxLength", "maxItems", "maxProperties")


def breaks(old, new):
    def forms(document, schema):
        if "$ref" in schema:
            schema = document["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
        choices = schema.get("anyOf") or schema.get("oneOf")
        if choices:
            return {kind: form for c in choices for kind, form in forms(document, c).items()}
        return {schema.get("type"): schema}

    def in_schema(place, before, after, is_request):
        if is_request and _default(before) != _default(after):
            yield f"{place}: the default changed"
        before, after = forms(old, before), forms(new, after)
        # A request may take more forms than before, and a reply give fewer.
        for kind in before.keys() - after.keys() if is_request else after.keys() - before.keys():
            yield f"{place}: {kind} {'is refused' if is_request else 'may now come'}"
        for kind in before.keys() & after.keys():
            yield from in_form(place, before[kind], after[kind], is_request)

    def in_form(place, before, after, is_request):
        was_required, is_required = (set(form.get("required", ())) for form in (before, after))
        for name in is_required - was_required if is_request else was_required - is_required:
            yield f"{place}.{name}: is now {'required' if is_request else 'optional'}"
        if "enum" in after and not set(before.get("enum", [None])) <= set(after["enum"]):
            yield f"{place}: lost a value"
        for bounds, sign in ((_LOWER_BOUNDS, 1), (_UPPER_BOUNDS, -1)):
            for bound in bounds:
                if bound in after and (
                    bound not in before or (after[bound] - before[bound]) * sign > 0
                ):
                    yield f"{place}: {bound} is tighter"
        for name, field in before.get("properties", {}).items():
            if name not in after.get("properties", {}):
                yield f"{place}.{name}: is gone"
            elif field is not None:
                yield from in_schema(
                    f"{place}.{name}", field, after["properties"][name], is_request
                )
        for inner in ("items", "additionalProperties", "propertyNames"):
            if isinstance(before.get(inner), dict):
                yield from in_schema(place, before[inner], after.get(inner) or {}, is_request)

    for path, operations in old["paths"].items():
        for method, before in operations.items():
            after, name = new["paths"].get(path, {}).get(method), before["operationId"]
            if after is None or after["operationId"] != name:
                yield f"{name}: is gone"
                continue
            if _is_open(before) and not _is_open(after):
                yield f"{name}: now needs a key"
            yield from in_schema(name, _request(before), _request(after), True)
            yield from in_schema(name, _replies(before), _replies(after), False)


def _default(schema):
    return schema.get("default", schema.get("x-default"))


def _is_open(operation):
    return not operation["security"] or {} in operation["security"]


def _object(fields, required=()):
    return {"type": "object", "properties": fields, "required": list(required)}


def _contents(part):
    contents = {kind: content["schema"] for kind, content in part.get("content", {}).items()}
    # Release 1.0.0 said of a stream only that it is text, which any description of it keeps.
    if contents.get("text/event-stream") == {"type": "string"}:
        contents["text/event-stream"] = None
    return contents


def _request(operation):
    parameters, body = operation["parameters"], operation.get("requestBody", {})
    required = [p["name"] for p in parameters if p.get("required")]
    fields = {p["name"]: p["schema"] for p in parameters} | {"body": _object(_contents(body))}
    return _object(fields, required + ["body"] * body.get("required", False))


def _replies(operation):
    return _object(
        {
            status: _object(_contents(reply) | {h: {} for h in reply.get("headers", {})})
            for status, reply in operation["responses"].items()
        }
    )
