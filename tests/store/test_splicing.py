import numpy as np
import pandas as pd
import pytest

from newsvol.market.returns import log_returns, with_reference_close
from newsvol.store import imports, rows

DAYS = pd.bdate_range("2021-03-01", periods=20)
TRUE = np.random.default_rng(1).normal(0, 0.01, 20)
CLOSES = 100 * np.cumprod(1 + TRUE)


def download(days, close=1.0, adjusted=None, opens=True):
    """The days as a vendor gives them whose closes, and adjusted closes, are scaled by these factors."""
    frame = pd.DataFrame({"ticker": "A", "date": DAYS, "close": CLOSES * close})
    if opens:
        frame["open"] = frame["close"] * 1.002
    if adjusted is not None:
        frame["adj_close"] = CLOSES * adjusted
    return frame.iloc[days].copy()


def add(project, *frames):
    return [imports.add(project, "prices", frame, files=[]) for frame in frames][-1]


def returns(project):
    return rows.read(project, "prices")["ret"].to_numpy()


def test_returns_come_from_the_adjusted_close_or_else_the_close(project):
    frame = pd.DataFrame(
        {
            "ticker": list("AAABB"),
            "date": DAYS[[0, 1, 3, 0, 1]],
            "close": [100, 50, 55, 8, 10],
            "adj_close": [49, 50, 55, None, None],
        }
    )
    add(project, frame[::-1])
    np.testing.assert_allclose(returns(project), [np.nan, 1 / 49, 0.1, np.nan, 0.25])


def test_a_files_own_returns_are_kept_even_where_it_gives_none(project):
    frame = download(slice(0, 4)).assign(ret=[0.01, np.nan, 0.03, 0.04])
    add(project, frame[:2], frame[2:], download(slice(2, 4)))
    np.testing.assert_array_equal(returns(project), frame["ret"])


@pytest.mark.parametrize("first", [5, 9])
@pytest.mark.parametrize("backfill", [False, True])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({"adjusted": 1}, {"adjusted": 0.98}),
        ({"adjusted": 1}, {"close": 0.25, "adjusted": 0.25}),
        ({}, {"close": 0.99}),
        ({}, {"close": 10}),
        ({"opens": False}, {"close": 0.97, "opens": False}),
        ({}, {"close": 0.8, "adjusted": 0.7}),
    ],
)
def test_readjusted_prices_that_overlap_give_the_true_returns(project, old, new, first, backfill):
    frames = [download(slice(0, 10), **old), download(slice(first, 20), **new)]
    record = add(project, *(frames[::-1] if backfill else frames))
    prices = rows.read(project, "prices")
    np.testing.assert_allclose(prices["ret"][1:], TRUE[1:], atol=1e-12)
    np.testing.assert_allclose(log_returns(with_reference_close(prices))[1:], 100 * np.log1p(TRUE[1:]))
    assert prices["close"].iloc[[0, -1]].tolist() == [frames[0]["close"][0], frames[1]["close"][19]]
    assert any("re-adjusted" in note for note in record.notes) or "adjusted" not in old


@pytest.mark.parametrize("seed", range(12))
def test_scattered_days_of_differently_adjusted_files_give_the_true_returns(project, seed):
    random = np.random.default_rng(seed)
    for scale in random.choice([1, 0.5, 0.97, 3], 4):
        add(project, download(np.union1d([10], random.choice(20, 6)), close=scale))
    prices = rows.read(project, "prices")
    true = pd.Series(CLOSES, DAYS)[prices["date"]].pct_change()
    np.testing.assert_allclose(prices["ret"], true, atol=1e-12)


def test_a_dividend_since_does_not_bend_a_join_without_overlap(project):
    record = add(project, download(slice(0, 10), adjusted=1), download(slice(10, 20), adjusted=0.97))
    np.testing.assert_allclose(returns(project)[1:], TRUE[1:], atol=1e-12)
    assert "A (2021-03-15) share no day" in record.notes[0]


