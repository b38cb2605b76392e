from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

from markets import market, nothing
from newsvol.desk.audit import audit, passed
from newsvol.desk.challenges import Claim
from newsvol.desk.hindsight import Snapshot, as_known_at
from newsvol.errors import NewsVolError
from newsvol.importing import ImportOptions, read_files
from newsvol.jobs.progress import Progress
from newsvol.market.returns import with_reference_close
from newsvol.store.kinds import KINDS
from newsvol.studies.catalogue import STUDIES
from newsvol.studies.word_lists import choose_word_list

POLARITY = STUDIES["polarity"]
QUICK = {"refit": "quarter", "models": "wordlist"}


def claim(study, data, **values):
    settings = study.settings.parse(values)
    return Claim(study, settings, Snapshot.of(data), study.run(data, settings, Progress()))


def test_a_sound_study_passes_and_every_forecast_is_compared():
    made = claim(POLARITY, market(), **QUICK)
    result, forecasts = audit(made, Progress(), cuts=2), made.result.frames()["forecasts"]
    cuts = result.frames()["cuts"]
    assert passed(result)
    assert result.verdict.startswith("The audit passed")
    days = cuts["cut"].dt.tz_convert("America/New_York").dt.tz_localize(None)
    assert cuts["compared"].tolist() == [(forecasts["date"] <= day).sum() for day in days]
    assert 0.4 * len(forecasts) < cuts["compared"][0] < cuts["compared"][1] == len(forecasts)


def centred_on_the_whole_sample(data, settings, progress):
    result = POLARITY.run(data, settings, progress)
    mean = data.rows("prices")["ret"].mean()
    for name in ("forecasts", "pending"):
        result.tables[name].frame["forecast"] -= mean
    return result


def peeking_at_the_outcome(data, settings, progress):
    result = POLARITY.run(data, settings, progress)
    rows = result.tables["forecasts"].frame
    rows["forecast"] += 0.01 * rows["actual"]
    return result


@pytest.mark.parametrize("leak", [centred_on_the_whole_sample, peeking_at_the_outcome])
def test_a_leaky_study_fails_and_the_first_changes_are_listed(leak):
    result = audit(claim(replace(POLARITY, run=leak), market(), **QUICK), Progress(), cuts=2)
    cuts, changes = result.frames()["cuts"], result.frames()["changes"]
    assert not passed(result)
    assert result.verdict.startswith("The audit failed")
    assert f"{changes['date'].iloc[0]:%Y-%m-%d}" in result.verdict
    assert changes["date"].is_monotonic_increasing
    assert (changes["forecast"] != changes["remade"]).all()
    # A peek at the next session shows only at the cut; a whole-sample mean moves everything before it.
    everything = cuts["changed"][0] == cuts["compared"][0]
    assert everything == (leak is centred_on_the_whole_sample)


@pytest.mark.parametrize(("needs", "passes"), [("2024-09-01", True), ("2030-01-01", False)])
def test_a_cut_too_early_to_run_is_reported_and_comparing_nothing_never_passes(needs, passes):
    def demanding(data, settings, progress):
        if data.rows("prices")["date"].max() < pd.Timestamp(needs):
            raise NewsVolError("Import a longer history.")
        return POLARITY.run(data, settings, progress)

    made = claim(POLARITY, market(), **QUICK)
    result = audit(replace(made, study=replace(POLARITY, run=demanding)), Progress(), cuts=2)
    assert passed(result) == passes
    assert ("at 1 of 2 cuts" if passes else "nothing was compared") in result.verdict
    assert result.notes[0].endswith("Import a longer history.")


def test_a_chosen_ticker_that_lists_after_a_cut_does_not_stop_the_audit():
    tickers = market().names("prices")[:3]
    data = market(prices=lambda rows: rows[(rows["ticker"] != tickers[0]) | (rows["date"] > "2024-09")])
    result = audit(claim(POLARITY, data, tickers=tickers, **QUICK), Progress(), cuts=2)
    assert result.frames()["cuts"]["cut"][0] < pd.Timestamp("2024-09", tz="UTC")
    assert result.frames()["cuts"]["compared"].all()
    assert passed(result)


def test_cut_data_keeps_the_word_list_that_was_imported_last():
    words = {"name": ["last", "first"], "word": ["able", "zeal"], "category": "positive"}
    data = market(wordlist=lambda _: KINDS["wordlist"].conform(pd.DataFrame(words)))
    stored = replace(data, names=lambda kind: ["first", "last"] if kind == "wordlist" else data.names(kind))
    assert choose_word_list(as_known_at(stored, np.datetime64("2024-01-01", "s")), "").name == "last"


@cache
def reuters(shared):
    """Six stocks through 2007 and 2008."""

    def read(file, **options):
        return read_files([shared / "data" / file], ImportOptions(**options)).rows

    tickers = ["AAPL", "BA", "BAC", "C", "GE", "MSFT"]
    news = pd.read_csv(shared / "data/reuters-2006-2013/headlines.csv.gz", nrows=35_000)
    news = news[news["tickers"].isin(tickers)].assign(
        time=lambda rows: pd.to_datetime(rows["published_iso"], utc=True)
    )
    prices = pd.read_csv(shared / "data/us-stock-prices/daily_ohlcv.csv.gz", parse_dates=["Date"])
    prices = prices.rename(columns=lambda name: name.lower().replace(" ", "_"))
    prices = prices[prices["ticker"].isin(tickers) & prices["date"].between("2006", "2009-03")]
    prices = prices.assign(ret=prices.groupby("ticker")["adj_close"].pct_change())
    real = {
        "news": KINDS["news"].conform(news),
        "prices": with_reference_close(KINDS["prices"].conform(prices)),
        "series": read(next((shared / "data/vix").glob("*.csv*")), kind="series", name="VIX"),
    }
    return market(**{kind: (lambda _, kind=kind: real[kind]) if kind in real else nothing for kind in KINDS})


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("polarity", {"models": "combined", "refit": "year"}),
        ("volatility", {"models": "combined", "refit_every": 125}),
        ("vix", {"topics": 6, "sweeps": 20, "horizons": 1, "models": "linear_topics", "refit_every": 125}),
        ("headlines", {"models": "logit_prices", "targets": "trend", "lime_documents": 0}),
    ],
)
def test_each_study_passes_on_real_data(shared, name, values):
    result = audit(claim(STUDIES[name], reuters(shared), **values), Progress(), cuts=2)
    assert passed(result), result.verdict
    assert result.frames()["cuts"]["compared"].all(), result.notes
