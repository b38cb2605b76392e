from functools import partial

import pytest

from newsvol.demo import simulation
from newsvol_desktop import selftest
from newsvol_desktop.panes.catalogue import PANES


@pytest.fixture(autouse=True)
def small_demo(launch, monkeypatch):
    monkeypatch.setattr(simulation, "simulate", partial(simulation.simulate, stocks=3, years=2))


def test_the_self_test_passes_and_pictures_every_pane_in_both_themes(tmp_path, capsys):
    assert selftest.run(tmp_path / "shots") == 0
    assert "cancelled a run with 2 workers alive" in capsys.readouterr().out
    pictured = {tuple(path.stem.split("-")[:2]) for path in (tmp_path / "shots").iterdir()}
    assert pictured >= {(look, entry.name) for look in ("light", "dark") for entry in PANES}


def test_an_exception_in_a_slot_fails_the_self_test(monkeypatch, capsys):
    monkeypatch.setattr(selftest, "_drive", lambda driver, _: driver.click(driver.window.pane.new))
    monkeypatch.setattr("newsvol_desktop.projects.new_project", lambda *_: 1 / 0)
    assert selftest.run(None) == 1
    assert "ZeroDivisionError" in capsys.readouterr().err
