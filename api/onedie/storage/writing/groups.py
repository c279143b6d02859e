"""Reads and writes groups. Unlike a game, a group is written immediately, and not at `flush`."""

from sqlalchemy import ColumnElement, Connection, bindparam, delete, insert, select, update

from onedie.storage.records import StoredGroup
from onedie.storage.schema.tables import GROUPS

_AMONG = select(GROUPS).where(GROUPS.c.id.in_(bindparam("wanted", expanding=True)))


class GroupTable:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.has_deleted = False

    def get(self, group_id: str, *, lock: bool = False) -> StoredGroup | None:
        return self._find(GROUPS.c.id == group_id, lock=lock)

    def with_key(self, key_hash: str) -> StoredGroup | None:
        return self._find(GROUPS.c.key_hash == key_hash)

    def created_by(self, creation_hash: str) -> StoredGroup | None:
        return self._find(GROUPS.c.creation_hash == creation_hash)

    def among(self, ids: list[str]) -> list[StoredGroup]:
        found = self._connection.execute(_AMONG, {"wanted": ids})
        return [StoredGroup(**row._mapping) for row in found]

    def add(self, group: StoredGroup) -> None:
        self._connection.execute(insert(GROUPS), group._asdict())

    def replace(self, group: StoredGroup) -> None:
        self._connection.execute(update(GROUPS).where(GROUPS.c.id == group.id), group._asdict())

    def delete(self, group_id: str) -> None:
        self.has_deleted = True
        self._connection.execute(delete(GROUPS).where(GROUPS.c.id == group_id))

    def _find(self, condition: ColumnElement[bool], *, lock: bool = False) -> StoredGroup | None:
        query = select(GROUPS).where(condition)
        row = self._connection.execute(query.with_for_update() if lock else query).first()
        return None if row is None else StoredGroup(**row._mapping)
