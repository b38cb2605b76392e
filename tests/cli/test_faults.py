"""What the command does when its surroundings, or its own code, fail."""

import io
import json
import lzma
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from newsvol import log
from newsvol.store import rows
from newsvol.store.project import Project
from newsvol_desktop import entry

FORMAT_1 = Path(__file__).parents[1] / "store/saved/format-1.xz"
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's devices, signals or permissions")

READ_ONLY = """
import json, sys
from newsvol.desk.ledger import ledger
from newsvol.errors import NewsVolError
from newsvol.importing import import_files
from newsvol.store import inquiries, news, rows, runs
from newsvol.store.project import Project
from newsvol.studies.runs import load_run

for path in sys.argv[1:]:
    project, refusals = Project.open(path), []
    for change in (lambda: import_files(project, ["absent.csv"]), lambda: runs.delete(project, 1)):
        try:
            change()
        except NewsVolError as error:
            refusals.append("is read-only" in str(error))
    found = news.count(project, news.NewsFilter("renews facility")) > 0
    forecasts = load_run(project, 1).result.tables["forecasts"].frame
    assert ledger(project, 1).verdict
    audits = inquiries.history(project, "audit")
    print(json.dumps([len(rows.read(project, "news")), found, len(forecasts), audits, refusals]))
"""


@pytest.fixture(autouse=True)
def own_log(tmp_path, monkeypatch):
    monkeypatch.setenv("NEWSVOL_CONFIG_DIR", str(tmp_path / "設定"))


@pytest.fixture
def ends(monkeypatch):
    """Runs the command, and gives its exit status or the message that it exits with."""

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["newsvol", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            entry.main()
        return stop.value.code

    return call


@pytest.fixture
def project(tmp_path):
    return Project.create(tmp_path / "Börse 決算.newsvol")


@pytest.fixture
def faulty(monkeypatch):
    def read(*_):
        raise ValueError("two\nlines")

    monkeypatch.setattr(rows, "read", read)


def test_an_unexpected_error_is_one_line_and_its_trace_is_logged(ends, project, faulty):
    message = ends("export", project.path, "news")
    assert message.endswith(f"(ValueError: two lines). The details are in {log.log_path()}")
    assert "\n" not in message
    assert ", in export\n" in log.log_path().read_text("utf-8")


def test_the_log_is_rotated(ends, project, faulty, monkeypatch):
    monkeypatch.setattr(log, "LOG_BYTES", 100)
    for _ in range(6):
        ends("export", project.path, "news")
    assert len(list(log.log_path().parent.glob("newsvol.log*"))) == 1 + log.EARLIER_LOGS


def test_a_log_that_cannot_be_written_is_said_to_be(ends, project, faulty, tmp_path, capsys):
    (tmp_path / "設定").write_text("a file in the folder's place")
    assert "could not be written to" in ends("export", project.path, "news")
    assert not capsys.readouterr().err


def test_an_expected_error_is_not_logged(ends, tmp_path):
    assert "no project" in ends("export", tmp_path / "absent.newsvol", "news")
    assert not log.log_path().exists()


@linux
def test_a_log_on_a_full_disk_is_said_to_be_lost(ends, project, faulty):
    log.log_path().parent.mkdir(parents=True)
    log.log_path().symlink_to("/dev/full")
    assert "could not be written to" in ends("export", project.path, "news")


@linux
def test_output_to_a_full_disk_is_named(ends, project, monkeypatch):
    with Path("/dev/full").open("w") as full:
        monkeypatch.setattr(sys, "stdout", full)
        assert "the disk is full" in ends("export", project.path, "news")


@linux
def test_a_closed_pipe_ends_the_command_quietly(ends, project, monkeypatch, capsys):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe:
        monkeypatch.setattr(sys, "stdout", pipe)
        assert ends("export", project.path, "news") == 1
    assert not capsys.readouterr().err


def test_a_console_in_a_legacy_encoding_gets_escapes(ends, project, tmp_path, monkeypatch):
    (tmp_path / "a.csv").write_text(
        "date,Börse,日経\n2024-01-02,1,2\n2024-01-03,2,x\n2024-01-04,3,4\n", "utf-8"
    )
    console = io.TextIOWrapper(io.BytesIO(), "cp850")
    monkeypatch.setattr(sys, "stdout", console)
    monkeypatch.setattr("newsvol.cli.commands.print_funnel", lambda _: print(*rows.names(project, "series")))
    assert not ends("import", project.path, "series", tmp_path / "a.csv")
    assert "Börse \\u65e5\\u7d4c" in console.buffer.getvalue().decode("cp850")


def test_control_c_in_an_import_leaves_nothing(ends, tmp_path, monkeypatch, request):
    # A shell's background job, as CI may be, starts with the signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    (tmp_path / "a.csv").write_text("date,VIX\n2024-01-02,17\n")
    monkeypatch.setattr("newsvol.store.listings.refresh", lambda _: signal.raise_signal(signal.SIGINT))
    assert ends("import", tmp_path / "new.newsvol", "series", tmp_path / "a.csv") == 130
    assert not list(tmp_path.glob("new*"))


@linux
def test_a_native_crash_is_logged():
    crash = """
import ctypes, resource
from newsvol.log import keeping_log
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
def read_nowhere():
    ctypes.string_at(0)
with keeping_log():
    read_nowhere()
"""
    assert subprocess.run([sys.executable, "-c", crash]).returncode == -signal.SIGSEGV
    assert "in read_nowhere" in log.crash_path().read_text()


@linux
def test_a_read_only_project_of_format_1_opens_whole(tmp_path):
    saved = lzma.decompress(FORMAT_1.read_bytes())
    paths = [tmp_path / "locked.newsvol", tmp_path / "locked/open.newsvol"]
    paths[1].parent.mkdir()
    for path in paths:
        path.write_bytes(saved)
    paths[0].chmod(0o444)
    paths[1].parent.chmod(0o555)
    # Without this capability root is bound by permissions like anyone else.
    bound = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if bound and not shutil.which("setpriv"):
        pytest.skip("root needs setpriv to be bound by permissions")
    child = subprocess.run([*bound, sys.executable, "-c", READ_ONLY, *paths], capture_output=True, text=True)
    assert list(map(json.loads, child.stdout.splitlines())) == [[80, True, 144, [], [True, True]]] * 2, (
        child.stderr
    )
    assert [path.read_bytes() for path in paths] == [saved, saved]
