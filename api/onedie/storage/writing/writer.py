"""The one thread that writes. Writes that wait for it share its next commit."""

import asyncio
import sqlite3
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from sqlalchemy.exc import IntegrityError

from onedie.errors import RequestError
from onedie.storage.connections.database import LOCK_WAIT_SECONDS, TIMEOUT_SECONDS, Database
from onedie.storage.connections.outages import OUTAGES, is_deadlock, overloaded, unavailable
from onedie.storage.writing.batch import Batch, Prefetch

MAX_WAITING = 1024
MAX_BATCH = 128

T = TypeVar("T")


class _Job(NamedTuple):
    prefetch: Prefetch
    work: Callable[[Batch], Any]
    reply: asyncio.Future[Any]


class Writer:
    def __init__(self, database: Database) -> None:
        self._database = database
        # A server that was killed may have left erased values in the log.
        self._has_erased = True
        self._checkpointing: asyncio.Task[None] | None = None
        self._thread = ThreadPoolExecutor(1, "onedie-writer")
        self._waiting: deque[_Job] = deque()
        self._draining: asyncio.Task[None] | None = None

    def submit(self, prefetch: Prefetch, work: Callable[[Batch], T]) -> asyncio.Future[T]:
        """Run `work` in a transaction, and answer once that is on disk.

        `work` must raise any error before it saves, and may be run again in a new transaction.
        """
        if len(self._waiting) >= MAX_WAITING:
            raise overloaded()
        reply = asyncio.get_running_loop().create_future()
        self._waiting.append(_Job(prefetch, work, reply))
        if self._draining is None:
            self._draining = asyncio.create_task(self._drain())
        return reply

    @property
    def is_busy(self) -> bool:
        return self._draining is not None

    def schedule_checkpoint(self) -> None:
        """If SQLite's log may hold erased values, empty it within a second or so."""
        if self._has_erased and self._database.is_sqlite and self._checkpointing is None:
            self._checkpointing = asyncio.create_task(self._checkpoint_soon())

    async def close(self) -> None:
        if self._draining:
            await self._draining
        if self._checkpointing:
            self._checkpointing.cancel()
            await self._checkpoint(timeout=LOCK_WAIT_SECONDS)
        self._thread.shutdown(wait=False)

    async def _drain(self) -> None:
        while self._waiting:
            jobs = [self._waiting.popleft() for _ in range(min(len(self._waiting), MAX_BATCH))]
            try:
                async with asyncio.timeout(TIMEOUT_SECONDS):
                    outcomes = await asyncio.wrap_future(self._thread.submit(self._commit, jobs))
            except (*OUTAGES, TimeoutError) as error:
                # Those behind would only wait to meet the same outage.
                jobs += self._waiting
                self._waiting.clear()
                outcomes = [unavailable(error) for _ in jobs]
            for job, outcome in zip(jobs, outcomes, strict=True):
                if job.reply.cancelled():
                    continue
                if isinstance(outcome, Exception):
                    job.reply.set_exception(outcome)
                else:
                    job.reply.set_result(outcome)
            self.schedule_checkpoint()
        self._draining = None

    async def _checkpoint_soon(self) -> None:
        while self._has_erased:
            await asyncio.sleep(1)
            await self._checkpoint(timeout=0)
        self._checkpointing = None

    async def _checkpoint(self, timeout: float) -> None:
        def empty() -> None:
            with suppress(sqlite3.Error, *OUTAGES):
                self._has_erased = not self._database.checkpoint_wal(timeout)

        await asyncio.wrap_future(self._thread.submit(empty))

    def _commit(self, jobs: list[_Job], retries: int = 3) -> list[Any]:
        try:
            with self._database.writer.begin() as connection:
                batch = Batch(connection, [job.prefetch for job in jobs])
                outcomes = [_decide(job, batch) for job in jobs]
                batch.flush()
                self._has_erased |= batch.has_erased
            return outcomes
        except Exception as error:
            lost_race = is_deadlock(error) or isinstance(error, IntegrityError)
            if isinstance(error, OUTAGES) and not lost_race:
                raise
            # Nothing was committed. Alone, one write's fault cannot fail the others, and it holds
            # few locks. A creation that lost a race to another server finds that server's game.
            if len(jobs) > 1:
                return [self._commit([job])[0] for job in jobs]
            if retries and lost_race:
                return self._commit(jobs, retries - 1)
            return [error]


def _decide(job: _Job, batch: Batch) -> Any:
    try:
        return job.work(batch)
    except RequestError as error:
        return error
