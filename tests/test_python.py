import json
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import finished_runs
import newsvol
from newsvol.studies.runs import load_run

PAGE = Path(__file__).parents[1] / "docs" / "python.md"


def test_importing_the_package_loads_no_scientific_library():
    code = (
        "import sys, newsvol; print('open_project' in dir(newsvol), {'numpy', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "True set()"


def test_the_documented_examples_run_as_a_script_with_no_guard(tmp_path):
    script = "\n".join(re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL))
    (tmp_path / "example.py").write_text(script, "utf-8")
    done = subprocess.run([sys.executable, "example.py"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "The audit passed" in done.stdout
    report = (tmp_path / "polarity.html").read_text("utf-8")
    for told in ("Six stocks", "The audit passed", "19 placebos", "variants tried in this study"):
        assert told in report
    assert "Not made" not in report
    assert {"placebo.svg", "performance.tex", "polarity"} <= {path.name for path in tmp_path.iterdir()}


def test_keywords_give_the_run_that_typed_settings_give(tmp_path):
    file = finished_runs.copy_into(tmp_path)
    project, stored = newsvol.open_project(file.path), load_run(file, 1)
    run = project.run("polarity", models=np.array(["combined", "wordlist"]), refit="year", seed=np.int64(3))
    assert run.settings == stored.settings.model_dump()
    pd.testing.assert_frame_equal(run["forecasts"], stored.result.tables["forecasts"].frame)
    run["forecasts"].drop(columns="actual", inplace=True)
    assert "actual" in run["forecasts"]
    assert project.runs().loc[run.id, "verdict"] == stored.result.verdict
    assert project.load_run(project.runs().index[0]).id == run.id


def test_a_finding_saves_the_files_of_its_command(tmp_path):
    project = newsvol.open_project(finished_runs.copy_into(tmp_path).path)
    audit = project.load_run(1).audit(cuts=1)
    audit.save(tmp_path / "audit")
    assert audit.facts == {"run": 1, "passed": True}
    assert json.loads((tmp_path / "audit/summary.json").read_text("utf-8"))["passed"] is True
    project.compare(1, project.load_run(1).rerun(hold=2)).save(tmp_path / "compared")
    assert (tmp_path / "compared/equity.svg").exists()


def test_mistakes_are_named(tmp_path):
    project = newsvol.open_project(finished_runs.copy_into(tmp_path).path)
    for mistake, told in (
        (lambda: project.run("polarity", holds=2), "Did you mean 'hold'"),
        (lambda: project.load_run(1)["forecast"], "Choose from: forecasts"),
        (lambda: project.load_run(99), "no run 99"),
        (lambda: project.rows("nws"), "nws"),
        (lambda: project.import_frame("news", pd.DataFrame(), tz="UTC"), "Choose from: ticker"),
        (lambda: project.import_frame("news", "news.csv"), "not a str"),
        (lambda: newsvol.create_project(project.path), "already exists"),
    ):
        with pytest.raises(newsvol.NewsVolError, match=told):
            mistake()
