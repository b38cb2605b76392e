"""What a piece of work uses to report how far it is, to notice Cancel and to hand tasks to workers."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from newsvol.jobs.cache import Cache
from newsvol.jobs.machine import release_memory
from newsvol.jobs.pool import LONG_WORK_SECONDS, Finished, Pool, WorkerPool, run_task
from newsvol.jobs.version import code_version

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")


class Cancelled(Exception):
    """Raised inside a piece of work that has been cancelled."""


@dataclass(frozen=True)
class Status:
    """How far the current stage is. `total` is 0 where the stage has no countable steps."""

    stage: str = ""
    done: int = 0
    total: int = 0
    unit: str = ""
    seconds_left: float | None = None

    def __str__(self) -> str:
        parts = [self.stage]
        if self.total:
            parts.append(f"{self.done:,} of {self.total:,} {self.unit}".rstrip())
        if self.seconds_left is not None:
            seconds = max(1, round(self.seconds_left))
            parts.append(f"{seconds} s left" if seconds < 90 else f"{round(seconds / 60)} min left")
        return ", ".join(parts)


class Progress:
    """The context of one piece of work. With no arguments it reports to nobody, works here and keeps nothing."""

    def __init__(
        self,
        report: Callable[[Status], None] | None = None,
        pool: Pool | None = None,
        cache: Cache | None = None,
    ) -> None:
        self._report = report
        self._pool = pool
        self._cache = cache
        self._reused = 0
        self._within_item = False
        self._cancelled = threading.Event()
        self._began = time.monotonic()
        self.status = Status()

    def cancel(self) -> None:
        """Ask the work to stop; safe from any thread."""
        self._cancelled.set()

    def check(self) -> None:
        """Raise `Cancelled` if the work should stop. Call it several times a second."""
        if self._cancelled.is_set():
            raise Cancelled

    def begin(self, stage: str, total: int = 0, unit: str = "") -> None:
        if time.monotonic() - self._began > LONG_WORK_SECONDS:
            release_memory()
        self._began, self._reused = time.monotonic(), 0
        self._publish(Status(stage, 0, total, unit))

    def advance(self, steps: int = 1) -> None:
        now = self.status
        done = now.done + steps
        worked, left = done - self._reused, None
        if worked > 0 and done < now.total:
            left = (time.monotonic() - self._began) / worked * (now.total - done)
        self._publish(Status(now.stage, done, now.total, now.unit, left))

    def each(self, items: Sequence[Task], stage: str, unit: str) -> Iterator[Task]:
        """Yield the items, counting them as one stage. The stages within an item are not reported."""
        began, nested = time.monotonic(), self._within_item
        try:
            for done, item in enumerate(items):
                left = (time.monotonic() - began) / done * (len(items) - done) if done else None
                self._within_item = nested
                self._publish(Status(stage, done, len(items), unit, left))
                self._within_item = True
                yield item
        finally:
            self._within_item = nested

    def map(
        self, function: Callable[[Task], Outcome], tasks: Iterable[Task], task_bytes: int = 0
    ) -> Iterator[Outcome]:
        """Yield `function(task)` in the order of the tasks, advancing one step for each.

        With a pool the calls run in worker processes, which Cancel kills, so the function, tasks and
        outcomes must be picklable. Tasks are drawn only as workers come free. `task_bytes` is the
        memory that one call needs, where that is much.
        """
        for outcome in self._outcomes(function, tasks, task_bytes):
            self.advance()
            yield outcome

    def map_cached(
        self, function: Callable[[Task], Outcome], tasks: Iterable[Task], task_bytes: int = 0
    ) -> Iterator[Outcome]:
        """`map`, for a function of its task alone. Each outcome is kept as it arrives, and never made again.

        The less that a task holds besides what the function reads, the more often it is met again.
        """
        if (cache := self._open_cache()) is None:
            yield from self.map(function, tasks, task_bytes)
            return
        from newsvol.jobs.digest import digest

        work = digest((self._version, function))
        missed: deque[str | None] = deque()

        def look_up(task: Task) -> Task | Finished:
            self.check()
            key = digest((work, task))
            try:
                known = Finished(cache[key])
            except KeyError:
                missed.append(key)
                return task
            missed.append(None)
            self._reused += 1
            return known

        for outcome in self._outcomes(function, map(look_up, tasks), task_bytes):
            if key := missed.popleft():
                cache[key] = outcome
            self.advance()
            yield outcome

    def cached(self, function: Callable[..., Outcome], *arguments: Any, **options: Any) -> Outcome:
        """`function(*arguments, **options, progress=self)`, in this process, unless it has been made before."""
        if (cache := self._open_cache()) is None:
            return function(*arguments, **options, progress=self)
        from newsvol.jobs.digest import digest

        key = digest((self._version, function, arguments, options))
        with suppress(KeyError):
            return cache[key]
        outcome = cache[key] = function(*arguments, **options, progress=self)
        return outcome

    @cached_property
    def _version(self) -> object:
        return code_version()

    def _open_cache(self) -> Cache | None:
        return self._cache if self._cache and self._cache.open() else None

    def _outcomes(
        self, function: Callable[[Task], Outcome], tasks: Iterable[Task | Finished], task_bytes: int
    ) -> Iterator[Outcome]:
        if self._pool is None:
            return (run_task(function, task) for task in tasks)
        return self._pool.map(function, tasks, self.check, task_bytes)

    def _publish(self, status: Status) -> None:
        self.check()
        if self._within_item:
            return
        self.status = status
        if self._report:
            self._report(status)


@contextmanager
def working(
    report: Callable[[Status], None] | None = None, workers: int | None = None, scheduler: str | None = None
) -> Iterator[Progress]:
    """A `Progress` with workers and the user's cache. One worker is this process."""
    with pool_of(workers, scheduler) as pool:
        alone = isinstance(pool, WorkerPool) and pool.workers == 1
        yield Progress(report, None if alone else pool, Cache.of_user())


def pool_of(workers: int | None, scheduler: str | None) -> Pool:
    """The scheduler's cluster, or else so many processes here."""
    if not scheduler:
        return WorkerPool(workers)
    from newsvol.jobs.cluster import Cluster

    return Cluster(scheduler)
