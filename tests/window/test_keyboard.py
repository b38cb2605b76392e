import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QDialog,
    QGraphicsView,
    QHeaderView,
    QLineEdit,
    QMenu,
    QScrollBar,
    QTabBar,
    QTextEdit,
    QWidget,
)

import finished_runs
from newsvol_desktop.plots.coverage_map import CoverageMap
from newsvol_desktop.plots.timeline import TimelinePlot
from newsvol_desktop.widgets.focus import FocusRing
from views import each_view

Key = Qt.Key
CONTROLS = (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QComboBox,
    QGraphicsView,
    QLineEdit,
    QTabBar,
    QTextEdit,
    CoverageMap,
)


@pytest.fixture
def driver(launch, tmp_path):
    driver = launch(finished_runs.copy_into(tmp_path))
    driver.window.activateWindow()
    driver.wait(driver.window.isActiveWindow, 5)
    return driver


def controls_in(window):
    """All that answers to the mouse, but for the parts of a control, and the timeline, whose period is typed."""
    return {
        widget
        for widget in window.findChildren(QWidget)
        if isinstance(widget, CONTROLS) and widget.isVisible() and widget.isEnabled()
        if not isinstance(widget, QHeaderView | QScrollBar)
        and not isinstance(widget.parent(), QLineEdit | TimelinePlot)
    }


def press(driver, *keys):
    for key in keys:
        QTest.keyClick(QApplication.focusWidget() or driver.window, key)
        driver.settle()


def tab_round(window):
    """Each control that Tab comes to, until one comes again."""
    seen = []
    while True:
        QTest.keyClick(window.focusWidget() or window, Key.Key_Tab)
        if (held := window.focusWidget()) in seen:
            assert held is seen[0], f"Trapped in {held}"
            return
        seen.append(held)
        yield held


def is_marked(control):
    ring = next(ring for ring in control.findChildren(FocusRing) if ring.isVisible())
    corner = control.rect().adjusted(0, max(control.height() - 20, 0), min(20 - control.width(), 0), 0)
    marked = control.grab(corner).toImage()
    in_sight = not ring.visibleRegion().isEmpty()
    ring.hide()
    return in_sight and marked != control.grab(corner).toImage()


def test_tab_comes_to_every_control_of_every_view_and_marks_it(driver):
    window, views, faults = driver.window, [], []
    for view in each_view(driver):
        views.append(view)
        driver.settle()
        if not window.isActiveWindow():
            faults.append((view, "a stray window took the keyboard"))
            window.activateWindow()
            driver.wait(window.isActiveWindow, 5)
        if (form := getattr(window.pane, "form", None)) and view.endswith("Funnel"):
            driver.click(form.fold)
        reached = []
        # The sidebar is the same in every view, so it is walked only in the first.
        window.sidebar.setEnabled(len(views) == 1)
        for control in tab_round(window):
            faults += [(view, "unmarked", control)] * (not is_marked(control))
            reached.append(control)
        faults += [(view, "passed over", control) for control in controls_in(window) - set(reached)]
        QTest.keyClick(reached[0], Key.Key_Backtab)
        faults += [(view, "no way back")] * (window.focusWidget() is not reached[-1])
        window.sidebar.setEnabled(True)
    assert not faults, "\n".join(map(str, faults))
    assert len(views) > 35


def test_every_pane_has_keys_and_every_menu_a_letter(driver):
    window = driver.window
    for name in reversed(window.entries):
        QTest.keySequence(window, window.sidebar.keys[name])
        assert window.current == name
    for keys, name in (("Ctrl+PgUp", "runs"), ("Ctrl+PgDown", "home")):
        QTest.keySequence(window, keys)
        assert window.current == name
    assert all("&" in action.text() for action in window.menuBar().actions())
    actions = [action for menu in window.menuBar().findChildren(QMenu) for action in menu.actions()]
    keys = [text for text in (QAction.shortcut(action).toString() for action in actions) if text]
    assert len(set(keys)) == len(keys)


def test_a_form_is_filled_in_the_order_in_which_it_reads(driver):
    form = driver.visit("volatility").form
    fields = form.fields
    press(driver, Key.Key_Tab)
    assert form.menu_button.hasFocus()
    press(driver, Key.Key_Tab, Key.Key_Tab)
    assert fields["start"].control.hasFocus()
    press(driver, Key.Key_Down, Key.Key_Right, Key.Key_Return)
    assert fields["start"].control.value() == "2024-07-02"

    form.fold.setFocus()
    press(driver, Key.Key_Return)
    rules = next(field.control for field in fields.values() if field.described.control == "rules")
    driver.wait(rules.isVisible, 5)
    QTest.keyClick(rules, Key.Key_Space)
    assert rules.findChild(QDialog).isVisible()


def test_plots_and_tables_answer_to_keys(driver):
    def keyed(view, *keys):
        view.setFocus()
        press(driver, *keys)
        return driver.window.stories.title.text()

    topics = driver.visit("topics")
    driver.click_tab(topics.steps, "Explore")
    view = topics.view
    keyed(view.map.view, Key.Key_Right, Key.Key_Return)
    assert view.words.title.text().startswith("Topic 2,")
    assert view.words.rows.bars[1].name in keyed(view.words.view, Key.Key_Down, Key.Key_Down, Key.Key_Return)

    plot = driver.visit("prices").chart.plot
    start, end = plot.period()
    keyed(plot.view, Key.Key_Plus, Key.Key_2)
    assert abs((plot.period()[1] - plot.period()[0]) / (end - start) - 0.5) < 0.01
    hidden = [trace.name for trace in plot.panels[0].traces if not plot.is_shown(trace)]
    assert hidden == [list(plot.legend.places)[1]]

    coverage = driver.click_tab(driver.window.pane.tabs, "Coverage").map
    keyed(coverage, Key.Key_Down, Key.Key_Right, Key.Key_Right, Key.Key_Return)
    assert driver.window.pane.stories.period.start == coverage.grid.months[1].date()

    runs = driver.visit("runs").listing.list
    next(action for action in runs.grid.actions() if action.text().startswith("Sort")).trigger()
    driver.settle()
    assert [runs.model.text(row, 0) for row in range(5)] == list("12345")
