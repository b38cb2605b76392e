from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractItemView, QLabel, QTextEdit, QWidget

import awkward
from newsvol.desk.outlook import make_outlook
from newsvol.jobs.progress import Progress
from newsvol.store import news
from newsvol_desktop.panes.news.listing import HEADLINE
from newsvol_desktop.plots.canvas import Canvas
from newsvol_desktop.widgets.table import TableView
from views import each_view

FORECASTING = ("volatility", "vix", "polarity", "headlines")


def markup_in(window):
    """All in view that Qt will read as markup: rich labels, documents and tooltips."""
    for widget in filter(QWidget.isVisible, window.findChildren(QWidget)):
        yield widget.toolTip()
        if isinstance(widget, QAbstractItemView) and (model := widget.model()):
            for row in range(min(model.rowCount(widget.rootIndex()), 5)):
                cells = (model.index(row, column) for column in range(12))
                yield from (cell.data(Qt.ItemDataRole.ToolTipRole) or "" for cell in cells)
        if isinstance(widget, QLabel) and widget.textFormat() != Qt.TextFormat.PlainText:
            yield widget.text()
        if isinstance(widget, QTextEdit):
            yield widget.toHtml()
        if isinstance(widget, Canvas):
            yield from (item.toolTip() for item in widget.view.scene().items())


def markup_on_use(driver):
    """The markup as the view stands, and after a click on each of its plots and tables."""
    window = driver.window
    yield from markup_in(window)
    pane = window.pane
    for part in pane.findChildren(Canvas) + pane.findChildren(TableView):
        if not part.isVisible():
            continue
        if isinstance(part, Canvas):
            centre = part.view.viewport().rect().center()
            for place in (centre + QPoint(9, 0), centre):
                QTest.mouseMove(part.view.viewport(), place, 20)
            yield from markup_in(part)
            driver.click(part.view.viewport())
        elif part.model.rowCount():
            driver.click_row(part, 0)
        yield from markup_in(window)


def read_as_text(driver, panes):
    """What each pane's markup shows, once sure that no tag of the user's is in it."""
    shown = dict.fromkeys(panes, "")
    for view in each_view(driver, panes):
        found = set(markup_on_use(driver))
        assert [text for text in found if "<img" in text or "<B>" in text] == [], view
        texts = (QTextDocumentFragment.fromHtml(text).toPlainText() for text in found)
        shown[view.partition(",")[0]] += " ".join(texts)
    return shown


def test_a_users_text_is_markup_in_no_data_pane(launch, tmp_path):
    project, _ = awkward.project_in(tmp_path)
    shown = read_as_text(launch(project), ("home", "news", "prices", "health", "import", "runs", "topics"))
    assert awkward.TEXT in shown["news"]
    assert awkward.NAME in shown["topics"]


def test_a_users_text_is_markup_in_no_study_nor_the_outlook(launch, tmp_path):
    project = awkward.studied_in(tmp_path, FORECASTING)
    make_outlook(project, Progress())
    shown = read_as_text(launch(project), ("home", *FORECASTING))
    assert [pane for pane, text in shown.items() if awkward.TEXT not in text] == []


def test_search_operators_are_looked_for_as_text(launch, tmp_path):
    project, _ = awkward.project_in(tmp_path)
    driver = launch(project)
    tab = driver.visit("news").stories
    for typed in (
        "=SUM(A1)",
        "<img src=x>",
        "NEAR(c* -d)",
        "\\input{x} $x$",
        "R&D 5%",
        '"a',
        "決算",
        awkward.TEXT,
    ):
        driver.type(tab.search, typed)
        assert tab.count.text().startswith("400 "), typed
        assert tab.list.stories.index(0, HEADLINE).data().startswith(awkward.TEXT)
    for operators in ("img OR zebra", "img NOT zebra", "headline:img", "img'; DROP TABLE news; --"):
        assert news.count(project, news.NewsFilter(operators)) == 0, operators
