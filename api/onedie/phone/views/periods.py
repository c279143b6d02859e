"""The period that a board covers.

The server first computes it in its own time zone. The board's script then sends bounds in the
viewer's time zone.
"""

import re
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from onedie.games.groups.selections import time_from
from onedie.phone.http.context import PageContext
from onedie.storage import Selection

PERIODS = ("today", "week", "all")

# Matches a time in milliseconds since 1970.
_TIME = re.compile("[0-9]{1,14}")


class Period(NamedTuple):
    """A period from `since` up to but not including `until`, in milliseconds since 1970.

    A bound that is None is open. `name` is "today", "week", "all" or "lesson", or is empty for a
    period that a script has sent.
    """

    name: str
    since: int | None = None
    until: int | None = None

    @property
    def bounds(self) -> dict[str, int]:
        return {name: time for name in ("since", "until") if (time := getattr(self, name))}

    @property
    def start(self) -> datetime:
        return _time_of(self.since or 0)

    def of(self, group_id: str) -> Selection:
        start = self.start if self.since else None
        end = _time_of(self.until) if self.until else None
        return Selection(group_id).in_period(start, end)


def period_sent(context: PageContext) -> Period:
    """Return the period whose bounds are in the request's query."""
    return Period("", _milliseconds(context.text("since")), _milliseconds(context.text("until")))


def period_chosen(context: PageContext, group_id: str) -> Period:
    """Return the period that the URL names, and store it in a cookie.

    If the URL names none, it returns the stored one. If that is missing or has expired, it returns
    today.
    """
    name = context.text("period")
    _, since, until = period_sent(context)
    if name in PERIODS or (name == "lesson" and since):
        context.cookies.set_value("period", f"{name}.{group_id}.{since or ''}.{until or ''}")
    else:
        # The dots pad a missing or short cookie to its four parts.
        stored = f"{context.cookies.value('period')}..."
        name, stored_group_id, stored_since, stored_until = stored.split(".")[:4]
        since = _milliseconds(stored_since) if stored_group_id == group_id else None
        until = _milliseconds(stored_until)
    if name == "lesson" and since:
        until = until or _end_of_day(since)
        if _now() < until:
            return Period(name, since, until)
    if name == "all":
        return Period(name)
    # Use the server's time zone for now. The board's script will request the board again, with
    # bounds in the browser's time zone.
    start = datetime.now().replace(hour=0, minute=0, second=0, microsecond=0)
    days = 1
    if name == "week":
        start -= timedelta(days=start.weekday())
        days = 7
    bounds = (round(day.timestamp() * 1000) for day in (start, start + timedelta(days=days)))
    return Period("week" if name == "week" else "today", *bounds)


def new_lesson(context: PageContext) -> Period:
    """Return a period from now until midnight.

    It uses the browser's midnight if the request has that as `until`, and otherwise the server's.
    """
    now = _now()
    until = period_sent(context).until or 0
    return Period("lesson", now, until if until > now else _end_of_day(now))


def _now() -> int:
    return int(datetime.now(UTC).timestamp() * 1000)


def _end_of_day(milliseconds: int) -> int:
    day = _time_of(milliseconds).astimezone().date() + timedelta(days=1)
    return round(datetime(day.year, day.month, day.day).timestamp() * 1000)


def _milliseconds(text: str) -> int | None:
    return int(text) if _TIME.fullmatch(text) else None


def _time_of(milliseconds: int) -> datetime:
    return time_from(f"{milliseconds}000")
