"""An Operation declares a route's id, authentication, headers and errors.

The OpenAPI document and the SDK are built from that. FastAPI's dependencies could declare the same,
but resolving them would make each roll about a tenth slower.
"""

from dataclasses import dataclass
from typing import Any, Literal

from onedie import errors
from onedie.games.writes import MIN_SECRET_KEY_LENGTH
from onedie.v1.problems import problems, with_headers
from onedie.web.requests.body import MAX_BODY

Json = dict[str, Any]

MAX_IDEMPOTENCY_KEY_LENGTH = 255


@dataclass(frozen=True, kw_only=True)
class Operation:
    # The operationId, such as "games.undo". It becomes the name of the SDK's method.
    id: str
    status: int = 200
    # The reply's type, or the media type of a reply that is not JSON.
    reply: type | str | None = None
    # True if the reply is a stream of events. `reply` is then the type of their data.
    streams: bool = False
    # True if the stream can be resumed with Last-Event-ID.
    resumes: bool = False
    # How the route treats a Bearer key: "required", "optional", or "reading", where a key is never
    # refused but can unlock private fields. This sets the documentation and the kind of rate limit,
    # and does not check the key.
    key: Literal["required", "optional", "reading"] | None = None
    # Whether the route takes an Idempotency-Key. Use "secret" if a retry returns access keys, which
    # means that the header must be too long to guess.
    idempotency_key: Literal["plain", "secret"] | None = None
    takes_if_match: bool = False
    returns_etag: bool = False
    takes_language: bool = False
    # True if the reply has a Location, and the route counts against the limit on new games.
    creates: bool = False
    # The route's errors, for the OpenAPI document. Those for keys, Idempotency-Key and If-Match are
    # added automatically.
    raises: tuple[type[errors.RequestError], ...] = ()
    # For a route whose `status` is not 200 but which may also answer 200, the description of that
    # reply.
    also_ok: str | None = None
    # The media types that the route accepts, if its request body is a file and not JSON.
    takes_file: tuple[str, ...] = ()
    max_bytes: int = MAX_BODY

    @property
    def returns_json(self) -> bool:
        return not self.streams and not isinstance(self.reply, str)

    def route_options(self) -> Json:
        """Return the keyword arguments for FastAPI's APIRoute."""
        extra: Json = {"security": self._security(), "parameters": self._header_parameters()}
        if self.takes_file:
            text = {"type": "string"}
            file = {"type": "string", "format": "binary"}
            content = {
                t: {"schema": text if t.startswith("text/") else file} for t in self.takes_file
            }
            extra["requestBody"] = {"required": True, "content": content}
        return {
            "operation_id": self.id,
            "status_code": self.status,
            "response_model": self.reply if self.returns_json else None,
            "responses": self._responses(),
            "openapi_extra": extra,
        }

    def _security(self) -> list[Json]:
        anonymous: list[Json] = [] if self.key == "required" else [{}]
        return [*anonymous, {"key": []}] if self.key else []

    def _header_parameters(self) -> list[Json]:
        parameters = []
        if self.idempotency_key:
            shortest = MIN_SECRET_KEY_LENGTH if self.idempotency_key == "secret" else 1
            text = "A new random string for each write. A repeat with the same one writes nothing."
            limits = {"minLength": shortest, "maxLength": MAX_IDEMPOTENCY_KEY_LENGTH}
            parameters.append(_parameter("Idempotency-Key", text, **limits))
        if self.takes_if_match:
            parameters.append(_parameter("If-Match", "Go on only if the game has this `ETag`."))
        if self.returns_etag:
            parameters.append(_parameter("If-None-Match", "An `ETag` from an earlier reply."))
        if self.resumes:
            parameters.append(_parameter("Last-Event-ID", "Go on after the event with this id."))
        if self.takes_language:
            text = "The language of names, rules and explanations: `en`, or `nb` (also `no`, `nn`)."
            parameters.append(_parameter("Accept-Language", text))
        return parameters

    def _responses(self) -> dict[int | str, Json]:
        kinds = list(self.raises)
        if self.key in ("required", "optional"):
            kinds += [errors.KeyRequired, errors.KeyInvalid]
        if self.idempotency_key:
            kinds += [errors.InvalidRequest, errors.IdempotencyKeyReused]
        if self.takes_if_match:
            kinds.append(errors.PreconditionFailed)
        responses = problems(*kinds)

        headers = {}
        if self.creates:
            headers["Location"] = "The path of what was made."
        if self.returns_etag:
            headers["ETag"] = "Changes with the game, the language, and whether you are a host."
        if self.idempotency_key:
            headers["Idempotent-Replayed"] = "`true` if the request was a repeat."
        success = responses[self.status] = with_headers(headers)
        if isinstance(self.reply, str):
            success["content"] = {self.reply: {"schema": {"type": "string"}}}
        if self.streams and isinstance(self.reply, type):
            data = {"$ref": f"#/components/schemas/{self.reply.__name__}"}
            success["description"] = "Server-sent events. The schema is that of their `data`."
            success["content"] = {"text/event-stream": {"schema": data}}
        if self.also_ok:
            responses[200] = {**success, "model": self.reply, "description": self.also_ok}
        if self.returns_etag:
            text = "The game is as it was when this `ETag` was given."
            responses[304] = {**with_headers(headers), "description": text}
        return responses


def _parameter(name: str, description: str, **limits: int) -> Json:
    schema = {"type": "string", **limits}
    return {"name": name, "in": "header", "description": description, "schema": schema}
