"""A run holds all that it shows, so it opens whole whatever has happened to the project's data."""

from PySide6.QtWidgets import QTableView

import finished_runs
from markets import market
from newsvol.store import imports
from newsvol_desktop.plots.time_plot import TimePlot
from newsvol_desktop.widgets.message import Message


def another_market(project):
    for kind in ("news", "prices", "series"):
        rows = market(seed=1).rows(kind).drop(columns=["reference", "adjusted"], errors="ignore")
        imports.add(project, kind, rows, files=["other.csv"], exchange="XNYS")


def nothing_left(project):
    for record in imports.history(project):
        imports.undo(project, record.id)


def tour(driver):
    """For every tab of every study, the rows in its tables and the days in its plots; and all that is said."""
    seen, said = {}, set()
    for study in finished_runs.QUICK:
        pane = driver.visit(study)
        tabs = pane.view.tabs
        for title in map(tabs.tabText, range(tabs.count())):
            page = driver.click_tab(tabs, title)
            seen[study, title] = (
                [grid.model().rowCount() for grid in page.findChildren(QTableView) if grid.isVisible()],
                [len(plot._days) for plot in page.findChildren(TimePlot) if plot.isVisible()],
            )
            said |= {(study, each.text()) for each in driver.window.findChildren(Message) if each.isVisible()}
    return seen, said


def test_every_tab_of_every_study_is_whole_after_an_import_and_after_an_undo(launch, tmp_path):
    project = finished_runs.copy_into(tmp_path)
    driver = launch(project)
    before, usual = tour(driver)
    assert sum(sum(rows) + sum(days) > 0 for rows, days in before.values()) > 12
    warnings = {(study, "The project's data has changed since this run.") for study in finished_runs.QUICK}
    for change in (another_market, nothing_left):
        change(project)
        driver.workspace.open_project(project.path)
        driver.settle()
        after, said = tour(driver)
        assert said - usual == warnings
        assert after == before
        assert "Data changed since" in driver.window.pane.history.item(0).text()
        assert set(driver.visit("runs").listing.list.table.frame["data"]) == {"Changed since"}
