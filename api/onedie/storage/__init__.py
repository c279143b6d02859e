"""Games on disk. The only package that speaks SQL."""

from onedie.storage.queries.selection import Selection
from onedie.storage.records import Author, Change, Creation, HistoryEntry, StoredGame, StoredGroup
from onedie.storage.store import Store
from onedie.storage.writing.batch import Batch, Prefetch

__all__ = [
    "Author",
    "Batch",
    "Change",
    "Creation",
    "HistoryEntry",
    "Prefetch",
    "Selection",
    "Store",
    "StoredGame",
    "StoredGroup",
]
