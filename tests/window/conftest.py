import gc
import multiprocessing
import shutil
import sys
import threading
import time
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent

from newsvol.demo import simulate
from newsvol.jobs.progress import Progress
from newsvol.store import imports
from newsvol.store.project import Project
from newsvol.studies.runs import run_study
from newsvol.studies.volatility import STUDY
from newsvol_desktop import app
from newsvol_desktop.driver import Driver
from newsvol_desktop.preferences import Preferences
from newsvol_desktop.widgets import dialogs


@pytest.fixture(autouse=True)
def own_desk(tmp_path, monkeypatch):
    """Preferences of the test's own, in a zone where midnight UTC is the day before."""
    monkeypatch.setenv("NEWSVOL_CONFIG_DIR", str(tmp_path / "config"))
    set_zone = getattr(time, "tzset", lambda: None)
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "America/New_York")
        set_zone()
        yield
    set_zone()


@pytest.fixture(autouse=True)
def nothing_left_behind():
    threads, processes = set(threading.enumerate()), set(multiprocessing.active_children())
    interval = sys.getswitchinterval()
    yield
    sys.setswitchinterval(interval)
    assert set(multiprocessing.active_children()) <= processes
    for thread in set(threading.enumerate()) - threads:
        # Python lists any thread of Qt's that has ever called it, and cannot tell when that one ends.
        if not isinstance(thread, threading._DummyThread):
            thread.join(1)
            assert not thread.is_alive(), f"{thread.name} is still running"


@pytest.fixture
def launch(qapp, qtbot, own_desk, nothing_left_behind):
    """Opens a window, on a project if one is given, and returns its driver."""
    windows = []

    def launch(project=None, workers=1):
        windows.append(app.open_window(Preferences.of_user(), workers))
        windows[-1].resize(1366, 730)
        driver = Driver(windows[-1])
        if project:
            driver.workspace.open_project(project.path)
        driver.settle()
        return driver

    yield launch
    for window in windows:
        window.close()
        window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    # The tests that follow have no event loop to collect their garbage.
    windows.clear()
    gc.collect()
    gc.enable()


@pytest.fixture(scope="session")
def small_market(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("market") / "small.newsvol")
    for kind, rows in simulate(0, True, stocks=4, years=2).items():
        if kind != "bars":
            imports.add(project, kind, rows, files=[f"{kind}.csv"], exchange="XNYS")
    return project


@pytest.fixture
def project(small_market, tmp_path):
    """Four simulated stocks over two years, in a file that the test may change."""
    return Project.open(shutil.copy(small_market.path, tmp_path))


@pytest.fixture
def answer_dialog(monkeypatch):
    """Call it with the paths that the user picks in the next file dialogs."""
    return lambda *paths: monkeypatch.setattr(dialogs, "_chosen", lambda _: [Path(path) for path in paths])


@pytest.fixture(scope="session")
def market_with_run(small_market, tmp_path_factory):
    project = Project.open(shutil.copy(small_market.path, tmp_path_factory.mktemp("run")))
    run_study(project, STUDY, STUDY.settings.parse({"horizons": "1,5", "refit_every": 63}), Progress())
    return project


@pytest.fixture
def studied(market_with_run, tmp_path):
    """The same project with one finished volatility run, at two horizons."""
    return Project.open(shutil.copy(market_with_run.path, tmp_path / "studied.newsvol"))
