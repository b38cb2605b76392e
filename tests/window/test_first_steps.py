"""How many clicks lie between a new user and a result."""

from functools import partial

import pytest
from PySide6.QtCore import QEvent, QMimeData, QObject, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QFileDialog, QPushButton

from newsvol import demo
from newsvol.store import rows


class Clicks(QObject):
    """Counts the presses of a mouse button anywhere in the application, and notes any key."""

    def __init__(self):
        super().__init__()
        self.count, self.typed = 0, False

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.MouseButtonPress and watched.isWidgetType() and event.spontaneous():
            self.count += 1
        self.typed |= event.type() == QEvent.Type.KeyPress
        return False


@pytest.fixture
def clicks(qapp):
    counter = Clicks()
    qapp.installEventFilter(counter)
    yield counter
    qapp.removeEventFilter(counter)


def click_words(driver, words):
    """Click the button in view that says so."""
    buttons = driver.window.pane.findChildren(QPushButton)
    [found] = [each for each in buttons if each.text() == words and not each.visibleRegion().isEmpty()]
    driver.click(found)


def drop_and_accept_the_name(driver, files, folder):
    def save():
        dialog = driver.window.findChild(QFileDialog)
        if dialog and dialog.isVisible():
            timer.stop()
            dialog.setDirectory(str(folder))
            answers = dialog.findChild(QDialogButtonBox)
            QTest.mouseClick(answers.button(QDialogButtonBox.StandardButton.Save), Qt.MouseButton.LeftButton)

    timer = QTimer(interval=20, timeout=save)
    timer.start()
    offer = QMimeData()
    offer.setUrls([QUrl.fromLocalFile(file) for file in files])
    how = (Qt.DropAction.CopyAction, offer, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    place = driver.window.rect().center()
    for event in (QDragEnterEvent(place, *how), QDropEvent(QPointF(place), *how)):
        QApplication.sendEvent(driver.window, event)
    driver.wait(lambda: driver.window.current == "import", 60)
    driver.settle()


def study_dropped_files(driver, files, folder):
    drop_and_accept_the_name(driver, files, folder)
    for words in ("Import 2 files", "Go to the volatility study", "Run the study"):
        click_words(driver, words)
    return driver.window.pane.view


def test_three_clicks_lead_from_the_first_launch_to_a_backtest(launch, clicks, monkeypatch):
    monkeypatch.setattr(demo, "write_demo", partial(demo.write_demo, stocks=2, years=2))
    driver = launch()
    for words in ("Open the demo", "Volatility", "Run"):
        click_words(driver, words)
    view = driver.window.pane.view
    assert view.verdict.isVisible() and view.verdict.text().startswith("News ")
    assert (clicks.count, clicks.typed) == (3, False)


def test_four_clicks_lead_from_two_dropped_files_to_a_result(launch, project, clicks, tmp_path):
    files = [tmp_path / "news.csv", tmp_path / "prices.csv"]
    news = rows.read(project, "news")[["time", "headline", "tickers"]].dropna(subset="time")
    news.to_csv(files[0], index=False)
    rows.read(project, "prices", "ARVELO").dropna(axis=1).to_csv(files[1], index=False)
    driver = launch()
    view = study_dropped_files(driver, files, tmp_path)
    assert driver.workspace.project.path == tmp_path / "news.newsvol"
    assert view.verdict.isVisible() and view.verdict.text().startswith("News ")
    assert (clicks.count, clicks.typed) == (4, False)
