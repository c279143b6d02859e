"""Reads uploaded files in threads, so that a large one holds up neither rolls nor other files."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import nullcontext
from typing import NamedTuple, TypeVar

from starlette.types import Receive

from onedie.concurrency import BoundedPool, KeyedLock
from onedie.errors import InvalidRequest, RateLimited, Unavailable
from onedie.formats.reader import is_zip, lines_of, read_lines
from onedie.formats.records import Options, Reading
from onedie.formats.workbooks import Stop
from onedie.logs import log_sparingly
from onedie.web.requests.body import wait_for_disconnect
from onedie.wording import Language

# A text file of up to this many bytes is parsed on the event loop, which is quicker than a thread.
_SMALL_FILE = 1024
# How many larger text files, and how many workbooks, one address may have waiting or being read.
FILES_OF_ONE_ADDRESS = 4

T = TypeVar("T")
_log = logging.getLogger("onedie.server")


class Sender(NamedTuple):
    """The client that waits for a file to be read."""

    # Its IP address, or None if it has no limits.
    address: str | None
    # Its request's `receive`, which tells when it hangs up. The body must have been read.
    receive: Receive


class FileReader:
    """Queues files for reading. Workbooks have their own queue, since each may take seconds.

    An address has one file in a queue at a time, and its others wait their turn outside. So a file
    waits for at most one file from each other address, and for the one that is being read.
    """

    def __init__(self) -> None:
        self._texts = BoundedPool("files")
        self._workbooks = BoundedPool("workbooks")
        self._turns = KeyedLock()

    async def read(self, sender: Sender, content: bytes | str, options: Options) -> Reading:
        """Return the file's reading.

        Raises UnreadableRolls, or RateLimited or Unavailable if too many files are waiting.
        """

        def read(stop: Stop | None) -> Reading:
            return read_lines(lines_of(content, options, stop=stop), options)

        return await self._run(sender, content, read)

    async def text_of(self, sender: Sender, content: bytes, language: Language) -> str:
        """Return the file as text, which for a workbook is CSV. It raises as `read` does."""

        def convert(stop: Stop | None) -> str:
            return "\r\n".join(lines_of(content, Options(), language, stop))

        return await self._run(sender, content, convert)

    def close(self) -> None:
        self._texts.close()
        self._workbooks.close()

    async def _run(
        self, sender: Sender, content: bytes | str, work: Callable[[Stop | None], T]
    ) -> T:
        """Return what `work` returns, but drop the work if the client hangs up first."""
        if len(content) <= _SMALL_FILE and not is_zip(content):
            return work(None)
        stop: Stop = Future()
        pool = self._workbooks if is_zip(content) else self._texts
        reading = asyncio.create_task(self._in_turn(pool, sender.address, lambda: work(stop)))
        leaving = asyncio.create_task(wait_for_disconnect(sender.receive))
        try:
            await asyncio.wait((reading, leaving), return_when=asyncio.FIRST_COMPLETED)
            if not reading.done():
                raise InvalidRequest.at("", "The client hung up before its file was read.")
            return reading.result()
        finally:
            reading.cancel()
            leaving.cancel()
            stop.set_result(None)

    async def _in_turn(self, pool: BoundedPool, address: str | None, work: Callable[[], T]) -> T:
        if self._turns.count((pool, address)) >= FILES_OF_ONE_ADDRESS:
            raise RateLimited(
                f"One address may have {FILES_OF_ONE_ADDRESS} files waiting to be read. Try again "
                "shortly, or use an app key."
            )
        try:
            async with self._turns.hold((pool, address)) if address else nullcontext():
                return await pool.run(work)
        except ChildProcessError as error:
            # The reason may name the server's files, so it goes only to the log.
            log_sparingly(_log, logging.ERROR, "%s", error)
            raise Unavailable(
                "This server cannot open workbooks just now. Send the sheet as CSV instead.",
                cause="no_workbooks",
            ) from None
