"""The nearest-neighbour candidates. Each measures distance over its own scaling of the features."""

from typing import NamedTuple

import numpy as np

from mllabs.auto.basis import Basis
from mllabs.auto.linear import Labelled
from mllabs.auto.pieces import worths
from mllabs.estimators.neighbors import NearestNeighbors
from mllabs.models.neighbors import votes_by_closeness
from mllabs.support.arrays import Floats, Matrix, is_sparse

STANDARD, WORTH, SHARED = "standardised columns", "pieces weighted by worth", "the file's own units"
KS = 4, 8, 16
FEWEST_SHARED = 8  # numeric columns, before they are tried as having one unit, as pixels do


class Near(NamedTuple):
    distance: str
    k: int


def scalings(basis: Basis, X: Matrix, rows: Labelled) -> dict[str, Floats]:
    """A factor for each feature. Among words, or very many categories, neighbours do not help."""
    if is_sparse(X) or not X.shape[1]:
        return {}
    spans, (standard, worth, shared) = basis.spans(), np.zeros((3, X.shape[1]))
    standard[spans.numbers] = standard[spans.categories] = 1
    # Over a column's pieces, the squared distance is about the Manhattan distance between ranks.
    own = slice(spans.pieces.start, spans.categories.stop)
    worth[own] = np.sqrt(worths(X[:, own], rows.y, rows.classes, basis.owners()[own]))
    deviations = np.nan_to_num(basis.deviations, posinf=0)
    if len(deviations) >= FEWEST_SHARED and not len(basis.sizes) and deviations.any():
        shared[spans.numbers] = deviations / deviations.max()
    found = {STANDARD: standard, WORTH: worth, SHARED: shared}
    return {name: scales for name, scales in found.items() if scales.any()}


def scaled(X: Floats, scales: Floats) -> Floats:
    used = np.flatnonzero(scales)
    return np.asarray(X[:, used] * scales[used])


class Voters:
    def __init__(self, points: Floats, rows: Labelled, k: int) -> None:
        self.rows, k = rows, min(k, len(points))
        self.search = NearestNeighbors(k, share_ties=False).fit(points, np.arange(len(points)) % 2)

    def shares(self, points: Floats, ks: tuple[int, ...]) -> list[Floats]:
        """(rows, K) shares of the vote for each k, from one search."""
        (found, distances), (y, weights, classes) = self.search.neighbors(points), self.rows
        nearest = ((found[:, :k], distances[:, :k]) for k in ks)
        return [votes_by_closeness(y[near], far, weights[near], classes) for near, far in nearest]
