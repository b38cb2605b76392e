"""Tables one above another, for a page that scrolls."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from newsvol.studies.result import Table
from newsvol_desktop.widgets.parts import column
from newsvol_desktop.widgets.table import TableView
from newsvol_desktop.workspace import Workspace

MOST_ROWS = 13


class TableStack(QWidget):
    """A table keeps its sorting and filter while it keeps its name."""

    row_clicked = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.views: dict[str, TableView] = {}
        self._layout = column(spacing=18)
        self.setLayout(self._layout)

    def set_tables(self, tables: dict[str, Table]) -> None:
        for view in self.views.values():
            self._layout.removeWidget(view)
        for name in self.views.keys() - tables.keys():
            self.views[name].hide()
            self.views.pop(name).deleteLater()
        for name, table in tables.items():
            if name not in self.views:
                self.views[name] = TableView(self._workspace)
                self.views[name].row_clicked.connect(self.row_clicked)
            view = self.views[name]
            self._layout.addWidget(view)
            view.set_table(table)
            view.fit_rows(MOST_ROWS)
            view.filter.setVisible(len(table.frame) > MOST_ROWS or bool(view.filter.text()))
        self.setVisible(bool(tables))
