"""Every file format, with simulated stories in English and Japanese, and the Japanese dictionary."""

from collections.abc import Callable
from email.utils import format_datetime
from pathlib import Path

import pandas as pd

from newsvol.importing import ImportOptions, import_files
from newsvol.store import rows
from newsvol.store.project import Project
from newsvol.studies.spreadsheets import write_excel
from newsvol.text.japanese import content_words
from newsvol_desktop.selftest.checks import require, say

HEADLINES = [
    "Simulated maker lifts its profit forecast",
    "模擬の会社が業績の予想を引き上げ、新しい工場の建設を発表した",
]
TIMES = ["2024-03-04T14:30:00+00:00", "2024-03-05T01:15:00+00:00"]


def _write_feed(stories: pd.DataFrame, path: Path) -> None:
    items = "".join(
        f"<item><title>{headline}</title><pubDate>{format_datetime(pd.Timestamp(time))}</pubDate></item>"
        for headline, time in zip(stories["headline"], stories["published"], strict=True)
    )
    path.write_text(f'<?xml version="1.0"?><rss version="2.0"><channel>{items}</channel></rss>', "utf-8")


def _write_csv(stories: pd.DataFrame, path: Path) -> None:
    stories.to_csv(path, index=False)


_WRITERS: dict[str, Callable[[pd.DataFrame, Path], object]] = {
    **dict.fromkeys(("csv", "csv.gz", "csv.bz2", "csv.xz", "csv.zip", "csv.tar"), _write_csv),
    "shift-jis.csv": lambda stories, path: stories.to_csv(path, index=False, encoding="cp932"),
    "xlsx": write_excel,
    "parquet": lambda stories, path: stories.to_parquet(path),
    "json": lambda stories, path: stories.to_json(path, orient="records"),
    "jsonl": lambda stories, path: stories.to_json(path, orient="records", lines=True),
    "rss": _write_feed,
}


def read_each(folder: Path) -> None:
    stories = pd.DataFrame({"published": TIMES, "headline": HEADLINES})
    for ending, write in _WRITERS.items():
        file, project = folder / f"simulated.{ending}", Project.create(folder / f"{ending}.newsvol")
        write(stories, file)
        import_files(project, [file], ImportOptions(kind="news"))
        read = rows.read(project, "news")["headline"].tolist()
        require(read == HEADLINES, f"{file.name} was read as {read}.")
    say(f"Read {', '.join(_WRITERS)}.")
    terms = {word.term for word in content_words(HEADLINES[-1])}
    require({"業績", "予想", "工場"} <= terms, f"A Japanese headline was split into {sorted(terms)}.")
    say("Split a Japanese headline into words.")
