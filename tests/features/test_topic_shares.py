import numpy as np
import pandas as pd
import pytest

from newsvol.features.topic_shares import FLOW, share_measures, topic_measures
from newsvol.features.vix import VixHistory
from newsvol.market.sessions import session_clock


def test_topic_measures_match_a_plain_loop():
    random = np.random.default_rng(0)
    row, signs = np.sort(np.append(np.arange(40), random.integers(40, size=160))), random.integers(-1, 2, 200)
    shares = random.dirichlet([1, 1, 1], 200) * (random.random((200, 1)) < 0.9)
    found, owners = topic_measures(shares, signs, row, 40)
    read = [(row == day) & (shares.sum(axis=1) > 0) for day in range(40)]
    daily = np.array([shares[own].sum(axis=0) / max(own.sum(), 1) for own in read])
    counts = np.log1p(np.bincount(row))
    for day in (0, 3, 39):
        expected = [
            *daily[day],
            *(daily[day] - daily[max(day - 4, 0) : day + 1].mean(axis=0)),
            *(daily[day] - daily[max(day - 21, 0) : day + 1].mean(axis=0)),
            *(shares * signs[:, None])[read[day]].mean(axis=0),
            -(daily[day] * np.log(daily[day])).sum(),
            counts[day] - counts[max(day - 21, 0) : day + 1].mean(),
        ]
        assert found[day] == pytest.approx(expected)
    assert owners.tolist() == [0, 1, 2] * 4 + [FLOW] * 2


def test_vix_measures_end_with_the_origin_and_the_change_begins_there():
    dates = np.busday_offset("2024-01-01", np.arange(80)).astype("datetime64[s]")
    vix, friday = VixHistory(dates, np.arange(80.0) ** 2, np.ones(80)), np.array([74])
    assert vix.har_terms(friday)[0] == pytest.approx(
        [vix.log_vix[75 - n : 75].mean() for n in (1, 5, 10, 22, 66)]
    )
    assert vix.price_measures(friday, 1)[0, [1, -2, -1]].tolist() == [74**2 - 73**2, 4, 3]
    assert vix.change(friday, 5) == 79**2 - 74**2
    assert np.isnan(vix.change(friday, 22))


def test_a_story_reaches_the_volatility_measures_overnight_and_then_on_the_next_day():
    clock = session_clock().between(np.datetime64("2024-01-02"), np.datetime64("2024-01-04"))
    stories, shares = pd.DataFrame({"session": [1, 1], "overnight": [True, False]}), np.array([[0.5], [0.25]])
    at_open, before = (
        share_measures(stories, shares, ["Oil"], clock, at) for at in ("open", "previous_close")
    )
    assert np.expm1(at_open.values.T) == pytest.approx(np.array([[0, 0, 0.75], [0, 0.5, 0]]))
    assert before.catalogue["name"].tolist() == ["Oil, daily: share (log)"]
