"""The one engine that renames, merges and erases people, a few games at a time."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from itertools import count

from onedie.games.access.callers import Caller
from onedie.games.access.key_sets import move_keys
from onedie.games.chunks import in_chunks
from onedie.games.people.seats import change_of_people
from onedie.games.service import GameService
from onedie.games.writes import commit, record
from onedie.rules.names import MAX_NAME_LENGTH, likeness
from onedie.storage import Batch, Change, Prefetch, StoredGame
from onedie.storage.records import Person, Seating, seatings_in


class Renaming(ABC):
    """A subclass says which games it is about, and what becomes of each seat in them.

    The engine refuses nothing, so a subclass checks first. Running it again finishes what an
    interrupted run left.
    """

    def __init__(self, games: GameService, caller: Caller, *, erases: bool) -> None:
        self.games, self.caller, self.erases = games, caller, erases
        # By series, the numbers whose keys go to another number, or end.
        self.moved: dict[str, dict[int, int]] = {}

    @abstractmethod
    async def find(self) -> Sequence[str]:
        """The ids of the games that may need a change, in the order in which to make it."""

    @abstractmethod
    def person(self, game: StoredGame, seat: int) -> Person:
        """What the person in this seat is to become."""

    @abstractmethod
    def erased(self, game: StoredGame, past: Sequence[Seating], seat: int) -> Mapping[int, Person]:
        """Say whom to write over this seat's history, by index in `past`.

        `game` has been changed already. `past` has the seatings in its log, and then the one that
        it had just before the change.
        """

    def metadata(self, game: StoredGame) -> Mapping[str, str]:
        """What the game's metadata is to become."""
        return game.metadata

    def erased_metadata(self, game: StoredGame, old: Mapping[str, str]) -> Mapping[str, str]:
        """What to write over this metadata in the game's history."""
        return old

    async def run(self) -> int:
        """Change the games, and give how many did change.

        It looks again until it finds no new game, since a rematch may copy a name meanwhile.
        """

        def work(batch: Batch) -> int:
            some = batch.games(chunk)
            batch.namings.load([game.id for game in some if self.erases])
            return sum(self.apply(batch, game) for game in some)

        seen: set[str] = set()
        changed = 0
        while ids := [id for id in await self.find() if id not in seen]:
            seen.update(ids)
            for chunk in in_chunks(ids):
                changed += await commit(self.games, Prefetch(chunk), work)
        return changed

    def apply(self, batch: Batch, game: StoredGame) -> bool:
        """Change one locked game. Gives whether it or its history did change."""
        game = self.with_keys_moved(batch, game)
        change, metadata = change_of_people(game, self.people(game)), self.metadata(game)
        change = change._replace(metadata=None if metadata == game.metadata else metadata)
        is_changed = change != Change("update")
        after = record(batch, game, self.caller, change).game if is_changed else game
        was_erased = self.erase(batch, after, game.people)
        if was_erased and not is_changed:
            record(batch, game, self.caller, change)
        return is_changed or was_erased

    def with_keys_moved(self, batch: Batch, game: StoredGame) -> StoredGame:
        """Move the keys of merged people and end those of forgotten ones. Gives the locked game."""
        moved = self.moved.get(game.series_id)
        return move_keys(batch, game, moved) if moved else batch.games([game.id])[0]

    def people(self, game: StoredGame) -> list[Person]:
        """The game's new seating. A new name that another seat has gets a number: "Emma 2"."""
        people = [self.person(game, seat) for seat in range(len(game.people))]
        for seat, (was, now) in enumerate(zip(game.people, people, strict=True)):
            others = people[:seat] + people[seat + 1 :]
            names = {likeness(other.name) for other in others}
            if now.name != was.name and likeness(now.name) in names:
                numbered = (f"{now.name[: MAX_NAME_LENGTH - 2].rstrip()} {n}" for n in count(2))
                now = now._replace(name=next(n for n in numbered if likeness(n) not in names))
            if now.id not in (None, was.id) and now.id in (other.id for other in others):
                now = now._replace(id=was.id)
            if now.number >= 0 and now.number in (other.number for other in others):
                now = now._replace(number=was.number)
            people[seat] = now
        return people

    def erase(self, batch: Batch, game: StoredGame, before: Seating) -> bool:
        """Overwrite the history of a game that has just been changed. Gives whether it differs."""
        if not self.erases:
            return False
        log = batch.namings.of(game.id)
        seatings = seatings_in(log)
        # The entry that has just changed the people is right as it is.
        old = seatings if game.people == before else seatings[:-1]
        past, erased = [*old, before], [list(seating) for seating in seatings]
        for seat in range(len(before)):
            for place, person in self.erased(game, past, seat).items():
                if place < len(old):
                    erased[place][seat] = person
        changes = []
        for entry, people in zip(log, erased, strict=True):
            change, (_, ids, names) = entry.change, zip(*people, strict=True)
            changes.append(
                change._replace(
                    setup=change.setup and change.setup._replace(players=names),
                    players=change.players and names,
                    player_ids=change.player_ids and ids,
                    metadata=change.metadata and self.erased_metadata(game, change.metadata),
                )
            )
        batch.namings.overwrite(game.id, changes)
        return changes != [entry.change for entry in log]


def stays_in(seatings: Sequence[Seating], seat: int) -> list[list[int]]:
    """Group the indexes of `seatings` by who sits in this seat, with one group for each stay."""
    stays: list[list[int]] = []
    last = None
    for place, seating in enumerate(seatings):
        if seat < len(seating):
            if last is None or not _is_same(last, seating[seat]):
                stays.append([])
            stays[-1].append(place)
            last = seating[seat]
    return stays


def _is_same(one: Person, other: Person) -> bool:
    """Whether these are one person.

    A merge changes only the number, and a correction only the name.
    """
    has_two_ids = len({one.id, other.id} - {None}) > 1
    return one[1:] == other[1:] or (one.number == other.number and not has_two_ids)
