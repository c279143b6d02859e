"""The `onedie groups` commands, which list, create and delete groups and replace their keys."""

from typing import TYPE_CHECKING, Annotated

import typer

from onedie.cli.operating import DRY_RUN_NOTICE, Json, Name, Yes, with_games

if TYPE_CHECKING:
    from onedie.games import GameService
    from onedie.games.groups.groups import NewGroup
    from onedie.storage import StoredGroup

_USUAL_SITE = "http://127.0.0.1:8000"

Id = Annotated[str, typer.Argument(metavar="ID", help="The group's id, from `onedie groups list`.")]

app = typer.Typer(
    no_args_is_help=True, help="List, make and delete groups, and replace their keys."
)


@app.command("list")
def list_groups(name: Name = "", json: Json = False) -> None:
    """List the groups, the newest first."""
    from msgspec import to_builtins

    from onedie.cli.printing import add_row, new_table, show, show_json
    from onedie.rules.names import loose_name_key
    from onedie.storage.operating.listing import newest_groups
    from onedie.v1 import serializers

    async def find(games: "GameService") -> list[tuple["StoredGroup", int]]:
        return newest_groups(games.store.database)

    found = [
        each for each in with_games(find) if loose_name_key(name) in loose_name_key(each[0].name)
    ]
    if json:
        return show_json(
            [to_builtins(serializers.group(g)) | {"games": count} for g, count in found]
        )
    table = new_table("<Id", "<Made (UTC)", ">Games", "<Open", "<Name")
    table.columns[0].no_wrap = True
    for group, count in found:
        is_open = "yes" if group.is_open else "no"
        add_row(table, group.id, f"{group.created_at:%Y-%m-%d}", count, is_open, group.name)
    return show(table if found else "No group was found.")


@app.command()
def create(
    name: Annotated[str, typer.Argument(help="The group's name, which its board shows.")],
) -> None:
    """Make a group, and print its links."""
    from onedie.games.groups import groups
    from onedie.rules.validation_errors import validate
    from onedie.v1.requests import GroupInput

    settings = groups.GroupSettings(validate(GroupInput, {"name": name}).name)
    _show_links(with_games(lambda games: groups.create(games, settings, None, None)))


@app.command()
def delete(id: Id, yes: Yes = False) -> None:
    """Delete a group. Its games are kept."""
    from onedie.games import operating
    from onedie.games.groups import groups

    async def work(games: "GameService") -> str:
        group = await groups.get(games, id)
        if yes:
            await operating.delete_group(games, group.id)
        return group.name

    print(f"{'Deleted' if yes else 'Would delete'} the group {with_games(work)}. Its games stay.")
    if not yes:
        print(DRY_RUN_NOTICE)


@app.command()
def replace_key(id: Id) -> None:
    """Revoke a group's key, and print its links with a new one."""
    from onedie.games.operating import replace_group_key

    _show_links(with_games(lambda games: replace_group_key(games, id)))


def _show_links(new: "NewGroup") -> None:
    from onedie.settings import load_settings
    from onedie.v1.serializers import created_group

    settings = load_settings()
    site = (settings.share_url or _USUAL_SITE) + settings.root_path
    links = created_group(new.group, new.key, site).links
    print(f"Group: {new.group.name}\nId:    {new.group.id}\nBoard: {links.board}")
    if links.start:
        print(f"Start: {links.start}")
    print(f"Host:  {links.host}\nThe last link holds the key, and cannot be shown again.")
    if not settings.share_url:
        print("If the server has another address, set ONEDIE_SHARE_URL, or change it in the links.")