def test_a_possible_split_without_overlap_has_no_return_until_a_file_spans_it(project):
    record = add(project, download(slice(0, 10), adjusted=1), download(slice(10, 20), 0.5, 0.5))
    assert np.flatnonzero(np.isnan(returns(project))).tolist() == [0, 10]
    assert "left missing" in record.notes[0]
    bridge = add(project, download(slice(8, 12), 0.5, 0.5))
    np.testing.assert_allclose(returns(project)[1:], TRUE[1:], atol=1e-12)
    imports.undo(project, bridge.id)
    assert np.isnan(returns(project)[10])


def test_a_crash_after_an_ordinary_open_survives_a_join_without_overlap(project):
    crash = download(slice(10, 11))
    crash["close"] /= 2
    add(project, download(slice(0, 10)), crash)
    assert returns(project)[10] == pytest.approx((1 + TRUE[10]) / 2 - 1)


def test_filling_a_gap_and_undoing_it_keep_the_returns_right(project):
    filler = add(project, download([0, 1, 4, 5]), download([2, 3]))
    np.testing.assert_allclose(returns(project)[1:], TRUE[1:6])
    imports.undo(project, filler.id)
    assert returns(project)[2] == pytest.approx(CLOSES[4] / CLOSES[1] - 1)


@pytest.mark.parametrize("opens", [True, False])
@pytest.mark.parametrize("error", [1.02, 10])
@pytest.mark.parametrize("mended", [slice(5, 6), slice(5, 9), slice(2, 6)])
def test_a_corrected_close_corrects_the_returns_beside_it(project, mended, error, opens):
    wrong = download(slice(0, 20), opens=opens)
    wrong.loc[5, "close"] *= error
    assert add(project, wrong, download(mended, opens=opens)).updated == 1
    np.testing.assert_allclose(returns(project)[1:], TRUE[1:], atol=1e-12)


def test_bare_closes_take_nothing_from_fuller_prices_that_they_confirm(project):
    add(project, download(slice(0, 20), adjusted=np.where(np.arange(20) < 7, 0.98, 1)))
    before = rows.read(project, "prices")
    add(project, download(slice(3, 12), opens=False))
    pd.testing.assert_frame_equal(rows.read(project, "prices"), before)


def test_an_old_open_never_stands_beside_a_readjusted_close(project):
    add(project, download(slice(0, 4)), download(slice(2, 4), 0.5, opens=False))
    assert rows.read(project, "prices")["open"].isna().tolist() == [False, False, True, True]


def bars(first, count, minutes=5, close=100.0):
    starts = pd.date_range(first, periods=count, freq=f"{minutes}min", tz="UTC")
    ends = starts + pd.Timedelta(minutes=minutes)
    return pd.DataFrame({"ticker": "A", "start": starts, "end": ends, "close": close})


def test_no_session_mixes_bars_on_two_scales(project):
    imports.add(
        project, "bars", pd.concat([bars("2021-03-01 15:00", 9), bars("2021-03-02 15:00", 9)]), files=[]
    )
    record = imports.add(project, "bars", bars("2021-03-02 15:30", 9, close=50), files=[])
    assert rows.read(project, "bars")["close"].tolist() == [100] * 9 + [50] * 9
    assert "were replaced" in record.notes[0]
    imports.undo(project, record.id)
    assert rows.read(project, "bars")["close"].tolist() == [100] * 18


def test_bars_of_another_length_replace_those_that_they_overlap(project):
    imports.add(project, "bars", bars("2021-03-01 15:00", 15, minutes=1), files=[])
    imports.add(project, "bars", bars("2021-03-01 15:05", 1), files=[])
    stored = rows.read(project, "bars")
    assert (stored["end"] - stored["start"]).dt.seconds.tolist() == [60] * 5 + [300] + [60] * 5
