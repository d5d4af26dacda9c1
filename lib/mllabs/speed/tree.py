"""scipy's KDTree as a source of candidates, for data with few columns."""

import numpy as np
from scipy.spatial import KDTree

from mllabs.models.distances import pair_distances
from mllabs.support.arrays import Array, Floats, Ints


class Tree:
    def __init__(self, X: Array) -> None:
        self.X = X
        self.tree = KDTree(X, leafsize=16, compact_nodes=False, balanced_tree=False)

    def nearest(self, queries: Array, k: int) -> tuple[Ints, Floats, Ints]:
        """Rows, squared distances, and the queries with too many ties to be sure of.

        The tree breaks ties its own way, so it is asked for more rows until the last is
        clearly farther than the k-th.
        """
        rows, distances = np.zeros((len(queries), k), np.intp), np.zeros((len(queries), k))
        unsure = np.arange(len(queries))
        for count in k + 1, 4 * k + 8, 16 * k + 64:
            if not len(unsure) or count > len(self.X) or count * len(unsure) > 5e7:
                break
            rough, found = self.tree.query(queries[unsure], count)
            sure = rough[:, -1] > rough[:, k - 1] * (1 + 1e-12)
            asking, found, unsure = unsure[sure], np.sort(found[sure], axis=1), unsure[~sure]
            exact = pair_distances(queries, np.repeat(asking, count), self.X, found.ravel())
            exact = exact.reshape(found.shape)
            order = np.argsort(exact, axis=1, kind="stable")[:, :k]
            rows[asking] = np.take_along_axis(found, order, axis=1)
            distances[asking] = np.take_along_axis(exact, order, axis=1)
        return rows, distances, unsure
