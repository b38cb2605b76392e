"""The quick settings that placebos and benchmarks use must give the verdict that the full ones do."""

import pytest

from markets import market
from newsvol.evaluation.comparisons import LEVEL
from newsvol.jobs.progress import Progress
from newsvol.studies.catalogue import STUDIES

SMALL = {
    "polarity": {"refit": "year"},
    "volatility": {"refit_every": 250, "min_window": 380, "horizons": "5,1"},
    "vix": {"topics": 6, "sweeps": 20, "refit_every": 250},
    "headlines": {"period": "month", "min_window": 12, "targets": "trend", "lime_documents": 1},
}


def test_every_forecasting_study_is_covered():
    assert set(SMALL) == {name for name, study in STUDIES.items() if study.forecasts}


@pytest.mark.parametrize("name", SMALL)
def test_the_quick_settings_give_the_same_evidence_and_verdict(name):
    study = STUDIES[name]
    full = study.settings.parse(SMALL[name])
    quick = study.for_verdict(full)
    assert quick != full

    def outcome(settings):
        result = study.run(market(), settings, Progress())
        found = study.evidence(result.frames(), settings)
        assert result.news_helped == (found.effect > 0 and found.p < LEVEL)
        words = (result.verdict.partition(", but")[0], found.model, found.twin, found.target)
        return words, (found.effect, found.statistic, found.p)

    (words, numbers), (quick_words, quick_numbers) = outcome(full), outcome(quick)
    assert quick_words == words
    assert quick_numbers == pytest.approx(numbers, rel=1e-9)
    assert numbers[1] != 0
