"""The `onedie purge` command."""

import re
from datetime import UTC, datetime, timedelta
from typing import Annotated

import typer

from onedie.errors import CommandError

_HOURS = {"h": 1, "d": 24, "w": 7 * 24}


def purge(
    older_than: Annotated[
        str,
        typer.Option(
            metavar="AGE",
            help="How long ago the last write must be, in hours, days or weeks: 12h, 90d or 8w.",
        ),
    ],
    yes: Annotated[
        bool, typer.Option("--yes", help="Delete them. Without this, only count them.")
    ] = False,
) -> None:
    """Delete the games and groups that nobody has touched for a while."""
    age = re.fullmatch(r"([0-9]{1,4}) ?([hdw])", older_than.strip().lower())
    if not age:
        raise CommandError(f"--older-than takes an age such as 90d, 12h or 8w, not {older_than!r}.")

    from onedie.settings import load_settings
    from onedie.storage.connections.database import Database
    from onedie.storage.operating.compacting import compact_if_erased
    from onedie.storage.operating.purging import count_idle, delete_idle, delete_idle_groups

    database = Database(load_settings().database_url)
    since = datetime.now(UTC) - timedelta(hours=int(age[1]) * _HOURS[age[2]])
    which = f"last written before {since:%Y-%m-%d %H:%M} UTC, from {database}"
    if yes:
        print(f"Deleted {_games(delete_idle(database, since))} {which}.")
        if groups := delete_idle_groups(database, since):
            print(f"Idle groups deleted: {groups:,}.")
        compact_if_erased(database, print)
    else:
        idle = count_idle(database, since)
        count = idle.finished + idle.unfinished
        print(f"Would delete {_games(count)} ({idle.unfinished:,} unfinished) {which}.")
        if idle.groups:
            print(f"Idle groups that would go too: {idle.groups:,}.")
        print("Nothing was deleted. Add --yes to do it.")


def _games(count: int) -> str:
    return "1 game" if count == 1 else f"{count:,} games"
