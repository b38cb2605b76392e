import datetime
import re
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.stats import spearmanr

from lookahead import assert_no_look_ahead, looks_ahead
from markets import market, nothing
from newsvol.demo import INDEX, simulation
from newsvol.demo.stories import RESOURCES
from newsvol.errors import NewsVolError
from newsvol.importing import ImportOptions, import_files
from newsvol.jobs.progress import Progress
from newsvol.market.sessions import session_clock
from newsvol.store.project import Project
from newsvol.studies.dataset import Dataset
from newsvol.studies.polarity import STUDY, fitting, method
from newsvol.studies.polarity.settings import TWIN
from newsvol.studies.result import FORECAST_KEYS
from newsvol.text.sentiment import score_stories
from newsvol.text.wordlists import WordList, builtin_word_list

LARGER = {"stocks": 30, "years": 3}


def settings(**values):
    return STUDY.settings.parse({"refit": "year"} | values)


def run(data=None, **values):
    return STUDY.run(data or market(), settings(**values), Progress())


@cache
def planted():
    return run(market(**LARGER))


def whole_alpha(result, model="combined"):
    return result.frames()["alphas"].set_index(["model", "year"]).loc[model, "all"]


def dated(news):
    days = news["time"].dt.tz_convert("America/New_York").dt.tz_localize(None).dt.normalize()
    some = np.arange(len(news)) % 2 == 0
    return news.assign(time=news["time"].mask(some), date=days.where(some))


def test_planted_words_lead_both_lists():
    """SVR has no word list to lean on."""
    templates = (RESOURCES / "headlines.toml").read_text("utf-8").lower()
    listed, lexicon = builtin_word_list(), planted().frames()["lexicon"]
    for model in ("combined", "svr"):
        words = lexicon.loc[lexicon["model"] == model, "word"]
        for leading, own, other in (
            (words[:10], listed.positive, listed.negative),
            (words[-10:], listed.negative, listed.positive),
        ):
            assert sum(word in own and word in templates for word in leading) >= 6
            assert other.isdisjoint(leading)


def test_the_planted_drift_earns_alpha_and_the_verdict():
    assert planted().news_helped
    assert whole_alpha(planted())["alpha_t"] > 2.5


def test_with_no_effect_nothing_is_found():
    result = run(market(effect=False, **LARGER), models="combined")
    assert result.verdict.startswith("News did not help")
    assert abs(whole_alpha(result)["alpha_t"]) < 2


def test_an_effect_that_ends_on_day_0_is_explained_and_earns_nothing(monkeypatch):
    plant = simulation.plant

    def without_drift(*arguments):
        effects = plant(*arguments)
        return replace(effects, drift=0 * effects.drift)

    monkeypatch.setattr(simulation, "plant", without_drift)
    # No other test draws this seed, so the altered market is cached for none.
    result = run(market(seed=505, **LARGER), models="combined")
    assert result.frames()["correlations"]["combined"].iloc[0] > 0.12
    assert not result.news_helped
    assert abs(whole_alpha(result)["alpha_t"]) < 2


def test_labels_and_alphas_equal_statsmodels():
    data, frames = market(**LARGER), planted().frames()
    factors = data.rows("factors").set_index("date")
    x = sm.add_constant(factors[["mkt_rf", "smb", "hml"]])
    for row in frames["forecasts"].sample(10, random_state=0).itertuples():
        excess = data.rows("prices", row.ticker).set_index("date")["ret"] - factors["rf"]
        day = x.index.get_loc(row.date)
        fit = sm.OLS(excess.iloc[day - 120 : day], x.iloc[day - 120 : day]).fit()
        abnormal = (excess - fit.predict(x)).iloc[day : day + 2]
        assert row.actual == pytest.approx(abnormal.sum() / np.sqrt(2 * fit.scale), abs=2e-3)

    daily = frames["equity"].query("model == 'svr' and date.dt.year == 2024").set_index("date")
    lags = int(np.ceil(len(daily) ** (1 / 3)))
    gross, net = (
        sm.OLS(daily[kind], x.loc[daily.index]).fit(cov_type="HAC", cov_kwds={"maxlags": lags})
        for kind in ("gross", "net")
    )
    line = frames["alphas"].set_index(["model", "year"]).loc["svr", "2024"]
    np.testing.assert_allclose(line[["alpha", "mkt_rf", "smb", "hml"]], gross.params * [100, 1, 1, 1])
    np.testing.assert_allclose(line[["alpha_t", "mkt_rf_t", "smb_t", "hml_t"]], gross.tvalues)
    assert (line["net_alpha_t"], line["adjusted_r2"]) == pytest.approx(
        (net.tvalues["const"], gross.rsquared_adj)
    )


