import json
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import finished_runs
from markets import market, nothing
from newsvol.cli.commands import app
from newsvol.desk import inquiries as kept
from newsvol.desk.hindsight import as_known_at, in_memory
from newsvol.desk.outlook import KEPT, Basis, behind, is_outdated, make_outlook, outlook_at, stories_behind
from newsvol.desk.present import as_imported, instant_of, present
from newsvol.errors import NewsVolError
from newsvol.importing import ImportOptions, import_files
from newsvol.jobs.progress import Progress, working
from newsvol.market.sessions import session_clock
from newsvol.store import imports, inquiries, runs, trials
from newsvol.store.project import Project
from newsvol.studies.catalogue import STUDIES
from newsvol.studies.dataset import Dataset
from newsvol.studies.outlook import reach_of_prices
from newsvol.studies.runs import run_study

QUICK = {
    "volatility": {"models": "combined", "refit_every": 120},
    "vix": {"topics": 6, "sweeps": 20, "horizons": 1, "models": "linear_topics", "refit_every": 150},
    "polarity": {"models": "combined", "refit": "year", "tail": 50},
    "headlines": {"models": "logit_prices", "lime_documents": 0, "min_window": 2},
}
SETTINGS = {name: STUDIES[name].settings.parse(values) for name, values in QUICK.items()}
CLOCK = session_clock()
# A Friday that ends a quarter, and the Monday after it.
FRIDAY, MONDAY = pd.Timestamp("2024-06-28"), pd.Timestamp("2024-07-01")


def stocks(**edits):
    return market(stocks=8, **({"bars": nothing, "trends": nothing, "surprises": nothing} | edits))


def at(moment):
    return instant_of(moment, CLOCK)


def outlook(data, moment="2030-01-01", *studies):
    bases = {name: Basis(SETTINGS[name]) for name in studies or SETTINGS}
    return outlook_at(data, at(moment), bases, Progress())


def account(result, study):
    return result.frames()["parts"].set_index("study").loc[study]


@cache
def backtest(study, **changes):
    return STUDIES[study].run(stocks(), SETTINGS[study].model_copy(update=changes), Progress()).frames()


@cache
def at_the_close():
    return outlook(as_known_at(stocks(), at("2024-06-28")))


def rows_of(frame, date, model, **wanted):
    rows = frame[(frame["date"] == date) & (frame["model"] == model)]
    for column, values in wanted.items():
        rows = rows[rows[column].isin(values)]
    return rows.astype({"ticker": str}).set_index("ticker").sort_index()


def assert_same(made, expected):
    assert len(expected) and list(made.sort_index().index) == list(expected.index)
    np.testing.assert_allclose(made.sort_index(), expected, rtol=1e-6)


def assert_variance(result, frames, date):
    made = result.frames()["volatility"].set_index("ticker")
    assert set(made["date"]) == {date}
    assert_same(made["forecast"], rows_of(frames["forecasts"], date, "combined")["forecast"])
    assert_same(made[["lower", "upper"]], rows_of(frames["intervals"], date, "combined")[["lower", "upper"]])
    twin = rows_of(frames["forecasts"], date, "combined_prices")["forecast"]
    assert_same(made["twin_volatility"], np.sqrt(252 * twin) / 100)


def assert_vix(result, frames, date):
    [made] = result.frames()["vix"].itertuples()
    expected = rows_of(frames["forecasts"], date, "linear_topics").set_index("target")["forecast"]
    assert made.date == date
    assert [made.forecast, made.rise] == pytest.approx(list(expected[["change_h1", "rise_h1"]]), rel=1e-6)
    last = stocks().rows("series", "VIX").set_index("date").at[date, "value"]
    assert made.level == pytest.approx(last * np.exp(expected["change_h1"]))
    assert made.level_lower < made.level < made.level_upper


def assert_candidates(result, frames, date, skipped=()):
    made = result.frames()["polarity"].set_index("ticker")
    trades = rows_of(frames["trades"].rename(columns={"entry": "date"}), date, "combined")
    assert set(made["date"]) == {date}
    made, trades = (rows.drop(list(skipped), errors="ignore") for rows in (made, trades))
    assert_same(made[["score", "stories"]], trades[["score", "stories"]])
    assert list(made["side"].sort_index()) == list(trades["side"])


