"""The VIX study, step by step."""

import numpy as np
import pandas as pd

from newsvol.errors import NewsVolError, SettingError
from newsvol.features.vix import VixHistory
from newsvol.funnel import Funnel
from newsvol.jobs.progress import Progress
from newsvol.market.sessions import ONE_DAY, session_clock
from newsvol.market.splits import Split, walk_forward
from newsvol.studies.dataset import Dataset
from newsvol.studies.result import FORECAST_KEYS, Result
from newsvol.studies.shortfall import poor_overlap
from newsvol.studies.topic_modelling.reading import VIX, Reading, read_stories, vix_history
from newsvol.studies.topic_modelling.stories import story_rows
from newsvol.studies.topic_modelling.words import labels
from newsvol.studies.vix import lineage, scores, trading
from newsvol.studies.vix.refit import Refit, Window, outcome, refit_all
from newsvol.studies.vix.settings import VixSettings, parts_of
from newsvol.studies.vix.tables import as_tables
from newsvol.studies.vix.verdict import judge
from newsvol.studies.word_lists import choose_word_list, word_list_note
from newsvol.text.sentiment import score_stories

FLOW_NAME = "Number and spread of stories"


def run(data: Dataset, settings: VixSettings, progress: Progress) -> Result:
    vix = _require_vix(data, settings)
    traded = trading.returns_of(data, settings.trade) if settings.trade else None
    word_list = choose_word_list(data, settings.word_list)
    reading = read_stories(data, settings, session_clock(), None, settings.end, progress)

    priced = np.flatnonzero(np.isfinite(vix.log_vix[reading.sessions]))
    reading.funnel.keep("On a session with VIX", len(priced), "their session has no close of VIX")
    origins, row = np.unique(reading.sessions[priced], return_inverse=True)
    splits = _schedule(origins, vix, data, settings)
    sentiment = progress.cached(score_stories, reading.stories, word_list)["sentiment"].to_numpy()

    def window(split: Split) -> Window:
        first, end = split.train.start, split.test.stop
        own = slice(*np.searchsorted(row, [first, end]))
        terms, signs = reading.terms.take(priced[own]), sentiment[priced[own]]
        day = vix.dates[origins[split.test.start]].astype("datetime64[D]")
        return Window(origins[first:end], split.test.start - first, day, terms, signs, row[own] - first)

    refits = refit_all(map(window, splits), len(splits), vix, settings, progress)

    progress.begin("Testing the forecasts")
    frames = _forecast_frames(refits, vix)
    frames |= _topic_frames(refits, reading, priced[row >= splits[0].test.start])
    frames |= scores.score(frames)
    tested = origins[splits[0].test.start :]
    frames["sessions"] = pd.DataFrame(
        {"date": vix.dates[tested], "vix": np.exp(vix.log_vix[tested]).round(6)}
    )
    if traded is not None:
        frames |= trading.trade(frames["forecasts"], traded, settings)
    verdict, helped, figures = judge(frames)

    reading.funnel.keep("After the warm-up", len(frames["stories"]), "before the first forecast")
    reading.funnel.keep("Used", (frames["stories"]["topic"] > 0).sum(), "no word in their fit's vocabulary")
    sessions = _sessions_funnel(origins, tested, vix, frames["forecasts"])
    notes = [word_list_note(word_list), *_notes(reading, vix, tested, settings)]
    return Result(
        verdict, helped, figures, as_tables(frames), [*reading.funnel.steps, *sessions.steps], notes
    )


def origins(rows: pd.DataFrame, data: Dataset, settings: VixSettings) -> np.ndarray:
    return session_clock().known_at_close(rows["date"])


def _require_vix(data: Dataset, settings: VixSettings) -> VixHistory:
    vix = vix_history(data, settings.market)
    if vix is None:
        held = ", ".join(data.names("series")) or "none"
        raise NewsVolError(
            f"The project has no series named VIX (its series are: {held}). Import it under that name."
        )
    return vix


