"""One request from a phone: who it is, what it sent, and how to answer it."""

import re
from functools import cache
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape
from starlette.datastructures import ImmutableMultiDict
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from onedie import games
from onedie.errors import (
    Forbidden,
    InvalidRequest,
    KeyInvalid,
    KeyRequired,
    Refusal,
    UnreadableRolls,
)
from onedie.games.auth import Caller, recognise
from onedie.games.keys import random_id
from onedie.phone.assets import asset_path
from onedie.phone.cookies import Cookies
from onedie.rules import VARIANTS
from onedie.storage import StoredGame
from onedie.web.language import accepted_language
from onedie.web.proxy_headers import own_path
from onedie.web.services import services_of
from onedie.web.statuses import STATUSES
from onedie.wording import LANGUAGES, Language, points_text, texts, why_unreadable


class Viewer(NamedTuple):
    """A phone that is looking at a game. Without a key, it only watches."""

    game: StoredGame
    key: str | None
    caller: Caller | None

    @property
    def path(self) -> str:
        return f"/play/{self.game.id}"

    @property
    def is_host(self) -> bool:
        return self.caller is not None and self.caller.seat is None

    def require_caller(self) -> Caller:
        if self.caller is None:
            raise KeyRequired("This phone has no key to the game.")
        return self.caller


class PageContext:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.services = services_of(request)
        self.games = self.services.games
        self.cookies = Cookies(request)
        self.base: str = request.scope["root_path"]
        self.sent: ImmutableMultiDict[str, Any] = request.query_params
        chosen = self.cookies.choice("language")
        self.language = chosen if chosen in LANGUAGES else accepted_language(request)
        self.words = texts(self.language, "pages")
        self.shows_odds = self.cookies.choice("odds") == "on"
        self.is_script = request.headers.get("accept") == "application/json"

    def text(self, name: str) -> str:
        value = self.sent.get(name, "")
        return value if isinstance(value, str) else ""

    def number(self, name: str) -> int | str | None:
        """What is no number is passed on as text, for the rules to refuse in their own words."""
        text = self.text(name).strip()
        return int(text) if re.fullmatch("[0-9]{1,9}", text) else text or None

    async def viewer_of(self, game_id: str) -> Viewer:
        return self.viewer_in(await games.get(self.games, game_id))

    def viewer_in(self, game: StoredGame) -> Viewer:
        key = self.cookies.keys.get(game.series_id)
        caller = recognise(game, self.games.app_keys.credentials(key))
        return Viewer(game, key if caller else None, caller)

    def call(self, viewer: Viewer) -> games.WriteRequest:
        """Each form and each tap brings its own idempotency key and the version that it saw."""
        once, version = self.text("once"), self.number("expected_version")
        if not once or not isinstance(version, int):
            raise InvalidRequest.at("", "The form is incomplete.")
        return games.WriteRequest(viewer.game.id, viewer.key, once, version)

    def told(self, refusal: Refusal) -> str:
        """The refusal in the phone's language."""
        if isinstance(refusal, UnreadableRolls):
            return why_unreadable(refusal.line, refusal.cause, refusal.text, self.language)
        words = self.words["refusals"]
        if isinstance(refusal, InvalidRequest):
            pointer, _, cause = refusal.mistakes[0]
            steps = pointer.split("/")
            sentence = words.get(cause) or words.get(steps[-1], words["invalid_request"])
            return str(sentence.format(number=next((int(s) + 1 for s in steps if s.isdigit()), 0)))
        return str(words.get(refusal.code, words["internal_error"]))

    def render(self, template: str, **values: Any) -> str:
        is_get = self.request.method == "GET"
        shared = {
            "base": self.base,
            "shows_odds": self.shows_odds,
            "here": own_path(self.request.scope) if is_get else "/",
        }
        return _templates(self.language).get_template(template).render(shared | values)

    def page(self, template: str, refusal: Refusal | None = None, **values: Any) -> Response:
        """A refusal gives the page its status, and the problem that it tells of."""
        html = self.render(template, problem=refusal and self.told(refusal), **values)
        return HTMLResponse(html, status_of(refusal) if refusal else 200)

    def go_to(self, path: str) -> Response:
        return RedirectResponse(self.base + path, 303)


def status_of(refusal: Refusal) -> int:
    # A 401 would have to name a way to log in, and the pages have none.
    if isinstance(refusal, Forbidden | KeyRequired | KeyInvalid):
        return 403
    return STATUSES[type(refusal)]


def _isolated(name: str) -> Markup:
    """Keeps a right-to-left name from reordering the sentence around it."""
    return Markup("<bdi>{}</bdi>").format(name)


@cache
def _templates(language: Language) -> Environment:
    environment = Environment(
        loader=PackageLoader("onedie.phone"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    words = texts(language, "pages")
    environment.filters["name"] = _isolated
    environment.globals.update(
        language=language,
        t=words,
        say=lambda key, **blanks: escape(words[key]).format(**blanks),
        points_text=lambda points: points_text(points, language),
        about=texts(language, "rules"),
        variants=VARIANTS,
        asset=asset_path,
        new_key=random_id,
    )
    return environment
