from dataclasses import replace

import pandas as pd
import pytest
from scipy import stats

import finished_runs
from newsvol.desk.ledger import ledger
from newsvol.desk.sweep import KIND, cells_of, find_sweep, plots, sweep
from newsvol.desk.sweep_plan import as_typed, plan, suggested, sweepable
from newsvol.errors import NewsVolError
from newsvol.jobs.progress import Cancelled, Progress
from newsvol.store import inquiries, trials
from newsvol.studies.catalogue import STUDIES
from newsvol.studies.evidence import Evidence
from newsvol.studies.result import Column, Result
from newsvol.studies.runs import load_run

POLARITY = STUDIES["polarity"]


@pytest.fixture
def project(tmp_path):
    return finished_runs.copy_into(tmp_path)


def test_a_cell_equals_the_whole_run_and_trading_rules_share_a_fit(project):
    fits = []
    counted = replace(POLARITY, run=lambda *arguments: fits.append(1) or POLARITY.run(*arguments))
    values = {"hold": "1, 3, 5", "estimation": [120, 60]}
    found = sweep(project, counted, load_run(project, 1).settings, values, Progress())
    assert len(fits) == 2
    whole = finished_runs.run(project, "polarity", hold=3, estimation=60)
    assert cells_of(found.record.asked)[3] == whole.settings
    maps = plots(found.result)
    sharpe = whole.result.frames()["performance"]["net_sharpe"][0]
    assert maps["sharpe"].values.loc["3 sessions", "60 sessions"] == pytest.approx(sharpe)
    assert maps["effect"].values.loc["3 sessions", "60 sessions"] == pytest.approx(whole.outcome.effect)
    count = ledger(project, 1).figures[0]
    assert (count.value, count.beside) == ("6", "2 distinct tests")


def test_a_failed_cell_says_why_and_a_reopened_sweep_counts_later_variants(project):
    settings = load_run(project, 1).settings
    found = sweep(project, POLARITY, settings, {"min_train": "300,900000"}, Progress())
    cells = found.result.tables["cells"].frame
    assert cells["problem"][1].startswith("No story can be scored")
    assert plots(found.result)["p"].texts.iloc[0, 1] == "none"
    assert find_sweep(project, found.record.id).result.summary() == found.result.summary()
    finished_runs.run(project, "polarity", hold=2)
    assert "3 variants" in find_sweep(project, found.record.id).result.verdict
    with pytest.raises(NewsVolError, match=r"No cell could be tested\. No story"):
        sweep(project, POLARITY, settings, {"min_train": "800000,900000"}, Progress())


def scripted(statistics):
    """A study whose cells give these t statistics by seed, and daily returns whose mean falls as the seed rises."""

    def evidence(_, settings):
        t, returns = statistics[settings.seed], pd.Series([0.01, -0.01] * 50) + 0.001 / (1 + settings.seed)
        return Evidence("m", "twin", "y", Column("Gain", ".1f"), t, t, stats.norm.sf(t), returns)

    return replace(POLARITY, run=lambda *_: Result("", None, [], {}, [], []), evidence=evidence)


@pytest.mark.parametrize("last", ["Sweeping, 0 of 2 cells", "Sweeping, 1 of 2 cells"])
def test_a_cancelled_sweep_shows_and_stores_nothing(project, last):
    before, shown = trials.history(project), []

    def report(status):
        shown.append(str(replace(status, seconds_left=None)))
        if shown[-1] == last:
            progress.cancel()

    progress = Progress(report)
    with pytest.raises(Cancelled):
        sweep(project, scripted([1.0, 2.0]), POLARITY.settings(), {"seed": "0,1"}, progress)
    assert set(shown) <= {"Sweeping, 0 of 2 cells", "Sweeping, 1 of 2 cells"}
    assert (trials.history(project), inquiries.history(project, KIND)) == (before, [])


def test_tiny_p_values_are_not_taken_for_one_test(project):
    found = sweep(project, scripted([8.0, 9.0]), POLARITY.settings(), {"seed": "0,1"}, Progress())
    assert found.result.verdict.startswith("The best of 2 cells (Seed: 1) has p < 0.001")
    shared = sweep(
        project, scripted([0, 0, 3.0, 3.0 + 1e-12]), POLARITY.settings(), {"seed": "2,3"}, Progress()
    )
    assert shared.result.verdict.startswith("The best of 2 cells (Seed: 2) has a Sharpe ratio")
    assert "the study's 5 variants (4 distinct tests)" in shared.result.verdict


@pytest.mark.parametrize(
    ("study", "values", "message"),
    [
        ("polarity", {"hold": "1,99"}, "Hold cannot be '99'"),
        ("polarity", {"hlod": "1,2"}, "Did you mean 'hold'"),
        ("polarity", {"tail": "10, 10.0"}, "two or more different values"),
        ("polarity", {"tail": "", "hold": "1,2"}, "Give Tail two or more"),
        ("polarity", {"hold": range(1, 12), "tail": range(1, 11)}, "100 cells, and this one has 110"),
        ("polarity", dict.fromkeys(("hold", "tail", "cost"), "1,2"), "one or two settings"),
        ("volatility", {"window": "100,500"}, "longer than the window"),
        ("volatility", {"topic_rules": "a,b"}, "cannot be swept"),
        ("topics", {"topics": "5,10"}, "makes no test"),
    ],
)
def test_bad_values_are_refused_before_any_work(study, values, message):
    with pytest.raises(NewsVolError, match=message):
        plan(STUDIES[study], STUDIES[study].settings(), values)


@pytest.mark.parametrize(
    "study", [study for study in STUDIES.values() if study.forecasts], ids=lambda study: study.name
)
def test_suggested_values_can_be_swept_and_are_typed_back_as_they_were(study):
    settings = study.settings()
    for field in sweepable(study):
        if typed := suggested(settings, field.key):
            values = [
                cell.model_dump(mode="json")[field.key] for cell in plan(study, settings, {field.key: typed})
            ]
            assert as_typed(field, values) == typed
