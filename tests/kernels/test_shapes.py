"""The kernels for sparse and wide data, against their plain expressions and scikit-learn."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from sklearn import cluster, linear_model, metrics, mixture

from helpers import blobs
from mllabs import GaussianMixture, KMeans, RegularizedLogistic
from mllabs.kernels import distances, moments, rowwise, sums
from mllabs.kernels.nearest_center import points_of
from mllabs.kernels.neighbors import NeighborSearch
from mllabs.kernels.spectra import spectra
from mllabs.kernels.transfers import transferred

SEEDS = st.integers(0, 10**6)
close = np.testing.assert_allclose


def mostly_zero(rng, rows=60, width=12):
    """With an empty column, and one that lies far from 0."""
    X = rng.integers(-3, 4, (rows, width)) * (rng.random((rows, width)) < 0.2) * 1.0
    X[:, 0], X[:, 1] = 0, 1e8 + rng.integers(3, size=rows)
    return X


@given(SEEDS, st.booleans())
def test_sparse_sums_equal_dense_ones(seed, weighed):
    rng = np.random.default_rng(seed)
    X, y = mostly_zero(rng), rng.integers(3, size=60)
    X[rng.integers(60, size=5), rng.integers(12, size=5)] = np.nan
    weights = rng.random(60) if weighed else None
    sparse, full = (moments.moments_by_group(M, y, 4, weights) for M in (csr_array(X), X))
    close(sparse, full, atol=1e-9)
    terms = full.means, -rng.random((4, 12)), rng.random((4, 12))
    close(*(rowwise.quadratic_sums(M, *terms) for M in (csr_array(X), X)), atol=1e-9)
    codes = np.nan_to_num(X[:, 2:]).astype(int).clip(-1, 1)
    counts = [sums.count_values(M, [2] * 10, y, 3, weights) for M in (csr_array(codes), codes)]
    close(*counts, atol=1e-9)
    lookup = rowwise.Lookup([np.where(table > 0, -table, -1e50) for table in counts[1]])
    close(lookup.sums(csr_array(codes)), lookup.sums(codes), atol=1e-9)


@given(SEEDS, st.integers(1, 9))
def test_sparse_neighbours_and_centres(seed, k):
    rng = np.random.default_rng(seed)
    X = mostly_zero(rng, 300)[:, 2 * (seed % 2) :]
    table = distances.all_distances(X[:20], X)
    near = NeighborSearch(csr_array(X), k).as_near_as_kth(csr_array(X[:20]))
    order = table.argsort(axis=1, kind="stable")
    plain = [
        (q, r) for q in range(20) for r in order[q] if table[q, r] <= table[q, order[q, k - 1]]
    ]
    assert list(zip(near.query, near.row, strict=True)) == plain
    labels = points_of(csr_array(X)).finder(k)(X[:k])
    close(distances.own_distances(csr_array(X), X[:k], labels), table[:k].min(axis=0), atol=1e-9)


@pytest.mark.parametrize("rows", [1, 20, 300])
def test_spectra_rebuild_their_matrices(rows):
    covariance = np.cov(blobs(rows, 120)[0].T, bias=True)
    (variances,), (axes,) = spectra(covariance[None], 1e-12)
    close(axes * variances @ axes.T, covariance, atol=1e-11)
    close(axes.T @ axes, np.eye(120), atol=1e-12)


def test_a_transfer_that_lloyd_cannot_make():
    """By hand: {0, 2} and {3.2} is stable with J = 2, but {0} and {2, 3.2} has J = 0.72."""
    X = np.array([[0.0], [2], [3.2]])
    close(transferred(points_of(X), np.array([0, 0, 1]), 2, None, 5), [[0], [2.6]])


@pytest.mark.parametrize(
    ("rows", "width", "sparse"), [(3000, 6, False), (60, 900, False), (600, 900, True)]
)
def test_kmeans_reaches_scikit_learns_distortion(rows, width, sparse):
    X = blobs(rows, width, 12, spread=2 if width < 10 else 0.3)[0]
    X = np.where(X > 2, X, 0) if sparse else X
    model = KMeans(8).fit(csr_array(X) if sparse else X)
    means = np.array([X[model.labels_ == k].mean(axis=0) for k in range(8)])
    table = distances.all_distances(X, means)
    assert (table.argmin(axis=1) == model.labels_).all()
    assert model.distortion_ == pytest.approx(table.min(axis=1).sum())
    assert model.distortion_ <= cluster.KMeans(8, n_init=10, random_state=0).fit(X).inertia_ * (
        1 + 1e-9
    )


def test_a_mixture_of_many_flags_finds_its_classes():
    rng, y = np.random.default_rng(0), np.arange(900) % 3
    X = 1.0 * (rng.random((900, 600)) < 0.01 + 0.2 * (np.arange(600) // 40 == y[:, None]))
    assert all(
        metrics.adjusted_rand_score(y, GaussianMixture(3, seed=s).fit_predict(X)) > 0.95
        for s in range(3)
    )


def test_a_large_mixture_reaches_scikit_learns_likelihood():
    X = blobs(4000, 8, 3, spread=0.8)[0]
    model = GaussianMixture(6).fit(X)
    assert (np.diff(model.log_likelihoods_) > 0).all()
    assert model.score(X) >= mixture.GaussianMixture(6, random_state=0).fit(X).score(X)


@pytest.mark.parametrize(
    ("rows", "width", "classes"), [(40, 500, 2), (60, 500, 3), (500, 150, 6), (400, 3, 40)]
)
def test_logistic_reaches_the_minimum_in_every_shape(rows, width, classes):
    X, y = blobs(rows, width, classes, spread=0.2)
    X = X.cumsum(axis=1) / 3  # columns that go together
    peer = linear_model.LogisticRegression(solver="newton-cg", tol=1e-11, max_iter=500).fit(X, y)
    close(
        RegularizedLogistic().fit(X, y).predict_proba(X / 2), peer.predict_proba(X / 2), atol=1e-3
    )
