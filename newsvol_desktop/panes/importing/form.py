"""The options and columns of a batch: what was recognised, what was corrected, and what must be asked."""

from collections.abc import Mapping
from functools import partial
from typing import Any
from zoneinfo import available_timezones

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QCompleter, QGridLayout, QSizePolicy, QWidget

from newsvol.importing import ImportOptions, Preview
from newsvol_desktop.panes.importing import words
from newsvol_desktop.widgets.controls import Choice, Entry, NameEntry
from newsvol_desktop.widgets.message import Message
from newsvol_desktop.widgets.parts import ElidedLabel, column, label, row, set_tip, set_tone

ACROSS = 6
_OPTIONS = (
    "kind",
    "ticker",
    "name",
    "timezone",
    "date_order",
    "bar_label",
    "units",
    "decimal",
    "exchange",
    "encoding",
)
_USUAL_ZONES = ("America/New_York", "UTC", "Europe/London", "Europe/Berlin", "Asia/Tokyo", "Asia/Hong_Kong")
# Listing them reads hundreds of files, so it is done as the pane loads, off the GUI thread.
_ZONES = sorted(available_timezones())
_ENCODINGS = ("utf-8", "cp1252", "cp932", "euc-jp", "gb18030", "big5", "utf-16")


class Field(QWidget):
    """A control under its name, and a word on where its value came from."""

    def __init__(self, name: str, control: Choice | Entry) -> None:
        super().__init__()
        self.control = control
        self.origin = label(role="small")
        control.setAccessibleName(name)
        control.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        title = ElidedLabel(name)
        self.setLayout(column(row(title, self.origin, spacing=2, grow=title), control, spacing=2))

    def offer(self, automatic: str, options: Mapping[Any, str], chosen: Any) -> None:
        """`automatic` stands for leaving it to the file. Text that the analyst is typing is left alone."""
        self.control.blockSignals(True)
        if isinstance(self.control, Choice):
            self.control.set_options({None: automatic, **options})
            self.control.set_value(chosen)
            view = self.control.view()
            view.setMinimumWidth(min(view.sizeHintForColumn(0) + 24, 420))
        else:
            self.control.setPlaceholderText(automatic)
            if self.control.value() != (chosen or ""):
                self.control.set_value(chosen)
        self.control.blockSignals(False)


