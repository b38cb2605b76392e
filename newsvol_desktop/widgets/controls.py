"""The controls of a form. Each holds what was typed, and leaves its judgement to the settings."""

import datetime
from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QDate, QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QResizeEvent, QTextCharFormat
from PySide6.QtWidgets import (
    QCalendarWidget,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFrame,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QWidget,
)

from newsvol_desktop import theme
from newsvol_desktop.widgets.message import Message
from newsvol_desktop.widgets.parts import column, frame, label

_TRAILING = QLineEdit.ActionPosition.TrailingPosition
_OPENER_ROOM = 40
_VALUE = Qt.ItemDataRole.UserRole


class Choice(QComboBox):
    """One of some options, given as a mapping from value to words."""

    def __init__(self, options: Mapping[Any, str] | None = None) -> None:
        super().__init__(maxVisibleItems=20)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.set_options(options or {})

    def set_options(self, options: Mapping[Any, str]) -> None:
        """Replace the options, keeping the choice if it is among them. Only the user emits `activated`."""
        chosen = self.value() if self.count() else None
        self._values = list(options)
        self.clear()
        self.addItems(list(options.values()))
        self.set_value(chosen)

    def value(self) -> Any:
        return self._values[self.currentIndex()] if self._values else None

    def set_value(self, value: Any) -> None:
        if value in self._values:
            self.setCurrentIndex(self._values.index(value))

    def event(self, event: QEvent) -> bool:
        # Scrolling a form must not change the settings that pass under the pointer.
        if event.type() == QEvent.Type.Wheel and not self.hasFocus():
            event.ignore()
            return False
        return super().event(event)


class Entry(QLineEdit):
    """A line of text, or a number as typed."""

    def __init__(self, blank: str = "") -> None:
        super().__init__(placeholderText=blank)
        self._opener: Callable[[], None] | None = None

    def value(self) -> Any:
        return self.text().strip()

    def set_value(self, value: Any) -> None:
        self.setText("" if value is None else str(value))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = (Qt.Key.Key_Down, Qt.Key.Key_Space) if self.isReadOnly() else (Qt.Key.Key_Down,)
        if self._opener and event.key() in keys:
            self._opener()
        else:
            super().keyPressEvent(event)

    def _add_opener(self, icon: str, opener: Callable[[], None]) -> None:
        """An icon at the right that opens the entry's list, calendar or dialog, as the Down key does."""
        self._opener = opener
        self.addAction(theme.icon(icon), _TRAILING).triggered.connect(opener)

    def _drop_down(self, *parts: QWidget) -> QFrame:
        popup = frame(column(*parts, spacing=4, margins=4), "popup")
        popup.setParent(self, Qt.WindowType.Popup)
        popup.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        popup.setMinimumWidth(self.width())
        popup.adjustSize()
        corner, screen = self.mapToGlobal(self.rect().bottomLeft()), self.screen().availableGeometry()
        popup.move(
            min(corner.x(), screen.right() - popup.width()),
            min(corner.y() + 2, screen.bottom() - popup.height()),
        )
        popup.show()
        return popup


class DateEntry(Entry):
    """A day as YYYY-MM-DD, typed or picked from a calendar, which opens at `near` while there is none."""

    def __init__(self, blank: str = "") -> None:
        super().__init__(blank)
        self.near = datetime.date.today()
        self._add_opener("calendar", self._offer)

    def _offer(self) -> None:
        calendar = QCalendarWidget()
        calendar.setVerticalHeaderFormat(QCalendarWidget.VerticalHeaderFormat.NoVerticalHeader)
        for day in (Qt.DayOfWeek.Saturday, Qt.DayOfWeek.Sunday):
            calendar.setWeekdayTextFormat(day, QTextCharFormat())
        typed = QDate.fromString(self.value(), Qt.DateFormat.ISODate)
        calendar.setSelectedDate(typed if typed.isValid() else QDate(*self.near.timetuple()[:3]))
        popup = self._drop_down(calendar)

        def pick(day: QDate) -> None:
            self.setText(day.toString(Qt.DateFormat.ISODate))
            popup.close()
            self.editingFinished.emit()

        calendar.clicked.connect(pick)
        calendar.activated.connect(pick)
        calendar.setFocus()


