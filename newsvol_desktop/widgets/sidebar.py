"""The list of panes down the left side."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame

from newsvol_desktop.panes.pane import PaneEntry
from newsvol_desktop.widgets.parts import ElidedLabel, button, column, label, set_tone
from newsvol_desktop.workspace import Workspace

WIDTH, NARROW_WIDTH = 132, 47


class Sidebar(QFrame):
    def __init__(self, workspace: Workspace, entries: Sequence[PaneEntry]) -> None:
        super().__init__()
        self.setProperty("role", "sidebar")
        self._workspace, self._entries = workspace, entries
        self._narrow = False
        self.keys = {entry.name: f"Ctrl+{digit}" for entry, digit in zip(entries, "1234567890", strict=False)}
        self.keys["runs"] = "Ctrl+Shift+R"
        self.buttons = {
            entry.name: button("", partial(workspace.go, entry.name), "pane", entry.icon) for entry in entries
        }
        self._project, self.simulated = ElidedLabel(role="small"), label("Simulated data", "badge")
        self.simulated.setAlignment(Qt.AlignmentFlag.AlignCenter)
        set_tone(self.simulated, "warning")
        layout = column(spacing=2, margins=(6, 8, 7, 8))
        for before, entry in zip([entries[0], *entries], entries, strict=False):
            layout.addSpacing(10 if entry.group != before.group else 0)
            made = self.buttons[entry.name]
            made.setCheckable(True)
            made.setIconSize(QSize(18, 18))
            made.setAccessibleName(entry.title)
            keys = self.keys.get(entry.name)
            made.setToolTip(f"{entry.title} ({keys})" if keys else entry.title)
            layout.addWidget(made)
        layout.addStretch()
        layout.addLayout(column(self._project, self.simulated, spacing=4, margins=(6, 0, 6, 0)))
        self.setLayout(layout)
        workspace.opened.connect(self._draw)
        workspace.changed.connect(self._draw)
        self._draw()

    def mark(self, name: str) -> None:
        for other, made in self.buttons.items():
            made.setChecked(other == name)

    def set_narrow(self, narrow: bool) -> None:
        self._narrow = narrow
        self._draw()

    def _draw(self) -> None:
        project, wide = self._workspace.project, not self._narrow
        self.setFixedWidth(WIDTH if wide else NARROW_WIDTH)
        for entry in self._entries:
            self.buttons[entry.name].setText(f"  {entry.title}" if wide else "")
        self._project.setText(project.name if project and wide else "")
        self.simulated.setVisible(wide and self._workspace.contents.simulated)
