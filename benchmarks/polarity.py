"""CPU time of the event study and of the whole polarity study, beside the usual ways to do each.

    python benchmarks/polarity.py [PROJECT]

With no project it runs on the simulated market. A project needs timed news, New York prices and three factors.
"""

import re
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LinearRegression
from sklearn.svm import LinearSVR
from Stemmer import Stemmer
from threadpoolctl import threadpool_limits

from newsvol.demo import write_demo
from newsvol.desk.hindsight import in_memory
from newsvol.features.event_study import abnormal_returns
from newsvol.jobs.progress import Progress
from newsvol.market.sessions import session_clock
from newsvol.models.word_scorers import SVR_COSTS, SVR_MARGINS
from newsvol.store.project import Project
from newsvol.studies.dataset import Dataset
from newsvol.studies.polarity import STUDY
from newsvol.text.terms import STOP_WORDS

EVENTS, PEER_SAMPLE = 200_000, 20_000
FACTORS = ["mkt_rf", "smb", "hml"]
PROTOCOL = {"models": "svr", "refit": "year", "favour_subject": False, "reaction": 0}


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    began = time.process_time()
    outcome = work()
    return time.process_time() - began, outcome


def event_study() -> None:
    """500 stocks over ten years. The loop runs on a sample of the events, and is scaled up."""
    random = np.random.default_rng(0)
    factors = random.normal(0, 0.01, (2520, 3))
    returns = factors @ random.normal(1, 0.3, (3, 500)) + random.normal(0, 0.02, (2520, 500))
    stock, session = random.integers(0, 500, EVENTS), random.integers(120, 2518, EVENTS)
    design = sm.add_constant(factors)

    def loop() -> list[float]:
        scars = []
        for column, day in zip(stock[:PEER_SAMPLE], session[:PEER_SAMPLE], strict=True):
            fit = sm.OLS(returns[day - 120 : day, column], design[day - 120 : day]).fit()
            abnormal = returns[day : day + 2, column] - design[day : day + 2] @ fit.params
            scars.append(abnormal.sum() / np.sqrt(2 * fit.scale))
        return scars

    ours, found = timed(
        lambda: abnormal_returns(returns, factors, stock, session, range(-120, 0), range(2)).standardised(
            0, 1
        )
    )
    theirs, expected = timed(loop)
    theirs *= EVENTS / PEER_SAMPLE
    print(f"{EVENTS:,} events: {ours:.2f} s, statsmodels {theirs:.1f} s, {theirs / ours:.0f}x")
    print(f"  largest difference in SCAR: {np.abs(found[:PEER_SAMPLE] - expected).max():.1e}")


def plain_labels(data: Dataset, factors: pd.DataFrame, excess: pd.DataFrame) -> pd.DataFrame:
    clock = session_clock()
    stories = data.rows("news").assign(ticker=lambda news: news["tickers"].str.split()).explode("ticker")
    stories = stories[stories["ticker"].isin(excess.columns)]
    stories["date"] = clock.dates[
        np.searchsorted(clock.closes, stories["time"].dt.tz_convert(None), side="right")
    ]
    x, labels = factors[FACTORS].to_numpy(), {}
    for ticker, dates in stories.groupby("ticker")["date"]:
        y = excess[ticker].to_numpy()
        for date in dates.unique():
            day = excess.index.searchsorted(date)
            window = np.arange(max(day - 120, 0), day)
            window = window[np.isfinite(y[window])]
            if len(window) >= 60 and day + 2 <= len(y):
                fit = LinearRegression().fit(x[window], y[window])
                residuals = y - x @ fit.coef_ - fit.intercept_
                deviation = residuals[window].std(ddof=4)
                labels[ticker, date] = residuals[day : day + 2].sum() / (np.sqrt(2) * deviation)
    stories = stories.join(pd.Series(labels, name="scar"), on=["ticker", "date"]).dropna(subset="scar")
    stories["share"] = 1 / stories.groupby(["ticker", "date"])["scar"].transform("size")
    return stories.sort_values("date", kind="stable").reset_index(drop=True)


