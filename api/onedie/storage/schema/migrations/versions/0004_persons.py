"""Gives each person one number in their series, and adds the tables for deletions and restores."""

import json
from collections import defaultdict
from collections.abc import Hashable
from datetime import UTC, datetime
from itertools import count, groupby
from typing import Any

import sqlalchemy as sa
from alembic import op

from onedie.rules.names import loose_name_key

revision = "0004"
down_revision = "0003"

_SERIES_AT_A_TIME = 500
_SEATS = 4
_FORGOTTEN = -1

_games = sa.table(
    "games",
    *map(sa.column, ("id", "series_id", "rematch_id", "created_at", "seating")),
    sa.column("play", sa.JSON),
)
_series = sa.table("series", sa.column("id"), sa.column("key_hashes", sa.JSON))
_results = sa.table("results", *map(sa.column, ("game_id", "seat", "number")))

# One game's seating, as [number, id, name] for each seat.
_Seating = list[list[Any]]


def upgrade() -> None:
    connection = op.get_bind()
    op.add_column(
        "games", sa.Column("version_floor", sa.Integer, nullable=False, server_default="0")
    )
    _index("ix_games_app_played", "games", "app", "played_at")
    op.create_table(
        "deletions",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("app", sa.String),
        sa.Column("group_id", sa.String),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
    )
    _index("ix_deletions_app", "deletions", "app", "at", "id")
    _index("ix_deletions_group", "deletions", "group_id", "at", "id")
    horizons = op.create_table(
        "horizons", sa.Column("at", sa.DateTime(timezone=True), primary_key=True)
    )
    if connection.scalar(sa.select(_games.c.id).limit(1)):
        # Earlier releases kept no record of deletions, so every existing reader must resynchronise.
        op.bulk_insert(horizons, [{"at": datetime.now(UTC)}])
    op.add_column("results", sa.Column("number", sa.BigInteger, nullable=False, server_default="0"))
    connection.execute(sa.update(_results).values(number=_results.c.seat))
    page, last = sa.select(_series).order_by(_series.c.id).limit(_SERIES_AT_A_TIME), ""
    while found := connection.execute(page.where(_series.c.id > last)).all():
        _renumber(connection, {row.id: row.key_hashes for row in found})
        last = found[-1].id


def _index(name: str, table: str, owner: str, *columns: str) -> None:
    is_owned = sa.text(f"{owner} IS NOT NULL")
    op.create_index(
        name, table, [owner, *columns], sqlite_where=is_owned, postgresql_where=is_owned
    )


def _renumber(connection: sa.Connection, keys: dict[str, list[list[str]]]) -> None:
    """Renumber the people of these series, and rewrite their key sets to map keys to numbers.

    Before this migration a seat key belonged to a seat, and afterwards it belongs to a person
    number. To keep the keys working, whoever has seat n in the latest game gets number n.
    """
    order = (_games.c.series_id, _games.c.rematch_id.is_(None), _games.c.created_at)
    query = sa.select(_games).where(_games.c.series_id.in_(keys)).order_by(*order)
    games, results, series = [], [], []
    for series_id, found in groupby(connection.execute(query).all(), lambda row: row.series_id):
        chain = list(found)
        seatings = [json.loads(row.seating) for row in chain]
        numbered = _numbers(seatings)
        for row, seating, numbers in zip(chain, seatings, numbered, strict=True):
            if numbers != [number for number, _, _ in seating]:
                people = [[n, *person[1:]] for n, person in zip(numbers, seating, strict=True)]
                text = json.dumps(people, ensure_ascii=False, separators=(",", ":"))
                play = row.play | {"numbers": numbers}
                games.append({"game": row.id, "seating": text, "play": play})
            results += [
                {"game": row.id, "place": seat, "number": number}
                for seat, number in enumerate(numbers)
                if number != seat
            ]
        sets = [
            [host, {key: seat for seat, key in enumerate(seats) if seat in numbered[-1]}]
            for host, *seats in keys[series_id]
        ]
        series.append({"series": series_id, "key_hashes": sets})
    is_seat = (_results.c.game_id == sa.bindparam("game"), _results.c.seat == sa.bindparam("place"))
    for statement, rows in (
        (sa.update(_games).where(_games.c.id == sa.bindparam("game")), games),
        (sa.update(_results).where(*is_seat), results),
        (sa.update(_series).where(_series.c.id == sa.bindparam("series")), series),
    ):
        if rows:
            connection.execute(statement, rows)


def _numbers(seatings: list[_Seating]) -> list[list[int]]:
    """Return the new person number for each seat of each game in one series."""
    games = _people(seatings)
    numbers = {person: seat for seat, person in enumerate(games[-1])} | {None: _FORGOTTEN}
    fresh = count(_SEATS)
    for game in games:
        numbers.update({person: next(fresh) for person in game if person not in numbers})
    return [[numbers[person] for person in game] for game in games]


class _Person:
    def __init__(self) -> None:
        self.id: str | None = None
        self.games: set[int] = set()
        self.merged_into: _Person | None = None

    def resolved(self) -> "_Person":
        return self.merged_into.resolved() if self.merged_into else self

    def merge(self, other: "_Person") -> bool:
        """Merge two people, and return whether they are now one.

        They stay apart if they have different ids, or have played in the same game.
        """
        smaller, larger = sorted((self.resolved(), other.resolved()), key=lambda p: len(p.games))
        if smaller is larger:
            return True
        if smaller.games & larger.games or len({smaller.id, larger.id} - {None}) > 1:
            return False
        larger.games |= smaller.games
        larger.id, smaller.merged_into = larger.id or smaller.id, larger
        return True


def _people(seatings: list[_Seating]) -> list[list[_Person | None]]:
    """Return the person in each seat of each game, or None for a forgotten seat.

    Release 1.2.0 gave a returning player a new number, so they are matched by id or name here.
    """
    by_number: dict[int, _Person] = defaultdict(_Person)
    # The candidates for merging. It maps each id, and each name that was used with no id, to the
    # people who have had that id or name.
    alike: dict[tuple[bool, Hashable], dict[_Person, None]] = defaultdict(dict)
    games: list[list[_Person | None]] = [[] for _ in seatings]
    for place, seating in enumerate(seatings):
        for number, id, name in seating:
            if number == _FORGOTTEN:
                games[place].append(None)
                continue
            if id is not None and by_number[number].id not in (None, id):
                del by_number[number]
            games[place].append(person := by_number[number])
            person.id = person.id or id
            person.games.add(place)
            alike[id is None, id or loose_name_key(name)][person] = None
    # Merge by id before merging by name, since an id is certain.
    for key in sorted(alike, key=lambda key: key[0]):
        apart: list[_Person] = []
        for person in alike[key]:
            if not any(person.merge(other) for other in reversed(apart[-_SEATS:])):
                apart.append(person)
    return [[person and person.resolved() for person in game] for game in games]
