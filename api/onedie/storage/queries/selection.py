"""Which games a list, a stream or a statistic is about, and that as SQL."""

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
    select,
    tuple_,
)

from onedie.storage.schema.derived import former_tags_of, tags_of
from onedie.storage.schema.tables import GAMES, TAGS, WHOLE_GAME

# A game's place in an order: one of its times, and its id.
Cursor = tuple[datetime, str]

# By a Selection's field, its column and how that is compared.
_FILTERS = {
    **{field: (field, eq) for field in ("status", "variant", "rolls_per_player")},
    **{f"{e}_after": (f"{e}_at", gt) for e in ("created", "finished", "updated")},
    # It includes its own instant, so that adjoining periods lose no game.
    "played_after": ("played_at", ge),
    **{f"{e}_before": (f"{e}_at", lt) for e in ("created", "finished", "played")},
}


class Selection(NamedTuple):
    """The games of a group, of an app or of some series, narrowed by the fields after those."""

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

    @property
    def owner(self) -> "Selection":
        """All the games of its group, its app or its series."""
        return Selection(self.group_id, self.app, self.series_ids)


def select_games(selection: Selection, *columns: Any) -> Select[Any]:
    """These columns of the selected games, in no order."""
    return _with_order(selection, columns)[0]


def cached_query(build: Callable[[Selection], Executable]) -> Callable[..., Any]:
    """KeyedLock `build` into a function from a connection and a selection to the statement's rows.

    A small selection's statement takes several times longer to build than to run. So it is built
    once for each set of fields, with parameters in their place. Keywords fill any further
    parameters. The selection cannot be narrowed by a player or by metadata.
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
    """The selected games that follow `after` in that order."""
    query, order = _with_order(selection, WHOLE_GAME)
    if after:
        query = query.where(tuple_(*order) < after if newest_first else tuple_(*order) > after)
    return query.order_by(*(column.desc() if newest_first else column for column in order))


def by_change(selection: Selection, after: Cursor) -> Select[Any]:
    """The id, version and time of the selected games that were changed after `after`."""
    order = (GAMES.c.updated_at, GAMES.c.id)
    conditions = [is_owned(selection), *_filters(selection), *map(_has_tag, _tags(selection))]
    query = select(*order, GAMES.c.version).where(*conditions, tuple_(*order) > after)
    return query.order_by(*order)


def tags_mentioning(selection: Selection) -> list[str]:
    """The tags of the owner's games that name the selection's player, now or in the past."""
    who = (selection.app, selection.group_id, [selection.player_id], [selection.player])
    return [*tags_of(*who, ()), *former_tags_of(*who)]


def _with_order(selection: Selection, columns: Any) -> tuple[Select[Any], tuple[Any, Any]]:
    query = select(*columns).select_from(GAMES).where(*_filters(selection))
    if not (tags := _tags(selection)):
        return query.where(is_owned(selection)), (GAMES.c.created_at, GAMES.c.id)
    # A tag names its owner too. So the search starts from its games, not from all the owner's.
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
    return [
        compare(GAMES.c[column], value)
        for field, (column, compare) in _FILTERS.items()
        if (value := getattr(selection, field)) is not None
    ]


def _tags(selection: Selection) -> list[str]:
    ids, names = [selection.player_id], [selection.player]
    return list(tags_of(selection.app, selection.group_id, ids, names, selection.metadata))


def _has_tag(tag: str) -> ColumnElement[bool]:
    is_its = (TAGS.c.created_at == GAMES.c.created_at, TAGS.c.game_id == GAMES.c.id)
    return exists().where(TAGS.c.tag == tag, *is_its)
