import pytest

from newsvol.store.project import Project


@pytest.fixture
def project(tmp_path):
    return Project.create(tmp_path / "test.newsvol")
