"""An import that is killed, cancelled or out of disk leaves the project as it was."""

import subprocess
import sys

import pandas as pd
import pytest

from newsvol.errors import NewsVolError
from newsvol.jobs.progress import Cancelled, Progress
from newsvol.store import imports, layers, news, rows
from newsvol.store.project import Project

CHILD = """
import sys
import pandas as pd
from newsvol.errors import NewsVolError
from newsvol.jobs.progress import Progress
from newsvol.store import imports, project

def pause(status):
    if sys.argv[2] == "pause" and status.stage == "Saving":
        print("waiting", flush=True)
        sys.stdin.read()

# A small cache makes SQLite write into the file itself long before the commit, as a large import does.
project.WRITE_CACHE_KIB = 64
if sys.argv[2].isdigit():
    import resource
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[2]),) * 2)
times = pd.date_range("2020-01-01", periods=8000, freq="h", tz="UTC")
stories = pd.DataFrame({"time": times, "headline": "Rates rise", "body": times.astype(str) + " word" * 30})
try:
    imports.add(project.Project.open(sys.argv[1]), "news", stories, files=["big"], progress=Progress(pause))
except NewsVolError as error:
    sys.exit(str(error))
"""


def stories(count, headline):
    times = pd.date_range("2020-01-01", periods=count, freq="D", tz="UTC")
    return pd.DataFrame({"time": times, "headline": headline, "body": times.astype(str) + " word" * 300})


@pytest.fixture
def before(project):
    imports.add(project, "news", stories(70, "Rates rise"), files=["first"])
    return project.path.read_bytes()


def assert_as_it_was(project, before):
    reopened = Project.open(project.path)
    assert news.count(reopened, news.NewsFilter("word")) == 70
    assert project.path.read_bytes() == before
    assert list(project.path.parent.iterdir()) == [project.path]
    assert imports.add(reopened, "news", stories(3, "Rates fall"), files=[]).added == 3


def test_a_killed_import_leaves_the_project_as_it_was(project, before):
    command = [sys.executable, "-c", CHILD, project.path, "pause"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout.readline() == "waiting\n"
        child.kill()
    assert project.path.stat().st_size > 2 * len(before)
    assert_as_it_was(project, before)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_file_that_cannot_grow_leaves_the_project_as_it_was(project, before):
    command = [sys.executable, "-c", CHILD, project.path, str(len(before) + 200_000)]
    child = subprocess.run(command, capture_output=True, text=True, check=False)
    assert child.returncode == 1
    assert "disk full" in child.stderr
    assert "it is as it was" in child.stderr
    assert_as_it_was(project, before)


def test_a_full_disk_is_named(project, before, monkeypatch):
    lay = layers.lay

    def lay_on_a_full_disk(db, *arguments):
        db.execute("PRAGMA max_page_count = 1")
        return lay(db, *arguments)

    with monkeypatch.context() as patched, pytest.raises(NewsVolError, match="the disk is full"):
        patched.setattr(layers, "lay", lay_on_a_full_disk)
        imports.add(project, "news", stories(900, "Rates hold"), files=[])
    assert_as_it_was(project, before)


@pytest.mark.parametrize("work", ["add", "undo"])
def test_cancelling_at_any_report_changes_nothing(project, before, work):
    for allowed in range(100):
        reports = []

        def cancel_later(status, reports=reports, allowed=allowed):
            reports.append(status)
            if len(reports) > allowed:
                raise Cancelled

        try:
            if work == "add":
                imports.add(
                    project, "news", stories(70, "Rates hold"), files=[], progress=Progress(cancel_later)
                )
            else:
                imports.undo(project, 1, Progress(cancel_later))
            break
        except Cancelled:
            assert project.path.read_bytes() == before
    assert allowed >= 5
    assert rows.counts(project)["news"] == (140 if work == "add" else 0)
