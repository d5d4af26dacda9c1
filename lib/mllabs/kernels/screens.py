"""Lower bounds on squared distances, from one matrix product.

    ‖q - x‖² = ‖q‖² + ‖x‖² - 2 q·x  ≥  ‖q‖² + ‖x‖² - 2 (Pq · Px + r_q r_x)

P projects on a few orthonormal directions, and r is the length of what it leaves out; the
inequality is Cauchy-Schwarz on those remainders. With no projection it is an equality.

Rounding. Let u = ε / 2 be the unit roundoff, N = ‖q‖² + ‖x‖², d the width and p the number of
directions. To first order:
  - centring and converting move each point by at most 2u of its length, and the distance by 8u N;
  - the norms, the product and the true distance itself are sums of at most d + 2 terms, and
    err by at most (1 + 2 + 2)(d + 2) u N together;
  - a projected point errs by at most e = √p (d + 1) u of its length. That moves the product
    by at most 2e N, and r² by at most (2e + 2du) ‖x‖².
So with η = (4 + 2√p)(d + 4) ε, which is over 1.5 times each total, taking (1 - η) N in place
of N and adding η ‖x‖² to r² keeps the computed bound below the computed distance.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from mllabs.kernels.distances import squared_norms
from mllabs.kernels.parallel import over_blocks
from mllabs.support.arrays import Array, Floats

SAMPLE_ROWS = 2000
FRAME_CELLS = 100_000
MOST_DIRECTIONS = 94


class Probes(NamedTuple):
    """Queries as a screen takes them: bound = vectors · (a screened row) + offsets."""

    vectors: Floats
    offsets: Floats


class Frame:
    """An origin and a unit in which the rows are of ordinary size. Medians ignore outliers."""

    def __init__(self, X: Array) -> None:
        rows = min(max(FRAME_CELLS // max(X.shape[1], 1), 11), 101)
        sample = X[:: max(len(X) // rows, 1)].astype(float)
        self.origin = np.median(sample, axis=0)
        sizes = abs(sample - self.origin).max(axis=1, initial=0)
        size = np.median(sizes[sizes > 0]) if sizes.any() else 1.0
        self.scale = 2.0 ** -np.clip(np.round(np.log2(size)), -150, 400)  # exact to multiply by

    def place(self, X: Array, dtype: Any) -> Floats:
        shifted = X - self.origin
        with np.errstate(over="ignore"):
            shifted *= self.scale
            return np.asarray(shifted.astype(dtype, copy=False))


class Screen:
    """Bounds for the dense rows X, in the given precision and along the given directions."""

    def __init__(self, X: Array, frame: Frame, dtype: Any, directions: Floats | None) -> None:
        self.frame, self.dtype, self.directions = frame, dtype, directions
        kept = 0 if directions is None else directions.shape[1]
        self.margin = rounding_margin(X.shape[1], dtype, kept)
        self.unit = frame.scale**2
        # What underflows, in this precision or in the true distance.
        self.slack = float(np.finfo(dtype).tiny) ** 0.8 + 1e-300 * float(self.unit)
        self.huge = float(np.finfo(dtype).max) ** 0.8
        self.rows = np.empty((len(X), (kept + 1 if kept else X.shape[1]) + 1), dtype)

        def fill(rows: slice) -> None:
            self.rows[rows, :-1], self.rows[rows, -1] = self._embed(X[rows])

        over_blocks(fill, len(X), X.shape[1], cells=2**18)
        self.is_tight = directions is None and self.margin < 0.05 and self.rows[:, -1].min() >= 0

    def probes(self, queries: Array) -> Probes:
        vectors, norms = self._embed(queries)
        ones = np.ones((len(queries), 1), self.dtype)
        offsets = np.where(norms < 0, -np.inf, norms.astype(float) - self.slack)
        return Probes(np.hstack([-2 * vectors, ones]), offsets)

    def bounds(self, probes: Probes, tile: slice) -> Floats:
        """(queries, rows of the tile), before the offsets."""
        return np.asarray(probes.vectors @ self.rows[tile].T)

    def ceiling(self, probes: Probes, bounds: Floats) -> Floats:
        """If it `is_tight`: for each query, the most that a row with this bound can be away.

        A bound is within 2η N of the distance r², and N ≤ 3 ‖q‖² + 2 r².
        """
        most = (bounds + (1 + 8 * self.margin) * probes.offsets + 8 * self.slack) / (
            1 - 5 * self.margin
        )
        return np.where(most >= 0, most / self.unit, np.inf)

    def _embed(self, X: Array) -> tuple[Floats, Floats]:
        """[Px, r] and (1 - η) ‖x‖². A row too large for this precision is never ruled out."""
        points = self.frame.place(X, self.dtype)
        norms = squared_norms(points)
        if (wild := ~(norms < self.huge)).any():
            points[wild], norms[wild] = 0, 0
        if self.directions is not None:
            projected = points @ self.directions
            left_out = (1 + self.margin) * norms - squared_norms(projected)
            points = np.column_stack([projected, np.sqrt(left_out.clip(min=0) + self.slack)])
        return points, np.where(wild, -8 * self.huge, (1 - self.margin) * norms)


def cheapest_screens_first(X: Array) -> list[Callable[[], Screen]]:
    """How to build each. A later one is tighter, and the last is as tight as rounding allows."""
    frame = Frame(X)
    recipes: list[Callable[[], Screen]] = []
    if (directions := main_directions(X, frame)) is not None:
        recipes.append(partial(Screen, X, frame, np.float32, directions))
    if rounding_margin(X.shape[1], np.float32) < 0.002:  # in many columns, distances differ little
        recipes.append(partial(Screen, X, frame, np.float32, None))
    return [*recipes, partial(Screen, X, frame, float, None)]


def group_minima(bounds: Floats, k: int) -> Floats:
    """For each row, the least bound in each of 8k groups of columns, or else all of its bounds.
    Group g has the columns g, g + 8k and so on."""
    size = bounds.shape[1] // (8 * k)
    if size < 4:
        return bounds
    return np.asarray(bounds[:, : 8 * k * size].reshape(len(bounds), size, 8 * k).min(axis=1))


def rough_kth(bounds: Floats, k: int) -> Floats:
    """For each row, a bound that is its k-th least, or a little above that."""
    return np.partition(group_minima(bounds, k), k - 1, axis=1)[:, k - 1]


def rounding_margin(width: int, dtype: Any, directions: int = 0) -> float:
    """η of the derivation above."""
    return float((4 + 2 * directions**0.5) * (width + 4) * float(np.finfo(dtype).eps))


def main_directions(X: Array, frame: Frame) -> Floats | None:
    """Orthonormal directions that hold most of the variance, or None if so few do not.

    Any orthonormal set gives a true bound, so two rounds of power iteration on a sample do.
    """
    count = min(MOST_DIRECTIONS, X.shape[1] // 4)
    if count < 16 or len(X) < 8 * count or rounding_margin(X.shape[1], np.float32, count) > 0.05:
        return None
    sample = frame.place(X[:: max(len(X) // SAMPLE_ROWS, 1)], np.float32).clip(-1e3, 1e3)
    directions = sample[:: len(sample) // count][:count].T
    for _ in range(2):
        stretched = sample.T @ (sample @ directions)
        directions = np.linalg.qr(stretched.astype(float))[0].astype(np.float32)
    held, total = (float(squared_norms(rows).sum()) for rows in (sample @ directions, sample))
    return directions if held > 0.75 * total else None
