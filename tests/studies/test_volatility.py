import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from statsmodels.tsa.stattools import diebold_mariano_test

from markets import market, nothing
from newsvol.demo import INDEX
from newsvol.errors import NewsVolError, SettingError
from newsvol.evaluation.losses import qlike
from newsvol.jobs.pool import WorkerPool
from newsvol.jobs.progress import Progress
from newsvol.store import imports
from newsvol.store.project import Project
from newsvol.studies.dataset import Dataset
from newsvol.studies.runs import load_run, run_study
from newsvol.studies.volatility import STUDY, method
from newsvol.studies.volatility.inputs import market_return
from newsvol.studies.volatility.review import Review
from newsvol.studies.volatility.sample import select
from newsvol.studies.volatility.settings import MODELS

H1 = "variance_h1"


def run(data, progress=None, **values):
    return STUDY.run(data, STUDY.settings.parse(values), progress or Progress())


def first_ticker(data):
    return data.names("news")[0]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("volatility") / "market.newsvol")
    for kind in ("news", "prices", "surprises", "series"):
        rows = market(years=3).rows(kind).drop(columns=["reference", "adjusted"], errors="ignore")
        imports.add(project, kind, rows, files=["simulated"], progress=Progress())
    return project


@pytest.fixture(scope="module")
def finished(project):
    settings = STUDY.settings.parse({"horizons": "1,5", "refit_every": 63})
    return load_run(project, run_study(project, STUDY, settings, Progress()).record.id)


@pytest.fixture(scope="module")
def review(finished):
    return Review(finished.result, finished.settings)


def test_planted_news_helps(finished):
    assert finished.result.news_helped is True
    assert finished.result.verdict.startswith("News helped")
    ranked = finished.result.tables["accuracy"].frame.query("target == @H1")["model"].tolist()
    assert ranked.index("combined") < ranked.index("combined_prices") < ranked.index("lhar")


def test_news_that_moves_nothing_does_not_help():
    result = run(market(effect=False, years=3), models="combined")
    assert result.news_helped is False
    assert result.verdict.startswith("News did not help")


def test_lhar_equals_a_plain_loop_over_statsmodels():
    data = market()
    prices = data.rows("prices", first_ticker(data)).set_index("date")
    variance = 1e4 * (
        np.log(prices["high"] / prices["low"]) ** 2 / 2
        - (2 * np.log(2) - 1) * np.log(prices["close"] / prices["open"]) ** 2
    )
    returns = 100 * np.log1p(prices["ret"]).fillna(0)
    x = pd.concat(
        [np.log(variance.rolling(n).mean()) for n in (1, 5, 22)]
        + [returns.rolling(n).mean().clip(upper=0) for n in (1, 5, 22)],
        axis=1,
    )
    x = sm.add_constant(x.shift().dropna()).to_numpy()
    y = variance.rolling(5).mean().shift(-4).to_numpy()[22:]
    rows = run(data, tickers=first_ticker(data), models="lhar", horizons=5, window=300, refit_every=1)
    rows = rows.tables["forecasts"].frame.set_index("date")
    for row in (254, 280, 400):
        known = slice(max(0, row - 304), row - 4)
        fit = sm.OLS(np.log(y[known]), x[known]).fit()
        expected = np.exp(fit.predict(x[row])[0]) * np.exp(fit.resid).mean()
        made = rows.loc[prices.index[22 + row]]
        assert (made["forecast"], made["actual"]) == pytest.approx((expected, y[row]), rel=1e-4)
    assert rows.index[0] == prices.index[22 + 254]


def test_the_verdicts_test_is_diebold_mariano_on_the_mean_loss_by_date(finished):
    rows = finished.result.tables["forecasts"].frame.query("target == @H1")
    losses = qlike(rows["actual"], rows["forecast"]).groupby([rows["date"], rows["model"]]).mean().unstack()
    theirs = diebold_mariano_test(
        np.zeros(len(losses)), losses["combined_prices"], losses["combined"], criterion="mae", harvey_adj=True
    )
    ours = finished.result.tables["tests"].frame.iloc[0]
    assert ours[["model", "days", "loss", "target"]].tolist() == ["combined", "All days", "qlike", H1]
    assert (ours["statistic"], ours["p_value"]) == pytest.approx((theirs.statistic, theirs.pvalue / 2))


def test_models_share_their_rows_and_intervals_hold_what_they_promise(finished):
    tables = finished.result.tables
    assert set(tables["forecasts"].frame.groupby(["date", "ticker", "target"]).size()) == {5}
    assert tables["accuracy"].frame["coverage"].between(0.84, 0.94).all()


