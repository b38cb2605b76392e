"""`newsvol selftest`: drive every pane on the demo, in a folder of its own, and say what happened."""

import logging
import multiprocessing
import sys
import tempfile
import time
import traceback
from pathlib import Path

from PySide6.QtWidgets import QTabWidget, QWidget

from newsvol.jobs.runner import State
from newsvol_desktop import app, theme
from newsvol_desktop.driver import Driver
from newsvol_desktop.panes.study import StudyPane
from newsvol_desktop.plots.time_plot import TimePlot
from newsvol_desktop.preferences import Preferences
from newsvol_desktop.widgets.message import Message

WORKERS = 2
CANCEL_SECONDS = 1.0
SIZE = (1366, 768)


class Failure(Exception):
    """The window did not do what it should."""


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
    with tempfile.TemporaryDirectory() as folder:
        window = app.open_window(Preferences(Path(folder), Path(folder)), WORKERS)
        window.resize(*SIZE)
        try:
            _drive(Driver(window), screenshots)
        except Exception as error:
            faults.note(error)
        finally:
            window.close()
            sys.excepthook = hook
            logging.getLogger().removeHandler(faults)
    if _workers():
        faults.seen.append("A worker process outlived the window.")
    for fault in faults.seen:
        print(fault, file=sys.stderr)
    _say("The self-test failed." if faults.seen else "Closed, leaving no process. The self-test passed.")
    return int(bool(faults.seen))


def _drive(driver: Driver, screenshots: Path | None) -> None:
    if screenshots:
        screenshots.mkdir(parents=True, exist_ok=True)
    driver.click(driver.visit("home").demo)
    _check_messages(driver)
    _require(driver.workspace.contents.simulated, "The demo did not open.")
    _say("Opened the demo, a simulated market.")
    _import_series(driver)
    _search_news(driver)
    cancelled = 0
    for name in driver.window.entries:
        if isinstance(pane := driver.visit(name), StudyPane):
            cancelled += _cancel(driver, pane)
            _finish(driver, pane)
    _require(cancelled > 0, f"No study kept {WORKERS} workers alive, so Cancel was not tried.")
    for look in ("light", "dark"):
        theme.apply(look)
        for name in driver.window.entries:
            pane = driver.visit(name)
            _require(pane is driver.window.panes.get(name), f"The {name} pane did not open.")
            _tour(driver, pane, f"{look}-{name}", screenshots)


def _import_series(driver: Driver) -> None:
    """Import a simulated series that must be named, and leave another in the queue to be pictured."""
    folder = driver.workspace.preferences.demo_path.parent
    files = [folder / "simulated rate.csv", folder / "simulated spread.csv"]
    for file in files:
        file.write_text("Date (simulated),Value\n2024-01-02,5.25\n2024-01-03,5.5\nsoon,5.75\n", "utf-8")
    pane = driver.visit("import")
    pane.receive(files)
    driver.settle()
    driver.type(pane.review.form.options["name"].control, "Simulated rate")
    driver.click(pane.import_button)
    _require((pane.records[0].added, pane.records[0].rejected) == (2, 1), "The series was not imported.")
    driver.type(pane.review.form.options["name"].control, "Simulated spread")
    _say("Imported a file, after answering its question.")


def _search_news(driver: Driver) -> None:
    stories = driver.visit("news").stories
    driver.type(stories.search, "profit")
    _require("profit" in stories.reader.text.toPlainText().lower(), "The search found no story.")
    _say(f"Searched the news: {stories.count.text()}.")


def _cancel(driver: Driver, pane: StudyPane) -> bool:
    """Cancel a run once it has its workers. False if the study finished without them."""
    idle = _workers()
    driver.press(pane.run_button)
    job = driver.workspace.jobs.waiting[0]
    # Workers may be left idle by the study before, so the run must also have got as far as counting steps.
    driver.wait(lambda: job.ended or (job.progress.status.total and _workers() >= WORKERS))
    if job.ended:
        driver.settle()
        _check_messages(driver)
        _say(f"{pane.study.title}: finished before {WORKERS} workers were alive, so it was not cancelled.")
        return False
    began = time.monotonic()
    driver.press(driver.window.jobs_bar.cancel)
    driver.wait(lambda: job.ended)
    seconds = time.monotonic() - began
    _require(job.state is State.CANCELLED, f"The cancelled run {job.state.value}.")
    _require(idle > 0 or not _workers(), "A worker outlived Cancel.")
    _require(seconds < CANCEL_SECONDS, f"Cancel took {seconds:.2f} s.")
    driver.settle()
    _say(f"{pane.study.title}: cancelled a run with {WORKERS} workers alive; it stopped in {seconds:.2f} s.")
    return True


def _workers() -> int:
    return len(multiprocessing.active_children())


def _finish(driver: Driver, pane: StudyPane) -> None:
    driver.longest_pause = 0
    driver.click(pane.run_button)
    _check_messages(driver)
    if pane.view is None:
        raise Failure(f"The {pane.study.name} study showed no result.")
    _say(
        f"{pane.study.title}: ran in {pane.view.run.record.seconds:.0f} s; the window's longest pause was "
        f"{driver.longest_pause * 1000:.0f} ms. {pane.view.verdict.text()}"
    )


def _tour(driver: Driver, page: QWidget, name: str, screenshots: Path | None) -> None:
    """Visit each tab of a page, and click a day on each plot."""
    tabs = next((tabs for tabs in page.findChildren(QTabWidget) if tabs.isVisible()), None)
    if tabs is not None and tabs.count():
        for title in [tabs.tabText(position) for position in range(tabs.count())]:
            _tour(
                driver,
                driver.click_tab(tabs, title),
                f"{name}-{title.lower().replace(' ', '-')}",
                screenshots,
            )
        driver.click_tab(tabs, tabs.tabText(0))
        return
    for plot in page.findChildren(TimePlot):
        if plot.isVisible() and plot.items:
            start, end = plot.period()
            driver.click_day(plot, start + (end - start) * 0.6)
    _check_messages(driver)
    if screenshots:
        path = screenshots / f"{name}.png"
        _require(driver.window.grab().save(str(path)), f"Cannot write {path}.")
    _say(f"Visited {name}.")


def _check_messages(driver: Driver) -> None:
    for message in driver.window.findChildren(Message):
        _require(not (message.isVisible() and message.property("tone") == "error"), message.text())


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Failure(otherwise)


def _say(text: str) -> None:
    print(text, flush=True)
