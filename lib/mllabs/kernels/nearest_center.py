"""Each point's nearest centre, kept up to date with few distances.

By the triangle inequality, a point whose second-nearest centre was `lead` farther than its own
stays where it is until its own centre and the fastest other one have moved that far together
(Hamerly's bound). Points that might move are ranked by a float32 product, and by true distances
where that is too close to call.
"""

from collections.abc import Callable, Sequence

import numpy as np

from mllabs.kernels.distances import all_distances, pair_distances, squared_norms
from mllabs.kernels.parallel import in_parallel, over_blocks, row_blocks, thread_count
from mllabs.kernels.screens import Frame, rounding_margin
from mllabs.support.arrays import Floats, Ints, Matrix, dense, filled_columns, is_sparse, shifted

BLOCK_CELLS = 2**19
WORTH_THREADS = 10**7  # multiplications in a full ranking
FAR = np.float32(1e36)
EDGE = 1e12  # coordinates beyond this many typical sizes are left to true distances


class Points:
    """X, and a float32 copy with rows [x, 1, ‖x‖²] that all restarts share."""

    def __init__(self, X: Floats) -> None:
        self.X, self.frame = X, Frame(X)
        self.margin = np.float32(rounding_margin(X.shape[1] + 2, np.float32))
        self.rows = np.ones((len(X), X.shape[1] + 2), np.float32)

        def fill(rows: slice) -> None:
            self.rows[rows, :-2], self.rows[rows, -1] = self.placed(X[rows])

        over_blocks(fill, *X.shape)
        self.any_wild = bool(self.rows[:, -1].max(initial=0) >= EDGE**2)

    def placed(self, X: Floats) -> tuple[Floats, Floats]:
        points = self.frame.place(X, np.float32).clip(-2 * EDGE, 2 * EDGE)
        return points, squared_norms(points)

    def probes(self, centers: Floats) -> Floats:
        """[-2μ, ‖μ‖², 1], whose product with a row is a squared distance."""
        placed, norms = self.placed(centers)
        return np.column_stack([-2 * placed, norms, np.ones_like(norms)])

    def distances_to(self, centers: Floats) -> Floats:
        """all_distances(centers, X) times a constant, in single precision."""
        return np.asarray(self.probes(centers) @ self.rows.T)

    def finder(self, k: int) -> Callable[[Floats], Ints]:
        """From k centres to each point's nearest. It is quick if they have moved little."""
        return NearestCenter(self, k).nearest

    def rough_distances(self, rows: Sequence[int] | Ints) -> Floats:
        """all_distances(X[rows], X) times a constant, within a hundredth."""
        chosen = np.asarray(rows)
        distances: Floats = self.distances_to(self.X[chosen])
        # Rounding only matters between points that are near each other, and so of like size.
        noise = 400 * self.margin * self.rows[chosen, -1:] + np.float32(1e-30)
        which, others = np.divmod(np.flatnonzero(distances <= noise), len(self.X))
        exact = pair_distances(self.X, chosen[which], self.X, others) * self.frame.scale**2
        distances[which, others] = exact.clip(max=EDGE**2)
        return distances


