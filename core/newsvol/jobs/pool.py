"""The pool of spawned worker processes, for work that holds the GIL or cannot be interrupted."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from itertools import islice
from multiprocessing.context import SpawnContext, SpawnProcess
from typing import Any, Self, TypeVar

from threadpoolctl import threadpool_limits

from newsvol.errors import NewsVolError

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

CANCEL_POLL_SECONDS = 0.05
# Enough that one slow task does not idle the other workers, few enough to bound memory.
TASKS_AHEAD_PER_WORKER = 3
# On Windows the executor refuses more.
MOST_WORKERS = 61


def run_task(function: Callable[[Task], Outcome], task: Task) -> Outcome:
    """Call `function` on one thread, so that sums round alike on any number of cores and workers."""
    with threadpool_limits(1):
        return function(task)


def _usable_cores() -> int:
    """A container or a batch queue may allow this process far fewer cores than the machine has."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start_worker() -> None:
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


class WorkerPool:
    """Workers start at the first task and stay for the next job, unless a job leaves them mid-task."""

    def __init__(self, workers: int | None = None) -> None:
        self.workers = min(workers or _usable_cores(), MOST_WORKERS)
        self._context = _RecordingContext()
        self._executor: ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def map(
        self, function: Callable[[Task], Outcome], tasks: Iterable[Task], check: Callable[[], None]
    ) -> Iterator[Outcome]:
        """Yield the outcomes in order, calling `check` while waiting. Whatever it raises kills the workers."""
        waiting = iter(tasks)
        running: deque[Future[Outcome]] = deque()
        try:
            while True:
                for task in islice(waiting, self.workers * TASKS_AHEAD_PER_WORKER - len(running)):
                    check()
                    running.append(self._started().submit(run_task, function, task))
                if not running:
                    return
                while wait([running[0]], CANCEL_POLL_SECONDS).not_done:
                    check()
                yield running[0].result()
                running.popleft()
        except BrokenProcessPool:
            self.stop()
            raise NewsVolError("A worker process ended unexpectedly, perhaps for lack of memory.") from None
        finally:
            if not all(future.done() for future in running):
                self.stop()

    def stop(self) -> None:
        """Kill the workers and wait for them to go. The next task starts new ones."""
        executor, self._executor = self._executor, None
        if executor is None:
            return
        for process in self._context.spawned:
            process.kill()
        executor.shutdown(cancel_futures=True)
        self._context.spawned.clear()

    def _started(self) -> ProcessPoolExecutor:
        if self._executor is None:
            self._executor = ProcessPoolExecutor(self.workers, self._context, _start_worker)
        return self._executor
