"""Each kernel against the plain numpy expression of its contract."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.optimize import minimize as scipy_minimize

from mllabs.kernels import (
    distances,
    lbfgs,
    moments,
    parallel,
    rowwise,
    sampling,
    screens,
    sums,
    vectors,
)
from mllabs.kernels.curvature import Curvature
from mllabs.kernels.nearest_center import NearestCenter, Points
from mllabs.kernels.neighbors import NeighborSearch

close = np.testing.assert_allclose
seeds = st.integers(0, 10**6)
forms = st.sampled_from([np.array, np.asfortranarray, sparse.csr_array])
few = settings(max_examples=25)


@st.composite
def grouped_rows(draw):
    """One row up to many blocks of them, in few or many groups, with or without weights."""
    rng = np.random.default_rng(draw(seeds))
    n, d = draw(st.sampled_from([(1, 1), (7, 3), (300, 20), (60_000, 10)]))
    groups = draw(st.sampled_from([1, 3, 70 if n < 1000 else 5]))
    weights = rng.random(n) if draw(st.booleans()) else None
    return rng.normal(size=(n, d)), rng.integers(groups, size=n), groups, weights


def members(y, groups, weights):
    return np.eye(groups)[y].T * (1 if weights is None else weights)


def squared(A, B):
    return ((A[:, None] - B) ** 2).sum(axis=2)


@few
@given(grouped_rows(), forms)
def test_sums_by_group(rows, form):
    X, *grouping = rows
    close(
        sums.sums_by_group(form(X * (X > 0)), *grouping),
        members(*grouping) @ (X * (X > 0)),
        atol=1e-9,
    )


@few
@given(grouped_rows())
def test_one_hot_and_count_values(rows):
    X, *grouping = rows
    codes = X.round().clip(-1, 2).astype(int)
    tables = sums.count_values(codes, [3] * X.shape[1], *grouping)
    for column, table in zip(codes.T, tables, strict=True):
        plain = column[:, None] == np.arange(3)
        assert (sums.one_hot(column, 3) == plain).all() and (
            sums.one_hot(column, 3, True) == plain
        ).all()
        close(table, members(*grouping) @ plain)


@few
@given(grouped_rows(), st.sampled_from([0, 1e9]), st.booleans())
def test_moments_by_group(rows, offset, gaps):
    X, *grouping = rows
    present, each = (X > -1) | (not gaps), members(*grouping)
    X = X + offset - offset
    found = moments.moments_by_group(np.where(present, X + offset, np.nan), *grouping)
    counts = each @ present
    means = each @ (X * present) / (counts + 1e-300)
    variances = each @ ((X - means[grouping[0]]) ** 2 * present) / (counts + 1e-300)
    close(found, [counts, means + offset * (counts > 0), variances], rtol=1e-12, atol=1e-9)


@given(st.lists(st.integers(-9, 9) | st.just(np.nan), min_size=1))
def test_median_gaps(cells):
    gaps = np.diff(sorted({cell for cell in cells if cell == cell}))
    assert moments.median_gaps(np.array([cells], float).T) == (np.median(gaps) if len(gaps) else 0)


@few
@given(grouped_rows())
def test_scatter_matrices_and_sums_over_rows(rows):
    X, centers, weights = (
        rows[0],
        rows[0][:3] + 1,
        abs(rows[0][:, :1] + np.arange(len(rows[0][:3]))),
    )
    plain = [(X - c).T * w @ (X - c) for c, w in zip(centers, weights.T, strict=True)]
    close(moments.scatter_matrices(X, centers, weights), plain, atol=1e-8)

    def total(table, X, weights):
        return (weights.T @ X * table).sum(), weights.sum(axis=0)

    for found, expected in zip(
        sums.sums_over_rows(total)(centers, X, weights), total(centers, X, weights), strict=True
    ):
        close(found, expected)


@few
@given(grouped_rows(), st.sampled_from([1, 1e12]))
def test_group_means_as_rows_move(rows, outlier):
    X, y, groups, weights = rows
    X[0] *= outlier
    means = sums.GroupMeans(X, groups, weights)
    for moved in 0, 1, 2, len(y) // 9:
        y = np.where(np.arange(len(y)) < moved, (y + 1) % groups, y)
        with np.errstate(invalid="ignore"):
            each = members(y, groups, weights)
            close(means.of(y), each @ X / each.sum(axis=1)[:, None], atol=1e-12)


@few
@given(grouped_rows(), forms)
def test_sums_along_rows(rows, form):
    X, rng = rows[0], np.random.default_rng(0)
    a, b, c = rng.normal(size=(3, 4, X.shape[1]))
    close(rowwise.products(form(X), a), X @ a.T, atol=1e-12)
    close(rowwise.softplus(300 * X), np.logaddexp(0, 300 * X))
    gappy = np.where(X > 1, np.nan, X)
    for cells in X, gappy:
        close(
            rowwise.quadratic_sums(cells, a, b, c),
            np.nansum(b * (cells[:, None] - a) ** 2 + c, axis=2),
            atol=1e-10,
        )
    transforms = rng.normal(size=(4, X.shape[1], X.shape[1]))
    plain = [
        (((X - center) @ t.T) ** 2).sum(axis=1) for center, t in zip(a, transforms, strict=True)
    ]
    close(rowwise.squared_lengths(X, a, transforms).T, plain, atol=1e-10)
    codes, tables = X.round().clip(-1, 2).astype(int), rng.normal(size=(X.shape[1], 4, 3))
    plain = sum(
        table[:, column] * (column >= 0) for table, column in zip(tables, codes.T, strict=True)
    )
    close(rowwise.Lookup(list(tables)).sums(codes).T, plain, atol=1e-12)


@few
@given(seeds, st.sampled_from([1, 5, 4097, 8193, 20_000]))
def test_distances_round_alike_alone_and_together(seed, width):
    A, B = np.random.default_rng(seed).normal(size=(2, 6, width))
    table, order = distances.all_distances(A, B), np.arange(6)
    close(table, squared(A, B))
    assert (distances.pair_distances(A, order, B, order) == table.diagonal()).all()
    assert (distances.own_distances(A, B, order) == table.diagonal()).all()
    assert [distances.squared_norms(row[None])[0] for row in A - B] == table.diagonal().tolist()
    close(distances.squared_norms(sparse.csr_array(A)), (A * A).sum(axis=1))


@given(seeds, st.integers(1, 9), st.sampled_from([0, 1e9]), st.sampled_from([1, 1e30]))
def test_nearest_center_as_the_centres_move(seed, k, offset, outlier):
    rng = np.random.default_rng(seed)
    X = 1.0 * rng.integers(12, size=(400, 3)) + offset
    X[-1] *= outlier
    search, centers = NearestCenter(points := Points(X), k), X[:k]
    for stride in 0, 2, 0.5, 2**-10, 0, 4:
        centers = centers + stride * rng.integers(-1, 2, size=centers.shape)
        assert (search.nearest(centers) == squared(X, centers).argmin(axis=1)).all()
    close(
        points.rough_distances([0, 1])[:, :-1] / points.frame.scale**2,
        squared(X[:2], X[:-1]),
        rtol=0.01,
    )


@few
@given(seeds, st.integers(1, 9), st.sampled_from([1, 2, 30]), forms, st.booleans())
def test_as_near_as_kth(seed, k, width, form, tree):
    X, queries = np.split(1.0 * np.random.default_rng(seed).integers(5, size=(1300, width)), [1200])
    table = squared(queries, X)
    query, row = np.nonzero(table <= np.sort(table)[:, k - 1, None])
    plain = sorted(zip(query, table[query, row], row, strict=True))
    found = NeighborSearch(form(X), k, tree).as_near_as_kth(form(queries))
    assert list(zip(found.query, found.distance, found.row, strict=True)) == plain


@given(seeds, st.sampled_from([np.float32, float]), st.sampled_from([0, 1e3, 1e9]), st.booleans())
def test_no_bound_is_above_its_distance(seed, dtype, offset, project):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(200, 6)) @ rng.normal(size=(6, 96)) + 0.05 * rng.normal(size=(200, 96))
    X += offset * rng.integers(2, size=(200, 1))
    frame = screens.Frame(X)
    directions = screens.main_directions(X, frame) if project and dtype is np.float32 else None
    probes = (screen := screens.Screen(X, frame, dtype, directions)).probes(X[:20])
    bounds = screen.bounds(probes, slice(None)) + probes.offsets[:, None]
    assert (bounds <= squared(X[:20], X) * screen.unit).all()


@given(seeds, st.integers(1, 4))
def test_orders_and_choices_of_rows(seed, kept):
    rng = np.random.default_rng(seed)
    X, y = rng.choice([0.0, -0.0, 1, np.nan], (1500, 3)), rng.integers(3, size=1500)
    shuffled = rng.permutation(X)
    close(X[sampling.content_order(X)], shuffled[sampling.content_order(shuffled)])
    held = sampling.held_out_mask(y, 0.2, seed)
    assert held.sum() == 300 and abs(np.bincount(y[held]) - 0.2 * np.bincount(y)).max() <= 1
    X, weights = np.nan_to_num(X), rng.random(1500)
    rows, folded = sampling.fold_copies(X, y, weights, kept)
    kinds = (X @ [1, 2, 4] + 8 * y).astype(int)
    assert rows.tolist() == sorted(i for k in set(kinds) for i in np.flatnonzero(kinds == k)[:kept])
    close(np.bincount(kinds[rows], folded), np.bincount(kinds, weights))


@given(st.integers(0, 3000), st.integers(0, 9), st.integers(1, 500))
def test_blocks_cover_the_rows_in_order(rows, width, cells):
    blocks = parallel.over_blocks(lambda block: np.arange(rows)[block], rows, width, cells)
    assert np.concatenate(blocks).tolist() == list(range(rows))


@given(seeds, st.integers(0, 9))
def test_vectors(seed, width):
    w, x = np.split(np.random.default_rng(seed).normal(size=2 * width + 1), [width + 1])
    close(
        [vectors.affine(w, x), vectors.largest(w), vectors.total(w)], [w @ [*x, 1], max(w), sum(w)]
    )
    expected = np.exp(w - 0.5 * np.append(x, 1))
    vectors.subtract_scaled(w, 0.5, x)
    vectors.exponentiate(w)
    close(w, expected)


@few
@given(seeds, st.integers(1, 6))
def test_curvature_inverts_the_hessian(seed, width):
    rng = np.random.default_rng(seed)
    X, weights, gradient = (
        rng.normal(3, size=(200, width)),
        rng.random(200),
        rng.normal(size=(1, width + 1)),
    )
    penalties, rows = np.append(np.ones(width), 0), np.column_stack([X, np.ones(200)])
    curvature = Curvature(X, weights, penalties, 1, lambda _, some: np.full((len(some), 1), 0.25))
    hessian = rows.T * (weights * 0.25 * 0.75) @ rows + np.diag(penalties)
    close(
        curvature.inverse_at(0 * gradient, False)(gradient)[0],
        np.linalg.solve(hessian, gradient[0]),
        atol=1e-5,
    )


@few
@given(seeds, st.sampled_from([1e-12, 1, 1e6]))
def test_lbfgs_finds_the_minimum_whatever_its_estimate(seed, size):
    rng = np.random.default_rng(seed)
    A, start = rng.normal(size=(20, 5)), rng.normal(size=5)

    def objective(w):
        return np.logaddexp(A @ w, 1 - A @ w).sum(), A.T @ np.tanh(A @ w - 0.5)

    found, _, converged = lbfgs.minimize(
        objective, start, lambda *_: lambda g: size * g, lambda _, g: abs(g).max() < 1e-6, 1e-9, 500
    )
    assert converged and found == pytest.approx(
        scipy_minimize(objective, start, jac=True).x, abs=1e-4
    )
