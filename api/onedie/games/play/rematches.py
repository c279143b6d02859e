"""Starts the next game of a series.

static/game/rematch.js does the same on the phone, so change the two together.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple, cast

from onedie.errors import FieldError, Forbidden, GameInProgress, InvalidRequest
from onedie.games.access.callers import Caller
from onedie.games.access.keys import random_id
from onedie.games.changes import ids_to_store
from onedie.games.groups.groups import require_open
from onedie.games.people.matching import Roster, changes_people, match_players, number_of
from onedie.games.people.seats import check_computer_seats, check_player_ids
from onedie.games.people.series_changes import roster_change
from onedie.games.people.steps import note_rematch
from onedie.games.play.creation import require_not_in_future, save_new
from onedie.games.service import GameService
from onedie.games.writes import (
    IdempotencyRecord,
    WriteRequest,
    record,
    require_found,
    require_writable,
    transact,
)
from onedie.rules import VARIANTS, Position, Setup
from onedie.rules.terms import DEFAULT_HOUSE_RULES
from onedie.rules.validation import check_setup, house_rules_for_variant
from onedie.storage import Batch, Change, StoredGame
from onedie.storage.records import FORGOTTEN, Dice


class Rematch(NamedTuple):
    """The settings that are asked for in a rematch.

    A field that is None is copied from the previous game, as far as it applies. But `played_at` is
    never copied, and `first_seat` in the house rules moves on to the next player.
    """

    variant: str | None = None
    targets: Sequence[int] | None = None
    house_rules: Mapping[str, Any] | None = None
    players: Sequence[str] | None = None
    player_ids: Sequence[str | None] | None = None
    computer_seats: Sequence[int] | None = None
    dice: Dice | None = None
    played_at: datetime | None = None


class Rematched(NamedTuple):
    game: StoredGame
    is_new: bool


async def rematch(
    games: GameService, call: WriteRequest, wanted: Rematch, *, instead: bool = False
) -> Rematched:
    """Start the game that follows a finished or ended one, or return it if it exists already.

    With `instead=True`, the game may also be a rematch that `can_be_swapped`. It is then ended in
    the same commit, and the new game becomes its rematch.

    Raises GameInProgress for any other unfinished game, and InvalidRequest for a bad set-up. Raises
    Forbidden in a closed group, or if a seat key changes who plays, `dice` or `played_at`.
    """
    require_not_in_future(wanted.played_at)
    seating = {"game": call.game_id, "players": wanted.players, "player_ids": wanted.player_ids}
    series_change = roster_change(games, {"action": "rematch", **seating})

    def act(batch: Batch, old: StoredGame, caller: Caller, _: IdempotencyRecord) -> Rematched:
        _require_right_to(wanted, old, caller)
        if old.rematch_id:
            earlier = require_found(next(iter(batch.games([old.rematch_id])), None))
            return Rematched(earlier, is_new=False)
        if old.position.next and not (instead and can_be_swapped(old, caller)):
            raise GameInProgress("A game in progress has no rematch. Finish or end this one first.")
        require_writable(old, caller)
        if old.group_id and (group := batch.groups.get(old.group_id)):
            require_open(group)
        roster = Roster()
        if changes_people(old, wanted.players, wanted.player_ids):
            roster = series_change.plan(batch, old.series_id).details
        new = next_game(old, wanted, roster)
        if old.position.next:
            old = record(batch, old, caller, Change("end", ended=True)).game
        old = record(batch, old, caller, Change("rematch", rematch_id=new.id)).game
        new = new._replace(created_at=old.updated_at, updated_at=old.updated_at)
        save_new(batch, new, caller.author)
        note_rematch(batch, new)
        return Rematched(new, is_new=True)

    call = call._replace(idempotency_key=None, expected_version=None)
    outcome = await series_change.run(
        lambda: transact(games, call, {}, act, is_done=lambda old: bool(old.rematch_id))
    )
    return cast(Rematched, outcome)


def can_be_swapped(game: StoredGame, caller: Caller) -> bool:
    """Return whether the caller may still pick another game instead of this one.

    The game must be a rematch that is not over. A host may swap it until a person has taken a turn,
    and a seat only until the opening roll.
    """
    position = game.position
    if game.id == game.series_id or position.next is None:
        return False
    return not (has_turns(position) if caller.seat is None else position.throws)


def has_turns(position: Position) -> bool:
    """Return whether a person has thrown the die after the opening roll."""
    return any(throw.source != "computer" for throw in position.throws[1:])


def next_game(old: StoredGame, wanted: Rematch, roster: Roster) -> StoredGame:
    """Return the rematch of `old`, without storing it. Raises InvalidRequest for a bad set-up."""
    names = tuple(wanted.players or old.position.setup.players)
    ids = wanted.player_ids or [None] * len(names)
    check_player_ids(ids, len(names))
    known = match_players(list(zip(ids, names, strict=True)), old.people, roster)
    # A forgotten person's seat has a placeholder name. If the rematch reuses that name, the seat is
    # still FORGOTTEN, and does not become a new person.
    nobody = {person[1:]: person for person in old.people if person.number == FORGOTTEN}
    people = [nobody.get((id, name), p) for id, name, p in zip(ids, names, known, strict=True)]
    before = [old.people.index(person) if person in old.people else None for person in people]
    setup = _next_setup(old.position, wanted, names, before)
    computers = wanted.computer_seats
    if computers is None:
        computers = [seat for seat, was in enumerate(before) if was in old.computer_seats]
    numbers = tuple(map(number_of, people))
    return StoredGame(
        id=random_id(),
        series_id=old.series_id,
        position=Position(setup),
        key_sets=old.key_sets,
        created_at=old.updated_at,
        updated_at=old.updated_at,
        app=old.app,
        dice=wanted.dice or old.dice,
        metadata=old.metadata,
        group_id=old.group_id,
        stored_player_ids=ids_to_store(wanted.player_ids or [p and p.id for p in people]),
        computer_seats=check_computer_seats(computers, setup),
        stored_numbers=() if numbers == tuple(range(len(names))) else numbers,
        stored_played_at=wanted.played_at,
        phones=old.phones,
    )


def next_first_seat(position: Position) -> int:
    """Return the seat that starts the rematch, which is the one after this game's starter.

    If this game has no throw beyond the opening roll, the same seat starts again.
    """
    setup = position.setup
    return (setup.house_rules.first_seat + (len(position.throws) > 1)) % len(setup.players)


def _next_setup(
    position: Position, wanted: Rematch, names: tuple[str, ...], before: Sequence[int | None]
) -> Setup:
    """Return the rematch's set-up. `before` has each player's old seat, or None for a newcomer."""
    old = position.setup
    variant = wanted.variant or old.variant
    targets = wanted.targets
    if targets is None and old.targets and VARIANTS[variant].needs_targets:
        if None in before:
            detail = "A new player has no target. Give one from 2 to 12 for each player."
            raise InvalidRequest([FieldError("/targets", detail, "targets_needed")])
        targets = [old.targets[seat or 0] for seat in before]
    # If the player who would start has left, the next in turn who is still playing starts.
    first = next_first_seat(position)
    count = len(old.players)
    in_turn = ((first + step) % count for step in range(count))
    carried = house_rules_for_variant(old.house_rules, variant)
    carried["first_seat"] = next((before.index(seat) for seat in in_turn if seat in before), 0)
    house_rules = replace(DEFAULT_HOUSE_RULES, **carried | dict(wanted.house_rules or {}))
    return check_setup(Setup(variant, names, tuple(targets or ()) or None, house_rules))


def _require_right_to(wanted: Rematch, old: StoredGame, caller: Caller) -> None:
    computers = wanted.computer_seats
    keeps_host_settings = (
        tuple(wanted.players or old.position.setup.players) == old.position.setup.players
        and wanted.player_ids is None
        and wanted.played_at is None
        and (computers is None or set(computers) == set(old.computer_seats))
        and wanted.dice in (None, old.dice)
    )
    if caller.seat is not None and not keeps_host_settings:
        raise Forbidden(
            "A seat key cannot set players, player_ids, computer_seats, dice or "
            "played_at. Leave them out, or use the host key.",
            cause="host_changes_table",
        )
