"""Candidates for the nearest sparse rows, which centring or projecting would fill in.

‖q‖² + ‖x‖² - 2 q·x is good to 1e-12 unless it is far below ‖q‖² + ‖x‖². Only such pairs are
measured again, by their differences.
"""

from collections.abc import Callable

import numpy as np

from mllabs.kernels.distances import pair_distances, squared_norms
from mllabs.kernels.screens import rough_kth, rounding_margin
from mllabs.support.arrays import Floats, Ints, Matrix, csr, side_by_side, stored_rows


class SparseRows:
    def __init__(self, X: Matrix) -> None:
        self.X = X
        self.margin = rounding_margin(int(np.diff(X.indptr).max()), float)
        self.columns = side_by_side([X, squared_norms(X)[:, None]]).T.tocsr()

    def candidates(
        self, queries: Matrix, k: int, reach: Callable[[Floats], Floats]
    ) -> tuple[Ints, Ints, Floats, Floats]:
        """Queries, rows and their distances, in the order of the rows; and for each query, about
        the distance that k of its rows are within. Every neighbour is among them."""
        queries, m = csr(queries, dtype=float, copy=True), queries.shape[0]
        queries.sum_duplicates()
        used, places = np.unique(queries.indices, return_inverse=True)
        probes, norms = np.zeros((len(used) + 1, m)), squared_norms(queries)
        probes[places, stored_rows(queries)], probes[-1] = -2 * queries.data, 1
        scores = self.columns[np.append(used, -1)].T @ probes  # (n, m) distances, less ‖q‖²
        rough = rough_kth(scores.T, k) + norms
        # A row within a distance r² of q has ‖x‖² ≤ 2 ‖q‖² + 2 r².
        error = 4 * self.margin * (norms + abs(rough)) + 1e-250
        limits = reach((rough + error).clip(min=0)) + error - norms
        rows, asking = np.divmod(found := np.flatnonzero(scores <= limits), m)
        distances = scores.take(found) + (own_norms := norms[asking])
        close = np.flatnonzero(distances < 1e-2 * own_norms + 1e-200)
        distances[close] = pair_distances(queries, asking[close], self.X, rows[close])
        return asking, rows, distances, rough
