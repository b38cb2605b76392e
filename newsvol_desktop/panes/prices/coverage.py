"""The Coverage tab: which names have data of which kind, month by month."""

from functools import partial

import pandas as pd
from PySide6.QtWidgets import QCheckBox, QWidget

from newsvol.desk.coverage import coverage_grid
from newsvol.store.kinds import KINDS
from newsvol.store.news import NewsFilter
from newsvol_desktop.panes.pane import Pane
from newsvol_desktop.panes.prices.place import Place
from newsvol_desktop.plots.coverage_map import CoverageMap
from newsvol_desktop.plots.exporting import PictureExport
from newsvol_desktop.widgets.controls import Choice
from newsvol_desktop.widgets.parts import ElidedLabel, column, row
from newsvol_desktop.widgets.search import search_box

_HINT = "A stronger month has more rows, and a gap is an empty one. Click to look closer."
_CHARTED_AS = {
    "prices": "prices",
    "bars": "prices",
    "realized": "prices",
    "series": "series",
    "trends": "trends",
}


class CoverageTab(QWidget):
    def __init__(self, pane: Pane) -> None:
        super().__init__()
        self._pane, self._workspace = pane, pane.workspace
        self.kind, self.filter, self.gaps_first = (
            Choice(),
            search_box("Filter by name"),
            QCheckBox("Most gaps first"),
        )
        self.kind.setAccessibleName("Kind")
        self.filter.setFixedWidth(170)
        self.map, self.readout = CoverageMap(), ElidedLabel(_HINT, "small")
        self.picture = PictureExport(pane.workspace, self.map.viewport(), lambda: "Coverage by month")
        controls = row(
            self.kind, self.filter, self.gaps_first, 8, self.readout, self.picture.button, grow=self.readout
        )
        self.setLayout(column(controls, self.map, margins=(0, 10, 0, 0), grow=self.map))
        for changed in (self.kind.activated, self.filter.textChanged, self.gaps_first.toggled):
            changed.connect(lambda _: self._load())
        self.map.pointed.connect(lambda text: self.readout.setText(text or _HINT))
        self.map.cell_clicked.connect(self._open)

    def refresh(self) -> None:
        counts = self._workspace.contents.counts
        dated = [
            kind for kind in KINDS.values() if counts[kind.name] and {"date", "start"} & set(kind.columns)
        ]
        self.kind.set_options({"": "Every kind"} | {kind.name: kind.label for kind in dated})
        self._load()

    def _load(self) -> None:
        choices = (self.kind.value(), self.filter.text().strip(), self.gaps_first.isChecked())
        self._workspace.read(self, partial(coverage_grid, self._pane.project, *choices), self.map.set_grid)

    def _open(self, line: pd.Series, month: pd.Timestamp | None) -> None:
        kind, name = line["kind"], line["name"]
        if kind == "news":
            period = {"after": month, "until": month + pd.offsets.MonthBegin()} if month else {}
            self._workspace.go(
                "news", NewsFilter("", () if line["whole"] else (name,), (), (), *period.values())
            )
        elif line["whole"]:
            self.kind.set_value(kind)
            self._load()
        elif kind in _CHARTED_AS:
            self._workspace.go(
                "prices",
                Place(
                    name, month and pd.offsets.BDay().rollforward(month.replace(day=15)), _CHARTED_AS[kind]
                ),
            )
