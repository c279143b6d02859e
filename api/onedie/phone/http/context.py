"""One request from a phone: who it is, what it sent, and how to answer it."""

import asyncio
import re
from typing import Any, NamedTuple

from starlette.datastructures import ImmutableMultiDict
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from onedie import games
from onedie.errors import (
    Forbidden,
    InvalidRequest,
    KeyInvalid,
    KeyRequired,
    RequestError,
    UnreadableRolls,
)
from onedie.games.access.callers import Caller, Credentials, is_in_use, recognise
from onedie.games.access.finality import require_not_final
from onedie.games.access.keys import digest, successor_of
from onedie.games.groups import groups
from onedie.games.play.rematches import can_be_swapped
from onedie.games.writes import MIN_SECRET_KEY_LENGTH, Written
from onedie.phone.http.assets import release
from onedie.phone.http.cookies import MAX_SERIES, Cookies
from onedie.phone.http.templating import templates
from onedie.storage import StoredGame, StoredGroup
from onedie.web.middleware.proxy_headers import own_path
from onedie.web.replies.statuses import status_for
from onedie.web.requests.language import accepted_language
from onedie.web.services import services_of
from onedie.wording import LANGUAGES, Language, texts, why_unreadable

_STARTING_PAGE = re.compile(r"/(new/\w+|import|group/\w+/start)")


