"""The chat bot that the manual of release 1.2.0 showed. A program like it must keep working."""

import hmac
from datetime import UTC, datetime, timedelta

from onedie_sdk import ApiError, Client

ABANDONED_AFTER = timedelta(minutes=30)
LONGEST_DOWNTIME = timedelta(days=7)


class DiceBot:
    def __init__(self, url, app_key, chat):
        self.client, self.app_key, self.chat = Client(url, key=app_key), app_key, chat

    def on_join(self, channel, user, name):
        """Someone has typed /dice in a channel."""
        number = 1
        for _ in range(12):
            try:
                game = self.seat(channel, user, name[:36] + (f" {number}" if number > 1 else ""))
            except ApiError as error:
                # A namesake gets a number. After a lost race, the next attempt sees who won it.
                number += error.code == "invalid_request"
                detail = error.detail
            else:
                link = self.links_to(game).seats[game.player_ids.index(user)]
                return self.chat.whisper(user, f"Your seat: {link}")
        return self.chat.whisper(user, f"You could not join. {detail}")

    def seat(self, channel, user, name):
        """In the user's own game, else in one that has room and no turn yet, else in a new one."""
        games = self.client.summaries.list(metadata={"channel": channel}).items
        now = datetime.now(UTC)
        playing = [game for game in games if game.next and now - game.updated_at < ABANDONED_AFTER]
        for game in playing:
            if user in game.player_ids:
                return game
        for game in playing:
            length = game.house_rules.rolls_per_player
            if len(game.players) < 4 and all(each.rolls_left == length for each in game.players):
                return self.client.games.add_player(game.id, name=name, player_id=user)
        # Two who come at once name the same table, and so only one of them creates it.
        table = f"{channel} after {games[0].id if games else None}"
        game = self.client.games.create(
            variant="runs",
            players=[name],
            player_ids=[user],
            metadata={"channel": channel, "table": table},
            idempotency_key=self.secret(table),
        )
        self.links_to(game)
        return game

    def links_to(self, game):
        """The same request gives the same keys again, so a table never needs a second set."""
        table = game.metadata["table"]
        *_, first = self.client.summaries.list(metadata={"table": table})
        keys = self.client.games.issue_keys(first.id, idempotency_key=self.secret(f"keys {table}"))
        return self.client.games.keys(game.id, key=keys.host).links

    def secret(self, purpose):
        return hmac.digest(self.app_key.encode(), purpose.encode(), "sha256").hex()

    def on_forget(self, user):
        """Someone has asked to be forgotten."""
        self.client.players.forget(player_id=user)

    def announce_games(self):
        """Runs for ever, so give it a thread of its own."""
        for game in self.client.summaries.watch(updated_after=datetime.now(UTC) - LONGEST_DOWNTIME):
            if "channel" in game.metadata and self.is_news(game):
                try:
                    # The event may be older than the bot's own note of what it has said.
                    self.announce(self.client.games.get(game.id))
                except ApiError as error:
                    print(f"Could not announce {game.id}: {error}")

    def is_news(self, game):
        said = game.metadata.get("said", "")
        if game.next:
            return not said.startswith(game.id)
        return bool(game.winners) and said != self.result_of(game)

    def result_of(self, game):
        return f"{game.id} {[(seat, game.players[seat].score) for seat in game.winners]}"

    def announce(self, game):
        if not self.is_news(game):
            return
        if game.next:
            text = f"A new game is open. Watch it at {self.links_to(game).watch}"
        else:
            names = " and ".join(game.players[seat].name for seat in game.winners)
            verb = "won with" if len(game.players) > 1 else "played alone, and scored"
            text = f"{names} {verb} {game.players[game.winners[0]].score} points."
            if game.metadata.get("said", "").startswith(f"{game.id} [("):
                text = f"Correction: {text}"
        self.chat.say(game.metadata["channel"], text)
        self.client.games.update(game.id, metadata=game.metadata | {"said": self.result_of(game)})
