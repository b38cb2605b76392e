"""What a piece of work uses to report how far it is, to notice Cancel and to hand tasks to workers."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from newsvol.jobs.pool import WorkerPool, run_task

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
    """The context of one piece of work. With no arguments it reports to nobody and works in this process."""

    def __init__(
        self, report: Callable[[Status], None] | None = None, pool: WorkerPool | None = None
    ) -> None:
        self._report = report
        self._pool = pool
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
        self._began = time.monotonic()
        self._publish(Status(stage, 0, total, unit))

    def advance(self, steps: int = 1) -> None:
        now = self.status
        done = now.done + steps
        left = (time.monotonic() - self._began) / done * (now.total - done) if 0 < done < now.total else None
        self._publish(Status(now.stage, done, now.total, now.unit, left))

    def map(self, function: Callable[[Task], Outcome], tasks: Iterable[Task]) -> Iterator[Outcome]:
        """Yield `function(task)` in the order of the tasks, advancing one step for each.

        With a pool the calls run in worker processes, which Cancel kills, so the function, tasks and
        outcomes must be picklable. Tasks are drawn only as workers come free.
        """
        if self._pool is None:
            outcomes: Iterator[Outcome] = (run_task(function, task) for task in tasks)
        else:
            outcomes = self._pool.map(function, tasks, self.check)
        for outcome in outcomes:
            self.advance()
            yield outcome

    def _publish(self, status: Status) -> None:
        self.check()
        self.status = status
        if self._report:
            self._report(status)


@contextmanager
def working(
    report: Callable[[Status], None] | None = None, workers: int | None = None, scheduler: str | None = None
) -> Iterator[Progress]:
    """A `Progress` with workers and the user's cache. One worker is this process."""
    with WorkerPool(workers) as pool:
        yield Progress(report, pool if pool.workers > 1 else None)
