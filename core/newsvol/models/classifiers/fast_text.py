"""fastText: a softmax on the mean embedding of a document's words and hashed word pairs."""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from newsvol.models.classifiers.documents import MOST_TERMS, Documents, Vocabulary

_LABELS = ("__label__0", "__label__1")
_WORDS = np.array([f"w{number}" for number in range(MOST_TERMS)], object)
_OPTIONS = {"dim": 16, "wordNgrams": 2, "bucket": 20_000, "epoch": 40, "lr": 0.8, "thread": 1, "verbose": 0}


@dataclass(frozen=True, eq=False)
class FastText:
    vocabulary: Vocabulary
    model: Any

    def scores(self, documents: Documents) -> np.ndarray:
        labels, chances = self.model.predict(_lines(self.vocabulary, documents), k=2)
        likelier_over_other = -np.diff(np.log(np.array(chances, float)))[:, 0]
        return np.where(np.array(labels)[:, 0] == _LABELS[1], 1, -1) * likelier_over_other


def fit_fasttext(documents: Documents, labels: np.ndarray, seed: int) -> FastText:
    import fasttext

    vocabulary = Vocabulary.learn(documents)
    lines = _lines(vocabulary, documents)
    # fastText reads its examples from a file, and in the file's order.
    order = np.random.default_rng(seed).permutation(len(lines))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "documents.txt"
        path.write_text("".join(f"{_LABELS[int(labels[row])]} {lines[row]}\n" for row in order), "ascii")
        return FastText(vocabulary, fasttext.train_supervised(str(path), seed=seed, **_OPTIONS))


def _lines(vocabulary: Vocabulary, documents: Documents) -> list[str]:
    terms = vocabulary.known(documents.terms)
    return [" ".join(words) for words in np.split(_WORDS[terms.ids], terms.offsets[1:-1])]
