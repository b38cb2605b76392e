"""The log of unexpected errors and crashes. The window and the commands keep it; `import newsvol` does not."""

import faulthandler
import logging
import os
import platform
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

import platformdirs

LOG_BYTES = 10**6
EARLIER_LOGS = 3

log = logging.getLogger(__name__)


def log_path() -> Path:
    chosen = os.environ.get("NEWSVOL_CONFIG_DIR")
    folder = Path(chosen, "logs") if chosen else platformdirs.user_log_path("NewsVol", appauthor=False)
    return folder.absolute() / "newsvol.log"


def crash_path() -> Path:
    """A file of its own, because it must stay open and so cannot be rotated."""
    return log_path().with_name("crashes.log")


def installation() -> str:
    from importlib.metadata import version

    return f"NewsVol {version('newsvol')}, Python {platform.python_version()}, {platform.platform()}"


class _LogFile(RotatingFileHandler):
    """A log that cannot be written never stops the work; `failed` says that the last entry was lost."""

    def __init__(self) -> None:
        super().__init__(log_path(), "a", LOG_BYTES, EARLIER_LOGS, "utf-8", True, "backslashreplace")
        self.failed = False

    def format(self, record: logging.LogRecord) -> str:
        entry = logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s").format(record)
        return f"{entry}\n({installation()})\n"

    def emit(self, record: logging.LogRecord) -> None:
        self.failed = False
        super().emit(record)

    def handleError(self, record: logging.LogRecord) -> None:
        self.failed = True


class Notices(logging.Handler):
    """Passes on the warnings that the engine logs for the analyst, such as that a change was taken back."""

    def __init__(self, show: Callable[[str], object]) -> None:
        super().__init__()
        self._show = show

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno == logging.WARNING and record.name.startswith("newsvol."):
            self._show(record.getMessage())


@contextmanager
def keeping_log() -> Iterator[None]:
    """Meanwhile log all errors, those that no thread catches, and any native crash."""
    with suppress(OSError):
        crashes = crash_path()
        crashes.parent.mkdir(parents=True, exist_ok=True)
        crashes.open("a").close()
        if crashes.stat().st_size > LOG_BYTES:
            crashes.write_bytes(crashes.read_bytes()[-LOG_BYTES // 2 :])
    record_crashes()
    hooks = sys.excepthook, threading.excepthook
    sys.excepthook = lambda _, error, __: log.error("Uncaught error", exc_info=error)
    threading.excepthook = lambda fault: log.error("Uncaught error in a thread", exc_info=fault.exc_value)
    try:
        with handled_by(_LogFile()):
            yield
    finally:
        sys.excepthook, threading.excepthook = hooks


@contextmanager
def handled_by(handler: logging.Handler) -> Iterator[None]:
    logging.getLogger().addHandler(handler)
    try:
        yield
    finally:
        logging.getLogger().removeHandler(handler)
        with suppress(OSError):
            handler.close()


def whereabouts() -> str:
    """A sentence that says where the last error was logged."""
    if any(isinstance(handler, _LogFile) and not handler.failed for handler in logging.getLogger().handlers):
        return f"The details are in {log_path()}"
    return f"The details could not be written to {log_path()}"


def record_crashes() -> None:
    """Should this process crash in native code, add each thread's stack to the log, if one is kept."""
    if not faulthandler.is_enabled():
        with suppress(OSError):
            faulthandler.enable(os.open(crash_path(), os.O_WRONLY | os.O_APPEND))
