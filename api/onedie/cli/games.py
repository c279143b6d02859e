"""The `onedie games` commands, which list and delete games."""

from typing import TYPE_CHECKING, Annotated

import typer

from onedie.cli.operating import DRY_RUN_NOTICE, Json, Name, Yes, with_games
from onedie.errors import CommandError

if TYPE_CHECKING:
    from onedie.games import GameService
    from onedie.storage import StoredGame

MAX_LISTED = 100

app = typer.Typer(no_args_is_help=True, help="Find and delete games, whoever made them.")


@app.command("list")
def list_games(
    name: Name = "",
    group: Annotated[
        str | None,
        typer.Option(metavar="ID", help="List only the games of the group with this id."),
    ] = None,
    json: Json = False,
) -> None:
    """List the newest 100 games."""
    from msgspec import to_builtins

    from onedie.cli.printing import show_json
    from onedie.games.access.privacy import RedactedGame
    from onedie.games.groups import groups
    from onedie.storage.operating.listing import newest_games
    from onedie.v1.serializers import summary

    async def find(games: "GameService") -> list["StoredGame"]:
        group_id = (await groups.get(games, group)).id if group is not None else None
        ids = newest_games(games.store.database, name, group_id, MAX_LISTED)
        return sorted(await games.store.games(ids), key=lambda game: game.created_at, reverse=True)

    found = with_games(find)
    if json:
        show_json(
            [to_builtins(summary(RedactedGame(game))) | {"group": game.group_id} for game in found]
        )
    else:
        _show(found)


@app.command()
def delete(ids: Annotated[list[str], typer.Argument(metavar="ID…")], yes: Yes = False) -> None:
    """Delete games and their histories for good."""
    from onedie.games.access.keys import ID
    from onedie.games.operating import delete_games

    async def work(games: "GameService") -> list["StoredGame"]:
        found = await games.store.games([id for id in ids if ID.fullmatch(id)])
        if unknown := [id for id in ids if id not in {game.id for game in found}]:
            raise CommandError(f"No game has the id {unknown[0]!r}, so nothing was deleted.")
        if yes:
            await delete_games(games, ids)
        return found

    found = with_games(work)
    print("Deleted:" if yes else "Would delete:")
    _show(found)
    if not yes:
        print(DRY_RUN_NOTICE)


def _show(games: list["StoredGame"]) -> None:
    from onedie.cli.printing import add_row, new_table, show

    table = new_table("<Id", "<Played (UTC)", "<Game", "<Status", "<Players")
    # Never wrap the id, so that it can be copied from the terminal.
    table.columns[0].no_wrap = True
    for game in games:
        setup = game.position.setup
        played = f"{game.played_at:%Y-%m-%d %H:%M}"
        add_row(
            table, game.id, played, setup.variant, game.position.status, ", ".join(setup.players)
        )
    show(table if games else "No game was found.")
