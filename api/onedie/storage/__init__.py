"""Stores games in SQLite or PostgreSQL. This is the only package that uses SQL.

Other packages mostly need only `Store` and the types in `records.py`.

Glossary:

- batch, Prefetch: A batch is the writes that share one transaction. A Prefetch says what it must
  lock and read for one of them.
- tag: The stored hash of a name, a player id or a metadata entry, by which a filter finds a game.
- category: The finished games of one variant and length, whose scores can be compared.
- idle, purge: A game or a group is idle if it has had no write since a given time. `onedie purge`
  deletes those.
- mark: A bit in a SQLite file's header, which says that the file is a backup, or that something in
  it has been erased.
- stray copy, to compact: A stray copy is an erased value that is left in a SQLite file's unused
  space. Compacting rewrites the file without them.
- `resync_before`: The time up to which a restore or a purge has lost changes. A client whose copy
  is older must list its games again.
- `horizons`, `receipt`, `version_floor`: The database's spellings of `resync_before`, an
  idempotency key's hash and `min_next_version`.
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
