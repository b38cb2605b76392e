"""The simulated market as frames, and as a project."""

import os

import numpy as np
import pandas as pd

from newsvol.demo.effects import plant
from newsvol.demo.events import draw_events
from newsvol.demo.prices import INDEX, simulate_prices
from newsvol.demo.stories import RESOURCES, list_surprises, search_interest, write_stories
from newsvol.errors import NewsVolError
from newsvol.jobs.progress import Progress
from newsvol.market.sessions import session_clock
from newsvol.store import imports
from newsvol.store.kinds import KINDS
from newsvol.store.project import Project

EXCHANGE = "XNYS"
LAST_YEAR = 2024
MOST_YEARS = 30

# What the demo's imports give as their file.
ORIGIN = "Simulated market"


def simulate(
    seed: int = 0, effect: bool = True, *, stocks: int = 30, years: int = 6
) -> dict[str, pd.DataFrame]:
    """The rows of a simulated market, by kind. docs/demo.md says what is planted in it.

    A seed gives the same news, surprises and searches with and without `effect`. Without it, prices are drawn
    from random numbers of their own and owe nothing to them.
    """
    companies = invented_companies()
    if seed < 0:
        raise NewsVolError(f"The seed must be 0 or more, not {seed}.")
    if not (1 <= stocks <= len(companies) and 1 <= years <= MOST_YEARS):
        raise NewsVolError(
            f"The simulated market has 1 to {len(companies)} stocks and 1 to {MOST_YEARS} years."
        )
    return simulate_companies(companies.head(stocks), seed, effect, years)


def invented_companies() -> pd.DataFrame:
    """The demo's `ticker`, `name`, `alias` and `sector`."""
    with (RESOURCES / "companies.csv").open("rb") as file:
        return pd.read_csv(file)


def simulate_companies(
    companies: pd.DataFrame, seed: int, effect: bool, years: int
) -> dict[str, pd.DataFrame]:
    """As `simulate`, for any companies in the demo's sectors. Memory peaks near 1 MB a stock and year."""
    stocks = len(companies)
    first, last = np.datetime64(f"{LAST_YEAR - years + 1}-01-01"), np.datetime64(f"{LAST_YEAR}-12-31")
    clock = session_clock(EXCHANGE).between(first, last)
    news_rng, price_rng = np.random.default_rng(seed).spawn(2)

    events = draw_events(news_rng, clock, stocks)
    effects = plant(events if effect else events.head(0), clock, stocks)
    index = pd.DataFrame({"ticker": [INDEX], "name": "Simulated Market Index"})
    frames = simulate_prices(price_rng, clock, companies["ticker"].tolist(), effects) | {
        "news": write_stories(news_rng, events, companies),
        "surprises": list_surprises(events, companies, clock),
        "trends": search_interest(news_rng, events, companies, clock),
        "companies": pd.concat([companies.assign(aliases=companies["alias"]), index]),
    }
    return {kind: KINDS[kind].conform(rows) for kind, rows in frames.items()}


def is_simulated(project: Project) -> bool:
    return any(record.files == [ORIGIN] for record in imports.history(project))


def write_demo(
    path: str | os.PathLike[str],
    seed: int = 0,
    effect: bool = True,
    progress: Progress | None = None,
    *,
    stocks: int = 30,
    years: int = 6,
) -> Project:
    """Create a project that holds the simulated market. Cancel or failure leaves no file behind."""
    progress = progress or Progress()
    planted = (
        "effects of news on prices are planted in it" if effect else "its news has no effect on its prices"
    )
    note = f"Simulated with seed {seed}. Every company, story and price is invented, and {planted}."
    project = Project.create(path)
    try:
        progress.begin("Simulating a market")
        for kind, rows in simulate(seed, effect, stocks=stocks, years=years).items():
            imports.add(
                project,
                kind,
                rows,
                files=[ORIGIN],
                notes=[note],
                exchange=EXCHANGE,
                progress=progress,
            )
    except BaseException:
        project.path.unlink()
        raise
    return project
