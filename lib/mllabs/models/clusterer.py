"""What k-means and the Gaussian mixture share."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from mllabs.features.encoders import VectorEncoder, dense_floats
from mllabs.features.inputs import as_features
from mllabs.models.estimator import Estimator, check_count
from mllabs.support.arrays import Floats, Ints
from mllabs.support.errors import DataError
from mllabs.support.parallel import in_parallel

if TYPE_CHECKING:
    from typing_extensions import Self

Run = TypeVar("Run")
RESTART_ROWS = 50_000  # on much more data, restarts compete on a sample and the best goes on


@dataclass(eq=False)
class Clusterer(Estimator, ABC):
    k: int = 3
    restarts: int = 10
    max_iterations: int = 1000
    scale: bool = False
    seed: int = 0
    start: Any = None
    _estimator_type = "clusterer"

    @abstractmethod
    def _learn(self, X: Floats, start: Any) -> Ints:
        """One run from `start`, or the best restart if that is None. Returns each row's cluster."""

    @abstractmethod
    def _as_start(self) -> Any:
        """What was learned, in the form of a `start`."""

    @abstractmethod
    def _assign(self, X: Floats) -> Ints: ...

    def check_settings(self) -> None:
        for name in "k", "restarts", "max_iterations":
            check_count(name, getattr(self, name))

    def fit(self, X: Any, y: object = None) -> "Self":
        points = dense_floats(self._start_fit(X, VectorEncoder(scale=self.scale)))
        check_enough_points(points, self.k)
        start = self.start
        if start is None and len(points) > 2 * RESTART_ROWS:
            sample = points[
                np.random.default_rng(self.seed).choice(len(points), RESTART_ROWS, False)
            ]
            if _distinct_up_to(sample, self.k) >= self.k:
                self._learn(sample, None)
                start = self._as_start()
        self.labels_ = self._learn(points, start)
        return self

    def _each_restart(self, run: Callable[[np.random.Generator], Run]) -> list[Run]:
        """Each has its own generator, so the order in which threads take them changes nothing."""
        return in_parallel(run, np.random.default_rng(self.seed).spawn(self.restarts), "restarts")

    def fit_predict(self, X: Any, y: object = None) -> Ints:
        return self.fit(X).labels_

    def predict(self, X: Any) -> Any:
        """The cluster of one point, or an array of them for a table of points."""
        rows, single = as_features(X)
        clusters = self._assign(self.points(rows))
        return int(clusters[0]) if single else clusters

    def points(self, X: Any) -> Floats:
        """The rows in the space that the clusters live in."""
        return dense_floats(self._encoded(as_features(X)[0]))


def check_enough_points(X: Floats, k: int) -> None:
    if not X.shape[1]:
        raise DataError("there is no column to cluster by")
    if (distinct := _distinct_up_to(X, k)) < k:
        raise DataError(f"{k} clusters need {k} distinct points, but there are only {distinct}")


def _distinct_up_to(X: Floats, enough: int) -> int:
    """The first rows nearly always have enough, without sorting all of them."""
    found = len(np.unique(X[: 4 * enough], axis=0))
    return found if found >= enough else len(np.unique(X, axis=0))
