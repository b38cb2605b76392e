"""Take the manual's pictures again, by following the tour on the demo. On a Linux machine with no screen:

xvfb-run -s "-screen 0 1366x768x24" python packaging/screenshots.py
"""

import tempfile
from pathlib import Path

from newsvol_desktop import app, theme
from newsvol_desktop.driver import Driver
from newsvol_desktop.preferences import Preferences
from newsvol_desktop.widgets.table import TableView

IMAGES = Path(__file__).parents[1] / "docs" / "images"
SIZE = (1366, 768)
YEAR_IN_VIEW = "2024"


def follow_tour(driver: Driver) -> None:
    def picture(name: str) -> None:
        driver.settle()
        driver.window.grab().save(str(IMAGES / f"{name}.png"))

    driver.click(driver.visit("home").demo)
    pane = driver.visit("volatility")
    driver.click(pane.run_button)
    tab = pane.view.pages["Forecasts"]
    stories = tab.review.news_days(tab.ticker.value())[YEAR_IN_VIEW]
    driver.click_day(tab.plot, stories.iloc[5:].idxmax())
    picture("volatility")

    pane = driver.visit("polarity")
    driver.click(pane.run_button)
    driver.click_row(driver.click_tab(pane.view.tabs, "Words").findChild(TableView), 0)
    picture("polarity")
    challenge = driver.click_tab(pane.view.tabs, "Challenge")
    driver.click(challenge.audit.button)
    driver.click(challenge.placebo.button)
    picture("challenge")

    driver.click(driver.visit("home").outlook.make_button)
    # Home shows the project's folder, which is nobody else's business.
    driver.window.pane.path.setText("")
    picture("outlook")


if __name__ == "__main__":
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        window = app.open_window(Preferences(Path(folder), Path(folder)))
        theme.apply("light")
        window.resize(*SIZE)
        try:
            follow_tour(Driver(window))
        finally:
            window.close()
