"""How the simulated world's events reach an analyst: as stories, surprises and search interest."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from newsvol.demo.events import MARKET, RELEASES, THEMES, calendar_days, persistent
from newsvol.market.sessions import SessionClock

RESOURCES = files("newsvol_resources") / "demo"
# The wire is first, files stories under topics and ranks them. The daily follows, and writes bodies.
WIRE, DAILY = "Simulated Wire", "Simulated Daily"
WIRE_COVERAGE, DAILY_FOLLOWS, DAILY_BODIES = 0.85, 0.3, 0.5
# The daily comments this often on a market-wide event, and once on a company's, within so many seconds.
COMMENTARIES, COMMENTARY_DELAY = 3, 1800
TONES = {-1: "negative", 0: "neutral", 1: "positive"}


def write_stories(rng: np.random.Generator, events: pd.DataFrame, companies: pd.DataFrame) -> pd.DataFrame:
    """Every event as a story from one provider or from both, the first of them at the event's own time."""
    count = len(events)
    others = (events["stock"] + rng.integers(1, max(2, len(companies)), count)) % len(companies)
    fields = {name: rng.choice(options, count) for name, options in _wording()["fields"].items()}
    events = events.assign(other=others, product=rng.random(count), **fields)

    on_wire = rng.random(count) < WIRE_COVERAGE
    heat = events["theme"].map({name: theme.heat for name, theme in THEMES.items()})
    rank = 1 + heat + 0.6 * events["tone"].abs() + rng.normal(0, 0.6, count)
    topic = events["theme"].map({name: theme.topic for name, theme in THEMES.items()})
    wire = events.assign(source=WIRE, topic=topic, importance=rank.round().clip(1, 4))[on_wire]
    delay = (on_wire * rng.integers(120, 2400, count)).astype("timedelta64[s]")
    daily = events.assign(source=DAILY, time=events["time"] + delay)
    daily = daily[~on_wire | (rng.random(count) < DAILY_FOLLOWS)]

    stories = pd.concat([wire, daily]).sort_values("time", kind="stable", ignore_index=True)
    with_body = (stories["source"] == DAILY) & (rng.random(len(stories)) < DAILY_BODIES)
    listed = companies.to_dict("records")
    records = pa.Table.from_pandas(stories.drop(columns="time"), preserve_index=False).to_pylist()
    draws = rng.random((len(stories), 3)).tolist()
    texts = [
        _write(story, listed, *choices) for story, *choices in zip(records, draws, with_body, strict=True)
    ]
    stories[["tickers", "headline", "body"]] = pd.DataFrame(texts)
    stories = pd.concat([stories, _commentary(rng.spawn(1)[0], events)])
    stories = stories.sort_values("time", kind="stable", ignore_index=True)
    return stories.assign(time=stories["time"].dt.tz_localize("UTC")).drop_duplicates(["time", "headline"])


def list_surprises(events: pd.DataFrame, companies: pd.DataFrame, clock: SessionClock) -> pd.DataFrame:
    """Earnings by day and side of the session, as vendors give them, and economic releases by the clock."""
    results = events[events["theme"] == "results"]
    times = results["time"].to_numpy()
    session = np.searchsorted(clock.dates, times, side="right") - 1
    earnings = results.assign(
        time=pd.NaT,
        date=clock.dates[session],
        timing=np.where(times < clock.opens[session], "before_open", "after_close"),
        ticker=companies["ticker"].to_numpy()[results["stock"]],
        event="EPS",
    )
    releases = events[events["theme"].isin(RELEASES)]
    names = releases["theme"].map({name: release.event for name, release in RELEASES.items()})
    rows = pd.concat([earnings, releases.assign(currency="USD", event=names)])
    return rows.assign(time=rows["time"].dt.tz_localize("UTC"), surprise=rows["actual"] - rows["expected"])


