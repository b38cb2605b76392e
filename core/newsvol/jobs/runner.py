"""The job queue: one background thread that runs long work in the order asked."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from newsvol.errors import explain
from newsvol.jobs.cache import DEFAULT_MEGABYTES, Cache
from newsvol.jobs.progress import Cancelled, Progress, pool_of

log = logging.getLogger(__name__)


class State(Enum):
    QUEUED = "queued"
    RUNNING = "running"
    FINISHED = "finished"
    FAILED = "failed"
    CANCELLED = "cancelled"


@dataclass(eq=False)
class Job:
    """A piece of work and what became of it: `outcome` once finished, `error` once failed."""

    title: str
    progress: Progress = field(default_factory=Progress)
    state: State = State.QUEUED
    outcome: Any = None
    error: Exception | None = None

    @property
    def ended(self) -> bool:
        return self.state not in (State.QUEUED, State.RUNNING)


class JobRunner:
    """Runs jobs one at a time, each with the whole worker pool.

    `on_change(job)` is called, from any thread, whenever a job's state or progress changes. Exactly one
    call is made after a job has ended, and none after that.
    """

    def __init__(self, on_change: Callable[[Job], None], workers: int | None = None) -> None:
        self._on_change = on_change
        self._pool, self._cache = pool_of(workers, None), Cache.of_user()
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="job")
        self._lock = threading.Lock()
        self._jobs: list[Job] = []

    @property
    def jobs(self) -> list[Job]:
        """The running job and those queued behind it."""
        with self._lock:
            return list(self._jobs)

    def configure(
        self,
        workers: int | None = None,
        scheduler: str | None = None,
        cache_megabytes: int = DEFAULT_MEGABYTES,
    ) -> None:
        """For the jobs submitted from now on. Those in the queue finish as they were asked."""
        self._thread.submit(self._pool.stop)
        self._pool, self._cache = pool_of(workers, scheduler), Cache.of_user(cache_megabytes)

    def submit(self, title: str, work: Callable[[Progress], Any]) -> Job:
        job = Job(title)
        job.progress = Progress(lambda _: self._on_change(job), self._pool, self._cache)
        with self._lock:
            self._jobs.append(job)
        self._on_change(job)
        self._thread.submit(self._run, job, work)
        return job

    def cancel(self, job: Job) -> None:
        """A queued job ends at once; a running one at its next check, with its workers killed."""
        job.progress.cancel()
        self._move(job, State.QUEUED, State.CANCELLED)

    def close(self) -> None:
        """Cancel everything, and return when no thread or process is left."""
        for job in reversed(self.jobs):
            self.cancel(job)
        self._thread.shutdown()
        self._pool.stop()

    def _run(self, job: Job, work: Callable[[Progress], Any]) -> None:
        if not self._move(job, State.QUEUED, State.RUNNING):
            return
        try:
            job.outcome = work(job.progress)
            state = State.FINISHED
        except Cancelled:
            state = State.CANCELLED
        except Exception as error:
            if not explain(error):
                log.exception("%s failed", job.title)
            job.error = error
            state = State.FAILED
        self._move(job, State.RUNNING, state)

    def _move(self, job: Job, old: State, new: State) -> bool:
        with self._lock:
            if job.state is not old:
                return False
            job.state = new
            if job.ended:
                self._jobs.remove(job)
        self._on_change(job)
        return True
