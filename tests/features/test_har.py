import numpy as np
import pandas as pd
import pytest

from newsvol.features import har
from newsvol.market.variance import DailyVariance
from newsvol.models.least_squares import regress


def daily(variance, **known):
    fields = dict.fromkeys(
        ("continuous", "jump", "quarticity", "semi_up", "semi_down", "ret", "gap", "volume"),
        np.full(len(variance), np.nan),
    )
    arrays = {name: np.asarray(values, float) for name, values in (known | {"variance": variance}).items()}
    return DailyVariance("test", "jump" in known, **fields | arrays)


def in_sample(terms, variance):
    return regress(np.column_stack(list(terms.values()))[22:], np.asarray(variance)[22:])


def test_har_and_harq_match_r_harmodel(shared):
    rows = pd.read_csv(shared / "data/realized-variance/sp500_realized_measures_1997_2013.csv")
    measures = daily(rows["RV"], quarticity=rows["RQ"])
    fit = in_sample(har.har_terms(measures), rows["RV"])
    assert fit.params == pytest.approx([0.1123142, 0.2273436, 0.4903494, 0.1863766], abs=1e-7)
    fit = in_sample(har.harq_terms(measures), rows["RV"])
    assert fit.ssr / fit.nobs == pytest.approx(2.35696246, abs=1e-8)


def test_har_matches_r_highfrequency(shared):
    variance = pd.read_csv(shared / "data/realized-variance/spy_realized_measures_2014_2019.csv")["RV5"]
    fit = in_sample(har.har_terms(daily(variance)), variance)
    assert fit.params == pytest.approx([1.160000921e-5, 0.2953165771, 0.2813334173, 0.1471632893], rel=1e-8)


def test_lhar_cj_terms_follow_the_papers_equation():
    random = np.random.default_rng(0)
    continuous, jump, ret = (
        random.lognormal(size=40),
        random.poisson(0.3, 40) * 0.5,
        random.normal(-0.3, 1, 40),
    )
    terms = har.lhar_terms(daily(continuous + jump, jump=jump, ret=ret))
    past = [slice(30 - length, 30) for length in (1, 5, 22)]
    assert [term[30] for term in terms.values()] == pytest.approx(
        [np.log(continuous[days].mean()) for days in past]
        + [np.log(1 + jump[days].sum()) for days in past]
        + [min(ret[days].mean(), 0) for days in past]
    )


def test_shar_splits_only_the_last_day():
    up, down = np.random.default_rng(0).lognormal(size=(2, 30))
    terms = har.shar_terms(daily(up + down, semi_up=up, semi_down=down))
    expected = [up[24], down[24], (up + down)[20:25].mean(), (up + down)[3:25].mean()]
    assert [term[25] for term in terms.values()] == pytest.approx(expected)


def test_a_hole_costs_the_next_row_and_every_label_over_it():
    values = np.array([1, 2, np.nan, 4, 6, 8])
    np.testing.assert_equal(har.mean_before(values, 2), [np.nan, np.nan, 1.5, np.nan, 3, 5])
    np.testing.assert_equal(har.mean_ahead(values, 2), [1.5, np.nan, np.nan, 5, 7, np.nan])
