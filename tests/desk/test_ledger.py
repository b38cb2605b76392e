import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

import finished_runs
from newsvol.desk.ledger import in_brief, ledger
from newsvol.errors import NewsVolError
from newsvol.evaluation.sharpe import Sharpe
from newsvol.store import runs, trials
from newsvol.studies.polarity import STUDY
from newsvol.studies.result import Column
from newsvol.studies.runs import delete_runs, load_run
from newsvol.studies.trials import Outcome


def save(project, p, sharpe=None, data="first", **settings):
    outcome = (
        Outcome(Column("Effect"), 0.1, stats.norm.isf(p), p, sharpe and Sharpe(sharpe, 1000, 0, 3))
        if p
        else Outcome()
    )
    stored = STUDY.settings.parse(settings).model_dump(mode="json")
    empty = {"seconds": 1, "versions": {}, "summary": {"verdict": "", "news_helped": None}, "frames": {}}
    return runs.save(
        project, "polarity", fingerprint=data, settings=stored, outcome=outcome.stored(), **empty
    ).id


def variants(project, run):
    return ledger(project, run).tables["variants"].frame


def test_the_correction_is_holms_and_deleting_the_failures_does_not_undo_it(project):
    p_values = [0.02, 0.4, 0.03, 0.7]
    best, *others = (save(project, p, seed=seed) for seed, p in enumerate(p_values))
    delete_runs(project, others)
    found = ledger(project, best)
    assert list(variants(project, best)["corrected_p"]) == pytest.approx(
        multipletests(p_values, method="holm")[1]
    )
    assert found.verdict.endswith("its p = 0.020 becomes p = 0.080, which chance could explain.")
    assert found.news_helped is False
    assert list(variants(project, best).loc[1, ["tried_as", "difference"]]) == ["Run 2 (deleted)", "Seed: 1"]


def test_a_repeat_is_no_new_variant_but_other_data_is(project):
    first = save(project, 0.01)
    save(project, 0.01)
    assert in_brief(ledger(project, first)) == ""
    save(project, 0.2, data="second")
    save(project, None, min_train=5000)
    assert list(variants(project, first)["difference"]) == [
        "This variant",
        "Other data",
        "Warm-up: 5000 stories",
    ]
    assert in_brief(ledger(project, first)) == "3 variants tried · Corrected p: 0.020 (naive 0.010)"
    assert ledger(project, 4).verdict.endswith("made no test to correct.")


def test_trading_rules_share_a_test_but_deflate_the_sharpe_ratio(project):
    ratios = [0.07, 0.01, -0.02, 0.03]
    best, *_ = [save(project, 0.02, ratio, hold=hold) for hold, ratio in enumerate(ratios, 1)]
    own = variants(project, best).iloc[0]
    luck = np.std(ratios, ddof=1) * (
        0.4227843 * stats.norm.isf(1 / 4) + 0.5772157 * stats.norm.isf(1 / (4 * np.e))
    )
    scale = np.sqrt(999 / (1 + 0.07**2 / 2))
    assert own["corrected_p"] == 0.02
    assert own["naive_sharpe"] == pytest.approx(stats.norm.cdf(0.07 * scale))
    assert own["deflated_sharpe"] == pytest.approx(stats.norm.cdf((0.07 - luck) * scale))


def test_a_run_whose_trial_cannot_be_recorded_is_not_stored(project, monkeypatch):
    monkeypatch.setattr(trials, "add", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        save(project, 0.01)
    assert runs.history(project) == []


def test_each_studys_ledger_holds_the_figures_of_its_result(tmp_path):
    project = finished_runs.copy_into(tmp_path)
    for study in ("polarity", "volatility", "vix", "headlines"):
        number = finished_runs.NUMBERS[study]
        (p,) = variants(project, number)["p"]
        assert ("p < 0.001" if p < 0.001 else f"p = {p:.3f}") in load_run(project, number).result.verdict
    performance = load_run(project, 1).result.frames()["performance"]
    assert variants(project, 1)["sharpe"][0] == pytest.approx(performance["net_sharpe"][0])
    assert ledger(project, finished_runs.NUMBERS["topics"]).news_helped is None
    with pytest.raises(NewsVolError, match="no run 9"):
        ledger(project, 9)


def test_a_damaged_run_of_format_1_still_counts_and_can_be_deleted(project):
    damaged, sound = save(project, 0.3), save(project, 0.01, seed=1)
    with project.writing() as db:
        db.execute("UPDATE trials SET outcome = NULL WHERE run = ?", [damaged])
        db.execute("UPDATE runs SET summary = '{' WHERE id = ?", [damaged])
    assert len(variants(project, sound)) == 2
    delete_runs(project, [damaged])
    assert list(variants(project, sound)["tried_as"]) == ["Run 1 (deleted)", "Run 2"]
