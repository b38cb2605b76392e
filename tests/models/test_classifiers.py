from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.svm import SVC

from corpora import planted
from newsvol.models.classifiers import linear, networks
from newsvol.models.classifiers.documents import Documents, Vocabulary, unit_scale
from newsvol.models.classifiers.fast_text import fit_fasttext
from newsvol.models.classifiers.svm import fit_svm
from newsvol.text.terms import split_terms

TEXTS, TERMS, DOCUMENTS, LABELS = planted(1000)
TRAIN, TEST = DOCUMENTS.take(slice(600)), DOCUMENTS.take(slice(600, None))
FITS = {
    "logit": partial(linear.fit_logit, words=True, prices=False),
    "logit_prices": partial(linear.fit_logit, words=True, prices=True),
    "svm": fit_svm,
    "dense": networks.fit_dense,
    "lstm": networks.fit_lstm,
    "fasttext": fit_fasttext,
}


def documents_of(texts):
    terms = split_terms(pd.Series(texts), stem=False, stop_words=())
    return Documents.of(terms, np.zeros((len(texts), 2)), np.arange(len(texts)) // 50)


@pytest.mark.parametrize("name", FITS)
def test_every_model_clearly_beats_the_null_classifier_on_planted_words(name):
    scores = FITS[name](TRAIN, LABELS[:600], 0).scores(TEST)
    null = linear.fit_null(TRAIN, LABELS[:600], 0).scores(TEST)
    assert roc_auc_score(LABELS[600:], scores) > roc_auc_score(LABELS[600:], null) + 0.28


@pytest.mark.parametrize("name", ["logit", *list(FITS)[2:]])
def test_a_fit_repeats_exactly_whatever_words_later_documents_bring(name):
    alone, with_later = documents_of(TEXTS[:120]), documents_of([*TEXTS[:120], "aaa mmm zzz surge"])
    first, second = (
        FITS[name](corpus.take(slice(100)), LABELS[:100], 3).scores(corpus.take(slice(100, 120)))
        for corpus in (alone, with_later)
    )
    assert first.std() > 0
    assert_array_equal(first, second)


@pytest.mark.parametrize("name", FITS)
def test_documents_without_words_get_a_finite_score(name):
    empty = documents_of([""] * 8)
    assert np.isfinite(FITS[name](empty, np.arange(8) % 2.0, 0).scores(empty)).all()


def test_tf_idf_is_the_count_over_the_largest_count_times_the_log_of_rarity():
    counts = [Counter(text.split()) for text in TEXTS[:40]]
    spread = Counter(word for count in counts for word in count)
    words = sorted(word for word in spread if spread[word] >= 3)
    expected = [[c[word] / max(c.values()) * np.log(40 / spread[word]) for word in words] for c in counts]
    first = DOCUMENTS.take(slice(40))
    assert_allclose(Vocabulary.learn(first).tf_idf(first).toarray(), expected)


def test_the_logit_is_scikit_learns_with_the_same_penalty():
    one_period = replace(TRAIN, periods=np.zeros(600))
    model = linear.fit_logit(one_period, LABELS[:600], 0, words=True, prices=False)
    train, test = (model.vocabulary.tf_idf(part) for part in (TRAIN, TEST))
    strength = linear.UNTUNED_VARIANCE * unit_scale(train) ** 2
    reference = LogisticRegression(C=strength, tol=1e-10, max_iter=1000).fit(train, LABELS[:600])
    assert_allclose(model.scores(TEST), reference.decision_function(test), atol=1e-4)


def test_the_twin_reads_prices_and_no_words():
    twin = linear.fit_logit(TRAIN, LABELS[:600], 0, words=False, prices=True)
    assert_array_equal(twin.scores(TEST), twin.scores(replace(TEST, terms=TRAIN.terms.take(slice(400)))))
    assert twin.price_weights[0] > 0.1


def test_the_svms_margins_are_libsvms():
    model = fit_svm(TRAIN, LABELS[:600], 0)
    train, test = (model.vocabulary.tf_idf(part).toarray() for part in (TRAIN, TEST))
    reference = SVC(kernel="sigmoid", gamma=model.gamma, class_weight="balanced").fit(train, LABELS[:600])
    assert_allclose(model.scores(TEST), reference.decision_function(test), atol=1e-6)


def test_the_lstm_follows_the_textbook_recursion_over_the_latest_words():
    random = np.random.default_rng(0)
    params = networks.initial_params(networks.LSTM, random, 0.3)
    params["embedding"] *= 20
    documents = documents_of([*TEXTS[:5], " ".join(TEXTS[:20])])
    vocabulary = Vocabulary.learn(documents)
    terms, expected = vocabulary.known(documents.terms), []
    for ids in np.split(terms.ids, terms.offsets[1:-1]):
        memory = hidden = np.zeros(networks.MEMORY)
        states = [hidden] * (len(ids) < networks.LATEST_TERMS)
        for word in params["embedding"][ids[-networks.LATEST_TERMS :]]:
            enter, forget, leave, content = np.split(word @ params["gates"] + hidden @ params["recurrent"], 4)
            memory = expit(forget + 1) * memory + expit(enter) * np.tanh(content)
            hidden = expit(leave) * np.tanh(memory)
            states.append(hidden)
        expected.append((np.max(states, axis=0) @ params["output"] + params["output_bias"])[0])
    assert np.diff(terms.offsets).max() > networks.LATEST_TERMS
    assert_allclose(
        networks.Network(networks.LSTM, vocabulary, params).scores(documents), expected, atol=1e-5
    )
