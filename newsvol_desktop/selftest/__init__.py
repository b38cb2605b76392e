"""`newsvol selftest`: use every pane, model and file format on a small simulated market, and say what happened."""

import logging
import os
import sys
import tempfile
import traceback
from pathlib import Path

from newsvol.demo import write_demo
from newsvol.jobs.cache import SIZE_VARIABLE
from newsvol_desktop import app
from newsvol_desktop.driver import Driver
from newsvol_desktop.preferences import Preferences
from newsvol_desktop.selftest import desk, formats, panes, studies
from newsvol_desktop.selftest.checks import say

SIZE = (1366, 768)
STOCKS, YEARS = 5, 2


class _Faults(logging.Handler):
    """Collects the errors that background work logs and that slots raise, which do not stop the window."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.seen: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.seen.append(self.format(record))

    def note(self, error: BaseException) -> None:
        self.seen.append("".join(traceback.format_exception(error)))


def run(screenshots: Path | None) -> int:
    """Return 0 if all went well. With `screenshots`, save a picture of each pane and tab in that folder."""
    faults, hook = _Faults(), sys.excepthook
    logging.getLogger().addHandler(faults)
    sys.excepthook = lambda _, error, __: faults.note(error)
    # A model that was answered from the user's cache would not have been tried.
    os.environ[SIZE_VARIABLE] = "0"
    with tempfile.TemporaryDirectory() as folder:
        window = app.open_window(Preferences(Path(folder), Path(folder)), studies.WORKERS)
        window.resize(*SIZE)
        try:
            _drive(Driver(window), screenshots)
        except Exception as error:
            faults.note(error)
        finally:
            window.close()
            sys.excepthook = hook
            logging.getLogger().removeHandler(faults)
    if studies.workers_alive():
        faults.seen.append("A worker process outlived the window.")
    for fault in faults.seen:
        print(fault, file=sys.stderr)
    say("The self-test failed." if faults.seen else "Closed, leaving no process. The self-test passed.")
    return int(bool(faults.seen))


def _drive(driver: Driver, screenshots: Path | None) -> None:
    demo = driver.workspace.preferences.demo_path
    write_demo(demo, stocks=STOCKS, years=YEARS)
    panes.open_demo(driver)
    formats.read_each(demo.parent)
    panes.import_series(driver, demo.parent)
    panes.search_news(driver)
    studies.run_each(driver)
    desk.use_each(driver, demo.parent)
    panes.visit_each(driver, screenshots)
    panes.read_manual(driver, screenshots)
