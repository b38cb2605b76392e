"""Questions to a finished headlines run. All are answered from its own tables, whatever the project holds now."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from newsvol.features.periods import YEAR
from newsvol.jobs.progress import Progress
from newsvol.store.kinds import NEWS
from newsvol.studies.headlines import explain
from newsvol.studies.headlines.forecasts import Corpus
from newsvol.studies.headlines.method import require_libraries
from newsvol.studies.headlines.sample import KEYS
from newsvol.studies.headlines.scores import period_name
from newsvol.studies.headlines.settings import MODELS, TARGETS, TEXT_MODELS, TWIN, HeadlinesSettings
from newsvol.studies.headlines.tables import SCORES, as_tables
from newsvol.studies.result import Column, Result, Table
from newsvol.text.terms import spans_of, split_terms

HISTOGRAM_BINS = 20
# The share of the estimates at the far end that a histogram leaves out of view.
HISTOGRAM_TAIL = 0.01


@dataclass(frozen=True, eq=False)
class Explained:
    """One forecast's `lime` words and, for a linear model, the `exact` parts of its log odds.

    Both have `term`, `word` and `weight`, the largest first. `headlines` are news rows with `spans`, the
    (start, end, term) of each word that the models read.
    """

    lime: pd.DataFrame
    rsquared: float
    exact: pd.DataFrame | None
    headlines: pd.DataFrame


class Review:
    def __init__(self, result: Result, settings: HeadlinesSettings) -> None:
        self._frames, self.settings = result.frames(), settings
        self._corpus: Corpus | None = None
        self._frames["made"] = pd.concat(
            [self._frames[name] for name in ("forecasts", "pending", "provisional")]
        )
        scored = self._frames["accuracy"]
        self.targets = {target: words for target, words in TARGETS.items() if target in set(scored["target"])}
        self.models = {model: words for model, words in MODELS.items() if model in set(scored["model"])}
        self.text_models = {model: words for model, words in self.models.items() if model in TEXT_MODELS}
        self._words = {
            (target, settings.explained_model): {
                name: self._rows(name, target=target) for name in ("words", "influences")
            }
            for target in self.targets
            if "words" in self._frames
        }

    def meaning(self, target: str) -> str:
        if target == "trend":
            return "Chance of beating the market"
        measure = "volatility for its beta" if self.settings.adjust_for_beta else "volatility"
        return f"Chance of low {measure}, among the stocks that {'rose' if target == 'growth_volatility' else 'fell'}"

    def caution(self, target: str, model: str) -> str:
        """A warning, unless the interval of the model's Brier skill lies above zero."""
        scores = self._rows("accuracy", target=target, model=model)
        if scores.empty or scores["brier_skill_lower"].item() > 0:
            return ""
        return "This model has not clearly beaten the null classifier on this target, so its rankings may be noise."

    def publishers(self) -> pd.Series:
        return self._frames["publishers"].set_index("source")["stories"]

    def periods(self, target: str) -> dict[pd.Timestamp, str]:
        """The periods that were forecast, the latest first."""
        marks = {
            date: f" ({mark})"
            for name, mark in (("pending", "open"), ("provisional", "provisional"))
            for date in self._frames[name]["date"].unique()
        }
        dates = sorted(self._rows("made", target=target)["date"].unique(), reverse=True)
        return {date: period_name(date, self.settings) + marks.get(date, "") for date in dates}

    def screen(self, date: pd.Timestamp, target: str, model: str) -> Table:
        """A period's stocks, ranked by a model's probability, beside that from prices alone."""
        made = self._rows("made", date=date, target=target).set_index("ticker")
        own = made[made["model"] == model]
        rows = own[["forecast"]].assign(
            twin=made.loc[made["model"] == TWIN, "forecast"],
            stories=self._rows("documents", date=date).set_index("ticker")["stories"],
            outcome=own["actual"].map({1: "Yes", 0: "No"}),
        )
        rows = (
            rows.dropna(axis=1, how="all")
            .sort_values("forecast", ascending=False, kind="stable")
            .reset_index()
        )
        rows.insert(0, "rank", np.arange(1, len(rows) + 1))
        note = f"{self.meaning(target)}."
        if date in set(self._frames["provisional"]["date"]):
            note += f" The {self.settings.period} has not begun, and more headlines will change this."
        columns = {"forecast": Column("Chance", ".1%"), "twin": Column("Prices only", ".1%")}
        return Table(f"Screen for {period_name(date, self.settings)}", rows, columns, note)

    def scores(self, target: str) -> dict[str, Table]:
        """The models' scores, the intervals of those, and the tests of what headlines add."""
        rows = self._rows("accuracy", target=target)
        tables = as_tables({"accuracy": rows[["model", *SCORES, "period_auc"]]})
        spans = {
            score: [
                "" if np.isnan(lower) else f"{lower:{column.format}} to {upper:{column.format}}"
                for lower, upper in rows[[f"{score}_lower", f"{score}_upper"]].to_numpy()
            ]
            for score, column in SCORES.items()
        }
        intervals = rows[["model"]].assign(**spans)
        tables["intervals"] = replace(
            tables["accuracy"], title="Their 95% intervals", frame=intervals, note=""
        )
        return tables | as_tables({name: self._frames[name] for name in ["tests"] if name in self._frames})

    def curves(self, name: str, target: str) -> dict[str, pd.Series]:
        """Each model's curve from the table `roc`, `calibration` or `auc_by_period`."""
        return {
            model: rows.set_index(rows.columns[2])[rows.columns[3]]
            for model, rows in self._rows(name, target=target).groupby("model", sort=False)
        }

    def distributions(self) -> dict[str, dict[str, pd.Series]]:
        """Histograms of the annualised estimates, as each group's share by the middle of the bin."""
        rows = self._frames["documents"].dropna(subset="beat")
        rose = rows["volatility_target"] == "growth_volatility"
        by_last_drift = rose.map({True: "After a rise", False: "After a fall"})
        volatility = rows["volatility"] * np.sqrt(YEAR)
        found = {
            "Drift": _histograms(
                rows["drift"] * YEAR, rows["beat"].map({1: "Beat the market", 0: "Trailed it"})
            ),
            "Volatility": _histograms(volatility, by_last_drift),
        }
        if self.settings.adjust_for_beta:
            found["Volatility adjusted for beta"] = _histograms(volatility / rows["divisor"], by_last_drift)
        return found

    def explain(
        self, ticker: str, date: pd.Timestamp, target: str, model: str, progress: Progress
    ) -> Explained:
        chosen = self._rows("made", date=date, ticker=ticker, target=target, model=model)
        corpus = self._read_corpus(model, progress)
        [(_, reading)] = explain.read_forecasts(chosen, corpus, self._frames["fits"], self.settings, progress)
        terms, words = (np.append(names, "") for names in (corpus.terms.vocabulary, corpus.terms.readable))
        ids, exact = reading.lime.ids, None
        lime = pd.DataFrame({"term": terms[ids], "word": words[ids], "weight": reading.lime.influences})
        if (parts := reading.parts) is not None:
            ids = parts["id"].to_numpy()
            exact = pd.DataFrame(
                {"term": terms[ids], "word": words[ids] + parts["part"], "weight": parts["contribution"]}
            ).sort_values("weight", key=np.abs, ascending=False)
        news = self.stories(ticker=ticker, date=date)
        spans = spans_of(
            news["headline"].tolist(), companies=self._frames["companies"], stem=self.settings.stem
        )
        return Explained(lime, reading.lime.rsquared, exact, news.assign(spans=spans))

    def words(self, target: str, model: str) -> Table | None:
        """The ranking of words, if the run holds it or `rank_words` has made it."""
        if (target, model) not in self._words:
            return None
        words = self._words[target, model]["words"].drop(columns=["target", "model", "term"])
        return as_tables({"words": words})["words"]

    def rank_words(self, target: str, model: str, progress: Progress) -> None:
        chosen = explain.surest(self._frames["forecasts"], target, model, self.settings.lime_documents)
        corpus = self._read_corpus(model, progress)
        self._words[target, model] = explain.word_frames(
            chosen, corpus, self._frames["fits"], self.settings, progress
        )

    def stories(self, **wanted: object) -> pd.DataFrame:
        """As news rows, the latest first: the documents' headlines of a `ticker`, `date` or `source`."""
        return _as_news(self._rows("headlines", **wanted))

    def stories_with(self, word: str, target: str, model: str) -> pd.DataFrame:
        """The headlines that use a word, in the documents whose explanation it entered; the strongest first."""
        influences = self._words[target, model]["influences"]
        influences = influences[influences["word"] == word]
        rows = (
            self._frames["headlines"]
            .merge(influences, on=KEYS)
            .sort_values("influence", key=np.abs, kind="stable")
        )
        terms = split_terms(rows["headline"], companies=self._frames["companies"], stem=self.settings.stem)
        uses = terms.counts()[:, terms.vocabulary == influences["term"].iloc[0]].getnnz(axis=1) > 0
        remarks = [
            f"{influence:+.2%} on {ticker} for {period_name(date, self.settings)}"
            for date, ticker, influence in rows.loc[uses, [*KEYS, "influence"]].to_numpy()
        ]
        return _as_news(rows[uses]).assign(remark=remarks[::-1])

    def _read_corpus(self, model: str, progress: Progress) -> Corpus:
        require_libraries([model])
        self._corpus = self._corpus or Corpus.read(self._frames, self.settings, progress)
        return self._corpus

    def _rows(self, name: str, **wanted: object) -> pd.DataFrame:
        frame = self._frames[name]
        return frame[np.logical_and.reduce([frame[column] == value for column, value in wanted.items()])]


def _as_news(headlines: pd.DataFrame) -> pd.DataFrame:
    """Each keeps its `day` at the exchange."""
    rows = headlines[::-1].reset_index(drop=True)
    news = NEWS.conform(rows.assign(date=rows["day"].where(rows["time"].isna()), tickers=rows["ticker"]))
    return news.assign(day=rows["day"])


def _histograms(values: pd.Series, groups: pd.Series) -> dict[str, pd.Series]:
    span = values.quantile([HISTOGRAM_TAIL * (values.min() < 0), 1 - HISTOGRAM_TAIL])
    edges = np.histogram_bin_edges(values, HISTOGRAM_BINS, tuple(span))
    return {
        group: pd.Series(np.histogram(own, edges)[0] / len(own), (edges[1:] + edges[:-1]) / 2)
        for group, own in values.groupby(groups)
    }