def test_the_tables_keep_their_contract():
    result = planted()
    frames = result.frames()
    forecasts, pending = frames["forecasts"], frames["pending"]
    assert list(forecasts) == [*FORECAST_KEYS, "forecast", "actual"]
    assert forecasts.notna().all(axis=None)
    assert not pd.concat([forecasts, pending]).duplicated(FORECAST_KEYS).any()
    assert pending["date"].min() > forecasts["date"].max()
    assert list(frames["words"]) == ["word", "weight", "stories"]
    own = forecasts[forecasts["model"] == "svr"]
    assert frames["correlations"]["svr"].iloc[0] == pytest.approx(
        spearmanr(own["forecast"], own["actual"])[0]
    )
    assert result.funnel[-1].kept == frames["scores"].dropna(subset=["svr", "scar"])["story"].nunique()
    assert frames["trades"].groupby("model")["profit"].sum().tolist() == pytest.approx(
        frames["equity"].groupby("model")["gross"].sum().tolist()
    )


def test_names_are_masked_whether_or_not_they_were_imported():
    names = {name.split()[0].lower() for name in market(**LARGER).rows("companies")["name"]}
    unnamed = run(market(companies=nothing, **LARGER), models="svr")
    for result in (planted(), unnamed):
        assert names.isdisjoint(result.frames()["lexicon"]["word"])
    assert len(names & set(unnamed.frames()["names"]["word"])) >= 10


def test_an_excluded_word_leaves_every_scorer_with_its_forms_and_pairs():
    def holding(result):
        lexicon = result.frames()["lexicon"]
        return set(lexicon.loc[lexicon["term"].str.contains(r"\bwarn\b"), "model"])

    result = run(exclude="warning, zebra")
    assert holding(planted()) >= {"combined", "svr", "wordlist"}
    assert not holding(result)
    assert result.notes[-1].endswith(": zebra.")


def test_a_new_trading_rule_gives_what_a_new_run_would_without_a_fit(monkeypatch):
    rule = {"hold": 5, "delay": 2, "tail": 10, "cost": 20, "reaction": 60}
    earlier, afresh = run(models="combined"), run(models="combined", **rule)
    monkeypatch.delattr(fitting, "fit")
    again = method.retrade(earlier, settings(models="combined", **rule), Progress())
    assert again.summary() == afresh.summary() != earlier.summary()
    pd.testing.assert_frame_equal(again.frames()["trades"], afresh.frames()["trades"])


@pytest.mark.parametrize(("delay", "reaction"), [(0, 0), (2, 90)])
def test_no_story_is_traded_before_it_is_known(delay, reaction):
    frames = run(
        market(news=dated), models="wordlist", rule="threshold", threshold=0, delay=delay, reaction=reaction
    ).frames()
    clock, scores = session_clock(), frames["scores"].dropna(subset=TWIN)
    assert (scores["tradable"] > scores["date"]).any()
    ready = scores["known"].dt.tz_convert(None) + pd.Timedelta(minutes=reaction)
    entries = [clock.dates[np.flatnonzero(clock.closes > moment)[delay]] for moment in ready.to_numpy()]
    signals = scores.groupby([pd.DatetimeIndex(entries), "ticker"])["wordlist"].mean()
    trades = frames["trades"].query("model == 'wordlist'")
    assert len(trades) > 100
    np.testing.assert_allclose(
        trades["score"], signals[list(zip(trades["entry"], trades["ticker"], strict=True))]
    )


def test_the_papers_preset_says_when_its_rule_never_fires():
    result = run(preset="paper", threshold=50)
    assert set(result.frames()["forecasts"]["model"]) == {"svr"}
    assert result.notes[-1] == method.NO_TRADES


@pytest.mark.parametrize(
    ("edits", "values", "model"),
    [
        ({"factors": nothing}, {}, "market model, on the equal-weighted stocks"),
        ({}, {"market": INDEX, "three_factors": False}, f"market model, on {INDEX}"),
        ({}, {"tickers": INDEX}, "mean return"),
        (
            {
                "prices": lambda rows: rows[rows["date"] > "2023-03"],
                "factors": lambda rows: rows[rows["date"] > "2023-03"],
            },
            {},
            "three factors",
        ),
        ({"factors": lambda rows: rows[rows["date"] < "2024-06"]}, {}, "Those end on 2024-05-31"),
    ],
)
def test_normal_returns_come_from_what_the_project_has(edits, values, model):
    assert model in " ".join(run(market(**edits), models="wordlist", **values).notes)


