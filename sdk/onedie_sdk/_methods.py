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

        Keep the host key, since the server stores only its hash. If you send a key, it must
        be an app key, and the game then belongs to that app.

        For 24 hours, a request with the same Idempotency-Key returns the same game with its
        keys. So that header must be a secret: random, and at least 20 characters long.

        Args:
            variant: Which of the games is played.
            players: One to four names, in seat order. The default is `["Player 1"]`. A name has
                1 to 40 characters after trimming, of which one must be visible and none a control
                character. Two names must differ in more than case or invisible characters.
            targets: For `target_sum` only: a different target from 2 to 12 for each player.
            house_rules: Departures from the usual rules.
            rolls: Every roll so far, including the opening roll and ties. In `higher_lower` and
                `long_shot`, each roll after the first needs a guess, unless it follows a tie. A
                reply's `rolls` can be sent back as they are.
            standing_guess: A guess announced for the throw to come.
            dice: Who may roll. `physical` takes only logged rolls. `server` takes only the
                server's, which come from a secure random source and cannot be changed. `either`
                takes both. The default is `"either"`.
            metadata: Your own strings, by name. Only a host can read them. The name
                `onedie.hidden` is refused.
            player_ids: Your own id, or null, for each seat. The ids must all differ, and only a
                host can read them.
            computer_seats: The seats that the server plays. At least one must be left to a
                person, who makes the opening roll. The computer uses the server's die whatever
                `dice` says, and makes the guess with the most expected points. It plays in the same
                write that made it its turn.
            group: The id of a group to put the game in. Its rematches stay in the group. No
                reply shows a game's group, since whoever has that id can see all its games.
            played_at: When the game was played, as for a sheet from paper. It may be at most a
                day ahead. Without it, the time at which the game first finishes is used.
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
            group: The id of the group whose games are meant. Without it, the app key's games
                are.
            status: Only games with this status.
            variant: Only games of this variant.
            player: Only games with this name, in any case.
            player_id: Only games with this player id. Needs the group's key or the app key.
            metadata: Only games with this entry, written as `name:value`. The first colon ends
                the name. Repeat it to require several. Needs the group's key or the app key.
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
            expected_version: Write only if the game is still at this version. Otherwise the
                request gets `version_conflict`, with the current `version`.
            value: What the die showed. Leave it out to have the server roll.
            guess: Needed when `next.needs_guess` is true.
            seat: If you give this, the roll is refused unless it is this seat's turn.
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

        Like any edit, it drops an announced guess, and reopens a finished game if rolls are
        then missing. A roll keeps its `source` unless its place, value or seat changes.

        Args:
            rolls: Every throw in order, as in a Play.
            expected_version: Write only if the game is still at this version. Otherwise the
                request gets `version_conflict`, with the current `version`.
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

        A series of up to 20 games changes all at once. A longer one changes a few games at
        a time, the newest first, while play goes on. Until that is done, another change to
        its people gets 503: a new name or id, an added player, a rematch with other
        players, `whole_series` or `erase_old`. While metadata is being changed through the
        series, any other change of metadata gets 503 too.

        After a 503 or no answer, send the request again. That also finishes the work if the
        server stopped halfway. If nobody repeats it, the first change to the series' people
        after 30 seconds does.

        Args:
            expected_version: Write only if the game is still at this version. Otherwise the
                request gets `version_conflict`, with the current `version`.
            players: As many names as before. Take a game between Ann and Bo. Anne and Bo
                renames Ann, who keeps her wins. Bo and Ann moves the two people, with their keys
                and their wins from other games, while this game's rolls, targets, computer seats
                and result stay with the seat. If Ann's seat keeps an id, nobody moves and both are
                renamed. Bo and Cy moves Bo, and seats a new person in place of Ann. Di and Bo,
                where Di has played earlier in the series, merges Ann and Di for good, unless they
                have sat in the same game.
            targets: New targets. The game is scored again.
            metadata: Your own strings, by name. Only a host can read them. The name
                `onedie.hidden` is refused.
            player_ids: Your own id, or null, for each seat. If you add or remove Ann's id, she
                stays the same person. If you change it from `u1` to `u2`, the seat belongs to a
                different person. If you give her the id of Di from an earlier game of the series,
                the two are merged unless they have sat in the same game.
            computer_seats: The seats that the server plays. At least one must be left to a
                person, who makes the opening roll. The computer uses the server's die whatever
                `dice` says, and makes the guess with the most expected points. It plays in the same
                write that made it its turn.
            whole_series: Make the changes to names, ids and metadata in every game of the
                series, or refuse and change none. It corrects each person wherever they sit, and
                moves nobody. So Bo and Ann in place of Ann and Bo exchanges their names in every
                game, and Ann stays the same person if her id changes from `u1` to `u2`. A value
                that you send unchanged is not copied to the other games. The default is `false`.
            erase_old: Overwrite the changed values in the history, for good. If you send
                `players` with no name changed, every seat loses its earlier names, and the same
                goes for `player_ids` and `metadata`. That includes whoever had such a seat before
                its present player. With `whole_series`, the players' earlier values also go from
                the other games. The default is `false`.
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
            variant: Leave it out to play the same variant again.
            targets: Needed when changing to `target_sum`.
            house_rules: The house rules that are to change.
            players: Who plays, in seat order. People are recognised by their id, or else by
                their name, and anyone else is new. Those who stay keep their id, target and
                computer seat, unless the request gives others. If someone with an id comes back
                after sitting out, send their id again. Someone whose games have all been deleted
                counts as new, and gets a new key.
            player_ids: Your own id, or null, for each seat. The ids must all differ, and only a
                host can read them.
            computer_seats: The seats that the server plays. At least one must be left to a
                person, who makes the opening roll. The computer uses the server's die whatever
                `dice` says, and makes the guess with the most expected points. It plays in the same
                write that made it its turn.
            dice: Leave it out to keep the same kind of die.
            played_at: When the game was played, as for a sheet from paper. It may be at most a
                day ahead. Without it, the time at which the game first finishes is used.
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
            expected_version: Write only if the game is still at this version. Otherwise the
                request gets `version_conflict`, with the current `version`.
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

        It then has no winners and is in no statistics, and playing or editing it gets
        `game_finished`. Until it has a rematch, an undo reopens it, whatever `dice` says.

        To replace a wrongly chosen rematch, end it and ask for its rematch. The same seat
        then starts. A host can end any game. A seat key can end only a rematch that has no
        rolls, and can undo that.

        Args:
            expected_version: Write only if the game is still at this version. Otherwise the
                request gets `version_conflict`, with the current `version`.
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

        A seat key belongs to a person, so call this again after the people have changed. It
        cannot write to a game that its person sits out, and it opens nothing once they are
        forgotten.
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
            expected_version: Write only if the game is still at this version. Otherwise the
                request gets `version_conflict`, with the current `version`.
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
            expected_version: Write only if the game is still at this version. Otherwise the
                request gets `version_conflict`, with the current `version`.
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

        Undoing a person's roll also removes the computer's rolls after it, and undoing a
        server's roll removes its ties. If only the server rolls, rolls and guesses cannot
        be undone.

        A seat key can undo only that seat's actions. In a finished game, it must do so
        within two minutes of the finish, and before there is a rematch.

        Args:
            expected_version: Write only if the game is still at this version. Otherwise the
                request gets `version_conflict`, with the current `version`.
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

        Like any edit, it drops an announced guess, and reopens a finished game if rolls are
        then missing.

        Args:
            expected_version: Write only if the game is still at this version. Otherwise the
                request gets `version_conflict`, with the current `version`.
            value: The right value.
            guess: The right guess. It applies to any ties in the same turn too.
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
        every game does get its wins. As in the statistics, a game played alone gives no
        win.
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

        A name that a spreadsheet would take for a formula, a number or a date, such as
        `=1+1`, `007` or `May 5`, gets an apostrophe in front.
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

        Text may be in UTF-8 or Windows-1252, or in UTF-16 or UTF-32 with a byte-order mark.

        **Lists.**

        - The rolls must stand together and be written in one way. `[3,5,2]`, `3.0`, full-
          width digits and what numpy, pandas and R print all work. Words must be all
          English or all Norwegian.
        - A guess belongs to the nearer number. Halfway between two, it goes to the one that
          can take it, or else to the same side as the other guesses.
        - A number from 1 to 6 apart from the rolls is skipped if a word says what it is, as
          in `5 June`, `Target 5` or `Round 2`. Below the rolls, so are `Åse: 4 points` and
          up to four numbers under `Final score`.
        - A face below a ruled line or an unknown heading is refused, since it may be a
          score. So are `*6` after unmarked rolls, `3 4 (1) 2`, sums, and running totals
          under no names.

        **Tables.**

        - Cells are separated by commas, semicolons or tabs, or by what a first line `sep=…`
          names. A code fence round the table is ignored, and `4.0` and `4,0` are 4. There
          may be 256 columns.
        - A column can hold the rolls if most of its cells are faces, unless its heading is
          Points, Seat or the like. Among several, one that counts 1, 2, 3 or repeats one
          number is left out. One headed Value, Die or Terning is chosen, unless another is
          headed Roll, Result, Die 2 or the like. Guesses stand under Guess or Gjetning.
        - A column headed No or Round puts sorted rows back in order. A row with no roll, a
          gap in the numbering, and a player with too few rolls are refused.
        - Up to 20 last rows with a label such as Sum or Average are skipped, if their
          number is not 1 to 6 or really is the sum or the average. A last row with no
          number, or with a new label, is refused.
        - In a log, each time, label, number and list of numbers is a column. JSON must hold
          one list of rolls, or one list of objects, whose keys are then the headings.

        **Names.**

        - On a paper sheet, a total never falls, and may be blank, 0 or a dash.
        - Rows with a name each are read in order, and after a tie the same name comes
          again. If they also have a round, they are sorted by it, and then by the order in
          which the names first appear.
        - A column for each name is read in order if each row has one roll. Full columns, a
          line for each name, and rows that are grouped by name need `by_player`.
        - Labels that recur in turn are names, unless they are all colours or known
          headings. A single label is a name only under a heading such as Player.

        **Workbooks.**

        - The one visible sheet with rolls is read, including its hidden rows, which
          `passed_over` then mentions. A formula gives its saved value, but one that sums
          the cells above it is no roll.
        - A separate process opens the workbook. It may take 8 seconds, and on Linux it may
          grow by 256 MiB. If it cannot start, the request gets 503 and the server logs the
          reason.

        **Exports.**

        - The sheet is read also after a spreadsheet of any region has saved it, and if its
          last rows are removed. It is refused if another row is missing or repeated, or if
          a roll would go to another player than its row names.
        - A sheet from release 1.0.0 has the names and who started, but not the variant.

        Args:
            column: The column that holds the rolls: its heading, or its number from 1. It is
                read whatever the other columns hold, unless the rows are grouped by player.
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
        group takes only that app's games. Without one, it takes no app's games.

        A request with the same Idempotency-Key returns the same group with its key, until
        that key is replaced. So that header must be a secret: random, and at least 20
        characters long.

        Args:
            variant: The variant that the group's start page offers first. The group's games
                need not use it.
            house_rules: The house rules that the start page offers.
            dice: The kind of die that the start page offers.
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
            variant: The variant that the group's start page offers first. The group's games
                need not use it.
            house_rules: The house rules that the start page offers.
            dice: The kind of die that the start page offers.
            name: Shown on its board.
            open: False closes the group, which then refuses new games and rematches. For one
                hour, host and seat keys can play out a game that is in progress: they can roll,
                guess, edit the rolls, hand a seat to the computer, and end the game. Any other
                change or deletion by them gets `forbidden`, except that a host key can still issue
                and revoke keys. True opens the group again.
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
            player: The person's name, if they have no id. Names that differ only in case, in
                width, or in the form of an apostrophe or a dash are the same. It finds whoever has
                that name in some game now. If Bob has been corrected to Bo in every game,
                forgetting Bob erases that name from the histories, and Bo stays.
            player_id: Your own id for the person. In each series it finds whoever has the id
                now, or else whoever had it last, unless they have had another id since. If you gave
                someone an id by mistake, remove it with `erase_old`, after which it no longer finds
                them.
            group: The id of the group whose games are meant. Without it, the app key's games
                are.
            name: The new name. If another person has it, a `player` is merged with them, while
                a `player_id` gets a number after the name in the games that they share.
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

        If Ann's name or id was once entered for Bo, forgetting Ann takes it out of Bo's
        history too, and Bo stays. Someone who has the same name and another id keeps their
        name.

        Args:
            player: The person's name, if they have no id. Names that differ only in case, in
                width, or in the form of an apostrophe or a dash are the same. It finds whoever has
                that name in some game now. If Bob has been corrected to Bo in every game,
                forgetting Bob erases that name from the histories, and Bo stays.
            player_id: Your own id for the person. In each series it finds whoever has the id
                now, or else whoever had it last, unless they have had another id since. If you gave
                someone an id by mistake, remove it with `erase_old`, after which it no longer finds
                them.
            group: The id of the group whose games are meant. Without it, the app key's games
                are.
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
            group: The id of the group whose games are meant. Without it, the app key's games
                are.
            status: Only games with this status.
            variant: Only games of this variant.
            player: Only games with this name, in any case.
            player_id: Only games with this player id. Needs the group's key or the app key.
            metadata: Only games with this entry, written as `name:value`. The first colon ends
                the name. Repeat it to require several. Needs the group's key or the app key.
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
            group: The id of the group whose games are meant. Without it, the app key's games
                are.
            status: Only games with this status.
            variant: Only games of this variant.
            player: Only games with this name, in any case.
            player_id: Only games with this player id. Needs the group's key or the app key.
            metadata: Only games with this entry, written as `name:value`. The first colon ends
                the name. Repeat it to require several. Needs the group's key or the app key.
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

        After a `cursor`, a "reset" or 10,000 different games, the call cannot know which
        games you have. So from then on, every changed game that does not match comes as
        "removed".

        Args:
            group: The id of the group whose games are meant. Without it, the app key's games
                are.
            status: Only games with this status.
            variant: Only games of this variant.
            player: Only games with this name, in any case.
            player_id: Only games with this player id. Needs the group's key or the app key.
            metadata: Only games with this entry, written as `name:value`. The first colon ends
                the name. Repeat it to require several. Needs the group's key or the app key.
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
            players: One to four names, in seat order. The default is `["Player 1"]`. A name has
                1 to 40 characters after trimming, of which one must be visible and none a control
                character. Two names must differ in more than case or invisible characters.
            targets: For `target_sum` only: a different target from 2 to 12 for each player.
            house_rules: Departures from the usual rules.
            rolls: Every roll so far, including the opening roll and ties. In `higher_lower` and
                `long_shot`, each roll after the first needs a guess, unless it follows a tie. A
                reply's `rolls` can be sent back as they are.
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
            include_rolls: If false, each sheet's `rolls` is left empty, which is much faster.
                The default is `true`.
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

        It assumes a fair die, and that later guesses are made for the most expected points.
        Short games are worked out exactly, and long or crowded ones are simulated, as
        `score_method` and `win_method` tell. The same Play always gets the same answer.
        Nothing is stored.

        Args:
            variant: Which of the games is played.
            players: One to four names, in seat order. The default is `["Player 1"]`. A name has
                1 to 40 characters after trimming, of which one must be visible and none a control
                character. Two names must differ in more than case or invisible characters.
            targets: For `target_sum` only: a different target from 2 to 12 for each player.
            house_rules: Departures from the usual rules.
            rolls: Every roll so far, including the opening roll and ties. In `higher_lower` and
                `long_shot`, each roll after the first needs a guess, unless it follows a tie. A
                reply's `rolls` can be sent back as they are.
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
            group: The id of the group whose games are meant. Without it, the app key's games
                are.
            status: Only games with this status.
            variant: Only games of this variant.
            player: Only games with this name, in any case.
            player_id: Only games with this player id. Needs the group's key or the app key.
            metadata: Only games with this entry, written as `name:value`. The first colon ends
                the name. Repeat it to require several. Needs the group's key or the app key.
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

        The headings are the same whoever plays, and a row's time is when its game was
        created.

        Args:
            group: The id of the group whose games are meant. Without it, the app key's games
                are.
            status: Only games with this status.
            variant: Only games of this variant.
            player: Only games with this name, in any case.
            player_id: Only games with this player id. Needs the group's key or the app key.
            metadata: Only games with this entry, written as `name:value`. The first colon ends
                the name. Repeat it to require several. Needs the group's key or the app key.
            created_after: Only games created later.
            created_before: Only games created earlier.
            finished_after: Only games finished later.
            updated_after: Only games changed later.
            finished_before: Only games finished earlier.
            played_after: Only games played then or later.
            played_before: Only games played earlier.
            rolls_per_player: Only games with this many rolls each.
            details: Add the time of play, the seat counted from 0, the rolls per player, the
                target and `Won`. In a finished game of two or more, `Won` is 1 for the seats in
                `counted_winners` and 0 for the others.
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

        Keep the host key, since the server stores only its hash. If you send a key, it must
        be an app key, and the game then belongs to that app.

        For 24 hours, a request with the same Idempotency-Key returns the same game with its
        keys. So that header must be a secret: random, and at least 20 characters long.

        Args:
            variant: Which of the games is played.
            players: One to four names, in seat order. The default is `["Player 1"]`. A name has
                1 to 40 characters after trimming, of which one must be visible and none a control
                character. Two names must differ in more than case or invisible characters.
            targets: For `target_sum` only: a different target from 2 to 12 for each player.
            house_rules: Departures from the usual rules.
            rolls: Every roll so far, including the opening roll and ties. In `higher_lower` and
                `long_shot`, each roll after the first needs a guess, unless it follows a tie. A
                reply's `rolls` can be sent back as they are.
            standing_guess: A guess announced for the throw to come.
            dice: Who may roll. `physical` takes only logged rolls. `server` takes only the
                server's, which come from a secure random source and cannot be changed. `either`
                takes both. The default is `"either"`.
            metadata: Your own strings, by name. Only a host can read them. The name
                `onedie.hidden` is refused.
            player_ids: Your own id, or null, for each seat. The ids must all differ, and only a
                host can read them.
            computer_seats: The seats that the server plays. At least one must be left to a
                person, who makes the opening roll. The computer uses the server's die whatever
                `dice` says, and makes the guess with the most expected points. It plays in the same
                write that made it its turn.
            group: The id of a group to put the game in. Its rematches stay in the group. No
                reply shows a game's group, since whoever has that id can see all its games.
            played_at: When the game was played, as for a sheet from paper. It may be at most a
                day ahead. Without it, the time at which the game first finishes is used.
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
            group: The id of the group whose games are meant. Without it, the app key's games
                are.
            status: Only games with this status.
            variant: Only games of this variant.
            player: Only games with this name, in any case.
            player_id: Only games with this player id. Needs the group's key or the app key.
            metadata: Only games with this entry, written as `name:value`. The first colon ends
                the name. Repeat it to require several. Needs the group's key or the app key.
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
            expected_version: Write only if the game is still at this version. Otherwise the
                request gets `version_conflict`, with the current `version`.
            value: What the die showed. Leave it out to have the server roll.
            guess: Needed when `next.needs_guess` is true.
            seat: If you give this, the roll is refused unless it is this seat's turn.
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

        Like any edit, it drops an announced guess, and reopens a finished game if rolls are
        then missing. A roll keeps its `source` unless its place, value or seat changes.

        Args:
            rolls: Every throw in order, as in a Play.
            expected_version: Write only if the game is still at this version. Otherwise the
                request gets `version_conflict`, with the current `version`.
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

        A series of up to 20 games changes all at once. A longer one changes a few games at
        a time, the newest first, while play goes on. Until that is done, another change to
        its people gets 503: a new name or id, an added player, a rematch with other
        players, `whole_series` or `erase_old`. While metadata is being changed through the
        series, any other change of metadata gets 503 too.

        After a 503 or no answer, send the request again. That also finishes the work if the
        server stopped halfway. If nobody repeats it, the first change to the series' people
        after 30 seconds does.

        Args:
            expected_version: Write only if the game is still at this version. Otherwise the
                request gets `version_conflict`, with the current `version`.
            players: As many names as before. Take a game between Ann and Bo. Anne and Bo
                renames Ann, who keeps her wins. Bo and Ann moves the two people, with their keys
                and their wins from other games, while this game's rolls, targets, computer seats
                and result stay with the seat. If Ann's seat keeps an id, nobody moves and both are
                renamed. Bo and Cy moves Bo, and seats a new person in place of Ann. Di and Bo,
                where Di has played earlier in the series, merges Ann and Di for good, unless they
                have sat in the same game.
            targets: New targets. The game is scored again.
            metadata: Your own strings, by name. Only a host can read them. The name
                `onedie.hidden` is refused.
            player_ids: Your own id, or null, for each seat. If you add or remove Ann's id, she
                stays the same person. If you change it from `u1` to `u2`, the seat belongs to a
                different person. If you give her the id of Di from an earlier game of the series,
                the two are merged unless they have sat in the same game.
            computer_seats: The seats that the server plays. At least one must be left to a
                person, who makes the opening roll. The computer uses the server's die whatever
                `dice` says, and makes the guess with the most expected points. It plays in the same
                write that made it its turn.
            whole_series: Make the changes to names, ids and metadata in every game of the
                series, or refuse and change none. It corrects each person wherever they sit, and
                moves nobody. So Bo and Ann in place of Ann and Bo exchanges their names in every
                game, and Ann stays the same person if her id changes from `u1` to `u2`. A value
                that you send unchanged is not copied to the other games. The default is `false`.
            erase_old: Overwrite the changed values in the history, for good. If you send
                `players` with no name changed, every seat loses its earlier names, and the same
                goes for `player_ids` and `metadata`. That includes whoever had such a seat before
                its present player. With `whole_series`, the players' earlier values also go from
                the other games. The default is `false`.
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
            variant: Leave it out to play the same variant again.
            targets: Needed when changing to `target_sum`.
            house_rules: The house rules that are to change.
            players: Who plays, in seat order. People are recognised by their id, or else by
                their name, and anyone else is new. Those who stay keep their id, target and
                computer seat, unless the request gives others. If someone with an id comes back
                after sitting out, send their id again. Someone whose games have all been deleted
                counts as new, and gets a new key.
            player_ids: Your own id, or null, for each seat. The ids must all differ, and only a
                host can read them.
            computer_seats: The seats that the server plays. At least one must be left to a
                person, who makes the opening roll. The computer uses the server's die whatever
                `dice` says, and makes the guess with the most expected points. It plays in the same
                write that made it its turn.
            dice: Leave it out to keep the same kind of die.
            played_at: When the game was played, as for a sheet from paper. It may be at most a
                day ahead. Without it, the time at which the game first finishes is used.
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
            expected_version: Write only if the game is still at this version. Otherwise the
                request gets `version_conflict`, with the current `version`.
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

        It then has no winners and is in no statistics, and playing or editing it gets
        `game_finished`. Until it has a rematch, an undo reopens it, whatever `dice` says.

        To replace a wrongly chosen rematch, end it and ask for its rematch. The same seat
        then starts. A host can end any game. A seat key can end only a rematch that has no
        rolls, and can undo that.

        Args:
            expected_version: Write only if the game is still at this version. Otherwise the
                request gets `version_conflict`, with the current `version`.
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

        A seat key belongs to a person, so call this again after the people have changed. It
        cannot write to a game that its person sits out, and it opens nothing once they are
        forgotten.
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
            expected_version: Write only if the game is still at this version. Otherwise the
                request gets `version_conflict`, with the current `version`.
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
            expected_version: Write only if the game is still at this version. Otherwise the
                request gets `version_conflict`, with the current `version`.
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

        Undoing a person's roll also removes the computer's rolls after it, and undoing a
        server's roll removes its ties. If only the server rolls, rolls and guesses cannot
        be undone.

        A seat key can undo only that seat's actions. In a finished game, it must do so
        within two minutes of the finish, and before there is a rematch.

        Args:
            expected_version: Write only if the game is still at this version. Otherwise the
                request gets `version_conflict`, with the current `version`.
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

        Like any edit, it drops an announced guess, and reopens a finished game if rolls are
        then missing.

        Args:
            expected_version: Write only if the game is still at this version. Otherwise the
                request gets `version_conflict`, with the current `version`.
            value: The right value.
            guess: The right guess. It applies to any ties in the same turn too.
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
        every game does get its wins. As in the statistics, a game played alone gives no
        win.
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

        A name that a spreadsheet would take for a formula, a number or a date, such as
        `=1+1`, `007` or `May 5`, gets an apostrophe in front.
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

        Text may be in UTF-8 or Windows-1252, or in UTF-16 or UTF-32 with a byte-order mark.

        **Lists.**

        - The rolls must stand together and be written in one way. `[3,5,2]`, `3.0`, full-
          width digits and what numpy, pandas and R print all work. Words must be all
          English or all Norwegian.
        - A guess belongs to the nearer number. Halfway between two, it goes to the one that
          can take it, or else to the same side as the other guesses.
        - A number from 1 to 6 apart from the rolls is skipped if a word says what it is, as
          in `5 June`, `Target 5` or `Round 2`. Below the rolls, so are `Åse: 4 points` and
          up to four numbers under `Final score`.
        - A face below a ruled line or an unknown heading is refused, since it may be a
          score. So are `*6` after unmarked rolls, `3 4 (1) 2`, sums, and running totals
          under no names.

        **Tables.**

        - Cells are separated by commas, semicolons or tabs, or by what a first line `sep=…`
          names. A code fence round the table is ignored, and `4.0` and `4,0` are 4. There
          may be 256 columns.
        - A column can hold the rolls if most of its cells are faces, unless its heading is
          Points, Seat or the like. Among several, one that counts 1, 2, 3 or repeats one
          number is left out. One headed Value, Die or Terning is chosen, unless another is
          headed Roll, Result, Die 2 or the like. Guesses stand under Guess or Gjetning.
        - A column headed No or Round puts sorted rows back in order. A row with no roll, a
          gap in the numbering, and a player with too few rolls are refused.
        - Up to 20 last rows with a label such as Sum or Average are skipped, if their
          number is not 1 to 6 or really is the sum or the average. A last row with no
          number, or with a new label, is refused.
        - In a log, each time, label, number and list of numbers is a column. JSON must hold
          one list of rolls, or one list of objects, whose keys are then the headings.

        **Names.**

        - On a paper sheet, a total never falls, and may be blank, 0 or a dash.
        - Rows with a name each are read in order, and after a tie the same name comes
          again. If they also have a round, they are sorted by it, and then by the order in
          which the names first appear.
        - A column for each name is read in order if each row has one roll. Full columns, a
          line for each name, and rows that are grouped by name need `by_player`.
        - Labels that recur in turn are names, unless they are all colours or known
          headings. A single label is a name only under a heading such as Player.

        **Workbooks.**

        - The one visible sheet with rolls is read, including its hidden rows, which
          `passed_over` then mentions. A formula gives its saved value, but one that sums
          the cells above it is no roll.
        - A separate process opens the workbook. It may take 8 seconds, and on Linux it may
          grow by 256 MiB. If it cannot start, the request gets 503 and the server logs the
          reason.

        **Exports.**

        - The sheet is read also after a spreadsheet of any region has saved it, and if its
          last rows are removed. It is refused if another row is missing or repeated, or if
          a roll would go to another player than its row names.
        - A sheet from release 1.0.0 has the names and who started, but not the variant.

        Args:
            column: The column that holds the rolls: its heading, or its number from 1. It is
                read whatever the other columns hold, unless the rows are grouped by player.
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
        group takes only that app's games. Without one, it takes no app's games.

        A request with the same Idempotency-Key returns the same group with its key, until
        that key is replaced. So that header must be a secret: random, and at least 20
        characters long.

        Args:
            variant: The variant that the group's start page offers first. The group's games
                need not use it.
            house_rules: The house rules that the start page offers.
            dice: The kind of die that the start page offers.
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
            variant: The variant that the group's start page offers first. The group's games
                need not use it.
            house_rules: The house rules that the start page offers.
            dice: The kind of die that the start page offers.
            name: Shown on its board.
            open: False closes the group, which then refuses new games and rematches. For one
                hour, host and seat keys can play out a game that is in progress: they can roll,
                guess, edit the rolls, hand a seat to the computer, and end the game. Any other
                change or deletion by them gets `forbidden`, except that a host key can still issue
                and revoke keys. True opens the group again.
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
            player: The person's name, if they have no id. Names that differ only in case, in
                width, or in the form of an apostrophe or a dash are the same. It finds whoever has
                that name in some game now. If Bob has been corrected to Bo in every game,
                forgetting Bob erases that name from the histories, and Bo stays.
            player_id: Your own id for the person. In each series it finds whoever has the id
                now, or else whoever had it last, unless they have had another id since. If you gave
                someone an id by mistake, remove it with `erase_old`, after which it no longer finds
                them.
            group: The id of the group whose games are meant. Without it, the app key's games
                are.
            name: The new name. If another person has it, a `player` is merged with them, while
                a `player_id` gets a number after the name in the games that they share.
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

        If Ann's name or id was once entered for Bo, forgetting Ann takes it out of Bo's
        history too, and Bo stays. Someone who has the same name and another id keeps their
        name.

        Args:
            player: The person's name, if they have no id. Names that differ only in case, in
                width, or in the form of an apostrophe or a dash are the same. It finds whoever has
                that name in some game now. If Bob has been corrected to Bo in every game,
                forgetting Bob erases that name from the histories, and Bo stays.
            player_id: Your own id for the person. In each series it finds whoever has the id
                now, or else whoever had it last, unless they have had another id since. If you gave
                someone an id by mistake, remove it with `erase_old`, after which it no longer finds
                them.
            group: The id of the group whose games are meant. Without it, the app key's games
                are.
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
            group: The id of the group whose games are meant. Without it, the app key's games
                are.
            status: Only games with this status.
            variant: Only games of this variant.
            player: Only games with this name, in any case.
            player_id: Only games with this player id. Needs the group's key or the app key.
            metadata: Only games with this entry, written as `name:value`. The first colon ends
                the name. Repeat it to require several. Needs the group's key or the app key.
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
            group: The id of the group whose games are meant. Without it, the app key's games
                are.
            status: Only games with this status.
            variant: Only games of this variant.
            player: Only games with this name, in any case.
            player_id: Only games with this player id. Needs the group's key or the app key.
            metadata: Only games with this entry, written as `name:value`. The first colon ends
                the name. Repeat it to require several. Needs the group's key or the app key.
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

        After a `cursor`, a "reset" or 10,000 different games, the call cannot know which
        games you have. So from then on, every changed game that does not match comes as
        "removed".

        Args:
            group: The id of the group whose games are meant. Without it, the app key's games
                are.
            status: Only games with this status.
            variant: Only games of this variant.
            player: Only games with this name, in any case.
            player_id: Only games with this player id. Needs the group's key or the app key.
            metadata: Only games with this entry, written as `name:value`. The first colon ends
                the name. Repeat it to require several. Needs the group's key or the app key.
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
            players: One to four names, in seat order. The default is `["Player 1"]`. A name has
                1 to 40 characters after trimming, of which one must be visible and none a control
                character. Two names must differ in more than case or invisible characters.
            targets: For `target_sum` only: a different target from 2 to 12 for each player.
            house_rules: Departures from the usual rules.
            rolls: Every roll so far, including the opening roll and ties. In `higher_lower` and
                `long_shot`, each roll after the first needs a guess, unless it follows a tie. A
                reply's `rolls` can be sent back as they are.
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
            include_rolls: If false, each sheet's `rolls` is left empty, which is much faster.
                The default is `true`.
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

        It assumes a fair die, and that later guesses are made for the most expected points.
        Short games are worked out exactly, and long or crowded ones are simulated, as
        `score_method` and `win_method` tell. The same Play always gets the same answer.
        Nothing is stored.

        Args:
            variant: Which of the games is played.
            players: One to four names, in seat order. The default is `["Player 1"]`. A name has
                1 to 40 characters after trimming, of which one must be visible and none a control
                character. Two names must differ in more than case or invisible characters.
            targets: For `target_sum` only: a different target from 2 to 12 for each player.
            house_rules: Departures from the usual rules.
            rolls: Every roll so far, including the opening roll and ties. In `higher_lower` and
                `long_shot`, each roll after the first needs a guess, unless it follows a tie. A
                reply's `rolls` can be sent back as they are.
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
            group: The id of the group whose games are meant. Without it, the app key's games
                are.
            status: Only games with this status.
            variant: Only games of this variant.
            player: Only games with this name, in any case.
            player_id: Only games with this player id. Needs the group's key or the app key.
            metadata: Only games with this entry, written as `name:value`. The first colon ends
                the name. Repeat it to require several. Needs the group's key or the app key.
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

        The headings are the same whoever plays, and a row's time is when its game was
        created.

        Args:
            group: The id of the group whose games are meant. Without it, the app key's games
                are.
            status: Only games with this status.
            variant: Only games of this variant.
            player: Only games with this name, in any case.
            player_id: Only games with this player id. Needs the group's key or the app key.
            metadata: Only games with this entry, written as `name:value`. The first colon ends
                the name. Repeat it to require several. Needs the group's key or the app key.
            created_after: Only games created later.
            created_before: Only games created earlier.
            finished_after: Only games finished later.
            updated_after: Only games changed later.
            finished_before: Only games finished earlier.
            played_after: Only games played then or later.
            played_before: Only games played earlier.
            rolls_per_player: Only games with this many rolls each.
            details: Add the time of play, the seat counted from 0, the rolls per player, the
                target and `Won`. In a finished game of two or more, `Won` is 1 for the seats in
                `counted_winners` and 0 for the others.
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
