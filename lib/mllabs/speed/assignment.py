"""Each point's nearest centre, kept up to date with few distances.

By the triangle inequality, a point whose second-nearest centre was `lead` farther than its own
stays where it is until its own centre and the fastest other one have moved that far together
(Hamerly's bound). Points that might move are ranked by a float32 product, and by true distances
where that is too close to call.
"""

from collections.abc import Sequence

import numpy as np

from mllabs.features.moments import class_sums
from mllabs.models.distances import all_distances
from mllabs.speed.screens import Frame, rounding_margin
from mllabs.support.arrays import Floats, Ints, squared_norms
from mllabs.support.parallel import over_blocks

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

    def rough_distances(self, rows: Sequence[int] | Ints) -> Floats:
        """From these points to all points: good enough to draw centres by."""
        distances = self.probes(self.X[rows]) @ self.rows.T
        return np.asarray(np.maximum(distances, 0, out=distances))


class Assignment:
    def __init__(self, points: Points, centers: Floats) -> None:
        self.points, self.centers = points, centers
        self.drift = np.zeros(len(centers))  # the lead that each cluster's points may have lost
        self.labels, self.safe_until = self._rank(None)
        self.sizes = np.bincount(self.labels, minlength=len(centers))
        self.sums: Floats | None = None
        self.sums_are_fresh = True

    def means(self) -> Floats:
        """Each cluster's mean, or its old centre if it is empty."""
        if self.sums is None:
            self.sums = class_sums(self.points.X, self.labels, len(self.centers))
            self.sums_are_fresh = True
        sizes = self.sizes[:, None]
        return np.where(sizes > 0, self.sums / np.maximum(sizes, 1), self.centers)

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
        active = np.flatnonzero(self.safe_until <= self.drift.take(self.labels))
        if 4 * len(active) > 3 * len(self.labels):  # picking them out costs more than it saves
            labels, self.safe_until = self._rank(None)
            changed = np.flatnonzero(labels != self.labels)
            self._reassign(changed, labels[changed])
        else:
            labels, self.safe_until[active] = self._rank(active)
            changed = np.flatnonzero(labels != self.labels.take(active))
            self._reassign(active[changed], labels[changed])
        return len(changed) > 0

    def _reassign(self, rows: Ints, joined: Ints) -> None:
        left, k = self.labels[rows], len(self.centers)
        self.labels[rows] = joined
        self.sizes += np.bincount(joined, minlength=k) - np.bincount(left, minlength=k)
        if 4 * len(rows) > len(self.labels) or self.points.any_wild:
            self.sums = None
        elif len(rows) and self.sums is not None:
            moved = self.points.X.take(rows, axis=0)
            self.sums += class_sums(moved, joined, k) - class_sums(moved, left, k)
            self.sums_are_fresh = False

    def _rank(self, chosen: Ints | None) -> tuple[Ints, Floats]:
        """The nearest centre of the chosen points, and the drift up to which it stays so."""
        points, k = self.points, len(self.centers)
        probes = points.probes(self.centers)
        center_error = points.margin * probes[:, -2].max() + np.float32(1e-30)
        tally = np.array([np.arange(k), np.ones(k)], np.float32)
        count = len(points.X) if chosen is None else len(chosen)
        labels, safe_until = np.empty(count, np.intp), np.empty(count)

        def fill(part: slice) -> None:
            rows = points.rows[part] if chosen is None else points.rows.take(chosen[part], axis=0)
            distances = probes @ rows.T  # (K, b), each within `error` of the truth
            error = points.margin * rows[:, -1] + center_error
            nearest = distances.min(axis=0) + error
            contends = (distances <= nearest + error).astype(np.float32)
            winner, contenders = tally @ contends
            contends *= FAR
            distances += contends
            lead = np.sqrt(distances.min(axis=0) - error) - np.sqrt(nearest)
            labels[part] = winner
            if points.any_wild or center_error >= points.margin * EDGE**2:
                contenders[(rows[:, -1] >= EDGE**2) | (probes[:, -2].max() >= EDGE**2)] = k + 1
            if len(close := np.flatnonzero(contenders > 1)):
                close_rows = close + part.start if chosen is None else chosen[part][close]
                labels[part][close] = all_distances(points.X[close_rows], self.centers).argmin(
                    axis=1
                )
                lead[close] = 0
            safe_until[part] = self.drift.take(labels[part]) + lead

        over_blocks(fill, count, k + points.rows.shape[1] // 4, cells=2**18)
        return labels, safe_until
