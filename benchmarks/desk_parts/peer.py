"""The plain ways to do the same. A step has the name of the one that it stands beside, and the peer's as its note."""

import re

import pandas as pd
from import_news import measure, peer_import

from desk_parts.command import quickest
from desk_parts.trial import SEARCHES, Trial

BARE_WINDOW = """
import os
from PySide6.QtWidgets import QApplication
application = QApplication([])
import pyqtgraph
plot = pyqtgraph.PlotWidget()
plot.show()
application.processEvents()
os._exit(0)
"""


def act(trial: Trial) -> None:
    FEATURES[trial.feature](trial)


def _start(trial: Trial) -> None:
    quickest(trial, "first window", ["-c", BARE_WINDOW], "a bare pyqtgraph window")


def _import(trial: Trial) -> None:
    if prices := trial.files.get("prices"):
        with trial.step("import prices", "sqlite-utils"):
            measure(*peer_import(trial.scratch / "prices.db", prices))
    with trial.step("import news", "sqlite-utils"):
        measure(*peer_import(trial.scratch / "news.db", trial.files["news"], "headline", "body"))


def _search(trial: Trial) -> None:
    with trial.step("list the stories", "pandas"):
        stories = pd.read_csv(trial.files["news"])
    texts = stories["headline"] + " " + stories["body"].fillna("")
    for text in SEARCHES:
        with trial.step(f"search {text}", "pandas"):
            found = texts
            for quoted, word in re.findall(r'"(.+)"|(\w+)', text):
                found = found[found.str.contains(rf"\b{quoted or word}\b", case=False)]


def _text(trial: Trial) -> None:
    from measures import word_counter

    headlines, counter = pd.read_csv(trial.files["news"], usecols=["headline"])["headline"], word_counter()
    with trial.step("sentiment", "CountVectorizer"):
        counter.transform(headlines)


FEATURES = {"start": _start, "import": _import, "search": _search, "text": _text}
