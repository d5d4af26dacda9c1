"""Exact search for the nearest rows, which measures few distances.

A screen bounds every distance from below. A row whose bound is above the k-th best distance so
far cannot be a neighbour; the others get their true distance. Where a screen rules out too
little, a tighter and costlier one takes over. With few columns, scipy's KDTree may do the same.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from mllabs.kernels.distances import all_distances, pair_distances
from mllabs.kernels.parallel import in_parallel, one_blas_thread, over_blocks, row_blocks
from mllabs.kernels.screens import Screen, cheapest_screens_first, group_minima, rough_kth
from mllabs.kernels.sparse_neighbors import SparseRows
from mllabs.support.arrays import Array, Floats, Ints, Matrix, csr, dense, is_sparse, row_range

TILE_ROWS = 4096
BLOCK_QUERIES = 512
BOUNDS, SPARSE_BOUNDS = 2**21, 2**18  # that are held at a time
PAIR_COST = 64  # one true distance takes about as long as this many bounds
TREE_COLUMNS = 8
TIE = 1e-9  # distances that are equal on paper differ by less than this share


class Pairs(NamedTuple):
    """Queries with rows of X, sorted by query, then by squared distance, then by row."""

    query: Ints
    row: Ints
    distance: Floats

    def take(self, places: Array) -> Pairs:
        return Pairs(self.query[places], self.row[places], self.distance[places])


class NeighborSearch:
    """`as_near_as_kth(queries)` pairs each query with every row of X that is as near as its k-th
    nearest, to within TIE of that distance plus `slack`."""

    def __init__(self, X: Matrix, k: int, tree: bool = False, slack: float = 0.0) -> None:
        self.X = csr(X, dtype=float) if is_sparse(X) else _by_rows(X)
        self.k, self.slack, self.tree = k, slack, None
        self.sparse, (n, d) = SparseRows(self.X) if is_sparse(X) else None, X.shape
        self.tile_rows = n if self.sparse else min(max(TILE_ROWS, 256 * k), n)
        if tree and not is_sparse(X) and 0 < d <= TREE_COLUMNS and n > 500 * 2 ** max(d - 3, 0):
            from scipy.spatial import KDTree

            self.tree = KDTree(self.X, leafsize=16, compact_nodes=False, balanced_tree=False)
        self._recipes: list[Callable[[], Screen]] = []
        self._screens: dict[int, Screen] = {}

    def by_blocks(self, work: Callable[[Matrix], Any], queries: Matrix) -> list[Any]:
        """work(block) for blocks of the queries that suit a search, on all threads."""
        most = min(BLOCK_QUERIES * (16 if self.tree else 1), 2**18 // self.k)
        if not self.tree:
            most = min(
                most,
                max(SPARSE_BOUNDS // self.tile_rows, 16)
                if self.sparse
                else max(BOUNDS // self.tile_rows, 96),
            )
        blocks = row_blocks(queries.shape[0], 1, most)
        if len(blocks) > 1 and not (self.tree or self.sparse) and self.X.shape[1]:
            self._screen(0)  # built here, where every thread can help
        return in_parallel(lambda rows: work(row_range(queries, rows)), blocks, "neighbours")

    def as_near_as_kth(self, queries: Matrix) -> Pairs:
        m, (n, d) = queries.shape[0], self.X.shape
        if not m:
            return Pairs(np.arange(0), np.arange(0), np.zeros(0))
        if self.sparse:
            return self._by_products(self.sparse, queries)
        queries = _by_rows(dense(queries))
        if m * n * (d + 30) < 100_000 or not d:
            rows = np.broadcast_to(np.arange(n), (m, n))
            return self._among(np.arange(m), rows, all_distances(queries, self.X))
        return self._by_tree(self.tree, queries) if self.tree else self._screened(queries)

    def _reach(self, kth: Floats) -> Floats:
        """The largest squared distance that ties with this one."""
        return (np.sqrt(kth) * (1 + TIE) + self.slack) ** 2 if self.slack else kth * (1 + 2 * TIE)

    def _among(self, asking: Ints, rows: Ints, distances: Floats) -> Pairs:
        """From equally many candidates for each query, with their rows in rising order."""
        order = np.argsort(distances, axis=1, kind="stable")
        distances = np.take_along_axis(distances, order, axis=1)
        query, rank = np.nonzero(distances <= self._reach(distances[:, self.k - 1, None]))
        return Pairs(asking[query], rows[query, order[query, rank]], distances[query, rank])

    def _by_products(self, sparse: SparseRows, queries: Matrix) -> Pairs:
        asking, rows, distances, rough = sparse.candidates(queries, self.k, self._reach)
        # Short texts tie by the thousand. Made equal, those are quick to sort.
        usual = rough[asking].clip(min=1e-100)
        is_tie = abs(distances - usual) < 1e-13 * usual
        distances[is_tie] = usual[is_tie]
        with np.errstate(over="ignore"):
            return self._nearest(Pairs(asking, rows, distances), [distances / usual], len(rough))[0]

    def _nearest(self, pairs: Pairs, keys: list[Array], m: int) -> tuple[Pairs, Floats]:
        """Those that are as near as the k-th once they are sorted, and each query's reach."""
        order = np.lexsort([*keys, pairs.query.astype(np.min_scalar_type(m))])  # small sorts faster
        by_query, by_distance = pairs.query[order], pairs.distance[order]
        reach = self._reach(by_distance[by_query.searchsorted(np.arange(m)) + (self.k - 1)])
        return pairs.take(order[by_distance <= reach[by_query]]), reach

    def _by_tree(self, tree: Any, queries: Array) -> Pairs:
        """The tree is asked for more rows until the last is clearly farther than the k-th."""
        parts, unsure = [], np.arange(len(queries))
        for count in self.k + 1, 4 * self.k + 8, 16 * self.k + 64:
            if len(unsure) and count <= len(self.X):
                rough, rows = tree.query(queries[unsure], count)
                sure = rough[:, -1] ** 2 > self._reach(rough[:, self.k - 1] ** 2) * (1 + 1e-12)
                asking, rows, unsure = unsure[sure], np.sort(rows[sure], axis=1), unsure[~sure]
                exact = pair_distances(queries, asking.repeat(count), self.X, rows.ravel())
                parts.append(self._among(asking, rows, exact.reshape(rows.shape)))
        for start in range(0, len(unsure), BLOCK_QUERIES):
            asking = unsure[start : start + BLOCK_QUERIES]
            found = self._screened(queries[asking])
            parts.append(found._replace(query=asking[found.query]))
        pairs = joined(parts)
        return pairs.take(np.argsort(pairs.query, kind="stable")) if len(parts) > 1 else pairs

    def _screened(self, queries: Matrix) -> Pairs:
        level = 0
        while (found := self._sift(queries, *self._screen(level))) is None:
            level += 1
        return found

    def _screen(self, level: int) -> tuple[Screen, bool]:
        """The screen at this level, and whether it is the last.

        Two threads may both build it. A lock could deadlock, since building uses the pool too.
        """
        if level not in self._screens:
            with one_blas_thread():
                self._recipes = self._recipes or cheapest_screens_first(self.X)
                self._screens[level] = self._recipes[level]()
        return self._screens[level], level == len(self._recipes) - 1

    def _sift(self, queries: Matrix, screen: Screen, last: bool) -> Pairs | None:
        """The neighbours, or None if this screen lets too many rows through."""
        m, n, k = queries.shape[0], self.X.shape[0], self.k
        probes, everyone, best = screen.probes(queries), np.arange(m), list[Pairs]()
        # Tiles interleave, so that each is a fair sample even when the rows are sorted.
        tiles = max(n // max(BOUNDS // m, self.tile_rows), 1)
        for first in range(tiles):
            bounds = screen.bounds(probes, slice(first, n, tiles))
            if first == 0 and screen.is_tight:
                reach = self._reach(screen.ceiling(probes, rough_kth(bounds, k)))
            elif first == 0:
                guesses = _low_columns(bounds, k).ravel() * tiles
                guessed = pair_distances(queries, everyone.repeat(k), self.X, guesses)
                reach = self._reach(guessed.reshape(m, k).max(axis=1))
            with np.errstate(over="ignore"):
                limits = (reach * screen.unit - probes.offsets).astype(bounds.dtype)
            asking, columns = np.divmod(np.flatnonzero(bounds <= limits[:, None]), bounds.shape[1])
            if len(asking) > bounds.size / PAIR_COST + 8 * k * m and not last:
                return None
            rows = columns * tiles + first
            found = Pairs(asking, rows, pair_distances(queries, asking, self.X, rows))
            pairs = joined([*best, found.take(found.distance <= reach[asking])]) if best else found
            keys = [pairs.row, pairs.distance] if best else [pairs.distance]
            nearest, reach = self._nearest(pairs, keys, m)
            best = [nearest]
        return best[0]


def joined(parts: list[Pairs]) -> Pairs:
    return Pairs(*map(np.concatenate, zip(*parts, strict=True)))


def _low_columns(bounds: Floats, k: int) -> Ints:
    """k different columns of each row with low bounds: the best of the best in 8k groups."""
    if k == 1:
        return np.asarray(bounds.argmin(axis=1)[:, None])
    lowest = np.argpartition(minima := group_minima(bounds, k), k - 1, axis=1)[:, :k]
    if (size := bounds.shape[1] // minima.shape[1]) == 1:
        return lowest
    grouped = bounds[:, : 8 * k * size].reshape(len(bounds), size, 8 * k)
    return np.asarray(
        lowest + 8 * k * grouped[np.arange(len(bounds))[:, None], :, lowest].argmin(axis=2)
    )


def _by_rows(X: Array) -> Array:
    """X with each row contiguous. MATLAB files come by columns."""
    if X.flags.c_contiguous:
        return X
    copy = np.empty(X.shape, X.dtype)
    over_blocks(lambda rows: np.copyto(copy[rows], X[rows]), *X.shape)
    return copy
