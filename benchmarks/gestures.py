"""Random gestures on whatever a window shows, for `clicks.py`.

Events enter at the native window, as the system's do, so popups, modal dialogs, focus and shortcuts all apply.
"""

import random
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QGraphicsView,
    QHeaderView,
    QLineEdit,
    QMenu,
    QMenuBar,
    QPlainTextEdit,
    QSplitterHandle,
    QTabBar,
    QTextEdit,
    QWidget,
)

from newsvol_desktop.widgets.parts import scroller_of

Gesture = Callable[[], object]
LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PLAIN, CONTROL, SHIFT = (Qt.KeyboardModifier[f"{name}Modifier"] for name in ("No", "Control", "Shift"))
TEXTS = (
    *("", " ", "0", "1", "2", "5", "20", "-1", "0.5", "1,5", "1e309", "nan", "9" * 20),
    *("2024-03-15", "2023-02-30", "0001-01-01", "9999-12-31", "ARVELO", "SIMIDX", "NONE, ARVELO"),
    *("profit", '"', "a AND (", "*", "%_\\", "<b>&amp;", "=1+1", "{0}", "決算 📈", "a: b", "x" * 300),
)
KEYS = (
    *("Tab", "Shift+Tab", "Up", "Down", "Left", "Right", "Home", "End", "PgDown", "Space", "Return", "Esc"),
    *("Del", "F2", "Ctrl+A", "Ctrl+C"),
)
SHORTCUTS = (
    "Ctrl+R",
    "Ctrl+L",
    "Ctrl+B",
    "Ctrl+I",
    "Ctrl+,",
    "F1",
    "F5",
    *(f"Ctrl+{n}" for n in range(1, 10)),
)
# The first class that a widget belongs to gives its kind, and how often that kind is chosen.
KINDS: dict[type, tuple[str, int]] = {
    QAbstractButton: ("button", 7),
    QTabBar: ("tab", 8),
    QHeaderView: ("heading", 2),
    QAbstractItemView: ("row", 5),
    QGraphicsView: ("plot", 9),
    QComboBox: ("choice", 3),
    QLineEdit: ("field", 3),
    QPlainTextEdit: ("field", 3),
    QTextEdit: ("text", 1),
    QMenuBar: ("menu", 1),
    QAbstractSlider: ("slider", 1),
    QSplitterHandle: ("slider", 1),
}


def click(widget: QWidget, at: QPoint | None = None, button=LEFT, held=PLAIN, how=QTest.mouseClick) -> None:
    top = widget.window()
    how(top.windowHandle(), button, held, widget.mapTo(top, widget.rect().center() if at is None else at))


def press(top: QWidget, keys: str) -> None:
    combination = QKeySequence(keys)[0]
    QTest.keyClick(top.windowHandle(), combination.key(), combination.keyboardModifiers())


def _drag(widget: QWidget, start: QPoint, end: QPoint) -> None:
    top = widget.window()
    handle, start, end = top.windowHandle(), widget.mapTo(top, start), widget.mapTo(top, end)
    QTest.mousePress(handle, LEFT, PLAIN, start)
    for point in ((start + end) / 2, end):
        QTest.mouseMove(handle, point)
    QTest.mouseRelease(handle, LEFT, PLAIN, end)


def _wheel(widget: QWidget, at: QPoint, notches: int) -> None:
    top = widget.window()
    QTest.wheelEvent(top.windowHandle(), QPointF(widget.mapTo(top, at)), QPoint(0, 120 * notches))


def _type(field: QLineEdit | QPlainTextEdit, text: str, last_key: str) -> None:
    field.setFocus()
    field.selectAll()
    QApplication.clipboard().setText(text)
    QTest.keySequence(field, QKeySequence("Ctrl+V" if text else "Backspace"))
    press(field.window(), last_key)


def _name(widget: QWidget) -> str:
    words = widget.text() if isinstance(widget, QAbstractButton) else ""
    words = words or widget.accessibleName() or widget.toolTip()
    return f"{type(widget).__name__} {words[:40]!r} in {type(widget.parent()).__name__}"


def in_menu(menu: QMenu, chance: random.Random) -> tuple[str, str, Gesture]:
    entries = [entry for entry in menu.actions() if entry.isEnabled() and entry.text() not in ("", "&Quit")]
    if not entries:
        return "key", "Esc", partial(press, menu, "Esc")
    entry = chance.choice(entries)
    return "menu", entry.text(), partial(click, menu, menu.actionGeometry(entry).center())


def anywhere(top: QWidget, chance: random.Random, but: QWidget) -> tuple[str, str, Gesture]:
    """A gesture's kind, its description and itself, on a control of `top` that is not within `but`."""
    found: dict[tuple[str, int], list[QWidget]] = {}
    for widget in top.findChildren(QWidget):
        if (
            widget.isVisible()
            and widget.isEnabled()
            and widget.window() is top
            and not but.isAncestorOf(widget)
        ):
            for base, kind in KINDS.items():
                if isinstance(widget, base):
                    found.setdefault(kind, []).append(widget)
                    break
    if not found or chance.random() < 0.08:
        keys = chance.choice(chance.choice([KEYS, KEYS, SHORTCUTS]))
        return "key", keys, partial(press, top, keys)
    (kind,) = chance.choices(list(found), [weight for _, weight in found])
    widget = chance.choice(found[kind])
    if page := scroller_of(widget):
        page.ensureWidgetVisible(widget)
    how, gesture = _on(widget, kind[0], chance)
    return kind[0], f"{how} {_name(widget)}", gesture


def _on(widget: QWidget, kind: str, chance: random.Random) -> tuple[str, Gesture]:
    def somewhere() -> QPoint:
        # Short lists fill only the top of their view.
        down = chance.random() ** (2 if kind == "row" else 1)
        return QPoint(int(widget.width() * chance.random()), int(widget.height() * down))

    if isinstance(widget, QTabBar) and widget.count():
        tab = chance.randrange(widget.count())
        return widget.tabText(tab), partial(click, widget, widget.tabRect(tab).center())
    if isinstance(widget, QMenuBar):
        entry = chance.choice(widget.actions())
        return entry.text(), partial(click, widget, widget.actionGeometry(entry).center())
    if kind == "field" and not widget.isReadOnly():
        text, last_key = chance.choice(TEXTS), chance.choice(["Return", "Tab", "End"])
        return f"type {text[:30]!r}, {last_key}", partial(_type, widget, text, last_key)
    if kind in ("button", "choice", "field"):
        twice = chance.random() < 0.05
        how = QTest.mouseDClick if twice else QTest.mouseClick
        return "double click" if twice else "click", partial(click, widget, how=how)
    at = somewhere()
    gestures = {
        "click": (partial(click, widget, at), 8),
        "Ctrl+click": (partial(click, widget, at, held=CONTROL), 1),
        "Shift+click": (partial(click, widget, at, held=SHIFT), 1),
        "right click": (partial(click, widget, at, RIGHT), 1),
        "double click": (partial(click, widget, at, how=QTest.mouseDClick), 2),
        "drag": (partial(_drag, widget, at, somewhere()), 4 if kind in ("plot", "slider") else 1),
        "wheel": (partial(_wheel, widget, at, chance.choice([-30, -3, 3, 30])), 4 if kind == "plot" else 1),
    }
    (how,) = chance.choices(list(gestures), [weight for _, weight in gestures.values()])
    return f"{how} at {at.x()},{at.y()}", gestures[how][0]