class OptionsForm(QWidget):
    """`edited` gives the options after each change. `options` and `columns` hold the fields by name."""

    edited = Signal(ImportOptions)

    def __init__(self) -> None:
        super().__init__()
        self._given = ImportOptions()
        self.options = {name: Field(words.option(name), _control(name)) for name in _OPTIONS}
        self.columns: dict[str, Field] = {}
        self.question = Message()
        self._columns_title = label("Columns", "heading")
        self._columns_title.setContentsMargins(0, 6, 0, 0)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(12)
        self._grid.setVerticalSpacing(6)
        self._placed: list[tuple[QWidget, int, int, int]] = []
        for position in range(ACROSS):
            self._grid.setColumnStretch(position, 1)
        for name, field in self.options.items():
            set_tip(field, str(ImportOptions.model_fields[name].description))
            control = field.control
            changed = control.activated if isinstance(control, QComboBox) else control.textChanged
            changed.connect(partial(self._set_option, name))

    def show_preview(self, seen: Preview, given: ImportOptions) -> None:
        self._given = given
        asked = seen.question.field if seen.question else ""
        needed = {"kind", asked, *seen.options, *given.model_dump(exclude_defaults=True)}
        shown = [name for name in _OPTIONS if name in needed]
        for name in shown:
            self._show_option(name, seen, name == asked)
        for name in seen.fields:
            self._show_column(name, seen)
        self.question.say(str(seen.question or ""), "warning")
        self._arrange(shown, seen.fields, asked)

    def focus_question(self) -> None:
        for field in self.options.values():
            if field.control.property("tone") and field.isVisible():
                field.control.setFocus()

    def _show_option(self, name: str, seen: Preview, asked: bool) -> None:
        field, chosen, finding = self.options[name], getattr(self._given, name), seen.findings.get(name)
        found = words.found(name, finding.value) if finding and not chosen else ""
        choices = seen.units if name == "units" else words.VALUES.get(name, {})
        idle = "Automatic" if chosen or not len(seen.rows) or name == "exchange" else "Not needed"
        blank = "Needed" if asked else idle
        field.offer(found or blank, {each: words.value(name, each) for each in choices}, chosen)
        field.origin.setText(
            "set" if chosen else "" if not found else "likely" if name == "exchange" else "found"
        )
        # What was found reads as a value, though typing replaces it.
        field.control.setStyleSheet("placeholder-text-color: palette(text)" if found else "")
        set_tone(field.control, "error" if asked else "")

    def _show_column(self, name: str, seen: Preview) -> None:
        if name not in self.columns:
            choice = Choice()
            choice.activated.connect(partial(self._set_column, name))
            self.columns[name] = Field(words.field(name), choice)
        field, chosen = self.columns[name], self._given.columns.get(name)
        found = seen.columns[name].value if name in seen.columns and chosen is None else ""
        headings = {
            heading if heading and seen.headings.count(heading) == 1 else str(place): heading
            or f"Column {place}"
            for place, heading in enumerate(seen.headings, 1)
        }
        automatic = (
            "Automatic" if chosen is not None else found or ("Unnamed" if name in seen.columns else "–")
        )
        field.offer(automatic, {"": "No column", **headings}, chosen)
        field.origin.setText("set" if chosen is not None else "found" if name in seen.columns else "")

    def _arrange(self, options: list[str], fields: tuple[str, ...], asked: str) -> None:
        """In rows, with the question directly beneath the field that answers it."""
        placed: list[tuple[QWidget, int, int, int]] = []
        for place, name in enumerate(options):
            line, position = divmod(place, ACROSS)
            placed.append((self.options[name], 2 * line, position, 1))
            if name == asked:
                start = min(position, ACROSS // 2)
                placed.append((self.question, 2 * line + 1, start, ACROSS - start))
        top = 2 * (len(_OPTIONS) // ACROSS + 1)
        if fields:
            placed.append((self._columns_title, top, 0, ACROSS))
        if asked and asked not in options:
            placed.append((self.question, top + 1, 0, ACROSS))
        for place, name in enumerate(fields):
            placed.append((self.columns[name], top + 2 + place // ACROSS, place % ACROSS, 1))
        kept = [widget for widget, *_ in placed]
        for widget, *_ in self._placed:
            self._grid.removeWidget(widget)
            widget.setVisible(widget in kept)
        for widget, line, position, width in placed:
            self._grid.addWidget(widget, line, position, 1, width)
            widget.show()
        self._placed = placed

    def _set_option(self, name: str, _: object) -> None:
        change = {name: self.options[name].control.value() or None}
        # Another kind has other fields and units.
        self._change(change | {"columns": {}, "units": None} if name == "kind" else change)

    def _set_column(self, name: str, _: object) -> None:
        columns = self._given.columns | {name: self.columns[name].control.value()}
        self._change({"columns": {name: heading for name, heading in columns.items() if heading is not None}})

    def _change(self, change: dict[str, Any]) -> None:
        self._given = self._given.model_copy(update=change)
        self.edited.emit(self._given)


def _control(name: str) -> Choice | Entry:
    if name in words.VALUES or name == "units":
        return Choice()
    if name in ("ticker", "name"):
        return Entry()
    entry = NameEntry(options={each: each for each in (_USUAL_ZONES if name == "timezone" else _ENCODINGS)})
    if name == "timezone":
        zones = QCompleter(_ZONES, entry)
        zones.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        zones.setFilterMode(Qt.MatchFlag.MatchContains)
        entry.setCompleter(zones)
    return entry
