import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from newsvol.evaluation.long_short import (
    break_even_cost,
    drawdown,
    keep_book,
    open_trades,
    sharpe_ratio,
    sides_by_quantile,
    sides_by_threshold,
)


def trades_of(returns, hold, *signals):
    return open_trades(*np.array(signals, int).reshape(-1, 3).T, returns, hold)


def test_a_small_portfolio_equals_the_worked_example():
    """The example of docs/polarity.md: buy A and B and sell C at close 0, and buy A again at close 1."""
    returns = np.array([[0, 0, 0], [0.02, 0.04, -0.01], [-0.01, 0.5, 0.5], [0.5, 0.5, 0.5]])
    book = keep_book(
        trades_of(returns, 1, (0, 0, 1), (1, 0, 1), (2, 0, -1), (0, 1, 1)), returns, 0.001, 0.0252
    )
    daily = book.daily
    assert daily["long"].tolist() == pytest.approx([0, 0.03, -0.01, 0])
    assert daily["short"].tolist() == pytest.approx([0, 0.01, 0, 0])
    assert daily["turnover"].tolist() == pytest.approx([2, 0.49 + 0.52 + 0.99, 0.99, 0])
    assert daily["net"].tolist() == pytest.approx([-0.002, 0.04 - 0.002 - 0.0001, -0.01 - 0.00099, 0])
    assert book.profits.tolist() == pytest.approx([0.01, -0.01, 0.02, 0.01])
    assert break_even_cost(daily) == pytest.approx((0.03 - 0.0001) / 4.99)
    assert drawdown(daily["net"].to_numpy()).tolist() == pytest.approx([-0.002, 0, -0.01099, -0.01099])


def test_a_halted_stock_cannot_be_entered_and_its_holder_takes_the_reopening():
    returns = np.array([[0], [np.nan], [np.nan], [-0.4], [0.1]])
    trades = trades_of(returns, 1, (0, 0, 1), (0, 1, -1))
    assert (trades.entry.tolist(), trades.exit.tolist()) == ([0], [3])
    assert keep_book(trades, returns, 0, 0).stock_returns == pytest.approx([-0.4])


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 1000), st.integers(1, 4), st.sampled_from([0, 0.3]))
def test_the_book_equals_a_loop_over_sessions(seed, hold, busy):
    random = np.random.default_rng(seed)
    returns = random.normal(0, 0.02, (15, 4))
    signals = random.choice([-1, 0, 1], (15, 4), p=[busy / 2, 1 - busy, busy / 2])
    entry, stock = np.indices(signals.shape).reshape(2, -1)
    daily = keep_book(open_trades(stock, entry, signals.ravel(), returns, hold), returns, 0.001, 0).daily

    side, left, weights, net = np.zeros(4), np.zeros(4), np.zeros(4), []
    for day in range(15):
        gross, drifted = weights @ returns[day], weights * (1 + returns[day])
        side, left = np.where(signals[day], signals[day], side), np.where(signals[day], hold, left - 1)
        side = side * (left > 0) * (day < 14)
        weights = (side > 0) / max((side > 0).sum(), 1) - (side < 0) / max((side < 0).sum(), 1)
        net.append(gross - 0.001 * np.abs(weights - drifted).sum())
    np.testing.assert_allclose(daily["net"], net, atol=1e-12)


def test_tails_are_those_of_earlier_sessions():
    scores = np.concatenate([np.arange(101.0), [95, 50, 5, 1000, 89]])
    sides = sides_by_quantile(scores, np.repeat([0, 1], [101, 5]), 0.1)
    assert not sides[:101].any()
    assert sides[101:].tolist() == [1, 0, -1, 1, 0]


def test_a_score_that_most_stories_share_is_not_traded():
    scores = np.concatenate([np.zeros(100), [0, 1, -1]])
    assert sides_by_quantile(scores, np.repeat([0, 1], [100, 3]), 0.2)[100:].tolist() == [0, 1, -1]


def test_the_papers_rule_needs_more_than_its_threshold():
    assert sides_by_threshold(np.array([2, 1.96, -1, -2]), 1.96).tolist() == [1, 0, 0, -1]


def test_cash_has_no_sharpe_ratio():
    assert np.isnan(sharpe_ratio(np.zeros(30)))
    assert sharpe_ratio(np.array([0.0, 0.01, 0.02])) == pytest.approx(np.sqrt(252))