def _schedule(origins: np.ndarray, vix: VixHistory, data: Dataset, settings: VixSettings) -> list[Split]:
    """The refits, which all horizons share. Each horizon purges its own training rows."""
    if len(origins) <= settings.min_window:
        spans = poor_overlap(data.rows("news"), pd.Series(vix.dates[np.isfinite(vix.log_vix)]), VIX)
        counted = {0: "No session has", 1: "Only 1 session has"}.get(len(origins))
        raise SettingError(
            "min_window",
            f"{spans}{counted or f'Only {len(origins):,} sessions have'} both a story and a close of VIX, and the "
            f"warm-up takes {settings.min_window:,}. Import a longer history or shorten the warm-up.",
        )
    days = vix.dates[origins]
    first = np.searchsorted(days, np.datetime64(settings.start)) if settings.start else 0
    if settings.tuned_until:
        first = max(first, np.searchsorted(days, np.datetime64(settings.tuned_until) + ONE_DAY))
    if first >= len(origins):
        last = days[-1].astype("datetime64[D]")
        raise NewsVolError(f"No session is left to forecast: the last with a story and VIX is {last}.")
    return walk_forward(
        origins,
        origins + 1,
        min_train=settings.min_window,
        max_train=settings.window,
        refit_every=settings.refit_every,
        first=int(first),
    )


def _forecast_frames(refits: list[Refit], vix: VixHistory) -> dict[str, pd.DataFrame]:
    rows = pd.concat([each.forecasts for each in refits], ignore_index=True).assign(ticker=VIX)
    sessions, actual = np.searchsorted(vix.dates, rows["date"].to_numpy()), np.empty(len(rows))
    for target, own in rows.groupby("target").indices.items():
        actual[own] = outcome(vix, sessions[own], *parts_of(target))
    rows, known = rows[[*FORECAST_KEYS, "forecast"]].assign(actual=actual), np.isfinite(actual)
    if not known.any():
        raise NewsVolError(
            "No forecast has an outcome yet. Import more of VIX, or shorten the warm-up or the horizon."
        )
    if not actual[known].any():
        raise NewsVolError("VIX does not change in the period to be forecast. Check the series named VIX.")
    fits = [fit for each in refits for fit in each.fits]
    return {
        "forecasts": rows[known].reset_index(drop=True),
        "pending": rows[~known].drop(columns="actual").reset_index(drop=True),
        "fits": pd.DataFrame(fits, columns=["date", "target", "model", "choice", "statistic", "weight"]),
    }


def _topic_frames(refits: list[Refit], reading: Reading, stories: np.ndarray) -> dict[str, pd.DataFrame]:
    """The refits' words, stories and effects, under the topics' lasting numbers."""
    numbers = lineage.follow([each.words for each in refits])
    words = lineage.lasting_words([each.words for each in refits], numbers)
    leading, effects = [], []
    for each, own in zip(refits, numbers, strict=True):
        leading.append(
            each.leading.assign(**{key: own[each.leading[key]] for key in ("topic", "second_topic")})
        )
        effects += [part.assign(topic=own[part["topic"]]) for part in each.effects]
    names = labels(words)
    topics = pd.DataFrame(
        {
            "topic": [0, *names],
            "name": [FLOW_NAME, *names.values()],
            "fits": np.bincount(np.concatenate(numbers)),
        }
    )
    kinds = {"date": "datetime64[s]", "target": str, "model": str, "topic": int, "effect": float}
    effects = effects or [pd.DataFrame(columns=list(kinds))]
    leading_rows = pd.concat(leading, ignore_index=True)
    return {
        "topics": topics,
        "words": words,
        "contributions": pd.concat(effects, ignore_index=True)[list(kinds)].astype(kinds),
        "stories": story_rows(reading.stories.iloc[stories], reading.clock.dates, leading_rows),
    }


def _sessions_funnel(
    origins: np.ndarray, tested: np.ndarray, vix: VixHistory, forecasts: pd.DataFrame
) -> Funnel:
    span = vix.log_vix[origins[0] : origins[-1] + 1]
    funnel = Funnel("sessions", len(span), "From the first story to the last")
    funnel.keep("With VIX", np.isfinite(span).sum(), "no close of VIX")
    funnel.keep("With a story", len(origins), "no story")
    funnel.keep("Forecast", len(tested), "in the warm-up, or before the first date or the end of tuning")
    funnel.keep("Scored", forecasts["date"].nunique(), "no close of VIX at any horizon yet")
    return funnel


def _notes(reading: Reading, vix: VixHistory, tested: np.ndarray, settings: VixSettings) -> list[str]:
    notes = []
    if dated := int(reading.stories["time"].isna().sum()):
        notes.append(f"{dated:,} stories have only a date, so each counts from the session after that date.")
    if np.isnan(vix.market[tested]).all():
        notes.append(
            "The prices-only models read VIX and the calendar alone. Import factors, or name an index as the "
            "market, to give them its returns too."
        )
    if settings.tuned_until:
        notes.append(
            f"The topic settings were tuned on data until {settings.tuned_until}; forecasts begin later."
        )
    return notes
