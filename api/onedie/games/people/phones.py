"""Stores which phone logs each person's rolls. Only the pages enforce it, never the server."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from onedie.errors import Forbidden, GameNotFound, InvalidRequest, KeyInvalid
from onedie.games.access.callers import Caller
from onedie.games.access.finality import require_group_allows
from onedie.games.people.series import latest_id
from onedie.games.queries import get
from onedie.games.service import GameService
from onedie.games.writes import (
    IdempotencyRecord,
    WriteRequest,
    Written,
    record,
    require_writable,
    transact,
)
from onedie.storage.records import Change, Phone, StoredGame
from onedie.storage.writing.batch import Batch

Phones = Mapping[int, Phone]


async def take_seat(games: GameService, call: WriteRequest, seat: int) -> None:
    """Make the caller's phone the one that enters the rolls of the person in this seat.

    That applies in this game, and in the newest game of its series. Raises InvalidRequest if the
    seat is empty or the request names no phone, and Forbidden if a seat key asks for another seat,
    or if the game is final in a closed group.
    """
    people = (await get(games, call.game_id)).people
    if seat >= len(people) or call.phone is None:
        raise InvalidRequest.at("/seat", "This phone cannot take that seat.")
    number = people[seat].number
    phone_id = call.phone

    def taken(game: StoredGame, caller: Caller) -> Phones:
        require_group_allows(game, caller, "play")
        if caller.seat is not None and game.people[caller.seat].number != number:
            raise Forbidden("A seat key can take only its own seat.")
        return game.with_phones({number: caller.phone(phone_id)}).phones

    await _change_phones(games, call, taken)


async def release_seats(games: GameService, call: WriteRequest) -> None:
    """Unassign the caller's phone from everyone whose rolls it enters.

    This is done before the phone gets a different key.
    """

    def released(game: StoredGame, _: Caller) -> Phones:
        return {number: phone for number, phone in game.phones.items() if phone.id != call.phone}

    await _change_phones(games, call, released)


async def _change_phones(
    games: GameService, call: WriteRequest, decide: Callable[[StoredGame, Caller], Phones]
) -> None:
    def act(
        batch: Batch, game: StoredGame, caller: Caller, _: IdempotencyRecord
    ) -> Written | StoredGame:
        if (phones := decide(game, caller)) == game.phones:
            return game
        require_writable(game, caller)
        return record(batch, game._replace(phones=phones), caller, Change("take_seat"))

    async def write_to(game_id: str) -> StoredGame:
        outcome = await transact(games, call._replace(game_id=game_id), {}, act, kind="access")
        return outcome.game if isinstance(outcome, Written) else outcome

    game = await write_to(call.game_id)
    # The change is repeated in the series' newest game. That fails if the game is deleted, or if
    # the seat key's player is not in it, and can then be skipped.
    with suppress(KeyInvalid, GameNotFound):
        while game.rematch_id:
            game = await write_to(await latest_id(games, game))
