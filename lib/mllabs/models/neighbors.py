"""k-nearest neighbours: the k training rows closest to x vote on its class.

    p(class | x) = (neighbours of that class) / k

X is (n, d), dense or sparse. The search is exact: speed/search.py returns what
distances.nearest_directly would. Of equally distant rows the earlier one is nearer, and a tied
vote goes to the first class.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mllabs.features.encoders import Encoder, VectorEncoder
from mllabs.features.inputs import as_features
from mllabs.models.classifier import Classifier
from mllabs.models.estimator import check_count
from mllabs.speed.search import NeighborSearch
from mllabs.support.arrays import Floats, Ints, Matrix
from mllabs.support.errors import note


@dataclass(eq=False)
class NearestNeighbors(Classifier):
    """`tree` allows scipy's KDTree on narrow data, which the lab's handout does not.

    By hand: the three nearest to 2 are 1, 0 and 5, which vote a, a and b.

    >>> model = NearestNeighbors(3).train([[0], [1], [5], [6]], ["a", "a", "b", "b"])
    >>> model.predict([2]), model.neighbors([2])
    ('a', (array([[1, 0, 2]]), array([[1., 2., 3.]])))
    """

    k: int = 1
    scale: bool = False
    tree: bool = True

    def check_settings(self) -> None:
        check_count("k", self.k)

    def _encoder(self) -> Encoder:
        return VectorEncoder(scale=self.scale, unit_words=True)

    def _learn(self, X: Matrix, y: Ints) -> None:
        if self.k > len(y):
            note(f"k is {self.k}, more than there are training rows, so all of them vote")
        self.rows_, self.labels_ = X, y

    def _score(self, X: Matrix) -> Floats:
        voters = self.labels_[self._search.nearest(X)[0]]  # (m, k)
        queries, classes = len(voters), len(self.classes_)
        ballots = voters * queries + np.arange(queries)[:, None]
        votes = np.bincount(ballots.ravel(), minlength=classes * queries).reshape(classes, queries)
        with np.errstate(divide="ignore"):
            return np.log(votes.T)

    def neighbors(self, X: Any) -> tuple[Ints, Floats]:
        """(m, k) training rows, nearest first, and their Euclidean distances."""
        encoded = self._encoded(as_features(X)[0])
        rows, squared = self._search.nearest(encoded)
        return rows, np.sqrt(squared)

    @cached_property
    def _search(self) -> NeighborSearch:
        return NeighborSearch(self.rows_, min(self.k, len(self.labels_)), self.tree)
