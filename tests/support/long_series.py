"""Makes a long series in one commit, by the server's own functions. The API would take seconds."""

from contextlib import closing
from dataclasses import replace
from datetime import timedelta

from sqlalchemy import select

from onedie.games.access.callers import Caller
from onedie.games.people.matching import Roster
from onedie.games.play.creation import save_new
from onedie.games.play.rematches import Rematch, next_game
from onedie.games.writes import record
from onedie.storage import Batch, Change, Prefetch
from onedie.storage.connections.database import Database
from onedie.storage.schema.tables import SERIES
from tests.support.api import Table


def with_rematches(database, first, lineups):
    """Returns `first` and a rematch for each list of names. All but the last have been ended."""
    with database.writing() as connection:
        batch, host = Batch(connection, [Prefetch([first.id])]), Caller("host")
        [game] = batch.games([first.id])
        ids, seatings = [game.id], {game.people: None}
        for names in lineups:
            new = next_game(game, Rematch(players=names), Roster(seatings))
            if game.position.next:
                game = record(batch, game, host, Change("end", ended=True)).game
            at = record(batch, game, host, Change("rematch", rematch_id=new.id)).game.updated_at
            game = new._replace(created_at=at, updated_at=at)
            save_new(batch, game, "host")
            ids.append(game.id)
            seatings[game.people] = None
        batch.flush()
    return [Table(first.api, id, first.keys) for id in ids]


def long_series(database_url, first, length):
    """Returns `first` and its rematches with the same people, `length` games in all."""
    with closing(Database(database_url)) as database:
        return with_rematches(database, first, [first.names()] * (length - 1))


def claim_on(database_url, first):
    with closing(Database(database_url)) as database, database.reader.connect() as connection:
        return connection.scalar(select(SERIES.c.claim).where(SERIES.c.id == first.id))


def let_claim_lapse(database_url, first):
    age_claim(database_url, first, seconds=30)


def age_claim(database_url, first, seconds):
    """Has the same effect as waiting for that long."""
    with closing(Database(database_url)) as database, database.writing() as connection:
        claims = Batch(connection, [Prefetch(series_ids=[first.id])]).claims
        claim = claims.get(first.id)
        claims.save(
            first.id, replace(claim, lapses_at=claim.lapses_at - timedelta(seconds=seconds))
        )
