# Generated from openapi/openapi.json by openapi/generate.py. Do not edit.
from __future__ import annotations

from collections.abc import AsyncGenerator, Generator, Mapping, Sequence
from datetime import datetime

from onedie_sdk import inputs, models
from onedie_sdk._base import File, Thrown, Unlisted
from onedie_sdk._call import Call, key_for_write, path_part
from onedie_sdk._events import ChangeEvent
from onedie_sdk._paging import Page, PendingPage
from onedie_sdk._senders import AsyncSender, Sender


class Games:
    def __init__(self, sender: Sender) -> None:
        self._sender = sender

    def create(
        self,
        *,
        variant: inputs.Variant | Unlisted,
        players: Sequence[str] | None = None,
        targets: Sequence[int] | None = None,
        house_rules: inputs.HouseRulesInput | models.HouseRules | None = None,
        rolls: Sequence[int | inputs.Roll | Thrown] | None = None,
        standing_guess: inputs.Guess | Unlisted | None = None,
        dice: inputs.Dice | Unlisted | None = None,
        metadata: Mapping[str, str] | None = None,
        player_ids: Sequence[str | None] | None = None,
        computer_seats: Sequence[int] | None = None,
        group: str | None = None,
        played_at: datetime | None = None,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.CreatedGame:
        """Store a new game, and get its keys and links.

        Keep the host key, since the server stores only its hash. With an app key, the game
        belongs to that app.

        For 24 hours, a request with the same Idempotency-Key returns the same game with its
        keys. So that header must be a secret: random, and at least 20 characters long.

        Args:
            variant: Which of the games is played.
            players: One to four different names, in seat order. The default is `["Player 1"]`.
            targets: One for each player, all different. For `target_sum` and no other.
            house_rules: Departures from the usual rules.
            rolls: Every throw in order, the opening roll and ties included.
            standing_guess: A guess announced for the throw to come.
            dice: `physical` takes only logged rolls, and `server` only the server's own, which
                are final. The default is `"either"`.
            metadata: The caller's own strings by name. Only a host, its group or its app reads
                them. The name `onedie.hidden` is refused.
            player_ids: The caller's own id, or null, for each seat. They are as private as
                metadata.
            computer_seats: The seats that the server plays. At least one must be left to a
                person.
            group: The id of a group to put the game in.
            played_at: When it was played, as for a sheet from paper. Absent, when it first
                finishes.
        """
        call = Call(
            "POST",
            "/v1/games",
            fields={
                "variant": variant,
                "players": players,
                "targets": targets,
                "house_rules": house_rules,
                "rolls": rolls,
                "standing_guess": standing_guess,
                "dice": dice,
                "metadata": metadata,
                "player_ids": player_ids,
                "computer_seats": computer_seats,
                "group": group,
                "played_at": played_at,
            },
            key=key,
            idempotency_key=key_for_write(idempotency_key),
        )
        return self._sender.model(call, models.CreatedGame)

    def list(
        self,
        *,
        group: str | None = None,
        status: inputs.Status | Unlisted | None = None,
        variant: inputs.Variant | Unlisted | None = None,
        player: str | None = None,
        player_id: str | None = None,
        metadata: Mapping[str, str] | Sequence[str] | None = None,
        created_after: datetime | None = None,
        created_before: datetime | None = None,
        finished_after: datetime | None = None,
        updated_after: datetime | None = None,
        finished_before: datetime | None = None,
        played_after: datetime | None = None,
        played_before: datetime | None = None,
        rolls_per_player: int | None = None,
        limit: int | None = None,
        cursor: str | None = None,
        key: str | None = None,
    ) -> Page[models.Game]:
        """List the games of a group or of an app, newest first. Needs `group` or the app key.

        Args:
            group: This group's games. Absent, the app key's.
            status: Only games with this status.
            variant: Only games of this variant.
            player: Only games with this name, in any case.
            player_id: Only games with this player id. Needs a key.
            metadata: Only games with each `name:value`. Needs a key.
            created_after: Only games created later.
            created_before: Only games created earlier.
            finished_after: Only games finished later.
            updated_after: Only games changed later.
            finished_before: Only games finished earlier.
            played_after: Only games played then or later.
            played_before: Only games played earlier.
            rolls_per_player: Only games with this many rolls each.
            limit: The most games on one page.
            cursor: `next_cursor` from the page before.
        """
        call = Call(
            "GET",
            "/v1/games",
            query={
                "group": group,
                "status": status,
                "variant": variant,
                "player": player,
                "player_id": player_id,
                "metadata": metadata,
                "created_after": created_after,
                "created_before": created_before,
                "finished_after": finished_after,
                "updated_after": updated_after,
                "finished_before": finished_before,
                "played_after": played_after,
                "played_before": played_before,
                "rolls_per_player": rolls_per_player,
                "limit": limit,
                "cursor": cursor,
            },
            key=key,
        )
        return self._sender.page(call, models.GameList)

    def roll(
        self,
        id: str,
        *,
        expected_version: int | None = None,
        value: int | None = None,
        guess: inputs.Guess | Unlisted | None = None,
        seat: int | None = None,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.RollResult:
        """Log a roll of a real die or, without `value`, have the server roll.

        Any of the game's keys will do, but a seat key only on its own turn or for the
        shared opening roll. Computer seats that are next play at once.

        Args:
            expected_version: Write only if the game is still at this version; else
                `version_conflict`.
            value: What the die showed. Absent, the server rolls.
            guess: Needed when `next.needs_guess` is true.
            seat: Roll only if this is `next.seat`.
        """
        call = Call(
            "POST",
            f"/v1/games/{path_part(id)}/rolls",
            fields={
                "expected_version": expected_version,
                "value": value,
                "guess": guess,
                "seat": seat,
            },
            key=key,
            idempotency_key=key_for_write(idempotency_key),
        )
        return self._sender.model(call, models.RollResult)

    def rewrite(
        self,
        id: str,
        *,
        rolls: Sequence[int | inputs.Roll | Thrown],
        expected_version: int,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """Replace the whole list of rolls, such as to add a skipped roll or remove a doubled
        one.

        Needs `expected_version`, and the host key or the key of the game's group or app. To
        preview the result, send the game's settings with the new list to `POST /v1/score`.

        Args:
            rolls: Every throw in order, as in a Play.
            expected_version: Write only if the game is still at this version; else
                `version_conflict`.
        """
        call = Call(
            "PUT",
            f"/v1/games/{path_part(id)}/rolls",
            fields={"rolls": rolls, "expected_version": expected_version},
            key=key,
            idempotency_key=key_for_write(idempotency_key),
        )
        return self._sender.model(call, models.Game)

    def update(
        self,
        id: str,
        *,
        expected_version: int | None = None,
        players: Sequence[str] | None = None,
        targets: Sequence[int] | None = None,
        metadata: Mapping[str, str] | None = None,
        player_ids: Sequence[str | None] | None = None,
        computer_seats: Sequence[int] | None = None,
        whole_series: bool | None = None,
        erase_old: bool | None = None,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """Replace the game's names, player ids, targets, metadata or computer seats.

        Fields that are left out stay as they are. Needs the host key, or the key of the
        game's group or app.

        Args:
            expected_version: Write only if the game is still at this version; else
                `version_conflict`.
            players: New names, as many as before. If they reorder the players, the people move
                with their wins and keys, and the rolls stay with the seat. A seat that keeps its id
                keeps its person.
            targets: New targets. The game is scored again.
            metadata: The caller's own strings by name. Only a host, its group or its app reads
                them. The name `onedie.hidden` is refused.
            player_ids: The caller's own id, or null, for each seat. They are as private as
                metadata.
            computer_seats: The seats that the server plays. At least one must be left to a
                person.
            whole_series: Also make this game's changes to names, ids and metadata entries in
                every game of the series. It corrects each person wherever they sit, and moves
                nobody. The default is `false`.
            erase_old: Also overwrite in the history, for good, the earlier values of what
                changes, and of each field that is sent again unchanged. The default is `false`.
        """
        call = Call(
            "PATCH",
            f"/v1/games/{path_part(id)}",
            fields={
                "expected_version": expected_version,
                "players": players,
                "targets": targets,
                "metadata": metadata,
                "player_ids": player_ids,
                "computer_seats": computer_seats,
                "whole_series": whole_series,
                "erase_old": erase_old,
            },
            key=key,
            idempotency_key=key_for_write(idempotency_key),
        )
        return self._sender.model(call, models.Game)

    def delete(self, id: str, *, key: str | None = None) -> None:
        """Delete the game and its history for good. Needs the host key, or the group's or
        app's key.

        If a series has the games A, B and C, and B is deleted, C becomes the rematch of A.
        If the last game is deleted, the one before it can have a new rematch.
        """
        call = Call("DELETE", f"/v1/games/{path_part(id)}", key=key)
        self._sender.nothing(call)

    def get(self, id: str, *, key: str | None = None) -> models.Game:
        """Get the game as it is now.

        `metadata` and `player_ids` are filled in only for a host's, a group's or an app's
        key.
        """
        call = Call("GET", f"/v1/games/{path_part(id)}", key=key)
        return self._sender.model(call, models.Game)

    def rematch(
        self,
        id: str,
        *,
        variant: inputs.Variant | Unlisted | None = None,
        targets: Sequence[int] | None = None,
        house_rules: inputs.HouseRulesInput | models.HouseRules | None = None,
        players: Sequence[str] | None = None,
        player_ids: Sequence[str | None] | None = None,
        computer_seats: Sequence[int] | None = None,
        dice: inputs.Dice | Unlisted | None = None,
        played_at: datetime | None = None,
        key: str | None = None,
    ) -> models.Game:
        """Start the next game of the series, which has the same keys.

        By default, the first turn passes to the next player, provided that this game had a
        turn. A finished or ended game has only one rematch, so whoever asks later gets that
        same game.

        Any of the game's keys will do, but a seat key cannot change `players`,
        `computer_seats` or `dice`, or give `player_ids` or `played_at`.

        Args:
            variant: Absent, the same variant again.
            targets: Needed when changing to `target_sum`.
            house_rules: Those that are to change.
            players: Who plays, in seat order. Those who stay keep their id, target and computer
                seat, unless the request gives others. Needs the host key, as the next three do.
            player_ids: The caller's own id, or null, for each seat. They are as private as
                metadata.
            computer_seats: The seats that the server plays. At least one must be left to a
                person.
            dice: Absent, the same kind of die again.
            played_at: When it was played, as for a sheet from paper. Absent, when it first
                finishes.
        """
        call = Call(
            "POST",
            f"/v1/games/{path_part(id)}/rematch",
            fields={
                "variant": variant,
                "targets": targets,
                "house_rules": house_rules,
                "players": players,
                "player_ids": player_ids,
                "computer_seats": computer_seats,
                "dice": dice,
                "played_at": played_at,
            },
            key=key,
        )
        return self._sender.model(call, models.Game)

    def add_player(
        self,
        id: str,
        *,
        expected_version: int | None = None,
        name: str,
        player_id: str | None = None,
        target: int | None = None,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """Add a player in the next seat, before the first turn is taken.

        Needs the host key, or the key of the game's group or app. A game has at most four
        players. To get the new player's seat key, read the game's keys again with the host
        key.

        Args:
            expected_version: Write only if the game is still at this version; else
                `version_conflict`.
            name: Different from the other players' names.
            player_id: The caller's own id for this player.
            target: For `target_sum` and no other.
        """
        call = Call(
            "POST",
            f"/v1/games/{path_part(id)}/players",
            fields={
                "expected_version": expected_version,
                "name": name,
                "player_id": player_id,
                "target": target,
            },
            key=key,
            idempotency_key=key_for_write(idempotency_key),
        )
        return self._sender.model(call, models.Game)

    def end(
        self,
        id: str,
        *,
        expected_version: int | None = None,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """End an unfinished game early.

        It then has no winners and is in no statistics, but can have a rematch. Until it has
        one, an undo reopens it.

        A host can end any game. A seat key can end only a rematch that has no rolls.

        Args:
            expected_version: Write only if the game is still at this version; else
                `version_conflict`.
        """
        call = Call(
            "POST",
            f"/v1/games/{path_part(id)}/end",
            fields={"expected_version": expected_version},
            key=key,
            idempotency_key=key_for_write(idempotency_key),
        )
        return self._sender.model(call, models.Game)

    def keys(self, id: str, *, key: str | None = None) -> models.SeatKeys:
        """Get the keys and links of this game's people. Needs the host key itself, not an app
        key.

        A seat key belongs to a person, so call this again after the people have changed.
        """
        call = Call("GET", f"/v1/games/{path_part(id)}/keys", key=key)
        return self._sender.model(call, models.SeatKeys)

    def issue_keys(
        self,
        id: str,
        *,
        expected_version: int | None = None,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.IssuedKeys:
        """Get another host key, with its seat keys and links, for use throughout the series.

        Needs the host key or the app key. A series can have up to 20 such sets of keys.

        A request with the same Idempotency-Key returns the same keys again. So that header
        must be a secret: random, and at least 20 characters long.

        Args:
            expected_version: Write only if the game is still at this version; else
                `version_conflict`.
        """
        call = Call(
            "POST",
            f"/v1/games/{path_part(id)}/keys",
            fields={"expected_version": expected_version},
            key=key,
            idempotency_key=key_for_write(idempotency_key),
        )
        return self._sender.model(call, models.IssuedKeys)

    def revoke_keys(
        self, id: str, *, key: str | None = None, idempotency_key: str | None = None
    ) -> None:
        """Revoke every set of keys to the series, except the set that this host key belongs
        to.

        With the app key, it revokes every set.
        """
        call = Call(
            "DELETE",
            f"/v1/games/{path_part(id)}/keys",
            key=key,
            idempotency_key=key_for_write(idempotency_key),
        )
        self._sender.nothing(call)

    def seat(self, id: str, *, key: str | None = None) -> models.OwnSeat:
        """Tell which seat this key has in the game, and whether it is a host's.

        A seat key follows its person, so ask again in a rematch, and after the players have
        changed.
        """
        call = Call("GET", f"/v1/games/{path_part(id)}/seat", key=key)
        return self._sender.model(call, models.OwnSeat)

    def guess(
        self,
        id: str,
        *,
        expected_version: int | None = None,
        guess: inputs.Guess | Unlisted | None,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """Announce the guess for the next roll. Until the die is thrown, another call replaces
        it.

        Any of the game's keys will do, but a seat key only on its own turn.

        Args:
            expected_version: Write only if the game is still at this version; else
                `version_conflict`.
            guess: Higher or lower than `next.previous`.
        """
        call = Call(
            "POST",
            f"/v1/games/{path_part(id)}/guess",
            fields={"expected_version": expected_version, "guess": guess},
            key=key,
            idempotency_key=key_for_write(idempotency_key),
        )
        return self._sender.model(call, models.Game)

    def undo(
        self,
        id: str,
        *,
        expected_version: int | None = None,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """Reopen a game that was ended early, or else take back an announced guess or the last
        roll.

        Undoing a person's roll also removes the computer's rolls after it. If only the
        server rolls, rolls and guesses cannot be undone.

        A seat key can undo only that seat's actions. In a finished game, it must do so
        within two minutes of the finish, and before there is a rematch.

        Args:
            expected_version: Write only if the game is still at this version; else
                `version_conflict`.
        """
        call = Call(
            "POST",
            f"/v1/games/{path_part(id)}/undo",
            fields={"expected_version": expected_version},
            key=key,
            idempotency_key=key_for_write(idempotency_key),
        )
        return self._sender.model(call, models.Game)

    def correct(
        self,
        id: str,
        index: int,
        *,
        expected_version: int | None = None,
        value: int | None = None,
        guess: inputs.Guess | Unlisted | None = None,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """Change one roll, and score the game again.

        A host can correct anyone's rolls. A seat key can correct only its own, and only
        until the game is finished. A finished game in a closed group needs the group's or
        the app's key.

        A correction is refused if it would move later rolls to other turns, as when it
        makes a roll repeat its neighbour in a guessing game. It is also refused in a game
        that was ended early, or where only the server rolls.

        Args:
            expected_version: Write only if the game is still at this version; else
                `version_conflict`.
            value: The right value.
            guess: The right guess, also for its turn's ties.
        """
        call = Call(
            "PATCH",
            f"/v1/games/{path_part(id)}/rolls/{path_part(index)}",
            fields={"expected_version": expected_version, "value": value, "guess": guess},
            key=key,
            idempotency_key=key_for_write(idempotency_key),
        )
        return self._sender.model(call, models.Game)

    def score(self, id: str, *, key: str | None = None) -> models.Sheet:
        """Get only the game's score sheet, in the same shape as `POST /v1/score` gives."""
        call = Call("GET", f"/v1/games/{path_part(id)}/score", key=key)
        return self._sender.model(call, models.Sheet)

    def series(self, id: str, *, key: str | None = None) -> models.Series:
        """Count the wins of this game's players over its whole series of rematches.

        Wins follow a person from seat to seat. If the computer took over a person's seat
        and won, that does not count for the person. A seat that the computer has played in
        every game does get its wins.
        """
        call = Call("GET", f"/v1/games/{path_part(id)}/series", key=key)
        return self._sender.model(call, models.Series)

    def odds(self, id: str, *, key: str | None = None) -> models.Odds:
        """Tell the best guess, the likely final scores and each player's chance of winning."""
        call = Call("GET", f"/v1/games/{path_part(id)}/odds", key=key)
        return self._sender.model(call, models.Odds)

    def history(
        self,
        id: str,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        key: str | None = None,
    ) -> Page[models.HistoryEntry]:
        """List every write to the game, oldest first: when, by whom, and what it changed.

        Names, ids and metadata are given only to a host's, a group's or an app's key.

        Args:
            limit: The most writes on one page.
            cursor: `next_cursor` from the page before.
        """
        call = Call(
            "GET",
            f"/v1/games/{path_part(id)}/history",
            query={"limit": limit, "cursor": cursor},
            key=key,
        )
        return self._sender.page(call, models.History)

    def watch(self, id: str, *, key: str | None = None) -> Generator[models.Game, None, None]:
        """Follow the game as server-sent events. The stream stays open when the game finishes.

        A `game` event is sent at once and after each change, with the version as its id and
        the Game as its data. A slow reader may skip versions, but always gets the newest. A
        `ping` event comes every 15 seconds. If the game is deleted, a `deleted` event ends
        the stream.
        """
        call = Call("GET", f"/v1/games/{path_part(id)}/events", key=key)
        return self._sender.watch(call, models.Game)

    def export_json(self, id: str, *, key: str | None = None) -> models.WrittenPlay:
        """Get the game as a Play, which can be scored or stored again."""
        call = Call("GET", f"/v1/games/{path_part(id)}/export.json", key=key)
        return self._sender.model(call, models.WrittenPlay)

    def export_csv(self, id: str, *, key: str | None = None) -> File:
        """Get the sheet for a spreadsheet, as UTF-8 with a byte-order mark.

        Cells are separated by commas in English and by semicolons in Norwegian, as Excel
        expects.
        """
        call = Call("GET", f"/v1/games/{path_part(id)}/export.csv", key=key)
        return self._sender.file(call, "text/csv")


class Rolls:
    def __init__(self, sender: Sender) -> None:
        self._sender = sender

    def parse(
        self, content: bytes | str, *, column: str | None = None, by_player: bool | None = None
    ) -> models.ParsedRolls:
        """Read the rolls in a text, CSV, log, JSON or .xlsx file. The Content-Type is ignored.

        If the file is ambiguous or has an impossible roll, the request fails with the line
        and the cause. If the file says who threw, the reply has the `players`, ready to be
        sent with the `rolls`. If it is onedie's export of one game, with its settings
        intact, the reply also has the whole `play`.

        Args:
            column: The column that holds the rolls: its heading, or its number from 1.
            by_player: True if each column, or each labelled line, holds one player's rolls.
                They are then dealt out in turn, in the order in which the players stand in the
                file.
        """
        call = Call(
            "POST",
            "/v1/rolls/parse",
            query={"column": column, "by_player": by_player},
            content=content,
        )
        return self._sender.model(call, models.ParsedRolls)


class Variants:
    def __init__(self, sender: Sender) -> None:
        self._sender = sender

    def list(self) -> Page[models.Variant]:
        """List the rule sets by number, each with its rules and an example."""
        call = Call("GET", "/v1/variants")
        return self._sender.page(call, models.VariantList)

    def get(self, variant: str) -> models.Variant:
        """Get one rule set, with its rules and an example."""
        call = Call("GET", f"/v1/variants/{path_part(variant)}")
        return self._sender.model(call, models.Variant)


class Groups:
    def __init__(self, sender: Sender) -> None:
        self._sender = sender

    def create(
        self,
        *,
        variant: inputs.Variant | Unlisted | None = None,
        house_rules: inputs.HouseRulesInput | models.HouseRules | None = None,
        dice: inputs.Dice | Unlisted | None = None,
        name: str,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.CreatedGroup:
        """Store a new group, and get its key and links.

        Keep the group's key, since the server stores only its hash. With an app key, the
        group takes only that app's games.

        A request with the same Idempotency-Key returns the same group with its key. So that
        header must be a secret: random, and at least 20 characters long.

        Args:
            variant: What its start page offers first.
            house_rules: Offered with the variant.
            dice: Offered with the variant.
            name: Shown on its board.
        """
        call = Call(
            "POST",
            "/v1/groups",
            fields={"variant": variant, "house_rules": house_rules, "dice": dice, "name": name},
            key=key,
            idempotency_key=key_for_write(idempotency_key),
        )
        return self._sender.model(call, models.CreatedGroup)

    def get(self, id: str) -> models.Group:
        """Get the group's name and settings."""
        call = Call("GET", f"/v1/groups/{path_part(id)}")
        return self._sender.model(call, models.Group)

    def update(
        self,
        id: str,
        *,
        variant: inputs.Variant | Unlisted | None = None,
        house_rules: inputs.HouseRulesInput | models.HouseRules | None = None,
        dice: inputs.Dice | Unlisted | None = None,
        name: str | None = None,
        open: bool | None = None,
        key: str | None = None,
    ) -> models.Group:
        """Rename the group, change its settings, or close it.

        Needs the group's key, or the key of the app that created it.

        Args:
            variant: What its start page offers first.
            house_rules: Offered with the variant.
            dice: Offered with the variant.
            name: Shown on its board.
            open: False closes the group, which then refuses new games. For one hour, host and
                seat keys can play out a game that is in progress. Apart from that, they can no
                longer change or delete a game.
        """
        call = Call(
            "PATCH",
            f"/v1/groups/{path_part(id)}",
            fields={
                "variant": variant,
                "house_rules": house_rules,
                "dice": dice,
                "name": name,
                "open": open,
            },
            key=key,
        )
        return self._sender.model(call, models.Group)

    def delete(self, id: str, *, key: str | None = None) -> None:
        """Delete the group, but not its games.

        Needs the group's key, or the key of the app that created it.
        """
        call = Call("DELETE", f"/v1/groups/{path_part(id)}", key=key)
        self._sender.nothing(call)

    def replace_key(
        self, id: str, *, key: str | None = None, idempotency_key: str | None = None
    ) -> models.CreatedGroup:
        """Get a new key and links for the group, and revoke the old key.

        Needs the group's current key, or the key of the app that owns the group.

        An exact retry, with the same Idempotency-Key, returns the same new key although the
        old one is revoked by then. So that header must be a secret: random, and at least 20
        characters long.
        """
        call = Call(
            "POST",
            f"/v1/groups/{path_part(id)}/key",
            key=key,
            idempotency_key=key_for_write(idempotency_key),
        )
        return self._sender.model(call, models.CreatedGroup)


class Players:
    def __init__(self, sender: Sender) -> None:
        self._sender = sender

    def rename(
        self,
        *,
        player: str | None = None,
        player_id: str | None = None,
        group: str | None = None,
        name: str,
        erase_old: bool | None = None,
        key: str | None = None,
    ) -> models.RenamedPlayer:
        """Give a person another name in a group's or an app's games. Needs the group's or
        app's key.

        In each series, this covers every game that the person played in, under whatever
        name.

        With `player`, a game where another seat already has the new name is skipped. If
        someone with no id has that name in other games of the series, and the two have
        never played together, they become one person.

        With `player_id`, nothing is skipped or merged. Where another seat has the new name,
        the person gets a numbered name like "Emma 2".

        After a 503 or no answer, repeat the call, and it does the rest.

        Args:
            player: A name, in the seats that have no id.
            player_id: The caller's own id for the person.
            group: This group's games. Absent, the app key's.
            name: The new name. Another person's name merges the two.
            erase_old: Also overwrite their earlier names in the histories, for good. The
                default is `false`.
        """
        call = Call(
            "POST",
            "/v1/players/rename",
            fields={
                "player": player,
                "player_id": player_id,
                "group": group,
                "name": name,
                "erase_old": erase_old,
            },
            key=key,
        )
        return self._sender.model(call, models.RenamedPlayer)

    def forget(
        self,
        *,
        player: str | None = None,
        player_id: str | None = None,
        group: str | None = None,
        key: str | None = None,
    ) -> models.ForgottenPlayer:
        """Erase a person's name and id from a group's or an app's games, for good.

        Needs the group's key or the app key. In each series, this covers every game that
        the person played in, under whatever name, and those games' histories.

        Their seats get a placeholder name and are left out of the statistics, and their
        seat keys are revoked. The other players' results stay. Metadata is not changed, so
        remove any personal data from it yourself. After a 503 or no answer, repeat the
        call.

        Args:
            player: A name, in the seats that have no id.
            player_id: The caller's own id for the person.
            group: This group's games. Absent, the app key's.
        """
        call = Call(
            "POST",
            "/v1/players/forget",
            fields={"player": player, "player_id": player_id, "group": group},
            key=key,
        )
        return self._sender.model(call, models.ForgottenPlayer)


class Summaries:
    def __init__(self, sender: Sender) -> None:
        self._sender = sender

    def list(
        self,
        *,
        group: str | None = None,
        status: inputs.Status | Unlisted | None = None,
        variant: inputs.Variant | Unlisted | None = None,
        player: str | None = None,
        player_id: str | None = None,
        metadata: Mapping[str, str] | Sequence[str] | None = None,
        created_after: datetime | None = None,
        created_before: datetime | None = None,
        finished_after: datetime | None = None,
        updated_after: datetime | None = None,
        finished_before: datetime | None = None,
        played_after: datetime | None = None,
        played_before: datetime | None = None,
        rolls_per_player: int | None = None,
        limit: int | None = None,
        cursor: str | None = None,
        key: str | None = None,
    ) -> Page[models.Summary]:
        """List games without their rolls, newest first. Needs `group` or the app key.

        Args:
            group: This group's games. Absent, the app key's.
            status: Only games with this status.
            variant: Only games of this variant.
            player: Only games with this name, in any case.
            player_id: Only games with this player id. Needs a key.
            metadata: Only games with each `name:value`. Needs a key.
            created_after: Only games created later.
            created_before: Only games created earlier.
            finished_after: Only games finished later.
            updated_after: Only games changed later.
            finished_before: Only games finished earlier.
            played_after: Only games played then or later.
            played_before: Only games played earlier.
            rolls_per_player: Only games with this many rolls each.
            limit: The most games on one page.
            cursor: `next_cursor` from the page before.
        """
        call = Call(
            "GET",
            "/v1/summaries",
            query={
                "group": group,
                "status": status,
                "variant": variant,
                "player": player,
                "player_id": player_id,
                "metadata": metadata,
                "created_after": created_after,
                "created_before": created_before,
                "finished_after": finished_after,
                "updated_after": updated_after,
                "finished_before": finished_before,
                "played_after": played_after,
                "played_before": played_before,
                "rolls_per_player": rolls_per_player,
                "limit": limit,
                "cursor": cursor,
            },
            key=key,
        )
        return self._sender.page(call, models.SummaryList)

    def watch(
        self,
        *,
        group: str | None = None,
        status: inputs.Status | Unlisted | None = None,
        variant: inputs.Variant | Unlisted | None = None,
        player: str | None = None,
        player_id: str | None = None,
        metadata: Mapping[str, str] | Sequence[str] | None = None,
        created_after: datetime | None = None,
        created_before: datetime | None = None,
        finished_after: datetime | None = None,
        updated_after: datetime | None = None,
        finished_before: datetime | None = None,
        played_after: datetime | None = None,
        played_before: datetime | None = None,
        rolls_per_player: int | None = None,
        key: str | None = None,
    ) -> Generator[models.Summary, None, None]:
        """Follow many games, and yield each selected game that is created or changed.

        It needs `group` or the app key, and starts now or at `updated_after`. Several quick
        changes may come as one item, but no game is missed. To keep a copy of the games,
        use `changes`.

        Args:
            group: This group's games. Absent, the app key's.
            status: Only games with this status.
            variant: Only games of this variant.
            player: Only games with this name, in any case.
            player_id: Only games with this player id. Needs a key.
            metadata: Only games with each `name:value`. Needs a key.
            created_after: Only games created later.
            created_before: Only games created earlier.
            finished_after: Only games finished later.
            updated_after: Only games changed later.
            finished_before: Only games finished earlier.
            played_after: Only games played then or later.
            played_before: Only games played earlier.
            rolls_per_player: Only games with this many rolls each.
        """
        call = Call(
            "GET",
            "/v1/events",
            query={
                "group": group,
                "status": status,
                "variant": variant,
                "player": player,
                "player_id": player_id,
                "metadata": metadata,
                "created_after": created_after,
                "created_before": created_before,
                "finished_after": finished_after,
                "updated_after": updated_after,
                "finished_before": finished_before,
                "played_after": played_after,
                "played_before": played_before,
                "rolls_per_player": rolls_per_player,
            },
            key=key,
        )
        return self._sender.watch(call, models.Summary)

    def changes(
        self,
        *,
        group: str | None = None,
        status: inputs.Status | Unlisted | None = None,
        variant: inputs.Variant | Unlisted | None = None,
        player: str | None = None,
        player_id: str | None = None,
        metadata: Mapping[str, str] | Sequence[str] | None = None,
        created_after: datetime | None = None,
        created_before: datetime | None = None,
        finished_after: datetime | None = None,
        updated_after: datetime | None = None,
        finished_before: datetime | None = None,
        played_after: datetime | None = None,
        played_before: datetime | None = None,
        rolls_per_player: int | None = None,
        follow: bool = True,
        cursor: str | None = None,
        key: str | None = None,
    ) -> Generator[ChangeEvent[models.Summary], None, None]:
        """Yield all that it takes to keep a copy of the games that `list` would give.

        It needs `group` or the app key, and starts after `cursor`, at `updated_after`, or
        else now. Each item has a `kind`, and the `cursor` from which a later call can go
        on. Without a cursor, your copy must start empty, since a game that stops matching
        is removed only if this call has yielded it.

        "summary" comes with an `id` and a `summary` to put in the copy. "removed" comes
        with the `id` of a game to drop, because it is deleted or no longer matches the
        filters. Your copy may not have that game. "reset" means that the copy must be
        replaced by a new list. "caught_up" is the last item if `follow` is False.

        Args:
            group: This group's games. Absent, the app key's.
            status: Only games with this status.
            variant: Only games of this variant.
            player: Only games with this name, in any case.
            player_id: Only games with this player id. Needs a key.
            metadata: Only games with each `name:value`. Needs a key.
            created_after: Only games created later.
            created_before: Only games created earlier.
            finished_after: Only games finished later.
            updated_after: Only games changed later.
            finished_before: Only games finished earlier.
            played_after: Only games played then or later.
            played_before: Only games played earlier.
            rolls_per_player: Only games with this many rolls each.
            follow: If False, yield the changes so far and then stop.
            cursor: The `cursor` of an item from an earlier call with the same filters and key.
        """
        call = Call(
            "GET",
            "/v1/events",
            query={
                "group": group,
                "status": status,
                "variant": variant,
                "player": player,
                "player_id": player_id,
                "metadata": metadata,
                "created_after": created_after,
                "created_before": created_before,
                "finished_after": finished_after,
                "updated_after": updated_after,
                "finished_before": finished_before,
                "played_after": played_after,
                "played_before": played_before,
                "rolls_per_player": rolls_per_player,
                "follow": follow,
                "unselected": True,
            },
            key=key,
            cursor=cursor,
        )
        return self._sender.changes(call, models.Summary)


class GameHandle:
    """One game and a key to it. Get one from the client's `game`."""

    def __init__(self, games: Games, id: str) -> None:
        self._games = games
        self.id = id

    def __repr__(self) -> str:
        return f"GameHandle({self.id!r})"

    def roll(
        self,
        *,
        expected_version: int | None = None,
        value: int | None = None,
        guess: inputs.Guess | Unlisted | None = None,
        seat: int | None = None,
        idempotency_key: str | None = None,
    ) -> models.RollResult:
        """As `games.roll`, for this game."""
        return self._games.roll(
            self.id,
            expected_version=expected_version,
            value=value,
            guess=guess,
            seat=seat,
            idempotency_key=idempotency_key,
        )

    def rewrite(
        self,
        *,
        rolls: Sequence[int | inputs.Roll | Thrown],
        expected_version: int,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """As `games.rewrite`, for this game."""
        return self._games.rewrite(
            self.id, rolls=rolls, expected_version=expected_version, idempotency_key=idempotency_key
        )

    def update(
        self,
        *,
        expected_version: int | None = None,
        players: Sequence[str] | None = None,
        targets: Sequence[int] | None = None,
        metadata: Mapping[str, str] | None = None,
        player_ids: Sequence[str | None] | None = None,
        computer_seats: Sequence[int] | None = None,
        whole_series: bool | None = None,
        erase_old: bool | None = None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """As `games.update`, for this game."""
        return self._games.update(
            self.id,
            expected_version=expected_version,
            players=players,
            targets=targets,
            metadata=metadata,
            player_ids=player_ids,
            computer_seats=computer_seats,
            whole_series=whole_series,
            erase_old=erase_old,
            idempotency_key=idempotency_key,
        )

    def delete(self) -> None:
        """As `games.delete`, for this game."""
        return self._games.delete(self.id)

    def get(self) -> models.Game:
        """As `games.get`, for this game."""
        return self._games.get(self.id)

    def rematch(
        self,
        *,
        variant: inputs.Variant | Unlisted | None = None,
        targets: Sequence[int] | None = None,
        house_rules: inputs.HouseRulesInput | models.HouseRules | None = None,
        players: Sequence[str] | None = None,
        player_ids: Sequence[str | None] | None = None,
        computer_seats: Sequence[int] | None = None,
        dice: inputs.Dice | Unlisted | None = None,
        played_at: datetime | None = None,
    ) -> models.Game:
        """As `games.rematch`, for this game."""
        return self._games.rematch(
            self.id,
            variant=variant,
            targets=targets,
            house_rules=house_rules,
            players=players,
            player_ids=player_ids,
            computer_seats=computer_seats,
            dice=dice,
            played_at=played_at,
        )

    def add_player(
        self,
        *,
        expected_version: int | None = None,
        name: str,
        player_id: str | None = None,
        target: int | None = None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """As `games.add_player`, for this game."""
        return self._games.add_player(
            self.id,
            expected_version=expected_version,
            name=name,
            player_id=player_id,
            target=target,
            idempotency_key=idempotency_key,
        )

    def end(
        self, *, expected_version: int | None = None, idempotency_key: str | None = None
    ) -> models.Game:
        """As `games.end`, for this game."""
        return self._games.end(
            self.id, expected_version=expected_version, idempotency_key=idempotency_key
        )

    def keys(self) -> models.SeatKeys:
        """As `games.keys`, for this game."""
        return self._games.keys(self.id)

    def issue_keys(
        self, *, expected_version: int | None = None, idempotency_key: str | None = None
    ) -> models.IssuedKeys:
        """As `games.issue_keys`, for this game."""
        return self._games.issue_keys(
            self.id, expected_version=expected_version, idempotency_key=idempotency_key
        )

    def revoke_keys(self, *, idempotency_key: str | None = None) -> None:
        """As `games.revoke_keys`, for this game."""
        return self._games.revoke_keys(self.id, idempotency_key=idempotency_key)

    def seat(self) -> models.OwnSeat:
        """As `games.seat`, for this game."""
        return self._games.seat(self.id)

    def guess(
        self,
        *,
        expected_version: int | None = None,
        guess: inputs.Guess | Unlisted | None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """As `games.guess`, for this game."""
        return self._games.guess(
            self.id, expected_version=expected_version, guess=guess, idempotency_key=idempotency_key
        )

    def undo(
        self, *, expected_version: int | None = None, idempotency_key: str | None = None
    ) -> models.Game:
        """As `games.undo`, for this game."""
        return self._games.undo(
            self.id, expected_version=expected_version, idempotency_key=idempotency_key
        )

    def correct(
        self,
        index: int,
        *,
        expected_version: int | None = None,
        value: int | None = None,
        guess: inputs.Guess | Unlisted | None = None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """As `games.correct`, for this game."""
        return self._games.correct(
            self.id,
            index,
            expected_version=expected_version,
            value=value,
            guess=guess,
            idempotency_key=idempotency_key,
        )

    def score(self) -> models.Sheet:
        """As `games.score`, for this game."""
        return self._games.score(self.id)

    def series(self) -> models.Series:
        """As `games.series`, for this game."""
        return self._games.series(self.id)

    def odds(self) -> models.Odds:
        """As `games.odds`, for this game."""
        return self._games.odds(self.id)

    def history(
        self, *, limit: int | None = None, cursor: str | None = None
    ) -> Page[models.HistoryEntry]:
        """As `games.history`, for this game."""
        return self._games.history(self.id, limit=limit, cursor=cursor)

    def watch(self) -> Generator[models.Game, None, None]:
        """As `games.watch`, for this game."""
        return self._games.watch(self.id)

    def export_json(self) -> models.WrittenPlay:
        """As `games.export_json`, for this game."""
        return self._games.export_json(self.id)

    def export_csv(self) -> File:
        """As `games.export_csv`, for this game."""
        return self._games.export_csv(self.id)


class Methods:
    def __init__(self, sender: Sender) -> None:
        self._use(sender)

    def _use(self, sender: Sender) -> None:
        self._sender = sender
        self.games = Games(sender)
        self.rolls = Rolls(sender)
        self.variants = Variants(sender)
        self.groups = Groups(sender)
        self.players = Players(sender)
        self.summaries = Summaries(sender)

    def game(self, id: str, *, key: str | None = None) -> GameHandle:
        """The methods of `games`, bound to this game and this key. It sends nothing itself."""
        path_part(id)
        return GameHandle(Games(self._sender.with_key(key)), id)

    def score(
        self,
        *,
        variant: inputs.Variant | Unlisted,
        players: Sequence[str] | None = None,
        targets: Sequence[int] | None = None,
        house_rules: inputs.HouseRulesInput | models.HouseRules | None = None,
        rolls: Sequence[int | inputs.Roll | Thrown] | None = None,
        standing_guess: inputs.Guess | Unlisted | None = None,
    ) -> models.Sheet:
        """Score the rolls of a whole game, or of its beginning. Nothing is stored.

        Args:
            variant: Which of the games is played.
            players: One to four different names, in seat order. The default is `["Player 1"]`.
            targets: One for each player, all different. For `target_sum` and no other.
            house_rules: Departures from the usual rules.
            rolls: Every throw in order, the opening roll and ties included.
            standing_guess: A guess announced for the throw to come.
        """
        call = Call(
            "POST",
            "/v1/score",
            fields={
                "variant": variant,
                "players": players,
                "targets": targets,
                "house_rules": house_rules,
                "rolls": rolls,
                "standing_guess": standing_guess,
            },
        )
        return self._sender.model(call, models.Sheet)

    def scores(
        self,
        *,
        plays: Sequence[inputs.Play | models.WrittenPlay],
        include_rolls: bool | None = None,
    ) -> models.ScoredPlays:
        """Score up to 1,000 games, in up to 2 MiB. Nothing is stored.

        Each item has a `sheet` or a `problem`, so one bad Play does not fail the rest.

        Args:
            plays: The games.
            include_rolls: False leaves each sheet's `rolls` empty. The default is `true`.
        """
        call = Call("POST", "/v1/scores", fields={"plays": plays, "include_rolls": include_rolls})
        return self._sender.model(call, models.ScoredPlays)

    def odds(
        self,
        *,
        variant: inputs.Variant | Unlisted,
        players: Sequence[str] | None = None,
        targets: Sequence[int] | None = None,
        house_rules: inputs.HouseRulesInput | models.HouseRules | None = None,
        rolls: Sequence[int | inputs.Roll | Thrown] | None = None,
        standing_guess: inputs.Guess | Unlisted | None = None,
    ) -> models.Odds:
        """Tell the best guess, the likely final scores and each player's chance of winning.

        The same Play always gets the same answer. Nothing is stored.

        Args:
            variant: Which of the games is played.
            players: One to four different names, in seat order. The default is `["Player 1"]`.
            targets: One for each player, all different. For `target_sum` and no other.
            house_rules: Departures from the usual rules.
            rolls: Every throw in order, the opening roll and ties included.
            standing_guess: A guess announced for the throw to come.
        """
        call = Call(
            "POST",
            "/v1/odds",
            fields={
                "variant": variant,
                "players": players,
                "targets": targets,
                "house_rules": house_rules,
                "rolls": rolls,
                "standing_guess": standing_guess,
            },
        )
        return self._sender.model(call, models.Odds)

    def stats(
        self,
        *,
        group: str | None = None,
        status: inputs.Status | Unlisted | None = None,
        variant: inputs.Variant | Unlisted | None = None,
        player: str | None = None,
        player_id: str | None = None,
        metadata: Mapping[str, str] | Sequence[str] | None = None,
        created_after: datetime | None = None,
        created_before: datetime | None = None,
        finished_after: datetime | None = None,
        updated_after: datetime | None = None,
        finished_before: datetime | None = None,
        played_after: datetime | None = None,
        played_before: datetime | None = None,
        rolls_per_player: int | None = None,
        key: str | None = None,
    ) -> models.Stats:
        """Add up finished games by player, by variant and by face. Needs `group` or the app
        key.

        Args:
            group: This group's games. Absent, the app key's.
            status: Only games with this status.
            variant: Only games of this variant.
            player: Only games with this name, in any case.
            player_id: Only games with this player id. Needs a key.
            metadata: Only games with each `name:value`. Needs a key.
            created_after: Only games created later.
            created_before: Only games created earlier.
            finished_after: Only games finished later.
            updated_after: Only games changed later.
            finished_before: Only games finished earlier.
            played_after: Only games played then or later.
            played_before: Only games played earlier.
            rolls_per_player: Only games with this many rolls each.
        """
        call = Call(
            "GET",
            "/v1/stats",
            query={
                "group": group,
                "status": status,
                "variant": variant,
                "player": player,
                "player_id": player_id,
                "metadata": metadata,
                "created_after": created_after,
                "created_before": created_before,
                "finished_after": finished_after,
                "updated_after": updated_after,
                "finished_before": finished_before,
                "played_after": played_after,
                "played_before": played_before,
                "rolls_per_player": rolls_per_player,
            },
            key=key,
        )
        return self._sender.model(call, models.Stats)

    def export_csv(
        self,
        *,
        group: str | None = None,
        status: inputs.Status | Unlisted | None = None,
        variant: inputs.Variant | Unlisted | None = None,
        player: str | None = None,
        player_id: str | None = None,
        metadata: Mapping[str, str] | Sequence[str] | None = None,
        created_after: datetime | None = None,
        created_before: datetime | None = None,
        finished_after: datetime | None = None,
        updated_after: datetime | None = None,
        finished_before: datetime | None = None,
        played_after: datetime | None = None,
        played_before: datetime | None = None,
        rolls_per_player: int | None = None,
        details: bool | None = None,
        key: str | None = None,
    ) -> File:
        """Get one table with a row for each throw, the oldest game first. Needs `group` or the
        app key.

        Cells are separated by commas in English and by semicolons in Norwegian, as Excel
        expects.

        Args:
            group: This group's games. Absent, the app key's.
            status: Only games with this status.
            variant: Only games of this variant.
            player: Only games with this name, in any case.
            player_id: Only games with this player id. Needs a key.
            metadata: Only games with each `name:value`. Needs a key.
            created_after: Only games created later.
            created_before: Only games created earlier.
            finished_after: Only games finished later.
            updated_after: Only games changed later.
            finished_before: Only games finished earlier.
            played_after: Only games played then or later.
            played_before: Only games played earlier.
            rolls_per_player: Only games with this many rolls each.
            details: Add the time of play, the seat, the rolls each, the target and who won.
        """
        call = Call(
            "GET",
            "/v1/export.csv",
            query={
                "group": group,
                "status": status,
                "variant": variant,
                "player": player,
                "player_id": player_id,
                "metadata": metadata,
                "created_after": created_after,
                "created_before": created_before,
                "finished_after": finished_after,
                "updated_after": updated_after,
                "finished_before": finished_before,
                "played_after": played_after,
                "played_before": played_before,
                "rolls_per_player": rolls_per_player,
                "details": details,
            },
            key=key,
        )
        return self._sender.file(call, "text/csv")


class AsyncGames:
    def __init__(self, sender: AsyncSender) -> None:
        self._sender = sender

    async def create(
        self,
        *,
        variant: inputs.Variant | Unlisted,
        players: Sequence[str] | None = None,
        targets: Sequence[int] | None = None,
        house_rules: inputs.HouseRulesInput | models.HouseRules | None = None,
        rolls: Sequence[int | inputs.Roll | Thrown] | None = None,
        standing_guess: inputs.Guess | Unlisted | None = None,
        dice: inputs.Dice | Unlisted | None = None,
        metadata: Mapping[str, str] | None = None,
        player_ids: Sequence[str | None] | None = None,
        computer_seats: Sequence[int] | None = None,
        group: str | None = None,
        played_at: datetime | None = None,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.CreatedGame:
        """Store a new game, and get its keys and links.

        Keep the host key, since the server stores only its hash. With an app key, the game
        belongs to that app.

        For 24 hours, a request with the same Idempotency-Key returns the same game with its
        keys. So that header must be a secret: random, and at least 20 characters long.

        Args:
            variant: Which of the games is played.
            players: One to four different names, in seat order. The default is `["Player 1"]`.
            targets: One for each player, all different. For `target_sum` and no other.
            house_rules: Departures from the usual rules.
            rolls: Every throw in order, the opening roll and ties included.
            standing_guess: A guess announced for the throw to come.
            dice: `physical` takes only logged rolls, and `server` only the server's own, which
                are final. The default is `"either"`.
            metadata: The caller's own strings by name. Only a host, its group or its app reads
                them. The name `onedie.hidden` is refused.
            player_ids: The caller's own id, or null, for each seat. They are as private as
                metadata.
            computer_seats: The seats that the server plays. At least one must be left to a
                person.
            group: The id of a group to put the game in.
            played_at: When it was played, as for a sheet from paper. Absent, when it first
                finishes.
        """
        call = Call(
            "POST",
            "/v1/games",
            fields={
                "variant": variant,
                "players": players,
                "targets": targets,
                "house_rules": house_rules,
                "rolls": rolls,
                "standing_guess": standing_guess,
                "dice": dice,
                "metadata": metadata,
                "player_ids": player_ids,
                "computer_seats": computer_seats,
                "group": group,
                "played_at": played_at,
            },
            key=key,
            idempotency_key=key_for_write(idempotency_key),
        )
        return await self._sender.model(call, models.CreatedGame)

    def list(
        self,
        *,
        group: str | None = None,
        status: inputs.Status | Unlisted | None = None,
        variant: inputs.Variant | Unlisted | None = None,
        player: str | None = None,
        player_id: str | None = None,
        metadata: Mapping[str, str] | Sequence[str] | None = None,
        created_after: datetime | None = None,
        created_before: datetime | None = None,
        finished_after: datetime | None = None,
        updated_after: datetime | None = None,
        finished_before: datetime | None = None,
        played_after: datetime | None = None,
        played_before: datetime | None = None,
        rolls_per_player: int | None = None,
        limit: int | None = None,
        cursor: str | None = None,
        key: str | None = None,
    ) -> PendingPage[models.Game]:
        """List the games of a group or of an app, newest first. Needs `group` or the app key.

        Args:
            group: This group's games. Absent, the app key's.
            status: Only games with this status.
            variant: Only games of this variant.
            player: Only games with this name, in any case.
            player_id: Only games with this player id. Needs a key.
            metadata: Only games with each `name:value`. Needs a key.
            created_after: Only games created later.
            created_before: Only games created earlier.
            finished_after: Only games finished later.
            updated_after: Only games changed later.
            finished_before: Only games finished earlier.
            played_after: Only games played then or later.
            played_before: Only games played earlier.
            rolls_per_player: Only games with this many rolls each.
            limit: The most games on one page.
            cursor: `next_cursor` from the page before.
        """
        call = Call(
            "GET",
            "/v1/games",
            query={
                "group": group,
                "status": status,
                "variant": variant,
                "player": player,
                "player_id": player_id,
                "metadata": metadata,
                "created_after": created_after,
                "created_before": created_before,
                "finished_after": finished_after,
                "updated_after": updated_after,
                "finished_before": finished_before,
                "played_after": played_after,
                "played_before": played_before,
                "rolls_per_player": rolls_per_player,
                "limit": limit,
                "cursor": cursor,
            },
            key=key,
        )
        return self._sender.page(call, models.GameList)

    async def roll(
        self,
        id: str,
        *,
        expected_version: int | None = None,
        value: int | None = None,
        guess: inputs.Guess | Unlisted | None = None,
        seat: int | None = None,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.RollResult:
        """Log a roll of a real die or, without `value`, have the server roll.

        Any of the game's keys will do, but a seat key only on its own turn or for the
        shared opening roll. Computer seats that are next play at once.

        Args:
            expected_version: Write only if the game is still at this version; else
                `version_conflict`.
            value: What the die showed. Absent, the server rolls.
            guess: Needed when `next.needs_guess` is true.
            seat: Roll only if this is `next.seat`.
        """
        call = Call(
            "POST",
            f"/v1/games/{path_part(id)}/rolls",
            fields={
                "expected_version": expected_version,
                "value": value,
                "guess": guess,
                "seat": seat,
            },
            key=key,
            idempotency_key=key_for_write(idempotency_key),
        )
        return await self._sender.model(call, models.RollResult)

    async def rewrite(
        self,
        id: str,
        *,
        rolls: Sequence[int | inputs.Roll | Thrown],
        expected_version: int,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """Replace the whole list of rolls, such as to add a skipped roll or remove a doubled
        one.

        Needs `expected_version`, and the host key or the key of the game's group or app. To
        preview the result, send the game's settings with the new list to `POST /v1/score`.

        Args:
            rolls: Every throw in order, as in a Play.
            expected_version: Write only if the game is still at this version; else
                `version_conflict`.
        """
        call = Call(
            "PUT",
            f"/v1/games/{path_part(id)}/rolls",
            fields={"rolls": rolls, "expected_version": expected_version},
            key=key,
            idempotency_key=key_for_write(idempotency_key),
        )
        return await self._sender.model(call, models.Game)

    async def update(
        self,
        id: str,
        *,
        expected_version: int | None = None,
        players: Sequence[str] | None = None,
        targets: Sequence[int] | None = None,
        metadata: Mapping[str, str] | None = None,
        player_ids: Sequence[str | None] | None = None,
        computer_seats: Sequence[int] | None = None,
        whole_series: bool | None = None,
        erase_old: bool | None = None,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """Replace the game's names, player ids, targets, metadata or computer seats.

        Fields that are left out stay as they are. Needs the host key, or the key of the
        game's group or app.

        Args:
            expected_version: Write only if the game is still at this version; else
                `version_conflict`.
            players: New names, as many as before. If they reorder the players, the people move
                with their wins and keys, and the rolls stay with the seat. A seat that keeps its id
                keeps its person.
            targets: New targets. The game is scored again.
            metadata: The caller's own strings by name. Only a host, its group or its app reads
                them. The name `onedie.hidden` is refused.
            player_ids: The caller's own id, or null, for each seat. They are as private as
                metadata.
            computer_seats: The seats that the server plays. At least one must be left to a
                person.
            whole_series: Also make this game's changes to names, ids and metadata entries in
                every game of the series. It corrects each person wherever they sit, and moves
                nobody. The default is `false`.
            erase_old: Also overwrite in the history, for good, the earlier values of what
                changes, and of each field that is sent again unchanged. The default is `false`.
        """
        call = Call(
            "PATCH",
            f"/v1/games/{path_part(id)}",
            fields={
                "expected_version": expected_version,
                "players": players,
                "targets": targets,
                "metadata": metadata,
                "player_ids": player_ids,
                "computer_seats": computer_seats,
                "whole_series": whole_series,
                "erase_old": erase_old,
            },
            key=key,
            idempotency_key=key_for_write(idempotency_key),
        )
        return await self._sender.model(call, models.Game)

    async def delete(self, id: str, *, key: str | None = None) -> None:
        """Delete the game and its history for good. Needs the host key, or the group's or
        app's key.

        If a series has the games A, B and C, and B is deleted, C becomes the rematch of A.
        If the last game is deleted, the one before it can have a new rematch.
        """
        call = Call("DELETE", f"/v1/games/{path_part(id)}", key=key)
        await self._sender.nothing(call)

    async def get(self, id: str, *, key: str | None = None) -> models.Game:
        """Get the game as it is now.

        `metadata` and `player_ids` are filled in only for a host's, a group's or an app's
        key.
        """
        call = Call("GET", f"/v1/games/{path_part(id)}", key=key)
        return await self._sender.model(call, models.Game)

    async def rematch(
        self,
        id: str,
        *,
        variant: inputs.Variant | Unlisted | None = None,
        targets: Sequence[int] | None = None,
        house_rules: inputs.HouseRulesInput | models.HouseRules | None = None,
        players: Sequence[str] | None = None,
        player_ids: Sequence[str | None] | None = None,
        computer_seats: Sequence[int] | None = None,
        dice: inputs.Dice | Unlisted | None = None,
        played_at: datetime | None = None,
        key: str | None = None,
    ) -> models.Game:
        """Start the next game of the series, which has the same keys.

        By default, the first turn passes to the next player, provided that this game had a
        turn. A finished or ended game has only one rematch, so whoever asks later gets that
        same game.

        Any of the game's keys will do, but a seat key cannot change `players`,
        `computer_seats` or `dice`, or give `player_ids` or `played_at`.

        Args:
            variant: Absent, the same variant again.
            targets: Needed when changing to `target_sum`.
            house_rules: Those that are to change.
            players: Who plays, in seat order. Those who stay keep their id, target and computer
                seat, unless the request gives others. Needs the host key, as the next three do.
            player_ids: The caller's own id, or null, for each seat. They are as private as
                metadata.
            computer_seats: The seats that the server plays. At least one must be left to a
                person.
            dice: Absent, the same kind of die again.
            played_at: When it was played, as for a sheet from paper. Absent, when it first
                finishes.
        """
        call = Call(
            "POST",
            f"/v1/games/{path_part(id)}/rematch",
            fields={
                "variant": variant,
                "targets": targets,
                "house_rules": house_rules,
                "players": players,
                "player_ids": player_ids,
                "computer_seats": computer_seats,
                "dice": dice,
                "played_at": played_at,
            },
            key=key,
        )
        return await self._sender.model(call, models.Game)

    async def add_player(
        self,
        id: str,
        *,
        expected_version: int | None = None,
        name: str,
        player_id: str | None = None,
        target: int | None = None,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """Add a player in the next seat, before the first turn is taken.

        Needs the host key, or the key of the game's group or app. A game has at most four
        players. To get the new player's seat key, read the game's keys again with the host
        key.

        Args:
            expected_version: Write only if the game is still at this version; else
                `version_conflict`.
            name: Different from the other players' names.
            player_id: The caller's own id for this player.
            target: For `target_sum` and no other.
        """
        call = Call(
            "POST",
            f"/v1/games/{path_part(id)}/players",
            fields={
                "expected_version": expected_version,
                "name": name,
                "player_id": player_id,
                "target": target,
            },
            key=key,
            idempotency_key=key_for_write(idempotency_key),
        )
        return await self._sender.model(call, models.Game)

    async def end(
        self,
        id: str,
        *,
        expected_version: int | None = None,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """End an unfinished game early.

        It then has no winners and is in no statistics, but can have a rematch. Until it has
        one, an undo reopens it.

        A host can end any game. A seat key can end only a rematch that has no rolls.

        Args:
            expected_version: Write only if the game is still at this version; else
                `version_conflict`.
        """
        call = Call(
            "POST",
            f"/v1/games/{path_part(id)}/end",
            fields={"expected_version": expected_version},
            key=key,
            idempotency_key=key_for_write(idempotency_key),
        )
        return await self._sender.model(call, models.Game)

    async def keys(self, id: str, *, key: str | None = None) -> models.SeatKeys:
        """Get the keys and links of this game's people. Needs the host key itself, not an app
        key.

        A seat key belongs to a person, so call this again after the people have changed.
        """
        call = Call("GET", f"/v1/games/{path_part(id)}/keys", key=key)
        return await self._sender.model(call, models.SeatKeys)

    async def issue_keys(
        self,
        id: str,
        *,
        expected_version: int | None = None,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.IssuedKeys:
        """Get another host key, with its seat keys and links, for use throughout the series.

        Needs the host key or the app key. A series can have up to 20 such sets of keys.

        A request with the same Idempotency-Key returns the same keys again. So that header
        must be a secret: random, and at least 20 characters long.

        Args:
            expected_version: Write only if the game is still at this version; else
                `version_conflict`.
        """
        call = Call(
            "POST",
            f"/v1/games/{path_part(id)}/keys",
            fields={"expected_version": expected_version},
            key=key,
            idempotency_key=key_for_write(idempotency_key),
        )
        return await self._sender.model(call, models.IssuedKeys)

    async def revoke_keys(
        self, id: str, *, key: str | None = None, idempotency_key: str | None = None
    ) -> None:
        """Revoke every set of keys to the series, except the set that this host key belongs
        to.

        With the app key, it revokes every set.
        """
        call = Call(
            "DELETE",
            f"/v1/games/{path_part(id)}/keys",
            key=key,
            idempotency_key=key_for_write(idempotency_key),
        )
        await self._sender.nothing(call)

    async def seat(self, id: str, *, key: str | None = None) -> models.OwnSeat:
        """Tell which seat this key has in the game, and whether it is a host's.

        A seat key follows its person, so ask again in a rematch, and after the players have
        changed.
        """
        call = Call("GET", f"/v1/games/{path_part(id)}/seat", key=key)
        return await self._sender.model(call, models.OwnSeat)

    async def guess(
        self,
        id: str,
        *,
        expected_version: int | None = None,
        guess: inputs.Guess | Unlisted | None,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """Announce the guess for the next roll. Until the die is thrown, another call replaces
        it.

        Any of the game's keys will do, but a seat key only on its own turn.

        Args:
            expected_version: Write only if the game is still at this version; else
                `version_conflict`.
            guess: Higher or lower than `next.previous`.
        """
        call = Call(
            "POST",
            f"/v1/games/{path_part(id)}/guess",
            fields={"expected_version": expected_version, "guess": guess},
            key=key,
            idempotency_key=key_for_write(idempotency_key),
        )
        return await self._sender.model(call, models.Game)

    async def undo(
        self,
        id: str,
        *,
        expected_version: int | None = None,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """Reopen a game that was ended early, or else take back an announced guess or the last
        roll.

        Undoing a person's roll also removes the computer's rolls after it. If only the
        server rolls, rolls and guesses cannot be undone.

        A seat key can undo only that seat's actions. In a finished game, it must do so
        within two minutes of the finish, and before there is a rematch.

        Args:
            expected_version: Write only if the game is still at this version; else
                `version_conflict`.
        """
        call = Call(
            "POST",
            f"/v1/games/{path_part(id)}/undo",
            fields={"expected_version": expected_version},
            key=key,
            idempotency_key=key_for_write(idempotency_key),
        )
        return await self._sender.model(call, models.Game)

    async def correct(
        self,
        id: str,
        index: int,
        *,
        expected_version: int | None = None,
        value: int | None = None,
        guess: inputs.Guess | Unlisted | None = None,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """Change one roll, and score the game again.

        A host can correct anyone's rolls. A seat key can correct only its own, and only
        until the game is finished. A finished game in a closed group needs the group's or
        the app's key.

        A correction is refused if it would move later rolls to other turns, as when it
        makes a roll repeat its neighbour in a guessing game. It is also refused in a game
        that was ended early, or where only the server rolls.

        Args:
            expected_version: Write only if the game is still at this version; else
                `version_conflict`.
            value: The right value.
            guess: The right guess, also for its turn's ties.
        """
        call = Call(
            "PATCH",
            f"/v1/games/{path_part(id)}/rolls/{path_part(index)}",
            fields={"expected_version": expected_version, "value": value, "guess": guess},
            key=key,
            idempotency_key=key_for_write(idempotency_key),
        )
        return await self._sender.model(call, models.Game)

    async def score(self, id: str, *, key: str | None = None) -> models.Sheet:
        """Get only the game's score sheet, in the same shape as `POST /v1/score` gives."""
        call = Call("GET", f"/v1/games/{path_part(id)}/score", key=key)
        return await self._sender.model(call, models.Sheet)

    async def series(self, id: str, *, key: str | None = None) -> models.Series:
        """Count the wins of this game's players over its whole series of rematches.

        Wins follow a person from seat to seat. If the computer took over a person's seat
        and won, that does not count for the person. A seat that the computer has played in
        every game does get its wins.
        """
        call = Call("GET", f"/v1/games/{path_part(id)}/series", key=key)
        return await self._sender.model(call, models.Series)

    async def odds(self, id: str, *, key: str | None = None) -> models.Odds:
        """Tell the best guess, the likely final scores and each player's chance of winning."""
        call = Call("GET", f"/v1/games/{path_part(id)}/odds", key=key)
        return await self._sender.model(call, models.Odds)

    def history(
        self,
        id: str,
        *,
        limit: int | None = None,
        cursor: str | None = None,
        key: str | None = None,
    ) -> PendingPage[models.HistoryEntry]:
        """List every write to the game, oldest first: when, by whom, and what it changed.

        Names, ids and metadata are given only to a host's, a group's or an app's key.

        Args:
            limit: The most writes on one page.
            cursor: `next_cursor` from the page before.
        """
        call = Call(
            "GET",
            f"/v1/games/{path_part(id)}/history",
            query={"limit": limit, "cursor": cursor},
            key=key,
        )
        return self._sender.page(call, models.History)

    def watch(self, id: str, *, key: str | None = None) -> AsyncGenerator[models.Game, None]:
        """Follow the game as server-sent events. The stream stays open when the game finishes.

        A `game` event is sent at once and after each change, with the version as its id and
        the Game as its data. A slow reader may skip versions, but always gets the newest. A
        `ping` event comes every 15 seconds. If the game is deleted, a `deleted` event ends
        the stream.
        """
        call = Call("GET", f"/v1/games/{path_part(id)}/events", key=key)
        return self._sender.watch(call, models.Game)

    async def export_json(self, id: str, *, key: str | None = None) -> models.WrittenPlay:
        """Get the game as a Play, which can be scored or stored again."""
        call = Call("GET", f"/v1/games/{path_part(id)}/export.json", key=key)
        return await self._sender.model(call, models.WrittenPlay)

    async def export_csv(self, id: str, *, key: str | None = None) -> File:
        """Get the sheet for a spreadsheet, as UTF-8 with a byte-order mark.

        Cells are separated by commas in English and by semicolons in Norwegian, as Excel
        expects.
        """
        call = Call("GET", f"/v1/games/{path_part(id)}/export.csv", key=key)
        return await self._sender.file(call, "text/csv")


class AsyncRolls:
    def __init__(self, sender: AsyncSender) -> None:
        self._sender = sender

    async def parse(
        self, content: bytes | str, *, column: str | None = None, by_player: bool | None = None
    ) -> models.ParsedRolls:
        """Read the rolls in a text, CSV, log, JSON or .xlsx file. The Content-Type is ignored.

        If the file is ambiguous or has an impossible roll, the request fails with the line
        and the cause. If the file says who threw, the reply has the `players`, ready to be
        sent with the `rolls`. If it is onedie's export of one game, with its settings
        intact, the reply also has the whole `play`.

        Args:
            column: The column that holds the rolls: its heading, or its number from 1.
            by_player: True if each column, or each labelled line, holds one player's rolls.
                They are then dealt out in turn, in the order in which the players stand in the
                file.
        """
        call = Call(
            "POST",
            "/v1/rolls/parse",
            query={"column": column, "by_player": by_player},
            content=content,
        )
        return await self._sender.model(call, models.ParsedRolls)


class AsyncVariants:
    def __init__(self, sender: AsyncSender) -> None:
        self._sender = sender

    def list(self) -> PendingPage[models.Variant]:
        """List the rule sets by number, each with its rules and an example."""
        call = Call("GET", "/v1/variants")
        return self._sender.page(call, models.VariantList)

    async def get(self, variant: str) -> models.Variant:
        """Get one rule set, with its rules and an example."""
        call = Call("GET", f"/v1/variants/{path_part(variant)}")
        return await self._sender.model(call, models.Variant)


class AsyncGroups:
    def __init__(self, sender: AsyncSender) -> None:
        self._sender = sender

    async def create(
        self,
        *,
        variant: inputs.Variant | Unlisted | None = None,
        house_rules: inputs.HouseRulesInput | models.HouseRules | None = None,
        dice: inputs.Dice | Unlisted | None = None,
        name: str,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.CreatedGroup:
        """Store a new group, and get its key and links.

        Keep the group's key, since the server stores only its hash. With an app key, the
        group takes only that app's games.

        A request with the same Idempotency-Key returns the same group with its key. So that
        header must be a secret: random, and at least 20 characters long.

        Args:
            variant: What its start page offers first.
            house_rules: Offered with the variant.
            dice: Offered with the variant.
            name: Shown on its board.
        """
        call = Call(
            "POST",
            "/v1/groups",
            fields={"variant": variant, "house_rules": house_rules, "dice": dice, "name": name},
            key=key,
            idempotency_key=key_for_write(idempotency_key),
        )
        return await self._sender.model(call, models.CreatedGroup)

    async def get(self, id: str) -> models.Group:
        """Get the group's name and settings."""
        call = Call("GET", f"/v1/groups/{path_part(id)}")
        return await self._sender.model(call, models.Group)

    async def update(
        self,
        id: str,
        *,
        variant: inputs.Variant | Unlisted | None = None,
        house_rules: inputs.HouseRulesInput | models.HouseRules | None = None,
        dice: inputs.Dice | Unlisted | None = None,
        name: str | None = None,
        open: bool | None = None,
        key: str | None = None,
    ) -> models.Group:
        """Rename the group, change its settings, or close it.

        Needs the group's key, or the key of the app that created it.

        Args:
            variant: What its start page offers first.
            house_rules: Offered with the variant.
            dice: Offered with the variant.
            name: Shown on its board.
            open: False closes the group, which then refuses new games. For one hour, host and
                seat keys can play out a game that is in progress. Apart from that, they can no
                longer change or delete a game.
        """
        call = Call(
            "PATCH",
            f"/v1/groups/{path_part(id)}",
            fields={
                "variant": variant,
                "house_rules": house_rules,
                "dice": dice,
                "name": name,
                "open": open,
            },
            key=key,
        )
        return await self._sender.model(call, models.Group)

    async def delete(self, id: str, *, key: str | None = None) -> None:
        """Delete the group, but not its games.

        Needs the group's key, or the key of the app that created it.
        """
        call = Call("DELETE", f"/v1/groups/{path_part(id)}", key=key)
        await self._sender.nothing(call)

    async def replace_key(
        self, id: str, *, key: str | None = None, idempotency_key: str | None = None
    ) -> models.CreatedGroup:
        """Get a new key and links for the group, and revoke the old key.

        Needs the group's current key, or the key of the app that owns the group.

        An exact retry, with the same Idempotency-Key, returns the same new key although the
        old one is revoked by then. So that header must be a secret: random, and at least 20
        characters long.
        """
        call = Call(
            "POST",
            f"/v1/groups/{path_part(id)}/key",
            key=key,
            idempotency_key=key_for_write(idempotency_key),
        )
        return await self._sender.model(call, models.CreatedGroup)


class AsyncPlayers:
    def __init__(self, sender: AsyncSender) -> None:
        self._sender = sender

    async def rename(
        self,
        *,
        player: str | None = None,
        player_id: str | None = None,
        group: str | None = None,
        name: str,
        erase_old: bool | None = None,
        key: str | None = None,
    ) -> models.RenamedPlayer:
        """Give a person another name in a group's or an app's games. Needs the group's or
        app's key.

        In each series, this covers every game that the person played in, under whatever
        name.

        With `player`, a game where another seat already has the new name is skipped. If
        someone with no id has that name in other games of the series, and the two have
        never played together, they become one person.

        With `player_id`, nothing is skipped or merged. Where another seat has the new name,
        the person gets a numbered name like "Emma 2".

        After a 503 or no answer, repeat the call, and it does the rest.

        Args:
            player: A name, in the seats that have no id.
            player_id: The caller's own id for the person.
            group: This group's games. Absent, the app key's.
            name: The new name. Another person's name merges the two.
            erase_old: Also overwrite their earlier names in the histories, for good. The
                default is `false`.
        """
        call = Call(
            "POST",
            "/v1/players/rename",
            fields={
                "player": player,
                "player_id": player_id,
                "group": group,
                "name": name,
                "erase_old": erase_old,
            },
            key=key,
        )
        return await self._sender.model(call, models.RenamedPlayer)

    async def forget(
        self,
        *,
        player: str | None = None,
        player_id: str | None = None,
        group: str | None = None,
        key: str | None = None,
    ) -> models.ForgottenPlayer:
        """Erase a person's name and id from a group's or an app's games, for good.

        Needs the group's key or the app key. In each series, this covers every game that
        the person played in, under whatever name, and those games' histories.

        Their seats get a placeholder name and are left out of the statistics, and their
        seat keys are revoked. The other players' results stay. Metadata is not changed, so
        remove any personal data from it yourself. After a 503 or no answer, repeat the
        call.

        Args:
            player: A name, in the seats that have no id.
            player_id: The caller's own id for the person.
            group: This group's games. Absent, the app key's.
        """
        call = Call(
            "POST",
            "/v1/players/forget",
            fields={"player": player, "player_id": player_id, "group": group},
            key=key,
        )
        return await self._sender.model(call, models.ForgottenPlayer)


class AsyncSummaries:
    def __init__(self, sender: AsyncSender) -> None:
        self._sender = sender

    def list(
        self,
        *,
        group: str | None = None,
        status: inputs.Status | Unlisted | None = None,
        variant: inputs.Variant | Unlisted | None = None,
        player: str | None = None,
        player_id: str | None = None,
        metadata: Mapping[str, str] | Sequence[str] | None = None,
        created_after: datetime | None = None,
        created_before: datetime | None = None,
        finished_after: datetime | None = None,
        updated_after: datetime | None = None,
        finished_before: datetime | None = None,
        played_after: datetime | None = None,
        played_before: datetime | None = None,
        rolls_per_player: int | None = None,
        limit: int | None = None,
        cursor: str | None = None,
        key: str | None = None,
    ) -> PendingPage[models.Summary]:
        """List games without their rolls, newest first. Needs `group` or the app key.

        Args:
            group: This group's games. Absent, the app key's.
            status: Only games with this status.
            variant: Only games of this variant.
            player: Only games with this name, in any case.
            player_id: Only games with this player id. Needs a key.
            metadata: Only games with each `name:value`. Needs a key.
            created_after: Only games created later.
            created_before: Only games created earlier.
            finished_after: Only games finished later.
            updated_after: Only games changed later.
            finished_before: Only games finished earlier.
            played_after: Only games played then or later.
            played_before: Only games played earlier.
            rolls_per_player: Only games with this many rolls each.
            limit: The most games on one page.
            cursor: `next_cursor` from the page before.
        """
        call = Call(
            "GET",
            "/v1/summaries",
            query={
                "group": group,
                "status": status,
                "variant": variant,
                "player": player,
                "player_id": player_id,
                "metadata": metadata,
                "created_after": created_after,
                "created_before": created_before,
                "finished_after": finished_after,
                "updated_after": updated_after,
                "finished_before": finished_before,
                "played_after": played_after,
                "played_before": played_before,
                "rolls_per_player": rolls_per_player,
                "limit": limit,
                "cursor": cursor,
            },
            key=key,
        )
        return self._sender.page(call, models.SummaryList)

    def watch(
        self,
        *,
        group: str | None = None,
        status: inputs.Status | Unlisted | None = None,
        variant: inputs.Variant | Unlisted | None = None,
        player: str | None = None,
        player_id: str | None = None,
        metadata: Mapping[str, str] | Sequence[str] | None = None,
        created_after: datetime | None = None,
        created_before: datetime | None = None,
        finished_after: datetime | None = None,
        updated_after: datetime | None = None,
        finished_before: datetime | None = None,
        played_after: datetime | None = None,
        played_before: datetime | None = None,
        rolls_per_player: int | None = None,
        key: str | None = None,
    ) -> AsyncGenerator[models.Summary, None]:
        """Follow many games, and yield each selected game that is created or changed.

        It needs `group` or the app key, and starts now or at `updated_after`. Several quick
        changes may come as one item, but no game is missed. To keep a copy of the games,
        use `changes`.

        Args:
            group: This group's games. Absent, the app key's.
            status: Only games with this status.
            variant: Only games of this variant.
            player: Only games with this name, in any case.
            player_id: Only games with this player id. Needs a key.
            metadata: Only games with each `name:value`. Needs a key.
            created_after: Only games created later.
            created_before: Only games created earlier.
            finished_after: Only games finished later.
            updated_after: Only games changed later.
            finished_before: Only games finished earlier.
            played_after: Only games played then or later.
            played_before: Only games played earlier.
            rolls_per_player: Only games with this many rolls each.
        """
        call = Call(
            "GET",
            "/v1/events",
            query={
                "group": group,
                "status": status,
                "variant": variant,
                "player": player,
                "player_id": player_id,
                "metadata": metadata,
                "created_after": created_after,
                "created_before": created_before,
                "finished_after": finished_after,
                "updated_after": updated_after,
                "finished_before": finished_before,
                "played_after": played_after,
                "played_before": played_before,
                "rolls_per_player": rolls_per_player,
            },
            key=key,
        )
        return self._sender.watch(call, models.Summary)

    def changes(
        self,
        *,
        group: str | None = None,
        status: inputs.Status | Unlisted | None = None,
        variant: inputs.Variant | Unlisted | None = None,
        player: str | None = None,
        player_id: str | None = None,
        metadata: Mapping[str, str] | Sequence[str] | None = None,
        created_after: datetime | None = None,
        created_before: datetime | None = None,
        finished_after: datetime | None = None,
        updated_after: datetime | None = None,
        finished_before: datetime | None = None,
        played_after: datetime | None = None,
        played_before: datetime | None = None,
        rolls_per_player: int | None = None,
        follow: bool = True,
        cursor: str | None = None,
        key: str | None = None,
    ) -> AsyncGenerator[ChangeEvent[models.Summary], None]:
        """Yield all that it takes to keep a copy of the games that `list` would give.

        It needs `group` or the app key, and starts after `cursor`, at `updated_after`, or
        else now. Each item has a `kind`, and the `cursor` from which a later call can go
        on. Without a cursor, your copy must start empty, since a game that stops matching
        is removed only if this call has yielded it.

        "summary" comes with an `id` and a `summary` to put in the copy. "removed" comes
        with the `id` of a game to drop, because it is deleted or no longer matches the
        filters. Your copy may not have that game. "reset" means that the copy must be
        replaced by a new list. "caught_up" is the last item if `follow` is False.

        Args:
            group: This group's games. Absent, the app key's.
            status: Only games with this status.
            variant: Only games of this variant.
            player: Only games with this name, in any case.
            player_id: Only games with this player id. Needs a key.
            metadata: Only games with each `name:value`. Needs a key.
            created_after: Only games created later.
            created_before: Only games created earlier.
            finished_after: Only games finished later.
            updated_after: Only games changed later.
            finished_before: Only games finished earlier.
            played_after: Only games played then or later.
            played_before: Only games played earlier.
            rolls_per_player: Only games with this many rolls each.
            follow: If False, yield the changes so far and then stop.
            cursor: The `cursor` of an item from an earlier call with the same filters and key.
        """
        call = Call(
            "GET",
            "/v1/events",
            query={
                "group": group,
                "status": status,
                "variant": variant,
                "player": player,
                "player_id": player_id,
                "metadata": metadata,
                "created_after": created_after,
                "created_before": created_before,
                "finished_after": finished_after,
                "updated_after": updated_after,
                "finished_before": finished_before,
                "played_after": played_after,
                "played_before": played_before,
                "rolls_per_player": rolls_per_player,
                "follow": follow,
                "unselected": True,
            },
            key=key,
            cursor=cursor,
        )
        return self._sender.changes(call, models.Summary)


class AsyncGameHandle:
    """One game and a key to it. Get one from the client's `game`."""

    def __init__(self, games: AsyncGames, id: str) -> None:
        self._games = games
        self.id = id

    def __repr__(self) -> str:
        return f"AsyncGameHandle({self.id!r})"

    async def roll(
        self,
        *,
        expected_version: int | None = None,
        value: int | None = None,
        guess: inputs.Guess | Unlisted | None = None,
        seat: int | None = None,
        idempotency_key: str | None = None,
    ) -> models.RollResult:
        """As `games.roll`, for this game."""
        return await self._games.roll(
            self.id,
            expected_version=expected_version,
            value=value,
            guess=guess,
            seat=seat,
            idempotency_key=idempotency_key,
        )

    async def rewrite(
        self,
        *,
        rolls: Sequence[int | inputs.Roll | Thrown],
        expected_version: int,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """As `games.rewrite`, for this game."""
        return await self._games.rewrite(
            self.id, rolls=rolls, expected_version=expected_version, idempotency_key=idempotency_key
        )

    async def update(
        self,
        *,
        expected_version: int | None = None,
        players: Sequence[str] | None = None,
        targets: Sequence[int] | None = None,
        metadata: Mapping[str, str] | None = None,
        player_ids: Sequence[str | None] | None = None,
        computer_seats: Sequence[int] | None = None,
        whole_series: bool | None = None,
        erase_old: bool | None = None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """As `games.update`, for this game."""
        return await self._games.update(
            self.id,
            expected_version=expected_version,
            players=players,
            targets=targets,
            metadata=metadata,
            player_ids=player_ids,
            computer_seats=computer_seats,
            whole_series=whole_series,
            erase_old=erase_old,
            idempotency_key=idempotency_key,
        )

    async def delete(self) -> None:
        """As `games.delete`, for this game."""
        return await self._games.delete(self.id)

    async def get(self) -> models.Game:
        """As `games.get`, for this game."""
        return await self._games.get(self.id)

    async def rematch(
        self,
        *,
        variant: inputs.Variant | Unlisted | None = None,
        targets: Sequence[int] | None = None,
        house_rules: inputs.HouseRulesInput | models.HouseRules | None = None,
        players: Sequence[str] | None = None,
        player_ids: Sequence[str | None] | None = None,
        computer_seats: Sequence[int] | None = None,
        dice: inputs.Dice | Unlisted | None = None,
        played_at: datetime | None = None,
    ) -> models.Game:
        """As `games.rematch`, for this game."""
        return await self._games.rematch(
            self.id,
            variant=variant,
            targets=targets,
            house_rules=house_rules,
            players=players,
            player_ids=player_ids,
            computer_seats=computer_seats,
            dice=dice,
            played_at=played_at,
        )

    async def add_player(
        self,
        *,
        expected_version: int | None = None,
        name: str,
        player_id: str | None = None,
        target: int | None = None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """As `games.add_player`, for this game."""
        return await self._games.add_player(
            self.id,
            expected_version=expected_version,
            name=name,
            player_id=player_id,
            target=target,
            idempotency_key=idempotency_key,
        )

    async def end(
        self, *, expected_version: int | None = None, idempotency_key: str | None = None
    ) -> models.Game:
        """As `games.end`, for this game."""
        return await self._games.end(
            self.id, expected_version=expected_version, idempotency_key=idempotency_key
        )

    async def keys(self) -> models.SeatKeys:
        """As `games.keys`, for this game."""
        return await self._games.keys(self.id)

    async def issue_keys(
        self, *, expected_version: int | None = None, idempotency_key: str | None = None
    ) -> models.IssuedKeys:
        """As `games.issue_keys`, for this game."""
        return await self._games.issue_keys(
            self.id, expected_version=expected_version, idempotency_key=idempotency_key
        )

    async def revoke_keys(self, *, idempotency_key: str | None = None) -> None:
        """As `games.revoke_keys`, for this game."""
        return await self._games.revoke_keys(self.id, idempotency_key=idempotency_key)

    async def seat(self) -> models.OwnSeat:
        """As `games.seat`, for this game."""
        return await self._games.seat(self.id)

    async def guess(
        self,
        *,
        expected_version: int | None = None,
        guess: inputs.Guess | Unlisted | None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """As `games.guess`, for this game."""
        return await self._games.guess(
            self.id, expected_version=expected_version, guess=guess, idempotency_key=idempotency_key
        )

    async def undo(
        self, *, expected_version: int | None = None, idempotency_key: str | None = None
    ) -> models.Game:
        """As `games.undo`, for this game."""
        return await self._games.undo(
            self.id, expected_version=expected_version, idempotency_key=idempotency_key
        )

    async def correct(
        self,
        index: int,
        *,
        expected_version: int | None = None,
        value: int | None = None,
        guess: inputs.Guess | Unlisted | None = None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """As `games.correct`, for this game."""
        return await self._games.correct(
            self.id,
            index,
            expected_version=expected_version,
            value=value,
            guess=guess,
            idempotency_key=idempotency_key,
        )

    async def score(self) -> models.Sheet:
        """As `games.score`, for this game."""
        return await self._games.score(self.id)

    async def series(self) -> models.Series:
        """As `games.series`, for this game."""
        return await self._games.series(self.id)

    async def odds(self) -> models.Odds:
        """As `games.odds`, for this game."""
        return await self._games.odds(self.id)

    def history(
        self, *, limit: int | None = None, cursor: str | None = None
    ) -> PendingPage[models.HistoryEntry]:
        """As `games.history`, for this game."""
        return self._games.history(self.id, limit=limit, cursor=cursor)

    def watch(self) -> AsyncGenerator[models.Game, None]:
        """As `games.watch`, for this game."""
        return self._games.watch(self.id)

    async def export_json(self) -> models.WrittenPlay:
        """As `games.export_json`, for this game."""
        return await self._games.export_json(self.id)

    async def export_csv(self) -> File:
        """As `games.export_csv`, for this game."""
        return await self._games.export_csv(self.id)


class AsyncMethods:
    def __init__(self, sender: AsyncSender) -> None:
        self._use(sender)

    def _use(self, sender: AsyncSender) -> None:
        self._sender = sender
        self.games = AsyncGames(sender)
        self.rolls = AsyncRolls(sender)
        self.variants = AsyncVariants(sender)
        self.groups = AsyncGroups(sender)
        self.players = AsyncPlayers(sender)
        self.summaries = AsyncSummaries(sender)

    def game(self, id: str, *, key: str | None = None) -> AsyncGameHandle:
        """The methods of `games`, bound to this game and this key. It sends nothing itself."""
        path_part(id)
        return AsyncGameHandle(AsyncGames(self._sender.with_key(key)), id)

    async def score(
        self,
        *,
        variant: inputs.Variant | Unlisted,
        players: Sequence[str] | None = None,
        targets: Sequence[int] | None = None,
        house_rules: inputs.HouseRulesInput | models.HouseRules | None = None,
        rolls: Sequence[int | inputs.Roll | Thrown] | None = None,
        standing_guess: inputs.Guess | Unlisted | None = None,
    ) -> models.Sheet:
        """Score the rolls of a whole game, or of its beginning. Nothing is stored.

        Args:
            variant: Which of the games is played.
            players: One to four different names, in seat order. The default is `["Player 1"]`.
            targets: One for each player, all different. For `target_sum` and no other.
            house_rules: Departures from the usual rules.
            rolls: Every throw in order, the opening roll and ties included.
            standing_guess: A guess announced for the throw to come.
        """
        call = Call(
            "POST",
            "/v1/score",
            fields={
                "variant": variant,
                "players": players,
                "targets": targets,
                "house_rules": house_rules,
                "rolls": rolls,
                "standing_guess": standing_guess,
            },
        )
        return await self._sender.model(call, models.Sheet)

    async def scores(
        self,
        *,
        plays: Sequence[inputs.Play | models.WrittenPlay],
        include_rolls: bool | None = None,
    ) -> models.ScoredPlays:
        """Score up to 1,000 games, in up to 2 MiB. Nothing is stored.

        Each item has a `sheet` or a `problem`, so one bad Play does not fail the rest.

        Args:
            plays: The games.
            include_rolls: False leaves each sheet's `rolls` empty. The default is `true`.
        """
        call = Call("POST", "/v1/scores", fields={"plays": plays, "include_rolls": include_rolls})
        return await self._sender.model(call, models.ScoredPlays)

    async def odds(
        self,
        *,
        variant: inputs.Variant | Unlisted,
        players: Sequence[str] | None = None,
        targets: Sequence[int] | None = None,
        house_rules: inputs.HouseRulesInput | models.HouseRules | None = None,
        rolls: Sequence[int | inputs.Roll | Thrown] | None = None,
        standing_guess: inputs.Guess | Unlisted | None = None,
    ) -> models.Odds:
        """Tell the best guess, the likely final scores and each player's chance of winning.

        The same Play always gets the same answer. Nothing is stored.

        Args:
            variant: Which of the games is played.
            players: One to four different names, in seat order. The default is `["Player 1"]`.
            targets: One for each player, all different. For `target_sum` and no other.
            house_rules: Departures from the usual rules.
            rolls: Every throw in order, the opening roll and ties included.
            standing_guess: A guess announced for the throw to come.
        """
        call = Call(
            "POST",
            "/v1/odds",
            fields={
                "variant": variant,
                "players": players,
                "targets": targets,
                "house_rules": house_rules,
                "rolls": rolls,
                "standing_guess": standing_guess,
            },
        )
        return await self._sender.model(call, models.Odds)

    async def stats(
        self,
        *,
        group: str | None = None,
        status: inputs.Status | Unlisted | None = None,
        variant: inputs.Variant | Unlisted | None = None,
        player: str | None = None,
        player_id: str | None = None,
        metadata: Mapping[str, str] | Sequence[str] | None = None,
        created_after: datetime | None = None,
        created_before: datetime | None = None,
        finished_after: datetime | None = None,
        updated_after: datetime | None = None,
        finished_before: datetime | None = None,
        played_after: datetime | None = None,
        played_before: datetime | None = None,
        rolls_per_player: int | None = None,
        key: str | None = None,
    ) -> models.Stats:
        """Add up finished games by player, by variant and by face. Needs `group` or the app
        key.

        Args:
            group: This group's games. Absent, the app key's.
            status: Only games with this status.
            variant: Only games of this variant.
            player: Only games with this name, in any case.
            player_id: Only games with this player id. Needs a key.
            metadata: Only games with each `name:value`. Needs a key.
            created_after: Only games created later.
            created_before: Only games created earlier.
            finished_after: Only games finished later.
            updated_after: Only games changed later.
            finished_before: Only games finished earlier.
            played_after: Only games played then or later.
            played_before: Only games played earlier.
            rolls_per_player: Only games with this many rolls each.
        """
        call = Call(
            "GET",
            "/v1/stats",
            query={
                "group": group,
                "status": status,
                "variant": variant,
                "player": player,
                "player_id": player_id,
                "metadata": metadata,
                "created_after": created_after,
                "created_before": created_before,
                "finished_after": finished_after,
                "updated_after": updated_after,
                "finished_before": finished_before,
                "played_after": played_after,
                "played_before": played_before,
                "rolls_per_player": rolls_per_player,
            },
            key=key,
        )
        return await self._sender.model(call, models.Stats)

    async def export_csv(
        self,
        *,
        group: str | None = None,
        status: inputs.Status | Unlisted | None = None,
        variant: inputs.Variant | Unlisted | None = None,
        player: str | None = None,
        player_id: str | None = None,
        metadata: Mapping[str, str] | Sequence[str] | None = None,
        created_after: datetime | None = None,
        created_before: datetime | None = None,
        finished_after: datetime | None = None,
        updated_after: datetime | None = None,
        finished_before: datetime | None = None,
        played_after: datetime | None = None,
        played_before: datetime | None = None,
        rolls_per_player: int | None = None,
        details: bool | None = None,
        key: str | None = None,
    ) -> File:
        """Get one table with a row for each throw, the oldest game first. Needs `group` or the
        app key.

        Cells are separated by commas in English and by semicolons in Norwegian, as Excel
        expects.

        Args:
            group: This group's games. Absent, the app key's.
            status: Only games with this status.
            variant: Only games of this variant.
            player: Only games with this name, in any case.
            player_id: Only games with this player id. Needs a key.
            metadata: Only games with each `name:value`. Needs a key.
            created_after: Only games created later.
            created_before: Only games created earlier.
            finished_after: Only games finished later.
            updated_after: Only games changed later.
            finished_before: Only games finished earlier.
            played_after: Only games played then or later.
            played_before: Only games played earlier.
            rolls_per_player: Only games with this many rolls each.
            details: Add the time of play, the seat, the rolls each, the target and who won.
        """
        call = Call(
            "GET",
            "/v1/export.csv",
            query={
                "group": group,
                "status": status,
                "variant": variant,
                "player": player,
                "player_id": player_id,
                "metadata": metadata,
                "created_after": created_after,
                "created_before": created_before,
                "finished_after": finished_after,
                "updated_after": updated_after,
                "finished_before": finished_before,
                "played_after": played_after,
                "played_before": played_before,
                "rolls_per_player": rolls_per_player,
                "details": details,
            },
            key=key,
        )
        return await self._sender.file(call, "text/csv")
