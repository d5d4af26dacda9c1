"""The nearest-neighbour rule: f(x) = y_i, for the i that minimises ‖x - x_i‖.

Nothing is learned: `search` holds the training rows X, and k. With k above 1, the k nearest vote.
The handout's ‖x - x_i‖² = xᵀx - 2 xᵀx_i + x_iᵀx_i is quick, but can lose digits. So the search uses
it to rule rows out (kernels/screens.py), and takes differences for the few that are left.

>>> X, y, test = np.array([[1], [3], [7]]), np.array([0, 1, 1]), np.array([[2]])
>>> (test**2).sum(axis=1)[:, None] - 2 * test @ X.T + (X**2).sum(axis=1)  # every ‖x - x_i‖²
array([[ 1,  1, 25]])
>>> k_nearest_with_ties(search := NeighborSearch(X, k=1), test)
Pairs(query=array([0, 0]), row=array([0, 1]), distance=array([1., 1.]))
>>> votes(k_nearest(search, test), y, np.ones(3), shape=(1, 2))  # the lab takes the first
array([[1., 0.]])
"""

import numpy as np

from mllabs.kernels.neighbors import NeighborSearch, Pairs
from mllabs.support.arrays import Floats, Ints, Matrix


def k_nearest_with_ties(search: NeighborSearch, test: Matrix) -> Pairs:
    """For each x in `test`, every i for which x_i is as near as its k-th, nearest first."""
    return search.as_near_as_kth(test)  # for k = 1, each i with ‖x - x_i‖ = min_j ‖x - x_j‖


def k_nearest(search: NeighborSearch, test: Matrix) -> Pairs:
    """Only the first k of those. Of equally near rows, the lowest index comes first."""
    near = k_nearest_with_ties(search, test)
    first_of_its_query = near.query.searchsorted(near.query)
    rank = np.arange(len(near.query)) - first_of_its_query  # 0 for the nearest
    return near.take(rank < search.k)  # for k = 1, i(x) = argmin_i ‖x - x_i‖


def votes(near: Pairs, y: Ints, weights: Floats, shape: tuple[int, int]) -> Floats:
    """(test rows, K): each neighbour votes for its label, and the label with the most wins."""
    tally = np.zeros(shape)
    np.add.at(tally, (near.query, y[near.row]), weights[near.row])  # for k = 1, f(x) = y_i(x)
    return tally


def votes_by_closeness(labels: Ints, distances: Floats, weights: Floats, classes: int) -> Floats:
    """From the (test rows, k) labels, distances and weights of the nearest, the share of the vote
    for each class. A vote counts as 1 / distance², and a distance of 0 as a small one."""
    squares = distances**2
    closeness = weights / (squares + 1e-3 * squares[:, -1:] + 1e-12)
    tally = np.zeros((len(labels), classes))
    np.add.at(tally, (np.arange(len(labels))[:, None], labels), closeness)
    return np.asarray(tally / tally.sum(axis=1, keepdims=True))
