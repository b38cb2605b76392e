"""The view of a funnel: what went on at each stage, and why the rest did not."""

from collections.abc import Sequence
from itertools import groupby

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QProgressBar, QWidget

from newsvol.funnel import Step
from newsvol_desktop import theme
from newsvol_desktop.widgets.parts import clear, label


class FunnelView(QWidget):
    def __init__(self, steps: Sequence[Step] = ()) -> None:
        super().__init__()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(14)
        self._grid.setVerticalSpacing(6)
        self._grid.setColumnStretch(3, 1)
        self.set_steps(steps)

    def set_steps(self, steps: Sequence[Step]) -> None:
        clear(self._grid)
        line = 0
        for subject, group in groupby(steps, lambda step: step.subject):
            heading = label(subject[:1].upper() + subject[1:], "heading")
            heading.setContentsMargins(0, 10 if line else 0, 0, 0)
            self._grid.addWidget(heading, line, 0, 1, 4)
            stages = list(group)
            for offset, step in enumerate(stages, 1):
                self._add(step, max(stage.kept for stage in stages), line + offset)
            line += len(stages) + 1

    def _add(self, step: Step, most: int, line: int) -> None:
        kept = label(f"{step.kept:,}")
        kept.setFont(theme.figures_font())
        kept.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        share = QProgressBar(maximum=1000, textVisible=False)
        share.setValue(round(1000 * step.kept / max(most, 1)))
        share.setFixedWidth(110)
        loss = label(f"{step.lost:,} left out: {step.reason}" if step.lost else "", "muted", wrap=True)
        for position, part in enumerate((label(step.stage), kept, share, loss)):
            self._grid.addWidget(part, line, position)
