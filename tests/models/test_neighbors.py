"""Every route of the search must give what a plain sort of true distances gives."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.neighbors import KNeighborsClassifier

from helpers import blobs
from mllabs import NearestNeighbors, Note
from mllabs.speed import screens, search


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


@given(
    st.integers(0, 999),
    st.sampled_from([np.float32, float]),
    st.sampled_from([0, 1e3, 1e9]),
    st.booleans(),
)
def test_no_bound_is_above_its_distance(seed, dtype, offset, project):
    rng = np.random.default_rng(seed)
    X = low_rank(rng, 200) + offset * rng.integers(2, size=(200, 1))
    frame = screens.Frame(X)
    screen = screens.Screen(
        X,
        frame,
        dtype,
        screens.main_directions(X, frame) if project and dtype is np.float32 else None,
    )
    probes = screen.probes(X[:20])
    bounds = screen.bounds(probes, slice(None)) + probes.offsets[:, None]
    assert (bounds <= ((X[:20, None] - X) ** 2).sum(axis=2) * screen.unit).all()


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
    assert NearestNeighbors().fit([[1], [-1]], ["b", "a"]).predict([0]) == "b"  # the earlier row
    assert NearestNeighbors(2).fit([[1], [-2]], ["b", "a"]).predict([0]) == "a"  # the first class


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
