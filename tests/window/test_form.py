import datetime

import pytest
from PySide6.QtCore import QDate, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCalendarWidget, QDialog, QDialogButtonBox, QListWidget, QPlainTextEdit

from newsvol.studies.catalogue import STUDIES
from newsvol.studies.volatility.settings import VolatilitySettings
from newsvol_desktop.widgets.form import SettingsForm


@pytest.fixture
def driver(launch, project):
    return launch(project)


@pytest.fixture
def form(driver):
    return driver.visit("volatility").form


def choose(form, text):
    next(action for action in form.menu_button.menu().actions() if action.text().startswith(text)).trigger()


def tick(driver, entry, words):
    entry.actions()[0].trigger()
    items = entry.findChild(QListWidget)
    (item,) = items.findItems(words, Qt.MatchFlag.MatchExactly)
    driver.click(items.viewport(), items.visualItemRect(item).center())
    items.window().close()
    driver.settle()


@pytest.mark.parametrize("study", STUDIES.values(), ids=list(STUDIES))
def test_a_form_gives_back_the_defaults_and_each_preset(qtbot, study):
    form = SettingsForm(study.settings)
    qtbot.addWidget(form)
    assert form.settings() == study.settings()
    for preset in study.settings.presets:
        choose(form, "Restore the defaults")
        choose(form, f"Preset: {preset}")
        assert form.settings() == study.settings.parse({"preset": preset})


def test_a_bad_setting_is_shown_beside_its_field_and_nothing_runs(driver, form):
    field = form.fields["window"]
    field.control.setText("ten")
    assert not field.isVisible()
    driver.click(driver.window.pane.run_button)
    assert field.error.isVisible()
    assert field.error.text().startswith("Window cannot be 'ten'")
    assert driver.workspace.contents.runs == []
    driver.type(field.control, "500")
    assert not field.error.isVisible()


def test_leaving_a_field_checks_it(driver, form):
    driver.type(form.fields["start"].control, "2024-02-30")
    assert "From cannot be '2024-02-30'" in form.fields["start"].error.text()


def test_tickers_and_models_are_ticked_in_lists(driver, form):
    ticker = driver.workspace.contents.tickers[1]
    tick(driver, form.fields["tickers"].control, ticker)
    tick(driver, form.fields["models"].control, "GARCH")
    tick(driver, form.fields["models"].control, "HAR")
    settings = form.settings()
    assert settings.tickers == (ticker,)
    assert set(settings.models) == set(VolatilitySettings().models) ^ {"garch", "har"}


def test_a_date_is_picked_from_the_calendar(form):
    entry = form.fields["end"].control
    entry.actions()[0].trigger()
    entry.findChild(QCalendarWidget).clicked.emit(QDate(2024, 3, 1))
    assert form.settings().end == datetime.date(2024, 3, 1)


def test_rules_are_edited_as_lines_and_a_line_with_no_name_is_refused(form):
    form.fields["topic_rules"].control.actions()[0].trigger()
    dialog = form.findChild(QDialog)
    accept = dialog.findChild(QDialogButtonBox).button(QDialogButtonBox.StandardButton.Ok)
    for text, refused in (("strike, walkout", True), ("labour: strike, walkout", False)):
        dialog.findChild(QPlainTextEdit).setPlainText(text)
        QTest.mouseClick(accept, Qt.MouseButton.LeftButton)
        assert dialog.isVisible() == refused
    assert form.settings().topic_rules == {"labour": "strike, walkout"}


def test_saved_settings_load_again_and_a_bad_file_changes_nothing(driver, form, answer_dialog, tmp_path):
    path = tmp_path / "mine.toml"
    answer_dialog(path)
    driver.type(form.fields["start"].control, "2024-06-03")
    saved = form.settings()
    for command in ("Save settings", "Restore the defaults", "Load settings"):
        choose(form, command)
    assert form.settings() == saved != VolatilitySettings()
    path.write_text("windw = 300")
    choose(form, "Load settings")
    assert "Did you mean 'window'?" in form.message.text()
    assert form.settings() == saved
