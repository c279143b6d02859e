"""SQL expressions for the times by which a board selects games, and picks a table's game."""

from sqlalchemy import Text, case, cast, func, select

from onedie.storage.schema.tables import GAMES, WRITES

# Search the JSON as text, since PostgreSQL cannot look inside JSON that contains a NUL. Every
# release has stored a Change with its action first.
_IS_ROLL = cast(WRITES.c.change, Text).like('{"action":"roll"%')
# When the game's latest roll was stored. It is null if the game has had none since its creation.
_ROLLED_AT = (
    select(WRITES.c.at)
    .where(WRITES.c.game_id == GAMES.c.id, _IS_ROLL)
    .order_by(WRITES.c.version.desc())
    .limit(1)
    .correlate(GAMES)
    .scalar_subquery()
)

# The time that decides which period a game is in. For a finished game it is `played_at`, as in the
# statistics. For any other it is the latest roll, if there is one.
LAST_PLAYED_AT = case(
    (GAMES.c.status == "finished", GAMES.c.played_at),
    else_=func.coalesce(_ROLLED_AT, GAMES.c.played_at),
)

# When the server last saw the game being played or started. Unlike LAST_PLAYED_AT, it ignores a
# date that the game was given. The finish stands for the latest roll, which saves looking that up.
LAST_ACTIVE_AT = func.coalesce(GAMES.c.finished_at, _ROLLED_AT, GAMES.c.created_at)
