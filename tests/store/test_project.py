import sqlite3
from contextlib import closing

import pandas as pd
import pytest

from newsvol.errors import NewsVolError
from newsvol.store import imports, rows
from newsvol.store import project as project_module
from newsvol.store.migrations import MIGRATIONS
from newsvol.store.project import Project

SERIES = pd.DataFrame({"name": "VIX", "date": pd.date_range("2020-01-01", periods=9), "value": 17.25})


def assert_refused_untouched(path, message):
    before = path.read_bytes()
    with pytest.raises(NewsVolError, match=message):
        Project.open(path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_a_project_reopens_whatever_its_name(tmp_path):
    path = tmp_path / "決算 #1 50%.newsvol"
    imports.add(Project.create(path), "series", SERIES, files=[])
    assert len(rows.read(Project.open(path), "series")) == 9


def test_creating_never_replaces_a_file(project):
    before = project.path.read_bytes()
    with pytest.raises(NewsVolError, match="already exists"):
        Project.create(project.path)
    assert project.path.read_bytes() == before


def test_opening_creates_nothing(tmp_path):
    with pytest.raises(NewsVolError, match="no project"):
        Project.open(tmp_path / "absent.newsvol")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("content", [b"", b"date,close\n2020-01-02,1\n" * 20])
def test_a_file_that_is_no_database_is_refused(tmp_path, content):
    path = tmp_path / "other.newsvol"
    path.write_bytes(content)
    assert_refused_untouched(path, "not a NewsVol project")


def test_another_programs_database_is_refused(tmp_path):
    path = tmp_path / "other.newsvol"
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE TABLE runs (id)")
    assert_refused_untouched(path, "not a NewsVol project")


@pytest.mark.parametrize("kept", [0.001, 0.5, 0.9])
def test_a_truncated_project_is_refused(project, kept):
    content = project.path.read_bytes()
    project.path.write_bytes(content[: int(len(content) * kept)])
    assert_refused_untouched(project.path, "damaged")


def test_a_newer_format_is_refused(project):
    with project.writing() as db:
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS) + 1}")
    assert_refused_untouched(project.path, "newer release")


def test_a_flipped_bit_in_the_numbers_is_noticed(project):
    imports.add(project, "series", SERIES, files=[])
    content = bytearray(project.path.read_bytes())
    content[content.index(SERIES["value"].to_numpy()[:1].tobytes()[-3:])] ^= 1
    project.path.write_bytes(content)
    with pytest.raises(NewsVolError, match="damaged"):
        rows.read(project, "series")


def test_an_older_project_is_migrated_once(project, monkeypatch):
    imports.add(project, "series", SERIES, files=[])
    later = [*MIGRATIONS, lambda db: db.execute("CREATE TABLE later (id)")]
    monkeypatch.setattr(project_module, "MIGRATIONS", later)
    Project.open(project.path)
    with Project.open(project.path).reading() as db:
        assert "later" in db.table_names()
        assert db.execute("PRAGMA user_version").fetchone() == (len(later),)
    assert len(rows.read(project, "series")) == 9


def test_a_failing_migration_is_rolled_back(project, monkeypatch):
    def failing(db):
        db.execute("DROP TABLE runs")
        raise NewsVolError("The migration failed.")

    monkeypatch.setattr(project_module, "MIGRATIONS", [*MIGRATIONS, failing])
    assert_refused_untouched(project.path, "migration failed")
