"""The functions of the clustering and Enron homework."""

from collections.abc import Sequence
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from mllabs.assignments.naive_bayes import most_probable
from mllabs.estimators.clusterer import check_enough_points
from mllabs.estimators.kmeans import KMeans
from mllabs.estimators.naive_bayes import MultinomialNaiveBayes
from mllabs.kernels.distances import all_distances
from mllabs.labs import gmm, kmeans
from mllabs.models.multinomial import class_probabilities
from mllabs.parsers import enron
from mllabs.parsers.text import PathLike
from mllabs.support.arrays import Floats, Matrix, csr
from mllabs.support.errors import DataError

Document = Sequence[tuple[int, int]]  # (word id, count)
Documents = Sequence[Document]


def load_vocab(path: PathLike) -> dict[int, str]:
    return enron.read_vocabulary(Path(path))


def load_docs(features: PathLike, labels: PathLike) -> tuple[list[Document], list[int]]:
    documents = enron.read_documents(Path(features))
    pairs = list(zip(documents.words.tolist(), documents.counts.astype(int).tolist(), strict=True))
    X: list[Document] = [pairs[start:stop] for start, stop in pairwise(documents.starts.tolist())]
    return X, enron.read_labels(Path(labels), documents.ids).tolist()


def _counts(X: Documents, vocab_size: int) -> Matrix:
    words, counts = np.array(list(chain.from_iterable(X))).reshape(-1, 2).T
    if len(words) and not 0 <= words.min() <= words.max() < vocab_size:
        raise DataError(f"a word id is outside the vocabulary of {vocab_size}")
    starts = np.cumsum([0, *map(len, X)])
    return csr((counts.astype(float), words.astype(int), starts), shape=(len(X), vocab_size))


def nb_train(X: Documents, Y: Any, vocab_size: int, num_classes: int) -> tuple[Floats, Floats]:
    return nb_train_smoothing(X, Y, vocab_size, num_classes, 0.0)


def nb_train_smoothing(
    X: Documents, Y: Any, vocab_size: int, num_classes: int, alpha: float
) -> tuple[Floats, Floats]:
    """The (C, 1) class probabilities and the (C, V) word probabilities."""
    model = MultinomialNaiveBayes(alpha).fit(_counts(X, vocab_size), Y, range(num_classes))
    return class_probabilities(model.learned.class_counts)[:, None], model.word_probabilities()


def nb_predict(X: Documents, class_prob: Any, class_word_prob: Any) -> list[int]:
    """A tie goes to the last class, which is spam."""
    priors, words = np.ravel(class_prob)[::-1], np.asarray(class_word_prob, float)[::-1]
    from_last = most_probable(_counts(X, words.shape[1]), priors, words)
    return [len(priors) - 1 - code for code in from_last.tolist()]


def cluster_points(X: Any, mu: Any) -> dict[int, list[Any]]:
    """The points nearest to each centre, under the numbers from 1 to K."""
    points = np.asarray(X, float)
    labels = all_distances(points, np.asarray(mu, float)).argmin(axis=1)
    return {k + 1: points[labels == k].tolist() for k in range(len(mu))}


def reevaluate_centers(mu: Any, clusters: dict[int, Any]) -> list[Any]:
    """The mean of each cluster. One that is empty keeps its centre."""
    groups = (clusters.get(k + 1, []) for k in range(len(mu)))
    return [
        np.mean(own if len(own) else [old], axis=0).tolist()
        for own, old in zip(groups, mu, strict=True)
    ]


def kmeans_clustering(X: Any, K: int) -> tuple[list[Any], dict[int, list[Any]]]:
    """The centres, and the points of each cluster from 1 to K, from the course's start."""
    points = np.asarray(X, float)
    check_enough_points(points, K)
    model = KMeans(K, start=kmeans.course_start(points, K)).fit(points)
    clusters = {k + 1: points[model.labels_ == k].tolist() for k in range(K)}
    return model.learned.centers.tolist(), clusters


def gmm_clustering(X: Any, K: int, seed: int = 0) -> tuple[list[Any], list[Any]]:
    """The means and the flattened covariances, from the course's start for this seed."""
    model = gmm.course_fit(np.asarray(X, float), K, seed)
    return model.learned.means.tolist(), model.learned.covariances.reshape(K, -1).tolist()
