import json

import pytest
from typer.testing import CliRunner

import finished_runs
from newsvol.cli.commands import app
from newsvol.store import imports, runs


@pytest.fixture
def project(tmp_path):
    return finished_runs.copy_into(tmp_path)


@pytest.fixture
def newsvol(project):
    """Gives the command's output, or the message of its error."""

    def call(command, *arguments):
        done = CliRunner().invoke(app, [command, str(project.path), *map(str, arguments)])
        return str(done.exception) if done.exit_code else done.stdout

    return call


def test_a_run_is_named_cloned_compared_and_deleted(newsvol, project, tmp_path):
    assert newsvol("annotate", 1, "--name", " First\n try ", "--note", "Daily.") == "Run 1 · First try\n"
    assert "Run 6 is one of 2 variants" in newsvol("rerun", 1, "--set", "hold=5", "--workers", 1)
    assert runs.find(project, 6).settings == runs.find(project, 1).settings | {"hold": 5}
    assert "5 sessions" in newsvol("compare", 1, 6, "--out", tmp_path / "out")
    assert {"tests.csv", "gains.svg", "equity.svg"} <= {path.name for path in (tmp_path / "out").iterdir()}
    assert newsvol("delete", 6, 10**30) == f"This project has no run {10**30}."
    assert newsvol("delete", 6, 5) == "Deleted runs 5, 6.\n"
    assert "Run 6 (deleted)" in newsvol("ledger", 1)
    imports.undo(project, next(record.id for record in imports.history(project) if record.kind == "series"))
    listed = newsvol("runs")
    assert "Run 1 · First try (polarity" in listed
    assert listed.count("data changed since") == 2
    assert "Note\nDaily." in newsvol("show", 1)


def test_a_sweep_starts_from_a_run_and_is_shown_again(newsvol, tmp_path):
    printed = newsvol("sweep", "polarity", "--like", 1, "--vary", "hold=1,5", "--workers", 1)
    assert "Sweep 1 (Polarity: Hold" in newsvol("runs")
    assert printed.startswith(newsvol("show", 1, "--sweep", "--out", tmp_path / "out"))
    assert json.loads((tmp_path / "out/summary.json").read_bytes())["verdict"] in printed
    assert (
        newsvol("sweep", "vix", "--like", 1, "--vary", "seed=1,2") == "Run 1 belongs to the polarity study."
    )
