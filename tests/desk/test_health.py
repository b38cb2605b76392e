import numpy as np
import pandas as pd
import pytest

from newsvol.desk import health
from newsvol.importing import ImportOptions, import_files
from newsvol.market.sessions import session_clock
from newsvol.store import companies, imports, listings, news

NEW_YORK = "America/New_York"
YEAR = pd.to_datetime(["2023-01-01", "2023-12-31"]).to_numpy()


def prices(ticker="A", exchange="XNYS"):
    dates = session_clock(exchange).between(*YEAR).dates
    close = 100 * np.exp(np.random.default_rng(0).normal(0, 0.01, len(dates)).cumsum())
    return pd.DataFrame({"ticker": ticker, "date": dates, "open": close * 1.003, "close": close})


def bars(first="09:30", last="15:45"):
    days = pd.DatetimeIndex(prices()["date"])
    clock_times = pd.timedelta_range(f"{first}:00", f"{last}:00", freq="15min")
    starts = pd.DatetimeIndex(np.add.outer(days.to_numpy(), clock_times.to_numpy()).ravel())
    regular = (starts.hour * 60 + starts.minute >= 570) & (starts.hour < 16)
    starts = starts.tz_localize(NEW_YORK).tz_convert("UTC")
    ends = starts + pd.Timedelta(minutes=15)
    volume = np.where(regular, 1000, 30)
    return pd.DataFrame(
        {"ticker": "A", "start": starts, "end": ends, "open": 50, "close": 50, "volume": volume}
    )


def stories(count=600, tickers="A"):
    random = np.random.default_rng(0)
    hours = 24 * np.arange(count) + random.normal(12.5, 3.5, count)
    times = (pd.Timestamp("2022-01-01", tz=NEW_YORK) + pd.to_timedelta(hours, "h")).round("s")
    headlines = [f"Story {number}" for number in range(count)]
    return pd.DataFrame({"time": times.tz_convert("UTC"), "headline": headlines, "tickers": tickers})


def misread(frame, written, taken):
    def shifted(times):
        clock_times = times.dt.tz_convert(written).dt.tz_localize(None)
        return clock_times.dt.tz_localize(taken, ambiguous=False, nonexistent="shift_forward").dt.tz_convert(
            "UTC"
        )

    return frame.assign(
        **{column: shifted(frame[column].dropna()) for column in ("time", "start", "end") if column in frame}
    )


def findings(project, **frames):
    for kind, frame in frames.items():
        imports.add(project, kind, frame, files=[f"{kind}.csv"])
    return health.check(project)


def test_sound_data_has_no_findings(project):
    assert findings(project) == []
    assert findings(project, prices=prices(), bars=bars("04:00", "19:45"), news=stories()) == []


def test_an_unadjusted_split_is_found_until_an_adjusted_close_comes(project):
    split = prices()
    split.loc[:99, ["open", "close"]] *= 4
    (finding,) = findings(project, prices=split)
    assert (finding.ticker, finding.date) == ("A", split["date"][100])
    assert "4-for-1" in finding.sentence
    assert findings(project, prices=split.assign(adj_close=prices()["close"])) == []


def test_stale_opens_missing_sessions_and_a_withheld_return_are_found(project):
    stale = prices("STALE").assign(open=lambda frame: frame["close"].shift())
    findings(project, prices=pd.concat([stale, prices("GAP").drop([5, 6]), prices("SEAM")[:50]]))
    later = prices("SEAM")[50:]
    found = findings(project, prices=later.assign(open=later["open"] * 0.8, close=later["close"] * 0.8))
    by_ticker = {finding.ticker: finding for finding in found}
    assert {ticker: finding.title for ticker, finding in by_ticker.items()} == {
        "STALE": "Stale opens",
        "GAP": "Missing sessions",
        "SEAM": "Missing return",
    }
    assert "2 of 250 sessions" in by_ticker["GAP"].sentence


def test_missing_bars_are_counted(project):
    (finding,) = findings(project, bars=bars().drop([*range(26, 52), 52, 53]))
    assert "28 bars in 2 sessions" in finding.sentence
    assert "1 with no bars at all, 1 starting late" in finding.sentence


