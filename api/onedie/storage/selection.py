"""Which games a list, a stream or a statistic is about, and that as SQL."""

from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, exists, select, tuple_

from onedie.storage.derived import tags_of
from onedie.storage.tables import GAMES, TAGS

# A game's place in an order: one of its times, and its id.
Cursor = tuple[datetime, str]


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
    updated_after: datetime | None = None


def selected(selection: Selection, *columns: Any) -> Select[Any]:
    """These columns of the selected games, in no order."""
    return _with_order(selection, columns)[0]


def by_creation(selection: Selection, after: Cursor | None, *, newest_first: bool) -> Select[Any]:
    """The selected games that follow `after` in that order."""
    query, order = _with_order(selection, [GAMES])
    if after:
        query = query.where(tuple_(*order) < after if newest_first else tuple_(*order) > after)
    return query.order_by(*(column.desc() if newest_first else column for column in order))


def by_change(selection: Selection, after: Cursor) -> Select[Any]:
    """The id, version and time of the selected games that were changed after `after`."""
    order = (GAMES.c.updated_at, GAMES.c.id)
    conditions = [_is_owned(selection), *_filters(selection), *map(_has_tag, _tags(selection))]
    query = select(*order, GAMES.c.version).where(*conditions, tuple_(*order) > after)
    return query.order_by(*order)


def _with_order(selection: Selection, columns: Any) -> tuple[Select[Any], tuple[Any, Any]]:
    query = select(*columns).select_from(GAMES).where(*_filters(selection))
    if not (tags := _tags(selection)):
        return query.where(_is_owned(selection)), (GAMES.c.created_at, GAMES.c.id)
    # A tag names its owner too. So the search starts from its games, not from all the owner's.
    first = TAGS.alias("first_tag")
    query = query.join(first, first.c.game_id == GAMES.c.id)
    query = query.where(first.c.tag == tags[0], *map(_has_tag, tags[1:]))
    return query, (first.c.created_at, first.c.game_id)


def _is_owned(selection: Selection) -> ColumnElement[bool]:
    if selection.group_id:
        return GAMES.c.group_id == selection.group_id
    if selection.app:
        return GAMES.c.app == selection.app
    return GAMES.c.series_id.in_(selection.series_ids)


def _filters(selection: Selection) -> list[ColumnElement[bool]]:
    conditions = []
    if selection.status:
        conditions.append(GAMES.c.status == selection.status)
    if selection.variant:
        conditions.append(GAMES.c.variant == selection.variant)
    if selection.created_after:
        conditions.append(GAMES.c.created_at > selection.created_after)
    if selection.created_before:
        conditions.append(GAMES.c.created_at < selection.created_before)
    if selection.finished_after:
        conditions.append(GAMES.c.finished_at > selection.finished_after)
    if selection.updated_after:
        conditions.append(GAMES.c.updated_at > selection.updated_after)
    return conditions


def _tags(selection: Selection) -> list[str]:
    ids, names = [selection.player_id], [selection.player]
    return list(tags_of(selection.app, selection.group_id, ids, names, selection.metadata))


def _has_tag(tag: str) -> ColumnElement[bool]:
    is_its = (TAGS.c.created_at == GAMES.c.created_at, TAGS.c.game_id == GAMES.c.id)
    return exists().where(TAGS.c.tag == tag, *is_its)
