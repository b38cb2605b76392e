import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from newsvol_desktop.entry import main

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder beside the checkout that holds the real data and the input cases."""
    if not SHARED.is_dir():
        pytest.skip("needs the development data in ../shared")
    return SHARED


@pytest.fixture(scope="session", autouse=True)
def _own_folders(tmp_path_factory):
    """Neither the user's preferences nor the user's cache are ever touched."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NEWSVOL_CONFIG_DIR", str(tmp_path_factory.mktemp("config")))
        patch.delenv("NEWSVOL_CACHE_MB", raising=False)
        yield


@pytest.fixture
def newsvol(monkeypatch, capsys):
    """Runs the command, and gives its standard output; on failure, raises SystemExit with the message."""

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["newsvol", *map(str, arguments)])
        try:
            main()
        except SystemExit as stop:
            if stop.code:
                raise
        return capsys.readouterr().out

    return call


def pytest_configure():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
