"""What one game's new names, ids and metadata mean for its series' other games, and for logs."""

from collections.abc import Callable, Collection, Mapping, Sequence

from onedie.errors import InvalidRequest, Mistake
from onedie.games.access.callers import Caller
from onedie.games.people.erasing import changes_with, stays_in
from onedie.games.people.matching import Seats
from onedie.games.people.seats import change_of_people, check_player_ids
from onedie.games.writes import record, require_writable
from onedie.rules.validation import check_setup
from onedie.storage import Batch, Change, StoredGame
from onedie.storage.records import Person, Seating, seating_of, seatings_in

MAX_METADATA_ENTRIES = 16

# One of a seat's two fields, "name" or "id", by the seat in the game that the request names.
_Place = tuple[int, str]


class Renaming:
    """One request's `change` to `game`. Call `learn`, `check` and `spread` on the other games.

    Each step must have seen them all before the next begins. The seats in `newcomers` are someone
    else's from this game on, and so leave the earlier games as they are.
    """

    def __init__(
        self,
        game: StoredGame,
        change: Change,
        caller: Caller,
        *,
        seats_in: Callable[[Seating], Seats],
        newcomers: Collection[int],
        erases: bool,
    ) -> None:
        self._game, self._caller, self._newcomers, self._erases = game, caller, newcomers, erases
        self._seats_in = seats_in
        self._people = seating_of(
            change.players or game.position.setup.players,
            change.player_ids or game.player_ids,
            change.numbers or game.stored_numbers,
        )
        self._changed: set[_Place] = set()
        # The values to erase. A field that is sent unchanged loses them in every seat.
        self._erased: dict[_Place, set[str | None]] = {}
        for field, is_sent in (("name", change.players), ("id", change.player_ids)):
            everywhere = [(seat, field) for seat in range(len(self._people))]
            changed = [at for at in everywhere if _at(game.people, at) != _at(self._people, at)]
            self._changed.update(changed)
            if erases and is_sent:
                self._erased.update({at: set() for at in changed or everywhere})
        old, new = game.metadata, game.metadata if change.metadata is None else change.metadata
        self._metadata = {n: new.get(n) for n in (*old, *new) if old.get(n) != new.get(n)}
        self._erases_all_metadata = change.metadata is not None and not self._metadata

    def learn(self, batch: Batch, games: Sequence[StoredGame]) -> None:
        """Gather the values to erase, from the game itself and from its people's other seats."""
        if not self._erased:
            return
        batch.namings.load([game.id for game in games])
        for game in games:
            seatings, seats = seatings_in(batch.namings.of(game.id)), self._seats_of(game)
            for (place, field), values in self._erased.items():
                if (seat := seats[place]) is not None:
                    stays = stays_in(seatings, seat)
                    # In another game, the seat's earlier holders are other people.
                    stays = stays if game.id == self._game.id else stays[-1:]
                    found = {_at(seatings[n], (seat, field)) for stay in stays for n in stay}
                    if (place, field) not in self._changed:
                        found.discard(_at(game.people, (seat, field)))
                    values |= found - {None}

    def check(self, batch: Batch, others: Sequence[StoredGame]) -> None:
        """Refuses a clash in any of these games, and one that has had all its writes."""
        for other in others:
            if self._change_for(other) and not self._erases:
                require_writable(other, self._caller)

    def spread(self, batch: Batch, others: Sequence[StoredGame]) -> None:
        """Change these games and erase their old values. Refuses a clash before it saves."""
        changes = [(other, self._seats_of(other), self._change_for(other)) for other in others]
        batch.namings.load([other.id for other in others if self._erases])
        for other, seats, change in changes:
            if change:
                other = record(batch, other, self._caller, change).game
            self.erase_in(batch, other, seats)

    def erase_in(self, batch: Batch, game: StoredGame, seats: Sequence[int | None]) -> None:
        """Put what `game` has now in the place of the erased values in its log."""
        if not self._erases:
            return
        log, now = batch.namings.of(game.id), game.people
        seatings = [list(seating) for seating in seatings_in(log)]
        for (place, field), values in self._erased.items():
            for people in seatings:
                seat = seats[place]
                if seat is not None and seat < len(people) and _at(people, (seat, field)) in values:
                    people[seat] = _with(people[seat], field, now[seat])
        changes = changes_with(log, list(map(tuple, seatings)))
        batch.namings.overwrite(game.id, [self._with_metadata_of(game, each) for each in changes])

    def _seats_of(self, game: StoredGame) -> list[int | None]:
        if game.id == self._game.id:
            return list(range(len(self._people)))
        seats = self._seats_in(game.people)
        if game.created_at < self._game.created_at:
            return [None if place in self._newcomers else seat for place, seat in enumerate(seats)]
        return seats

    def _change_for(self, other: StoredGame) -> Change | None:
        people = list(other.people)
        for place, seat in enumerate(self._seats_of(other)):
            if seat is None:
                continue
            for field in ("name", "id"):
                is_erased = _at(people, (seat, field)) in self._erased.get((place, field), ())
                if (place, field) in self._changed or is_erased:
                    people[seat] = _with(people[seat], field, self._people[place])
            if place in self._newcomers:
                people[seat] = self._people[place]
        change, metadata = change_of_people(other, people), _merged(other.metadata, self._metadata)
        try:
            setup = other.position.setup
            check_setup(setup._replace(players=change.players or setup.players))
            check_player_ids(change.player_ids or other.player_ids, setup)
            if len(metadata) > MAX_METADATA_ENTRIES:
                detail = f"This would make over {MAX_METADATA_ENTRIES} entries. Remove some there."
                raise InvalidRequest.at("/metadata", detail)
        except InvalidRequest as refusal:
            pointer, detail, cause = refusal.mistakes[0]
            detail = f"In game {other.id} of the series: {detail}"
            raise InvalidRequest([Mistake(pointer, detail, cause)]) from None
        change = change._replace(metadata=None if metadata == other.metadata else metadata)
        return None if change == Change("update") else change

    def _with_metadata_of(self, game: StoredGame, change: Change) -> Change:
        if not change.metadata:
            return change
        erased = [n for n in change.metadata if self._erases_all_metadata or n in self._metadata]
        now = {name: game.metadata.get(name) for name in erased}
        return change._replace(metadata=_merged(change.metadata, now))


def _at(people: Sequence[Person], place: _Place) -> str | None:
    person = people[place[0]]
    return person.name if place[1] == "name" else person.id


def _with(person: Person, field: str, other: Person) -> Person:
    return person._replace(name=other.name) if field == "name" else person._replace(id=other.id)


def _merged(old: Mapping[str, str], new: Mapping[str, str | None]) -> dict[str, str]:
    """None removes an entry."""
    return {name: value for name, value in {**old, **new}.items() if value is not None}
