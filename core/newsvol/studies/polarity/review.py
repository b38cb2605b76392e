"""What the window asks of a finished polarity run. All comes from the run's own tables, bar the stories' text."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise, product

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix

from newsvol.models.sestm import TopicScorer
from newsvol.models.word_scorers import LinearScorer
from newsvol.store import news, rows
from newsvol.store.project import Project
from newsvol.studies.dataset import Dataset
from newsvol.studies.polarity import accuracy, strategy
from newsvol.studies.polarity.lexicon import common
from newsvol.studies.polarity.settings import MODEL_NAMES, TWIN, PolaritySettings
from newsvol.studies.polarity.tables import as_tables
from newsvol.studies.polarity.texts import excluded_terms, terms_of, without
from newsvol.studies.result import Result, Table
from newsvol.studies.word_lists import BUILTIN, choose_word_list
from newsvol.text.sentiment import marked_words
from newsvol.text.terms import term_spans
from newsvol.text.wordlists import WordList, builtin_word_list

LIST_COLUMNS = ["word", "weight", "stories", "stability"]
MOST_REMARKS = 4


@dataclass(frozen=True, eq=False)
class WordHistory:
    """`weights` is by the day of each refit; `day_0` and `traded` are mean abnormal returns of the `mentions`."""

    term: str
    word: str
    marking: WordList
    weights: pd.Series
    mentions: pd.DataFrame
    day_0: float
    traded: float


@dataclass(frozen=True, eq=False)
class Explanation:
    """A text's score as its subject's. `effects` has a `term`, `word` and `effect` for each term that counts.

    `spans` gives (start, end, effect) for each word, with half of the effect of each pair that it is in, and
    `rank` is the share of the run's scores that are lower.
    """

    score: float
    rank: float
    effects: pd.DataFrame
    spans: list[tuple[int, int, float]]


class Review:
    def __init__(self, project: Project, result: Result, settings: PolaritySettings) -> None:
        self.project, self.settings, self.tables = project, settings, result.tables
        self._frames = result.frames()
        self._scores = self._frames["scores"]
        self.scored = self._scores.dropna(subset=TWIN)
        self.word_list = str(self._frames["fits"]["word_list"].iloc[0])
        self.learned_to: pd.Timestamp = self._frames["fits"]["learned_to"].iloc[-1]

    def _of_model(self, name: str, model: str) -> pd.DataFrame:
        return for_model(self.tables[name], model).frame

    def lists(self, model: str, search: str = "", disagreeing: bool = False) -> tuple[Table, Table]:
        """The positive and the negative words, strongest first, with each one's term for its index."""
        words = common(self._of_model("lexicon", model))
        if search := search.strip().lower():
            spelled = words["spellings"].str.lower().str.contains(search, regex=False)
            words = words[spelled | (words["term"] == terms_of([search])[0])]
        if disagreeing:
            words = words[words["weight"] * words["listed"] < 0]
        words, columns = words.set_index("term")[LIST_COLUMNS], self.tables["lexicon"].columns
        titles = (
            ("Positive, listed as negative", "Negative, listed as positive")
            if disagreeing
            else ("Positive", "Negative")
        )
        return Table(titles[0], words[words["weight"] > 0], columns), Table(
            titles[1], words[words["weight"] < 0][::-1], columns
        )

    def history(self, model: str, term: str) -> WordHistory:
        """The last weight is that of the fit to all the stories. A refit that did not weigh the term gives 0."""
        [line] = self._of_model("lexicon", model).query("term == @term").itertuples()
        past = self._of_model("history", model).query("term == @term").set_index("date")["weight"]
        weights = past.reindex(self._of_model("fits", model)["date"].dropna(), fill_value=0).astype(float)
        weights[max(self.learned_to, weights.index[-1] + pd.Timedelta(days=1))] = line.weight
        mentions = self.holding(term)
        moves = mentions[["day_0", "traded"]].mul(mentions["deviation"], axis=0).mean()
        return WordHistory(
            term, line.word, self._marking(model, term), weights, mentions, moves["day_0"], moves["traded"]
        )

    def _marking(self, model: str, term: str) -> WordList:
        """The term in all its spellings, on the side of its weight, for marking in its stories."""
        lexicon = self._of_model("lexicon", model).set_index("term")
        spellings = [lexicon["spellings"].get(part, part).split("|") for part in term.split()]
        written = frozenset({*map(" ".join, product(*spellings)), lexicon.at[term, "word"]})
        sides = (written, frozenset[str]())
        return WordList(MODEL_NAMES[model], *(sides if lexicon.at[term, "weight"] > 0 else sides[::-1]))

    def holding(self, term: str) -> pd.DataFrame:
        """The mentions whose story has the term: the latest first, and last those whose label is not known."""
        found = self._scores[(" " + self._scores["terms"] + " ").str.contains(f" {term} ", regex=False)]
        return found[::-1].sort_values("scar", key=pd.isna, kind="stable")

    def in_quantile(self, model: str, quantile: int) -> pd.DataFrame:
        events = accuracy.by_event(self.scored, [model])
        chosen = events.loc[accuracy.quantile_of(events[model]) == quantile, "event"]
        return strongest(self.scored[self.scored["event"].isin(chosen)], model)

    def behind(self, model: str, line: pd.Series) -> pd.DataFrame:
        """The scored mentions that a row of an accuracy table rests on."""
        if "quantile" in line:
            return self.in_quantile(model, line["quantile"])
        chosen = self.scored
        if "year" in line and line["year"] != "all":
            chosen = chosen[chosen["date"].dt.year == int(line["year"])]
        elif line.get("question") in set(chosen["timing"].cat.categories):
            chosen = chosen[chosen["timing"] == line["question"]]
        return strongest(chosen, model)

    def backtest(self, settings: PolaritySettings) -> dict[str, Table]:
        """The strategy's tables under settings that differ from the run's in the trading rule at most."""
        if settings == self.settings:
            return self.tables
        return as_tables(strategy.backtest(self._frames, settings), settings)

    def traded_on(self, trades: pd.DataFrame, settings: PolaritySettings) -> pd.DataFrame:
        """The mentions that led to these trades."""
        entries = strategy.entry_dates(self.scored, self._frames["factors"], settings)
        keys = pd.MultiIndex.from_arrays([entries, self.scored["ticker"].astype(str)])
        return self.scored[keys.isin(list(zip(trades["entry"], trades["ticker"], strict=True)))]

    def stories(self, mentions: pd.DataFrame, model: str) -> pd.DataFrame:
        """Rows of news in the mentions' order, each with a `remark` on its score and the returns that followed."""
        remarks: dict[int, list[str]] = {story: [] for story in mentions["story"]}
        mentions = mentions.sort_values("relevance", ascending=False, kind="stable")
        columns = ["story", "ticker", model, "day_0", "traded", "deviation"]
        for story, ticker, score, day_0, traded, deviation in mentions[columns].itertuples(index=False):
            figures = (
                ("score", score, "+z.2f"),
                ("day 0", day_0 * deviation, "+z.1%"),
                ("then", traded * deviation, "+z.1%"),
            )
            said = ", ".join(f"{name} {value:{form}}" for name, value, form in figures if np.isfinite(value))
            remarks[story].append(f"{ticker}: {said or 'no returns yet'}")
        found = news.by_ids(self.project, remarks)
        return found.assign(remark=["\n".join(remarks[story][:MOST_REMARKS]) for story in found.index])

    def example(self, model: str) -> str:
        """The headline with the strongest score."""
        found = news.by_ids(self.project, strongest(self.scored, model)["story"][:1])
        return "".join(found["headline"].dropna())

    def explain(self, model: str, text: str) -> Explanation:
        """Score a text with the fit to all the stories."""
        score, effects, spans = self._count(text) if model == "wordlist" else self._weigh(model, text)
        effects = effects[effects["effect"] != 0].sort_values("effect", ascending=False)
        return Explanation(score, float((self.scored[model] < score).mean()), effects, spans)

    def _weigh(self, model: str, text: str) -> tuple[float, pd.DataFrame, list[tuple[int, int, float]]]:
        spans = term_spans(text, companies=rows.read(self.project, "companies"))
        words = [term for _, _, term in spans]
        pairs = [" ".join(pair) for pair in pairwise(words)]
        constant = self._of_model("fits", model)["constant"].iloc[-1]
        score, effects = weigh(words, self._of_model("lexicon", model), model, constant)
        each = (effects["effect"] / effects.pop("count")).reindex(list({*words, *pairs}), fill_value=0)
        shared = np.array([0, *(each[pair] / 2 for pair in pairs), 0])
        marks = [
            (start, end, each[term] + shared[at] + shared[at + 1])
            for at, (start, end, term) in enumerate(spans)
        ]
        return score, effects.reset_index(), marks

    def _count(self, text: str) -> tuple[float, pd.DataFrame, list[tuple[int, int, float]]]:
        name = BUILTIN if self.word_list == builtin_word_list().name else self.word_list
        word_list = without(
            choose_word_list(Dataset.from_project(self.project), name), excluded_terms(self.settings.exclude)
        )
        spans = [(start, end, float(sign)) for start, end, sign in marked_words(text, word_list)]
        words = [text[start:end] for start, end, _ in spans]
        effects = pd.DataFrame(
            {"term": terms_of(words), "word": words, "effect": [sign for *_, sign in spans]}
        )
        return float(effects["effect"].sum()), effects, spans


def weigh(words: list[str], lexicon: pd.DataFrame, model: str, constant: float) -> tuple[float, pd.DataFrame]:
    """A text's score under one fit and, by term, the `word`, `count` and `effect` of those that the fit knows."""
    counts = pd.Series(Counter([*words, *map(" ".join, pairwise(words))]), dtype=float)
    known = lexicon[lexicon["term"].isin(counts.index)].set_index("term")
    kind = TopicScorer if model == "sestm" else LinearScorer
    scorer = kind(known["weight"].to_numpy(), known["scale"].to_numpy(), constant)
    row = csr_matrix(counts[known.index].to_numpy()[None])
    effects = known[["word"]].assign(count=counts[known.index], effect=scorer.effects(row))
    return float(scorer.score(row)[0]), effects


def for_model(table: Table, model: str) -> Table:
    frame = table.frame[table.frame["model"] == model].drop(columns="model")
    return replace(table, title=f"{table.title}: {MODEL_NAMES[model]}", frame=frame)


def strongest(mentions: pd.DataFrame, model: str) -> pd.DataFrame:
    return mentions.sort_values(model, key=abs, ascending=False, kind="stable")
