"""Stores games in SQLite or PostgreSQL. This is the only package that uses SQL.

Other packages mostly need only `Store` and the types in `records.py`.
"""

from onedie.storage.queries.selection import Selection
from onedie.storage.records import (
    Author,
    Change,
    CreationRecord,
    HistoryEntry,
    StoredGame,
    StoredGroup,
)
from onedie.storage.store import Store
from onedie.storage.writing.batch import Batch, Prefetch

__all__ = [
    "Author",
    "Batch",
    "Change",
    "CreationRecord",
    "HistoryEntry",
    "Prefetch",
    "Selection",
    "Store",
    "StoredGame",
    "StoredGroup",
]
