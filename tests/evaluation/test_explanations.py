from dataclasses import replace

import numpy as np
import pytest
from lime.lime_text import LimeTextExplainer
from numpy.testing import assert_allclose, assert_array_equal

from corpora import planted
from newsvol.evaluation import explanations
from newsvol.evaluation.classification import Calibration
from newsvol.models.classifiers.documents import Documents
from newsvol.models.classifiers.linear import fit_logit
from newsvol.models.classifiers.svm import fit_svm

TEXTS, TERMS, DOCUMENTS, LABELS = planted(400)
LOGIT = fit_logit(DOCUMENTS, LABELS, 0, words=True, prices=True)
CALIBRATION = Calibration(-0.2, 0.8)


def by_the_lime_package(model, row, samples):
    """Its explanation of a text, and the words that each of its copies kept."""
    number, kept = {term: number for number, term in enumerate(TERMS.vocabulary)}, []

    def chances(texts):
        copies = [[number[word] for word in text.split()] for text in texts]
        kept.extend(np.isin(np.unique(copies[0]), copy) for copy in copies)
        offsets = np.cumsum([0, *map(len, copies)])
        terms = replace(DOCUMENTS.terms, ids=np.concatenate(copies).astype(int), offsets=offsets)
        prices = DOCUMENTS.prices[[row] * len(texts)]
        chance = CALIBRATION(model.scores(Documents(terms, prices, np.zeros(len(texts)))))
        return np.column_stack([1 - chance, chance])

    found = LimeTextExplainer(random_state=row).explain_instance(
        TEXTS[row], chances, num_features=8, num_samples=samples
    )
    return found, np.array(kept)


def by_shortlist(model, calibration, document, kept, words):
    return explanations.shortlist_from(model, calibration, document, kept).explanation(words)


@pytest.mark.parametrize(
    ("model", "method", "samples"),
    [
        (LOGIT, by_shortlist, 400),
        (LOGIT, by_shortlist, 14),
        (fit_svm(DOCUMENTS, LABELS, 0), explanations.explain_black_box, 400),
    ],
)
def test_explanations_equal_the_lime_packages_on_the_same_copies(model, method, samples, monkeypatch):
    monkeypatch.setattr(explanations, "TERMS_AT_ONCE", 5000)
    for row in range(3):
        expected, kept = by_the_lime_package(model, row, samples)
        found = method(model, CALIBRATION, DOCUMENTS.take(slice(row, row + 1)), kept, 8)
        words, influences = zip(*expected.as_list(), strict=True)
        assert_array_equal(TERMS.vocabulary[found.ids], words)
        assert_allclose(found.influences, influences, atol=1e-9)
        assert found.rsquared == pytest.approx(expected.score)


def test_copies_lose_every_number_of_words_equally_often_and_the_first_loses_none():
    kept = explanations.perturb(5, 20_001, np.random.default_rng(0))
    assert kept[0].all()
    assert_allclose(np.bincount((~kept[1:]).sum(axis=1)) / 20_000, [0, 0.2, 0.2, 0.2, 0.2, 0.2], atol=0.01)
    assert_allclose(kept.mean(axis=0), 0.4, atol=0.01)


@pytest.mark.parametrize(("word", "sign"), [("surge", 1), ("slump", -1)])
def test_the_planted_word_leads_its_documents_explanation(word, sign):
    row = next(row for row, text in enumerate(TEXTS) if word in text)
    found = explanations.shortlist(
        LOGIT, CALIBRATION, DOCUMENTS.take(slice(row, row + 1)), 500, 0
    ).explanation(8)
    assert (TERMS.vocabulary[found.ids[0]], np.sign(found.influences[0])) == (word, sign)


def test_the_exact_contributions_add_up_to_the_log_odds():
    document = DOCUMENTS.take(slice(1))
    _, parts = explanations.contributions(LOGIT, document)
    total = LOGIT.intercept + LOGIT.price_parts(document).sum() + parts.sum()
    assert total == pytest.approx(LOGIT.scores(document)[0])
