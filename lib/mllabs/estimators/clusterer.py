"""What k-means and the Gaussian mixture share."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from mllabs.estimators.base import Estimator
from mllabs.features.encoders import Encoder, VectorEncoder, dense_floats
from mllabs.features.inputs import fit_schema, read_parts
from mllabs.kernels.nearest_center import Points
from mllabs.kernels.parallel import in_parallel, one_blas_thread
from mllabs.models.kmeans import kmeans_plus_plus
from mllabs.support.arrays import Floats, Ints, Weights
from mllabs.support.errors import DataError, check_whole_number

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
    def _learn(self, X: Floats, weights: Weights, encoder: Encoder, earlier: Any) -> Any:
        """The `Learned` record, which has `labels`: of one run that goes on from an `earlier`
        record or from `start`, or else of the best restart."""

    @abstractmethod
    def _assign(self, X: Floats) -> Ints: ...

    def check_settings(self) -> None:
        for name in "k", "restarts", "max_iterations":
            check_whole_number(name, getattr(self, name))

    def _encoder(self) -> Encoder:
        return VectorEncoder(scale=self.scale)

    def fit(self, X: Any, y: object = None, sample_weight: Any = None) -> Self:
        table, weights = self._training_rows(X, sample_weight)
        rows: Ints = np.arange(table.shape[0])
        if self.start is None:  # so that no start depends on the order of the rows
            rows = read_parts(fit_schema(table, False), table).in_order()
        if weights is not None:
            rows = rows[weights[rows] > 0]
            weights = weights[rows]
        encoder, as_given = self._encoder(), self.start is not None and weights is None
        points = dense_floats(encoder.fit_transform(table if as_given else table[rows], weights))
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
        self, points: Points, weights: Weights, run: Callable[..., Run]
    ) -> list[Run]:
        """run(k-means++ centres). Each has its own generator, so threads change nothing."""
        w = np.ones(len(points.X)) if weights is None else weights
        rngs = np.random.default_rng(self.seed).spawn(self.restarts)
        return in_parallel(lambda r: run(kmeans_plus_plus(points, self.k, r, w)), rngs, "restarts")

    def fit_predict(self, X: Any, y: object = None, sample_weight: Any = None) -> Ints:
        return np.asarray(self.fit(X, y, sample_weight).labels_)

    def predict(self, X: Any) -> Any:
        """The cluster of one point, or an array of them for a table of points."""
        points, single = self.encoded(X)
        clusters = self._assign(dense_floats(points))
        return int(clusters[0]) if single else clusters

    def points(self, X: Any) -> Floats:
        """The rows in the space that the clusters live in."""
        return dense_floats(self.encoded(X)[0])


def check_enough_points(X: Floats, k: int) -> None:
    if not X.shape[1]:
        raise DataError("there is no column to cluster by")
    if (distinct := _distinct_up_to(X, k)) < k:
        found = "there is only one sample" if len(X) == 1 else f"there are only {distinct}"
        raise DataError(f"{k} clusters need {k} distinct points, but {found}")


def _distinct_up_to(X: Floats, enough: int) -> int:
    """The first rows nearly always have enough, without sorting all of them."""
    found = len(np.unique(X[: 4 * enough], axis=0))
    return found if found >= enough else len(np.unique(X, axis=0))
