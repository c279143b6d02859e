"""The options and the database access that `onedie games` and `onedie groups` share."""

import logging
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from onedie.errors import CommandError, Unavailable

if TYPE_CHECKING:
    from onedie.games import GameService

T = TypeVar("T")

Yes = Annotated[
    bool, typer.Option("--yes", help="Delete it. Without this, only say what would be deleted.")
]
Name = Annotated[
    str,
    typer.Option(
        metavar="TEXT",
        help="The text to look for, in upper or lower case. Games are found by their players' "
        "names, and groups by their own.",
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]

DRY_RUN_NOTICE = "Nothing was deleted. Add --yes to do it."


def with_games(work: "Callable[[GameService], Awaitable[T]]") -> T:
    """Run `work` on the configured database, and return its result. A server may be running too."""
    import asyncio

    from onedie.games import GameService
    from onedie.settings import load_settings
    from onedie.storage.schema.migrate import require_current

    async def run() -> T:
        # Commands need no app key, so ignore ONEDIE_PUBLIC_GAMES.
        games = GameService(load_settings().model_copy(update={"public_games": True}))
        try:
            require_current(games.store.database)
            return await work(games)
        except Unavailable as outage:
            raise CommandError(
                f"Cannot use {games.store.database}: {outage.database_error}. Put that right, and "
                "run the command again."
            ) from None
        finally:
            await games.close()

    # Silence storage's log, or an outage would be printed both there and as the CommandError.
    logging.getLogger("onedie.storage").disabled = True
    return asyncio.run(run())
