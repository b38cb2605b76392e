"""A support vector machine with the sigmoid kernel, on tf-idf."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix

from newsvol.models.classifiers.documents import Classifier, Documents, Vocabulary, unit_scale
from newsvol.models.classifiers.linear import NullClassifier

ROWS_AT_ONCE = 1000


@dataclass(frozen=True, eq=False)
class SigmoidMachine:
    """Margin = intercept + sum of weight x tanh(gamma x tf-idf . support vector)."""

    vocabulary: Vocabulary
    gamma: float
    vectors: csr_matrix
    weights: np.ndarray
    intercept: float

    def scores(self, documents: Documents) -> np.ndarray:
        # One matrix product is many times faster than libsvm's pass over each pair.
        rows = self.gamma * self.vocabulary.tf_idf(documents)
        margins = [
            self.weights @ np.tanh(self.vectors @ rows[first : first + ROWS_AT_ONCE].T.toarray())
            for first in range(0, len(documents), ROWS_AT_ONCE)
        ]
        return self.intercept + np.concatenate(margins)


def fit_svm(documents: Documents, labels: np.ndarray, seed: int) -> Classifier:
    """The classes are weighted equally, or the margin would put everything in the larger."""
    from sklearn.svm import SVC

    vocabulary = Vocabulary.learn(documents)
    features = vocabulary.tf_idf(documents)
    if not features.nnz:
        return NullClassifier()
    gamma = unit_scale(features) ** 2
    model = SVC(kernel="sigmoid", gamma=gamma, class_weight="balanced").fit(features, labels)
    weights = model.dual_coef_.toarray()[0]
    return SigmoidMachine(vocabulary, gamma, features[model.support_], weights, model.intercept_[0])
