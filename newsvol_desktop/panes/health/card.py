"""One finding: what was found, its remedy, and the way to the prices or stories behind it."""

import re
from collections.abc import Callable
from functools import partial

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame

from newsvol.desk.findings import Case, Finding
from newsvol.store.news import NewsFilter
from newsvol.studies.result import Column, Table
from newsvol_desktop.panes.prices.place import Place
from newsvol_desktop.widgets.parts import button, column, label, row, set_tone
from newsvol_desktop.widgets.table import TableView
from newsvol_desktop.workspace import Workspace

CASES_IN_VIEW = 4
_DAY = pd.Timedelta(days=1)


class FindingCard(QFrame):
    """A click on the card, or on one of its cases, goes to the data. `remedy` applies the finding's fix."""

    def __init__(self, workspace: Workspace, finding: Finding, remedy: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._workspace, self.finding = workspace, finding
        badge = label(finding.severity.capitalize(), "badge")
        set_tone(badge, "error" if finding.severity == "problem" else "")
        self._way = self._way_to(finding.cases[0] if finding.cases else finding)
        heading = row(label(finding.title, "heading"), None, spacing=12)
        heading.insertWidget(0, badge, alignment=Qt.AlignmentFlag.AlignVCenter)
        self.show_data = self.fix = self.cases = None
        if self._way:
            self.setCursor(Qt.CursorShape.PointingHandCursor)
            noun = {"news": "stories"}.get(self._way[0], self._way[0])
            self.show_data = button(f"Show the {noun}", partial(workspace.go, *self._way), "link")
            heading.addWidget(self.show_data)
        if finding.fix:
            self.fix = button(finding.fix.label, remedy, "primary" if finding.severity == "problem" else "")
            heading.addWidget(self.fix)
        words = (label(finding.sentence, wrap=True), label(finding.remedy, "muted", wrap=True))
        layout = column(heading, *words, spacing=5, margins=(14, 10, 14, 12))
        if finding.cases:
            self.cases = TableView(workspace, filterable=len(finding.cases) > 10)
            self.cases.title.setProperty("role", "small")
            self.cases.fit_rows(CASES_IN_VIEW)
            self.cases.set_table(_table(finding.cases))
            self.cases.row_clicked.connect(lambda line: self._go(self._way_to(finding.cases[line.name])))
            layout.addWidget(self.cases)
        self.setLayout(layout)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        among_cases = self.cases is not None and self.cases.geometry().contains(event.position().toPoint())
        if event.button() == Qt.MouseButton.LeftButton and not among_cases:
            self._go(self._way)

    def _go(self, way: tuple[str, object] | None) -> None:
        if way:
            self._workspace.go(*way)

    def _way_to(self, case: Case | Finding) -> tuple[str, object] | None:
        """The pane that shows a case, and what to hand it."""
        fix, ticker, day = self.finding.fix, case.ticker, case.date
        if fix and (fix.action == "tag" or fix.kind == "companies"):
            return "news", NewsFilter(tickers=("",))
        if ticker in self._workspace.contents.tickers and fix:
            return "prices", Place(str(ticker), day)
        if ticker or day:
            quoted = "".join(re.findall("“.*”", case.sentence))
            # The case's day is in UTC, and the News pane's days are the exchange's.
            return "news", NewsFilter(
                quoted, (ticker or "",), after=day and day - _DAY, until=day and day + 3 * _DAY
            )
        return ("import", fix.import_id) if fix and fix.action == "undo_import" else None


def _table(cases: tuple[Case, ...]) -> Table:
    """The ticker and the date have columns only where the sentences do not name them."""
    lines = [(case.ticker, case.date, case.sentence) for case in cases]
    frame = pd.DataFrame(lines, columns=["ticker", "date", "found"]).dropna(axis=1, how="all")
    named = all(case.ticker and case.sentence.startswith(case.ticker) for case in cases)
    return Table(
        "Click a case to see it", frame[["found"]] if named else frame, {"found": Column("What was found")}
    )
