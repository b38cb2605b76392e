"""The next move of VIX, forecast at the last close that has both a story and VIX."""

import numpy as np
import pandas as pd

from newsvol.errors import NewsVolError
from newsvol.jobs.progress import Progress
from newsvol.market.sessions import session_clock
from newsvol.studies.dataset import Dataset
from newsvol.studies.outlook import Prospect, day_in_words, drivers_table, story_rows
from newsvol.studies.result import Column, Figure, Table
from newsvol.studies.topic_modelling.reading import VIX
from newsvol.studies.topic_modelling.words import names_among
from newsvol.studies.vix.method import FLOW_NAME, run
from newsvol.studies.vix.review import Review
from newsvol.studies.vix.settings import MODELS, TWINS, VixSettings, target_of

INTERVAL = 0.9
_COLUMNS = {
    "ticker": Column("Series"),
    "date": Column("Made on"),
    "due": Column("For the close of"),
    "last": Column("Last", ".2f"),
    "level": Column("Forecast", ".2f"),
    "level_lower": Column("From", ".2f"),
    "level_upper": Column("To", ".2f"),
    "twin_level": Column("Without news", ".2f"),
    "forecast": Column("Log change", "+.4f"),
    "rise": Column("Chance of a rise", ".1%"),
    "stories": Column("Stories", ",d"),
}


def outlook(data: Dataset, settings: VixSettings, progress: Progress) -> Prospect:
    result, horizon, clock = run(data, settings, progress), min(settings.horizons), session_clock()
    review, change = Review(result), target_of("change", horizon)
    changes, rises = review.series(change), review.series(target_of("rise", horizon))
    # Naive Bayes forecasts the direction alone, which leaves the level to the random walk.
    model, caller = (next(m for m in (*TWINS, *reversed(MODELS)) if m in own) for own in (changes, rises))
    date, last = review.vix.index[-1], review.vix.iloc[-1]
    if date not in changes.index:
        raise NewsVolError("The latest fit had too few outcomes of VIX to learn from. Import more of it.")
    due = clock.dates[clock.number_of([date])[0] + horizon]
    forecast, twin = changes.loc[date, [model, TWINS.get(model, model)]]
    errors = (changes["actual"] - changes[model]).quantile([(1 - INTERVAL) / 2, (1 + INTERVAL) / 2])
    level, lower, upper, without = last * np.exp([forecast, *(forecast + errors), twin])

    names = {0: FLOW_NAME} | names_among(result.tables["words"].frame, data.topic_names)
    effects, stories = review.explain(change, model, date), review.stories_on(date)
    parts = {
        "driver": ["Prices and the calendar", *effects["topic"].map(names)],
        "effect": [twin, *effects["effect"]],
    }
    drivers = pd.DataFrame(parts).assign(date=date, ticker=VIX)
    topics = [f"Topic: {names[topic]}" if topic else "" for topic in stories["topic"]]
    rise = rises.at[date, caller]
    line = (VIX, date, due, last, level, lower, upper, without, forecast, rise, len(stories))
    unmoved = "No topic has a weight in the latest fit, so news did not move this forecast."
    note = f"{MODELS[model]}. From and To span the middle {INTERVAL:.0%} of its past errors."
    return Prospect(
        f"For the close of {day_in_words(due)}, made at the close of {day_in_words(date)}.",
        Figure("VIX", f"{level:.2f}", f"from {last:.2f}; {without:.2f} without news"),
        Table("VIX forecast", pd.DataFrame([line], columns=list(_COLUMNS)), _COLUMNS, note),
        drivers_table(drivers, Column("Effect", "+.5f"), "Each one's part in the log change."),
        story_rows(stories, date, VIX, topics),
        {"": result},
        [unmoved] * effects.empty,
    )