def test_the_funnel_adds_up_to_the_forecasts(finished):
    steps = [step for step in finished.result.funnel if step.subject == "stock-sessions"]
    scored = len(finished.result.tables["forecasts"].frame.query("target == @H1 and model == 'lhar'"))
    assert steps[0].kept - sum(step.lost for step in steps) == scored
    assert all(step.lost >= 0 and bool(step.reason) == bool(step.lost) for step in finished.result.funnel)


def test_a_period_is_scored_on_its_own_rows(finished, review):
    rows = finished.result.tables["forecasts"].frame
    rows = rows.query("target == @H1 and model == 'lhar' and '2024-03-01' <= date <= '2024-06-28'")
    lhar = review.accuracy(H1, "2024-03-01", "2024-06-28")["accuracy"].frame.set_index("model").loc["lhar"]
    assert lhar["forecasts"] == len(rows)
    assert lhar["mae"] == pytest.approx((rows["actual"] - rows["forecast"]).abs().mean())
    assert review.accuracy(H1, "1990-01-01", "1990-12-31") == {}


def test_the_cumulative_gain_ends_at_the_summed_difference(review):
    series = review.series(review.tickers[0], H1)
    gain = qlike(series["actual"], series["combined_prices"]) - qlike(series["actual"], series["combined"])
    assert review.cumulative_gain(H1, review.tickers[0])["combined"].iloc[-1] == pytest.approx(gain.sum())


def test_a_driver_leads_to_the_overnight_stories_behind_it(project, finished, review):
    measure = "Earnings, overnight: unusual stories"
    drivers = finished.result.tables["drivers"].frame.query("measure == @measure and target == @H1")
    largest = drivers.loc[drivers["effect"].idxmax()]
    assert measure in set(review.explain(largest["ticker"], largest["date"], H1).frame["measure"])
    stories = review.stories(project, largest["ticker"], largest["date"], measure)
    assert len(stories)
    assert stories["seen"].all()
    assert stories["tickers"].str.contains(largest["ticker"]).all()
    assert set(stories.index) <= set(review.stories(project, largest["ticker"], largest["date"]).index)


def test_the_in_sample_tables_find_the_planted_news_in_any_period(project):
    settings = STUDY.settings.parse({"start": "2023-01-01", "end": "2024-06-30"})
    tables = method.describe(Dataset.from_project(project), settings, Progress())
    selected = tables["selected"].frame
    assert selected[selected["measure"].str.contains("overnight")]["positive"].max() >= 0.25
    fit = tables["fit"].frame.iloc[0]
    assert fit["r2_with"] > fit["r2_without"]


def test_two_workers_give_the_numbers_of_none():
    values = {"models": "lhar,combined", "refit_every": 63}
    with WorkerPool(2) as pool:
        pooled = run(market(), Progress(pool=pool), **values)
    for name, frame in run(market(), **values).frames().items():
        pd.testing.assert_frame_equal(pooled.tables[name].frame, frame, check_exact=True)


def test_an_index_runs_every_model_on_its_bars_and_all_the_news():
    result = run(market(), tickers=INDEX, models=",".join(MODELS), refit_every=126)
    stock = result.tables["stocks"].frame.iloc[0]
    assert (stock["source"], stock["jumps"], stock["market_wide"]) == ("5-minute bars", True, True)
    accuracy = result.tables["accuracy"].frame
    assert set(accuracy["model"]) == set(MODELS)
    assert accuracy["qlike_ratio"].between(0.5, 2).all()


def test_a_model_that_daily_bars_cannot_feed_is_left_out_with_a_note():
    result = run(market(), models="har,harq")
    assert set(result.tables["forecasts"].frame["model"]) == {"har"}
    assert any("HARQ was left out" in note for note in result.notes)
    assert "cannot say whether news helps" in result.verdict


def test_forecasts_keep_to_the_span_of_the_news_unless_an_end_is_set():
    data = market(news=lambda news: news[news["time"] < "2024-06-29"])
    assert run(data, models="lhar").tables["forecasts"].frame["date"].max() <= pd.Timestamp("2024-07-01")
    later = run(data, models="lhar,combined", start="2024-09-03", end="2024-11-29").tables["forecasts"].frame
    assert (later["date"].min(), later["date"].max()) == (
        pd.Timestamp("2024-09-03"),
        pd.Timestamp("2024-11-29"),
    )


def forecasts(data, **values):
    return run(data, **({"models": "lhar,combined", "refit_every": 250} | values)).tables["forecasts"].frame


