"""The form of any `Settings`, made from its declaration."""

import datetime
from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QMenu, QWidget

from newsvol.errors import NewsVolError, SettingError
from newsvol.studies.settings import FormField, Settings, read_settings_file
from newsvol_desktop import theme
from newsvol_desktop.widgets import dialogs
from newsvol_desktop.widgets.controls import (
    Choice,
    ChoicesEntry,
    DateEntry,
    Entry,
    NameEntry,
    NamesEntry,
    RulesEntry,
)
from newsvol_desktop.widgets.message import Message
from newsvol_desktop.widgets.parts import (
    button,
    column,
    frame,
    label,
    row,
    scroller_of,
    set_tip,
    set_tone,
    tool,
)

SETTINGS_FILES = "Settings (*.toml)"


class Flag(QCheckBox):
    def value(self) -> bool:
        return self.isChecked()

    def set_value(self, value: bool) -> None:
        self.setChecked(value)


class Field(QWidget):
    """A setting's label and control, and beneath them what is wrong with it."""

    changed = Signal()

    def __init__(self, described: FormField) -> None:
        super().__init__()
        self.described, setting = described, described.setting
        self.control = _control(described)
        self.control.setAccessibleName(setting.label)
        self.control.setMinimumWidth(60)
        self.error = label(role="error", wrap=True)
        self.error.hide()
        heading = row(label(setting.label, "muted"), None, label(setting.unit, "small"))
        above = [] if isinstance(self.control, Flag) else [heading]
        self.setLayout(column(*above, self.control, self.error, spacing=3))
        bounds = described.minimum is not None and described.maximum is not None
        set_tip(
            self, setting.help + (f" From {described.minimum:,} to {described.maximum:,}." if bounds else "")
        )
        if isinstance(self.control, Flag):
            self.control.toggled.connect(self.changed)
        elif isinstance(self.control, Choice):
            self.control.currentIndexChanged.connect(self.changed)
        else:
            self.control.textChanged.connect(self.changed)

    def complain(self, text: str) -> None:
        if text != self.error.text():
            self.error.setText(text)
            self.error.setVisible(bool(text))
            set_tone(self.control, "error" if text else "")


class SettingsForm(QWidget):
    """The basic settings, and the advanced ones folded away. `menu_button` has the presets and the file."""

    changed = Signal()

    def __init__(self, kind: type[Settings]) -> None:
        super().__init__()
        self._kind = kind
        self.fields = {described.key: Field(described) for described in kind.form()}
        self.message = Message(closable=True)
        basic, advanced = (
            [field for field in self.fields.values() if field.described.setting.advanced == wanted]
            for wanted in (False, True)
        )
        self._advanced = frame(column(*advanced))
        self._advanced.hide()
        self.fold = button("Advanced", lambda: self._unfold(self._advanced.isHidden()), "fold", "right")
        self.setLayout(column(self.message, *basic, self.fold, self._advanced))
        self.menu_button = tool("more", "Presets and settings files")
        self.menu_button.setMenu(self._make_menu())
        self.set_values({})
        for field in self.fields.values():
            field.changed.connect(partial(field.complain, ""))
            field.changed.connect(self.changed)
            if isinstance(field.control, Entry):
                field.control.editingFinished.connect(partial(self._check, field))

    def settings(self) -> Settings:
        """What the form holds. Raises `SettingError`, which `show_error` puts in its place."""
        return self._kind.parse({key: field.control.value() for key, field in self.fields.items()})

    def checked_settings(self) -> Settings | None:
        """The settings, or None after showing what is wrong with them."""
        self._clear_errors()
        try:
            return self.settings()
        except SettingError as error:
            self.show_error(error)
            return None

    def set_values(self, values: Mapping[str, Any]) -> None:
        """Fill the form as a settings file would: what is not given takes its default."""
        try:
            settings = self._kind.parse(values)
        except SettingError as error:
            self.message.show_error(error)
            return
        self._clear_errors()
        self.blockSignals(True)
        for key, field in self.fields.items():
            field.control.set_value(getattr(settings, key))
        self.blockSignals(False)
        self.changed.emit()

    def reveal_changes(self) -> None:
        """Bring into view the last setting that is not at its default."""
        settings = self.settings()
        changed = [
            field for key, field in self.fields.items() if getattr(settings, key) != field.described.default
        ]
        if changed:
            self._reveal(changed[-1])

    def suggest(self, names: Mapping[str, list[str]]) -> None:
        """Offer the project's names, by what each setting says it takes: tickers or a kind of data."""
        for field in self.fields.values():
            if (source := field.described.setting.suggest) and isinstance(field.control, NameEntry):
                field.control.options = {name: name for name in names.get(source, ())}

    def open_calendars_at(self, days: Mapping[str, datetime.date]) -> None:
        for key, day in days.items():
            if isinstance(control := self.fields[key].control, DateEntry):
                control.near = day

    def show_error(self, error: SettingError) -> None:
        if (field := self.fields.get(error.field)) is None:
            self.message.show_error(error)
            return
        field.complain(error.message)
        self._reveal(field)

    def _reveal(self, field: Field) -> None:
        if field.described.setting.advanced:
            self._unfold(True)
        if page := scroller_of(field):
            # The field has its place only once the form has been laid out again.
            QTimer.singleShot(20, field, partial(page.ensureWidgetVisible, field))

    def _check(self, field: Field) -> None:
        try:
            self.settings()
        except SettingError as error:
            if error.field == field.described.key:
                field.complain(error.message)

    def _clear_errors(self) -> None:
        self.message.clear()
        for field in self.fields.values():
            field.complain("")

    def _unfold(self, unfolded: bool) -> None:
        self._advanced.setVisible(unfolded)
        self.fold.setIcon(theme.icon("down" if unfolded else "right"))

    def _make_menu(self) -> QMenu:
        menu = QMenu(self)
        menu.addAction("Restore the defaults", lambda: self.set_values({}))
        for preset in self._kind.presets:
            menu.addAction(f"Preset: {preset}", partial(self._apply_preset, preset))
        menu.addSeparator()
        menu.addAction("Load settings…", self._load)
        menu.addAction("Save settings…", self._save)
        return menu

    def _apply_preset(self, preset: str) -> None:
        for key, value in self._kind.presets[preset].items():
            self.fields[key].control.set_value(value)
        self._unfold(True)

    def _load(self) -> None:
        for path in dialogs.choose_files(self, "Load settings", SETTINGS_FILES):
            try:
                self.set_values(read_settings_file(path))
            except NewsVolError as error:
                self.message.show_error(error)

    def _save(self) -> None:
        settings = self.checked_settings()
        if settings and (
            path := dialogs.choose_target(self, "Save settings", "settings.toml", SETTINGS_FILES)
        ):
            try:
                path.write_text(settings.to_toml(), "utf-8")
            except OSError as error:
                self.message.show_error(error)


def _control(described: FormField) -> Flag | Choice | Entry:
    setting = described.setting
    match described.control:
        case "flag":
            return Flag(setting.label)
        case "choice":
            return Choice(setting.options)
        case "choices":
            return ChoicesEntry(setting.options)
        case "names":
            return NamesEntry(setting.blank)
        case "date":
            return DateEntry(setting.blank)
        case "rules":
            return RulesEntry(setting.label, setting.help)
    return NameEntry(setting.blank) if setting.suggest else Entry(setting.blank)
