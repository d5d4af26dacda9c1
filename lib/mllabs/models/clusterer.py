"""What k-means and the Gaussian mixture share."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from mllabs.features.encoders import VectorEncoder, dense_floats
from mllabs.features.inputs import as_features
from mllabs.models.estimator import Estimator, check_count
from mllabs.support.arrays import Floats, Ints
from mllabs.support.errors import DataError

if TYPE_CHECKING:
    from typing_extensions import Self


@dataclass(eq=False)
class Clusterer(Estimator, ABC):
    k: int = 3
    restarts: int = 10
    max_iterations: int = 1000
    scale: bool = False
    seed: int = 0
    _estimator_type = "clusterer"

    @abstractmethod
    def _learn(self, X: Floats) -> Ints:
        """Returns each row's cluster."""

    @abstractmethod
    def _assign(self, X: Floats) -> Ints: ...

    def check_settings(self) -> None:
        for name in "k", "restarts", "max_iterations":
            check_count(name, getattr(self, name))

    def fit(self, X: Any, y: object = None) -> "Self":
        points = dense_floats(self._start_fit(X, VectorEncoder(scale=self.scale)))
        check_enough_points(points, self.k)
        self.labels_ = self._learn(points)
        return self

    def fit_predict(self, X: Any, y: object = None) -> Ints:
        return self.fit(X).labels_

    def predict(self, X: Any) -> Any:
        """The cluster of one point, or an array of them for a table of points."""
        clusters = self._assign(self.points(X))
        return int(clusters[0]) if as_features(X)[1] else clusters

    def points(self, X: Any) -> Floats:
        """The rows in the space that the clusters live in."""
        return dense_floats(self._encoded(as_features(X)[0]))


def check_enough_points(X: Floats, k: int) -> None:
    if not X.shape[1]:
        raise DataError("there is no column to cluster by")
    # The first rows nearly always settle it, without sorting all of them.
    if len(np.unique(X[: 4 * k], axis=0)) < k and (distinct := len(np.unique(X, axis=0))) < k:
        raise DataError(f"{k} clusters need {k} distinct points, but there are only {distinct}")
