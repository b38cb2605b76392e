"""The look of the window: colours, type and icons. Widgets that paint themselves redraw on `StyleChange`."""

import tomllib
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from string import Template
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QWidget

import newsvol_resources

RESOURCES = Path(newsvol_resources.__file__).parent
CHOICES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}
# Without a named Japanese face, kanji may fall back on a Chinese one.
_FAMILIES = ["Inter", "Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic UI", "Meiryo UI"]
_PALETTE = {
    "surface": ("Window", "Base"),
    "panel": ("AlternateBase",),
    "field": ("Button", "ToolTipBase"),
    "text": ("WindowText", "Text", "ButtonText", "ToolTipText", "HighlightedText"),
    "faint": ("PlaceholderText",),
    "selection": ("Highlight",),
    "accent": ("Link", "Accent"),
    "border": ("Light", "Midlight", "Mid", "Dark"),
}


@dataclass(frozen=True)
class Colours:
    """A theme. `positive` and `negative` are blue and orange, which colour-blind readers can tell apart."""

    surface: str
    panel: str
    rail: str
    field: str
    hover: str
    border: str
    outline: str
    grid: str
    text: str
    muted: str
    faint: str
    accent: str
    button: str
    button_hover: str
    selection: str
    positive: str
    positive_tint: str
    negative: str
    negative_tint: str
    error: str
    error_tint: str
    warning: str
    warning_tint: str
    neutral: str
    series: list[str]

    def of_series(self, number: int | None) -> QColor:
        """The colour of a plot's nth series; None is the grey of what merely happened."""
        return QColor(self.neutral if number is None else self.series[number % len(self.series)])


def colours() -> Colours:
    """The colours in use."""
    return _read_theme(_application().property("theme") or "light")


def apply(choice: str) -> None:
    """Give the whole application one of `CHOICES`. The window then dresses what is in view."""
    application = _application()
    if choice not in ("light", "dark"):
        choice = "dark" if application.styleHints().colorScheme() == Qt.ColorScheme.Dark else "light"
    if application.property("theme") == choice:
        return
    if application.property("theme") is None:
        application.setStyle("Fusion")
        application.setFont(_font())
    application.setProperty("theme", choice)
    values = asdict(colours())
    palette = QPalette()
    for name, roles in _PALETTE.items():
        for role in roles:
            palette.setColor(QPalette.ColorRole[role], QColor(values[name]))
    application.setPalette(palette)


def dress(widget: QWidget) -> None:
    """Give a widget and all within it the style sheet of the theme in use, unless it has that already.

    A sheet for the whole application would restyle every hidden pane too at each change of theme.
    """
    if widget.styleSheet() != (sheet := _style_sheet(_application().property("theme"))):
        # Replacing one style sheet with another restyles each widget once for every ancestor that it has.
        widget.setStyleSheet("")
        widget.setStyleSheet(sheet)


def icon(name: str) -> QIcon:
    """An icon from the resources, in a grey that reads on either theme."""
    return QIcon(str(RESOURCES / "icons" / f"{name}.svg"))


def small_font() -> QFont:
    font = QApplication.font()
    font.setPixelSize(11)
    return font


def figures_font() -> QFont:
    """The text font with digits of one width, so that columns of numbers line up."""
    font = QApplication.font()
    font.setFeature(QFont.Tag("tnum"), 1)
    return font


def _font() -> QFont:
    for face in (RESOURCES / "themes" / "fonts").glob("*.otf"):
        QFontDatabase.addApplicationFont(str(face))
    font = QFont(_FAMILIES)
    font.setPixelSize(12)
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return font


@cache
def _read_theme(name: str) -> Colours:
    return Colours(**tomllib.loads((RESOURCES / "themes" / f"{name}.toml").read_text("utf-8")))


@cache
def _style_sheet(name: str) -> str:
    sheet = Template((RESOURCES / "themes" / "window.qss").read_text("utf-8"))
    return sheet.substitute(asdict(_read_theme(name)), icons=(RESOURCES / "icons").as_posix())


def _application() -> QApplication:
    return cast(QApplication, QApplication.instance())
