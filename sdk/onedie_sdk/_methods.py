# Generated from openapi/openapi.json by openapi/generate.py. Do not edit.
from __future__ import annotations

from collections.abc import AsyncGenerator, Generator, Mapping, Sequence
from datetime import datetime

from onedie_sdk import inputs, models
from onedie_sdk._call import Call, key_for_write, path_part
from onedie_sdk._paging import AsyncPage, Page
from onedie_sdk._senders import AsyncSender, Sender


class Games:
    def __init__(self, sender: Sender) -> None:
        self._sender = sender

    def create(
        self,
        *,
        variant: inputs.Variant,
        players: Sequence[str] | None = None,
        targets: Sequence[int] | None = None,
        house_rules: inputs.HouseRulesInput | models.HouseRules | None = None,
        rolls: Sequence[int | inputs.Roll | models.WrittenRoll] | None = None,
        standing_guess: inputs.Guess | None = None,
        dice: inputs.Dice | None = None,
        metadata: Mapping[str, str] | None = None,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.CreatedGame:
        """Store a new game, and get its keys. Keep the host key: it cannot be fetched later.

        With an app key, the game belongs to that app. An idempotency key gives the game's
        keys again for 24 hours, so here it must be random and at least 20 characters long.

        Args:
            variant: Which of the games is played.
            players: One to four different names, in seat order. The default is `["Player 1"]`.
            targets: One for each player, all different. For `target_sum` and no other.
            house_rules: Departures from the usual rules.
            rolls: Every throw in order, the opening roll and ties included.
            standing_guess: A guess announced for the throw to come.
            dice: `physical` takes only logged rolls, and `server` only the server's own, which
                are final.
            metadata: The caller's own strings by name. Whoever can read the game can read them.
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
            },
            key=key,
            idempotency_key=key_for_write(idempotency_key),
        )
        return self._sender.model(call, models.CreatedGame)

    def list(
        self,
        *,
        status: inputs.Status | None = None,
        variant: inputs.Variant | None = None,
        created_after: datetime | None = None,
        limit: int | None = None,
        cursor: str | None = None,
        key: str | None = None,
    ) -> Page[models.Game]:
        """List the games of an app, newest first. Needs its app key.

        Args:
            status: Only games with this status.
            variant: Only games of this variant.
            created_after: Only games created later.
            limit: The most games on one page.
            cursor: `next_cursor` from the page before.
        """
        call = Call(
            "GET",
            "/v1/games",
            query={
                "status": status,
                "variant": variant,
                "created_after": created_after,
                "limit": limit,
                "cursor": cursor,
            },
            key=key,
        )
        return self._sender.page(call, models.GameList)

    def update(
        self,
        id: str,
        *,
        expected_version: int | None = None,
        players: Sequence[str] | None = None,
        targets: Sequence[int] | None = None,
        metadata: Mapping[str, str] | None = None,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """Replace the names, the targets or the metadata. Needs the host key.

        Args:
            expected_version: Write only if the game is still at this version; else
                `version_conflict`.
            players: New names, as many as before.
            targets: New targets. The game is scored again.
            metadata: The caller's own strings by name. Whoever can read the game can read them.
        """
        call = Call(
            "PATCH",
            f"/v1/games/{path_part(id)}",
            fields={
                "expected_version": expected_version,
                "players": players,
                "targets": targets,
                "metadata": metadata,
            },
            key=key,
            idempotency_key=key_for_write(idempotency_key),
        )
        return self._sender.model(call, models.Game)

    def delete(self, id: str, *, key: str | None = None) -> None:
        """Delete the game and its history for good. Needs the host key."""
        call = Call("DELETE", f"/v1/games/{path_part(id)}", key=key)
        self._sender.send(call)

    def get(self, id: str) -> models.Game:
        """Get the game as it is now."""
        call = Call("GET", f"/v1/games/{path_part(id)}")
        return self._sender.model(call, models.Game)

    def watch(self, id: str) -> Generator[models.Game, None, None]:
        """Follow the game as server-sent events.

        `game` comes at once and after each change, with the version as its id and the Game
        as its data. A slow reader may skip versions, but always gets the newest. `ping`
        comes every 15 seconds, and `deleted` ends the stream. It stays open after the
        finish.
        """
        call = Call("GET", f"/v1/games/{path_part(id)}/events")
        return self._sender.watch(call, models.Game)

    def export_csv(self, id: str) -> bytes:
        """Get the sheet for a spreadsheet, as UTF-8 with a byte-order mark.

        Cells are parted by commas in English and by semicolons in Norwegian, as Excel
        expects.
        """
        call = Call("GET", f"/v1/games/{path_part(id)}/export.csv")
        return self._sender.file(call, "text/csv")

    def export_json(self, id: str) -> models.WrittenPlay:
        """Get the game as a Play, which can be scored or stored again."""
        call = Call("GET", f"/v1/games/{path_part(id)}/export.json")
        return self._sender.model(call, models.WrittenPlay)

    def guess(
        self,
        id: str,
        *,
        expected_version: int | None = None,
        guess: inputs.Guess,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """Announce a guess before its roll. It can be replaced until a throw is made.

        Needs the key of the seat whose turn it is, or the host key.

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

    def history(
        self, id: str, *, limit: int | None = None, cursor: str | None = None
    ) -> Page[models.HistoryEntry]:
        """List every write to the game, oldest first: when, by whom, and what it changed.

        Args:
            limit: The most writes on one page.
            cursor: `next_cursor` from the page before.
        """
        call = Call(
            "GET", f"/v1/games/{path_part(id)}/history", query={"limit": limit, "cursor": cursor}
        )
        return self._sender.page(call, models.History)

    def keys(self, id: str, *, key: str | None = None) -> models.SeatKeys:
        """Get the seat keys again. Needs the host key itself, not an app key."""
        call = Call("GET", f"/v1/games/{path_part(id)}/keys", key=key)
        return self._sender.model(call, models.SeatKeys)

    def odds(self, id: str) -> models.Odds:
        """Tell the best guess, the likely final scores and each player's chance of winning."""
        call = Call("GET", f"/v1/games/{path_part(id)}/odds")
        return self._sender.model(call, models.Odds)

    def rematch(
        self,
        id: str,
        *,
        variant: inputs.Variant | None = None,
        targets: Sequence[int] | None = None,
        key: str | None = None,
    ) -> models.Game:
        """Start the next game, with the same players and keys and the next seat first.

        A finished game has one rematch, ever: whoever asks later gets the same game. Any of
        the game's keys will do.

        Args:
            variant: Absent, the same variant again.
            targets: Needed when changing to `target_sum`.
        """
        call = Call(
            "POST",
            f"/v1/games/{path_part(id)}/rematch",
            fields={"variant": variant, "targets": targets},
            key=key,
        )
        return self._sender.model(call, models.Game)

    def roll(
        self,
        id: str,
        *,
        expected_version: int | None = None,
        value: int | None = None,
        guess: inputs.Guess | None = None,
        seat: int | None = None,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.RollResult:
        """Log a roll of a real die or, without `value`, have the server roll.

        Needs the key of the seat whose turn it is, or the host key.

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
        rolls: Sequence[int | inputs.Roll | models.WrittenRoll],
        expected_version: int,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """Replace the whole list of rolls, to mend a skipped or doubled one.

        Scoring the same list without storing it gives a preview. Needs the host key.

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

    def correct(
        self,
        id: str,
        index: int,
        *,
        expected_version: int | None = None,
        value: int | None = None,
        guess: inputs.Guess | None = None,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """Change one roll and score the game again, also after the finish.

        A seat key can correct only its own rolls.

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

    def score(self, id: str) -> models.Sheet:
        """Get the game's sheet alone, just as scoring its rolls afresh would give it."""
        call = Call("GET", f"/v1/games/{path_part(id)}/score")
        return self._sender.model(call, models.Sheet)

    def series(self, id: str) -> models.Series:
        """Count each player's wins over the game's whole chain of rematches."""
        call = Call("GET", f"/v1/games/{path_part(id)}/series")
        return self._sender.model(call, models.Series)

    def undo(
        self,
        id: str,
        *,
        expected_version: int | None = None,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """Take back an announced guess or, if there is none, the last roll.

        A seat key can take back only its own.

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


class Rolls:
    def __init__(self, sender: Sender) -> None:
        self._sender = sender

    def parse(self, content: bytes | str) -> models.ParsedRolls:
        """Read rolls from the bytes of a text or CSV file, under any content type.

        What is ambiguous or impossible is refused with its line and cause. A file that
        onedie exported also gives its whole `play`.
        """
        call = Call("POST", "/v1/rolls/parse", content=content)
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


class Methods:
    def __init__(self, sender: Sender) -> None:
        self._sender = sender
        self.games = Games(sender)
        self.rolls = Rolls(sender)
        self.variants = Variants(sender)

    def odds(
        self,
        *,
        variant: inputs.Variant,
        players: Sequence[str] | None = None,
        targets: Sequence[int] | None = None,
        house_rules: inputs.HouseRulesInput | models.HouseRules | None = None,
        rolls: Sequence[int | inputs.Roll | models.WrittenRoll] | None = None,
        standing_guess: inputs.Guess | None = None,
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

    def score(
        self,
        *,
        variant: inputs.Variant,
        players: Sequence[str] | None = None,
        targets: Sequence[int] | None = None,
        house_rules: inputs.HouseRulesInput | models.HouseRules | None = None,
        rolls: Sequence[int | inputs.Roll | models.WrittenRoll] | None = None,
        standing_guess: inputs.Guess | None = None,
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


class AsyncGames:
    def __init__(self, sender: AsyncSender) -> None:
        self._sender = sender

    async def create(
        self,
        *,
        variant: inputs.Variant,
        players: Sequence[str] | None = None,
        targets: Sequence[int] | None = None,
        house_rules: inputs.HouseRulesInput | models.HouseRules | None = None,
        rolls: Sequence[int | inputs.Roll | models.WrittenRoll] | None = None,
        standing_guess: inputs.Guess | None = None,
        dice: inputs.Dice | None = None,
        metadata: Mapping[str, str] | None = None,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.CreatedGame:
        """Store a new game, and get its keys. Keep the host key: it cannot be fetched later.

        With an app key, the game belongs to that app. An idempotency key gives the game's
        keys again for 24 hours, so here it must be random and at least 20 characters long.

        Args:
            variant: Which of the games is played.
            players: One to four different names, in seat order. The default is `["Player 1"]`.
            targets: One for each player, all different. For `target_sum` and no other.
            house_rules: Departures from the usual rules.
            rolls: Every throw in order, the opening roll and ties included.
            standing_guess: A guess announced for the throw to come.
            dice: `physical` takes only logged rolls, and `server` only the server's own, which
                are final.
            metadata: The caller's own strings by name. Whoever can read the game can read them.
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
            },
            key=key,
            idempotency_key=key_for_write(idempotency_key),
        )
        return await self._sender.model(call, models.CreatedGame)

    async def list(
        self,
        *,
        status: inputs.Status | None = None,
        variant: inputs.Variant | None = None,
        created_after: datetime | None = None,
        limit: int | None = None,
        cursor: str | None = None,
        key: str | None = None,
    ) -> AsyncPage[models.Game]:
        """List the games of an app, newest first. Needs its app key.

        Args:
            status: Only games with this status.
            variant: Only games of this variant.
            created_after: Only games created later.
            limit: The most games on one page.
            cursor: `next_cursor` from the page before.
        """
        call = Call(
            "GET",
            "/v1/games",
            query={
                "status": status,
                "variant": variant,
                "created_after": created_after,
                "limit": limit,
                "cursor": cursor,
            },
            key=key,
        )
        return await self._sender.page(call, models.GameList)

    async def update(
        self,
        id: str,
        *,
        expected_version: int | None = None,
        players: Sequence[str] | None = None,
        targets: Sequence[int] | None = None,
        metadata: Mapping[str, str] | None = None,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """Replace the names, the targets or the metadata. Needs the host key.

        Args:
            expected_version: Write only if the game is still at this version; else
                `version_conflict`.
            players: New names, as many as before.
            targets: New targets. The game is scored again.
            metadata: The caller's own strings by name. Whoever can read the game can read them.
        """
        call = Call(
            "PATCH",
            f"/v1/games/{path_part(id)}",
            fields={
                "expected_version": expected_version,
                "players": players,
                "targets": targets,
                "metadata": metadata,
            },
            key=key,
            idempotency_key=key_for_write(idempotency_key),
        )
        return await self._sender.model(call, models.Game)

    async def delete(self, id: str, *, key: str | None = None) -> None:
        """Delete the game and its history for good. Needs the host key."""
        call = Call("DELETE", f"/v1/games/{path_part(id)}", key=key)
        await self._sender.send(call)

    async def get(self, id: str) -> models.Game:
        """Get the game as it is now."""
        call = Call("GET", f"/v1/games/{path_part(id)}")
        return await self._sender.model(call, models.Game)

    def watch(self, id: str) -> AsyncGenerator[models.Game, None]:
        """Follow the game as server-sent events.

        `game` comes at once and after each change, with the version as its id and the Game
        as its data. A slow reader may skip versions, but always gets the newest. `ping`
        comes every 15 seconds, and `deleted` ends the stream. It stays open after the
        finish.
        """
        call = Call("GET", f"/v1/games/{path_part(id)}/events")
        return self._sender.watch(call, models.Game)

    async def export_csv(self, id: str) -> bytes:
        """Get the sheet for a spreadsheet, as UTF-8 with a byte-order mark.

        Cells are parted by commas in English and by semicolons in Norwegian, as Excel
        expects.
        """
        call = Call("GET", f"/v1/games/{path_part(id)}/export.csv")
        return await self._sender.file(call, "text/csv")

    async def export_json(self, id: str) -> models.WrittenPlay:
        """Get the game as a Play, which can be scored or stored again."""
        call = Call("GET", f"/v1/games/{path_part(id)}/export.json")
        return await self._sender.model(call, models.WrittenPlay)

    async def guess(
        self,
        id: str,
        *,
        expected_version: int | None = None,
        guess: inputs.Guess,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """Announce a guess before its roll. It can be replaced until a throw is made.

        Needs the key of the seat whose turn it is, or the host key.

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

    async def history(
        self, id: str, *, limit: int | None = None, cursor: str | None = None
    ) -> AsyncPage[models.HistoryEntry]:
        """List every write to the game, oldest first: when, by whom, and what it changed.

        Args:
            limit: The most writes on one page.
            cursor: `next_cursor` from the page before.
        """
        call = Call(
            "GET", f"/v1/games/{path_part(id)}/history", query={"limit": limit, "cursor": cursor}
        )
        return await self._sender.page(call, models.History)

    async def keys(self, id: str, *, key: str | None = None) -> models.SeatKeys:
        """Get the seat keys again. Needs the host key itself, not an app key."""
        call = Call("GET", f"/v1/games/{path_part(id)}/keys", key=key)
        return await self._sender.model(call, models.SeatKeys)

    async def odds(self, id: str) -> models.Odds:
        """Tell the best guess, the likely final scores and each player's chance of winning."""
        call = Call("GET", f"/v1/games/{path_part(id)}/odds")
        return await self._sender.model(call, models.Odds)

    async def rematch(
        self,
        id: str,
        *,
        variant: inputs.Variant | None = None,
        targets: Sequence[int] | None = None,
        key: str | None = None,
    ) -> models.Game:
        """Start the next game, with the same players and keys and the next seat first.

        A finished game has one rematch, ever: whoever asks later gets the same game. Any of
        the game's keys will do.

        Args:
            variant: Absent, the same variant again.
            targets: Needed when changing to `target_sum`.
        """
        call = Call(
            "POST",
            f"/v1/games/{path_part(id)}/rematch",
            fields={"variant": variant, "targets": targets},
            key=key,
        )
        return await self._sender.model(call, models.Game)

    async def roll(
        self,
        id: str,
        *,
        expected_version: int | None = None,
        value: int | None = None,
        guess: inputs.Guess | None = None,
        seat: int | None = None,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.RollResult:
        """Log a roll of a real die or, without `value`, have the server roll.

        Needs the key of the seat whose turn it is, or the host key.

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
        rolls: Sequence[int | inputs.Roll | models.WrittenRoll],
        expected_version: int,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """Replace the whole list of rolls, to mend a skipped or doubled one.

        Scoring the same list without storing it gives a preview. Needs the host key.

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

    async def correct(
        self,
        id: str,
        index: int,
        *,
        expected_version: int | None = None,
        value: int | None = None,
        guess: inputs.Guess | None = None,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """Change one roll and score the game again, also after the finish.

        A seat key can correct only its own rolls.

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

    async def score(self, id: str) -> models.Sheet:
        """Get the game's sheet alone, just as scoring its rolls afresh would give it."""
        call = Call("GET", f"/v1/games/{path_part(id)}/score")
        return await self._sender.model(call, models.Sheet)

    async def series(self, id: str) -> models.Series:
        """Count each player's wins over the game's whole chain of rematches."""
        call = Call("GET", f"/v1/games/{path_part(id)}/series")
        return await self._sender.model(call, models.Series)

    async def undo(
        self,
        id: str,
        *,
        expected_version: int | None = None,
        key: str | None = None,
        idempotency_key: str | None = None,
    ) -> models.Game:
        """Take back an announced guess or, if there is none, the last roll.

        A seat key can take back only its own.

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


class AsyncRolls:
    def __init__(self, sender: AsyncSender) -> None:
        self._sender = sender

    async def parse(self, content: bytes | str) -> models.ParsedRolls:
        """Read rolls from the bytes of a text or CSV file, under any content type.

        What is ambiguous or impossible is refused with its line and cause. A file that
        onedie exported also gives its whole `play`.
        """
        call = Call("POST", "/v1/rolls/parse", content=content)
        return await self._sender.model(call, models.ParsedRolls)


class AsyncVariants:
    def __init__(self, sender: AsyncSender) -> None:
        self._sender = sender

    async def list(self) -> AsyncPage[models.Variant]:
        """List the rule sets by number, each with its rules and an example."""
        call = Call("GET", "/v1/variants")
        return await self._sender.page(call, models.VariantList)

    async def get(self, variant: str) -> models.Variant:
        """Get one rule set, with its rules and an example."""
        call = Call("GET", f"/v1/variants/{path_part(variant)}")
        return await self._sender.model(call, models.Variant)


class AsyncMethods:
    def __init__(self, sender: AsyncSender) -> None:
        self._sender = sender
        self.games = AsyncGames(sender)
        self.rolls = AsyncRolls(sender)
        self.variants = AsyncVariants(sender)

    async def odds(
        self,
        *,
        variant: inputs.Variant,
        players: Sequence[str] | None = None,
        targets: Sequence[int] | None = None,
        house_rules: inputs.HouseRulesInput | models.HouseRules | None = None,
        rolls: Sequence[int | inputs.Roll | models.WrittenRoll] | None = None,
        standing_guess: inputs.Guess | None = None,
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

    async def score(
        self,
        *,
        variant: inputs.Variant,
        players: Sequence[str] | None = None,
        targets: Sequence[int] | None = None,
        house_rules: inputs.HouseRulesInput | models.HouseRules | None = None,
        rolls: Sequence[int | inputs.Roll | models.WrittenRoll] | None = None,
        standing_guess: inputs.Guess | None = None,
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
