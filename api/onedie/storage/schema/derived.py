"""Computes the rows that are derived from a game: its `tags` and its `results`.

Selections find games by their tags, and statistics add up their results.
"""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from hashlib import sha256
from typing import Any, NamedTuple

from onedie.rules import Setup
from onedie.rules.names import cross_game_name_keys, loose_name_key
from onedie.rules.terms import FACES, HouseRules
from onedie.storage.records import FORGOTTEN, HistoryEntry, Person, Seating, StoredGame, seatings_in
from onedie.storage.schema.rows import seating_from

FACE_COLUMNS = ("ones", "twos", "threes", "fours", "fives", "sixes")


def tags_of(
    app: str | None,
    group_id: str | None,
    player_ids: Iterable[str | None],
    names: Iterable[str | None],
    metadata: Iterable[tuple[str, str]],
) -> Iterator[str]:
    """Yield the search tags for a game with these ids, names and metadata entries.

    A tag is a hash of one value together with the game's app or group, so it is short whatever the
    text is. A game with both gets two tags for each value, and a game with neither gets none.
    """
    facts = [*_facts(player_ids, names), *(("metadata", *entry) for entry in metadata)]
    return _tags(app, group_id, facts)


def former_tags_of(
    app: str | None, group_id: str | None, ids: Iterable[str | None], names: Iterable[str | None]
) -> Iterator[str]:
    """Yield the search tags for player ids and names that a game once had."""
    return _tags(app, group_id, [("former", *fact) for fact in _facts(ids, names)])


def tag_rows(game: StoredGame, history: Iterable[HistoryEntry] = ()) -> list[dict[str, Any]]:
    """Return the game's rows for the `tags` table.

    They cover its present names, ids and metadata. Names and ids that appear only in `history` get
    tags that mark them as former.
    """
    return rows_of_tags(game, tags_in(game, seatings_in(history)))


def tags_in(game: StoredGame, earlier: Iterable[Seating] = ()) -> set[str]:
    """Return the game's tags, including those for its former names and ids in `earlier`."""
    owners = (game.app, game.group_id)
    people = game.people
    former = {person for seating in earlier for person in seating}
    ids = {person.id for person in people}
    names = {person.name for person in people}
    return {
        *tags_of(*owners, ids, names, game.metadata.items()),
        *former_tags_of(*owners, {p.id for p in former} - ids, {p.name for p in former} - names),
    }


def rows_of_tags(game: StoredGame, tags: Iterable[str]) -> list[dict[str, Any]]:
    return [{"tag": tag, "created_at": game.created_at, "game_id": game.id} for tag in tags]


class Wins(NamedTuple):
    """A number of wins that were made in one person's seat.

    The computer can take over a seat. `is_computer` is true if it made these wins, and not the
    person.
    """

    person: Person
    is_computer: bool
    wins: int

    @property
    def is_counted(self) -> bool:
        """True if statistics count these for a person: not for the computer or a forgotten seat."""
        return not self.is_computer and self.person.number != FORGOTTEN


def wins_in(game: StoredGame) -> list[Wins]:
    """Return each seat's wins in this game, 1 or 0. All standings and statistics add these up.

    A game played alone gives no win. A seat in which the computer has rolled is the computer's.
    """
    position = game.position
    people = game.people
    throws = zip(position.throws, position.steps, strict=True)
    computers = {step.seat for throw, step in throws if throw.source == "computer"}
    winners = position.winners if len(people) > 1 else []
    return [Wins(p, seat in computers, int(seat in winners)) for seat, p in enumerate(people)]


def counted_winners(game: StoredGame) -> list[int]:
    """Return the seats whose win in this game the statistics count.

    That leaves out a game played alone, a seat in which the computer has rolled, and a forgotten
    seat.
    """
    # Every reply with a game asks this, so do not go through the throws of an unfinished one.
    if game.position.numbers_left:
        return []
    return [seat for seat, each in enumerate(wins_in(game)) if each.wins and each.is_counted]


def result_rows(game: StoredGame) -> list[dict[str, Any]]:
    """Return the game's rows for the `results` table. An unfinished game has none."""
    position = game.position
    if position.numbers_left:
        return []
    throws = zip(position.throws, position.steps, strict=True)
    logged = Counter((step.seat or 0, t.value) for t, step in throws if t.source == "client")
    people = _players_of(game.people)
    is_contest = len(position.players) > 1
    terms = _terms_of(position.setup)
    return [
        {
            "game_id": game.id,
            "seat": player.seat,
            "number": wins.person.number,
            "player": people[player.seat] if wins.is_counted else None,
            "player_id": wins.person.id,
            "name": player.name,
            "score": player.score,
            "contests": int(is_contest),
            "wins": wins.wins,
            "terms": terms,
            **{
                column: logged[player.seat, face]
                for face, column in zip(FACES, FACE_COLUMNS, strict=True)
            },
        }
        for player, wins in zip(position.players, wins_in(game), strict=True)
    ]


@lru_cache(4096)
def lineup_key(seating: str) -> frozenset[str | None]:
    """Return a key that is equal for seatings of the same people, in any order and any series."""
    return frozenset(_players_of(seating_from(seating)))


def setup_with(variant: str, terms: str) -> Setup:
    """Rebuild a Setup from the `terms` column of `results`.

    Its players are named 0, 1 and so on.
    """
    seats, targets, house_rules = json.loads(terms)
    players = tuple(map(str, range(seats)))
    return Setup(variant, players, targets and tuple(targets), HouseRules(**house_rules))


def _terms_of(setup: Setup) -> str:
    """Return the parts of a set-up that affect the odds, as text for the `terms` column."""
    # Count the seats from whoever starts, so that `first_seat` is always 0 and more games share a
    # text.
    first = setup.house_rules.first_seat
    targets = setup.targets
    house_rules = replace(setup.house_rules, first_seat=0).as_dict()
    terms = [len(setup.players), targets and targets[first:] + targets[:first], house_rules]
    return json.dumps(terms, separators=(",", ":"))


def _facts(ids: Iterable[str | None], names: Iterable[str | None]) -> list[tuple[str, ...]]:
    return [
        *(("id", id) for id in ids if id is not None),
        *(("name", loose_name_key(name)) for name in names if name is not None),
    ]


def _tags(app: str | None, group_id: str | None, facts: list[tuple[str, ...]]) -> Iterator[str]:
    for owner in (("app", app), ("group", group_id)):
        if owner[1] is not None:
            yield from (_hash(*owner, *fact) for fact in facts)


def _players_of(people: Seating) -> list[str | None]:
    """Return a hash for each seat that identifies its person across series, by id or else name.

    A forgotten seat gets None.
    """
    names = iter(cross_game_name_keys([person.name for person in people if person.id is None]))
    hashes = [_hash("name", next(names)) if p.id is None else _hash("id", p.id) for p in people]
    return [None if p.number == FORGOTTEN else h for p, h in zip(people, hashes, strict=True)]


def _hash(*parts: str | None) -> str:
    return sha256(json.dumps(parts).encode()).hexdigest()[:32]
