"""The nearest-neighbour rule: f(x) = y_i, for the i that minimises ‖x - x_i‖.

With k above 1, the k nearest rows vote. Nothing is learned: the model is its training rows.
`search` holds them and k, and its contract is all that matters here.

By hand: 2 is as near to 1 as to 3. The lab takes the first of them, and shared ties take both.

>>> search, x = NeighborSearch(np.array([[1], [3], [7]]), k=1), np.array([[2]])
>>> y = np.array([0, 1, 1])
>>> [votes(near(search, x), y, np.ones(3), (1, 2)) for near in (k_nearest, as_near_as_kth)]
[array([[1., 0.]]), array([[1., 1.]])]
"""

from typing import NamedTuple

import numpy as np

from mllabs.kernels.neighbors import NeighborSearch, Pairs
from mllabs.support.arrays import Floats, Ints, Matrix


class TrainingRows(NamedTuple):
    rows: Matrix  # (n, d), dense or sparse
    labels: Ints
    weights: Floats


def as_near_as_kth(search: NeighborSearch, queries: Matrix) -> Pairs:
    """(query, row, distance) for every row that is as near as a query's k-th, nearest first."""
    return search.as_near_as_kth(queries)  # by ‖x - x_i‖² = Σ_j (x_j - x_ij)²


def k_nearest(search: NeighborSearch, queries: Matrix) -> Pairs:
    """Only the first k of those. Of equally near rows, the lowest index comes first."""
    near = as_near_as_kth(search, queries)
    rank = np.arange(len(near.query)) - near.query.searchsorted(near.query)
    return near.take(rank < search.k)  # for k = 1, i = argmin_i ‖x - x_i‖


def votes(near: Pairs, y: Ints, weights: Floats, shape: tuple[int, int]) -> Floats:
    """(queries, K): each neighbour votes for its label. The prediction is the argmax."""
    tally = np.zeros(shape)
    np.add.at(tally, (near.query, y[near.row]), weights[near.row])  # for k = 1, f(x) = y_i
    return tally
