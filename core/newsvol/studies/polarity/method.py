"""The polarity study, step by step."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from newsvol.errors import NewsVolError
from newsvol.funnel import Step
from newsvol.jobs.progress import Progress
from newsvol.market.splits import Split
from newsvol.studies.dataset import Dataset
from newsvol.studies.polarity import accuracy, fitting, strategy
from newsvol.studies.polarity.lexicon import lexicon_frames
from newsvol.studies.polarity.sample import Sample, select
from newsvol.studies.polarity.settings import TWIN, PolaritySettings
from newsvol.studies.polarity.tables import as_tables
from newsvol.studies.polarity.texts import Texts, read_texts
from newsvol.studies.polarity.verdict import judge
from newsvol.studies.result import FORECAST_KEYS, Result
from newsvol.studies.word_lists import choose_word_list, word_list_note

NO_TRADES = "No score met the trading rule, so the strategy stayed in cash. Try another rule under Strategy."


def run(data: Dataset, settings: PolaritySettings, progress: Progress) -> Result:
    word_list = choose_word_list(data, settings.word_list)
    sample = select(data, settings, progress)
    texts = read_texts(sample, data.rows("companies"), word_list, settings, progress)
    mentions = _described(sample, texts, settings)

    splits = _schedule(mentions, settings)
    everything = Split(slice(0, len(mentions)), slice(len(mentions), len(mentions)))
    progress.begin("Learning the words", len(splits) + 1, "refits")
    tasks = fitting.refits(mentions, [*splits, everything], texts, settings)
    *fits, whole = progress.map_cached(fitting.fit, tasks, fitting.BYTES_PER_TERM * len(texts.terms.ids))

    progress.begin("Testing the scores")
    mentions = mentions.join(pd.concat([fitted.scores for fitted in fits]))
    scored = mentions.iloc[splits[0].test.start :]
    frames = _forecast_frames(scored, sample, settings) | _accuracy_frames(scored, sample, settings, progress)

    progress.begin("Listing the words")
    dates = [mentions["date"].iloc[split.test.start] for split in splits]
    frames |= lexicon_frames(fits, dates, whole, texts)
    frames["fits"] = _fits_frame(mentions, [*splits, everything], [*fits, whole], sample, word_list.name)
    frames["scores"] = _scores_frame(mentions, sample, texts, settings)
    frames |= strategy.market_frames(scored, sample.returns)

    sample.funnel.keep(
        "Scored", scored["story"].nunique(), "they came before the first refit, and only trained"
    )
    labelled = scored.loc[scored["scar"].notna(), "story"].nunique()
    sample.funnel.keep(
        "Labelled", labelled, "a price or factor of their event window is missing, or not yet known"
    )
    notes = [*sample.notes, word_list_note(word_list), *_word_notes(frames["names"], texts.never_met)]
    return _traded(frames, sample.funnel.steps, notes, settings, progress)


def retrade(earlier: Result, settings: PolaritySettings, progress: Progress) -> Result:
    """What `run` would give under settings that differ from the earlier run's only in how scores are traded."""
    notes = [note for note in earlier.notes if note != NO_TRADES]
    return _traded(earlier.frames(), earlier.funnel, notes, settings, progress)


def origins(rows: pd.DataFrame, data: Dataset, settings: PolaritySettings) -> np.ndarray:
    """The close of day 0, or the end of that day if a story has it for its only date."""
    made = data.edges(rows, "close")
    dated = rows["date"].isin(data.rows("news")["date"].dropna()).to_numpy()
    if dated.any():
        clock = data.clock(rows["ticker"].iloc[0])
        made[dated] = clock.end_of_day(rows["date"][dated]) + np.timedelta64(1, "s")
    return made


def _traded(
    frames: dict[str, pd.DataFrame],
    funnel: list[Step],
    notes: list[str],
    settings: PolaritySettings,
    progress: Progress,
) -> Result:
    progress.begin("Trading the scores")
    frames = frames | strategy.backtest(frames, settings)
    verdict, helped, figures = judge(frames, settings)
    idle = [NO_TRADES] if frames["performance"]["trades"].iloc[0] == 0 else []
    return Result(verdict, helped, figures, as_tables(frames, settings), funnel, [*notes, *idle])


def _described(sample: Sample, texts: Texts, settings: PolaritySettings) -> pd.DataFrame:
    """The mentions, with their dates, their moves in deviations, and what their stories say."""
    mentions, abnormal, clock = sample.mentions, sample.abnormal, sample.returns.clock
    session, story, event = (mentions[name].to_numpy() for name in ("session", "story", "event"))
    tradable = clock.session_of(mentions["known"].to_numpy())
    moves = abnormal.values / abnormal.deviation[:, None]
    zero = abnormal.days.index(0)
    return mentions.assign(
        date=clock.dates[session],
        ticker=pd.Categorical.from_codes(mentions["stock"], sample.returns.tickers),
        tradable=clock.dates[tradable],
        label_ends=np.maximum(session + settings.last_day, tradable + 1),
        deviation=abnormal.deviation[event],
        day_0=moves[event, zero],
        day_1=moves[event, zero + 1],
        traded=moves[event, zero + 1 + tradable - session],
        tags=(sample.news["tickers"].str.count(" ") + 1).to_numpy(int)[story],
        place=texts.places,
        tone=texts.tone[story],
    )


