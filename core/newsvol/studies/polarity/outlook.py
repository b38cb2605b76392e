"""Today's long and short candidates: what the backtest's rule would trade at the latest close."""

import numpy as np
import pandas as pd

from newsvol.errors import NewsVolError
from newsvol.features.stories import stories_by_ticker
from newsvol.jobs.progress import Progress
from newsvol.market.sessions import instants, session_clock
from newsvol.studies.dataset import Dataset
from newsvol.studies.outlook import (
    Prospect,
    day_in_words,
    drivers_table,
    left_out,
    reach_of_prices,
    story_rows,
)
from newsvol.studies.polarity import strategy
from newsvol.studies.polarity.method import run
from newsvol.studies.polarity.review import weigh
from newsvol.studies.polarity.settings import MODELS, TWIN, PolaritySettings
from newsvol.studies.result import Column, Figure, Table

SIDES = {1: "long", -1: "short"}
_COLUMNS = {
    "date": Column("At the close of"),
    "side": Column("Side"),
    "score": Column("Score", "+.3f"),
    "stories": Column("Stories", ",d"),
    "headline": Column("Strongest story"),
}


def outlook(data: Dataset, settings: PolaritySettings, progress: Progress) -> Prospect:
    result, model = run(data, settings, progress), settings.scorers[0]
    frames = result.frames()
    clock, scored = session_clock(frames["factors"]["exchange"].iloc[0]), frames["scores"].dropna(subset=TWIN)
    entries = clock.number_of(strategy.entry_dates(scored, frames["factors"], settings))
    scored = scored.assign(entry=entries, ticker=scored["ticker"].astype(str), score=scored[model])

    news, reach = data.rows("news"), reach_of_prices(data, set(scored["ticker"]), clock)
    latest = clock.known_at(news).max(keepdims=True)
    today = max(reach.closed + bool(reach.opened), int(clock.session_of(latest)[0]))
    signals = scored.groupby(["entry", "ticker"], as_index=False)["score"].agg(score="mean", stories="size")
    sides = strategy.sides(signals["score"].to_numpy(), signals["entry"].to_numpy(), settings)
    signals = signals.assign(side=sides)[signals["entry"] == today]
    unscored = stories_by_ticker(news[clock.known_at(news) > instants(scored["known"]).max()])
    if signals.empty and set(unscored) & set(scored["ticker"]) - set(reach.stale):
        raise NewsVolError(
            "The latest stories have no score, because the prices or the factors end too long before them. "
            "Import newer ones."
        )
    called = signals[signals["side"] != 0]
    stale = called["ticker"].isin(reach.stale)

    date, chosen = clock.dates[today], called[~stale].sort_values("score", ascending=False, ignore_index=True)
    mentions = scored[(scored["entry"] == today) & scored["ticker"].isin(chosen["ticker"])]
    mentions = mentions.sort_values("score", key=np.abs, ascending=False, kind="stable")
    remarks = [f"Score {score:+z.3f}" for score in mentions["score"]]
    stories = story_rows(news.loc[mentions["story"]], date, mentions["ticker"].to_numpy(), remarks)
    headline = chosen["ticker"].map(stories.groupby("ticker")["headline"].first()).astype("str")
    rows = chosen.assign(date=date, side=chosen["side"].map(SIDES).astype("str"), headline=headline)
    drivers = _word_effects(mentions, frames, model).assign(date=date)

    origin = f"For the close of {day_in_words(date)}, from the stories that came in time for it."
    if today > reach.closed and not settings.delay:
        heard = pd.Timestamp(latest[0], tz="UTC").tz_convert(clock.zone)
        origin = (
            f"For the close of {day_in_words(date)}, from the stories until {heard:%H:%M %Z} on "
            f"{day_in_words(heard)}. Later ones may change the list."
        )
    longs = int((chosen["side"] > 0).sum())
    note = (
        f"{MODELS[model]} scores, {_rule(settings)}, held {settings.hold} session{'s' * (settings.hold > 1)}."
    )
    words = {side: side.capitalize() for side in SIDES.values()}
    return Prospect(
        origin,
        Figure(
            "Candidates", f"{longs} long, {len(chosen) - longs} short", f"of {len(signals):,} in the news"
        ),
        Table("Long and short candidates", rows[["ticker", *_COLUMNS]], _COLUMNS, note, words),
        drivers_table(drivers, Column("Effect", "+.3f"), "Each word's part in the score."),
        stories,
        {"": result},
        left_out(list(called.loc[stale, "ticker"]), "for want of the latest price"),
    )


def _word_effects(mentions: pd.DataFrame, frames: dict[str, pd.DataFrame], model: str) -> pd.DataFrame:
    """Each term's part in a ticker's mean score, under the refit that made it."""
    lexicon, signs = frames["in_use"], frames["in_use"].set_index("term")["weight"]
    constant = frames["fits"].dropna(subset="date").query("model == @model")["constant"].iloc[-1]
    shares = mentions["relevance"] / mentions.groupby("ticker")["relevance"].transform("size")
    effects = []
    for ticker, terms, share in zip(mentions["ticker"], mentions["terms"].str.split(), shares, strict=True):
        _, known = weigh(terms, lexicon, model, constant)
        parts = known["count"] * signs[known.index] if model == "wordlist" else known["effect"]
        effects += [(ticker, word, share * part) for word, part in zip(known["word"], parts, strict=True)]
    rows = pd.DataFrame(effects, columns=["ticker", "driver", "effect"]).astype({"effect": float})
    return rows.groupby(["ticker", "driver"], as_index=False).sum()


def _rule(settings: PolaritySettings) -> str:
    if settings.rule == "quantile":
        return f"in the highest or lowest {settings.tail:g}% of the past year's"
    return f"beyond ±{settings.threshold:g}"
