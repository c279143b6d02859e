"""Reads uploaded files in threads, so that a large one does not block the event loop."""

import logging
from collections.abc import Callable
from typing import TypeVar

from onedie import formats
from onedie.concurrency import BoundedPool
from onedie.errors import Unavailable
from onedie.formats.reader import is_zip, lines_of
from onedie.formats.records import Options
from onedie.logs import log_sparingly
from onedie.wording import Language

# A text file of up to this many bytes is parsed on the event loop, which is quicker than a thread.
_SMALL_FILE = 1024

T = TypeVar("T")
_log = logging.getLogger("onedie.server")


def _read(content: bytes | str, options: Options) -> formats.Reading:
    return formats.read(content, options.column, by_player=options.by_player)


class FileReader:
    """Queues files for reading. Workbooks have their own queue, since each may take seconds."""

    def __init__(self) -> None:
        self._texts = BoundedPool("files")
        self._workbooks = BoundedPool("workbooks")

    async def read(self, content: bytes | str, options: Options) -> formats.Reading:
        if len(content) <= _SMALL_FILE and not is_zip(content):
            return _read(content, options)
        return await self._run(content, lambda: _read(content, options))

    async def text_of(self, content: bytes, language: Language) -> str:
        lines = await self._run(content, lambda: lines_of(content, Options(), language))
        return "\r\n".join(lines)

    def close(self) -> None:
        self._texts.close()
        self._workbooks.close()

    async def _run(self, content: bytes | str, work: Callable[[], T]) -> T:
        try:
            return await (self._workbooks if is_zip(content) else self._texts).run(work)
        except ChildProcessError as error:
            # The reason may name the server's files, so it goes only to the log.
            log_sparingly(_log, logging.ERROR, "%s", error)
            raise Unavailable(
                "This server cannot open workbooks just now. Send the sheet as CSV instead.",
                cause="no_workbooks",
            ) from None
