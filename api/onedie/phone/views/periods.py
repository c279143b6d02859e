"""The period that a board covers. Its script knows the viewer's clock, and gives the bounds."""

import re
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from onedie.games.groups.selections import time_from
from onedie.phone.http.context import PageContext
from onedie.storage import Selection

PERIODS = ("today", "week", "all")

# In milliseconds since 1970.
_TIME = re.compile("[0-9]{1,14}")


class Period(NamedTuple):
    """One of PERIODS, or "lesson". It holds `since` and not `until`."""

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
        after = self.start if self.since else None
        before = _time_of(self.until) if self.until else None
        return Selection(group_id, played_after=after, played_before=before)


def period_sent(context: PageContext) -> Period:
    """Read a period's bounds from the query of a script or a download."""
    return Period("", _milliseconds(context.text("since")), _milliseconds(context.text("until")))


def period_chosen(context: PageContext, group_id: str) -> Period:
    """Give the period in the address, and have the device remember it.

    With none, give the remembered one.
    """
    name, (_, since, until) = context.text("period"), period_sent(context)
    if name in PERIODS or (name == "lesson" and since):
        context.cookies.set_value("period", f"{name}.{group_id}.{since or ''}.{until or ''}")
    else:
        name, of_group, first, last, *_ = f"{context.cookies.value('period')}...".split(".")
        since, until = _milliseconds(first) if of_group == group_id else None, _milliseconds(last)
    if name == "lesson" and since and _now() < (until := until or _end_of_day(since)):
        return Period(name, since, until)
    if name == "all":
        return Period(name)
    # By the server's clock, which serves until the script has asked, or without one.
    start, days = datetime.now().replace(hour=0, minute=0, second=0, microsecond=0), 1
    if name == "week":
        start, days = start - timedelta(days=start.weekday()), 7
    bounds = (round(day.timestamp() * 1000) for day in (start, start + timedelta(days=days)))
    return Period("week" if name == "week" else "today", *bounds)


def new_lesson(context: PageContext) -> Period:
    """Make a period from now until the device's day ends, or the server's if there is no script."""
    now, until = _now(), period_sent(context).until or 0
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
