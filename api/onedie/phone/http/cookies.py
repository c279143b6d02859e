"""Reads and writes a phone's cookies: its keys, its groups and its preferences."""

import json
import re
import time
from base64 import urlsafe_b64decode
from collections.abc import Collection
from datetime import datetime
from functools import cached_property

from starlette.requests import Request
from starlette.responses import Response

from onedie.games.access.keys import ID, random_id

# The most series that a phone keeps keys for. Proxies limit the Cookie header to 8 kB, and this
# keeps it under 6 kB.
MAX_SERIES = 40
# The most groups that a phone keeps with a key, and also the most that it keeps without one.
MAX_GROUPS = 8
# 400 days is the longest lifetime that browsers allow a cookie.
LIFE_SECONDS = 400 * 24 * 3600
# Games within this time of each other count as one sitting, such as a lesson or an evening.
SITTING_SECONDS = 6 * 3600

# The prefix of cookies that are set over plain HTTP. They need their own names, since a browser
# does not let plain HTTP replace a cookie that HTTPS has set.
_PLAIN = "http_"
# A key's cookie is named after the series and not the game, so that it works for rematches too.
_KEY_NAME = re.compile(rf"onedie_({ID.pattern})")
_GROUP_NAME = re.compile(rf"onedie_group_({ID.pattern})")
# Stored instead of a key, for a group that this phone plays in but does not manage.
_NO_KEY = "none"
_KEY_VALUE = re.compile(r"([0-9]{1,15})\.([\w-]+)", re.ASCII)


class Cookies:
    """One request's cookies. Changes are collected, and `write_to` adds them to the response."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._is_secure = request.scope["scheme"] == "https"
        self._changes: dict[str, str | None] = {}

    @cached_property
    def _sent(self) -> dict[str, str]:
        """The request's cookies, by their names without the "http_" prefix.

        Cookies that are set over plain HTTP have that prefix. If a cookie was set over both HTTP
        and HTTPS, the one for this request's scheme is used.
        """
        cookies = self._request.cookies
        plain = {n.removeprefix(_PLAIN): v for n, v in cookies.items() if n.startswith(_PLAIN)}
        return plain | cookies if self._is_secure else cookies | plain

    @cached_property
    def keys(self) -> dict[str, str]:
        """The phone's keys by series id, the least recently used first."""
        return self._keys_named(_KEY_NAME)

    @cached_property
    def groups(self) -> dict[str, str | None]:
        """Maps the id of each of the phone's groups to its key or None.

        The least recently used group comes first.
        """
        found = self._keys_named(_GROUP_NAME)
        return {id: None if key == _NO_KEY else key for id, key in found.items()}

    def keep_group(self, group_id: str, key: str | None = None) -> None:
        """Remember the group, and its key if one is given.

        At most MAX_GROUPS groups are kept without a key, so this may drop the least recently used.
        """
        key = key or self.groups.get(group_id)
        self.groups.pop(group_id, None)
        if not key:
            keyless = [id for id, its_key in self.groups.items() if not its_key]
            # Keep the newest MAX_GROUPS - 1, which leaves room for this one.
            for dropped in keyless[: 1 - MAX_GROUPS]:
                self.forget_group(dropped)
        self.groups[group_id] = key
        self._changes[f"onedie_group_{group_id}"] = f"{time.time_ns() // 10**6}.{key or _NO_KEY}"

    def has_room_for_key(self, group_id: str = "") -> bool:
        return sum(bool(key) for id, key in self.groups.items() if id != group_id) < MAX_GROUPS

    def choose_group(
        self, group_id: str | None, *, always: bool | None = None, at: datetime | None = None
    ) -> None:
        """Remember for the next six hours that the phone is playing in this group.

        With `always` true, the group also becomes the phone's default, and with false it stops
        being so. A `group_id` of None clears the choice, so that any default applies again.
        """
        if group_id or self.value("group"):
            seconds = round(at.timestamp() if at else time.time())
            self._changes["onedie_group"] = f"{group_id}.{seconds}" if group_id else None
        if group_id and always is not None and (always or self.value("always") == group_id):
            self._changes["onedie_always"] = group_id if always else None

    def chosen_group(self) -> str | None:
        """Return the group that the phone has chosen for this sitting, or else its default."""
        group_id, _, seconds = (self.value("group") or "").partition(".")
        if re.fullmatch("[0-9]{1,12}", seconds) and time.time() - int(seconds) < SITTING_SECONDS:
            return group_id
        return self.value("always")

    def forget_group(self, group_id: str) -> None:
        self.groups.pop(group_id, None)
        self._changes[f"onedie_group_{group_id}"] = None

    def key_in(self, cookie: str) -> str | None:
        """Return the key in the cookie that `Viewer.key_cookie` names, or None."""
        return self.keys.get(cookie) or self.groups.get(cookie.removeprefix("group_"))

    def _keys_named(self, form: re.Pattern[str]) -> dict[str, str]:
        # If the page is being loaded in a frame, ignore the phone's keys. Another site that embeds
        # the page can then only watch.
        if self._request.headers.get("sec-fetch-dest") in ("iframe", "frame", "embed", "object"):
            return {}
        found = (
            (form.fullmatch(name), _KEY_VALUE.fullmatch(value))
            for name, value in self._sent.items()
        )
        oldest_first = sorted((int(v[1]), name[1], v[2]) for name, v in found if name and v)
        return {id: key for _, id, key in oldest_first}

    def keep_key(self, series_id: str, key: str, in_use: Collection[str] = ()) -> None:
        """Store a series' key. If there are too many, the least recently used is dropped.

        The series in `in_use` are dropped only if there are no others.
        """
        self.keys.pop(series_id, None)
        for dropped in sorted(self.keys, key=lambda id: id in in_use)[: 1 - MAX_SERIES]:
            self._changes[f"onedie_{dropped}"] = None
        self.keys[series_id] = key
        self._changes[f"onedie_{series_id}"] = f"{time.time_ns() // 10**6}.{key}"

    def keep_phone(self) -> None:
        """Set the cookie with the phone's random secret, or renew it.

        The phone's id is derived from that secret.
        """
        self.set_value("phone", self.value("phone") or random_id())

    def value(self, name: str) -> str | None:
        return self._changes.get(f"onedie_{name}", self._sent.get(f"onedie_{name}"))

    def last_names(self) -> list[str]:
        """Return the player names that release 1.0.0 or 1.1.0 stored in a cookie, if any."""
        try:
            names = json.loads(urlsafe_b64decode(f"{self.value('names')}==").decode())
            return [name.encode().decode() for name in names]
        except (ValueError, TypeError, AttributeError):
            return []

    def set_value(self, name: str, value: str) -> None:
        self._changes[f"onedie_{name}"] = value

    def write_to(self, response: Response) -> None:
        for name, value in self._changes.items():
            own, other = (name, _PLAIN + name) if self._is_secure else (_PLAIN + name, name)
            self._set(response, own, value)
            if other in self._request.cookies:
                self._set(response, other, None)

    def _set(self, response: Response, name: str, value: str | None) -> None:
        response.set_cookie(
            name,
            value or "",
            max_age=LIFE_SECONDS if value else 0,
            path=self._request.scope["root_path"] or "/",
            secure=self._is_secure,
            httponly=True,
            samesite="lax",
        )
