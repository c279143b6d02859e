"""The one thread that writes. Up to MAX_BATCH waiting writes share each of its transactions."""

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
        # Start as True, since a server that was killed may have left erased values in SQLite's WAL.
        self._has_erased = True
        self._checkpointing: asyncio.Task[None] | None = None
        self._thread = ThreadPoolExecutor(1, "onedie-writer")
        self._waiting: deque[_Job] = deque()
        self._draining: asyncio.Task[None] | None = None

    def submit(self, prefetch: Prefetch, work: Callable[[Batch], T]) -> asyncio.Future[T]:
        """Queue `work(batch)`, and return a future that gets its result after the commit.

        `work` must make all its checks before it saves anything, since a RequestError does not roll
        its saves back. It may be run again in a new transaction. Raises Unavailable if the queue is
        full.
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
        """If SQLite's write-ahead log may hold erased values, checkpoint it in about a second."""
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
        """Commit batches until no write is waiting, and resolve each write's future."""
        while self._waiting:
            jobs = [self._waiting.popleft() for _ in range(min(len(self._waiting), MAX_BATCH))]
            try:
                async with asyncio.timeout(TIMEOUT_SECONDS):
                    outcomes = await asyncio.wrap_future(self._thread.submit(self._commit, jobs))
            except (*OUTAGES, TimeoutError) as error:
                # Fail the writes that are still queued too, since they would meet the same outage.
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
        """Run the jobs and commit them, and return each one's result or exception.

        They share one transaction. If that fails, each is run again by itself. An outage of the
        database is raised, and not returned.
        """
        try:
            with self._database.writing() as connection:
                batch = Batch(connection, [job.prefetch for job in jobs])
                outcomes = [_decide(job, batch) for job in jobs]
                batch.flush()
                self._has_erased |= batch.has_erased
            return outcomes
        except Exception as error:
            lost_race = is_deadlock(error) or isinstance(error, IntegrityError)
            if isinstance(error, OUTAGES) and not lost_race:
                raise
            # Nothing was committed, so run each job again by itself. Then one job's fault cannot
            # fail the others. A job that lost a race to another server is retried, and sees that
            # server's write.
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
