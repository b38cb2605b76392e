"""Stories matched to stocks and sessions, and labelled by the abnormal returns around them."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from newsvol.errors import NewsVolError, SettingError
from newsvol.features.event_study import AbnormalReturns, abnormal_returns
from newsvol.features.stories import place_on_clock, stories_by_ticker
from newsvol.funnel import Funnel
from newsvol.jobs.progress import Progress
from newsvol.market.sessions import ONE_DAY, SessionClock
from newsvol.studies.dataset import Dataset
from newsvol.studies.polarity.returns import Returns, read_returns
from newsvol.studies.polarity.settings import PolaritySettings
from newsvol.studies.shortfall import shortfall

DAYS_AROUND = range(-5, 11)
AFTERMATH = 75 * ONE_DAY
TIMINGS = {"before_open": "Before the open", "in_session": "During the session", "date_only": "Date only"}


@dataclass(frozen=True, eq=False)
class Sample:
    """`mentions` has a row for each story and stock that it is tagged with, in the order of day 0.

    | column | meaning |
    |---|---|
    | story, stock | positions in `news` and in `returns.tickers` |
    | session, known, timing | day 0; when the story was known; one of `TIMINGS` |
    | event | its row of `abnormal`, which a stock's stories of one day share |
    | scar | the label; NaN if it is not known |
    """

    news: pd.DataFrame
    mentions: pd.DataFrame
    returns: Returns
    abnormal: AbnormalReturns
    funnel: Funnel
    notes: list[str]


def select(data: Dataset, settings: PolaritySettings, progress: Progress) -> Sample:
    progress.begin("Reading the news")
    news = data.rows("news")
    funnel = Funnel("stories", len(news))
    notes: list[str] = []
    listed, studied = _tickers(data, settings, notes)
    clock = _clock_around(news, data.clock(studied[0]), settings)

    tagged = stories_by_ticker(news)
    by_ticker = {ticker: tagged[ticker] for ticker in studied if ticker in tagged}
    if market_wide := len(studied) == 1 and not by_ticker:
        by_ticker = {studied[0]: np.arange(len(news))}
        notes.append(f"No story is tagged {studied[0]}, so it is studied with all the news.")
    if not by_ticker:
        raise NewsVolError(
            "No story is tagged with a ticker that has daily prices. Import company names and tag the news, "
            "or list one ticker under Tickers to study it with all the news."
        )
    mentions = _mentions(news, by_ticker, pd.Index(listed), clock)
    funnel.keep(
        "Matched to a stock", mentions["story"].nunique(), "they are tagged with none of the stocks studied"
    )
    ends = np.datetime64(settings.end) + ONE_DAY if settings.end else clock.dates[-1]
    mentions = mentions[mentions["inside"] & (mentions["session"] < np.searchsorted(clock.dates, ends))]
    funnel.keep(
        "In the period", mentions["story"].nunique(), "they fall after its end, or outside the calendar"
    )
    if mentions.empty:
        raise NewsVolError(f"No story on these stocks came by {settings.end or 'the end of the calendar'}.")

    first_story, last_story = mentions["session"].iloc[[0, -1]]
    market_wide |= studied == [settings.market]
    returns = read_returns(data, listed, clock, first_story, settings, progress, market_wide=market_wide)
    mentions, abnormal = _labelled(mentions, returns, settings, progress)
    if mentions["scar"].isna().all():
        raise NewsVolError(
            f"{shortfall(data, studied)}No story has an abnormal return. Each needs prices for half of "
            f"the {settings.estimation} sessions before it and for its event window: import more prices, or "
            "shorten the estimation window."
        )
    funnel.keep(
        "Enough history",
        mentions["story"].nunique(),
        f"half of the {settings.estimation} sessions before them lack a price or a factor, or the price never moved",
    )
    notes.append(f"Normal returns on {clock.exchange} come from {returns.model}.")
    if returns.last < min(returns.last_priced, last_story):
        notes.append(
            f"Those end on {pd.Timestamp(clock.dates[returns.last]):%Y-%m-%d}, before the prices, so later stories "
            "have no label. Import newer ones, or name an index under Market and leave out size and value."
        )
    if returns.still:
        notes.append(f"{returns.still}Abnormal returns there only mirror the market.")
    used, story = np.unique(mentions["story"], return_inverse=True)
    return Sample(news.iloc[used], mentions.assign(story=story), returns, abnormal, funnel, notes)


def day_zero(news: pd.DataFrame, clock: SessionClock) -> np.ndarray:
    """A timed story's session is the first to close after it; a dated one's is the first from its date."""
    dated = np.searchsorted(clock.dates, news["date"].to_numpy("datetime64[s]"))
    return np.where(news["time"].isna(), dated, clock.session_of(clock.known_at(news)))


def _tickers(data: Dataset, settings: PolaritySettings, notes: list[str]) -> tuple[list[str], list[str]]:
    """All that trade on the exchange studied, and those of them whose stories are wanted."""
    priced = sorted(data.names("prices"))
    for field, named in (("tickers", settings.tickers), ("market", filter(None, [settings.market]))):
        if unknown := sorted(set(named) - set(priced)):
            raise SettingError(field, f"The project has no daily prices for {', '.join(unknown)}.")
    asked = sorted(settings.tickers) or [ticker for ticker in priced if ticker != settings.market] or priced
    [(exchange, count)] = Counter(data.clock(ticker).exchange for ticker in asked).most_common(1)
    if count < len(asked):
        notes.append(
            f"A portfolio keeps one calendar, here {exchange}. Tickers of other exchanges ({len(asked) - count:,}) "
            "are left out; list them under Tickers for a run of their own."
        )
    listed, studied = (
        [ticker for ticker in tickers if data.clock(ticker).exchange == exchange]
        for tickers in (priced, asked)
    )
    return listed, studied


def _clock_around(news: pd.DataFrame, clock: SessionClock, settings: PolaritySettings) -> SessionClock:
    known = clock.known_at(news)
    around = clock.between(known.min() - (2 * settings.estimation + 30) * ONE_DAY, known.max() + AFTERMATH)
    if not len(around):
        raise NewsVolError(f"The news lies outside the calendar of {clock.exchange}. Check its dates.")
    return around


def _mentions(
    news: pd.DataFrame, by_ticker: dict[str, np.ndarray], tickers: pd.Index, clock: SessionClock
) -> pd.DataFrame:
    placed = place_on_clock(news, clock)
    timing = np.where(news["time"].isna(), 2, np.where(placed["overnight"], 0, 1))
    story = np.concatenate(list(by_ticker.values()))
    mentions = pd.DataFrame(
        {
            "story": story,
            "stock": np.repeat(
                tickers.get_indexer(list(by_ticker)), [len(rows) for rows in by_ticker.values()]
            ),
            "session": day_zero(news, clock)[story],
            "known": placed["known"].to_numpy()[story],
            "timing": pd.Categorical.from_codes(timing[story], list(TIMINGS)),
            "inside": placed["inside"].to_numpy()[story],
        }
    )
    return mentions.sort_values(["session", "story", "stock"])


def _labelled(
    mentions: pd.DataFrame, returns: Returns, settings: PolaritySettings, progress: Progress
) -> tuple[pd.DataFrame, AbnormalReturns]:
    width = len(returns.tickers)
    keys, event = np.unique(mentions["session"] * width + mentions["stock"], return_inverse=True)
    estimation = range(settings.first_day - settings.estimation, settings.first_day)
    abnormal = abnormal_returns(
        returns.excess,
        returns.factors.to_numpy(),
        keys % width,
        keys // width,
        estimation,
        DAYS_AROUND,
        progress,
    )
    scar = abnormal.standardised(settings.first_day, settings.last_day)
    mentions = mentions.drop(columns="inside").assign(event=event, scar=scar[event])
    return mentions[np.isfinite(abnormal.deviation)[event]].reset_index(drop=True), abnormal
