"""Creates the tables for games, their histories, and the idempotency keys that created them."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    time = sa.DateTime(timezone=True)
    op.create_table(
        "games",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("series_id", sa.String, nullable=False, index=True),
        sa.Column("rematch_id", sa.String),
        sa.Column("app", sa.String),
        sa.Column("dice", sa.String, nullable=False),
        sa.Column("rewrites", sa.Integer, nullable=False),
        sa.Column("play", sa.JSON, nullable=False),
        sa.Column("caller_metadata", sa.JSON, nullable=False),
        sa.Column("key_hashes", sa.JSON, nullable=False),
        sa.Column("created_at", time, nullable=False),
        sa.Column("updated_at", time, nullable=False),
        sa.Column("variant", sa.String, nullable=False),
        sa.Column("status", sa.String, nullable=False),
        sa.Column("winners", sa.String, nullable=False),
    )
    op.create_index("ix_games_app", "games", ["app", "created_at", "id"])
    op.create_table(
        "writes",
        sa.Column("game_id", sa.String, _of_a_game(), primary_key=True),
        sa.Column("version", sa.Integer, primary_key=True),
        sa.Column("at", time, nullable=False),
        sa.Column("author", sa.String, nullable=False),
        sa.Column("change", sa.JSON, nullable=False),
        sa.Column("receipt", sa.String, unique=True, index=True),
        sa.Column("request_hash", sa.String),
    )
    op.create_table(
        "creations",
        sa.Column("key_hash", sa.String, primary_key=True),
        sa.Column("request_hash", sa.String, nullable=False),
        sa.Column("salt", sa.String, nullable=False),
        sa.Column("game_id", sa.String, _of_a_game(), nullable=False, index=True),
        sa.Column("at", time, nullable=False),
    )


def _of_a_game() -> sa.ForeignKey:
    return sa.ForeignKey("games.id", ondelete="CASCADE")
