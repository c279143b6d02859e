"""Applies a plan to locked games and their histories.

The plan is already checked, so nothing here raises.
"""

from collections.abc import Mapping, Sequence

from onedie.games.access.callers import Caller
from onedie.games.access.key_sets import reassign_seat_keys
from onedie.games.people.plans import (
    Plan,
    history_after,
    metadata_after,
    past_metadata_after,
    seating_after,
)
from onedie.games.writes import record
from onedie.storage import Batch, Change, StoredGame
from onedie.storage.queries.series_games import series_game
from onedie.storage.records import FORGOTTEN, Phone, Seating, seating_of


def apply_to_games(batch: Batch, game_ids: Sequence[str], plan: Plan, caller: Caller) -> int:
    """Apply the plan to those of these games that still exist. Returns how many it changed."""
    games = batch.games(list(dict.fromkeys(game_ids)))
    if plan.erases:
        batch.redactor.load(game_ids)
    return sum(apply(batch, game, plan, caller) for game in games)


def apply(batch: Batch, game: StoredGame, plan: Plan, caller: Caller) -> bool:
    """Change one game, its history and its series' keys. Returns whether it has a new version."""
    # Reassign the series' seat keys each time that a game is changed. A long series takes several
    # commits, and between them, GET /keys on a game that still seats a forgotten person would store
    # that person's key again.
    game = reassign_seat_keys(batch, game, plan.new_numbers)
    people = seating_after(plan, series_game(game))
    if people is None:
        return False
    metadata = metadata_after(plan, game.metadata)
    has_erased = erase_history(batch, game, plan, people, metadata)
    change = change_of_people(game, people)
    if metadata != game.metadata:
        change = change._replace(metadata=metadata)
    if change == Change("update") and not has_erased:
        return False
    record(batch, game._replace(phones=_phones_after(plan, game.phones)), caller, change)
    return True


def erase_history(
    batch: Batch, game: StoredGame, plan: Plan, people: Seating, metadata: Mapping[str, str]
) -> bool:
    """Erase from the game's history what the plan says to. Returns whether any entry changed.

    Call this before the new entry for the plan is recorded. `people` and `metadata` are what the
    game will have after that.
    """
    if not plan.erases:
        return False
    entries = batch.redactor.entries(game.id)
    changes = []
    previous = seating_of((), (), ())
    seatings = history_after(plan, series_game(game, entries), people)
    for entry, seating in zip(entries, seatings, strict=True):
        change = _with_seating(entry.change, previous, seating)
        if change.metadata:
            change = change._replace(metadata=past_metadata_after(plan, change.metadata, metadata))
        changes.append(change)
        previous = seating
    batch.redactor.overwrite(game.id, changes)
    return changes != [entry.change for entry in entries]


def change_of_people(game: StoredGame, people: Seating) -> Change:
    """Return the update that seats these people. It holds only the fields that it changes."""
    return _with_seating(Change("update"), game.people, people)


def _with_seating(change: Change, before: Seating, after: Seating) -> Change:
    """Return the change, rewritten so that it turns the seating `before` into `after`.

    Its names, ids and numbers are each set from `after`, if the change had them already or if the
    two seatings differ in them.
    """
    numbers, ids, names = zip(*after, strict=True)
    # Work out the seating that the change would give without its `player_ids` and `numbers` fields.
    # They need to be stored only if the real seating differs from that.
    implied = seating_of(names, [p.id for p in before], [p.number for p in before])
    implied_numbers, implied_ids, _ = zip(*implied, strict=True)
    if change.setup:
        change = change._replace(setup=change.setup._replace(players=names))
    elif change.players or names != tuple(person.name for person in before):
        change = change._replace(players=names)
    if change.player_ids or ids != implied_ids:
        change = change._replace(player_ids=ids)
    if change.numbers or numbers != implied_numbers:
        change = change._replace(numbers=numbers)
    return change


def _phones_after(plan: Plan, phones: Mapping[int, Phone]) -> dict[int, Phone]:
    """Return the map from person numbers to phones, as it is after the plan.

    A merged person's phone moves to their new number, and a forgotten person's phone is removed.
    """
    moved = {}
    for number, phone in phones.items():
        # Do not write `.get(number, number)`. A seat that was forgotten earlier has the number
        # FORGOTTEN, and its phone would then be dropped although this plan does not touch it.
        new_number = plan.new_numbers.get(number)
        if new_number != FORGOTTEN:
            moved[number if new_number is None else new_number] = phone
    return moved