class SparsePoints:
    """The same for sparse rows. Only the columns that are mostly filled are moved to the origin."""

    def __init__(self, X: Matrix) -> None:
        self.X, self.origin, filled = X, np.zeros(X.shape[1]), filled_columns(X)
        self.origin[filled] = np.median(dense(X[:: X.shape[0] // 101 + 1][:, filled]), axis=0)
        self.rows = shifted(X, self.origin) if self.origin.any() else X
        self.norms = squared_norms(self.rows)

    def _scores(self, centers: Floats) -> Floats:
        """(n, K) distances, less ‖x‖²."""
        placed = np.subtract(centers, self.origin, order="F")
        scores: Floats = self.rows @ placed.T
        scores *= -2
        scores += np.einsum("kd,kd->k", placed, placed)
        return scores

    def distances_to(self, centers: Floats) -> Floats:
        return np.add(self._scores(centers).T, self.norms, order="C")

    def finder(self, k: int) -> Callable[[Floats], Ints]:
        return lambda centers: self._scores(centers).argmin(axis=1)

    def rough_distances(self, rows: Sequence[int] | Ints) -> Floats:
        distances = self.distances_to(dense(self.X[np.asarray(rows)]))
        return np.asarray(distances * (distances > 1e-13 * self.norms))  # a copy is at 0 exactly


type AnyPoints = Points | SparsePoints


def points_of(X: Matrix) -> AnyPoints:
    return SparsePoints(X) if is_sparse(X) else Points(X)


def near_origin(X: Matrix) -> Matrix:
    """The rows, all moved alike, so that distances taken from their products keep their digits."""
    return SparsePoints(X).rows if is_sparse(X) else X - X.mean(axis=0)


class NearestCenter:
    """`nearest(centers)` is all_distances(X, centers).argmin(axis=1)."""

    def __init__(self, points: Points, k: int) -> None:
        n, self.points = len(points.X), points
        self.centers: Floats = np.empty(0)
        self.drift = np.zeros(k)  # the lead that each cluster's points may have lost
        self.safe_until = np.zeros(n)  # the drift up to which a point stays put
        self.labels = np.zeros(n, np.intp)
        self.compact = np.zeros(n, np.min_scalar_type(-k))  # the same, quick to copy and compare

    def nearest(self, centers: Floats) -> Ints:
        if self.centers.size:
            moves = np.sqrt(squared_norms(centers - self.centers)) * self.points.frame.scale
            second, first = np.sort(np.append(moves, 0))[-2:]
            self.drift += (moves + np.where(moves == first, second, first)) * (1 + 1e-6)
            self.drift *= 1 + 1e-15
        self.centers, probes, n = centers.copy(), self.points.probes(centers), len(self.labels)

        def rank_doubtful(shard: slice) -> None:
            doubtful = self.safe_until[shard] <= self.drift.take(self.labels[shard], mode="clip")
            rows = np.flatnonzero(doubtful) + shard.start
            for block in row_blocks(len(rows), len(probes) + probes.shape[1] // 2, BLOCK_CELLS):
                self._rank(rows[block], probes)

        threads = thread_count() if n * probes.size > WORTH_THREADS else 1
        in_parallel(rank_doubtful, row_blocks(n, 1, -(-n // threads)))
        return self.compact.copy()

    def _rank(self, rows: Ints, probes: Floats) -> None:
        points, k = self.points, len(probes)
        placed = points.rows.take(rows, axis=0, mode="clip")
        norms, largest = np.ascontiguousarray(placed[:, -1]), probes[:, -2].max()
        distances = probes @ placed.T  # (K, b), each within `error` of the truth
        error = points.margin * (norms + largest) + np.float32(1e-30)
        nearest = distances.min(axis=0) + error
        contends = np.less_equal(distances, nearest + error, out=np.empty_like(distances))
        winner, contenders = np.array([np.arange(k), np.ones(k)], np.float32) @ contends
        contends *= FAR
        distances += contends
        lead = np.sqrt(distances.min(axis=0) - error) - np.sqrt(nearest)
        labels, close = winner.astype(np.intp), contenders > 1
        if points.any_wild or largest >= EDGE**2:
            close |= np.maximum(norms, largest) >= EDGE**2
        if len(unsure := np.flatnonzero(close)):
            labels[unsure] = all_distances(points.X[rows[unsure]], self.centers).argmin(axis=1)
            lead[unsure] = 0
        changed = np.flatnonzero(labels != self.labels.take(rows, mode="clip"))
        self.labels[rows[changed]] = self.compact[rows[changed]] = labels[changed]
        self.safe_until[rows] = self.drift.take(labels, mode="clip") + lead