def assert_screen(result, frames, date):
    made = result.frames()["headlines"].query("date == @date").set_index("ticker")
    for column, targets in (("beat", ["trend"]), ("calm", ["growth_volatility", "fall_volatility"])):
        for prefix, model in (("", "logit_prices"), ("twin_", "prices_only")):
            expected = rows_of(frames["forecasts"], date, model, target=targets)["forecast"]
            # The backtest keeps no forecast for a group that is too small to rank.
            assert_same(made.loc[expected.index, prefix + column], expected)


def assert_as_backtested_at_the_close(result, backtest):
    assert_variance(result, backtest("volatility", origin="previous_close"), MONDAY)
    assert_vix(result, backtest("vix"), FRIDAY)
    assert_candidates(result, backtest("polarity"), FRIDAY)
    assert_screen(result, backtest("headlines"), MONDAY)


def test_at_a_close_every_part_equals_the_backtests_forecast_from_that_close():
    assert_as_backtested_at_the_close(at_the_close(), backtest)
    origin = account(at_the_close(), "volatility")["origin"]
    assert origin == "For Mon 1 Jul 2024, made at the close of Fri 28 Jun 2024."


def test_at_an_open_every_part_equals_the_backtests_forecast_from_its_latest_origin():
    day = pd.Timestamp("2024-08-12")
    result = outlook(as_known_at(stocks(), at("2024-08-12 09:30")))
    assert_variance(result, backtest("volatility"), day)
    assert account(result, "volatility")["origin"] == "For Mon 12 Aug 2024, made at its open."
    assert_vix(result, backtest("vix"), pd.Timestamp("2024-08-09"))
    assert_screen(result, backtest("headlines"), MONDAY)
    assert list(result.frames()["headlines"]["period"].unique()) == ["Q4 2024, provisional", "Q3 2024"]

    # The backtest's trade at this close also read the stories that came during the session.
    later = stocks().rows("news").set_index("time").loc["2024-08-12 13:30Z":"2024-08-12 19:50Z", "tickers"]
    assert_candidates(result, backtest("polarity"), day, " ".join(later).split())
    assert "Later ones may change the list" in account(result, "polarity")["origin"]


def imported(folder, data):
    """A project made from files that hold the data."""
    folder.mkdir()
    project = Project.create(folder / "own.newsvol")
    files = {
        "news": data.rows("news")[["time", "tickers", "headline", "source"]],
        "prices": data.rows("prices")[["date", "ticker", "open", "high", "low", "close", "volume"]],
        "series": data.rows("series", "VIX").rename(columns={"value": "VIX"})[["date", "VIX"]],
    }
    for kind, rows in files.items():
        rows.to_csv(folder / f"{kind}.csv", index=False)
        import_files(project, [folder / f"{kind}.csv"], ImportOptions(kind=kind), Progress())
    return project


def test_the_outlook_of_imported_files_that_end_at_a_close_equals_the_backtest_of_whole_files(tmp_path):
    whole = Dataset.from_project(imported(tmp_path / "whole", stocks()))
    cut = Dataset.from_project(imported(tmp_path / "cut", as_known_at(stocks(), at("2024-06-28"))))

    def on_whole_files(study, **changes):
        return STUDIES[study].run(whole, SETTINGS[study].model_copy(update=changes), Progress()).frames()

    assert_as_backtested_at_the_close(outlook(cut), on_whole_files)


@pytest.fixture
def import_at(monkeypatch):
    """Adds rows to a project as if at that time in New York."""
    times, history = {}, imports.history

    def add(project, when, kind, rows):
        record = imports.add(project, kind, rows, files=[], exchange="XNYS")
        times[record.id] = pd.Timestamp(when, tz="America/New_York")

    monkeypatch.setattr(
        imports, "history", lambda of: [replace(each, when=times[each.id]) for each in history(of)]
    )
    return add