class NameEntry(Entry):
    """One name, typed or picked from the `options` that the project suggests."""

    def __init__(self, blank: str = "", options: Mapping[Any, str] | None = None) -> None:
        super().__init__(blank)
        self.options = dict(options or {})
        self._add_opener("down", self.offer)

    def offer(self) -> None:
        items = QListWidget()
        items.setUniformItemSizes(True)
        for value, words in self.options.items():
            item = QListWidgetItem(words, items)
            item.setData(_VALUE, value)
            self._prepare(item)
        items.setFixedHeight(min(len(self.options), 13) * max(items.sizeHintForRow(0), 0) + 4)
        items.setFixedWidth(max(self.width() - 10, items.sizeHintForColumn(0) + 14))
        search = QLineEdit(placeholderText="Find")
        search.textChanged.connect(lambda text: _narrow(items, text))
        parts: list[QWidget] = [search, items] if len(self.options) > 13 else [items]
        popup = self._drop_down(*(parts if self.options else [label("The project has none yet.", "muted")]))
        parts[0].setFocus()
        self._listen(items, popup)

    def _prepare(self, item: QListWidgetItem) -> None:
        item.setSelected(item.data(_VALUE) == self.value())

    def _listen(self, items: QListWidget, popup: QFrame) -> None:
        def pick(item: QListWidgetItem) -> None:
            self.set_value(item.data(_VALUE))
            popup.close()

        items.itemClicked.connect(pick)
        items.itemActivated.connect(pick)


class NamesEntry(NameEntry):
    """Any number of names, typed with commas or ticked in a list."""

    def value(self) -> Any:
        return self.text().replace(",", " ").split()

    def set_value(self, value: Any) -> None:
        self.setText(", ".join(value))
        self.setCursorPosition(0)

    def _prepare(self, item: QListWidgetItem) -> None:
        # A click anywhere on the line ticks it, so the box must not answer to clicks too.
        item.setFlags(Qt.ItemFlag.ItemIsEnabled)
        ticked = item.data(_VALUE) in self.value()
        item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)

    def _listen(self, items: QListWidget, popup: QFrame) -> None:
        items.itemPressed.connect(self._toggle)
        items.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: Any) -> bool:
        pressed = event.type() == QEvent.Type.KeyPress and event.key() == Qt.Key.Key_Space
        if pressed and isinstance(watched, QListWidget) and watched.currentItem():
            self._toggle(watched.currentItem())
        return bool(pressed)

    def _toggle(self, item: QListWidgetItem) -> None:
        name, chosen = item.data(_VALUE), self.value()
        self.set_value([other for other in chosen if other != name] if name in chosen else [*chosen, name])
        self._prepare(item)


class ChoicesEntry(NamesEntry):
    """Several of some fixed options, shown in words."""

    def __init__(self, options: Mapping[Any, str]) -> None:
        super().__init__("None chosen", options)
        self.setReadOnly(True)
        self._chosen: list[Any] = []

    def value(self) -> Any:
        return self._chosen

    def set_value(self, value: Any) -> None:
        self._chosen = [option for option in self.options if option in value]
        self._write()
        # Another choice may be summed up in the same words.
        self.textChanged.emit(self.text())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.offer()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._write()

    def _write(self) -> None:
        """Name all the choices if there is room, and else the first."""
        words = [self.options[option] for option in self._chosen]
        text = ", ".join(words)
        fits = len(words) < 2 or self.fontMetrics().horizontalAdvance(text) < self.width() - _OPENER_ROOM
        with QSignalBlocker(self):
            self.setText(text if fits else f"{words[0]} and {len(words) - 1} more")
        self.setCursorPosition(0)


class RulesEntry(Entry):
    """A mapping from name to text, edited in a dialog with one rule to a line."""

    def __init__(self, title: str, explanation: str) -> None:
        super().__init__("No rules")
        self.setReadOnly(True)
        self._title, self._explanation = title, explanation
        self._rules: dict[str, str] = {}
        self._add_opener("more", self.edit)

    def value(self) -> Any:
        return self._rules

    def set_value(self, value: Any) -> None:
        self._rules = dict(value)
        self.setText(", ".join(self._rules))
        self.setCursorPosition(0)
        # The names may be as they were while their keywords changed.
        self.textChanged.emit(self.text())

    def edit(self) -> None:
        dialog = QDialog(self)
        dialog.setWindowTitle(self._title)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        text = QPlainTextEdit("\n\n".join(f"{name}: {rule}" for name, rule in self._rules.items()))
        text.setTabChangesFocus(True)
        message = Message()
        answers = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )

        def accept() -> None:
            lines = [line.partition(":") for line in text.toPlainText().splitlines() if line.strip()]
            names = [name.strip() for name, _, _ in lines]
            for name, (_, colon, _) in zip(names, lines, strict=True):
                if not (name and colon) or names.count(name) > 1:
                    message.say(f"Each rule needs a name of its own and a colon: '{name[:60]}'.", "error")
                    return
            self.set_value({name.strip(): rule.strip() for name, _, rule in lines})
            dialog.accept()

        answers.accepted.connect(accept)
        answers.rejected.connect(dialog.reject)
        guide = label(f"{self._explanation} Write one rule to a line, as name: text.", "muted", wrap=True)
        dialog.setLayout(column(guide, text, message, answers, margins=14, grow=text))
        dialog.resize(680, 460)
        dialog.open()


def _narrow(items: QListWidget, text: str) -> None:
    for position in range(items.count()):
        items.setRowHidden(position, text.casefold() not in items.item(position).text().casefold())
