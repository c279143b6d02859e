"""Games on disk. The only package that speaks SQL."""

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
