"""Games on disk. The only package that speaks SQL."""

from onedie.storage.batch import Batch, Prefetch
from onedie.storage.records import Author, Change, Creation, LogEntry, StoredGame, StoredGroup
from onedie.storage.selection import Selection
from onedie.storage.store import Store

__all__ = [
    "Author",
    "Batch",
    "Change",
    "Creation",
    "LogEntry",
    "Prefetch",
    "Selection",
    "Store",
    "StoredGame",
    "StoredGroup",
]
