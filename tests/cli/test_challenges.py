import json
from dataclasses import replace

import pandas as pd
import pytest
from typer.testing import CliRunner

from newsvol.cli.commands import app
from newsvol.demo import simulate
from newsvol.errors import NewsVolError
from newsvol.jobs.progress import Progress
from newsvol.store import imports
from newsvol.store.project import Project
from newsvol.studies.catalogue import STUDIES
from newsvol.studies.runs import run_study

POLARITY = STUDIES["polarity"]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("market") / "small.newsvol")
    rows = simulate(stocks=20, years=2)
    for kind in ("news", "prices"):
        imports.add(project, kind, rows[kind], files=[f"{kind}.csv"], exchange="XNYS")
    run_study(project, POLARITY, POLARITY.settings(refit="year", models=("wordlist",)), Progress())
    return project


def newsvol(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments), "--workers", "1"], catch_exceptions=False)


@pytest.mark.parametrize("leak", [0, 1])
def test_the_audit_exits_with_one_if_it_fails(project, tmp_path, monkeypatch, leak):
    def run(data, settings, progress):
        result = POLARITY.run(data, settings, progress)
        result.tables["forecasts"].frame["forecast"] += leak * data.rows("prices")["ret"].mean()
        return result

    monkeypatch.setitem(STUDIES, "polarity", replace(POLARITY, run=run))
    done = newsvol("audit", project.path, 1, "--cuts", 1, "--out", tmp_path)
    assert done.exit_code == leak
    assert done.stdout.startswith("The audit failed" if leak else "The audit passed")
    assert json.loads((tmp_path / "summary.json").read_text())["passed"] == (not leak)
    assert (tmp_path / "changes.csv").exists() == leak


def test_a_planted_effect_beats_every_shift_and_the_draws_and_plot_are_written(project, tmp_path):
    assert newsvol("placebo", project.path, 1, "--seed", 7, "--out", tmp_path).exit_code == 0
    summary, draws = json.loads((tmp_path / "summary.json").read_text()), pd.read_csv(tmp_path / "draws.csv")
    real, *placebos = draws["statistic"]
    assert real > max(placebos)
    assert summary["p"] == 1 / 20
    assert summary["seed"] == 7
    assert "Real news" in (tmp_path / "placebo.svg").read_text()


def test_a_run_of_topics_has_nothing_to_challenge(project):
    topics = STUDIES["topics"]
    run = run_study(project, topics, topics.settings(topics=3, sweeps=10), Progress())
    with pytest.raises(NewsVolError, match="makes no forecasts"):
        newsvol("audit", project.path, run.record.id)