def search_interest(
    rng: np.random.Generator, events: pd.DataFrame, companies: pd.DataFrame, clock: SessionClock
) -> pd.DataFrame:
    """Daily searches for each ticker, which rise after its news and sag at weekends. The peak is 100."""
    days = calendar_days(clock)
    own = events[events["stock"] != MARKET]
    local_days = (
        own["time"].dt.tz_localize("UTC").dt.tz_convert(clock.zone).dt.tz_localize(None).dt.normalize()
    )
    counts = np.zeros((len(days), len(companies)))
    np.add.at(counts, (np.searchsorted(days, local_days), own["stock"]), 1)
    level = persistent(0.2 * counts, 0.5) + persistent(rng.normal(0, 0.03, counts.shape), 0.98)
    weekday = np.is_busday(days.astype("datetime64[D]"))[:, None]
    interest = np.exp(level + 0.3 * weekday + rng.normal(0, 0.1, counts.shape))
    every_day = np.tile(days, len(companies))
    return pd.DataFrame(
        {
            "term": companies["ticker"].repeat(len(days)).array,
            "region": "Simulated",
            "start": every_day,
            "end": every_day,
            "value": np.round(100 * interest / interest.max(axis=0)).T.ravel(),
        }
    )


def _commentary(rng: np.random.Generator, events: pd.DataFrame) -> pd.DataFrame:
    """Headlines with no ticker, in each theme's own words: these are the planted topics."""
    wording = _wording()["commentary"]
    told = events[events["theme"].isin(wording)]
    told = told.iloc[np.arange(len(told)).repeat(np.where(told["stock"] == MARKET, COMMENTARIES, 1))]
    headlines = [
        _pick(_written_out(wording[theme]), first).format(verb=_pick(wording[TONES[tone]], second))
        for theme, tone, (first, second) in zip(
            told["theme"], told["tone"], rng.random((len(told), 2)), strict=True
        )
    ]
    delay = rng.integers(60, COMMENTARY_DELAY, len(told)).astype("timedelta64[s]")
    return pd.DataFrame({"time": told["time"] + delay, "source": DAILY, "tickers": "", "headline": headlines})


def _write(
    story: dict[str, Any], companies: list[dict[str, str]], draws: list[float], with_body: bool
) -> tuple[str, str, str | None]:
    """A story's tickers, headline and body. The `draws`, from 0 to 1, choose its wording."""
    wording, tone = _wording(), TONES[story["tone"]]
    template = _pick(_variants("themes", story["theme"], tone), draws[0])
    if story["actual"] is not None:
        figure = RELEASES[story["theme"]].wording if story["theme"] in RELEASES else "${:.2f}"
        story |= {name: figure.format(story[name]) for name in ("actual", "expected")}
    tickers = set()
    if story["stock"] != MARKET:
        company, other = companies[story["stock"]], companies[story["other"]]
        tickers = {company["ticker"], other["ticker"]} if "{other}" in template else {company["ticker"]}
        story |= {
            "company": company["name" if draws[1] < 0.4 else "alias"],
            "other": other["alias"],
            "product": _pick(wording["products"][company["sector"]], story["product"]),
        }
    headline, body = template.format_map(story), None
    if with_body:
        subject = "company" if tickers else "market"
        comment = _pick(_variants("body", subject, tone), draws[1])
        background = _pick(_variants("body", subject, "neutral"), draws[2])
        sentences = dict.fromkeys([f"{template}.", comment, background, wording["body"]["closing"]])
        body = " ".join(sentences).format_map(story)
    return " ".join(sorted(tickers)), headline, body


def _pick(options: list[str], draw: float) -> str:
    return options[int(draw * len(options))]


@cache
def _wording() -> dict[str, Any]:
    return tomllib.loads((RESOURCES / "headlines.toml").read_text(encoding="utf-8"))


@cache
def _variants(section: str, subject: str, tone: str) -> list[str]:
    return [variant for template in _wording()[section][subject][tone] for variant in _written_out(template)]


@cache
def _written_out(template: str) -> list[str]:
    """The template with every [a|b] choice written out."""
    return [
        "".join(pieces) for pieces in product(*(part.split("|") for part in re.split(r"[\[\]]", template)))
    ]
