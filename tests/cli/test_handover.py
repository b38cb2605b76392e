import pandas as pd
import pytest
from PIL import Image
from typer.testing import CliRunner

import finished_runs
from newsvol.cli.commands import app
from newsvol.studies.runs import load_run


def test_tables_plots_and_reports_are_listed_and_written(tmp_path):
    project = finished_runs.copy_into(tmp_path)

    def told(command, *arguments):
        done = CliRunner().invoke(app, [command, str(project.path), "1", *map(str, arguments)])
        return str(done.exception) if done.exit_code else done.stdout

    names = [line.split()[0] for line in told("table").splitlines()]
    assert {"forecasts", "funnel", "settings", "ledger_variants"} <= set(names)
    assert "The first 100 of" in told("table", "forecasts")
    for name in ("funnel", "settings", "ledger_variants", "performance"):
        for suffix in ("csv", "xlsx", "tex"):
            assert told("table", name, tmp_path / f"{name}.{suffix}").startswith("Wrote")
    stored = load_run(project, 1).result.tables["performance"].frame
    assert pd.read_csv(tmp_path / "performance.csv")["Net a year"].tolist() == pytest.approx(stored["net"])
    assert "Choose from: forecasts" in told("table", "nothing", tmp_path / "t.csv")
    assert "must end in .csv or .xlsx or .tex" in told("table", "tests", tmp_path / "t.doc")

    assert told("plot").startswith("strategy  Long-short strategy")
    assert "such as words.png" in told("plot", "words")
    told("plot", "words", tmp_path / "w.png")
    with Image.open(tmp_path / "w.png") as picture:
        assert picture.width == 7 * 240
    assert "No such file" in told("report", tmp_path / "absent" / "r.html")
