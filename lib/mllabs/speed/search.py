"""Exact k-nearest search that measures few distances.

A screen bounds every distance from below. A row whose bound is above the k-th best distance so
far cannot be a neighbour; the others get their true distance. Where a screen rules out too
little, a tighter and costlier one takes over.
"""

from collections.abc import Callable

import numpy as np

from mllabs.models.distances import nearest_directly, pair_distances
from mllabs.speed.screens import Screen, SparseScreen, cheapest_screens_first
from mllabs.support.arrays import Array, Floats, Ints, Matrix, csr, dense, is_sparse
from mllabs.support.limits import check_dense
from mllabs.support.parallel import in_parallel, one_blas_thread, over_blocks, row_blocks

Neighbors = tuple[Ints, Floats]  # each (queries, k), nearest first

TILE_ROWS = 4096
BLOCK_QUERIES = 256
PAIR_COST = 64  # one true distance takes about as long as this many bounds
TREE_COLUMNS = 8


class NeighborSearch:
    def __init__(self, X: Matrix, k: int, tree: bool) -> None:
        self.k, self.tree = k, None
        self.X = csr(X, dtype=float) if is_sparse(X) else _by_rows(X)
        self.original_rows = None if is_sparse(X) else _first_copies(self.X, k)
        if self.original_rows is not None:
            self.X = self.X[self.original_rows]
        n, d = self.X.shape
        if tree and not is_sparse(X) and 0 < d <= TREE_COLUMNS and n > 500 * 2 ** max(d - 3, 0):
            from mllabs.speed.tree import Tree

            self.tree = Tree(self.X)
        self._recipes: list[Callable[[], Screen | SparseScreen]] = []
        self._screens: dict[int, Screen | SparseScreen] = {}

    def nearest(self, queries: Matrix) -> Neighbors:
        m, (n, d) = queries.shape[0], self.X.shape
        check_dense(m, 2 * self.k, "the table of neighbours")
        queries = csr(queries, dtype=float) if is_sparse(self.X) else _by_rows(dense(queries))
        if not m:
            return np.empty((0, self.k), np.intp), np.empty((0, self.k))
        if not is_sparse(self.X) and (m * n * (d + 30) < 100_000 or not d):
            rows, distances = nearest_directly(queries, self.X, self.k)
        elif self.tree:
            rows, distances, unsure = self.tree.nearest(queries, self.k)
            if len(unsure):
                rows[unsure], distances[unsure] = self._screened(queries[unsure])
        else:
            rows, distances = self._screened(queries)
        return rows if self.original_rows is None else self.original_rows[rows], distances

    def _screened(self, queries: Matrix) -> Neighbors:
        def search_block(block: slice) -> Neighbors:
            level = 0
            while (found := self._sift(queries[block], *self._screen(level))) is None:
                level += 1
            return found

        self._screen(0)  # built here, where every thread can help
        blocks = row_blocks(queries.shape[0], 1, max(min(BLOCK_QUERIES, 2**18 // self.k), 1))
        rows, distances = zip(*in_parallel(search_block, blocks, "neighbours"), strict=True)
        return np.vstack(rows), np.vstack(distances)

    def _screen(self, level: int) -> tuple[Screen | SparseScreen, bool]:
        """The screen at this level, and whether it is the last.

        Two threads may both build it. A lock could deadlock, since building uses the pool too.
        """
        if level not in self._screens:
            with one_blas_thread():
                self._recipes = self._recipes or cheapest_screens_first(self.X)
                self._screens[level] = self._recipes[level]()
        return self._screens[level], level == len(self._recipes) - 1

    def _sift(self, queries: Matrix, screen: Screen | SparseScreen, last: bool) -> Neighbors | None:
        """The neighbours, or None if this screen lets too many rows through."""
        m, n, k = queries.shape[0], self.X.shape[0], self.k
        probes = screen.probes(queries)
        # Tiles interleave, so that each is a fair sample even when the rows are sorted.
        tiles = max(n // max(TILE_ROWS * BLOCK_QUERIES // m, 16 * k), 1)
        best = np.full((m, k), n), np.full((m, k), np.inf)
        for first in range(tiles):
            bounds = screen.bounds(probes, slice(first, n, tiles))
            if first == 0:
                guesses = _low_columns(bounds, k).ravel() * tiles
                guessed = pair_distances(queries, np.repeat(np.arange(m), k), self.X, guesses)
                reach = guessed.reshape(m, k).max(axis=1)
            with np.errstate(over="ignore"):
                limits = (reach * screen.unit - probes.offsets).astype(bounds.dtype)
            asking, columns = np.divmod(np.flatnonzero(bounds <= limits[:, None]), bounds.shape[1])
            if len(asking) > bounds.size / PAIR_COST + 8 * k * m and not last:
                return None
            rows = columns * tiles + first
            distances = pair_distances(queries, asking, self.X, rows)
            close = distances <= reach[asking]
            best = _merged(best, asking[close], rows[close], distances[close])
            reach = best[1][:, -1]
        return best


def _low_columns(bounds: Floats, k: int) -> Ints:
    """k different columns of each row with low bounds: the best of the best in 8k groups."""
    if k == 1:
        return np.asarray(bounds.argmin(axis=1)[:, None])
    groups = min(8 * k, bounds.shape[1])
    size = bounds.shape[1] // groups
    if size < 8:
        return np.argpartition(bounds, k - 1, axis=1)[:, :k]
    grouped = bounds[:, : groups * size].reshape(len(bounds), groups, size)
    columns = grouped.argmin(axis=2) + np.arange(groups) * size
    lowest = np.argpartition(np.take_along_axis(bounds, columns, axis=1), k - 1, axis=1)[:, :k]
    return np.take_along_axis(columns, lowest, axis=1)


def _merged(best: Neighbors, asking: Ints, rows: Ints, distances: Floats) -> Neighbors:
    """Each query's k nearest among its best so far and its new candidates."""
    m, k = best[0].shape
    asking = np.concatenate([np.repeat(np.arange(m), k), asking])
    rows, distances = np.append(best[0], rows), np.append(best[1], distances)
    order = np.lexsort((rows, distances, asking.astype(np.int16)))
    kept = order[np.searchsorted(asking[order], np.arange(m))[:, None] + np.arange(k)]
    return rows[kept], distances[kept]


def _by_rows(X: Array) -> Array:
    """X with each row contiguous. MATLAB files come by columns."""
    if X.flags.c_contiguous:
        return X
    copy = np.empty(X.shape, X.dtype)
    over_blocks(lambda rows: np.copyto(copy[rows], X[rows]), *X.shape)
    return copy


def _first_copies(X: Array, k: int) -> Ints | None:
    """Where rows repeat often, those that can be neighbours: the first k copies of each."""
    if len(X) < 1000 or not X.shape[1]:
        return None
    rng = np.random.default_rng(0)
    mixer = rng.random(X.shape[1])
    sample = np.einsum("ij,j->i", X[rng.choice(len(X), 1000, replace=False)], mixer)
    if len(np.unique(sample)) > 0.98 * len(sample):
        return None
    order = np.argsort(np.einsum("ij,j->i", X, mixer), kind="stable")  # brings copies together
    starts_run = np.append(True, (X[order[1:]] != X[order[:-1]]).any(axis=1))
    places = np.arange(len(X))
    return np.sort(order[places - np.maximum.accumulate(places * starts_run) < k])
