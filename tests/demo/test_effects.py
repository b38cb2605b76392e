"""Plain regressions on the simulated frames, which know nothing of how they were made."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from statsmodels.regression.linear_model import OLS

from newsvol.demo import INDEX, simulate
from newsvol.market.sessions import session_clock
from newsvol.text.sentiment import score_stories
from newsvol.text.wordlists import builtin_word_list

SEEDS = [0, 1, 2]
HOT_TOPICS = ["Earnings", "M&A", "Litigation", "Regulatory"]
PRICE_TERMS = ["constant", "day", "week", "month", "fall", "gap_size", "gap_down"]
NEWS_TERMS = ["hot_overnight", "hot_prior_day", "negative_overnight"]


@cache
def panel(seed, effect):
    """A row for each stock and session, and a row of market figures for each session."""
    frames = simulate(seed, effect, stocks=20)
    prices, news, clock = frames["prices"], frames["news"], session_clock()
    o, h, low, c = (
        100 * np.log(prices.pivot(index="date", columns="ticker", values=name).drop(columns=INDEX))
        for name in ("open", "high", "low", "close")
    )
    known = clock.known_at(news)
    news = news.assign(
        date=clock.dates[clock.session_of(known)],
        overnight=clock.session_of(known) == clock.first_open_after(known),
        tone=score_stories(news, builtin_word_list())["sentiment"].to_numpy(),
        hot=news["topic"].isin(HOT_TOPICS),
    )

    def total(amounts, columns=c.columns):
        sums = amounts.astype(float).groupby([news["date"], news["tickers"]]).sum().unstack(fill_value=0)
        return sums.reindex(index=c.index, columns=columns, fill_value=0)

    variance = (h - low) ** 2 / 2 - (2 * np.log(2) - 1) * (c - o) ** 2
    before, gap = np.log(variance).shift(), o - c.shift()
    usual = np.exp(before.rolling(22).mean() / 2)
    wide = {
        "log_variance": np.log(variance),
        "day": before,
        "week": before.rolling(5).mean(),
        "month": before.rolling(22).mean(),
        "fall": (c.diff().shift() / usual).clip(upper=0),
        "gap_size": np.log1p((gap / usual) ** 2),
        "gap_down": (gap / usual).clip(upper=0),
        "hot_overnight": total(news["hot"] & news["overnight"]).clip(upper=2),
        "hot_prior_day": total(news["hot"]).shift().clip(upper=2),
        "negative_overnight": total((news["tone"] < 0) & news["overnight"]).clip(upper=2),
        "ret": c.diff(),
    }
    wide |= {f"tone_{day}": total(news["tone"]).shift(day) for day in (0, 1, 2, 5)}
    stocks = pd.DataFrame({name: frame.stack() for name, frame in wide.items()}).dropna().assign(constant=1)
    credit = total(news["headline"].str.contains("(?i)credit") & (news["tone"] < 0), [""])[""]
    vix = np.log(frames["series"].set_index("date")["value"])
    market = pd.DataFrame({"change": vix.diff().shift(-1), "level": vix, "credit": credit, "constant": 1})
    return stocks, market.dropna()


def storyline_t_values(seed, effect):
    """Next quarter's mean return and log variance, over the other stocks', on this quarter's words."""
    frames = simulate(seed, effect, stocks=20)
    prices, news = frames["prices"].query("ticker != @INDEX"), frames["news"]
    returns = prices.groupby([prices["date"].dt.to_period("Q"), "ticker"])["ret"]
    keys = [(news["time"].dt.tz_convert(None).dt.to_period("Q") + 1).rename("date"), news["tickers"]]
    found = []
    for outcome, words in (
        (returns.mean(), ["backlog", "glut"]),
        (np.log(returns.var()), ["overhaul", "hedges"]),
    ):
        outcome -= outcome.groupby("date").transform("mean")
        told = {word: news["headline"].str.contains(word).groupby(keys).max() for word in words}
        rows = pd.DataFrame(told).reindex(outcome.index, fill_value=False).astype(float).assign(constant=1)
        found.append(OLS(outcome, rows).fit().tvalues[words])
    return pd.concat(found)


def t_values(rows, target, terms):
    dates = pd.factorize(rows.index.get_level_values("date"))[0]
    return OLS(rows[target], rows[terms]).fit(cov_type="cluster", cov_kwds={"groups": dates}).tvalues


def walk_forward_gain(rows):
    """The t-value of the QLIKE that news saves, by date, in pooled fits on the earlier years."""
    year = rows.index.get_level_values("date").year
    losses = []
    for terms in (PRICE_TERMS, PRICE_TERMS + NEWS_TERMS):
        ratios = []
        for now in year.unique()[1:]:
            train, test = rows[year < now], rows[year == now]
            fit = OLS(train["log_variance"], train[terms]).fit()
            ratios.append(np.exp(test["log_variance"] - fit.predict(test[terms])) / np.exp(fit.resid).mean())
        ratio = pd.concat(ratios)
        losses.append((ratio - np.log(ratio) - 1).groupby("date").mean())
    saved = losses[0] - losses[1]
    return saved.mean() / saved.sem()


@pytest.mark.parametrize("seed", SEEDS)
def test_news_raises_variance_beyond_what_prices_and_the_gap_reveal(seed):
    stocks, _ = panel(seed, True)
    assert t_values(stocks, "log_variance", PRICE_TERMS + NEWS_TERMS)[NEWS_TERMS].min() > 5
    assert walk_forward_gain(stocks) > 5


@pytest.mark.parametrize("seed", SEEDS)
def test_words_move_day_0_and_leave_a_drift_that_ends(seed):
    t = t_values(panel(seed, True)[0], "ret", ["constant", "tone_0", "tone_1", "tone_2", "tone_5"])
    assert t["tone_0"] > 15
    assert t["tone_1"] > 4
    assert t["tone_2"] > 2
    assert abs(t["tone_5"]) < 3.3


@pytest.mark.parametrize("seed", SEEDS)
def test_bad_credit_news_leads_vix(seed):
    assert t_values(panel(seed, True)[1], "change", ["constant", "level", "credit"])["credit"] > 3.3


@pytest.mark.parametrize("seed", SEEDS)
def test_storylines_lead_the_next_quarters_drift_and_variance(seed):
    assert (storyline_t_values(seed, True) * [1, -1, 1, -1] > 2.5).all()


@pytest.mark.parametrize("seed", SEEDS)
def test_without_effects_news_tells_nothing(seed):
    stocks, market = panel(seed, False)
    found = [
        t_values(stocks, "log_variance", PRICE_TERMS + NEWS_TERMS)[NEWS_TERMS],
        t_values(stocks, "ret", ["constant", "tone_0", "tone_1", "tone_2"])[1:],
        t_values(market, "change", ["constant", "level", "credit"])[2:],
    ]
    assert pd.concat(found).abs().max() < 3.3
    assert walk_forward_gain(stocks) < 1.96


def test_without_effects_storylines_tell_nothing():
    combined = sum(storyline_t_values(seed, False) for seed in SEEDS) / len(SEEDS) ** 0.5
    assert combined.abs().max() < 3.3
