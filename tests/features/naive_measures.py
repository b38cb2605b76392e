"""Every measure by a plain loop over timestamps, from the definitions and with none of the engine's code."""

import math
import statistics
from collections import Counter

import pandas as pd

SPANS = {"daily": 1, "weekly": 5, "monthly": 22}
EARLIER = {"day": 1, "week": 5, "month": 22}


def sign(x):
    return (x > 0) - (x < 0)


def sizes(name, x):
    return {
        name: x,
        f"{name} (square root)": sign(x) * math.sqrt(abs(x)),
        f"{name} (log)": sign(x) * math.log(1 + abs(x)),
        f"{name} (squared)": sign(x) * x**2,
    }


def seven(name, x):
    return sizes(name, x) | {
        f"{name} (not zero)": x != 0,
        f"{name} (positive)": x > 0,
        f"{name} (negative)": x < 0,
    }


def midnight(day):
    return pd.Timestamp(day).tz_localize("America/New_York").timestamp()


def known(row):
    return midnight(row.date + pd.Timedelta(days=1)) if pd.isna(row.time) else row.time.timestamp()


class Naive:
    """Rows are dictionaries from a measure's name to its value at the open of session t."""

    def __init__(self, clock):
        self.opens, self.closes = clock.opens.astype(int).tolist(), clock.closes.astype(int).tolist()
        self.start = midnight(clock.dates[0])

    def during(self, items, t, overnight=False):
        if t < 0:
            return []
        since, until = self.closes[t - 1] if t else self.start, (self.opens if overnight else self.closes)[t]
        return [item for item in items if since <= item["known"] < until]

    def news(self, name, rows):
        stories = [
            {
                "known": known(row),
                "timed": pd.notna(row.time),
                "stories": 1,
                "words": len(row.headline.split()),
                "label": {"gain": 1, "loss": -1, "plain": 0}[row.headline.split()[0]],
            }
            for row in rows.itertuples()
        ]
        return [named(name, self.news_row(stories, t)) for t in range(len(self.opens))]

    def news_row(self, stories, t):
        days = [self.during(stories, t - back) for back in range(1, 24)]
        night = self.during(stories, t, overnight=True)
        row = {horizon: standard(days[:span]) for horizon, span in SPANS.items()} | {
            "overnight": standard([night])
        }
        for horizon, period in (("daily", days[0]), ("overnight", night)):
            row[horizon]["both good and bad news"] = {1, -1} <= {story["label"] for story in period}
        for unit in ("stories", "words"):
            for power in (2, 4):
                for minutes in (5, 30, 130):
                    bins = Counter()
                    for story in days[0]:
                        bins[max(story["known"] - self.opens[t - 1], 0) // (60 * minutes)] += (
                            story[unit] * story["timed"]
                        )
                    burst = sum(amount**power for amount in bins.values())
                    row["daily"][f"burst of {unit} in {minutes} minutes (power {power})"] = burst
                for horizon in ("weekly", "monthly"):
                    burst = sum(sum(story[unit] for story in day) ** power for day in days[: SPANS[horizon]])
                    row[horizon][f"burst of {unit} in a day (power {power})"] = burst
        return row | {f"{p} to day": compared(days[:1], days[1 : 1 + span], p) for p, span in EARLIER.items()}

    def surprises(self, name, rows):
        releases = [{"known": known(row), "surprise": row.surprise} for row in rows.itertuples()]
        for release in releases:
            earlier = [
                r["surprise"] for r in releases if r["known"] < release["known"] and pd.notna(r["surprise"])
            ]
            if len(earlier) >= 8 and pd.notna(release["surprise"]):
                release["score"] = release["surprise"] / statistics.stdev(earlier)
        table = []
        for t in range(len(self.opens)):
            periods = {
                h: [r for b in range(span) for r in self.during(releases, t - 1 - b)]
                for h, span in SPANS.items()
            }
            row = {}
            for horizon, period in (
                periods | {"overnight": self.during(releases, t, overnight=True)}
            ).items():
                score = statistics.fmean([r["score"] for r in period if "score" in r] or [0])
                row[horizon] = seven("surprise", score) | {"released": bool(period)}
            table.append(named(name, row))
        return table

    def search(self, rows):
        days = [(midnight(row.end + pd.Timedelta(days=1)), row.value) for row in rows.itertuples()]
        levels, table = [], []
        for t, opened in enumerate(self.opens):
            so_far = [value for at, value in days if at < opened]
            arrived = [value for at, value in days if self.opens[t - 1] <= at < opened] if t else so_far[-1:]
            levels.append(statistics.fmean(arrived))
            scale = 100 / statistics.fmean(so_far)
            row = {h: sizes("index", scale * statistics.fmean(levels[-span:])) for h, span in SPANS.items()}
            for period, span in EARLIER.items():
                change = levels[-1] - statistics.fmean(levels[-1 - span : -1] or levels)
                row[f"{period} to day"] = seven("change", scale * round(change, 11))
            table.append(named("Search interest", row))
        return table


def named(channel, row):
    return {f"{channel}, {horizon}: {name}": x for horizon, block in row.items() for name, x in block.items()}


def summary(days):
    stories, words = (
        sum(story[unit] for day in days for story in day) / len(days) for unit in ("stories", "words")
    )
    tone = sign(sum(sign(sum(story["label"] for story in day)) for day in days))
    return stories, words, tone, stories >= (2 if len(days) == 1 else 1)


def standard(days):
    stories, words, tone, busy = summary(days)
    per, many = ("", "two or more stories") if len(days) == 1 else (" a day", "a story or more a day")
    return {
        **sizes(f"stories{per}", stories),
        **sizes(f"words{per}", words),
        "any story": stories != 0,
        "sentiment": tone,
        "sentiment (positive)": tone == 1,
        "sentiment (negative)": tone == -1,
        many: busy,
        f"positive, with {many}": tone == 1 and busy,
        f"negative, with {many}": tone == -1 and busy,
    }


def compared(today, before, period):
    stories, words, tone, busy = summary(today)
    old_stories, old_words, old_tone, was_busy = summary(before)
    return {
        **seven("change in stories", stories - old_stories),
        **seven("change in words", words - old_words),
        f"two or more stories after a busy {period}": busy and was_busy,
        "sentiment turned": {tone, old_tone} == {1, -1},
        "sentiment turned positive": (old_tone, tone) == (-1, 1),
        "sentiment turned negative": (old_tone, tone) == (1, -1),
        "more stories, and positive": stories > old_stories and tone == 1,
        "more stories, and negative": stories > old_stories and tone == -1,
        f"fewer stories after a positive {period}": stories < old_stories and old_tone == 1,
        f"fewer stories after a negative {period}": stories < old_stories and old_tone == -1,
        f"positive after a busy {period}": tone == 1 and was_busy,
        f"negative after a busy {period}": tone == -1 and was_busy,
    }
