import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QScrollArea

from newsvol.store import rows


@pytest.fixture
def driver(launch, studied):
    return launch(studied)


@pytest.fixture
def view(driver):
    return driver.visit("volatility").view


def stored(view, name, **wanted):
    frame = view.run.result.tables[name].frame
    return frame[np.logical_and.reduce([frame[column] == value for column, value in wanted.items()])]


def drawn(tab, name):
    return next(trace for trace in tab.plot.panels[0].traces if trace.name == name).values


def open_tab(driver, view, title):
    driver.click_tab(view.tabs, title)
    return view.pages[title]


@pytest.mark.parametrize("target", ["variance_h1", "variance_h5"])
def test_the_plot_holds_the_stored_forecasts_of_the_stock_and_horizon_chosen(driver, view, target):
    tab = view.pages["Forecasts"]
    tab.ticker.setCurrentIndex(2)
    view.target.set_value(target)
    driver.settle()
    expected = stored(view, "forecasts", ticker=tab.ticker.value(), target=target, model="combined")
    assert drawn(tab, "Combined").tolist() == pytest.approx(expected["forecast"].tolist())
    assert drawn(tab, "Actual").index.tolist() == expected["date"].tolist()


def test_a_click_on_a_day_shows_its_stories_and_what_moved_its_forecast(driver, view, studied):
    tab = view.pages["Forecasts"]
    news = rows.read(studied, "news", tab.ticker.value())
    story = news[news["time"].dt.hour.between(15, 18) & (news["time"].dt.day_of_week < 4)].iloc[-1]
    day = story["time"].tz_localize(None).normalize()
    driver.click_day(tab.plot, day)
    assert driver.window.stories.title.text() == f"{tab.ticker.value()}, {day:%a %d %b %Y}"
    shown = driver.window.stories.text.toPlainText()
    assert "After the forecast" in shown[shown.index(story["headline"]) :]
    moved = stored(
        view, "drivers", ticker=tab.ticker.value(), date=day, target="variance_h1", model="combined"
    )
    assert set(tab.measures.table.frame["measure"]) == set(moved["measure"]) != set()


def test_a_driver_leads_to_the_forecast_that_it_moved_most_and_to_its_stories(driver, view):
    bars = open_tab(driver, view, "Drivers").bars
    measure = bars.rows.bars[0].name
    driver.click(bars.view.viewport(), QPoint(30, 8))
    moved = stored(view, "drivers", measure=measure, target="variance_h1")
    strongest = moved[moved["effect"].abs() == moved["effect"].abs().max()]
    tab = view.pages["Forecasts"]
    assert tab.isVisible()
    assert [tab.ticker.value(), tab.plot.selected] in strongest[["ticker", "date"]].to_numpy().tolist()
    assert measure in driver.window.stories.subtitle.text()

    driver.click_day(tab.plot, tab.plot.selected)
    assert measure not in driver.window.stories.subtitle.text()
    driver.click_row(tab.measures, tab.measures.table.frame["measure"].tolist().index(measure))
    assert driver.window.stories.subtitle.text() == f"Behind '{measure}'"


def test_stories_are_put_away_with_the_tab_that_they_stood_behind(driver, view):
    driver.click(view.pages["Forecasts"].plot.view.viewport())
    assert driver.window.stories.isVisible()
    driver.click_tab(view.tabs, "Funnel")
    assert not driver.window.stories.isVisible()


def test_accuracy_follows_the_sub_period(driver, view):
    tab = open_tab(driver, view, "Accuracy")
    driver.type(tab.period.entries[0], "2024-07-01")
    forecasts = stored(view, "forecasts", target="variance_h1", model="lhar").query("date >= '2024-07-01'")
    shown = tab.losses.views["accuracy"].table.frame.set_index("model").loc["lhar"]
    assert shown["forecasts"] == len(forecasts)
    assert shown["mse"] == pytest.approx(((forecasts["forecast"] - forecasts["actual"]) ** 2).mean())
    assert tab.plot.period()[0] == pd.Timestamp("2024-07-01")


def test_a_day_of_the_gain_leads_to_the_stock_that_made_it_and_its_stories(driver, view):
    tab = open_tab(driver, view, "Accuracy")
    driver.click_day(tab.plot, pd.Timestamp("2024-07-10"))
    day = stored(view, "forecasts", target="variance_h1", date=tab.plot.selected).set_index(
        ["model", "ticker"]
    )
    ratio = day["actual"] / day["forecast"]
    loss = ratio - np.log(ratio)
    ticker = (loss["combined"] - loss["combined_prices"]).abs().idxmax()
    assert driver.window.stories.title.text() == f"{ticker}, {tab.plot.selected:%a %d %b %Y}"


def test_a_period_that_is_empty_or_cannot_be_says_so(driver, view):
    tab = open_tab(driver, view, "Accuracy")
    driver.type(tab.period.entries[0], "2031-01-01")
    assert tab.message.text() == "The run has no forecast in this period."
    assert not tab.losses.isVisible()
    driver.type(tab.period.entries[1], "2020-01-01")
    assert tab.period.error.text() == "The end is before the start."
    driver.click(tab.period.reset)
    assert tab.losses.isVisible()


def test_a_click_on_a_stock_goes_to_its_forecasts(driver, view):
    tab = open_tab(driver, view, "Accuracy")
    table = tab.tests.views["by_stock"]
    tab.findChild(QScrollArea).ensureWidgetVisible(table)
    driver.click_row(table, 3)
    forecasts = view.pages["Forecasts"]
    assert forecasts.isVisible()
    assert forecasts.plot.title.text().startswith(table.table.frame["ticker"].iloc[3])


def test_in_sample_tables_own_to_being_the_whole_runs_until_fitted_again(driver, view):
    tab = open_tab(driver, view, "Drivers")
    whole = tab.in_sample.views["coefficients"].table.frame
    driver.type(tab.period.entries[0], "2024-04-01")
    assert tab.whole_run.isVisible()
    driver.click(tab.refit)
    assert not tab.whole_run.isVisible()
    assert not tab.in_sample.views["coefficients"].table.frame.equals(whole)


def test_a_run_with_no_news_model_can_be_read_on_every_tab(driver, view):
    pane = driver.window.pane
    pane.form.set_values({"models": "har"})
    driver.click(pane.run_button)
    assert pane.view.pages["Forecasts"].measures.empty.text() == "HAR reads no news."
    assert open_tab(driver, pane.view, "Accuracy").losses.isVisible()
    assert not open_tab(driver, pane.view, "Drivers").bars.isVisible()


def test_the_window_fits_a_small_screen_with_the_stories_open(driver, view):
    for title in ("Accuracy", "Drivers", "Funnel", "Forecasts"):
        driver.click_tab(view.tabs, title)
    driver.click(view.pages["Forecasts"].plot.view.viewport())
    least = driver.window.minimumSizeHint()
    assert driver.window.stories.isVisible()
    assert least.width() <= 1280
    assert least.height() <= 680
