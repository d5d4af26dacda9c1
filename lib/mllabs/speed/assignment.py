"""Each point's nearest centre, kept up to date with few distances.

By the triangle inequality, a point whose second-nearest centre was `lead` farther than its own
stays where it is until its own centre and the fastest other one have moved that far together
(Hamerly's bound). Points that might move are ranked by a float32 product, and by true distances
where that is too close to call.
"""

from collections.abc import Sequence

import numpy as np

from mllabs.features.moments import class_sums
from mllabs.models.distances import all_distances, pair_distances
from mllabs.speed.screens import Frame, rounding_margin
from mllabs.support.arrays import Floats, Ints, squared_norms
from mllabs.support.parallel import in_parallel, over_blocks, row_blocks, thread_count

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
        steady = np.flatnonzero((X[:100] == X[:1]).all(axis=0))
        self.constant_columns = steady[(X[:, steady] == X[:1, steady]).all(axis=0)]
        self.any_wild = bool(self.rows[:, -1].max(initial=0) >= EDGE**2)

    def placed(self, X: Floats) -> tuple[Floats, Floats]:
        points = self.frame.place(X, np.float32).clip(-2 * EDGE, 2 * EDGE)
        return points, squared_norms(points)

    def probes(self, centers: Floats) -> Floats:
        """[-2μ, ‖μ‖², 1], whose product with a row is a squared distance."""
        placed, norms = self.placed(centers)
        return np.column_stack([-2 * placed, norms, np.ones_like(norms)])

    def rough_distances(self, rows: Sequence[int] | Ints) -> Floats:
        """From these points to all points, within a hundredth: good enough to draw centres by."""
        chosen = np.asarray(rows)
        distances: Floats = self.probes(self.X[chosen]) @ self.rows.T
        # Rounding only matters between points that are near each other, and so of like size.
        noise = 400 * self.margin * self.rows[chosen, -1:] + np.float32(1e-30)
        which, others = np.divmod(np.flatnonzero(distances <= noise), len(self.X))
        exact = pair_distances(self.X, chosen[which], self.X, others) * self.frame.scale**2
        distances[which, others] = exact.clip(max=EDGE**2)
        return distances


class Assignment:
    def __init__(self, points: Points, centers: Floats) -> None:
        self.points, self.centers = points, centers
        self.drift = np.zeros(len(centers))  # the lead that each cluster's points may have lost
        self.labels = np.zeros(len(points.X), np.intp)
        self.safe_until = np.zeros(len(points.X))  # the drift up to which a point stays put
        self._rank_doubtful()
        self.sizes = np.bincount(self.labels, minlength=len(centers))
        self.sums: Floats | None = None
        self.sums_are_fresh = True

    def means(self) -> Floats:
        """Each cluster's mean, or its old centre if it is empty."""
        if self.sums is None:
            self.sums = class_sums(self.points.X, self.labels, len(self.centers))
            self.sums_are_fresh = True
        sizes = self.sizes[:, None]
        means = np.where(sizes > 0, self.sums / np.maximum(sizes, 1), self.centers)
        # Rounding in the mean of a large constant could outweigh small columns that do vary.
        constant = self.points.constant_columns
        means[:, constant] = self.points.X[0, constant]
        return means

    def update(self, centers: Floats) -> bool:
        """Assign the points to new centres, and say whether any changed its cluster."""
        if self._move_to(centers):
            return True
        if self.sums_are_fresh:
            return False
        self.sums = None  # running sums gather rounding, so the result is confirmed from scratch
        return self._move_to(self.means())

    def _move_to(self, centers: Floats) -> bool:
        moves = np.sqrt(squared_norms(centers - self.centers)) * self.points.frame.scale
        second, first = np.sort(np.append(moves, 0))[-2:]
        self.drift += (moves + np.where(moves == first, second, first)) * (1 + 1e-6)
        self.drift *= 1 + 1e-15
        self.centers = centers
        rows, left = self._rank_doubtful()
        joined, k = self.labels[rows], len(centers)
        self.sizes += np.bincount(joined, minlength=k) - np.bincount(left, minlength=k)
        if 4 * len(rows) > len(self.labels) or self.points.any_wild:
            self.sums = None
        elif len(rows) and self.sums is not None:
            moved = self.points.X.take(rows, axis=0)
            self.sums += class_sums(moved, joined, k) - class_sums(moved, left, k)
            self.sums_are_fresh = False
        return len(rows) > 0

    def _rank_doubtful(self) -> tuple[Ints, Ints]:
        """Rank the points whose lead may be gone. Returns those that moved, and where from."""
        probes = self.points.probes(self.centers)

        def rank_shard(shard: slice) -> list[tuple[Ints, Ints]]:
            doubtful = self.safe_until[shard] <= self.drift.take(self.labels[shard], mode="clip")
            rows = np.flatnonzero(doubtful) + shard.start
            blocks = row_blocks(len(rows), len(probes) + probes.shape[1] // 2, BLOCK_CELLS)
            return [self._rank(rows[block], probes) for block in blocks]

        n = len(self.labels)
        threads = thread_count() if n * probes.size > WORTH_THREADS else 1
        shards = in_parallel(rank_shard, row_blocks(n, 1, -(-n // threads)))
        rows, left = zip(*(block for shard in shards for block in shard), strict=True)
        return np.concatenate(rows), np.concatenate(left)

    def _rank(self, rows: Ints, probes: Floats) -> tuple[Ints, Ints]:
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
        before = self.labels.take(rows, mode="clip")
        changed = np.flatnonzero(labels != before)
        self.labels[rows[changed]] = labels[changed]
        self.safe_until[rows] = self.drift.take(labels, mode="clip") + lead
        return rows[changed], before[changed]
