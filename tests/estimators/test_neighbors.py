"""Every route of the search must give what a plain sort of true distances gives."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.neighbors import KNeighborsClassifier

from helpers import blobs
from mllabs import NearestNeighbors, Note
from mllabs.kernels import neighbors as search


def plain_search(X, queries, k):
    X = X.astype(float)
    return np.array([np.argsort(((X - q) ** 2).sum(axis=1), kind="stable")[:k] for q in queries])


def low_rank(rng, n, d=96):
    return rng.normal(size=(n, 6)) @ rng.normal(size=(6, d)) + 0.05 * rng.normal(size=(n, d))


KINDS = {
    "noise": lambda rng, n: rng.normal(size=(n, 30)),
    "projectable": low_rank,
    "bytes": lambda rng, n: (low_rank(rng, n) * 30 + 128).clip(0, 255).astype(np.uint8),
    "narrow": lambda rng, n: rng.normal(size=(n, 2)),
    "lattice": lambda rng, n: rng.integers(30, size=(n, 2)),
    "copies": lambda rng, n: rng.integers(2, size=(n, 3)),
    "ties": lambda rng, n: rng.integers(2, size=(n, 25)).astype(bool),
    "timestamps": lambda rng, n: 1.7e9 + rng.integers(4000, size=(n, 2)),
    "two far groups": lambda rng, n: (
        1.7e9 * rng.integers(2, size=(n, 1)) + rng.integers(9, size=(n, 12))
    ),
    "outliers": lambda rng, n: (
        rng.integers(99, size=(n, 12)) * np.where(rng.random((n, 1)) < 0.02, 2.0**200, 1)
    ),
    "underflowing": lambda rng, n: rng.integers(9, size=(n, 12)) * 2.0**-538,
    "tiny": lambda rng, n: low_rank(rng, n) * 1e-60,
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("k", "tree"), [(1, False), (7, False), (7, True)])
def test_search_is_exact(kind, k, tree, monkeypatch):
    monkeypatch.setattr(search, "TILE_ROWS", 500)
    rows = KINDS[kind](np.random.default_rng(0), 2800)
    X, queries = rows[:2500], rows[2500:]
    found = NearestNeighbors(k, tree=tree).fit(X, np.arange(2500) % 2).neighbors(queries)[0]
    assert (found == plain_search(X, queries, k)).all()


def test_sparse_search_is_exact():
    rows = np.random.default_rng(0).poisson(0.1, (900, 80))
    model = NearestNeighbors(3).fit(sparse.csr_array(rows[:600]), np.arange(600) % 2)
    assert (
        model.neighbors(sparse.csr_array(rows[600:]))[0] == plain_search(rows[:600], rows[600:], 3)
    ).all()


@pytest.mark.parametrize("k", [1, 4, 15])
def test_votes_agree_with_scikit_learn(k):
    X, y = blobs(900, spread=0.5)
    ours, peer = (
        model.fit(X[:600], y[:600]) for model in (NearestNeighbors(k), KNeighborsClassifier(k))
    )
    np.testing.assert_allclose(ours.predict_proba(X[600:]), peer.predict_proba(X[600:]))
    assert (ours.predict(X[600:]) == peer.predict(X[600:])).all()


def test_tie_rules():
    X, y = [[1], [-1]], ["b", "a"]
    assert NearestNeighbors(share_ties=False).fit(X, y).predict([0]) == "b"  # the earlier row
    assert NearestNeighbors().fit(X, y).predict_proba([0]).tolist() == [[0.5, 0.5]]
    assert NearestNeighbors(2).fit([[1], [-2]], y).predict([0]) == "a"  # the first class


@pytest.mark.parametrize(
    ("unit", "offset", "far"), [(1, 0, 7), (0.1, 1000, 7), (1, 0, 1e12), (1e-30, 0, 70)]
)
def test_scaling_breaks_no_tie(unit, offset, far):
    X = np.array([[1], [3], [far]]) * unit + offset
    model = NearestNeighbors(scale=True).fit(X, ["a", "b", "c"])
    assert model.predict_proba([2 * unit + offset]).tolist() == [[0.5, 0.5, 0]]


@pytest.mark.parametrize("kind", ["lattice", "copies", "ties", "timestamps", "narrow"])
@pytest.mark.parametrize(
    ("k", "tree", "form"), [(1, False, np.array), (7, True, np.array), (3, False, sparse.csr_array)]
)
def test_every_row_as_near_as_the_kth_votes(kind, k, tree, form, monkeypatch):
    monkeypatch.setattr(search, "TILE_ROWS", 500)
    rng = np.random.default_rng(1)
    rows, y, weights = 1.0 * KINDS[kind](rng, 2800), rng.integers(3, size=2500), rng.random(2500)
    distances = np.array([((rows[:2500] - q) ** 2).sum(axis=1) for q in rows[2500:]])
    votes = (distances <= np.sort(distances)[:, k - 1, None]) * weights @ np.eye(3)[y]
    model = NearestNeighbors(k, tree=tree).fit(form(rows[:2500]), y, sample_weight=weights)
    np.testing.assert_allclose(
        model.predict_proba(form(rows[2500:])), votes / votes.sum(axis=1)[:, None]
    )


@settings(max_examples=25)
@given(
    st.integers(0, 999),
    st.sampled_from([1, 2, 9, 130, 4097, 8191, 8193, 9000, 20_000]),
    st.integers(1, 4),
    st.integers(1, 7),
)
def test_the_search_equals_brute_force_at_any_width(seed, width, k, m):
    rng = np.random.default_rng(seed)
    X, queries = (
        rng.normal(size=(12, width))[rng.integers(12, size=40)],
        rng.normal(size=(m, width)),
    )
    found, distances = NearestNeighbors(k).fit(X, np.arange(40) % 2).neighbors(queries)
    assert (found == plain_search(X, queries, k)).all()
    np.testing.assert_allclose(distances, np.linalg.norm(X[found] - queries[:, None], axis=2))


def test_k_above_the_row_count():
    with pytest.warns(Note, match="all of them vote"):
        model = NearestNeighbors(10).fit([[0], [1], [2]], ["a", "b", "b"])
    assert model.predict([0]) == "b"


def test_threads_may_share_a_model():
    rows = KINDS["two far groups"](np.random.default_rng(0), 60_000)
    model = NearestNeighbors().fit(rows, np.arange(len(rows)) % 2)
    with ThreadPoolExecutor(4) as pool:
        found = list(
            pool.map(lambda m: model.neighbors(rows[:m])[1].max(), [600, 3, 600, 3], timeout=60)
        )
    assert found == [0] * 4
