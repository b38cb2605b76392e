"""Stories placed on an exchange's clock, with what the measures need to know of each."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from newsvol.jobs.progress import Progress
from newsvol.market.sessions import ONE_DAY, SessionClock
from newsvol.text.sentiment import score_stories
from newsvol.text.topics import assign_topics
from newsvol.text.wordlists import WordList


def place_on_clock(rows: pd.DataFrame, clock: SessionClock) -> pd.DataFrame:
    """`known` (a UTC instant with no zone), `session`, `overnight` and `inside` for stories or surprises.

    A clock holds what was known from the start of its first day until its last close.
    """
    known = clock.known_at(rows)
    session = clock.session_of(known)
    inside = session < len(clock)
    if len(clock):
        inside &= known >= clock.end_of_day(clock.dates[:1] - ONE_DAY)
    overnight = clock.first_open_after(known) == session
    return pd.DataFrame(
        {"known": known, "session": session, "overnight": overnight, "inside": inside}, index=rows.index
    )


def prepare_stories(
    news: pd.DataFrame,
    clock: SessionClock,
    word_list: WordList,
    topic_rules: dict[str, str],
    progress: Progress | None = None,
) -> pd.DataFrame:
    """The stories that the clock holds, in the order and with the index labels that they have in `news`.

    | column | meaning |
    |---|---|
    | tickers, source | as in `news`; "" for none |
    | importance | 1 to 4; 1 where the provider gives none |
    | topics | the provider's, or else by the rules; joined by "; " |
    | known, session | when it was known, and the first session that closes after that |
    | overnight | known before that session's open |
    | timed, minute | it has a time of day; the minutes traded in its session by then |
    | words, sentiment | its length; -1, 0 or 1 |
    """
    placed = place_on_clock(news, clock)
    inside = placed.pop("inside").to_numpy()
    news, placed = news[inside], placed[inside]
    scores = score_stories(news, word_list, progress)
    return placed.assign(
        tickers=news["tickers"].fillna(""),
        source=news["source"].fillna(""),
        importance=news["importance"].fillna(1).clip(1, 4).astype(np.int8),
        topics=assign_topics(news, topic_rules, progress),
        timed=news["time"].notna(),
        minute=clock.trading_minute(placed["known"].to_numpy(), placed["session"].to_numpy()),
        words=scores["words"],
        sentiment=scores["sentiment"],
    )


def stories_by_ticker(stories: pd.DataFrame) -> dict[str, np.ndarray]:
    """The positions of each ticker's stories, in order: `stories.iloc[positions]` gives them."""
    # In Arrow, because a million Python lists would hold the GIL and stall the window.
    tags = pc.ascii_split_whitespace(pa.array(stories["tickers"], pa.large_string()))
    positions, tickers = pc.list_parent_indices(tags).to_numpy(), pc.list_flatten(tags).to_pandas()
    rows = tickers.groupby(tickers.astype("category"), observed=True).indices
    return {ticker: positions[own] for ticker, own in rows.items() if ticker}
