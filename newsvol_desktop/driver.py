"""Using the window as a person does, with real clicks. The self-test and the tests both drive it this way."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEventLoop, QPoint, QPointF, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QTabWidget, QWidget

from newsvol_desktop.window import Window

if TYPE_CHECKING:
    import pandas as pd

    from newsvol_desktop.plots.time_plot import TimePlot
    from newsvol_desktop.widgets.table import TableView

PATIENCE_SECONDS = 1800
TICK_MILLISECONDS = 5


class Driver:
    """`longest_pause` is the most seconds for which the window did not respond while the driver waited."""

    def __init__(self, window: Window) -> None:
        self.window = window
        self.workspace = window.workspace
        self.longest_pause = 0.0

    def wait(self, condition: Callable[[], object], seconds: float = PATIENCE_SECONDS) -> None:
        """Run the event loop, for one turn at least, until the condition holds."""
        loop, deadline = QEventLoop(), time.monotonic() + seconds
        timer = QTimer(interval=TICK_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(loop.quit)
        timer.start()
        while (began := time.monotonic()) < deadline:
            loop.exec()
            self.longest_pause = max(self.longest_pause, time.monotonic() - began)
            if condition():
                return
        raise TimeoutError(f"The window did not do what was awaited within {seconds} s.")

    def settle(self) -> None:
        """Wait until no work is left, nor begun by what was drawn last."""
        self.wait(lambda: not self.workspace.busy)
        self.wait(lambda: not self.workspace.busy)

    def press(self, widget: QWidget, at: QPoint | None = None) -> None:
        """Click, and do not wait for what follows."""
        if not (widget.isVisible() and widget.isEnabled()):
            raise LookupError(f"A {type(widget).__name__} that should take a click is hidden or disabled.")
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=widget.rect().center() if at is None else at)

    def click(self, widget: QWidget, at: QPoint | None = None) -> None:
        self.press(widget, at)
        self.settle()

    def visit(self, pane: str) -> Any:
        """Click a pane's line in the sidebar, and return what then is in view."""
        self.click(self.window.sidebar.buttons[pane])
        return self.window.pane

    def type(self, entry: QLineEdit, text: str) -> None:
        """Replace an entry's text, and press Enter."""
        entry.clear()
        entry.insert(text)
        QTest.keyClick(entry, Qt.Key.Key_Return)
        self.settle()

    def click_tab(self, tabs: QTabWidget, title: str) -> Any:
        position = [tabs.tabText(position) for position in range(tabs.count())].index(title)
        self.click(tabs.tabBar(), tabs.tabBar().tabRect(position).center())
        return tabs.currentWidget()

    def click_row(self, table: "TableView", row: int) -> None:
        index = table.model.index(row, 0)
        table.grid.scrollTo(index)
        self.click(table.grid.viewport(), table.grid.visualRect(index).center())

    def click_day(self, plot: "TimePlot", day: "pd.Timestamp") -> None:
        self.click(plot.view.viewport(), place_of(plot, day))


def place_of(plot: "TimePlot", day: "pd.Timestamp") -> QPoint:
    """Where a day is in the plot's first panel."""
    box = plot.items[0].vb
    across = box.mapViewToScene(QPointF(day.timestamp(), 0)).x()
    return plot.view.mapFromScene(QPointF(across, box.sceneBoundingRect().center().y()))
