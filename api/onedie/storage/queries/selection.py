"""Defines Selection, which says which games a list, a stream or a statistic covers.

The functions here build the SQL queries for those games.
"""

from collections.abc import Callable
from datetime import datetime
from functools import cache
from operator import eq, ge, gt, lt
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Executable,
    Select,
    bindparam,
    exists,
    or_,
    select,
    tuple_,
)

from onedie.storage.queries.game_times import LAST_PLAYED_AT
from onedie.storage.records import MAX_PLAYED_AHEAD
from onedie.storage.schema.derived import former_tags_of, tags_of
from onedie.storage.schema.tables import GAMES, TAGS, THROWS_TEXT, WHOLE_GAME

# A position in a sorted list of games: the time that it is sorted by, and a game's id.
Cursor = tuple[datetime, str]

# The column and the comparison for each plain filter. Those by player or metadata use tags instead.
_FILTERS: dict[str, tuple[ColumnElement[Any], Callable[[Any, Any], Any]]] = {
    **{field: (GAMES.c[field], eq) for field in ("status", "variant", "rolls_per_player")},
    **{f"{e}_after": (GAMES.c[f"{e}_at"], gt) for e in ("created", "finished", "updated")},
    **{f"{e}_before": (GAMES.c[f"{e}_at"], lt) for e in ("created", "finished", "played")},
    # These two bounds are inclusive, so that a game on the border of two periods is in one of them.
    "played_after": (GAMES.c.played_at, ge),
    "period_start": (LAST_PLAYED_AT, ge),
    "period_end": (LAST_PLAYED_AT, lt),
}


class Selection(NamedTuple):
    """The games of one group, one app or some series, narrowed by optional filters.

    Set one of `group_id`, `app` and `series_ids`. The filters by player and by metadata are ignored
    with `series_ids`.
    """

    group_id: str | None = None
    app: str | None = None
    series_ids: tuple[str, ...] = ()
    status: str | None = None
    variant: str | None = None
    player: str | None = None
    player_id: str | None = None
    metadata: tuple[tuple[str, str], ...] = ()
    created_after: datetime | None = None
    created_before: datetime | None = None
    finished_after: datetime | None = None
    finished_before: datetime | None = None
    updated_after: datetime | None = None
    played_after: datetime | None = None
    played_before: datetime | None = None
    rolls_per_player: int | None = None
    # Set these two with `in_period`.
    period_start: datetime | None = None
    period_end: datetime | None = None
    # If true, a game is left out if the next one took its place before its opening roll.
    omits_replaced: bool = False

    def in_period(self, start: datetime | None, end: datetime | None) -> "Selection":
        """Return the selection of those games that were last played from `start` until `end`.

        This is the one rule for a board's cards, its leaderboard and its download. A bound that is
        None is open.
        """
        # The bound on `updated_at` excludes nothing more, but it lets the database use an index.
        updated_after = start and start - MAX_PLAYED_AHEAD
        return self._replace(period_start=start, period_end=end, updated_after=updated_after)

    @property
    def owner(self) -> "Selection":
        """The same selection with no filters."""
        return Selection(self.group_id, self.app, self.series_ids)


def select_games(selection: Selection, *columns: Any) -> Select[Any]:
    """Build a query for these columns of the selected games, in no particular order."""
    return _with_order(selection, columns)[0]


def cached_query(build: Callable[[Selection], Executable]) -> Callable[..., Any]:
    """Decorate a function that builds a query for a selection, so that its queries are cached.

    Call the decorated function as `query(connection, selection, **parameters)` to get the rows.
    Filters by player or by metadata are not supported.

    Building a query can take several times longer than running it. So one statement is cached for
    each combination of filters, and their values are passed as parameters.
    """

    @cache
    def statement(*fields: str) -> Executable:
        parameters: dict[str, Any] = {field: bindparam(field) for field in fields}
        return build(Selection(**parameters))

    def run(connection: Connection, selection: Selection, **more: Any) -> Any:
        given = {field: value for field, value in selection._asdict().items() if value}
        return connection.execute(statement(*given), given | more).all()

    return run


def by_creation(selection: Selection, after: Cursor | None, *, newest_first: bool) -> Select[Any]:
    """Build a query for the selected games in order of creation, starting past `after`."""
    query, order = _with_order(selection, WHOLE_GAME)
    if after:
        query = query.where(tuple_(*order) < after if newest_first else tuple_(*order) > after)
    return query.order_by(*(column.desc() if newest_first else column for column in order))


def by_change(selection: Selection, after: Cursor) -> Select[Any]:
    """Build a query for (time, id, version) of the selected games that changed after `after`."""
    order = (GAMES.c.updated_at, GAMES.c.id)
    conditions = [is_owned(selection), *filter_conditions(selection)]
    query = select(*order, GAMES.c.version).where(*conditions, tuple_(*order) > after)
    return query.order_by(*order)


def filter_conditions(selection: Selection) -> list[ColumnElement[bool]]:
    """Return the conditions for all the selection's filters. They do not check a game's owner."""
    return [*_filters(selection), *map(_has_tag, _tags(selection))]


def tags_mentioning(selection: Selection) -> list[str]:
    """Return the tags to search for, to find games that have or once had the selection's player."""
    who = (selection.app, selection.group_id, [selection.player_id], [selection.player])
    return [*tags_of(*who, ()), *former_tags_of(*who)]


def _with_order(selection: Selection, columns: Any) -> tuple[Select[Any], tuple[Any, Any]]:
    """Return a query for the selected games, and the two columns by which to sort it."""
    query = select(*columns).select_from(GAMES).where(*_filters(selection))
    if not (tags := _tags(selection)):
        return query.where(is_owned(selection)), (GAMES.c.created_at, GAMES.c.id)
    # A tag is specific to one app or group. So start from the few games that have the tag, instead
    # of from all the games of that app or group.
    first = TAGS.alias("first_tag")
    query = query.join(first, first.c.game_id == GAMES.c.id)
    query = query.where(first.c.tag == tags[0], *map(_has_tag, tags[1:]))
    return query, (first.c.created_at, first.c.game_id)


def is_owned(selection: Selection) -> ColumnElement[bool]:
    if selection.group_id is not None:
        return GAMES.c.group_id == selection.group_id
    if selection.app is not None:
        return GAMES.c.app == selection.app
    return GAMES.c.series_id.in_(selection.series_ids)


def _filters(selection: Selection) -> list[ColumnElement[bool]]:
    conditions = [
        compare(column, value)
        for field, (column, compare) in _FILTERS.items()
        if (value := getattr(selection, field)) is not None
    ]
    if selection.omits_replaced:
        conditions.append(or_(GAMES.c.rematch_id.is_(None), THROWS_TEXT != ""))
    return conditions


def _tags(selection: Selection) -> list[str]:
    ids = [selection.player_id]
    names = [selection.player]
    return list(tags_of(selection.app, selection.group_id, ids, names, selection.metadata))


def _has_tag(tag: str) -> ColumnElement[bool]:
    is_its = (TAGS.c.created_at == GAMES.c.created_at, TAGS.c.game_id == GAMES.c.id)
    return exists().where(TAGS.c.tag == tag, *is_its)
