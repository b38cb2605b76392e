from dataclasses import replace

import pandas as pd
import pytest

import finished_runs
from markets import market, nothing
from newsvol.desk.challenges import Claim
from newsvol.desk.hindsight import Snapshot
from newsvol.desk.placebo import methods_for, p_value, placebo, placebo_run
from newsvol.errors import NewsVolError
from newsvol.jobs.progress import Progress
from newsvol.studies.catalogue import STUDIES
from newsvol.studies.evidence import Evidence
from newsvol.studies.result import Column, Result, Table

POLARITY = STUDIES["polarity"]
QUICK = POLARITY.settings.parse({"refit": "year", "models": "wordlist"})


def scripted(*statistics, data=None, p=0.01):
    """A study whose reruns give these t statistics in turn: None for no test, and an error to raise it."""
    script, data = iter(statistics), data or market(surprises=nothing, trends=nothing)
    tickers = data.names("news")

    def result(statistic):
        if isinstance(statistic, Exception):
            raise statistic
        rows = pd.DataFrame({"date": 0, "ticker": tickers, "model": "m", "t": statistic})
        return Result("Too few.", None, [], {"forecasts": Table("", rows)}, [], [])

    def evidence(frames, _):
        t = frames["forecasts"]["t"][0]
        return None if t is None else Evidence("m", "twin", "y", Column("Gain", ".1f"), t, t, p)

    study = replace(POLARITY, run=lambda *_: result(next(script)), evidence=evidence)
    return Claim(study, QUICK, Snapshot.of(data), result(statistics[0]))


def test_twenty_stocks_allow_nineteen_shuffles_however_many_are_asked_for():
    made = scripted(3.0, *[0.0] * 19, data=market(stocks=20, years=1, bars=nothing))
    assert methods_for(made.result, QUICK) == ["shift", "shuffle"]
    result = placebo(made, Progress(), "shuffle", draws=99)
    assert result.verdict == "The real news beat all 19 placebos shuffled across tickers (p = 0.050)."
    assert result.notes[-1] == "Of the 99 placebos asked for, the data allows 19."


def test_ties_count_against_the_real_news():
    result = placebo(scripted(2.0, 2.0, 3.0, *[0.0] * 17), Progress())
    assert p_value(result) == (1 + 2) / (1 + 19)
    assert "2 of 19" in result.verdict


def test_beating_the_placebos_is_not_taken_for_beating_the_twin():
    result = placebo(scripted(0.5, *[-1.0] * 19, p=0.3), Progress())
    assert result.verdict.endswith("(p = 0.050), but it did not beat the no-news twin.")


def test_placebos_that_give_no_test_are_left_out_and_counted():
    result = placebo(scripted(5.0, NewsVolError("No story."), None, *[0.0] * 17), Progress())
    assert p_value(result) == 1 / 18
    assert "too few to tell" in result.verdict
    assert (result.funnel[-1].kept, result.funnel[-1].lost) == (17, 2)
    assert result.notes[-1].endswith("No story.")


@pytest.mark.parametrize(
    ("statistics", "asked", "message"),
    [
        ([None], {}, "made no test"),
        ([1.0, *[None] * 19], {}, "No placebo could be tested"),
        ([1.0], {"draws": 5}, "at least 19"),
        ([1.0], {"method": "shuffle"}, "takes 20 stocks"),
        ([1.0], {"method": "stir"}, "Choose from"),
    ],
)
def test_what_cannot_be_tested_is_refused(statistics, asked, message):
    with pytest.raises(NewsVolError, match=message):
        placebo(scripted(*statistics), Progress(), **asked)


def test_a_few_months_of_news_are_too_few_to_shift():
    short = market(news=lambda news: news[news["time"] > "2024-06"])
    with pytest.raises(NewsVolError, match="too short"):
        placebo(scripted(1.0, data=short), Progress())


def test_drawing_again_with_another_seed_shows_what_the_earlier_draws_gave(tmp_path, monkeypatch):
    project, unbeaten, beaten = finished_runs.copy_into(tmp_path), [2.0, 3.0, *[0.0] * 18], [2.0, *[0.0] * 19]
    made = scripted(*unbeaten, *unbeaten, *beaten)
    monkeypatch.setattr(Claim, "of", lambda *_: made)
    _, repeat, redrawn = (placebo_run(project, 1, Progress(), seed=seed).result for seed in (1, 1, 2))
    assert repeat.notes[-1] == "The placebos were drawn with seed 1."
    assert (
        redrawn.notes[-1] == "Other placebos were drawn for this run before: p = 0.100 from 19 with seed 1."
    )
