"""What k-means and the Gaussian mixture share."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from mllabs.estimators.base import Estimator
from mllabs.features.encoders import Encoder
from mllabs.features.inputs import fit_schema, read_parts
from mllabs.features.vectors import ShiftFreeEncoder, VectorEncoder, dense_floats
from mllabs.kernels.nearest_center import AnyPoints
from mllabs.kernels.parallel import in_parallel, one_blas_thread
from mllabs.kernels.sampling import fingerprints
from mllabs.models.kmeans import kmeans_plus_plus
from mllabs.support.arrays import Ints, Matrix, Weights, is_sparse
from mllabs.support.errors import DataError, check_whole_number

FEWEST_SPARSE_CELLS = 100_000
RESTART_ROWS = 50_000  # on much more data, restarts compete on a sample and the best goes on


@dataclass(eq=False)
class Clusterer(Estimator):
    k: int = 3
    restarts: int = 10
    max_iterations: int = 1000
    scale: bool = False
    seed: int = 0
    start: Any = None
    _estimator_type = "clusterer"

    @abstractmethod
    def _learn(self, X: Matrix, weights: Weights, encoder: Encoder, earlier: Any) -> Any:
        """The `Learned` record, which has `labels`: of one run that goes on from an `earlier`
        record or from `start`, or else of the best restart."""

    @abstractmethod
    def _assign(self, X: Matrix) -> Ints: ...

    def check_settings(self) -> None:
        for name in "k", "restarts", "max_iterations":
            check_whole_number(name, getattr(self, name))

    def _encoder(self) -> Encoder:
        return (ShiftFreeEncoder if self.start is None else VectorEncoder)(scale=self.scale)

    def fit(self, X: Any, y: object = None, sample_weight: Any = None) -> Self:
        table, weights = self._training_rows(X, sample_weight)
        rows: Ints = np.arange(table.shape[0])
        if self.start is None:  # so that no start depends on the order of the rows
            rows = read_parts(fit_schema(table, False), table).in_order()
        if weights is not None:
            rows = rows[weights[rows] > 0]
            weights = weights[rows]
        encoder, as_given = self._encoder(), self.start is not None and weights is None
        points = _floats(encoder.fit_transform(table if as_given else table[rows], weights))
        check_enough_points(points, self.k)
        with one_blas_thread():
            earlier = None
            if self.start is None and len(rows) > 2 * RESTART_ROWS:
                some = np.random.default_rng(self.seed).choice(len(rows), RESTART_ROWS, False)
                if _distinct_up_to(points[some], self.k) >= self.k:
                    theirs = None if weights is None else weights[some]
                    earlier = self._learn(points[some], theirs, encoder, None)
            self.keep(encoder, learned := self._learn(points, weights, encoder, earlier))
        self.labels_ = self.predict(table) if len(rows) < table.shape[0] else np.empty_like(rows)
        self.labels_[rows] = learned.labels
        return self

    def _restarts[Run](
        self, points: AnyPoints, weights: Weights, run: Callable[..., Run]
    ) -> list[Run]:
        """run(k-means++ centres). Each has its own generator, so threads change nothing."""
        w = np.ones(points.X.shape[0]) if weights is None else weights
        rngs = np.random.default_rng(self.seed).spawn(self.restarts)
        return in_parallel(lambda r: run(kmeans_plus_plus(points, self.k, r, w)), rngs, "restarts")

    def fit_predict(self, X: Any, y: object = None, sample_weight: Any = None) -> Ints:
        return np.asarray(self.fit(X, y, sample_weight).labels_)

    def predict(self, X: Any) -> Any:
        """The cluster of one point, or an array of them for a table of points."""
        points, single = self.encoded(X)
        clusters = self._assign(_floats(points))
        return int(clusters[0]) if single else clusters

    def points(self, X: Any) -> Matrix:
        """The rows in the space that the clusters live in. Words and many categories are sparse."""
        return _floats(self.encoded(X)[0])


def _floats(X: Matrix) -> Matrix:
    """Sparse only where that saves much."""
    if not is_sparse(X) or X.shape[0] * X.shape[1] < max(4 * X.nnz, FEWEST_SPARSE_CELLS):
        return dense_floats(X)
    X = X.astype(float)
    X.sum_duplicates()
    return X


def check_enough_points(X: Matrix, k: int) -> None:
    if not X.shape[1]:
        raise DataError("there is no column to cluster by")
    if (distinct := _distinct_up_to(X, k)) < k:
        found = "there is only one sample" if X.shape[0] == 1 else f"there are only {distinct}"
        raise DataError(f"{k} clusters need {k} distinct points, but {found}")


def _distinct_up_to(X: Matrix, enough: int) -> int:
    """The first rows nearly always have enough, without looking at all of them."""
    if is_sparse(X):
        return len(np.unique(fingerprints(X)))
    seen: set[bytes] = set()
    for row in X:
        seen.add((row + 0.0).tobytes())
        if len(seen) == enough:
            break
    return len(seen)
