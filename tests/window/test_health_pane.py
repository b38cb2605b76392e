import pandas as pd
import pytest

from newsvol.market.sessions import session_clock
from newsvol.store import companies, imports, listings, rows
from newsvol.store.project import Project
from newsvol_desktop.widgets import dialogs


@pytest.fixture
def blank(tmp_path):
    return Project.create(tmp_path / "blank.newsvol")


def add_prices(project, ticker, split_at=None, calendar="XNYS"):
    days = session_clock(calendar).between(*pd.to_datetime(["2023-01-01", "2023-12-31"]).to_numpy()).dates
    closes = pd.Series(
        [(100 + day % 7) / (4 if split_at and day >= split_at else 1) for day in range(len(days))]
    )
    prices = pd.DataFrame({"ticker": ticker, "date": days, "close": closes, "ret": closes.pct_change()})
    imports.add(project, "prices", prices, files=[f"{ticker}.csv"], exchange="XNYS")
    return days


def add_news(project, times, tickers, headline="Story"):
    news = pd.DataFrame({"time": pd.to_datetime(times, utc=True), "tickers": tickers})
    imports.add(
        project, "news", news.assign(headline=[f"{headline} {n}" for n in news.index]), files=["news.csv"]
    )


def card(pane, words):
    (found,) = [card for card in pane.cards if words in card.finding.title]
    return found


def test_an_empty_project_asks_for_data_and_a_sound_one_has_no_findings(launch, blank):
    driver = launch(blank)
    pane = driver.visit("health")
    assert pane.load.isVisible()
    add_prices(blank, "AAA")
    driver.workspace.refresh()
    driver.settle()
    assert pane.empty.isVisible()
    assert not pane.load.isVisible()
    submitted = []
    driver.workspace.jobs.ended.connect(submitted.append)
    driver.workspace.refresh()
    driver.settle()
    assert submitted == []


def test_a_click_on_a_finding_or_a_case_goes_to_its_prices_or_stories(launch, blank):
    days = add_prices(blank, "AAA", split_at=100)
    add_news(blank, ["2023-05-01 15:00"] * 4, ["W", "X", "Y", "Z"])
    driver = launch(blank)
    driver.click(card(driver.visit("health"), "split"))
    chart = driver.window.pane.chart
    assert (chart.chart.ticker, chart.plot.selected) == ("AAA", days[100])
    driver.click_row(card(driver.visit("health"), "without prices").cases, 2)
    assert driver.window.pane.stories.shown.tickers == ("Y",)


def test_a_repeated_story_leads_to_its_repeats_alone(launch, blank):
    add_prices(blank, "AAA")
    for hour, headline in ((14, "Plant opens"), (15, "Plant opens"), (16, "Chief resigns")):
        add_news(blank, [f"2023-05-01 {hour}:00"], "AAA", headline)
    driver = launch(blank)
    driver.click(card(driver.visit("health"), "Repeated").show_data)
    assert driver.window.pane.stories.count.text() == "2 of 3 stories"


def test_the_remedies_set_an_exchange_and_tag_stories_and_the_findings_go(launch, blank):
    add_prices(blank, "7203", calendar="XTKS")
    add_news(blank, ["2023-05-01 01:00"], "", "Zenith Works opens plant")
    companies.save(blank, pd.DataFrame({"ticker": ["7203"], "name": ["Zenith Works"]}))
    driver = launch(blank)
    pane = driver.visit("health")
    assert pane.summary.text().startswith("1 problem")
    driver.click(card(pane, "calendar").fix)
    assert listings.exchanges(blank)["7203"] == "XTKS"
    driver.click(card(pane, "without a ticker").fix)
    assert rows.names(blank, "news") == ["7203"]
    assert pane.cards == []


def test_an_import_in_a_doubtful_zone_is_undone_from_its_finding(launch, blank, monkeypatch):
    add_prices(blank, "AAA")
    add_news(blank, pd.date_range("2023-01-03 07:00", periods=200), "AAA")
    driver = launch(blank)
    monkeypatch.setattr(dialogs, "confirm", lambda *_: True)
    driver.click(card(driver.visit("health"), "time zone").fix)
    assert rows.counts(blank)["news"] == 0
