"""SQL expressions for the times by which a board selects games, and picks a table's game."""

from sqlalchemy import Text, and_, case, cast, func, or_, select

from onedie.storage.schema.tables import GAMES, WRITES

# Search the JSON as text, since PostgreSQL cannot look inside JSON that contains a NUL. Every
# release has stored a Change's fields in the order `action`, `start`, `removed`, `added`.
_CHANGE = cast(WRITES.c.change, Text)
# True for a write that adds throws and replaces none. Besides a roll, that can be a rewrite that
# only inserts rolls, or a change of seats after which the computer takes its turn.
_ADDS_THROWS = and_(
    or_(
        *(
            _CHANGE.like(f'{{"action":"{action}","start":%,"added":"%')
            for action in ("roll", "rewrite", "update", "add_player")
        )
    ),
    _CHANGE.not_like('%,"removed":"%'),
)
# When the game's latest roll was stored. It is null if the game has had none since its creation.
_ROLLED_AT = (
    select(WRITES.c.at)
    .where(WRITES.c.game_id == GAMES.c.id, _ADDS_THROWS)
    .order_by(WRITES.c.version.desc())
    .limit(1)
    .correlate(GAMES)
    .scalar_subquery()
)

# The time that decides which period a game is in. For a finished game it is `played_at`, as in the
# statistics. For any other it is when its latest roll was stored, if it has one.
LAST_PLAYED_AT = case(
    (GAMES.c.status == "finished", GAMES.c.played_at),
    else_=func.coalesce(_ROLLED_AT, GAMES.c.played_at),
)

# When the server last saw the game being played or started. Unlike LAST_PLAYED_AT, it ignores a
# date that the game was given. A finished game uses `finished_at`, which saves looking up its roll.
LAST_ACTIVE_AT = func.coalesce(GAMES.c.finished_at, _ROLLED_AT, GAMES.c.created_at)
