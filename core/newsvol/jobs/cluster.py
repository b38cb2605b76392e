"""The same tasks on a Dask cluster. This is the only module that opens a socket, and only to the address given."""

import pickle
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from newsvol.errors import NewsVolError
from newsvol.jobs.pool import TASKS_AHEAD_PER_WORKER, Finished, Outcome, Pool, Task, run_task
from newsvol.jobs.version import library_versions, source_digest

if TYPE_CHECKING:
    from distributed import Client

CONNECT_SECONDS = 5
# How long a run waits for a cluster that has lost all its workers to get one back.
DESERTED_SECONDS = 60.0
WATCH_SECONDS = 1.0
# Limits on threads, and some libraries' random numbers, belong to the whole process.
_ONE_AT_A_TIME = threading.Lock()
_SAME = "Install the same versions on every worker, as others could give other numbers."


class Cluster(Pool):
    """Connects at the first task. The scheduler gives a lost worker's tasks to the others."""

    def __init__(self, address: str) -> None:
        self.address = address
        self._client: Client | None = None
        self._versions: dict[str, str] = {}
        self._watched = self._staffed = 0.0

    def map(
        self,
        function: Callable[[Task], Outcome],
        tasks: Iterable[Task | Finished],
        check: Callable[[], None],
        task_bytes: int = 0,
    ) -> Iterator[Outcome]:
        self._connected()
        from distributed import KilledWorker
        from distributed.comm import CommClosedError

        def watch() -> None:
            check()
            self._watch()

        try:
            yield from super().map(function, tasks, watch, task_bytes)
        except KilledWorker:
            raise NewsVolError(
                "One task ended several of the cluster's workers in turn, perhaps for lack of memory."
            ) from None
        except (CommClosedError, CancelledError):
            self.stop()
            raise self._lost() from None

    def stop(self) -> None:
        """Leaving makes the scheduler forget this client's tasks. One that has begun runs to its end unheard."""
        client, self._client = self._client, None
        if client is not None:
            with suppress(OSError):
                client.close(CONNECT_SECONDS)

    def _tasks_ahead(self, task_bytes: int) -> int:
        if not (workers := self._count_workers()):
            raise NewsVolError(
                f"The scheduler at {self.address} has no workers. Start some with `dask worker`."
            )
        return workers * TASKS_AHEAD_PER_WORKER

    def _submit(self, function: Callable[[Task], Outcome], task: Task) -> Future[Outcome]:
        if self._client is None or self._client.status != "running":
            raise self._lost()
        # As bytes, because Dask would search the task for keys and collections of its own.
        call = pickle.dumps((function, task), pickle.HIGHEST_PROTOCOL)
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return self._client.get_executor(pure=False).submit(_run, self._versions, call)

    def _connected(self) -> None:
        if self._client is not None and self._client.status == "running":
            return
        self.stop()
        try:
            from distributed import Client
        except ImportError:
            raise NewsVolError(
                "A scheduler needs Dask, which is not installed. Install it with: pip install 'newsvol[cluster]'"
            ) from None
        try:
            self._client = Client(self.address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError):
            raise NewsVolError(
                f"No Dask scheduler answers at {self.address}. Check the address, which looks like "
                "tcp://host:8786, or leave it out to work on this machine."
            ) from None
        self._versions = _versions()
        try:
            self._client.run(_require, self._versions)
        except Exception as error:
            self.stop()
            if isinstance(error, NewsVolError):
                raise
            raise NewsVolError(
                f"The workers at {self.address} cannot run NewsVol ({error}). {_SAME}"
            ) from None

    def _count_workers(self) -> int:
        if self._client is None or self._client.status != "running":
            raise self._lost()
        try:
            workers, self._watched = len(self._client.nthreads()), time.monotonic()
        except OSError:
            raise self._lost() from None
        if workers:
            self._staffed = self._watched
        return workers

    def _watch(self) -> None:
        due = time.monotonic() - self._watched > WATCH_SECONDS
        if due and not self._count_workers() and self._watched - self._staffed > DESERTED_SECONDS:
            raise NewsVolError(f"The scheduler at {self.address} has lost all its workers.")

    def _lost(self) -> NewsVolError:
        return NewsVolError(f"The scheduler at {self.address} stopped answering.")


def _versions() -> dict[str, str]:
    versions = library_versions()
    return versions | {
        "python": versions["python"].rpartition(".")[0],
        "NewsVol's source": source_digest()[:12],
    }


def _require(wanted: dict[str, str]) -> None:
    for name, version in _versions().items():
        if wanted.get(name, version) != version:
            raise NewsVolError(f"The cluster has {name} {version}, and this machine {wanted[name]}. {_SAME}")


def _run(versions: dict[str, str], call: bytes) -> Any:
    """A worker may have joined since the versions were compared."""
    with _ONE_AT_A_TIME:
        _require(versions)
        return run_task(*pickle.loads(call))
