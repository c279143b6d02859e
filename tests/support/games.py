"""A stored game held in memory, which the decisions in games/ can be run on with no server."""

from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest

from onedie.errors import InvalidRequest
from onedie.games import changes
from onedie.games.access.callers import Caller
from onedie.games.play import edits, turns
from onedie.games.play.die import with_computer_turns
from onedie.rules import Play, Roll, position_from_play
from onedie.storage import HistoryEntry, StoredGame

HOST = Caller("host")
SEATS = [Caller(seat) for seat in range(4)]
TWO = ["Åse", "Bo"]
START = datetime(2026, 1, 1, tzinfo=UTC)


def higher(value):
    return Roll(value=value, guess="higher")


def lower(value):
    return Roll(value=value, guess="lower")


def stored_game(variant="runs", *, stored=None, **play):
    """The keywords are those of a Play, and `stored` has any other fields of the StoredGame."""
    position = position_from_play(Play(variant=variant, **play))
    return StoredGame("first", "first", position, [], START, START)._replace(**stored or {})


@contextmanager
def invalid(*pointers):
    with pytest.raises(InvalidRequest) as raised:
        yield
    assert [error.pointer for error in raised.value.field_errors] == list(pointers)


class Game:
    """Takes the arguments of `stored_game`. The server's die gives the values in `die` in turn."""

    def __init__(self, variant="runs", *, die=(), **fields):
        self.stored = stored_game(variant, **fields)
        self.die = iter(die).__next__

    def apply(self, change, by=HOST):
        """Makes the next version a second after the last, and returns the Change that did it."""
        game = self.stored
        change = with_computer_turns(self.die, game, change, by.author)
        at = game.updated_at + timedelta(seconds=1)
        entry = HistoryEntry(game.id, game.version + 1, at, by.author, change)
        self.stored = changes.apply(game, entry)
        return change

    def roll(self, value=None, guess=None, *, seat=None, by=HOST):
        return self.apply(turns.decide_roll(self.stored, by, self.die, value, guess, seat), by)

    def guess(self, guess, by=HOST):
        return self.apply(turns.decide_guess(self.stored, by, guess), by)

    def end(self, by=HOST):
        return self.apply(turns.decide_end(self.stored, by), by)

    def undo(self, by=HOST, with_edits=False):
        return self.apply(edits.decide_undo(self.stored, by, with_edits=with_edits), by)

    def correct(self, index, value=None, guess=None, by=HOST):
        return self.apply(edits.decide_correction(self.stored, by, index, value, guess), by)

    def rewrite(self, rolls, by=HOST):
        return self.apply(edits.decide_rewrite(self.stored, by, rolls), by)

    @property
    def position(self):
        return self.stored.position

    @property
    def values(self):
        return [throw.value for throw in self.position.throws]

    @property
    def guesses(self):
        return [throw.guess for throw in self.position.throws]

    @property
    def sources(self):
        return [throw.source for throw in self.position.throws]
