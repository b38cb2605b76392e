import numpy as np
import pandas as pd
import pytest

from newsvol.features.search import search_index, search_measures
from newsvol.store.kinds import TRENDS


def periods(starts, ends, values):
    columns = {"term": "aaa", "start": pd.to_datetime(starts), "end": pd.to_datetime(ends), "value": values}
    return TRENDS.conform(pd.DataFrame(columns))


def as_downloaded(trends):
    """Days with each month's peak at 100, and months with their peak at 100."""
    by_month = trends.groupby(trends["start"].dt.to_period("M"))["value"]
    means = by_month.mean()
    months = periods(
        means.index.start_time, means.index.end_time.normalize(), 100 * means.to_numpy() / means.max()
    )
    return trends.assign(value=100 * trends["value"] / by_month.transform("max")), months


def test_the_index_recovers_the_series_from_monthly_downloads(trends):
    index = search_index(pd.concat(as_downloaded(trends)))
    np.testing.assert_allclose(index["value"], 100 * trends["value"] / trends["value"].max())
    assert search_index(TRENDS.empty()).empty


def test_the_scale_of_a_download_changes_no_measure(trends, clock):
    rescaled = search_measures(trends.assign(value=trends["value"] * 0.37), clock)
    np.testing.assert_allclose(rescaled.values, search_measures(trends, clock).values, atol=1e-6)


@pytest.mark.parametrize("tables", [1, 2], ids=["days alone", "days and months"])
def test_a_later_peak_that_rescales_its_month_changes_no_earlier_row(trends, clock, tables):
    spiked = trends.assign(value=trends["value"].mask(trends["start"] == "2019-11-20", 500))
    calm, stirred = (
        search_measures(pd.concat(as_downloaded(t)[:tables]), clock).values for t in (trends, spiked)
    )
    after = clock.number_of(np.array(["2019-11-21"], "datetime64[s]"))[0]
    np.testing.assert_allclose(stirred[:after], calm[:after], atol=1e-6)
    assert stirred[after, 0] > 3 * calm[after, 0]


@pytest.mark.parametrize(("origin", "first"), [("open", "2019-10-28"), ("previous_close", "2019-10-29")])
def test_a_week_counts_from_when_it_ends_until_it_is_stale(clock, origin, first):
    weeks = periods(["2019-10-13", "2019-10-20"], ["2019-10-19", "2019-10-26"], [10, 30])
    daily = pd.Series(search_measures(weeks, clock, origin).values[:, 0], clock.dates)
    assert daily[daily == 150].index[[0, -1]].tolist() == [pd.Timestamp(first), pd.Timestamp("2019-11-08")]
    assert set(daily) == {100, 150}


def test_a_term_that_nobody_searches_for_stays_finite(trends, clock):
    assert np.isfinite(search_measures(trends.assign(value=0.0), clock).values).all()
    assert (search_index(trends.assign(value=0.0))["value"] == 0).all()
