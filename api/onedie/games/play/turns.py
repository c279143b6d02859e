"""Rolls, announces a guess, and ends a game early."""

from functools import partial
from typing import NamedTuple

from onedie.errors import GameFinished, GuessStands, InvalidRequest, NotYourTurn
from onedie.games import changes
from onedie.games.access.callers import Caller
from onedie.games.play.die import require_throws_fit, roll_until_no_tie
from onedie.games.play.edits import require_not_ended
from onedie.games.queries import game_at
from onedie.games.service import Die, GameService
from onedie.games.writes import WriteRequest, Written, write
from onedie.rules import Position, Throw
from onedie.rules.sheet import Next
from onedie.rules.terms import Guess
from onedie.rules.validation import GUESS_NEEDED, why_no_guess
from onedie.storage import Change, HistoryEntry, StoredGame


class Rolled(NamedTuple):
    """The result of `roll`. `replayed` is true if an earlier copy of the request made the roll."""

    game: StoredGame
    # The position just after this roll and any computer turns that followed it. On a replay, the
    # game may have moved on since.
    position: Position
    entry: HistoryEntry
    replayed: bool


async def roll(
    games: GameService,
    call: WriteRequest,
    value: int | None = None,
    guess: Guess | None = None,
    seat: int | None = None,
) -> Rolled:
    """Log a roll of `value`, or let the server roll if it is None. Raises as `decide_roll` does."""
    request = {"action": "roll", "value": value, "guess": guess, "seat": seat}
    decide = partial(decide_roll, die=games.die, value=value, guess=guess, seat=seat)
    game, entry, replayed = await write(games, call, request, decide)
    is_latest = entry.version == game.version
    position = game.position if is_latest else (await game_at(games, game, entry.version)).position
    return Rolled(game, position, entry, replayed)


def decide_roll(
    game: StoredGame,
    caller: Caller,
    die: Die,
    value: int | None = None,
    guess: Guess | None = None,
    seat: int | None = None,
) -> Change:
    """Return the Change that adds a throw of `value`.

    If `value` is None, the server's `die` is rolled, and rolled again after each tie.

    Raises GameFinished if the game is over. Raises NotYourTurn if the caller's key is for another
    seat, or `seat` is given and is not next. Raises GuessStands if `guess` differs from one that
    already applies, and LimitReached past MAX_THROWS. Raises InvalidRequest for a missing or
    needless guess, or if the game's `dice` forbid this way of rolling.
    """
    position = game.position
    upcoming = _upcoming(position, caller)
    if seat is not None and seat != upcoming.seat:
        whose = "the opening roll, which has no seat"
        if upcoming.seat is not None:
            whose = f"seat {upcoming.seat}'s"
        raise NotYourTurn(f"The next roll is {whose}. It is not seat {seat}'s. See next.seat.")
    _require_right_die(game, value)
    throw = Throw(value or 0, _guess_for(position, upcoming, guess), "client", caller.author)
    throws = [throw]
    count = len(position.throws)
    if value is None:
        throws = roll_until_no_tie(die, position, throw._replace(source="server"))
    else:
        require_throws_fit(count + 1)
    return changes.splice("roll", position, count, count, throws)


async def guess(games: GameService, call: WriteRequest, guess: Guess) -> Written:
    """Announce the guess for the next throw. Raises as `decide_guess` does."""
    decide = partial(decide_guess, guess=guess)
    return await write(games, call, {"action": "guess", "guess": guess}, decide)


def decide_guess(game: StoredGame, caller: Caller, guess: Guess) -> Change:
    """Return the Change that announces this guess, or replaces the one that is announced.

    Raises GameFinished or NotYourTurn. Raises GuessStands after a tie, since the guess cannot
    change then, and InvalidRequest if the next throw takes no guess.
    """
    position = game.position
    upcoming = _upcoming(position, caller)
    if not upcoming.needs_guess and not position.announced:
        if upcoming.standing_guess:
            raise _guess_stands(upcoming)
        raise InvalidRequest.at("/guess", why_no_guess(position))
    return Change("guess", guess=guess)


async def end(games: GameService, call: WriteRequest) -> Written:
    """End an unfinished game. Raises as `decide_end` does."""
    return await write(games, call, {"action": "end"}, decide_end)


def decide_end(game: StoredGame, caller: Caller) -> Change:
    """Return the Change that ends the game early.

    Raises GameFinished if it is already over. Raises Forbidden for a seat key, except in a rematch
    with no rolls.
    """
    if game.position.throws or game.id == game.series_id:
        caller.require_host("end a game, other than a rematch that has no roll")
    require_not_ended(game.position)
    if game.position.next is None:
        raise GameFinished("This game is finished, so it needs no ending. Ask for a rematch.")
    return Change("end", ended=True)


def _upcoming(position: Position, caller: Caller) -> Next:
    """Return the next throw. Raises GameFinished, or NotYourTurn if it is not the caller's."""
    require_not_ended(position)
    if (upcoming := position.next) is None:
        raise GameFinished("This game is finished. Ask for a rematch, or edit a wrong roll.")
    caller.require_turn(upcoming)
    return upcoming


def _require_right_die(game: StoredGame, value: int | None) -> None:
    if game.dice == "physical" and value is None:
        raise InvalidRequest.at("/value", 'With dice "physical", give the value that was rolled.')
    if game.dice == "server" and value is not None:
        raise InvalidRequest.at("/value", 'With dice "server", the server rolls. Leave value out.')


def _guess_for(position: Position, upcoming: Next, given: Guess | None) -> Guess | None:
    """Return the guess to store with the next throw: the standing guess if any, or else `given`.

    Raises GuessStands if the two differ. Raises InvalidRequest if a guess is needed and missing, or
    is given and not needed.
    """
    if upcoming.standing_guess:
        if given not in (None, upcoming.standing_guess):
            raise _guess_stands(upcoming)
        return upcoming.standing_guess
    if upcoming.needs_guess and not given:
        raise InvalidRequest.at("/guess", GUESS_NEEDED)
    if given and not upcoming.needs_guess:
        raise InvalidRequest.at("/guess", why_no_guess(position))
    return given


def _guess_stands(upcoming: Next) -> GuessStands:
    return GuessStands(f'The guess "{upcoming.standing_guess}" stands. Roll without a new one.')