def test_a_contradicted_calendar_is_one_finding_whose_fix_clears_it(project):
    tickers = [str(code) for code in range(7200, 7212)]
    imports.add(
        project, "prices", pd.concat(prices(code, "XTKS") for code in tickers), files=[], exchange="XNYS"
    )
    (finding,) = findings(project)
    assert (finding.severity, len(finding.cases), sorted(finding.fix.tickers)) == ("problem", 12, tickers)
    listings.set_exchange(project, finding.fix.tickers, finding.fix.exchange)
    assert findings(project) == []


def test_tickers_with_news_and_no_prices_are_told_from_other_spellings(project):
    found = findings(project, prices=prices("A"), news=stories(3, ["A", "A.N", "B"]))
    assert [(finding.ticker, finding.severity) for finding in found] == [("A.N", "problem"), ("B", "notice")]


def test_untagged_stories_lead_to_names_and_then_to_tagging(project):
    assert findings(project, news=stories(3, ""))[0].fix.kind == "companies"
    companies.save(project, pd.DataFrame({"ticker": ["A"], "name": ["Quellix"]}))
    assert findings(project)[0].fix.action == "tag"
    news.tag_untagged(project)
    assert findings(project) == []


def test_a_story_sent_again_is_a_repeat_but_a_daily_column_is_not(project):
    times = pd.to_datetime(["2023-03-01 12:00", "2023-03-01 12:07", "2023-03-02 12:07"], utc=True)
    again = pd.DataFrame({"time": times, "headline": "Stocks to watch", "tickers": "A"})
    (finding,) = findings(project, prices=prices(), news=again)
    assert "1 of 3 stories" in finding.sentence
    assert finding.severity == "notice"


def test_a_file_imported_in_two_zones_is_a_problem(project):
    findings(project, prices=prices(), news=stories())
    (finding,) = findings(project, news=misread(stories(), NEW_YORK, "America/Chicago"))
    assert (finding.title, finding.severity) == ("Repeated stories", "problem")


@pytest.mark.parametrize(
    ("kind", "frame", "zone"),
    [
        ("news", stories, "UTC"),
        ("news", stories, "Asia/Tokyo"),
        ("bars", bars, "Etc/GMT+5"),
        ("bars", lambda: bars("04:00", "19:45"), "America/Chicago"),
    ],
)
def test_a_wrong_zone_points_to_the_import_to_undo(project, kind, frame, zone):
    finding = findings(project, prices=prices(), **{kind: misread(frame(), NEW_YORK, zone)})[0]
    assert (finding.title, finding.fix.action) == ("The time zone may be wrong", "undo_import")
    imports.undo(project, finding.fix.import_id)
    assert findings(project) == []


def test_rows_whose_year_jumps_back_are_reported(project, tmp_path):
    path = tmp_path / "calendar.csv"
    days = ["2011-01-07", "2011-11-04", "2011-12-02", "2011-01-06"]
    path.write_text(
        "Date,Currency,Event,Actual,Forecast\n" + "".join(f"{day},USD,Payrolls,2,1\n" for day in days)
    )
    import_files(project, [path], ImportOptions(kind="surprises"))
    (finding,) = findings(project)
    assert "1 row of calendar.csv, from line 5" in finding.sentence


@pytest.mark.parametrize(
    ("file", "options", "written", "taken"),
    [
        ("reuters-2006-2013/headlines.csv.gz", {"kind": "news"}, NEW_YORK, "UTC"),
        (
            "japan-disclosures/tdnet_2026.csv.gz",
            {"kind": "news", "timezone": "Asia/Tokyo"},
            "Asia/Tokyo",
            "UTC",
        ),
        (
            "intraday/spy_5min_2018_2020.csv.gz",
            {"kind": "bars", "ticker": "SPY", "timezone": "UTC", "bar_label": "last-minute"},
            "UTC",
            NEW_YORK,
        ),
        (
            "intraday/AAPLUSUSD_M15.csv.gz",
            {"kind": "bars", "ticker": "AAPL", "timezone": "UTC", "bar_label": "start"},
            "UTC",
            "Europe/London",
        ),
    ],
)
def test_real_files_raise_an_alarm_only_in_a_wrong_zone(project, shared, file, options, written, taken):
    record = import_files(project, [shared / "data" / file], ImportOptions(**options))
    assert [finding for finding in findings(project) if finding.severity == "problem"] == []
    wrong = misread(pd.concat(imports.contents(project, record.id), ignore_index=True), written, taken)
    imports.undo(project, record.id)
    assert findings(project, **{record.kind: wrong})[0].title == "The time zone may be wrong"
