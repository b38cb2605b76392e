import json
import sqlite3
import tomllib

import pandas as pd
import pytest

from markets import market
from newsvol.jobs.progress import Progress
from newsvol.store import imports
from newsvol.store.project import Project

NEWS = 'time,tickers,headline\n2024-03-01T09:00:00-05:00,"KILN ORE",Kiln output rises\n'


@pytest.fixture
def news(tmp_path):
    (tmp_path / "news.csv").write_text(NEWS)
    return tmp_path / "news.csv"


def test_import_creates_the_project_and_export_gives_its_rows(newsvol, news, tmp_path):
    for _ in range(2):
        newsvol("import", tmp_path / "p.newsvol", "news", news)
    [story] = json.loads(newsvol("export", tmp_path / "p.newsvol", "news", "--json"))
    assert (story["time"], story["date"], story["tickers"]) == ("2024-03-01T14:00:00Z", None, ["KILN", "ORE"])
    assert json.loads(newsvol("export", tmp_path / "p.newsvol", "prices", "--json")) == []


def test_a_question_names_its_option_and_leaves_no_project(newsvol, tmp_path):
    (tmp_path / "history.csv").write_text("Date,Close\n2024-03-01,5\n")
    with pytest.raises(SystemExit, match="--ticker"):
        newsvol("import", tmp_path / "p.newsvol", "prices", tmp_path / "history.csv")
    assert not (tmp_path / "p.newsvol").exists()


def test_another_programs_database_is_refused_untouched(newsvol, news, tmp_path):
    other = tmp_path / "other.db"
    with sqlite3.connect(other) as db:
        db.execute("CREATE TABLE notes (text)")
    db.close()
    before = other.read_bytes()
    for command in (["import", other, "news", news], ["run", other, "volatility"], ["demo", other]):
        with pytest.raises(SystemExit, match=r"not a NewsVol project|already exists"):
            newsvol(*command)
    assert other.read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["volatility"], "needs prices"),
        (["weather"], "no study 'weather'"),
        (["volatility", "--set", "window"], "KEY=VALUE"),
        (["volatility", "--settings", "absent.toml"], "Cannot read absent.toml"),
    ],
)
def test_a_run_that_cannot_start_says_why(newsvol, news, tmp_path, arguments, words):
    newsvol("import", tmp_path / "p.newsvol", "news", news)
    with pytest.raises(SystemExit, match=words):
        newsvol("run", tmp_path / "p.newsvol", *arguments)


def test_settings_are_listed_with_their_defaults(newsvol):
    assert "window = 1000 sessions" in newsvol("settings", "volatility")


def test_a_run_replaces_an_earlier_runs_files_and_no_others(newsvol, tmp_path):
    project, out = Project.create(tmp_path / "p.newsvol"), tmp_path / "out"
    for kind in ("news", "prices"):
        rows = market(stocks=2).rows(kind).drop(columns=["reference", "adjusted"], errors="ignore")
        imports.add(project, kind, rows, files=["simulated"], progress=Progress())
    command = ("run", project.path, "volatility", "--set", "refit_every=250", "--workers", 1, "--out", out)
    newsvol(*command, "--set", "models=pooled_news")
    assert (out / "tests.csv").exists()
    (out / "mine.csv").write_text("a\n")
    newsvol(*command, "--set", "models=har")
    tables = set(json.loads((out / "summary.json").read_text())["tables"])
    assert "tests" not in tables
    assert {path.stem for path in out.glob("*.csv")} == tables | {"mine"}


def test_real_news_and_prices_give_the_contracts_files_and_the_same_again(newsvol, shared, tmp_path):
    project, data = tmp_path / "p.newsvol", shared / "data"
    newsvol("import", project, "news", data / "reuters-2006-2013/headlines.csv.gz")
    newsvol("import", project, "prices", data / "us-stock-prices/daily_ohlcv.csv.gz")
    newsvol(
        "import", project, "prices", data / "us-index-prices/sp500_daily_1999_2018.csv", "--ticker", "SPX"
    )
    printed = newsvol("run", project, "volatility", "--set", "tickers=AAPL,BA,JPM", "--out", tmp_path / "a")

    summary = json.loads((tmp_path / "a/summary.json").read_text())
    assert printed.startswith(summary["verdict"])
    assert summary["news_helped"] is summary["verdict"].startswith("News helped")
    assert tomllib.loads((tmp_path / "a/settings.toml").read_text())["tickers"] == ["AAPL", "BA", "JPM"]
    assert {path.stem for path in (tmp_path / "a").glob("*.csv")} == set(summary["tables"])
    rows = pd.read_csv(tmp_path / "a/forecasts.csv")
    assert list(rows) == ["date", "ticker", "target", "model", "forecast", "actual"]
    assert rows.notna().all(axis=None)
    assert {"lhar", "lhar_news", "combined"} <= set(rows["model"])
    assert "2007-10-15" < rows["date"].min() < "2007-11-01" < "2013-11-18" < rows["date"].max() < "2013-11-21"

    settings = tmp_path / "a/settings.toml"
    newsvol("run", project, "volatility", "--settings", settings, "--workers", 1, "--out", tmp_path / "b")
    assert (tmp_path / "b/forecasts.csv").read_bytes() == (tmp_path / "a/forecasts.csv").read_bytes()
