import ctypes
import subprocess
import sys

import pytest

from newsvol_desktop import entry
from newsvol_desktop.qt_libraries import missing_for_qt

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux lacks Qt's libraries")


@pytest.fixture
def lacking(monkeypatch):
    def lack(*libraries):
        def load(name):
            if name in libraries:
                raise OSError(name)

        monkeypatch.setattr(ctypes, "CDLL", load)

    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setenv("DISPLAY", ":0")
    return lack


@on_linux
def test_the_app_names_the_packages_that_qt_lacks(lacking, monkeypatch):
    lacking("libEGL.so.1", "libxcb-cursor.so.0")
    monkeypatch.setattr(sys, "argv", ["newsvol"])
    with pytest.raises(SystemExit, match=r"apt install libegl1 libxcb-cursor0\n"):
        entry.main()


@on_linux
def test_x11_libraries_are_not_asked_of_wayland(lacking):
    lacking("libxcb-cursor.so.0")
    assert missing_for_qt("wayland") is None


@on_linux
def test_a_missing_display_is_named(lacking, monkeypatch):
    lacking()
    assert missing_for_qt() is None
    monkeypatch.delenv("DISPLAY")
    assert "no display" in missing_for_qt()


def test_help_loads_no_scientific_library_and_no_qt():
    command = [sys.executable, "-X", "importtime", "-m", "newsvol_desktop", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "selftest" in done.stdout
    assert "typer" in loaded
    assert not loaded & {"numpy", "pandas", "pyarrow", "scipy", "PySide6"}
