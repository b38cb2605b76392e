import threading
import weakref
from functools import partial

import numpy as np
import pandas as pd
import pytest
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog

from newsvol.store.project import Project
from newsvol_desktop import theme
from newsvol_desktop.plots.panel_item import MOST_DRAWN, outline
from newsvol_desktop.plots.time_plot import TimePlot
from newsvol_desktop.plots.traces import Line, Panel


@pytest.mark.parametrize(("start", "end"), [(-5, 1e6), (1234.5, 87_654), (500, 900), (2e5, 3e5)])
def test_a_long_curve_keeps_its_extremes_with_few_points(start, end):
    seconds, values = np.arange(100_000.0), np.random.default_rng(0).standard_normal(100_000)
    values[::7] = np.nan
    across, heights = outline(seconds, values, start, end)
    seen = values[(seconds >= start) & (seconds <= end)]
    assert 0 < len(across) == len(heights) <= MOST_DRAWN + 4
    assert (np.diff(across) >= 0).all()
    assert np.isin(heights[np.isfinite(heights)], values).all()
    assert not len(seen) or {np.nanmin(seen), np.nanmax(seen)} <= set(heights)


def test_zooming_into_a_long_curve_shows_every_point(launch, qtbot):
    values = pd.Series(np.arange(50_000.0), pd.date_range("2010-01-01", periods=50_000, freq="h"))
    plot = TimePlot(launch().workspace)
    qtbot.addWidget(plot)
    plot.draw("Simulated", [Panel("Level", [Line("Level", values, 0)])])
    (curve,) = plot.items[0].listDataItems()
    assert len(curve.yData) <= MOST_DRAWN and (curve.yData.min(), curve.yData.max()) == (0, 49_999)
    plot.show_period(values.index[1000], values.index[2000])
    assert set(values.iloc[1000:2001]) <= set(curve.yData)


def test_a_hidden_pane_and_a_dialog_take_a_new_theme_when_they_are_shown(launch, tmp_path):
    driver = launch(Project.create(tmp_path / "empty.newsvol"))
    theme.apply("light")
    pane = driver.visit("import")
    light = pane.styleSheet()
    driver.visit("home")
    theme.apply("dark")
    driver.settle()
    assert driver.window.sidebar.grab().toImage().pixelColor(2, 2) == QColor(theme.colours().rail)
    assert pane.styleSheet() == light
    dialog = QDialog(driver.window)
    dialog.show()
    assert (
        driver.visit("import").styleSheet()
        == dialog.styleSheet()
        == driver.window.sidebar.styleSheet()
        != light
    )


def test_a_note_in_the_jobs_bar_goes_in_time_and_with_its_project(launch, tmp_path):
    driver = launch()
    bar = driver.window.jobs_bar
    driver.workspace.announce("Exported.")
    assert bar.status.text() == "Exported."
    driver.workspace.open_project(tmp_path / "other.newsvol", create=True)
    driver.settle()
    assert bar.status.text() == "Ready"
    bar.expiry.setInterval(10)
    driver.workspace.announce("Exported.")
    driver.wait(lambda: bar.status.text() == "Ready", 10)


def test_the_jobs_bar_tells_of_a_slow_read_for_as_long_as_it_lasts(launch):
    driver, released = launch(), threading.Event()
    status = driver.window.jobs_bar.status
    driver.workspace.read(driver.window, lambda: released.wait(20), lambda _: None)
    assert status.text() == "Ready"
    driver.wait(lambda: status.text() == "Reading the project…", 10)
    released.set()
    driver.settle()
    assert status.text() == "Ready"


def test_steps_are_drawn_in_order_unless_later_ones_replace_them(launch):
    driver, drawn = launch(), []
    for names in ("xyz", "abc"):
        driver.workspace.in_turns(driver.window, *(partial(drawn.append, name) for name in names))
    assert not drawn
    driver.settle()
    assert drawn == list("abc")


def test_a_pane_gives_up_what_it_holds_with_its_project_and_without_a_collection(launch, tmp_path):
    driver = launch(Project.create(tmp_path / "first.newsvol"))
    pane = driver.visit("import")
    pane.result, pane.itself = np.zeros(3), pane
    result = weakref.ref(pane.result)
    driver.workspace.open_project(tmp_path / "second.newsvol", create=True)
    driver.wait(lambda: result() is None, 20)
