"""Finds a series' pure computer players, whose seat the computer had in every game.

Only they are credited with the computer's wins. A person whose seat was later handed to the
computer is credited only with the games that they won themselves.
"""

from collections.abc import Collection

from sqlalchemy import Connection, Text, cast, exists, select

from onedie.rules import Position
from onedie.storage.schema import rows
from onedie.storage.schema.tables import GAMES, WRITES

_HAS_HANDED_OVER = exists().where(
    WRITES.c.game_id == GAMES.c.id,
    WRITES.c.version > 0,
    cast(WRITES.c.change, Text).contains('"computer_seats"'),
)


def always_computer(connection: Connection, series_id: str, numbers: Collection[int]) -> set[int]:
    """Return the subset of these person numbers that belong to pure computer players.

    The computer must have had that player's seat in all their games. A seat that was handed to the
    computer before its first turn counts too.
    """
    query = select(GAMES.c.seating, GAMES.c.play, _HAS_HANDED_OVER)
    query = query.where(GAMES.c.series_id == series_id)
    computers = set(numbers)
    with connection.execute(query.execution_options(yield_per=500)) as found:
        for seating, play, has_handed_over in found:
            for seat, person in enumerate(rows.seating_from(seating)):
                if person.number not in computers:
                    continue
                is_computer = seat in play.get("computer_seats", ())
                # A throw here that the computer did not make may be a person's turn, or only the
                # host's correction. Take it as proof that a person played only if a seat was handed
                # over during that game.
                if not is_computer or (
                    has_handed_over and _has_person_played(rows.position_from(play), seat)
                ):
                    computers.remove(person.number)
            if not computers:
                break
    return computers


def _has_person_played(position: Position, seat: int) -> bool:
    throws = zip(position.throws, position.steps, strict=True)
    return any(step.seat == seat and throw.source != "computer" for throw, step in throws)