def plain_scores(stories: pd.DataFrame) -> pd.Series:
    stemmer = Stemmer("porter")

    def stems(text: str) -> list[str]:
        return stemmer.stemWords(
            [word for word in re.findall("[a-z]{2,}", text.lower()) if word not in STOP_WORDS]
        )

    def fit(train: pd.DataFrame) -> Callable[[pd.DataFrame], np.ndarray]:
        vectorizer = TfidfVectorizer(analyzer=stems, min_df=3)
        x, y, share = (
            vectorizer.fit_transform(train["headline"]),
            train["scar"].to_numpy(),
            train["share"].to_numpy(),
        )
        cut, errors = int(0.75 * len(y)), {}
        for cost, margin in product(SVR_COSTS, SVR_MARGINS):
            svr = LinearSVR(C=cost, epsilon=margin, tol=1e-3, random_state=0).fit(
                x[:cut], y[:cut], share[:cut]
            )
            errors[cost, margin] = share[cut:] @ (svr.predict(x[cut:]) - y[cut:]) ** 2
        cost, margin = min(errors, key=errors.__getitem__)
        svr = LinearSVR(C=cost, epsilon=margin, tol=1e-3, random_state=0).fit(x, y, share)
        return lambda test: svr.predict(vectorizer.transform(test["headline"]))

    for _, test in list(stories.groupby(stories["date"].dt.year))[1:]:
        earlier = stories.loc[stories["date"] < test["date"].iloc[0], "date"].unique()[-251:-1]
        stories.loc[test.index, "score"] = fit(stories[stories["date"].isin(earlier)])(test)
    fit(stories)  # The word lists come from all the years.
    return stories.groupby(["date", "ticker"])["score"].mean().dropna()


def plain_alphas(scores: pd.Series, factors: pd.DataFrame, excess: pd.DataFrame) -> dict[int, float]:
    positions, dates = {}, scores.index.get_level_values("date")
    for date, today in scores.groupby("date"):
        earlier = scores[(dates < date) & (dates >= date - pd.Timedelta(days=365))]
        if len(earlier) >= 50:
            low, high = np.quantile(earlier, [0.2, 0.8])
            long, short = (today >= high).droplevel("date"), (today <= low).droplevel("date")
            positions[date] = long / max(long.sum(), 1) - short / max(short.sum(), 1)
    weights = pd.DataFrame(positions).T.reindex(excess[dates[0] : dates[-1]].index).fillna(0)
    net = (weights.shift() * excess).sum(axis=1)[weights.index] - 0.0005 * weights.diff().abs().sum(axis=1)
    years = net.groupby(net.index.year)
    return {
        year: LinearRegression().fit(factors.loc[own.index, FACTORS], own).intercept_ for year, own in years
    }


def whole_study(data: Dataset) -> None:
    """Both begin from frames in memory, with their libraries loaded. The script masks no names and tests nothing."""

    def study(values: dict[str, Any]) -> pd.DataFrame:
        return STUDY.run(data, STUDY.settings.parse(values), Progress()).frames()["forecasts"]

    study({"models": "wordlist", "refit": "year"})
    ours, forecasts = timed(lambda: study(PROTOCOL))
    everything, _ = timed(lambda: study({}))

    prices = data.rows("prices")
    tabling, returns = timed(lambda: prices.pivot(index="date", columns="ticker", values="ret"))
    factors = data.rows("factors").set_index("date").reindex(returns.index)
    excess = returns.sub(factors["rf"], axis=0)
    labelling, stories = timed(lambda: plain_labels(data, factors, excess))
    scoring, scores = timed(lambda: plain_scores(stories))
    trading, _ = timed(lambda: plain_alphas(scores, factors, excess))
    theirs = tabling + labelling + scoring + trading

    both = forecasts.astype({"ticker": str}).join(scores, on=["date", "ticker"])
    print(
        f"The study on {len(stories):,} tagged stories: {ours:.2f} s, the script {theirs:.1f} s, {theirs / ours:.1f}x"
    )
    print(f"  the script's labels {labelling:.1f} s, scores {scoring:.1f} s, trades {trading:.1f} s")
    print(f"  correlation of the two sets of scores: {both['forecast'].corr(both['score']):.2f}")
    print(f"  the study with all four scorers and default refits: {everything:.1f} s")


if __name__ == "__main__":
    with (
        threadpool_limits(1),
        tempfile.TemporaryDirectory() as folder,
        warnings.catch_warnings(action="ignore"),
    ):
        event_study()
        project = Project.open(sys.argv[1]) if sys.argv[1:] else write_demo(Path(folder) / "demo.newsvol")
        stored = Dataset.from_project(project)
        whole_study(Dataset.from_frames(in_memory(stored), stored.exchanges))
