import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from newsvol.studies.result import Column, Table
from newsvol_desktop.widgets.table import TableView

TABLE = Table(
    "Losses",
    pd.DataFrame(
        {
            "model": ["lhar", "a_news", "=1+1"],
            "qlike": [0.123456, np.nan, 0.05],
            "better": [True, False, True],
            "day": pd.to_datetime(["2020-01-02", "2021-03-04", None]),
            "rows": [12000, 3, 40],
        },
        index=[7, 7, 2],
    ),
    {"qlike": Column("QLIKE", ".3f")},
    words={"lhar": "LHAR", "a_news": "With news"},
)


@pytest.fixture
def driver(launch):
    return launch()


@pytest.fixture
def view(driver, qtbot):
    view = TableView(driver.workspace)
    qtbot.addWidget(view)
    view.resize(700, 400)
    view.set_table(TABLE)
    view.show()
    return view


def shown(view, column):
    return [view.model.index(row, column).data() for row in range(view.model.rowCount())]


def click_heading(driver, view, column):
    header = view.grid.horizontalHeader()
    driver.click(header.viewport(), QPoint(header.sectionViewportPosition(column) + 20, 8))


def choose(view, text):
    next(action for action in view.grid.actions() if action.text().startswith(text)).trigger()


def test_cells_and_headings_are_words_and_formatted_numbers(view):
    headings = [view.model.headerData(column, Qt.Orientation.Horizontal) for column in range(5)]
    assert headings == ["Model", "QLIKE", "Better", "Day", "Rows"]
    assert [shown(view, column) for column in range(5)] == [
        ["LHAR", "With news", "=1+1"],
        ["0.123", "", "0.050"],
        ["Yes", "No", "Yes"],
        ["2020-01-02", "2021-03-04", ""],
        ["12,000", "3", "40"],
    ]


def test_a_heading_sorts_up_then_down_then_not_at_all_with_blanks_last(driver, view):
    for expected in (["0.050", "0.123", ""], ["0.123", "0.050", ""], ["0.123", "", "0.050"]):
        click_heading(driver, view, 1)
        assert shown(view, 1) == expected


def test_identifiers_sort_by_their_words(driver, view):
    click_heading(driver, view, 0)
    assert shown(view, 0) == ["=1+1", "LHAR", "With news"]


@pytest.mark.parametrize(
    ("typed", "kept"),
    [("WITH", ["With news"]), ("2020-01 yes", ["LHAR"]), ("1+", ["=1+1"]), ("a_news", []), ("(", [])],
)
def test_the_filter_finds_what_is_shown(driver, view, typed, kept):
    driver.type(view.filter, typed)
    assert shown(view, 0) == kept


def test_a_click_gives_the_row_under_it_after_sorting(driver, view):
    clicked = []
    view.row_clicked.connect(clicked.append)
    click_heading(driver, view, 4)
    driver.click_row(view, 0)
    assert [row["model"] for row in clicked] == ["a_news"]


def test_copied_rows_keep_their_precision_and_no_formula(driver, view):
    view.grid.selectAll()
    choose(view, "Copy rows")
    driver.settle()
    lines = [line.split("\t")[:2] for line in QApplication.clipboard().text().splitlines()]
    assert lines == [["Model", "QLIKE"], ["LHAR", "0.123456"], ["With news", ""], ["'=1+1", "0.05"]]


def test_export_writes_the_rows_in_view(driver, view, answer_dialog, tmp_path):
    driver.type(view.filter, "yes")
    for command, name in (("Export as CSV", "t.csv"), ("Export to Excel", "t.xlsx")):
        answer_dialog(tmp_path / name)
        choose(view, command)
        driver.settle()
    assert pd.read_csv(tmp_path / "t.csv")["QLIKE"].tolist() == [0.123456, 0.05]
    cells = pd.read_excel(tmp_path / "t.xlsx", engine="calamine")
    assert cells["Model"].tolist() == ["LHAR", "=1+1"]


def test_an_export_that_cannot_be_written_says_why(driver, view, answer_dialog, tmp_path):
    answer_dialog(tmp_path / "absent" / "t.csv")
    choose(view, "Export as CSV")
    driver.settle()
    assert "No such file" in driver.window.message.text()


def test_a_million_rows_are_formatted_only_as_they_come_into_view(driver, view, monkeypatch):
    values = np.random.default_rng(0).permutation(1_000_000)
    asked = []
    text = view.model.text
    monkeypatch.setattr(view.model, "text", lambda *cell: asked.append(cell) or text(*cell))
    view.set_table(Table("Many", pd.DataFrame({"value": values})))
    click_heading(driver, view, 0)
    view.grid.selectAll()
    view.grid.scrollToBottom()
    driver.settle()
    assert len(asked) < 1000
    assert view.model.index(999_999, 0).data() == "999,999"
