"""What the window says in place: a message beside its cause, and what an empty view needs."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from newsvol.errors import describe
from newsvol_desktop import theme
from newsvol_desktop.widgets.parts import column, label, row, set_tone, tool


class Message(QFrame):
    """A strip of text that takes no room while it has nothing to say. Buttons go at its right."""

    def __init__(self, *buttons: QPushButton, closable: bool = False) -> None:
        super().__init__()
        self.setProperty("role", "message")
        self._text = label(wrap=True)
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        close = [tool("close", "Dismiss", self.clear)] if closable else []
        self.setLayout(row(self._text, *buttons, *close, margins=(10, 5, 8, 5), grow=self._text))
        self.hide()

    def text(self) -> str:
        return self._text.text()

    def say(self, text: str, tone: str = "") -> None:
        """Tones: warning, error, or none for information. No text hides the message."""
        self._text.setText(text)
        set_tone(self, tone)
        self.setVisible(bool(text))

    def show_error(self, error: BaseException) -> None:
        self.say(describe(error), "error")

    def clear(self) -> None:
        self.say("")


class EmptyState(QWidget):
    """Says what a view needs, and offers the buttons that get it."""

    def __init__(self, icon: str, title: str, text: str, *buttons: QPushButton) -> None:
        super().__init__()
        picture = label()
        picture.setPixmap(theme.icon(icon).pixmap(40))
        self._title, self._text = label(title, "title"), label(text, "muted", wrap=True)
        self._text.setFixedWidth(380)
        for part in (picture, self._title, self._text):
            part.setAlignment(Qt.AlignmentFlag.AlignCenter)
        offers = row(None, *buttons, None)
        self.setLayout(column(None, picture, self._title, row(None, self._text, None), 6, offers, 40, None))

    def say(self, title: str, text: str) -> None:
        self._title.setText(title)
        self._text.setText(text)