def test_stray_stories_neither_stretch_the_span_nor_stand_in_for_the_warm_up():
    def proper(news):
        return news[news["time"].between("2022-06-01", "2024-03-29")]

    def with_strays(news):
        strays = news.head(2).assign(time=pd.to_datetime(["1970-01-01", "2026-05-05"], utc=True).as_unit("s"))
        return pd.concat([proper(news), strays], ignore_index=True)

    result = run(market(stocks=2, years=3, news=with_strays), models="lhar,combined", refit_every=250)
    pd.testing.assert_frame_equal(
        result.tables["forecasts"].frame, forecasts(market(stocks=2, years=3, news=proper))
    )
    assert next(step.lost for step in result.funnel if step.stage == "In the span") == 2


def test_each_exchange_is_forecast_over_the_span_of_its_own_news():
    home, abroad = market(stocks=2, years=3).names("news")

    def parted(news):
        early = (news["tickers"] == home) & (news["time"] < "2023-09-29")
        return news[early | (news["tickers"] == abroad)]

    data = market(stocks=2, years=3, news=parted)
    rows = forecasts(Dataset(data.rows, data.names, {abroad: "24/5"}), models="lhar")
    last = rows.groupby("ticker", observed=True)["date"].max()
    assert pd.Timestamp("2023-09-15") < last[home] <= pd.Timestamp("2023-09-29")
    assert last[abroad] > pd.Timestamp("2024-12-15")


def test_a_market_that_has_only_bars_gives_the_markets_return():
    daily = market(stocks=2, factors=nothing)
    bars = market(stocks=2, factors=nothing, prices=lambda prices: prices[prices["ticker"] != INDEX])
    settings = STUDY.settings.parse({"market": INDEX})
    [sample] = select(daily, settings, Progress()).samples
    closes = daily.rows("prices", INDEX).set_index("date")["close"]
    expected = (100 * np.log(closes).diff().shift()).dropna()
    found = pd.Series(market_return(bars, sample, settings), sample.clock.dates)[expected.index]
    assert found.to_numpy() == pytest.approx(expected.to_numpy(), abs=0.01)


def test_a_long_horizon_needs_a_long_span():
    data = market(stocks=2)
    short = run(data, models="combined", horizons=22, start="2024-10-01", refit_every=250)
    assert short.verdict == "There are too few sessions (43) to tell whether news helped; the test needs 110."
    assert "Diebold-Mariano" not in [figure.label for figure in short.figures]
    tests, stocks = short.tables["tests"].frame, short.tables["by_stock"].frame
    assert tests[["statistic", "p_value", "stocks_better"]].isna().all(axis=None) and tests["ratio"].all()
    assert stocks[["statistic", "p_holm"]].isna().all(axis=None)
    shorter = run(data, models="lhar", horizons="1,22", start="2024-12-20")
    assert "No forecast over 22 sessions has an outcome to be scored on." in shorter.notes


THIN = {
    "closes alone": {"prices": lambda prices: prices.assign(open=np.nan, high=np.nan, low=np.nan)},
    "a halt": {"prices": lambda prices: prices[~prices["date"].between("2024-05-01", "2024-05-20")]},
    "a delisting": {"prices": lambda p: p[(p["ticker"] != p["ticker"].iloc[0]) | (p["date"] < "2024-04-01")]},
    "untagged news": {"news": lambda news: news.assign(tickers="")},
    "dates alone": {
        "news": lambda n: n.assign(date=n["time"].dt.tz_convert(None).dt.floor("D"), time=n["time"][:0])
    },
    "a few stories": {"news": lambda news: news.iloc[::150]},
    "nothing else": dict.fromkeys(("series", "factors", "surprises", "trends", "companies", "bars"), nothing),
}


@pytest.mark.parametrize("edits", THIN.values(), ids=THIN)
def test_thin_data_gives_finite_forecasts(edits):
    rows = run(market(stocks=2, **edits), refit_every=250).tables["forecasts"].frame
    assert len(rows) > 500
    assert (rows[["forecast", "actual"]] > 0).all(axis=None)


@pytest.mark.parametrize(
    "edits",
    [
        {"news": lambda news: news[news["time"] < "2023-02-01"]},
        {"news": lambda news: news.assign(time=news["time"] - pd.Timedelta(days=3000))},
        {"prices": lambda prices: prices.assign(open=5.0, high=5.0, low=5.0, close=5.0, reference=5.0)},
    ],
    ids=["a month of news", "no overlap", "constant prices"],
)
def test_too_little_data_is_explained(edits):
    with pytest.raises(NewsVolError, match="No session can be forecast"):
        run(market(stocks=2, **edits))


def test_an_unknown_ticker_is_named():
    with pytest.raises(SettingError, match="no prices for NOPE"):
        run(market(), tickers="nope")


def test_a_calendar_that_the_prices_contradict_is_refused():
    data = market()
    with pytest.raises(NewsVolError, match="Correct its exchange"):
        run(Dataset(data.rows, data.names, {first_ticker(data): "XTKS"}), models="lhar")
