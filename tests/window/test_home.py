import pandas as pd
from PySide6.QtWidgets import QLabel

from newsvol.store import imports, runs
from newsvol.store.kinds import SERIES


def words_in(widget):
    return " ".join(each.text() for each in widget.findChildren(QLabel) if each.isVisible())


def test_home_offers_the_studies_and_shows_a_runs_name(launch, studied):
    runs.annotate(studied, 1, name="<b>Banks</b>")
    driver = launch(studied)
    home = driver.window.pane
    assert "<b>Banks</b>" in words_in(home)
    driver.click(home.studies["polarity"])
    assert driver.window.pane.study.name == "polarity" and driver.window.pane.run_button.isEnabled()


def test_one_click_makes_an_outlook_that_leads_to_stories_is_kept_and_goes_out_of_date(launch, project):
    [vix] = [record for record in imports.history(project) if record.kind == "series"]
    imports.undo(project, vix.id)
    driver = launch(project)
    view = driver.window.pane.outlook
    driver.type(view.as_of, "soon")
    driver.click(view.make_button)
    assert "not a date" in view.message.text()

    driver.type(view.as_of, "2024-06-28")
    driver.click(view.make_button)
    assert not view.message.text() and "as of 2024-06-28" in view.made.text()
    assert view.part.origin.text() == "For Mon 1 Jul 2024, made at the close of Fri 28 Jun 2024."
    forecasts = view.part.forecasts.table.frame
    busiest = forecasts["stories"].idxmax()
    driver.click_row(view.part.forecasts, busiest)
    assert view.part.drivers.title.text() == f"Drivers of {forecasts['ticker'][busiest]}"
    stories = view.shown.result.frames()["volatility_stories"].set_index("ticker")["headline"]
    assert stories[[forecasts["ticker"][busiest]]].iloc[0] in driver.window.stories.text.toPlainText()
    assert "The VIX study needs" in words_in(driver.click_tab(view.tabs, "VIX"))
    assert not driver.window.stories.isVisible()

    driver.workspace.open_project(project.path)
    driver.settle()
    view = driver.window.pane.outlook
    pd.testing.assert_frame_equal(view.part.forecasts.table.frame, forecasts)
    assert not view.outdated.text()
    late = pd.DataFrame({"name": ["VIX"], "date": [pd.Timestamp("2024-06-28")], "value": 20.0})
    imports.add(project, "series", SERIES.conform(late), files=["vix.csv"])
    driver.workspace.refresh()
    driver.settle()
    assert "changed since this outlook" in view.outdated.text()
