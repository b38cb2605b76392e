import pytest
from PySide6.QtGui import QFileOpenEvent

from newsvol_desktop import selftest
from newsvol_desktop.opening import FinderRequests
from newsvol_desktop.panes.catalogue import PANES
from newsvol_desktop.selftest import formats, studies
from newsvol_desktop.selftest.checks import Failure

pytestmark = pytest.mark.usefixtures("launch")


def test_the_self_test_runs_every_model_and_pictures_every_pane_in_both_themes(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("NEWSVOL_CACHE_MB", "100")
    assert selftest.run(tmp_path / "shots") == 0
    said = capsys.readouterr().out
    assert "cancelled a run with 2 workers alive" in said
    for name in ("Dense network", "LSTM", "fastText", "GARCH", "SESTM", "Naive Bayes with topics", "doc2vec"):
        assert name in said
    assert not list((tmp_path / "config").rglob("work/*"))
    pictured = {tuple(path.stem.split("-")[:2]) for path in (tmp_path / "shots").iterdir()}
    assert pictured >= {(look, entry.name) for look in ("light", "dark") for entry in PANES}


def test_an_exception_in_a_slot_fails_the_self_test(monkeypatch, capsys):
    monkeypatch.setattr(selftest, "_drive", lambda driver, _: driver.click(driver.window.pane.new))
    monkeypatch.setattr("newsvol_desktop.projects.new_project", lambda *_: 1 / 0)
    assert selftest.run(None) == 1
    assert "ZeroDivisionError" in capsys.readouterr().err


def test_a_model_that_gives_nothing_fails_the_self_test(launch, project, monkeypatch):
    driver = launch(project)
    monkeypatch.setattr(driver.window, "entries", {"volatility": driver.window.entries["volatility"]})
    trial = ({"models": "har"}, {"har": "HAR", "garch": "GARCH"})
    monkeypatch.setattr(studies, "_trials", lambda _: [trial])
    with pytest.raises(Failure, match="gave nothing: GARCH"):
        studies.run_each(driver)


def test_a_misread_file_fails_the_self_test(tmp_path, monkeypatch):
    monkeypatch.setitem(
        formats._WRITERS, "csv", lambda stories, path: stories.head(1).to_csv(path, index=False)
    )
    with pytest.raises(Failure, match=r"simulated\.csv was read as"):
        formats.read_each(tmp_path)


def test_a_project_that_finder_sends_is_opened(launch, project, qapp):
    driver = launch()
    requests = FinderRequests(driver.window)
    qapp.installEventFilter(requests)
    qapp.sendEvent(qapp, QFileOpenEvent(str(project.path)))
    qapp.removeEventFilter(requests)
    driver.settle()
    assert driver.workspace.project.path == project.path
