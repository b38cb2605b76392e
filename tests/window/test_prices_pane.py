import numpy as np
import pandas as pd
from PySide6.QtTest import QTest

from newsvol.store import imports, listings, rows
from newsvol.store.project import Project
from newsvol_desktop import theme


def traces(plot):
    return {trace.name: trace for panel in plot.panels for trace in panel.traces}


def test_a_ticker_shows_candles_and_named_variance_and_a_day_gives_its_stories(launch, project):
    ticker = rows.names(project, "companies")[1]
    prices = rows.read(project, "prices", ticker).set_index("date")
    driver = launch(project)
    tab = driver.visit("prices").chart
    driver.type(tab.filter, ticker.lower())
    drawn = traces(tab.plot)
    assert drawn["Price"].highs.equals(prices["high"])
    ranges, moves = (
        100 * np.log(prices[top] / prices[bottom]) for top, bottom in (("high", "low"), ("close", "open"))
    )
    np.testing.assert_allclose(drawn["Garman-Klass range"].values, ranges**2 / 2 - (np.log(4) - 1) * moves**2)
    assert all(item.isVisible() for item in tab.plot.prices.candles)
    driver.click(tab.plot.span_buttons["3M"])
    day = drawn["Stories"].values.iloc[-8:-2].idxmax()
    driver.click_day(tab.plot, day)
    before = prices.index[prices.index.get_loc(day) - 1]
    closes = [(each + pd.Timedelta(hours=16)).tz_localize("America/New_York") for each in (before, day)]
    stories = rows.read(project, "news", ticker)
    expected = stories["headline"][stories["time"].between(*closes, inclusive="left")]
    assert len(expected) == drawn["Stories"].values[day]
    assert all(headline in driver.window.stories.text.toPlainText() for headline in expected)
    driver.click(tab.plot.span_buttons["All"])
    assert not any(item.isVisible() for item in tab.plot.prices.candles)


def test_splits_are_marked_as_allowed_for_or_as_suspected(launch, tmp_path):
    project = Project.create(tmp_path / "splits.newsvol")
    days = pd.bdate_range("2024-03-04", periods=10)
    closes = np.r_[np.linspace(400, 404, 5), np.linspace(101, 102, 5)]
    raw = pd.DataFrame({"ticker": "RAW", "date": days, "close": closes})
    adjusted = raw.assign(ticker="ADJ", adj_close=np.where(closes > 200, closes / 4, closes))
    both = pd.concat(
        [adjusted.assign(ret=adjusted["adj_close"].pct_change()), raw.assign(ret=raw["close"].pct_change())]
    )
    imports.add(project, "prices", both, files=["prices.csv"])
    driver = launch(project)
    tab = driver.visit("prices").chart
    for ticker, mark in (("ADJ", "Split, allowed for"), ("RAW", "Suspected split, return left out")):
        driver.type(tab.filter, ticker)
        assert {marks.name: list(marks.values.index) for marks in tab.plot.prices.marks} == {mark: [days[5]]}


def test_an_exchange_is_corrected_and_one_that_the_dates_contradict_is_warned_of(launch, project):
    driver = launch(project)
    tab = driver.visit("prices").chart
    assert not tab.message.isVisible()
    QTest.keyClicks(tab.exchange, "T")
    driver.settle()
    assert listings.exchanges(project)[tab.chart.ticker] == "XTKS"
    assert "XTKS was closed" in tab.message.text()


def test_series_and_search_interest_are_charted_too(launch, project):
    driver = launch(project)
    tab = driver.visit("prices").chart
    for kind in ("series", "trends"):
        tab.kind.set_value(kind)
        tab.kind.activated.emit(tab.kind.currentIndex())
        driver.settle()
        (line,) = traces(tab.plot).values()
        stored = rows.read(project, kind, tab.place.name)["value"]
        assert np.corrcoef(line.values, stored)[0, 1] > 0.999
        assert not tab.exchange.isVisible()


def test_a_cell_of_the_coverage_map_leads_to_its_stories_or_its_chart(launch, project):
    ticker = rows.names(project, "companies")[1]
    driver = launch(project)
    pane = driver.visit("prices")
    tab = driver.click_tab(pane.tabs, "Coverage")
    assert set(tab.map.grid.lines["kind"]) == {"news", "prices", "factors", "series", "surprises", "trends"}
    driver.type(tab.filter, ticker)
    grid = tab.map.grid
    assert grid.lines["kind"].tolist()[:2] == ["news", "prices"]
    driver.click(tab.map.viewport(), tab.map.place_of(0, 5))
    assert driver.window.pane.stories.list.stories.rowCount() == grid.counts[0, 5] > 0
    driver.visit("prices")
    driver.click(tab.map.viewport(), tab.map.place_of(1, 5))
    assert (pane.chart.chart.ticker, pane.chart.plot.selected.replace(day=1)) == (ticker, grid.months[5])
    driver.click_tab(pane.tabs, "Coverage")
    driver.type(tab.filter, "no such name")
    assert tab.map.grid.lines.empty


def test_without_prices_the_pane_offers_to_import_some_in_either_theme(launch, tmp_path):
    driver = launch(Project.create(tmp_path / "empty.newsvol"))
    pane = driver.visit("prices")
    for look in ("dark", "light"):
        theme.apply(look)
        driver.settle()
        assert pane.load.isVisible()


def test_a_filter_may_be_typed_before_the_names_have_come(launch, project):
    driver = launch(project)
    tab = type(driver.visit("prices").chart)(driver.window.pane)
    tab.filter.setText("no such name")
    tab.refresh()
    driver.settle()
    assert tab.place.name == driver.workspace.contents.tickers[0]
    tab.deleteLater()