def test_a_row_imported_while_its_session_trades_gives_only_its_open_until_it_comes_again(project, import_at):
    day, data = pd.Timestamp("2024-08-12"), as_known_at(stocks(), at("2024-08-12"))
    prices, first = data.rows("prices"), data.names("news")[0]

    def closed():
        known = as_imported(project)[0].rows("prices").set_index("date").loc[day]
        assert known["open"].count() == 9
        return list(known.dropna(subset="close")["ticker"])

    import_at(project, "2024-08-09 18:00", "prices", prices[prices["date"] < day])
    import_at(project, "2024-08-12 12:00", "prices", prices[prices["date"] >= "2024-08-09"])
    import_at(project, "2024-08-12 12:00", "series", data.rows("series"))
    import_at(project, "2024-08-12 18:00", "news", data.rows("news"))
    import_at(project, "2024-08-12 18:01", "prices", prices[prices["date"] < "2024-01-01"])
    result = make_outlook(project, Progress(), ["volatility"]).result
    assert account(result, "volatility")["origin"] == "For Mon 12 Aug 2024, made at its open."
    assert result.notes[0].startswith(
        "Daily prices: rows of Mon 12 Aug 2024 were imported before they were final"
    )
    assert as_imported(project)[0].rows("series")["date"].max() == pd.Timestamp("2024-08-09")
    assert closed() == []
    import_at(project, "2024-08-12 18:02", "prices", prices[prices["ticker"] == first])
    assert closed() == [first]
    import_at(project, "2024-08-12 18:03", "prices", prices)
    assert len(closed()) == 9


def test_a_file_of_opening_prices_alone_gives_the_backtests_forecast_at_the_open(
    project, import_at, tmp_path
):
    day, data = pd.Timestamp("2024-08-12"), as_known_at(stocks(), at("2024-08-12 09:30"))
    prices = data.rows("prices")
    prices.loc[prices["date"] == day, ["date", "ticker", "open"]].to_csv(tmp_path / "opens.csv", index=False)
    scratch = Project.create(tmp_path / "opens.newsvol")
    options = ImportOptions(kind="prices", columns={"close": "open", "open": "open"})
    import_files(scratch, [tmp_path / "opens.csv"], options, Progress())
    import_at(project, "2024-08-09 18:00", "prices", prices[prices["date"] < day])
    import_at(project, "2024-08-12 09:35", "prices", Dataset.from_project(scratch).rows("prices"))
    for kind in ("news", "series", "factors", "companies"):
        import_at(project, "2024-08-12 09:35", kind, data.rows(kind))
    assert_variance(outlook(as_imported(project)[0], "2024-08-12", "volatility"), backtest("volatility"), day)


def test_a_story_dated_on_the_day_of_its_import_is_read_and_one_dated_later_is_not(project, import_at):
    news = stocks().rows("news")
    dated = news.assign(date=news["time"].dt.tz_convert(None).dt.normalize()).drop(columns="time")
    import_at(project, "2024-06-28 18:00", "news", dated)
    data, instant, _ = as_imported(project)
    assert present(data, instant, instant)[0].rows("news")["date"].max() == FRIDAY


def test_each_forecast_has_the_stories_that_it_read_and_drivers_that_add_up(monkeypatch):
    tables, news = at_the_close().tables, stocks().rows("news")
    friday = news[(news["time"] >= "2024-06-27 20:00Z") & (news["time"] < "2024-06-28 20:00Z")]
    assert set(tables["vix_stories"].frame["headline"]) == set(friday["headline"])
    for _, forecast in tables["volatility"].frame.iterrows():
        own = friday[friday["tickers"].str.contains(forecast["ticker"])]
        assert list(behind(tables["volatility_stories"], forecast).frame["headline"]) == list(
            own["headline"][::-1]
        )
        assert forecast["stories"] == len(own)

    monkeypatch.setattr("newsvol.studies.outlook.MOST_DRIVERS", 1000)
    frames = outlook(stocks(), "2024-06-28", "polarity").frames()
    fitted = backtest("polarity")
    constant = fitted["fits"].dropna(subset="date")["constant"].iloc[-1]
    scores = (
        fitted["scores"].merge(news[["headline"]], left_on="story", right_index=True).astype({"ticker": str})
    )
    read = scores[scores["date"] == FRIDAY].merge(frames["polarity_stories"][["ticker", "headline"]])
    words = frames["polarity_drivers"].groupby("ticker")["effect"].sum()
    expected = words + constant * read.groupby("ticker")["relevance"].mean()
    assert_same(frames["polarity"].set_index("ticker")["score"], expected)


