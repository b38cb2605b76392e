import os
from pathlib import Path

import pytest
from hypothesis import settings

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder beside the checkout that holds the real data and the input cases."""
    if not SHARED.is_dir():
        pytest.skip("needs the development data in ../shared")
    return SHARED


def pytest_configure():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
