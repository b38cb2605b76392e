"""Labels, buttons and layouts in the theme's roles. Text given to them is always shown as it is."""

import html
import re
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from newsvol_desktop import theme

# In a row or column, None is a stretch and an integer is a gap in pixels.
Part = QWidget | QLayout | int | None
Margins = int | tuple[int, int, int, int]
Box = TypeVar("Box", bound=QBoxLayout)

PAGE_MARGINS = (16, 12, 16, 12)


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """Roles: title, heading, verdict, figure, muted, small, error, badge."""
    made = _Paragraph() if wrap else QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    return made


class _Paragraph(QLabel):
    """Never breaks a line inside "p < 0.001" or "t = 2.1"."""

    def setText(self, text: str) -> None:
        self._text = text
        super().setText(re.sub(r"\b([pt]) ([<=]) ", "\\1\N{NO-BREAK SPACE}\\2\N{NO-BREAK SPACE}", text))

    def text(self) -> str:
        return self._text if super().text() else ""


class ElidedLabel(QLabel):
    """One line that takes the room it is given, and ends in an ellipsis if that is too little."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(text)
        set_tip(self, text)

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), text)


def button(text: str, clicked: Callable[[], object], role: str = "", icon: str = "") -> QPushButton:
    """Roles: primary, link."""
    made = QPushButton(without_mnemonic(text))
    made.setProperty("role", role)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if icon:
        made.setIcon(theme.icon(icon))
    if role == "link":
        made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.clicked.connect(lambda: clicked())
    return made


def tool(icon: str, tip: str, clicked: Callable[[], object] | None = None) -> QToolButton:
    """A button that is only an icon. One with no `clicked` is for a menu."""
    made = QToolButton()
    made.setIcon(theme.icon(icon))
    made.setToolTip(tip)
    made.setAccessibleName(tip)
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    if clicked:
        made.clicked.connect(lambda: clicked())
    return made


def text_tool(text: str, tip: str) -> QToolButton:
    made = QToolButton()
    made.setText(text)
    made.setToolTip(tip)
    return made


def row(*parts: Part, spacing: int = 8, margins: Margins = 0, grow: QWidget | None = None) -> QHBoxLayout:
    """Parts side by side; `grow` is the one that takes the spare room."""
    return _fill(QHBoxLayout(), parts, spacing, margins, grow)


def column(*parts: Part, spacing: int = 8, margins: Margins = 0, grow: QWidget | None = None) -> QVBoxLayout:
    return _fill(QVBoxLayout(), parts, spacing, margins, grow)


def frame(layout: QLayout | None = None, role: str = "") -> QFrame:
    """Roles: panel, card, rule (a horizontal line)."""
    made = QFrame()
    made.setProperty("role", role)
    if layout is not None:
        made.setLayout(layout)
    return made


def scrolled(layout: QLayout) -> QScrollArea:
    inside = QWidget()
    inside.setProperty("role", "scrolled")
    inside.setLayout(layout)
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(inside)
    return area


def scroller_of(widget: QWidget) -> QScrollArea | None:
    """The scrolling page that the widget is on."""
    parent = widget.parentWidget()
    return parent if parent is None or isinstance(parent, QScrollArea) else scroller_of(parent)


def split(first: QWidget, second: QWidget, sizes: tuple[int, int], *, vertical: bool = False) -> QSplitter:
    """Two widgets with a handle between them. The larger takes what a resize gives."""
    made = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    made.setHandleWidth(1)
    made.setChildrenCollapsible(False)
    made.addWidget(first)
    made.addWidget(second)
    made.setStretchFactor(sizes.index(max(sizes)), 1)
    made.setSizes(list(sizes))
    return made


def clear(layout: QLayout) -> None:
    """Delete all that a layout holds."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)


def set_tone(widget: QWidget, tone: str) -> None:
    """Tones: positive, warning, error, dense for a table, or none."""
    widget.setProperty("tone", tone)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


def as_tip(text: str) -> str:
    """Qt takes a tooltip for markup if it looks like it, and wraps only those that are."""
    wrapping = "pre-wrap" if len(text) > 60 else "pre"
    return f'<p style="white-space:{wrapping}">{html.escape(text)}</p>' if text else ""


def set_tip(widget: QWidget, text: str) -> None:
    widget.setToolTip(as_tip(text))


def without_mnemonic(text: str) -> str:
    return text.replace("&", "&&")


def _fill(box: Box, parts: tuple[Part, ...], spacing: int, margins: Margins, grow: QWidget | None) -> Box:
    box.setSpacing(spacing)
    box.setContentsMargins(*(margins if isinstance(margins, tuple) else (margins,) * 4))
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, int):
            box.addSpacing(part)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part, stretch=int(part is grow))
    return box
