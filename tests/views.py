"""Every view of the window: each tab of each pane."""

from PySide6.QtWidgets import QTabWidget


def each_view(driver, panes=None):
    """Bring each into view, and give its name."""
    for name in panes or driver.window.entries:
        yield from _each_tab(driver, driver.visit(name), name)


def _each_tab(driver, page, name):
    tabs = next((tabs for tabs in page.findChildren(QTabWidget) if tabs.isVisible()), None)
    if tabs is None:
        yield name
        return
    for title in [tabs.tabText(position) for position in range(tabs.count())]:
        yield from _each_tab(driver, driver.click_tab(tabs, title), f"{name}, {title}")
