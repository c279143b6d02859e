"""Tells a player who has always been the computer from a person whose seat the computer took."""

from collections.abc import Collection

from sqlalchemy import Connection, select

from onedie.rules import Position
from onedie.storage import rows
from onedie.storage.tables import GAMES, WRITES


def always_computer(connection: Connection, series_id: str, numbers: Collection[int]) -> set[int]:
    """Return those of these players whose seat has been the computer's in all their games.

    A seat that was handed to the computer before its first turn counts as the computer's.
    """
    is_creation = (WRITES.c.game_id == GAMES.c.id) & (WRITES.c.version == 0)
    query = select(GAMES.c.seating, GAMES.c.play, WRITES.c.change)
    query = query.join_from(GAMES, WRITES, is_creation).where(GAMES.c.series_id == series_id)
    computers = set(numbers)
    with connection.execute(query.execution_options(yield_per=500)) as found:
        for seating, play, creation in found:
            for seat, person in enumerate(rows.seating_from(seating)):
                if person.number not in computers:
                    continue
                is_computer = seat in play.get("computer_seats", ())
                was_handed_over = seat not in creation.get("computer_seats", ())
                if not is_computer or (
                    was_handed_over and _has_person_played(rows.position_from(play), seat)
                ):
                    computers.remove(person.number)
            if not computers:
                break
    return computers


def _has_person_played(position: Position, seat: int) -> bool:
    throws = zip(position.throws, position.steps, strict=True)
    return any(step.seat == seat and throw.source != "computer" for throw, step in throws)
