"""Any sequence of imports and undos gives what a naive merge of the remaining imports gives."""

import numpy as np
import pandas as pd
import pytest

from newsvol.store import imports, listings, news, rows
from newsvol.store.kinds import KINDS, NUMBER
from newsvol.store.project import Project

DAYS = pd.to_datetime(["1969-12-31", "2019-12-30", "2019-12-31", "2020-01-02", "2020-02-03"])
TEXTS = {
    "headline": ["Up", "up", "決算"],
    "tickers": ["", "A", "B", "C A"],
    "body": [None, "one", "one two", "one two three"],
    "source": [None],
    "topic": [None],
    "timing": [None, "after_close"],
    "region": [None, "US"],
    "currency": [None, "USD"],
    "event": ["EPS"],
    "aliases": [None, "X; Y", "Z"],
}


def random_rows(kind, random):
    size = random.integers(0, 14)
    frame = pd.DataFrame(index=range(size))
    for column, dtype in kind.columns.items():
        choices = [np.nan, 1.0, 2.0] if dtype == NUMBER else TEXTS.get(column, ["A", "B", "NA"])
        choices = DAYS if dtype.startswith("datetime") else choices
        frame[column] = [choices[place] for place in random.integers(len(choices), size=size)]
    for column in {"time", "start"} & {name for name, dtype in kind.columns.items() if "UTC" in dtype}:
        frame[column] = pd.to_datetime(frame[column], utc=True)
    frame = kind.conform(frame.drop(columns="end") if kind.name == "bars" else frame)
    if "time" in frame:
        timed = random.random(size) < 0.5
        frame = frame.assign(time=frame["time"].where(timed), date=frame["date"].where(~timed))
    changes = {
        "bars": lambda: {"end": frame["start"] + pd.Timedelta(minutes=5), "close": 1.0},
        "news": lambda: {"importance": float(random.integers(1, 5))},
        "surprises": lambda: {"ticker": frame["ticker"].where(frame["currency"].isna()), "surprise": np.nan},
    }
    frame = frame.assign(**changes.get(kind.name, dict)())
    return frame.assign(surprise=frame["actual"] - frame["expected"]) if "surprise" in frame else frame


def as_records(kind, frame):
    records = frame.astype(object).where(frame.notna(), None).to_dict("records")
    return [(tuple(record[key] for key in kind.key), record) for record in records]


def naive_merge(kind, frames):
    merged = {}
    for frame in frames:
        records = as_records(kind, frame)
        if kind.name == "wordlist":
            merged = {key: row for key, row in merged.items() if key[0] not in set(frame["name"])}
        if kind.name == "news":
            records.sort(key=lambda pair: len(pair[1]["body"] or ""))
        for key, record in records:
            row = merged.setdefault(key, dict.fromkeys(record))
            if kind.name == "news":
                record["tickers"] = " ".join(
                    sorted({*(row["tickers"] or "").split(), *record["tickers"].split()})
                )
            row |= {column: value for column, value in record.items() if value is not None}
            if kind.name == "surprises" and None not in (row["actual"], row["expected"]):
                row["surprise"] = row["actual"] - row["expected"]
    return merged


def random_prices(random):
    days = pd.bdate_range("2020-01-06", periods=8)
    frames = [
        pd.DataFrame({"ticker": ticker, "date": days, "close": random.choice([10, 10, 10.5, 20], 8)})
        for ticker in ("A", "B")
    ]
    frame = pd.concat(frames).sample(random.integers(1, 12), random_state=random)
    extra = {
        "adj_close": frame["close"] * 0.9,
        "open": frame["close"],
        "ret": random.normal(0, 0.01, len(frame)),
    }
    return frame.assign(**{name: values for name, values in extra.items() if random.random() < 0.3})


def contents(project, kind):
    with project.reading() as db:
        stored = [db.execute(f"SELECT count(*) FROM {table}").fetchone() for table in ("blobs", "bodies")]
    return (
        rows.read(project, kind).to_csv(),
        rows.fingerprint(project, KINDS),
        rows.names(project, kind),
        rows.counts(project),
        rows.coverage(project).to_csv(),
        listings.exchanges(project),
        news.count(project, news.NewsFilter("two")),
        stored,
    )


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("name", KINDS)
def test_imports_and_undos_equal_a_merge_of_what_remains(project, tmp_path, name, seed):
    kind, random, live = KINDS[name], np.random.default_rng(seed), {}
    for _ in range(9):
        if len(live) > 1 and random.random() < 0.35:
            undone = list(live)[random.integers(len(live))]
            imports.undo(project, undone)
            del live[undone]
        else:
            frame = random_prices(random) if name == "prices" else random_rows(kind, random)
            live[imports.add(project, name, frame, files=[]).id] = frame
        stored = as_records(kind, rows.read(project, name))
        if name == "prices":
            expected = naive_merge(kind, live.values())
            assert {key: row["close"] for key, row in stored} == {
                k: row["close"] for k, row in expected.items()
            }
        else:
            assert dict(stored) == naive_merge(kind, live.values())
        assert len(stored) == len(dict(stored)) == rows.counts(project)[name]

    afresh = Project.create(tmp_path / "afresh.newsvol")
    for frame in live.values():
        imports.add(afresh, name, frame, files=[])
    assert contents(project, name) == contents(afresh, name)

    before = contents(afresh, name), afresh.path.stat().st_size
    repeat = imports.add(afresh, name, frame, files=[])
    assert (repeat.added, repeat.updated) == (0, 0)
    assert (contents(afresh, name), afresh.path.stat().st_size) == before
