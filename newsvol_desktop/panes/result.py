"""A run as it is shown: the verdict, the key figures, and tabs that each study extends."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget, QWidget

from newsvol.studies.result import Figure
from newsvol.studies.runs import Run
from newsvol_desktop.panes import run_words
from newsvol_desktop.widgets.funnel import FunnelView
from newsvol_desktop.widgets.parts import (
    ElidedLabel,
    Part,
    button,
    column,
    frame,
    label,
    row,
    scrolled,
    set_tone,
)
from newsvol_desktop.workspace import Workspace


class ResultView(QWidget):
    """Shows one run for as long as it lives. A study's view inserts its own tabs before the funnel."""

    def __init__(self, workspace: Workspace, run: Run) -> None:
        super().__init__()
        self.run = run
        record, result = run.record, run.result
        badge = label(run_words.outcome(record), "badge")
        set_tone(badge, "positive" if result.news_helped else "")
        origin = ElidedLabel(
            f"Run {record.id} · {run_words.finished(record)} · {run_words.duration(record)}", "small"
        )
        self.verdict = label(result.verdict, "verdict", wrap=True)
        self.verdict.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        figures = row()
        for figure in result.figures:
            figures.addWidget(_card(figure), 1)
        self.tabs = QTabWidget()
        notes = [label(note, "muted", wrap=True) for note in result.notes]
        heading: list[Part] = [10, label("Notes", "heading")] if notes else []
        account = scrolled(column(FunnelView(result.funnel), *heading, *notes, None, margins=(0, 12, 8, 0)))
        self.tabs.addTab(account, "Funnel")
        self.corner = row(spacing=12, margins=(0, 0, 0, 3))
        if notes:
            count = f"{len(notes)} note{'s' * (len(notes) > 1)}"
            self.corner.addWidget(button(count, lambda: self.tabs.setCurrentWidget(account), "link"))
        self.tabs.setCornerWidget(frame(self.corner))
        top = row(badge, origin, grow=origin)
        self.setLayout(column(top, self.verdict, figures, self.tabs, spacing=6, grow=self.tabs))


def _card(figure: Figure) -> QWidget:
    lines = (
        ElidedLabel(figure.label, "small"),
        ElidedLabel(figure.value, "figure"),
        ElidedLabel(figure.beside, "small"),
    )
    return frame(column(*lines, spacing=0, margins=(10, 6, 6, 6)), "card")
