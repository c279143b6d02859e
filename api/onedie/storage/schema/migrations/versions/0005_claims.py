"""Adds `series.claim` and `groups.closed_at`."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_groups = sa.table(
    "groups", sa.column("is_open", sa.Boolean), sa.column("updated_at"), sa.column("closed_at")
)


def upgrade() -> None:
    op.add_column("series", sa.Column("claim", sa.String))
    is_claimed = sa.text("claim IS NOT NULL")
    op.create_index(
        "ix_series_claimed", "series", ["id"], sqlite_where=is_claimed, postgresql_where=is_claimed
    )
    op.add_column("groups", sa.Column("closed_at", sa.DateTime(timezone=True)))
    # Earlier releases did not store the time of closing, so use the group's last change.
    op.execute(sa.update(_groups).where(~_groups.c.is_open).values(closed_at=_groups.c.updated_at))
