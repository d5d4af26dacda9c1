import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import cluster, metrics, mixture

from helpers import blobs
from mllabs import DataError, GaussianMixture, KMeans, Note, readARFF
from mllabs.models.mixture import Mixture, e_step, m_step


@pytest.mark.parametrize(("rows", "width", "k"), [(200, 1, 3), (500, 5, 4), (60_000, 16, 12)])
def test_kmeans_agrees_with_scikit_learn(rows, width, k):
    X, _ = blobs(rows, width, classes=5)
    ours = KMeans(k, start=X[:k], max_iterations=40).fit(X)
    peer = cluster.KMeans(k, init=X[:k], n_init=1, tol=0, max_iter=40).fit(X)
    assert (ours.labels_ == peer.labels_).all() and (ours.predict(X) == ours.labels_).all()
    np.testing.assert_allclose(ours.centers_, peer.cluster_centers_, atol=1e-10)
    assert ours.distortion_ == pytest.approx(peer.inertia_)


@given(
    st.integers(0, 999),
    st.integers(1, 6),
    st.sampled_from([1e-40, 1, 1e40]),
    st.sampled_from([0, 1.7e9]),
    st.sampled_from([1, 1e7, 1e30]),
)
def test_kmeans_ends_at_a_fixed_point(seed, k, unit, offset, outlier):
    X = np.random.default_rng(seed).integers(9, size=(80, 2)).astype(float)
    X[:2] *= outlier
    X = (X + offset) * unit
    model = KMeans(k, restarts=1, seed=seed).fit(X)
    assert (model.labels_ == ((X[:, None] - model.centers_) ** 2).sum(axis=2).argmin(axis=1)).all()
    np.testing.assert_allclose(
        model.centers_, [X[model.labels_ == c].mean(axis=0) for c in range(k)], rtol=1e-12
    )


@pytest.mark.parametrize("kind", [KMeans, GaussianMixture])
def test_the_default_start_finds_separate_groups(kind):
    X, y = blobs(800, width=6, classes=8, spread=6)
    assert metrics.adjusted_rand_score(y, kind(8).fit_predict(X)) == 1


def test_an_emptied_cluster_is_refilled():
    model = KMeans(3, start=[[0], [5], [1000]]).fit([[0], [1], [5], [6], [20]])
    assert sorted(model.centers_.ravel()) == [0.5, 5.5, 20]


@pytest.mark.parametrize("kind", [KMeans, GaussianMixture])
def test_too_few_distinct_points(kind):
    with pytest.raises(DataError, match="only 2"):
        kind(3).fit([[0.1, 1], [0.7, 1]] * 20)


@pytest.mark.parametrize(("rows", "width"), [(200, 1), (20_000, 5)])
def test_mixture_agrees_with_scikit_learn(rows, width):
    X, _ = blobs(rows, width)
    start = np.full(3, 1 / 3), X[:3], np.tile(np.eye(width), (3, 1, 1))
    ours = GaussianMixture(3, max_iterations=15, tolerance=None, start=start).fit(X)
    peer = mixture.GaussianMixture(
        3,
        max_iter=15,
        tol=0,
        reg_covar=0,
        weights_init=start[0],
        means_init=start[1],
        precisions_init=start[2],
    )
    with pytest.warns(UserWarning, match="converge"):
        peer.fit(X)
    for name in "weights_", "means_", "covariances_":
        np.testing.assert_allclose(getattr(ours, name), getattr(peer, name), atol=1e-9)
    np.testing.assert_allclose(ours.predict_proba(X), peer.predict_proba(X), atol=1e-9)
    assert ours.score(X) == pytest.approx(peer.score(X))


def test_the_mixture_becomes_kmeans_as_its_variance_shrinks():
    X, _ = blobs(200, width=2)
    target, gaps = KMeans(3, start=X[:3]).fit(X).centers_, []
    for variance in 1, 0.1, 1e-6:
        covariances = np.tile(variance * np.eye(2), (3, 1, 1))
        fixed = Mixture(np.array([0.2, 0.3, 0.5]), X[:3], covariances, X[:3, :0])
        for _ in range(100):
            fixed = fixed._replace(means=m_step(X, e_step(X, fixed)[0]).means)
        gaps.append(abs(fixed.means - target).max())
    assert gaps[0] > gaps[1] > 1e-12 > gaps[2]


@pytest.mark.parametrize("units", [(1e-30, 1e-30, 1), (1, 1, 1), (1e30, 1e-9, 1e30)])
def test_a_collapsed_covariance_at_any_scale(units):
    line = np.linspace(0, 1, 20)
    X = np.column_stack([[*line, *[9] * 20], [*2 * line, *[-9] * 20], np.full(40, 0.1)]) * units
    with pytest.warns(Note, match="collapsed"):
        model = GaussianMixture(2).fit(X)
    assert metrics.adjusted_rand_score([0] * 20 + [1] * 20, model.labels_) == 1
    assert np.isfinite(model.log_likelihood_) and np.isfinite(model.covariances_).all()


@pytest.mark.parametrize("kind", [KMeans, GaussianMixture])
def test_restarts_on_a_sample_end_in_a_fit_of_all_rows(kind, monkeypatch):
    monkeypatch.setattr("mllabs.estimators.clusterer.RESTART_ROWS", 100)
    X, y = blobs(900, spread=6)
    model = kind(3).fit(X)
    means = model.centers_ if kind is KMeans else model.means_
    np.testing.assert_allclose(
        means[model.labels_[:3]], [X[y == k].mean(axis=0) for k in range(3)], atol=1e-3
    )


def test_the_default_start_tells_apart_groups_far_from_the_rest():
    X, y = blobs(1000, width=2, classes=20, spread=200)
    X[y >= 10] += 1e8
    assert metrics.adjusted_rand_score(y, KMeans(20).fit_predict(X)) == 1


@pytest.mark.parametrize(
    "model", [KMeans(2, start=[[0], [np.nan]]), GaussianMixture(2, start=[[0], [1]])]
)
def test_a_wrong_start_is_named(model):
    with pytest.raises(DataError, match="start"):
        model.fit([[0], [1], [2]])


@settings(max_examples=15)
@given(st.integers(0, 999), st.integers(1, 4), st.booleans())
def test_the_likelihood_never_falls(seed, k, collapsing):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {"colour": rng.choice(["r", "g", "b", None], 90), "on": rng.integers(2, size=90)}
    )
    frame["size"] = rng.integers(3, size=90) if collapsing else rng.normal(size=90)
    frame["twice"] = 2 * frame["size"] if collapsing else rng.normal(size=90)
    model = GaussianMixture(k, restarts=1, seed=seed, max_iterations=60, tolerance=None).fit(frame)
    assert np.diff(model.log_likelihoods_).min() > -1e-9


def test_one_component_has_each_categorys_share():
    model = GaussianMixture(1).fit([["a", 0], ["a", 1], ["b", 1], ["a", 1]])
    assert model.shares_[0] == pytest.approx([3 / 4, 1 / 4, 1 / 4, 3 / 4])
    assert model.log_likelihood_ == pytest.approx(2 * (3 * np.log(3 / 4) + np.log(1 / 4)) / 4)


def test_mushrooms_fall_into_edible_and_poisonous(data):
    X, y = readARFF(data / "input" / "mushroom_train.arff")
    model = GaussianMixture(2).fit(X)
    assert model.iterations_ < 200 and np.diff(model.log_likelihoods_).min() > -1e-9
    assert model.log_likelihood_ < 0 and metrics.adjusted_rand_score(y, model.labels_) > 0.5
