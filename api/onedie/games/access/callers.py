"""Works out from a request's key who is calling, and checks what they may do."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from onedie.errors import Forbidden, KeyInvalid, KeyRequired, NotYourTurn
from onedie.games.access.keys import digest
from onedie.rules.sheet import Next
from onedie.storage import Author, StoredGame
from onedie.storage.records import KeySet, Phone


class Credentials(NamedTuple):
    """The hash of a request's key, and the app or the group whose key it is, if any."""

    key_hash: str | None
    app: str | None = None
    group_id: str | None = None


NO_KEY = Credentials(None)


class AppKeys:
    """The app keys from the server's settings."""

    def __init__(self, names_by_key: Mapping[str, str]) -> None:
        # Look keys up by their hashes, so that the time a lookup takes reveals nothing about a key.
        self._names = {digest(key): name for key, name in names_by_key.items()}

    def credentials(self, key: str | None) -> Credentials:
        if not key:
            return NO_KEY
        key_hash = digest(key)
        return Credentials(key_hash, self._names.get(key_hash))

    def require_app(self, key: str | None, purpose: str) -> str:
        """Return the name of the app whose key this is. Raises KeyRequired or KeyInvalid.

        `purpose` begins the error message, as in "Creating a game".
        """
        if not key:
            raise KeyRequired(f"{purpose} needs an app key: send Authorization: Bearer <key>.")
        if (app := self.credentials(key).app) is None:
            raise KeyInvalid(f"{purpose} needs an app key, and the key that was sent is not one.")
        return app


class Caller(NamedTuple):
    """Who is calling in one game: a seat, the host or the app. A group's key counts as the host."""

    author: Author
    # The key set that the caller's key is in, or None for an app's or a group's key.
    key_set: KeySet | None = None

    @property
    def seat(self) -> int | None:
        return self.author if isinstance(self.author, int) else None

    def phone(self, phone_id: str) -> Phone:
        """Return a Phone with this id, tied to the caller's key set.

        If that key set is revoked, the phone no longer counts as logging anyone's rolls.
        """
        return Phone(phone_id, self.key_set.host[:8] if self.key_set else "")

    def may_take(self, upcoming: Next) -> bool:
        return self.seat is None or upcoming.seat in (None, self.seat)

    def owns(self, seat: int | None, author: object = None) -> bool:
        """Return whether the caller may edit a throw by `seat`. A host may edit any throw.

        A shared opening roll has no seat, and belongs to the `author` who logged it.
        """
        return self.seat in (None, author if seat is None else seat)

    def require_host(self, action: str) -> None:
        if self.seat is not None:
            raise Forbidden(f"A seat key cannot {action}. Use the host key.")

    def require_turn(self, upcoming: Next) -> None:
        if not self.may_take(upcoming):
            raise NotYourTurn(
                f"It is seat {upcoming.seat}'s turn, and this key is seat {self.seat}'s. Wait, or "
                "use the host key."
            )

    def require_owner(self, seat: int | None, author: object = None) -> None:
        if not self.owns(seat, author):
            raise Forbidden(
                f"Seat {self.seat}'s key can only edit that seat's own rolls and guesses. Use the "
                "host key."
            )


def find_caller(game: StoredGame, credentials: Credentials) -> Caller | None:
    """Return who these credentials are in this game, or None if they give no access to it."""
    if credentials.app is not None and credentials.app == game.app:
        return Caller("app")
    if credentials.group_id is not None and credentials.group_id == game.group_id:
        return Caller("host")
    for key_set in game.key_sets:
        if credentials.key_hash == key_set.host:
            return Caller("host", key_set)
        if (number := key_set.seats.get(credentials.key_hash or "")) is not None:
            seats = (seat for seat, person in enumerate(game.people) if person.number == number)
            return next((Caller(seat, key_set) for seat in seats), None)
    return None


def authenticate(game: StoredGame, credentials: Credentials) -> Caller:
    """Return who these credentials are in this game. Raises KeyRequired or KeyInvalid if nobody."""
    if credentials.key_hash is None:
        raise KeyRequired(
            "This needs one of the keys that came with the game: send Authorization: Bearer <key>."
        )
    if (caller := find_caller(game, credentials)) is None:
        raise KeyInvalid(
            "This key is not for this game, has been revoked, or belongs to someone who is not "
            "playing in it. Use the game's host key, a key from GET /keys, or the key of the "
            "game's app or group."
        )
    return caller


def is_in_use(key: str, key_sets: Iterable[KeySet]) -> bool:
    """Return whether the key is in one of these key sets.

    Unlike `find_caller`, it does not check that a seat key's person plays in a particular game.
    """
    key_hash = digest(key)
    return any(key_hash == each.host or key_hash in each.seats for each in key_sets)