@pytest.mark.parametrize(
    ("edits", "values", "cause"),
    [
        ({"news": lambda news: news.head(300)}, {"estimation": 20}, "shorten the warm-up"),
        ({"news": lambda news: news.head(5)}, {}, "No story has an abnormal return"),
        ({"news": lambda news: news.assign(tickers="")}, {}, "No story is tagged"),
        ({}, {"tickers": "NONE"}, "no daily prices for NONE"),
        ({}, {"start": "2030-01-01"}, "No story can be scored from 2030-01-01"),
        ({}, {"end": "2001-01-01"}, "came by 2001-01-01"),
        ({}, {"word_list": "missing"}, "no word list named 'missing'"),
    ],
)
def test_thin_data_says_what_is_missing(edits, values, cause):
    with pytest.raises(NewsVolError, match=re.escape(cause)):
        run(market(**edits), **values)


def test_stories_with_no_words_give_a_result_that_finds_nothing():
    result = run(market(news=lambda news: news.assign(headline="12")))
    assert not result.news_helped
    assert result.frames()["words"].empty


def test_a_learned_list_is_used_only_by_name_and_only_after_its_span():
    learned = replace(builtin_word_list(), name="Learned", learned_to=datetime.date(2024, 6, 28))
    data = market(wordlist=lambda _: learned.rows())
    assert "'NewsVol finance'" in " ".join(run(data, models="wordlist").notes)
    scores = run(data, models="wordlist", word_list="Learned").frames()["scores"]
    assert scores.loc[scores["wordlist"].abs() > 0, "date"].min() == pd.Timestamp("2024-07-01")

    news = pd.DataFrame(
        {"headline": "Gains", "body": "", "date": pd.to_datetime([None, "2024-06-28", "2024-06-29"])}
    )
    news["time"] = pd.to_datetime(["2024-06-28 23:59Z", None, None])
    bounded = WordList("Learned", frozenset({"gains"}), frozenset(), learned.learned_to)
    assert score_stories(news, bounded)["sentiment"].tolist() == [0, 0, 1]


def test_no_scorer_sees_ahead():
    chosen = settings(refit="auto", start="2024-06-01", end="2024-08-30")
    assert_no_look_ahead(STUDY, market(companies=nothing), chosen, date=np.datetime64("2024-07-01"))


def test_dated_stories_bodies_and_a_wide_window_see_nothing_ahead():
    chosen = settings(
        models="combined", bodies=True, first_day=-1, last_day=5, refit="quarter", start="2024-04-01"
    )
    assert_no_look_ahead(STUDY, market(news=dated, factors=nothing), chosen, date=np.datetime64("2024-07-02"))


def test_the_look_ahead_test_catches_an_unpurged_label(monkeypatch):
    split_at = fitting._split_at
    monkeypatch.setattr(
        fitting, "_split_at", lambda rows, row: split_at(rows.assign(label_ends=rows["session"]), row)
    )
    chosen = settings(models="combined", last_day=5, refit="quarter", start="2024-04-01")
    assert looks_ahead(STUDY, market(), chosen, date=np.datetime64("2024-07-02"))


def test_tokyo_disclosures_run_on_their_own_calendar_and_give_japanese_lists(shared, tmp_path):
    def part(name, keep):
        rows = pd.read_csv(shared / "data" / name, dtype=str)
        rows[rows.filter(regex="(?i)code|ticker|コード").iloc[:, 0].str.match(keep)].to_csv(
            tmp_path / "part.csv", index=False
        )
        return [tmp_path / "part.csv"]

    project = Project.create(tmp_path / "tokyo.newsvol")
    import_files(project, part("japan-stock-prices/daily_ohlcv.csv.gz", "6"), ImportOptions(kind="prices"))
    news = ImportOptions(kind="news", timezone="Asia/Tokyo")
    import_files(project, part("japan-disclosures/tdnet_2026.csv.gz", "6"), news)
    result = run(Dataset.from_project(project), refit="auto", models="combined")
    assert "XTKS" in result.notes[0]
    assert "増配" in set(result.frames()["words"]["word"][:10])
    assert result.frames()["correlations"]["combined"].iloc[0] > 0
