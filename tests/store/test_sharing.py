"""One project in the hands of two programs, or moved, or damaged while open."""

import logging
import random
import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pandas as pd
import pytest

from newsvol.errors import NewsVolError
from newsvol.jobs.progress import Cancelled, Progress
from newsvol.store import imports, inquiries, rows, runs, trials
from newsvol.store import project as project_module
from newsvol.store.project import Project

SERIES = pd.DataFrame({"name": "VIX", "date": pd.date_range("2020-01-01", periods=9), "value": 17.25})
ABOUT = {
    "seconds": 1,
    "fingerprint": "",
    "settings": {},
    "versions": {},
    "summary": {"verdict": "Yes.", "news_helped": True},
}
TAKE_THE_LOCK = "import sqlite3, sys; sqlite3.connect(sys.argv[1], 0).execute('BEGIN IMMEDIATE')"
DIE_WRITING = """
import os, sqlite3, sys
db = sqlite3.connect(sys.argv[1])
db.execute(f"PRAGMA cache_size = {sys.argv[2]}")
db.execute("DELETE FROM parts")
db.execute("INSERT INTO blobs VALUES ('', zeroblob(1000000))")
os._exit(1)
"""


def add(project, progress=None):
    return imports.add(project, "series", SERIES, files=[], progress=progress)


def test_opening_a_project_again_does_not_release_its_lock(project):
    with project.writing():
        Project.open(project.path)
        other = subprocess.run([sys.executable, "-c", TAKE_THE_LOCK, project.path], capture_output=True)
    assert b"database is locked" in other.stderr


def test_an_import_waits_for_another_writer_and_says_so(project, monkeypatch):
    monkeypatch.setattr(project_module, "WAIT_FOR_WRITER_SECONDS", 0)
    waiting = threading.Event()
    progress = Progress(lambda status: status.stage.startswith("Waiting") and waiting.set())
    thread = threading.Thread(target=add, args=(project, progress))
    with Project.open(project.path).writing():
        thread.start()
        assert waiting.wait(30)
        assert rows.counts(project)["series"] == 0
        with pytest.raises(NewsVolError, match="another window or command"):
            runs.delete(project, 1)
    thread.join()
    assert rows.counts(project)["series"] == 9


def keep_inquiry(project, progress):
    inquiries.save(
        project, "placebo", run=None, fingerprint="", asked={}, summary={}, frames={}, progress=progress
    )


def keep_cells(project, progress):
    trials.add_cells(project, "vix", "", [({}, {})], progress)


@pytest.mark.parametrize("save", [add, keep_inquiry, keep_cells])
def test_long_work_waits_to_be_saved_until_it_is_cancelled(project, monkeypatch, save):
    monkeypatch.setattr(project_module, "WAIT_FOR_WRITER_SECONDS", 0)
    progress = Progress(lambda status: status.stage.startswith("Waiting") and progress.cancel())
    with project.writing(), pytest.raises(Cancelled):
        save(project, progress)


def test_only_the_changes_of_others_are_reported(project):
    add(project)
    assert not project.changed_elsewhere()
    imports.add(Project.open(project.path), "series", SERIES.assign(name="Other"), files=[])
    add(project)
    assert [project.changed_elsewhere(), project.changed_elsewhere()] == [True, False]


def test_a_moved_project_is_named_and_not_made_anew(project, tmp_path):
    add(project)
    moved = project.path.rename(tmp_path / "moved.newsvol")
    for use in (add, rows.counts, Project.changed_elsewhere, Project.require_writable):
        with pytest.raises(NewsVolError, match="moved or deleted"):
            use(project)
    assert list(tmp_path.iterdir()) == [moved]


@pytest.mark.parametrize("cached_pages", [1, 1000], ids=["file half written", "journal only"])
def test_after_a_kill_and_one_opening_the_file_alone_is_the_project(project, tmp_path, caplog, cached_pages):
    add(project)
    before = project.path.read_bytes()
    subprocess.run([sys.executable, "-c", DIE_WRITING, project.path, str(cached_pages)])
    assert len(list(tmp_path.iterdir())) == 2
    assert (project.path.read_bytes() == before) == (cached_pages > 1)
    with caplog.at_level(logging.WARNING):
        Project.open(project.path)
    assert "has been taken back" in caplog.text
    assert list(tmp_path.iterdir()) == [project.path]
    assert project.path.read_bytes() == before
    assert len(rows.read(Project.open(shutil.copy(project.path, tmp_path / "copy.newsvol")), "series")) == 9


def test_a_live_writer_is_not_taken_for_a_killed_one(project, caplog):
    with project.writing() as db:
        db.execute("INSERT INTO listings VALUES ('QVLT', 'XNYS')")
        Project.open(project.path)
    assert not caplog.text


def test_a_project_that_lacks_only_its_last_bytes_is_refused(project):
    project.path.write_bytes(project.path.read_bytes()[:-100])
    with pytest.raises(NewsVolError, match="damaged"):
        Project.open(project.path)


def test_a_damaged_run_is_refused_or_unharmed(project):
    frame = pd.DataFrame({"forecast": [random.Random(row).random() for row in range(400)]})
    run = runs.save(project, "vix", frames={"forecasts": frame}, **ABOUT).id
    with closing(sqlite3.connect(project.path, isolation_level=None)) as db:
        db.execute("PRAGMA synchronous = OFF")
        (blob,) = db.execute("SELECT parquet FROM run_tables").fetchone()
        refused = 0
        for at in range(0, len(blob), 61):
            db.execute(
                "UPDATE run_tables SET parquet = ?", [blob[:at] + bytes([blob[at] ^ 4]) + blob[at + 1 :]]
            )
            try:
                assert (
                    runs.load(project, run)[1]["forecasts"].to_numpy().tolist() == frame.to_numpy().tolist()
                )
            except NewsVolError as error:
                refused += "damaged" in str(error)
        assert refused > 50


@pytest.mark.parametrize(
    "damage",
    [
        "summary = '{\"verd'",
        "summary = CAST(x'7bff' AS TEXT)",
        "summary = '{\"verdjct\": 1}'",
        "settings = '{'",
    ],
)
def test_an_unreadable_run_is_listed_as_damaged_and_can_be_deleted_and_the_others_open(project, damage):
    sound, broken = (runs.save(project, "vix", frames={}, **ABOUT) for _ in range(2))
    with project.writing() as db:
        db.execute(f"UPDATE runs SET {damage} WHERE id = 2")
    listed, other = runs.history(project)
    assert other == sound == runs.find(project, 1)
    assert listed.summary["verdict"].startswith("This run is damaged")
    with pytest.raises(NewsVolError, match="Run 2: This run is damaged"):
        runs.load(project, broken.id)
    runs.delete(project, broken.id)
    assert runs.history(project) == [sound]