def _schedule(mentions: pd.DataFrame, settings: PolaritySettings) -> list[Split]:
    if splits := fitting.schedule(mentions, settings):
        return splits
    period = "month" if settings.refit == "auto" else settings.refit
    raise NewsVolError(
        f"No story can be scored{f' from {settings.start}' if settings.start else ''}. A scorer first learns from "
        f"{settings.min_train:,} labelled stories and then scores those of a later {period}, and there are "
        f"{mentions['scar'].count():,} from {mentions['date'].min():%Y-%m-%d} to {mentions['date'].max():%Y-%m-%d}. "
        "Import more news, shorten the warm-up, refit more often or widen the dates."
    )


def _forecast_frames(
    scored: pd.DataFrame, sample: Sample, settings: PolaritySettings
) -> dict[str, pd.DataFrame]:
    events = accuracy.by_event(scored, settings.scorers).rename(columns={"scar": "actual"})
    rows = events.melt(["date", "ticker", "actual"], settings.scorers, "model", "forecast").assign(
        target="scar"
    )
    known = rows["actual"].notna()
    if not known.any():
        raise NewsVolError(
            "No score has an outcome yet: the prices or factors end before the stories that are scored."
        )
    awaited = sample.returns.clock.number_of(rows["date"]) + settings.last_day > sample.returns.last
    return {
        "forecasts": rows.loc[known, [*FORECAST_KEYS, "forecast", "actual"]].reset_index(drop=True),
        "pending": rows.loc[~known & awaited, [*FORECAST_KEYS, "forecast"]].reset_index(drop=True),
    }


def _accuracy_frames(
    scored: pd.DataFrame, sample: Sample, settings: PolaritySettings, progress: Progress
) -> dict[str, pd.DataFrame]:
    frames = {"paths": accuracy.event_paths(scored, settings.scorers, sample.abnormal)}
    for name, measure in (
        ("tests", accuracy.prediction_tests),
        ("correlations", accuracy.correlations),
        ("correlations_by_year", accuracy.correlations_by_year),
        ("quantiles", accuracy.returns_by_quantile),
    ):
        progress.check()
        frames[name] = measure(scored, settings.scorers)
    return frames


def _fits_frame(
    mentions: pd.DataFrame, splits: list[Split], fits: list[fitting.Fitted], sample: Sample, word_list: str
) -> pd.DataFrame:
    rows = []
    for split, fitted in zip(splits, fits, strict=True):
        train = mentions.iloc[split.train].dropna(subset="scar")
        learned_to = sample.returns.clock.dates[train["label_ends"].max()]
        first = mentions["date"].iloc[split.test].min()
        for model, lexicon in fitted.lexicons.items():
            size = np.count_nonzero(lexicon.scorer.weights)
            rows.append((first, model, learned_to, size, lexicon.scorer.constant, word_list))
    frame = pd.DataFrame(rows, columns=["date", "model", "learned_to", "terms", "constant", "word_list"])
    return frame.astype(dict.fromkeys(("date", "learned_to"), "datetime64[s]"))


def _scores_frame(
    mentions: pd.DataFrame, sample: Sample, texts: Texts, settings: PolaritySettings
) -> pd.DataFrame:
    """Every mention, those that only trained included, with its story's id and its terms between spaces."""
    words, story = texts.words, mentions["story"].to_numpy()
    spelled = pa.array(words.vocabulary, pa.large_string()).take(words.ids)
    joined = pc.binary_join(
        pa.LargeListArray.from_arrays(words.offsets, spelled), pa.scalar(" ", spelled.type)
    )
    shown = ["date", "ticker", "known", "timing", "tradable", "relevance", *settings.scorers, TWIN]
    return mentions[["story", *shown, *accuracy.MOVES, "deviation", "event"]].assign(
        story=sample.news.index[story],
        known=mentions["known"].dt.tz_localize("UTC"),
        terms=pd.array(joined.take(story), "str"),
    )


def _word_notes(names: pd.DataFrame, never_met: list[str]) -> Iterator[str]:
    if len(names):
        yield f"Words that go with one ticker alone, as names do, are masked: {len(names):,} in all."
    if never_met:
        yield f"Excluded, but not a word or pair that any scorer counts: {', '.join(never_met)}."
