"""Work off the GUI thread, and the way back to it: long jobs through the queue, short reads beside it."""

import logging
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from shiboken6 import isValid

from newsvol.errors import explain
from newsvol.jobs.progress import Progress
from newsvol.jobs.runner import Job, JobRunner

Answer = TypeVar("Answer")
Failed = Callable[[BaseException], object]

PATIENCE_MILLISECONDS = 400

log = logging.getLogger(__name__)


def _import_engine() -> None:
    import newsvol.studies.runs  # noqa: F401
    from newsvol.studies.settings import Settings

    # Forms check their settings on the GUI thread, and the first ticker checked loads the rules for spelling.
    Settings.parse({"tickers": "A"})


@dataclass(frozen=True)
class _Request:
    future: Future[Any]
    done: Callable[[Any], object]
    failed: Failed


class Reader(QObject):
    """Answers short questions. Asking again under the same owner and key drops the earlier answer.

    `slow_changed` says whether answers have been awaited for long enough to say so.
    """

    slow_changed = Signal(bool)
    _answered = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        # Two threads, so that a list of stories need not wait for a table of tests.
        self._threads = ThreadPoolExecutor(2, thread_name_prefix="reader")
        self._engine: Future[None] | None = None
        self._requests: dict[tuple[QObject, str], _Request] = {}
        self._answers: deque[tuple[tuple[QObject, str], Future[Any]]] = deque()
        # One answer in each turn of the event loop, so that the times taken to draw them do not add up.
        self._turn = QTimer(self, interval=1)
        self._turn.timeout.connect(self._deliver)
        self._patience = QTimer(self, interval=PATIENCE_MILLISECONDS)
        self._patience.timeout.connect(lambda: self.slow_changed.emit(True))
        self._answered.connect(self._queue, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._requests)

    def once_engine_loads(self, work: Callable[..., Answer]) -> Callable[..., Answer]:
        """Two threads that import the same packages at once can see them half made, so all wait for one."""
        engine = self._engine = self._engine or self._threads.submit(_import_engine)

        def wait_and_work(*arguments: Any) -> Answer:
            engine.result()
            return work(*arguments)

        return wait_and_work

    def read(
        self,
        owner: QObject,
        key: str,
        work: Callable[[], Answer],
        done: Callable[[Answer], object],
        failed: Failed,
    ) -> None:
        self._await(owner, key, self._threads.submit(self.once_engine_loads(work)), done, failed)

    def defer(self, owner: QObject, key: str, step: Callable[[], object]) -> None:
        """Call it in a later turn, as an answer that needs no work."""
        ready: Future[None] = Future()
        ready.set_result(None)
        self._await(owner, key, ready, lambda _: step(), lambda _: None)

    def _await(
        self, owner: QObject, key: str, future: Future[Any], done: Callable[[Any], object], failed: Failed
    ) -> None:
        self.forget(owner, key)
        self._requests[owner, key] = _Request(future, done, failed)
        if not self._patience.isActive():
            self._patience.start()
        future.add_done_callback(lambda ended: self._answered.emit((owner, key), ended))

    def forget(self, owner: QObject, key: str) -> None:
        if request := self._requests.pop((owner, key), None):
            request.future.cancel()
        if not self._requests:
            self._patience.stop()
            self.slow_changed.emit(False)

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        self._requests.clear()

    def _queue(self, asker: tuple[QObject, str], future: Future[Any]) -> None:
        self._answers.append((asker, future))
        if not self._turn.isActive():
            self._turn.start()

    def _deliver(self) -> None:
        asker, future = self._answers.popleft()
        if not self._answers:
            self._turn.stop()
        request = self._requests.get(asker)
        if request is None or request.future is not future:
            return
        self.forget(*asker)
        if not isValid(asker[0]) or future.cancelled():
            return
        if (error := future.exception()) is None:
            request.done(future.result())
            return
        if not explain(error):
            log.error("A read failed", exc_info=error)
        request.failed(error)


class Jobs(QObject):
    """The job runner, with its news brought to the GUI thread."""

    changed = Signal()
    ended = Signal(Job)
    _reported = Signal(Job, bool)

    def __init__(self, parent: QObject, workers: int | None) -> None:
        super().__init__(parent)
        self._runner = JobRunner(lambda job: self._reported.emit(job, job.ended), workers)
        self._endings: dict[Job, Callable[[Job], object]] = {}
        self._reported.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def waiting(self) -> list[Job]:
        """The running job and those behind it, until the window has heard of their end."""
        return list(self._endings)

    def submit(self, title: str, work: Callable[[Progress], Any], ended: Callable[[Job], object]) -> Job:
        job = self._runner.submit(title, work)
        self._endings[job] = ended
        self.changed.emit()
        return job

    def configure(self, workers: int | None, scheduler: str | None, cache_megabytes: int) -> None:
        self._runner.configure(workers, scheduler, cache_megabytes)

    def cancel(self, job: Job) -> None:
        self._runner.cancel(job)

    def close(self) -> None:
        self._endings.clear()
        self._runner.close()

    def _deliver(self, job: Job, ended: bool) -> None:
        if ended and (ending := self._endings.pop(job, None)):
            self.ended.emit(job)
            ending(job)
            # A job and the progress that it ran with refer to each other, which would keep its run in memory.
            job.progress = Progress()
        self.changed.emit()
