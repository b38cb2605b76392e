"""The data panes in use, and a visit to every pane and tab."""

from pathlib import Path

from PySide6.QtWidgets import QTabWidget, QTextBrowser, QWidget

from newsvol_desktop import theme
from newsvol_desktop.driver import Driver
from newsvol_desktop.plots.time_plot import TimePlot
from newsvol_desktop.selftest.checks import require, require_no_error, say


def open_demo(driver: Driver) -> None:
    driver.click(driver.visit("home").demo)
    require_no_error(driver)
    require(driver.workspace.contents.simulated, "The demo did not open.")
    say("Opened a small demo, a simulated market.")


def import_series(driver: Driver, folder: Path) -> None:
    """Import a simulated series that must be named, and leave another, in Japanese, in the queue to be pictured."""
    files = [folder / "simulated rate.csv", folder / "simulated spread.csv"]
    for file in files:
        file.write_text("Date (simulated),Value\n2024-01-02,5.25\n2024-01-03,5.5\nsoon,5.75\n", "utf-8")
    pane = driver.visit("import")
    pane.receive(files)
    driver.settle()
    driver.type(pane.review.form.options["name"].control, "Simulated rate")
    driver.click(pane.import_button)
    require((pane.records[0].added, pane.records[0].rejected) == (2, 1), "The series was not imported.")
    driver.type(pane.review.form.options["name"].control, "Simulated spread 模擬の金利差")
    say("Imported a file, after answering its question.")


def search_news(driver: Driver) -> None:
    stories = driver.visit("news").stories
    driver.type(stories.search, "profit")
    require("profit" in stories.reader.text.toPlainText().lower(), "The search found no story.")
    say(f"Searched the news: {stories.count.text()}.")


def visit_each(driver: Driver, screenshots: Path | None) -> None:
    if screenshots:
        screenshots.mkdir(parents=True, exist_ok=True)
    for look in ("light", "dark"):
        theme.apply(look)
        for name in driver.window.entries:
            pane = driver.visit(name)
            require(pane is driver.window.panes.get(name), f"The {name} pane did not open.")
            _tour(driver, pane, f"{look}-{name}", screenshots)
        say(f"Visited every pane and tab in the {look} theme.")


def read_manual(driver: Driver, screenshots: Path | None) -> None:
    manual = driver.window.menus.manual
    manual.open_for("volatility")
    driver.settle()
    require("LHAR" in manual.findChildren(QTextBrowser)[0].toPlainText(), "Help did not find its page.")
    _picture(manual, "manual", screenshots)
    manual.close()
    say("Opened the manual.")


def _tour(driver: Driver, page: QWidget, name: str, screenshots: Path | None) -> None:
    """Visit each tab of a page, and click a day on each plot."""
    tabs = next((tabs for tabs in page.findChildren(QTabWidget) if tabs.isVisible()), None)
    if tabs is not None and tabs.count():
        for title in [tabs.tabText(position) for position in range(tabs.count())]:
            tab = driver.click_tab(tabs, title)
            _tour(driver, tab, f"{name}-{title.lower().replace(' ', '-')}", screenshots)
        driver.click_tab(tabs, tabs.tabText(0))
        return
    for plot in page.findChildren(TimePlot):
        if plot.isVisible() and plot.items:
            start, end = plot.period()
            driver.click_day(plot, start + (end - start) * 0.6)
    require_no_error(driver)
    _picture(driver.window, name, screenshots)


def _picture(window: QWidget, name: str, screenshots: Path | None) -> None:
    if screenshots:
        path = screenshots / f"{name}.png"
        require(window.grab().save(str(path)), f"Cannot write {path}.")
