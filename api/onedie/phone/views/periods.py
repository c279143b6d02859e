"""The period that a board covers.

The server first computes it in its own time zone. The board's script then sends bounds in the
viewer's time zone.
"""

import re
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from onedie.games.groups.selections import time_from
from onedie.phone.http.context import PageContext
from onedie.storage import Selection

PERIODS = ("today", "week", "all")

# Matches a time in milliseconds since 1970.
_TIME = re.compile("[0-9]{1,14}")


class Period(NamedTuple):
    """A period from `since` up to but not including `until`, in milliseconds since 1970.

    A bound that is None is open. `name` is "today", "week", "all", "lesson" or "day", or is empty
    for a period that a script has sent.
    """

    name: str
    since: int | None = None
    until: int | None = None
    # For "day", a moment in that day. The script works out the day's bounds from it.
    at: int | None = None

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
    today. A past "day" is not stored, since the board would then hide the next lesson's games.
    """
    name = context.text("period")
    if name == "day" and (at := _milliseconds(context.text("at"))):
        return Period(name, *_bounds_of_days(_date_of(at), 1), at)
    _, since, until, _ = period_sent(context)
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
    today = _date_of(_now())
    if name == "week":
        return Period(name, *_bounds_of_days(today - timedelta(days=today.weekday()), 7))
    return Period("today", *_bounds_of_days(today, 1))


def day_query(at: int) -> str:
    """Return the query string that opens a board on the day of `at`, in milliseconds since 1970."""
    return f"period=day&at={at}"


def milliseconds_of(time: datetime) -> int:
    return int(time.timestamp() * 1000)


def new_lesson(context: PageContext) -> Period:
    """Return a period from now until midnight.

    It uses the browser's midnight if the request has that as `until`, and otherwise the server's.
    """
    now = _now()
    until = period_sent(context).until or 0
    return Period("lesson", now, until if until > now else _end_of_day(now))


def _now() -> int:
    return milliseconds_of(datetime.now(UTC))


def _end_of_day(milliseconds: int) -> int:
    return _bounds_of_days(_date_of(milliseconds), 1)[1]


def _bounds_of_days(first: date, days: int) -> tuple[int, int]:
    """Return the midnights before and after a number of days, in the server's time zone."""
    start = datetime(first.year, first.month, first.day)
    end = start + timedelta(days=days)
    return round(start.timestamp() * 1000), round(end.timestamp() * 1000)


def _date_of(milliseconds: int) -> date:
    return _time_of(milliseconds).astimezone().date()


def _milliseconds(text: str) -> int | None:
    return int(text) if _TIME.fullmatch(text) else None


def _time_of(milliseconds: int) -> datetime:
    return time_from(f"{milliseconds}000")
