"""Works out which of a phone's keys it uses for a game, and what that key lets it do."""

import re
from typing import NamedTuple

from onedie import games
from onedie.errors import (
    InvalidRequest,
    KeyRequired,
)
from onedie.games.access.callers import Caller, Credentials, find_caller, is_in_use
from onedie.games.access.finality import (
    is_final_in_group,
    is_shut_out,
    require_group_allows,
    require_not_final,
)
from onedie.games.access.keys import derive_replacement_key, digest
from onedie.games.groups import groups
from onedie.games.play.rematches import can_be_swapped
from onedie.phone.http.context import PageContext
from onedie.phone.http.cookies import MAX_SERIES
from onedie.storage import StoredGame, StoredGroup

_STARTING_PAGE = re.compile(r"/(new/\w+|import|group/\w+/start)")


class Viewer(NamedTuple):
    """A game, and the access that one phone has to it. A phone with no key can only watch."""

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
        """Says which cookie holds the key: the series' id, or "group_" and the group's id.

        It is None for a watcher, who must not learn those ids, since they give access to other
        games.
        """
        if self.caller is None:
            return None
        return self.game.series_id if self.caller.key_set else f"group_{self.game.group_id}"

    @property
    def key_fingerprint(self) -> str:
        """A short hash that identifies the key, and is safe to put in a page."""
        return digest(f"name of {self.key}")[:12]

    @property
    def may_change_game(self) -> bool:
        """True if this phone has a key, and may swap the game for another."""
        is_open = self.game.group_closed_at is None
        return is_open and self.caller is not None and can_be_swapped(self.game, self.caller)

    @property
    def owns_keys(self) -> bool:
        """True if the phone has the series' own host key, and not just the group's key."""
        return self.caller is not None and self.is_host and self.caller.key_set is not None

    @property
    def role(self) -> int | str | None:
        return self.caller and ("host" if self.is_host else self.caller.seat)

    @property
    def is_shut_out(self) -> bool:
        """True if the game's group is closed, and the phone has only the game's own key."""
        return self.caller is not None and is_shut_out(self.game, self.caller)

    @property
    def is_final_in_group(self) -> bool:
        """True if the phone is shut out, and can no longer play the game out either."""
        return self.caller is not None and is_final_in_group(self.game, self.caller)

    def require_editable(self, *, undoes_roll: bool = False) -> None:
        """Raise unless this phone may edit the game.

        Raises KeyRequired if it has no key, and Forbidden if the game is final for it. Pass
        `undoes_roll` when undoing a roll, which a seat key may still do just after the finish.
        """
        caller = self.require_caller()
        require_group_allows(self.game, caller, "play")
        require_not_final(self.game, caller, undoes_roll=undoes_roll)

    def require_caller(self) -> Caller:
        if self.caller is None:
            raise KeyRequired("This phone has no key to the game.")
        return self.caller


async def viewer_of(context: PageContext, game_id: str) -> Viewer:
    """Read the game, and return this phone's Viewer for it. Raises GameNotFound."""
    return await viewer_in(context, await games.get(context.games, game_id))


async def viewer_in(context: PageContext, game: StoredGame) -> Viewer:
    """Return this phone's Viewer for the game. It uses the group's key if that allows more."""
    group = next(iter(await groups.among(context.games, [game.group_id or ""])), None)
    viewer = Viewer(game, None, None, group)
    series_key = _series_key(context, game)
    group_key = context.cookies.groups.get(game.group_id or "")
    for key in (series_key, group_key):
        has_full_access = viewer.is_host and not viewer.is_shut_out
        if key and not has_full_access:
            caller = find_caller(game, await context.games.credentials(key))
            if caller:
                viewer = Viewer(game, key, caller, group)
    return viewer


def _series_key(context: PageContext, game: StoredGame) -> str | None:
    """Return the phone's key to the game's series, or None.

    If the phone replaced its key but missed the reply, the new key is derived and stored here.
    """
    key = context.cookies.keys.get(game.series_id)
    spare = context.cookies.value("spare")
    if key and spare and not find_caller(game, Credentials(digest(key))):
        successor = derive_replacement_key(key, spare)
        if find_caller(game, Credentials(digest(successor))):
            context.cookies.keep_key(game.series_id, successor)
            return successor
    return key


def why_no_access(context: PageContext, viewer: Viewer) -> str | None:
    """Return why a phone that expects to play cannot, or None if there is nothing to explain.

    - "lost": the phone has just started this game, but its browser did not keep the cookie.
    - "key": the phone's key has been revoked.
    - "seat": the phone has a seat key, but that key's player is not in this game.
    """
    if viewer.caller:
        return None
    if (key := context.cookies.keys.get(viewer.game.series_id)) is None:
        # A phone that comes from a form that starts a game was just sent a key. So if it has none,
        # its browser did not keep the cookie.
        came_from = context.request.headers.get("referer", "").removeprefix(context.site)
        return "lost" if _STARTING_PAGE.fullmatch(came_from) else None
    return "seat" if is_in_use(key, viewer.game.key_sets) else "key"


def write_request(context: PageContext, viewer: Viewer) -> games.WriteRequest:
    """Return the WriteRequest for a form, from its hidden idempotency key and expected version."""
    key = context.text("once")
    version = context.number("expected_version")
    if not key or not isinstance(version, int):
        raise InvalidRequest.at("", "The form is incomplete.")
    return games.WriteRequest(viewer.game.id, viewer.key, key, version)


async def keep_key(context: PageContext, game: StoredGame, key: str) -> None:
    """Store the key to the game's series in a cookie.

    If the phone has too many keys, an old one is dropped, preferably one with no game in progress.
    """
    keys = context.cookies.keys
    unfinished = []
    if game.series_id not in keys and len(keys) >= MAX_SERIES:
        unfinished = await games.of_series(context.games, keys, status="in_progress", limit=200)
    context.cookies.keep_key(game.series_id, key, in_use={game.series_id for game in unfinished})
