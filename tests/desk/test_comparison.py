from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import spearmanr
from statsmodels.stats.multitest import multipletests
from statsmodels.tsa.stattools import diebold_mariano_test

import finished_runs
from finished_runs import NUMBERS
from newsvol.desk.comparison import compare, plots
from newsvol.desk.comparison_rows import rank_loss
from newsvol.errors import NewsVolError
from newsvol.store import runs
from newsvol.studies.runs import load_run


@pytest.fixture
def project(tmp_path):
    return finished_runs.copy_into(tmp_path)


def altered(project, study, edit, **settings):
    """A copy of the study's run, with its forecasts edited."""
    run = load_run(project, NUMBERS[study])
    frames = run.result.frames()
    frames["forecasts"] = edit(frames["forecasts"].copy())
    record = replace(run.record, settings=run.record.settings | settings)
    kept = {
        key: getattr(record, key) for key in ("seconds", "fingerprint", "settings", "versions", "summary")
    }
    return runs.save(project, study, frames=frames, **kept).id


def noisy(seed, size=0.5):
    return lambda rows: rows.assign(
        forecast=rows["forecast"] * np.random.default_rng(seed).lognormal(0, size, len(rows))
    )


def own_rows(project, run, target, model):
    rows = load_run(project, run).result.frames()["forecasts"]
    return rows[(rows["target"] == target) & (rows["model"] == model)].astype({"ticker": str})


@pytest.mark.parametrize(
    ("study", "target", "model", "horizon", "loss"),
    [
        ("volatility", "variance_h1", "combined", 1, lambda y, f: y / f - np.log(y / f) - 1),
        ("vix", "change_h5", "xgboost_topics", 5, lambda y, f: (y - f) ** 2),
        ("vix", "rise_h1", "xgboost_topics", 1, lambda y, f: (y - f) ** 2),
        ("headlines", "trend", "logit_prices", 1, lambda y, f: (y - f) ** 2),
    ],
)
def test_the_test_is_statsmodels_on_the_common_rows_averaged_by_date(
    project, study, target, model, horizon, loss
):
    first = NUMBERS[study]
    other = altered(project, study, lambda rows: noisy(0)(rows).sample(frac=0.9, random_state=0), seed=7)
    found = compare(project, [first, other], target)
    both = pd.merge(
        *(own_rows(project, run, target, model) for run in (first, other)), on=["date", "ticker", "actual"]
    )
    daily = [
        loss(both["actual"], both[name]).groupby(both["date"]).mean().to_numpy()
        for name in ("forecast_x", "forecast_y")
    ]
    theirs = diebold_mariano_test(
        daily[0] * 0, *daily, criterion=lambda _, own: own, harvey_adj=True, horizon=horizon
    )
    test = found.tables["tests"].frame.iloc[0]
    assert (test["statistic"], test["p"]) == pytest.approx((abs(theirs.statistic), theirs.pvalue))
    assert test["better"] == f"run_{first if daily[0].mean() < daily[1].mean() else other}"
    assert f"{len(both):,} common rows" in found.verdict
    assert found.tables["settings"].frame.to_numpy().tolist() == [["Seed", "0", "7"]]
    assert plots(found)["gains"].traces[0].values.iloc[-1] == pytest.approx((daily[0] - daily[1]).sum())


def test_several_runs_are_tested_in_pairs_with_holms_correction(project):
    numbers = [2, *(altered(project, "volatility", noisy(seed, size)) for seed, size in ((0, 1), (1, 2)))]
    found = compare(project, numbers)
    tests = found.tables["tests"].frame
    assert list(tests["holm_p"]) == pytest.approx(multipletests(tests["p"], method="holm")[1])
    assert len(tests) == 3
    assert found.verdict.startswith("Run 2 had the lowest QLIKE")


def test_scores_are_compared_whatever_their_scale(project):
    scaled = altered(project, "polarity", lambda rows: rows.assign(forecast=rows["forecast"] * 64))
    found = compare(project, [1, scaled])
    assert found.verdict.startswith("These runs have the same rank loss")
    assert list(plots(found)) == ["gains", "forecasts", "equity"]
    actual, noise = np.random.default_rng(0).normal(size=(2, 200))
    tied = np.round(actual + noise)
    assert 1 - rank_loss(actual, tied).mean() == pytest.approx(spearmanr(actual, tied).statistic)
    assert rank_loss(actual, 0 * tied).mean() == 1


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (lambda rows: rows.assign(ticker="OTHER"), "share no rows"),
        (lambda rows: rows.assign(target="variance_h5"), "share no target"),
        (lambda rows: rows.assign(actual=rows["actual"] * 1.1), "different outcomes"),
        (lambda rows: rows[rows["date"] < "2024-07-10"], "share 6 dates"),
    ],
)
def test_runs_that_cannot_be_tested_say_why(project, edit, reason):
    found = compare(project, [2, altered(project, "volatility", edit)])
    assert reason in found.verdict
    assert "tests" not in found.tables


def test_one_corrected_outcome_is_left_out_and_noted(project):
    other = altered(
        project,
        "volatility",
        lambda rows: rows.assign(actual=rows["actual"].mask(rows["date"] == "2024-07-01", 9)),
    )
    found = compare(project, [2, other])
    assert found.notes == ["Left out, because the runs have different outcomes for them: 1 row."]
    assert "tests" in found.tables


def test_topics_and_different_studies_compare_by_settings_and_figures(project):
    topics = compare(project, [5, finished_runs.run(project, "topics", topics=4).record.id])
    assert topics.tables["settings"].frame.to_numpy().tolist() == [["Topics", "5", "4"]]
    assert "make no forecasts" in topics.verdict
    mixed = compare(project, [1, 2, 3])
    assert "different studies (Polarity, Volatility, VIX)" in mixed.verdict
    assert list(mixed.tables["settings"].frame["setting"])[:2] == ["Study", "Tickers"]
    assert list(plots(mixed)) == ["equity"]
    with pytest.raises(NewsVolError, match="different runs"):
        compare(project, [1, 1])