def test_news_that_ends_long_before_the_prices_holds_the_outlook_at_its_last_story():
    data = stocks(news=lambda news: news[news["time"] < "2024-03-09"])
    known, [note] = present(data, at("2030-01-01"), at("2030-01-01"))
    assert known.rows("prices")["date"].max() == pd.Timestamp("2024-03-08")
    assert "news ends on Fri 8 Mar 2024" in note and "Tue 31 Dec 2024" in note


def test_stories_after_the_last_price_make_candidates_for_the_next_close_and_move_no_variance():
    result = outlook(stocks(), "2024-07-01 08:00", "volatility", "polarity")
    pd.testing.assert_frame_equal(result.frames()["volatility"], at_the_close().frames()["volatility"])
    assert account(result, "polarity")["origin"].startswith(
        "For the close of Mon 1 Jul 2024, from the stories until"
    )


def test_old_data_is_called_old():
    assert "1,096 days before" in present(stocks(), at("2028-01-01"), np.datetime64("2028-01-01", "s"))[1][0]
    assert present(stocks(), at("2024-06-28"), at("2024-06-28"))[1] == []


def test_a_delisted_ticker_is_named_and_left_out_and_one_that_runs_ahead_does_not_hide_the_rest():
    gone, ahead = stocks().names("news")[:2]
    ends = {gone: pd.Timestamp("2024-06-20"), ahead: MONDAY}
    data = stocks(
        prices=lambda rows: rows[rows["date"] <= rows["ticker"].map(lambda ticker: ends.get(ticker, FRIDAY))],
        news=lambda news: news[news["time"] < "2024-06-28 20:00Z"],
    )
    result = outlook(data, "2030-01-01", "volatility", "headlines")
    for study in ("volatility", "headlines"):
        rows = result.frames()[study].query("date == @MONDAY")
        assert len(rows) == 7 and gone not in set(rows["ticker"])
        assert gone in account(result, study)["notes"]


def test_each_exchange_has_its_own_origin():
    tickers = stocks().names("news")
    london, dates = tickers[:3], session_clock("XLON").dates

    def moved(prices):
        shifted = [
            own.assign(date=dates[dates <= np.datetime64("2024-12-31")][-len(own) :])
            if ticker in london
            else own
            for ticker, own in prices.groupby("ticker")
        ]
        return pd.concat(shifted, ignore_index=True)

    data = Dataset.from_frames(
        in_memory(stocks(prices=moved)), {t: "XLON" if t in london else "XNYS" for t in tickers}
    )
    result = outlook(data, "2024-08-12 06:00", "volatility")
    assert account(result, "volatility")["origin"] == (
        "For Mon 12 Aug 2024 on XLON, made at its open. "
        "For Mon 12 Aug 2024 on XNYS, made at the close of Fri 9 Aug 2024."
    )
    assert sorted(result.frames()["volatility"]["ticker"]) == tickers


def test_a_part_that_lacks_data_says_what_it_needs_and_the_others_appear():
    result = outlook(stocks(series=nothing), "2024-06-28", "vix", "polarity")
    assert account(result, "vix")["needs"] == "The VIX study needs: VIX."
    assert "too little data for VIX" in result.verdict
    assert "vix" not in result.tables and len(result.frames()["polarity"])
    with pytest.raises(NewsVolError, match=r"(?s)Nothing can be forecast.*News"):
        outlook(stocks(news=nothing))


def test_factors_that_end_too_early_are_not_taken_for_a_day_without_candidates():
    data = stocks(factors=lambda rows: rows[rows["date"] < "2024-06-01"])
    with pytest.raises(NewsVolError, match="factors end too long before"):
        outlook(data, "2030-01-01", "polarity")


def test_the_record_is_that_of_the_backtest_until_then_and_can_say_no():
    data = market(effect=False)
    result, verdict = (
        outlook(data, "2030-01-01", "vix"),
        STUDIES["vix"].run(data, SETTINGS["vix"], Progress()).verdict,
    )
    assert account(result, "vix")["record"] == verdict and verdict.startswith("News did not help")
    assert result.verdict == "Out of sample, news has not been shown to help in VIX."


