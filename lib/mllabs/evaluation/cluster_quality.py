"""How well clusters fit their rows, and how well they agree with a label."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mllabs.estimators.clusterer import Clusterer
from mllabs.estimators.kmeans import KMeans
from mllabs.estimators.mixture import GaussianMixture
from mllabs.kernels.distances import squared_norms
from mllabs.kernels.nearest_center import near_origin
from mllabs.kernels.sampling import content_order, fingerprints
from mllabs.kernels.sums import sums_by_group
from mllabs.support.arrays import Ints, Matrix, dense, is_sparse
from mllabs.tables.cells import Coded
from mllabs.tables.examples import Features

SILHOUETTE_ROWS = 3000


class Silhouettes:
    """The distances among the rows, or a sample of them, measured once for every k."""

    def __init__(self, X: Matrix) -> None:
        self.rows: Ints = np.arange(X.shape[0])
        if X.shape[0] > SILHOUETTE_ROWS:
            order = content_order(fingerprints(X)[:, None] if is_sparse(X) else X)
            self.rows = np.random.default_rng(0).permutation(order)[:SILHOUETTE_ROWS]
        X = near_origin(X[self.rows])
        self.distances, norms = dense(-2 * X @ X.T), squared_norms(X)
        self.distances += norms
        self.distances += norms[:, None]
        np.sqrt(self.distances.clip(min=0, out=self.distances), out=self.distances)
        np.fill_diagonal(self.distances, 0)

    def mean(self, clusters: Ints) -> float | None:
        """Of (b - a) / max(a, b), where a is a row's mean distance to the rest of its cluster, and
        b to the nearest other cluster. A row that is alone counts 0."""
        _, own, sizes = np.unique(clusters[self.rows], return_inverse=True, return_counts=True)
        if len(sizes) < 2:
            return None
        sums, places = sums_by_group(self.distances, own, len(sizes)), (own, np.arange(len(own)))
        a = sums[places] / (sizes[own] - 1).clip(min=1)
        sums[places] = np.inf
        b = (sums / sizes[:, None]).min(axis=0)
        return float(np.mean((sizes[own] > 1) * (b - a) / np.maximum(a, b).clip(min=1e-300)))


def bic(model: GaussianMixture) -> float:
    """parameters · log n - 2 · log-likelihood. The lowest is best."""
    fit, coded = model.learned, model.encoder_.fields("categorical") + model.encoder_.fields("text")
    (k, d), n = fit.means.shape, len(fit.labels)
    each = d + d * (d + 1) // 2 + sum(max(len(field.values) - 1, 0) for field in coded)
    return float((k * each + k - 1) * np.log(n) - 2 * n * fit.log_likelihood)


def adjusted_rand(first: Ints, second: Ints) -> float:
    """Of the pairs of rows that either puts together, the share that both do, scaled so that chance
    gives 0 and full agreement 1.

    >>> adjusted_rand(np.array([0, 0, 1, 1]), np.array([1, 1, 0, 0]))
    1.0
    """

    def pairs(codes: Ints) -> float:
        counts = np.unique(codes, return_counts=True)[1]
        return float(counts @ (counts - 1.0)) / 2

    both = pairs(first.astype(np.int64) * (second.max(initial=0) + 1) + second)
    by_chance = pairs(first) * pairs(second) / max(pairs(0 * first), 1)
    most = (pairs(first) + pairs(second)) / 2
    return (both - by_chance) / (most - by_chance) if most > by_chance else 1.0


def measures_of(
    models: Sequence[Clusterer], X: Features, classes: Coded | None
) -> list[dict[str, Any]]:
    """Silhouettes take longer than one clustering, so only a choice of k has them."""
    wants_silhouettes = len(models) > 1 and isinstance(models[0], KMeans)
    silhouettes = Silhouettes(models[0].points(X)) if wants_silhouettes else None
    measured: list[dict[str, Any]] = []
    for model in models:
        own: dict[str, Any] = {"k": model.k}
        measured.append(own)
        if isinstance(model, GaussianMixture):
            own |= {"log_likelihood": model.learned.log_likelihood, "bic": bic(model)}
            own["collapsed"] = model.learned.collapsed
        else:
            own["distortion"] = model.learned.distortion
        if silhouettes:
            own["silhouette"] = silhouettes.mean(model.labels_)
        if classes and (known := classes.codes >= 0).any():
            own["adjusted_rand"] = adjusted_rand(model.labels_[known], classes.codes[known])
    return measured


def merit(model: Clusterer, measured: dict[str, Any]) -> tuple[float, float]:
    """A collapsed component has a huge likelihood and no meaning, so such mixtures come last."""
    if isinstance(model, GaussianMixture):
        return -model.learned.collapsed / model.k, -measured["bic"]
    return 0, -1 if measured.get("silhouette") is None else measured["silhouette"]
