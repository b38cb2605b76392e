"""LIME of the linear model against the lime package: the same explanations, and the CPU time of each.

    python benchmarks/lime_linear.py [PROJECT] [--documents N] [--samples N] [--others]

The documents are those of a project, or else of the simulated market. The package explains scikit-learn's
pipeline with the same weights, as a notebook would. With --others, the other models' explanations are timed too.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from lime.lime_text import LimeTextExplainer
from sklearn.feature_extraction.text import CountVectorizer
from threadpoolctl import threadpool_limits

from newsvol.demo import write_demo
from newsvol.evaluation import explanations
from newsvol.evaluation.classification import Calibration
from newsvol.jobs.progress import Progress
from newsvol.models.classifiers.documents import Documents
from newsvol.models.classifiers.linear import Logit
from newsvol.store.project import Project
from newsvol.studies.dataset import Dataset
from newsvol.studies.headlines.forecasts import Corpus, Lesson, folds
from newsvol.studies.headlines.sample import select
from newsvol.studies.headlines.settings import HeadlinesSettings

WORDS = 8
UNCALIBRATED = Calibration(0.0, 1.0)


def timed(work: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    began = time.process_time()
    return work(*arguments), time.process_time() - began


def by_the_package(
    model: Logit, document: Documents, samples: int
) -> tuple[list[tuple[str, float]], list[str]]:
    """The explanation, and the copies. Terms are written as their numbers, which need no stemming."""
    ids, copies = np.unique(document.terms.ids), []
    counter = CountVectorizer(analyzer=str.split, vocabulary=ids.astype(str))

    def chances(texts: list[str]) -> np.ndarray:
        copies.extend(texts)
        counts = counter.transform(texts)
        largest = np.maximum(counts.max(axis=1).toarray().ravel(), 1)
        chance = UNCALIBRATED(model.intercept + counts @ model.weights_of(ids) / largest)
        return np.column_stack([1 - chance, chance])

    text = " ".join(document.terms.ids.astype(str))
    found = LimeTextExplainer(random_state=0).explain_instance(
        text, chances, num_features=WORDS, num_samples=samples
    )
    return found.as_list(), copies


def by_newsvol(model: Logit, document: Documents, samples: int) -> explanations.Explanation:
    return explanations.shortlist(model, UNCALIBRATED, document, samples, 0).explanation(WORDS)


def compare(model: Logit, documents: list[Documents], samples: int) -> None:
    ours, theirs, same, gap = [], [], 0, 0.0
    for document in documents:
        (expected, copies), seconds = timed(by_the_package, model, document, samples)
        theirs.append(seconds)
        ours.append(timed(by_newsvol, model, document, samples)[1])
        written = np.unique(document.terms.ids).astype(str)
        kept = CountVectorizer(analyzer=str.split, vocabulary=written).transform(copies).toarray() > 0
        found = explanations.shortlist_from(model, UNCALIBRATED, document, kept).explanation(WORDS)
        words, influences = zip(*expected, strict=True)
        same += found.ids.astype(str).tolist() == list(words)
        gap = max(gap, np.abs(found.influences - influences).max())
    ratios = np.divide(theirs, ours)
    print(f"Same words in the same order: {same} of {len(documents)}; largest difference {gap:.1e}")
    print(f"A document: lime {1000 * np.mean(theirs):.0f} ms, NewsVol {1000 * np.mean(ours):.1f} ms")
    print(
        f"{sum(theirs) / sum(ours):.0f}x faster in all; {ratios.min():.0f}x to {ratios.max():.0f}x by document"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", nargs="?", type=Path)
    parser.add_argument("--documents", type=int, default=12)
    parser.add_argument("--samples", type=int, default=5000)
    parser.add_argument("--others", action="store_true")
    options, settings = parser.parse_args(), HeadlinesSettings()
    with tempfile.TemporaryDirectory() as folder:
        project = (
            Project.open(options.project) if options.project else write_demo(Path(folder) / "demo.newsvol")
        )
        data = Dataset.from_project(project)
        sample = select(data, settings, Progress())
        frames = {
            "documents": sample.documents,
            "headlines": sample.headlines,
            "companies": data.rows("companies"),
        }
    corpus = Corpus.read(frames, settings, Progress())
    fold = list(folds(corpus.rows, "trend", settings))[-2]
    by_length = fold.test[np.argsort(np.diff(corpus.terms.offsets)[fold.test])]
    rows = by_length[np.linspace(0, len(by_length) - 1, options.documents).astype(int)]
    documents = [corpus.documents.take(np.array([row])) for row in rows]
    sizes = [len(np.unique(document.terms.ids)) for document in documents]
    print(
        f"{len(rows)} documents of {min(sizes)} to {max(sizes)} distinct words, {options.samples:,} copies each"
    )

    with threadpool_limits(1):
        logit = Lesson.of("logit", fold, corpus, settings).fit()
        assert isinstance(logit, Logit)
        by_the_package(logit, documents[0], 100)
        compare(logit, documents, options.samples)
        for name in ("svm", "dense", "lstm", "fasttext") * options.others:
            model = Lesson.of(name, fold, corpus, settings).fit()
            seconds = [
                timed(explanations.explain, model, UNCALIBRATED, document, options.samples, WORDS, 0)[1]
                for document in documents
            ]
            print(f"{name}: {1000 * np.mean(seconds):.0f} ms a document")


if __name__ == "__main__":
    main()
