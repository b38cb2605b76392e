"""Thin data gives a result with a reason for each blank, or says what is missing."""

import re

import numpy as np
import pandas as pd
import pytest

from newsvol.desk.audit import audit_run, passed
from newsvol.desk.comparison import compare
from newsvol.desk.ledger import ledger
from newsvol.desk.outlook import make_outlook
from newsvol.desk.report import write_report
from newsvol.errors import NewsVolError
from newsvol.jobs.progress import Progress
from newsvol.studies.catalogue import STUDIES
from newsvol.studies.result import Wording
from newsvol.studies.runs import run_study
from newsvol.studies.shortfall import STILL_SESSIONS, still_prices
from thin_markets import thin_project

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

TOPICS = {"topics": 3, "sweeps": 5}
QUICK = {
    "topics": TOPICS,
    "volatility": {"models": "combined", "refit_every": 250, "start": "2024-07-01"},
    "vix": TOPICS | {"horizons": "1", "models": "xgboost_topics", "refit_every": 250},
    "polarity": {"models": "combined", "refit": "year"},
    "headlines": {"targets": "trend", "period": "month", "start": "2024-08-01", "lime_documents": 0},
}
PRICED = ("volatility", "polarity", "headlines")
NO_WORDS = dict.fromkeys(("topics", "vix"), "leave 0 words")
# For each study that a case bears on, the words of its refusal, or None for a result.
EXPECTED = {
    "one stock": {"volatility": None, "polarity": "300 labelled stories", "headlines": "the only ticker"},
    "a last month of news": {"topics": None, "polarity": "there are 69"}
    | dict.fromkeys(("volatility", "vix", "headlines"), "share only 30 calendar days"),
    "one story": {"topics": "leave 0 words", "vix": "Only 1 session has"}
    | dict.fromkeys(PRICED, r"The news \(2023-02-09 to 2023-02-09\)"),
    "a month of prices": dict.fromkeys(PRICED, r"prices \(2024-12-02 to 2024-12-31\) share only 30"),
    "a delisting": dict.fromkeys(PRICED),
    "a halt": dict.fromkeys(PRICED),
    "one constant price": dict.fromkeys(PRICED),
    "constant prices": dict.fromkeys(PRICED, "ARVELO, .* does not change"),
    "prices that freeze": {"polarity": None} | dict.fromkeys(("volatility", "headlines"), "does not change"),
    "zero volume": {"volatility": None},
    "no overlap": dict.fromkeys((*PRICED, "vix"), "do not overlap"),
    "no tickers": {"volatility": None, "polarity": "No story is tagged", "headlines": "No story names"},
    "identical headlines": NO_WORDS | {"polarity": None},
    "headlines without words": NO_WORDS | {"headlines": None},
    "a constant VIX": {"vix": "VIX does not change"},
    "a gappy VIX": {"vix": None},
    "factors that end early": {"polarity": None},
}
NOT_A_NUMBER = re.compile(r"\b(nan|NaN|inf|NaT)\b")


def run(project, study):
    return run_study(project, STUDIES[study], STUDIES[study].settings.parse(QUICK[study]), Progress())


def assert_in_words(result):
    figures = [f"{figure.value} {figure.beside}" for figure in result.figures]
    assert not NOT_A_NUMBER.search(" ".join([result.verdict, *figures, *result.notes]))


@pytest.mark.parametrize("case", EXPECTED)
def test_a_study_gives_a_result_or_says_what_is_missing(case, tmp_path):
    project = thin_project(tmp_path / "thin.newsvol", case)
    for study, refusal in EXPECTED[case].items():
        if refusal:
            with pytest.raises(NewsVolError, match=refusal):
                run(project, study)
            continue
        made = run(project, study)
        assert_in_words(made.result)
        for name, table in made.result.tables.items():
            numbers = table.frame.select_dtypes("number").astype(float)
            assert not np.isinf(numbers).any(axis=None), (study, name)
            assert numbers.isna().any(axis=None) == ("Blank: " in table.note), (study, name)
        if STUDIES[study].forecasts:
            assert_in_words(ledger(project, made.record.id))


def test_all_that_is_built_on_a_run_with_no_scores_stays_in_words(tmp_path):
    project = thin_project(tmp_path / "thin.newsvol", "identical headlines")
    first, second = (run(project, "polarity").record.id for _ in range(2))
    assert_in_words(compare(project, [first, second]))
    assert_in_words(make_outlook(project, Progress(), ["polarity"]).result)
    assert passed(audit_run(project, first, Progress(), cuts=1).result)
    write_report(project, first, tmp_path / "report.html")
    assert not NOT_A_NUMBER.search(re.sub("<[^>]*>", " ", (tmp_path / "report.html").read_text("utf-8")))


@pytest.mark.parametrize(("sessions", "said"), [(STILL_SESSIONS - 1, False), (STILL_SESSIONS, True)])
def test_a_price_is_still_only_after_an_unbroken_month(sessions, said):
    close = pd.Series([1.0, *[2.0] * (sessions + 1), *[3.0] * 10])
    prices = pd.DataFrame({"ticker": "A", "close": close, "reference": close.shift()})
    assert bool(still_prices(prices, ["A"])) == said
    assert not still_prices(prices, ["B"])


def test_a_note_gives_only_the_reasons_of_the_columns_that_have_blanks():
    wording = Wording({"fit": ("Fit", "In sample.")}, {}, blanks={"fit": {"a|b": "too few", "c": "no price"}})
    frame = pd.DataFrame({"a": [1.0], "b": np.nan, "c": 2.0})
    assert wording.table("fit", frame).note == "In sample. Blank: too few."
