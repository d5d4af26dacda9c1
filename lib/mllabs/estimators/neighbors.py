"""The nearest-neighbour classifier."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from mllabs.estimators.classifier import Classifier, LinearForm, Scorer, form_in_own_units
from mllabs.features.encoders import Encoder
from mllabs.features.vectors import ShiftFreeEncoder
from mllabs.kernels.neighbors import NeighborSearch, joined
from mllabs.kernels.sampling import fold_copies
from mllabs.kernels.sums import sums_by_group
from mllabs.models import neighbors
from mllabs.support.arrays import Array, Floats, Ints, Matrix, Weights
from mllabs.support.errors import check_whole_number, note
from mllabs.support.limits import check_dense

SCALING_SLACK = 1e-13  # standardising moves a distance by less than this


class TrainingRows(NamedTuple):
    rows: Matrix  # (n, d), dense or sparse
    labels: Ints
    weights: Floats


@dataclass(eq=False)
class NearestNeighbors(Classifier):
    """Every row as near as the k-th votes, so the order of the rows does not matter. Without
    `share_ties` only k rows do, the earliest of equally near ones, as in the lab.

    `tree` allows scipy's KDTree on narrow data, which the lab's handout does not.

    By hand: the three nearest to 2 are 1, 0 and 5, which vote a, a and b.

    >>> model = NearestNeighbors(3).train([[0], [1], [5], [6]], ["a", "a", "b", "b"])
    >>> model.predict([2]), model.neighbors([2])
    ('a', (array([[1, 0, 2]]), array([[1., 2., 3.]])))
    """

    k: int = 1
    scale: bool = False
    tree: bool = True
    share_ties: bool = True
    Learned = TrainingRows

    def check_settings(self) -> None:
        check_whole_number("k", self.k)

    def _encoder(self) -> Encoder:
        return ShiftFreeEncoder(scale=self.scale, unit_words=True)

    def _learn(self, X: Matrix, y: Ints, classes: int, weights: Weights) -> TrainingRows:
        if self.k > len(y):
            note(f"k is {self.k}, more than there are training rows, so all of them vote")
        return TrainingRows(X, y, np.ones(len(y)) if weights is None else weights)

    def _search(self) -> tuple[NeighborSearch, Ints, Floats]:
        """The search, the training rows that it holds, and the votes that each of them has."""
        X, y, weights = self.learned
        k = min(self.k, len(y))
        rows: Ints = np.arange(len(y))
        if folded := fold_copies(X, y, weights, k):
            rows = folded[0]
            X, weights = X[rows], folded[1] if self.share_ties else weights[rows]
        slack = SCALING_SLACK if getattr(self.encoder_, "scale", False) else 0.0
        return NeighborSearch(X, k, self.tree, slack), rows, weights

    def _scorer(self) -> Scorer:
        search, rows, weights = self._once(self._search)
        y, classes = self.learned.labels[rows], len(self.classes_)
        find = neighbors.k_nearest_with_ties if self.share_ties else neighbors.k_nearest

        def scores(X: Matrix) -> Floats:
            with np.errstate(divide="ignore"):
                return np.log(neighbors.votes(find(search, X), y, weights, (X.shape[0], classes)))

        return scores

    def _is_linear(self) -> bool:
        return False

    def linear_form(self) -> LinearForm:
        """Of the rule that takes the nearest class mean: μ_k · x - ‖μ_k‖² / 2."""
        X, y, weights = self.learned
        totals = np.bincount(y, weights, len(self.classes_)).clip(min=1e-300)
        means = sums_by_group(X, y, len(totals), weights) / totals[:, None]
        return form_in_own_units(self.encoder_, means, -np.square(means).sum(axis=1) / 2)

    def _by_blocks(self, work: Callable[[Any], Array], X: Any) -> Array:
        return np.concatenate(self._once(self._search)[0].by_blocks(work, X))

    def neighbors(self, X: Any) -> tuple[Ints, Floats]:
        """(m, k) training rows, nearest and then earliest first, and their Euclidean distances."""
        (queries, _), (search, rows, _) = self.encoded(X), self._once(self._search)
        check_dense(queries.shape[0], 2 * search.k, "the table of neighbours")
        near = joined(search.by_blocks(lambda block: neighbors.k_nearest(search, block), queries))
        return rows[near.row].reshape(-1, search.k), np.sqrt(near.distance).reshape(-1, search.k)