class Viewer(NamedTuple):
    """A phone that is looking at a game. Without a key, it only watches."""

    game: StoredGame
    key: str | None
    caller: Caller | None
    group: StoredGroup | None = None

    @property
    def path(self) -> str:
        return f"/play/{self.game.id}"

    @property
    def is_host(self) -> bool:
        return self.caller is not None and self.caller.seat is None

    @property
    def key_cookie(self) -> str | None:
        """Names the cookie that has its key, by the series' id or the group's.

        None for a watcher, who could open other games with those ids.
        """
        if self.caller is None:
            return None
        return self.game.series_id if self.caller.key_set else f"group_{self.game.group_id}"

    @property
    def key_name(self) -> str:
        """Tells this key from another, and gives nothing of it away."""
        return digest(f"name of {self.key}")[:12]

    @property
    def may_change_game(self) -> bool:
        """Whether this is a rematch that can still be swapped for another game."""
        return self.caller is not None and can_be_swapped(self.game)

    @property
    def owns_keys(self) -> bool:
        """Whether its key is the game's own host key, and not a group's."""
        return self.caller is not None and self.is_host and self.caller.key_set is not None

    @property
    def role(self) -> int | str | None:
        return self.caller and ("host" if self.is_host else self.caller.seat)

    @property
    def is_shut_out(self) -> bool:
        """Whether the game's group is closed, and this phone lacks the group's key."""
        return bool(self.group and not self.group.is_open and self.caller and self.caller.key_set)

    def require_editable(self, *, undoes_roll: bool = False) -> None:
        """Refuses a phone that has no key, or for which the game's result is final."""
        caller = self.require_caller()
        require_not_final(self.game, caller, lambda _: self.group, undoes_roll=undoes_roll)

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
        self.shows_odds = self.cookies.choice("odds") == "on"
        self.is_script = own_path(request.scope).startswith("/phone/")
        self.json: dict[str, Any] | None = None
        # The service worker keeps such a page, so it must hold nothing that goes out of date.
        self.is_cached = "cached" in self.sent

    @property
    def language(self) -> Language:
        chosen = self.cookies.choice("language")
        return chosen if chosen in LANGUAGES else accepted_language(self.request)

    @property
    def site(self) -> str:
        return f"{self.request.url.scheme}://{self.request.url.netloc}{self.base}"

    @property
    def words(self) -> dict[str, Any]:
        return texts(self.language, "pages")

    @property
    def settings(self) -> str:
        """All of the phone's choices that the cached pages depend on."""
        own_groups = digest(f"{sorted(self.cookies.groups)} {self.cookies.choice('always')}")
        return f"{self.language} {self.shows_odds} {own_groups[:8]}"

    def take_form(self, form: ImmutableMultiDict[str, Any]) -> None:
        self.sent = form
        if self.text("language") in LANGUAGES:
            self.cookies.keep_choice("language", self.text("language"))

    @property
    def only_changes_language(self) -> bool:
        """The language button sends the page's form, which is then shown again as it was typed."""
        return "language" in self.sent

    def text(self, name: str) -> str:
        value = self.sent.get(name, "")
        return value if isinstance(value, str) else ""

    def number(self, name: str) -> int | str | None:
        """What is no number is passed on as text, for the rules to refuse in their own words."""
        text = self.text(name).strip()
        return int(text) if re.fullmatch("[0-9]{1,9}", text) else text or None

    async def viewer_of(self, game_id: str) -> Viewer:
        return await self.viewer_in(await games.get(self.games, game_id))

    async def viewer_in(self, game: StoredGame) -> Viewer:
        """With the game's own key, unless its group's key lets this phone do more."""
        group = next(iter(await groups.among(self.games, [game.group_id or ""])), None)
        viewer = Viewer(game, None, None, group)
        for key in (self._series_key(game), self.cookies.groups.get(game.group_id or "")):
            if (
                key
                and (viewer.is_shut_out or not viewer.is_host)
                and (caller := recognise(game, await self.games.credentials(key)))
            ):
                viewer = Viewer(game, key, caller, group)
        return viewer

    def _series_key(self, game: StoredGame) -> str | None:
        """The phone's key to the game. If it has replaced that key, it now keeps the new one."""
        key, spare = self.cookies.keys.get(game.series_id), self.cookies.choice("spare")
        if key and spare and not recognise(game, Credentials(digest(key))):
            successor = successor_of(key, spare)
            if recognise(game, Credentials(digest(successor))):
                self.cookies.keep_key(game.series_id, key := successor)
        return key

    def phone_id(self, key: str | None) -> str | None:
        """What others know this phone by while it has this key. It gives neither away."""
        secret = self.cookies.choice("phone")
        return digest(f"{secret} {key}")[:10] if secret and key else None

    def what_is_lacking(self, viewer: Viewer) -> str | None:
        """Why a phone that should have a seat has none: "lost", "key" or "seat"."""
        if viewer.caller:
            return None
        if (key := self.cookies.keys.get(viewer.game.series_id)) is None:
            # A form that starts a game has just given this phone its key.
            came_from = self.request.headers.get("referer", "").removeprefix(self.site)
            return "lost" if _STARTING_PAGE.fullmatch(came_from) else None
        return "seat" if is_in_use(key, viewer.game.key_sets) else "key"

    def require_right_to_start(self, group_id: str | None) -> None:
        """Refuses a new game, in this group or in none, on a server that is not open to it."""
        if not self.games.takes_strangers(in_group=bool(group_id)):
            cause = "groups_only" if self.games.takes_strangers(in_group=True) else "closed"
            raise Forbidden("Strangers may not create that here.", cause=cause)

    def known_group(self, game: StoredGame) -> str:
        """The game's group if this phone has been given its id, and else nothing."""
        return game.group_id if game.group_id and game.group_id in self.cookies.groups else ""

    async def own_groups(self) -> list[StoredGroup]:
        """The groups that this phone remembers, the latest used first."""
        return await groups.among(self.games, list(reversed(self.cookies.groups)))

    def write_request(self, viewer: Viewer) -> games.WriteRequest:
        """Each form brings its own idempotency key, and the version that it was made on."""
        key, version = self.text("once"), self.number("expected_version")
        if not key or not isinstance(version, int):
            raise InvalidRequest.at("", "The form is incomplete.")
        return games.WriteRequest(viewer.game.id, viewer.key, key, version)

    def secret_for(self, fields: str) -> str:
        """The idempotency key of a form that creates something, whose `fields` these are.

        Sent twice, the form makes one thing. Changed and sent again, it makes another.
        """
        if len(self.text("once")) < MIN_SECRET_KEY_LENGTH:
            raise InvalidRequest.at("", "The form is incomplete.")
        return digest(f"{self.text('once')} {fields}")

    async def keep_key(self, game: StoredGame, key: str) -> None:
        """If a cookie must make room, it is one whose series has no unfinished game."""
        keys, unfinished = self.cookies.keys, []
        if game.series_id not in keys and len(keys) >= MAX_SERIES:
            unfinished = await games.of_series(self.games, keys, status="in_progress", limit=200)
        self.cookies.keep_key(game.series_id, key, spare={game.series_id for game in unfinished})

    def error_for_script(self, error: RequestError) -> dict[str, Any]:
        return {"outcome": "refused", "refusal": {"code": error.code, "why": self.told(error)}}

    def told(self, error: RequestError) -> str:
        """The error in the phone's language."""
        if isinstance(error, UnreadableRolls):
            return why_unreadable(error.line, error.cause, error.text, self.language)
        words = self.words["refusals"]
        if isinstance(error, InvalidRequest):
            pointer, _, cause = error.mistakes[0]
            steps = pointer.split("/")
            sentence = words.get(cause) or words.get(steps[-1], words["invalid_request"])
            return str(sentence.format(number=next((int(s) + 1 for s in steps if s.isdigit()), 0)))
        return str(words.get(error.cause) or words.get(error.code, words["internal_error"]))

    def render(self, template: str, **values: Any) -> str:
        is_get = self.request.method == "GET"
        shared = {
            "base": self.base,
            "may_create": self.games.takes_strangers(),
            "shows_odds": self.shows_odds,
            "is_cached": self.is_cached,
            "settings": self.settings,
            "here": own_path(self.request.scope) if is_get else "/",
        }
        return templates(self.language).get_template(template).render(shared | values)

    def page(self, template: str, error: RequestError | None = None, **values: Any) -> Response:
        """An error gives the page its status, and the problem that it tells of."""
        asks = {"namesakes": getattr(error, "namesakes", ()), "same": self.sent.getlist("same")}
        html = self.render(template, problem=error and self.told(error), **asks, **values)
        headers = {"Onedie-Release": release(), "Onedie-Settings": self.settings}
        return HTMLResponse(html, status_of(error) if error else 200, headers)

    async def long_page(
        self, template: str, error: RequestError | None = None, **values: Any
    ) -> Response:
        """As `page`, off the event loop: QR codes or a thousand rows take a while."""
        return await asyncio.to_thread(self.page, template, error, **values)

    def back_to_game(self, written: Written) -> Response:
        """Its page is told that this version is the phone's own doing, and not another phone's."""
        return self.go_to(f"/play/{written.game.id}?own={written.entry.version}")

    def go_to(self, path: str) -> Response:
        return RedirectResponse(self.base + path, 303)


def status_of(error: RequestError) -> int:
    # A 401 would have to name a way to log in, and the pages have none.
    if isinstance(error, Forbidden | KeyRequired | KeyInvalid):
        return 403
    return status_for(error)
