"""The PageContext gives a route the request's fields and cookies, and renders its response."""

import asyncio
import re
from typing import Any

from starlette.datastructures import ImmutableMultiDict
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from onedie.errors import (
    Forbidden,
    InvalidRequest,
    RequestError,
)
from onedie.games.access.keys import digest
from onedie.games.groups import groups
from onedie.games.writes import MIN_SECRET_KEY_LENGTH, Written
from onedie.phone.http.assets import release
from onedie.phone.http.cookies import Cookies
from onedie.phone.http.errors import error_text, status_of
from onedie.phone.http.templating import templates
from onedie.storage import StoredGame, StoredGroup
from onedie.web.file_reader import Sender
from onedie.web.middleware.proxy_headers import own_path
from onedie.web.requests.language import accepted_language
from onedie.web.services import services_of
from onedie.wording import LANGUAGES, Language, page_texts


class PageContext:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.services = services_of(request)
        self.games = self.services.games
        self.cookies = Cookies(request)
        self.base: str = request.scope["root_path"]
        self.sent: ImmutableMultiDict[str, Any] = request.query_params
        self.shows_odds = self.cookies.value("odds") == "on"
        self.is_from_script = own_path(request.scope).startswith("/phone/")
        self.json: dict[str, Any] | None = None
        # True if the service worker is fetching the page to cache it. It must then show no live
        # data.
        self.is_cached = "cached" in self.sent

    @property
    def language(self) -> Language:
        chosen = self.cookies.value("language")
        return chosen if chosen in LANGUAGES else accepted_language(self.request)

    @property
    def site(self) -> str:
        return f"{self.request.url.scheme}://{self.request.url.netloc}{self.base}"

    @property
    def words(self) -> dict[str, Any]:
        return page_texts(self.language)

    @property
    def settings(self) -> str:
        """The phone's language and other preferences, as one string.

        When this string changes, the service worker fetches its cached pages again.
        """
        own_groups = digest(f"{sorted(self.cookies.groups)} {self.cookies.value('always')}")
        return f"{self.language} {self.shows_odds} {own_groups[:8]}"

    @property
    def sender(self) -> Sender:
        """This request's client, as the queue of files knows it."""
        return Sender(self.services.limits.address_of(self.request), self.request.receive)

    def take_form(self, form: ImmutableMultiDict[str, Any]) -> None:
        self.sent = form
        if self.text("language") in LANGUAGES:
            self.cookies.set_value("language", self.text("language"))

    @property
    def only_changes_language(self) -> bool:
        """True if the language button submitted the form.

        The form is then shown again as it was typed.
        """
        return "language" in self.sent

    def text(self, name: str) -> str:
        """Return a field of the form or the query, or "" if it is missing."""
        value = self.sent.get(name, "")
        return value if isinstance(value, str) else ""

    def number(self, name: str) -> int | str | None:
        """Return a field as an int, or None if it is empty.

        Any other text is returned as it is, so that validation can report it.
        """
        text = self.text(name).strip()
        if re.fullmatch("[0-9]{1,9}", text):
            return int(text)
        return text or None

    def phone_id(self, key: str | None) -> str | None:
        """Return the id by which other phones know this one.

        The id is a hash of `key` and of the random secret in the phone's cookie, and reveals
        neither. Returns None if either is missing.
        """
        secret = self.cookies.value("phone")
        return digest(f"{secret} {key}")[:10] if secret and key else None

    def require_right_to_start(self, group_id: str | None) -> None:
        """Raise Forbidden unless the server lets anyone start a game with no app key.

        That setting may differ for a game in a group.
        """
        if not self.games.allows_anonymous(in_group=bool(group_id)):
            cause = "groups_only" if self.games.allows_anonymous(in_group=True) else "closed"
            raise Forbidden("Strangers may not create that here.", cause=cause)

    def known_group(self, game: StoredGame) -> str:
        """Return the id of the game's group if this phone already knows it, and else ""."""
        return game.group_id if game.group_id and game.group_id in self.cookies.groups else ""

    async def own_groups(self) -> list[StoredGroup]:
        """Return the groups that this phone remembers, the most recently used first."""
        return await groups.among(self.games, list(reversed(self.cookies.groups)))

    def idempotency_key_for(self, fields: str) -> str:
        """Return the idempotency key for a form that creates something.

        `fields` is the form's content as text.

        The same form sent twice creates one thing. If it is changed and sent again, it creates
        another.
        """
        if len(self.text("once")) < MIN_SECRET_KEY_LENGTH:
            raise InvalidRequest.at("", "The form is incomplete.")
        return digest(f"{self.text('once')} {fields}")

    def render(self, template: str, **values: Any) -> str:
        is_get = self.request.method == "GET"
        shared = {
            "base": self.base,
            "may_create": self.games.allows_anonymous(),
            "shows_odds": self.shows_odds,
            "is_cached": self.is_cached,
            "settings": self.settings,
            "here": own_path(self.request.scope) if is_get else "/",
        }
        return templates(self.language).get_template(template).render(shared | values)

    def page(self, template: str, error: RequestError | None = None, **values: Any) -> Response:
        """Render a page. If there is an error, the page shows it and gets its HTTP status."""
        asks = {"namesakes": getattr(error, "namesakes", ()), "same": self.sent.getlist("same")}
        html = self.render(
            template, problem=error and error_text(error, self.language), **asks, **values
        )
        headers = {"Onedie-Release": release(), "Onedie-Settings": self.settings}
        return HTMLResponse(html, status_of(error) if error else 200, headers)

    async def long_page(
        self, template: str, error: RequestError | None = None, **values: Any
    ) -> Response:
        """Render a page in a thread.

        Use this for pages with QR codes or many rows, which are slow.
        """
        return await asyncio.to_thread(self.page, template, error, **values)

    def back_to_game(self, written: Written) -> Response:
        """Redirect to the game's page.

        `own` in the URL tells its script that this phone made the write.
        """
        return self.go_to(f"/play/{written.game.id}?own={written.entry.version}")

    def go_to(self, path: str) -> Response:
        return RedirectResponse(self.base + path, 303)
