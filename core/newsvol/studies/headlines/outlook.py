"""The screen of the next period and, while one is running, the screen that was made for that."""

import numpy as np
import pandas as pd

from newsvol.errors import NewsVolError
from newsvol.jobs.progress import Progress
from newsvol.market.sessions import SessionClock
from newsvol.studies.dataset import Dataset
from newsvol.studies.headlines import explain
from newsvol.studies.headlines.forecasts import Corpus
from newsvol.studies.headlines.method import run
from newsvol.studies.headlines.review import Review
from newsvol.studies.headlines.scores import period_name
from newsvol.studies.headlines.settings import MODELS, TARGETS, TWIN, WITH_NEWS, HeadlinesSettings
from newsvol.studies.outlook import (
    KEYS,
    Prospect,
    day_in_words,
    drivers_table,
    left_out,
    reach_of_prices,
    story_rows,
)
from newsvol.studies.result import Column, Figure, Table

# A stock has one of the two volatility targets, so they share a column.
CHANCES = {"trend": "beat", "growth_volatility": "calm", "fall_volatility": "calm"}
MOST_STORIES = 200
_COLUMNS = {
    "period": Column("Period"),
    "date": Column("Begins"),
    "beat": Column("Beats the market", ".1%"),
    "twin_beat": Column("On prices alone", ".1%"),
    "calm": Column("Among the calmest", ".1%"),
    "twin_calm": Column("Calm, on prices", ".1%"),
    "stories": Column("Stories", ",d"),
}


def outlook(data: Dataset, settings: HeadlinesSettings, progress: Progress) -> Prospect:
    result = run(data, settings, progress)
    frames, review = result.frames(), Review(result, settings)
    model = WITH_NEWS if WITH_NEWS in settings.all_models else settings.all_models[-1]
    made, documents = pd.concat([frames["pending"], frames["provisional"]]), frames["documents"]
    clock = data.clock(documents["ticker"].iloc[0])
    reach = reach_of_prices(data, set(documents["ticker"]), clock)
    stale = sorted(set(made["ticker"]) & set(reach.stale))
    made = made[~made["ticker"].isin(stale)]
    own = made[made["model"] == model]
    if own.empty:
        raise NewsVolError(f"The screen needs headlines on the stocks from the latest {settings.period}.")

    provisional = set(frames["provisional"]["date"])
    dates = sorted(own["date"].unique(), reverse=True)
    names = {date: period_name(date, settings) + ", provisional" * (date in provisional) for date in dates}
    # A stock is put first only on a chance that the model has shown some skill in, if there is one.
    unproven = [t for t in own["target"].unique() if t not in review.targets or review.caution(t, model)]
    doubted = {CHANCES[target] for target in unproven}
    ranked = min(sorted(set(own["target"].map(CHANCES))), key=doubted.__contains__)
    rows = _screen(made, model).merge(documents[[*KEYS, "stories"]])
    rows = rows.assign(period=rows["date"].map(names))
    rows = rows.sort_values(["date", ranked], ascending=False, kind="stable", ignore_index=True)
    headlines = frames["headlines"][::-1].merge(rows[KEYS]).groupby(KEYS).head(MOST_STORIES)
    news = headlines.assign(
        date=headlines["day"].where(headlines["time"].isna()), tickers=headlines["ticker"]
    )
    drivers = drivers_table(
        _parts(own, frames, settings, progress), Column("Effect", "+z.3f"), "Each one's part in the log odds."
    )

    note = (
        f"{MODELS[model]}, ranked by '{_COLUMNS[ranked].label}'. The calmest are a quarter of the stocks that "
        "rose, or of those that fell."
    )
    listed = " or ".join(TARGETS[target].lower() for target in unproven)
    caution = f"The model has not clearly beaten the base rate on {listed}, so those chances may be noise."
    first = rows.iloc[0]
    beside = "may be noise" if ranked in doubted else f"{_COLUMNS[ranked].label.lower()}: {first[ranked]:.1%}"
    return Prospect(
        " ".join(_origin(date, date in provisional, clock, reach.closed, settings) for date in dates),
        Figure(f"First for {names[first['date']]}", first["ticker"], beside),
        Table("Screen", rows[["ticker", *(name for name in _COLUMNS if name in rows)]], _COLUMNS, note),
        drivers,
        story_rows(news, headlines["date"], headlines["ticker"]),
        {"": result},
        [*[caution] * bool(unproven), *left_out(stale, "for want of the latest price")],
    )


def _screen(made: pd.DataFrame, model: str) -> pd.DataFrame:
    """A row for each period and stock, with the model's chances and its twin's."""
    chances = made.assign(chance=made["target"].map(CHANCES))
    own, twin = (
        chances[chances["model"] == each].pivot(index=KEYS, columns="chance", values="forecast")
        for each in (model, TWIN)
    )
    return own.join(twin.add_prefix("twin_")).rename_axis(columns=None).reset_index()


def _parts(
    chosen: pd.DataFrame, frames: dict[str, pd.DataFrame], settings: HeadlinesSettings, progress: Progress
) -> pd.DataFrame:
    """The exact part of each word and price measure in each forecast's log odds."""
    corpus, effects = Corpus.read(frames, settings, progress), []
    words = np.append(corpus.terms.readable, "")
    # A logit's parts need no sampling, so LIME is given the least work that it accepts.
    hasty = settings.model_copy(update={"lime_samples": 100, "lime_words": 1})
    for row, reading in explain.read_forecasts(chosen, corpus, frames["fits"], hasty, progress):
        if reading.parts is not None:
            effects += [
                (
                    row["date"],
                    row["ticker"],
                    "Trend" if row["target"] == "trend" else "Calm",
                    words[term] + part,
                    effect,
                )
                for term, part, effect in reading.parts.itertuples(index=False)
                if part != "Starting point"
            ]
    return pd.DataFrame(effects, columns=[*KEYS, "target", "driver", "effect"]).astype({"effect": float})


def _origin(
    date: pd.Timestamp, provisional: bool, clock: SessionClock, closed: int, settings: HeadlinesSettings
) -> str:
    name = period_name(date, settings)
    if provisional:
        return (
            f"For {name}, from prices to {day_in_words(clock.dates[closed])} and the headlines so far; it will "
            f"change until the {settings.period} ends."
        )
    return f"For {name}, made at the close of {day_in_words(clock.dates[clock.number_of([date])[0] - 1])}."
