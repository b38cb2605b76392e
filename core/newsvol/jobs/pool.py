"""The pool of spawned worker processes, for work that holds the GIL or cannot be interrupted."""

import multiprocessing
import os
import signal
import threading
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from itertools import islice
from multiprocessing.context import SpawnContext, SpawnProcess
from typing import Any, Self, TypeVar

from threadpoolctl import threadpool_limits

from newsvol.errors import NewsVolError
from newsvol.jobs.machine import MOST_WORKERS, fitting_workers, free_memory, release_memory
from newsvol.log import record_crashes

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

CANCEL_POLL_SECONDS = 0.05
# Enough that one slow task does not idle the other workers, few enough to bound memory.
TASKS_AHEAD_PER_WORKER = 3
# Tasks that need more memory than this are not queued ahead.
LARGE_TASK_BYTES = 200_000_000
# After work this long, memory is given back. After shorter work, taking it again would cost too much.
LONG_WORK_SECONDS = 1.0


@dataclass(frozen=True)
class Finished:
    """In the place of a task whose outcome is already known."""

    outcome: Any


def run_task(function: Callable[[Task], Outcome], task: Task | Finished) -> Outcome:
    """Call `function` on one thread, so that sums round alike on any number of cores and workers."""
    if isinstance(task, Finished):
        return task.outcome
    with threadpool_limits(1):
        return function(task)


def _run_in_worker(function: Callable[[Task], Outcome], task: Task) -> Outcome:
    began = time.monotonic()
    outcome = run_task(function, task)
    if time.monotonic() - began > LONG_WORK_SECONDS:
        release_memory()
    return outcome


def _start_worker() -> None:
    record_crashes()
    # Ctrl+C reaches the whole process group; the parent alone decides what stops.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


class _RecordingContext(SpawnContext):
    """Remembers the processes that it spawns, because the executor has no public way to kill them."""

    def __init__(self) -> None:
        self.spawned: list[SpawnProcess] = []

    def Process(self, **arguments: Any) -> SpawnProcess:  # type: ignore[override]
        self.spawned.append(SpawnProcess(**arguments))
        return self.spawned[-1]


@dataclass(eq=False)
class _Call:
    task: Any
    future: Future[Any] | None = None

    @property
    def succeeded(self) -> bool:
        future = self.future
        return bool(future and future.done() and not future.cancelled() and not future.exception())


class Pool(ABC):
    """Workers, here or elsewhere. They start at the first task and stay, unless a job leaves them mid-task."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def map(
        self,
        function: Callable[[Task], Outcome],
        tasks: Iterable[Task | Finished],
        check: Callable[[], None],
        task_bytes: int = 0,
    ) -> Iterator[Outcome]:
        """Yield the outcomes in order, calling `check` while waiting. Whatever it raises stops the workers.

        When a worker dies, the unfinished tasks are tried again, fewer at a time, but not twice in a row.
        """
        waiting, ahead, retrying = iter(tasks), self._tasks_ahead(task_bytes), False
        calls: deque[_Call] = deque()
        try:
            while True:
                calls.extend(map(_Call, islice(waiting, max(ahead - len(calls), 0))))
                if not calls:
                    return
                try:
                    outcome = self._first_outcome(function, list(islice(calls, ahead)), check)
                except BrokenProcessPool:
                    self.stop()
                    if retrying:
                        raise NewsVolError(
                            "A worker process ended unexpectedly, and so did the one that tried again, perhaps "
                            "for lack of memory. Close other programs, or use fewer workers."
                        ) from None
                    ahead, retrying = max(1, ahead // (2 * TASKS_AHEAD_PER_WORKER)), True
                    calls = deque(call if call.succeeded else _Call(call.task) for call in calls)
                else:
                    calls.popleft()
                    retrying = False
                    yield outcome
        finally:
            if any(call.future and not call.future.done() for call in calls):
                self.stop()

    @abstractmethod
    def stop(self) -> None:
        """Drop the tasks under way. The next task starts afresh."""

    @abstractmethod
    def _tasks_ahead(self, task_bytes: int) -> int:
        """How many tasks may be under way at once, if each needs so much memory."""

    @abstractmethod
    def _submit(self, function: Callable[[Task], Outcome], task: Task) -> Future[Outcome]: ...

    def _first_outcome(
        self, function: Callable[[Any], Outcome], calls: list[_Call], check: Callable[[], None]
    ) -> Outcome:
        for call in calls:
            if call.future is None and not isinstance(call.task, Finished):
                check()
                call.future = self._submit(function, call.task)
        if (future := calls[0].future) is None:
            return calls[0].task.outcome
        while wait([future], CANCEL_POLL_SECONDS).not_done:
            check()
        return future.result()


class WorkerPool(Pool):
    """Processes on this machine: by default as many as its cores and memory allow."""

    def __init__(self, workers: int | None = None) -> None:
        self._asked, self._started_with = workers, 0
        self._context = _RecordingContext()
        self._executor: ProcessPoolExecutor | None = None

    @property
    def workers(self) -> int:
        """Settled when they start, by the memory that is free then."""
        return self._started_with if self._executor else min(self._asked or fitting_workers(), MOST_WORKERS)

    def stop(self) -> None:
        """Kill the workers and wait for them to go."""
        executor, self._executor = self._executor, None
        if executor is None:
            return
        for process in self._context.spawned:
            process.kill()
        executor.shutdown(cancel_futures=True)
        self._context.spawned.clear()

    def _tasks_ahead(self, task_bytes: int) -> int:
        if task_bytes < LARGE_TASK_BYTES:
            return self.workers * TASKS_AHEAD_PER_WORKER
        return max(1, min(self.workers, free_memory() // task_bytes))

    def _submit(self, function: Callable[[Task], Outcome], task: Task) -> Future[Outcome]:
        if self._executor is None:
            self._started_with = self.workers
            self._executor = ProcessPoolExecutor(self._started_with, self._context, _start_worker)
        return self._executor.submit(_run_in_worker, function, task)
