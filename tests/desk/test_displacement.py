import numpy as np
import pandas as pd

from markets import market
from newsvol.desk.displacement import NEAREST_WEEKS, shifts, shuffles
from newsvol.desk.hindsight import Snapshot
from newsvol.jobs.progress import Progress
from newsvol.studies.volatility import STUDY


def drawn(data, most=19, seed=0):
    real = Snapshot.of(data)
    return real, shifts(real, most, np.random.default_rng(seed))


def local(rows):
    return rows["time"].dt.tz_convert("America/New_York").dt.tz_localize(None).fillna(rows["date"])


def with_some_dated(news):
    dated = np.arange(len(news)) % 9 == 4
    return news.assign(date=local(news).dt.normalize().where(dated), time=news["time"].mask(dated))


def test_a_shift_keeps_weekdays_times_of_day_and_the_span_and_moves_stories_far():
    real, moves = drawn(market(years=3, news=with_some_dated))
    news, before = real.frames["news"], local(real.frames["news"])
    for move in moves[::6]:
        moved = move.apply(real).rows("news")
        assert moved["time"].dropna().is_monotonic_increasing
        assert (moved.dtypes == news.dtypes).all()
        assert moved.sort_index().drop(columns=["time", "date"]).equals(news.drop(columns=["time", "date"]))
        after = local(moved).sort_index()
        assert (after.min(), after.max()) == (before.min(), before.max())
        weeks = (after - before) / pd.Timedelta(weeks=1)
        # The hour that the clocks skip in spring has no twin.
        assert (weeks % 1 != 0).mean() < 0.002
        assert (weeks == 0).mean() < 0.02
        assert weeks[weeks != 0].abs().min() >= NEAREST_WEEKS


def test_surprises_and_search_interest_move_with_the_stories():
    real, moves = drawn(market())
    move = moves[7]
    moved, data = move.apply(real), real.dataset()
    for kind in ("news", "surprises"):
        weeks = (local(moved.rows(kind)).sort_index() - local(data.rows(kind))) / pd.Timedelta(weeks=1)
        assert set(weeks.round()) - {0} == {move.steps, move.steps - len(move.weeks)}
    term = data.names("trends")[0]
    before, after = (each.rows("trends", term).set_index("end")["value"] for each in (data, moved))
    early = before["2023-02":"2023-05"]
    assert after[early.index + pd.Timedelta(weeks=move.steps)].tolist() == early.tolist()
    assert moved.rows("prices") is data.rows("prices")


def test_a_shift_changes_the_forecasts_with_news_and_none_of_the_twins():
    real, moves = drawn(market())
    settings = STUDY.settings(models=("combined",), refit_every=250)
    before, after = (
        STUDY.run(data, settings, Progress()).frames()["forecasts"]
        for data in (real.dataset(), moves[9].apply(real))
    )
    assert after.drop(columns="forecast").equals(before.drop(columns="forecast"))
    assert (after["forecast"] == before["forecast"]).equals(before["model"] == "combined_prices")


def test_a_stray_story_does_not_take_the_news_out_of_its_span():
    def with_a_stray(news):
        news.loc[0, "time"] = pd.Timestamp("1999-01-05 15:00", tz="UTC")
        return news

    real, moves = drawn(market(news=with_a_stray))
    assert (moves[9].apply(real).rows("news")["time"].dt.year < 2022).sum() == 1


def test_shifts_differ_and_follow_the_seed():
    first, again, other = ([move.steps for move in drawn(market(), seed=seed)[1]] for seed in (1, 1, 2))
    assert first == again != other
    assert len(set(first)) == 19


def test_over_the_shuffles_each_stock_meets_each_other_of_its_exchange_once():
    data = market(stocks=6, years=1)
    stocks = data.names("news")[:6]
    real = Snapshot(Snapshot.of(data).frames, {stocks[5]: "XLON"}, [])
    moves = shuffles(real, stocks, 19, np.random.default_rng(0))
    for stock in stocks[:5]:
        assert sorted(move.partners[stock] for move in moves) == sorted(set(stocks[:5]) - {stock})
    shuffled = moves[0].apply(real)
    for stock in stocks:
        for kind in ("prices", "bars", "realized"):
            partner = shuffled.rows(kind, moves[0].partners.get(stock, stock))
            assert partner.drop(columns="ticker").equals(data.rows(kind, stock).drop(columns="ticker"))
    assert shuffled.rows("news") is data.rows("news")
