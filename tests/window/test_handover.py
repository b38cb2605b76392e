import shlex
from xml.etree import ElementTree

import pandas as pd
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QTabWidget

import finished_runs
from newsvol.studies.runs import load_run
from newsvol.studies.settings import read_settings_file
from newsvol_desktop.panes.handover import HandOverButton


def choose(driver, button, words):
    (action,) = (action for action in button.menu().actions() if action.text().startswith(words))
    action.trigger()
    driver.settle()


def test_the_menu_hands_over_the_chosen_run(launch, answer_dialog, tmp_path):
    project = finished_runs.copy_into(tmp_path)
    driver = launch(project)
    (button,) = (each for each in driver.visit("runs").findChildren(HandOverButton) if each.isVisible())
    run = load_run(project, 5)
    for words, name in (
        ("Report as PDF", "r.pdf"),
        ("Settings file", "s.toml"),
        ("All tables", ""),
        ("All tables", ""),
    ):
        answer_dialog(tmp_path / name)
        choose(driver, button, words)
    assert (tmp_path / "r.pdf").read_bytes().startswith(b"%PDF")
    assert run.settings.parse(read_settings_file(tmp_path / "s.toml")) == run.settings
    for folder in ("runs topics run 5", "runs topics run 5 (2)"):
        assert len(pd.read_csv(tmp_path / folder / "overview.csv")) == 5
    choose(driver, button, "Copy the command")
    words = shlex.split(QApplication.clipboard().text())
    assert words[:4] == ["newsvol", "run", str(project.path), "topics"]
    assert set(words[5::2]) == {"topics=5", "sweeps=20", "end=2023-06-30"}
    answer_dialog(tmp_path / "absent" / "s.toml")
    choose(driver, button, "Settings file")
    assert "No such file" in driver.window.message.text()


def test_the_coverage_map_is_exported(launch, project, answer_dialog, tmp_path):
    driver = launch(project)
    tab = driver.click_tab(driver.visit("prices").findChild(QTabWidget), "Coverage")
    for kind in ("PNG", "SVG"):
        answer_dialog(tmp_path / f"map.{kind.lower()}")
        choose(driver, tab.picture.button, f"Export as {kind}")
    assert QImage(str(tmp_path / "map.png")).width() == 2 * tab.map.viewport().width()
    texts = [each.text for each in ElementTree.parse(tmp_path / "map.svg").iterfind(".//{*}text")]
    assert {"Coverage by month", "ARVELO"} <= set(texts)
