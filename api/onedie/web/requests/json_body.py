"""Parses a request's JSON body, with errors that say how to fix it."""

import asyncio
import json
from collections import Counter
from typing import Any, NoReturn

from starlette.requests import Request

from onedie.errors import InvalidRequest, MalformedJson, UnsupportedMediaType
from onedie.web.requests.body import MAX_BODY, read_body


async def read_json(request: Request, limit: int = MAX_BODY) -> dict[str, Any] | None:
    """Return the body's JSON object, or None if there is no body.

    Raises UnsupportedMediaType for another Content-Type, and TooLarge past `limit`. Raises
    MalformedJson for bad JSON, and InvalidRequest if the body is incomplete or not an object.
    """
    content = await read_body(request, limit)
    if not content:
        return None
    # Take a body with no content type as JSON. That does not allow cross-site request forgery,
    # since /v1 never authenticates by cookies.
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    is_json = media_type.startswith("application/") and media_type.endswith(("/json", "+json"))
    if media_type and not is_json:
        raise UnsupportedMediaType("Send the body as JSON, with Content-Type: application/json.")
    parsed = (
        _parse(content) if len(content) <= MAX_BODY else await asyncio.to_thread(_parse, content)
    )
    if not isinstance(parsed, dict):
        raise InvalidRequest.at("", "The body must be a JSON object, in braces.")
    return parsed


def _parse(content: bytes) -> Any:
    try:
        # Let lone surrogates through here, so that validation can report which field has one.
        return _decoder.decode(content.decode(json.detect_encoding(content), "surrogatepass"))
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}"
    except UnicodeDecodeError as error:
        cause = f"byte {error.start} is not UTF-8. Save it as UTF-8"
    except RecursionError:
        cause = "it is nested too deeply. No request needs more than five levels"
    except ValueError:
        cause = "a number has too many digits"
    raise MalformedJson(f"The body is not valid JSON: {cause}.")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        name = Counter(name for name, _ in pairs).most_common(1)[0][0]
        raise MalformedJson(f"The field {json.dumps(name[:40])} is given twice. Give it once.")
    return fields


def _not_a_number(word: str) -> NoReturn:
    raise MalformedJson(f"The body is not valid JSON: {word} is not a JSON value.")


_decoder = json.JSONDecoder(object_pairs_hook=_object, parse_constant=_not_a_number)
