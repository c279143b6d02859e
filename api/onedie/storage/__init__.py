"""Games on disk. The only package that speaks SQL."""

from onedie.storage.batch import Batch, Wants
from onedie.storage.records import Author, Change, Creation, Entry, StoredGame
from onedie.storage.store import Store

__all__ = ["Author", "Batch", "Change", "Creation", "Entry", "Store", "StoredGame", "Wants"]
