import datetime

import pandas as pd
import pytest

import newsvol
from newsvol.demo import simulate
from newsvol.store import imports
from newsvol.store.project import Project

DAYS = pd.bdate_range("2024-03-04", periods=4)
CLOSES = pd.DataFrame(
    {"AAPL": [10.1, 10.2, 10.3, 10.0], "LOW": [None, 21.0, 22.0, 21.5], "RELIANCE.NS": 5.5}, DAYS
)
CANDLES = {
    ticker: pd.DataFrame({"Close": closes, "Volume": closes * 0 + 7}) for ticker, closes in CLOSES.items()
}
NEWS = pd.DataFrame(
    {"title": ["Acme beats estimates again", "Bolt warns of a loss"], "symbol": ["AAA", None]},
    pd.to_datetime(["2024-03-04 08:15:00.25", "2024-07-05 00:00:00.00"]),
)


@pytest.fixture
def fresh(tmp_path):
    return newsvol.create_project(tmp_path / "fresh.newsvol")


@pytest.mark.parametrize(
    "frame",
    [
        CLOSES,
        CLOSES.astype("float32"),
        CLOSES.convert_dtypes(dtype_backend="pyarrow"),
        CLOSES.tz_localize("Asia/Tokyo"),
        CLOSES.tz_localize("America/New_York").rename_axis("Date"),
        CLOSES.to_period("D"),
        CLOSES.set_axis(DAYS.date),
        CLOSES.set_axis(DAYS.strftime("%Y%m%d").astype(int)),
        pd.concat(CANDLES, axis=1),
        pd.concat(CANDLES, axis=1).swaplevel(axis=1),
        pd.concat(CANDLES).dropna(),
        CLOSES.stack().dropna().rename_axis(["date", "ticker"]),
        pd.concat(CANDLES, names=["ticker", "date"]).reset_index().dropna().astype({"ticker": "category"}),
    ],
)
def test_every_usual_shape_of_prices_gives_the_same_closes_on_the_same_days(fresh, frame):
    assert fresh.import_frame("prices", frame).added == 11
    closes = fresh.rows("prices").pivot(index="date", columns="ticker", values="close")
    pd.testing.assert_frame_equal(closes, CLOSES, check_names=False, check_index_type=False, check_freq=False)


def test_a_series_is_known_by_its_name_and_never_given_one(fresh):
    fresh.import_frame("series", CLOSES["AAPL"].rename("VIX"))
    assert fresh.rows("series", "VIX")["value"].tolist() == CLOSES["AAPL"].tolist()
    for kind, option in (("prices", "ticker"), ("series", "name")):
        with pytest.raises(newsvol.SettingError) as asked:
            fresh.import_frame(kind, CLOSES["AAPL"].rename(None))
        assert asked.value.field == option


def test_stamps_keep_their_instant_and_cells_may_hold_lists(fresh):
    frame = NEWS.tz_localize("America/New_York").assign(symbol=[["BBB", "AAA"], []])
    fresh.import_frame("news", frame)
    stored = fresh.rows("news")
    assert stored["time"].dt.strftime("%m-%d %H:%M").tolist() == ["03-04 13:15", "07-05 04:00"]
    assert stored["tickers"].tolist() == ["AAA BBB", ""]


@pytest.mark.parametrize("first", [NEWS.index[0], datetime.datetime(2024, 3, 4, 8, tzinfo=datetime.UTC)])
def test_a_clock_time_with_no_zone_is_never_guessed(fresh, first):
    with pytest.raises(newsvol.SettingError, match="no stated zone"):
        fresh.import_frame("news", NEWS.set_axis([first, pd.Timestamp("2024-07-05 09:30")]))
    assert fresh.rows("news").empty


def test_a_frame_and_its_file_give_the_same_rows_and_account(fresh, tmp_path):
    frame = pd.concat([NEWS, NEWS.head(1), NEWS.tail(1).assign(title=None, symbol="BBB")]).rename_axis(
        "published"
    )
    frame.to_csv(tmp_path / "news.csv")
    other = newsvol.create_project(tmp_path / "other.newsvol")
    from_file = other.import_files("news", [tmp_path / "news.csv"], timezone="Asia/Tokyo")
    from_frame = fresh.import_frame("news", frame, timezone="Asia/Tokyo")
    pd.testing.assert_frame_equal(fresh.rows("news"), other.rows("news"))
    pd.testing.assert_frame_equal(from_frame.funnel, from_file.funnel)
    assert from_frame.rejected[["line", "reason"]].to_numpy().tolist() == [[4, "No headline"]]
    (record,) = imports.history(file := Project.open(fresh.path))
    imports.undo(file, record.id)
    assert fresh.rows("news").empty


def test_the_rows_of_one_project_go_into_another_unchanged(fresh, tmp_path):
    source = Project.create(tmp_path / "source.newsvol")
    frames = simulate(0, True, stocks=2, years=1)
    dated = pd.DataFrame({"date": DAYS, "headline": "A story with only a date", "tickers": ""})
    imports.add(source, "news", dated, files=["dated"])
    for kind in ("news", "prices", "bars", "factors", "series", "trends", "companies"):
        imports.add(source, kind, frames[kind], files=[kind])
        stored = newsvol.open_project(source.path).rows(kind)
        fresh.import_frame(kind, stored)
        pd.testing.assert_frame_equal(fresh.rows(kind), stored)