def test_an_outlook_takes_the_latest_runs_settings_is_kept_and_knows_when_the_data_has_changed(tmp_path):
    project = imported(tmp_path / "own", stocks())
    settings = SETTINGS["vix"].model_copy(update={"end": FRIDAY.date(), "horizons": (1, 5)})
    run_study(project, STUDIES["vix"], settings, Progress())
    for _ in range(KEPT + 1):
        made = make_outlook(project, Progress(), ["vix"])
    assert made.record.asked["settings"]["vix"] == SETTINGS["vix"].model_dump(mode="json")
    assert account(made.result, "vix")["settings"] == "The settings of run 1"
    assert (len(runs.history(project)), len(inquiries.history(project, "outlook"))) == (1, KEPT)

    again = kept.latest(project, "outlook")
    [(_, forecast)] = again.result.frames()["vix"].iterrows()
    assert forecast["level"] == made.result.frames()["vix"]["level"].item()
    assert (
        len(stories_behind(project, again.result.tables["vix_stories"], forecast)) == forecast["stories"] > 0
    )
    assert not is_outdated(project, again.record)
    imports.add(
        project, "series", pd.DataFrame({"name": "VIX", "date": [FRIDAY], "value": 99.0}), files=["x"]
    )
    assert is_outdated(project, again.record)

    command = [
        "outlook",
        str(project.path),
        "vix",
        "--workers",
        "1",
        "--out",
        str(tmp_path / "out"),
        "--as-of",
    ]
    ran = CliRunner().invoke(app, [*command, "2024-06-29"])
    assert "made at the close of Fri 28 Jun 2024" in ran.output and "from 99.00" in ran.output
    assert json.loads((tmp_path / "out/summary.json").read_text("utf-8"))["as_of"] == "2024-06-29"
    assert len(pd.read_csv(tmp_path / "out/vix_stories.csv"))
    with pytest.raises(NewsVolError, match="'yesterday' is not a date"):
        make_outlook(project, Progress(), as_of="yesterday")
    with pytest.raises(NewsVolError, match="makes no forecasts"):
        make_outlook(project, Progress(), ["topics"])


@pytest.mark.parametrize(("tests", "helped"), [(2, True), (3, False)])
def test_the_record_is_corrected_for_the_variants_that_its_settings_were_chosen_from(
    tmp_path, monkeypatch, tests, helped
):
    def evidence(frames, settings):
        return replace(study.evidence(frames, settings), statistic=2.05, p=0.02)

    def helped_outlook(*arguments):
        made = study.outlook(*arguments)
        return replace(
            made, backtests={"": replace(made.backtests[""], verdict="News helped.", news_helped=True)}
        )

    study, project = STUDIES["polarity"], finished_runs.copy_into(tmp_path)
    monkeypatch.setitem(STUDIES, "polarity", replace(study, evidence=evidence, outlook=helped_outlook))
    cells = [({"seed": 10 + n}, {"effect": 0.1, "statistic": 1 / n, "p": 0.3}) for n in range(1, tests)]
    trials.add_cells(project, "polarity", "other", cells, Progress())
    part = account(make_outlook(project, Progress(), ["polarity"]).result, "polarity")
    assert part["record"].startswith("News helped")
    assert f"Corrected for the study's {tests} tests, p = {0.02 * tests:.3f}" in part["record"]
    assert part["news_helped"] == helped


def test_two_workers_give_the_same_outlook():
    with working(workers=2) as progress:
        bases = {name: Basis(settings) for name, settings in SETTINGS.items()}
        result = outlook_at(as_known_at(stocks(), at("2024-06-28")), at("2030-01-01"), bases, progress)
    assert result.summary() == at_the_close().summary()
    for name, frame in at_the_close().frames().items():
        pd.testing.assert_frame_equal(result.frames()[name], frame, check_exact=True)


@pytest.mark.parametrize(("usual_end", "closed"), [("16:00", "2024-06-27"), ("15:45", "2024-06-28")])
def test_bars_that_stop_just_before_the_bell_close_a_session_only_if_they_always_do(usual_end, closed):
    def early(bars):
        return bars[bars["end"].dt.tz_convert(CLOCK.zone).dt.time <= pd.Timestamp(usual_end).time()]

    data = as_known_at(market(bars=early), at("2024-06-28 15:45"))
    reach = reach_of_prices(data, data.names("bars"), CLOCK, ("bars",))
    assert CLOCK.dates[reach.closed] == np.datetime64(closed)
