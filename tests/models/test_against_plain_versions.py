"""The models on random inputs, against loops written from the handouts and against scipy."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import approx_fprime
from scipy.special import expit, logsumexp
from scipy.special import softmax as plain_softmax
from scipy.stats import multivariate_normal

from helpers import blobs
from mllabs import GaussianMixture, KMeans, LogisticRegression, SoftmaxRegression
from mllabs.models import logistic, softmax

seeds, widths, rates = st.integers(0, 10**6), st.integers(1, 5), st.floats(0.001, 0.5)


def with_ones(X):
    return np.column_stack([X, np.ones(len(X))])


@settings(max_examples=25)
@given(seeds, widths, rates, st.booleans())
def test_sgd(seed, width, rate, shuffle):
    X, y = blobs(25, width, classes=2, seed=seed, spread=0.3)
    rows, w, rng, costs = (
        with_ones(X),
        np.zeros(width + 1),
        np.random.default_rng(seed),
        [25 * np.log(2)],
    )
    while len(costs) <= 30 and (len(costs) < 2 or abs(costs[-1] - costs[-2]) >= 0.01):
        for i in rng.permutation(25) if shuffle else range(25):
            w -= rate * (expit(w @ rows[i]) - y[i]) * rows[i]
        p = expit(rows @ w)
        costs.append(-np.sum(y * np.log(p) + (1 - y) * np.log(1 - p)))
    model = LogisticRegression(
        rate, max_epochs=30, tolerance=0.01, shuffle=shuffle, scale=False, seed=seed
    )
    np.testing.assert_allclose(model.fit(X, y).theta_[0], w, atol=1e-10)
    np.testing.assert_allclose(model.costs_, costs)


@settings(max_examples=40)
@given(seeds, widths, st.integers(2, 4), rates, st.sampled_from([None, "l1", "l2"]), st.booleans())
def test_softmax_descent(seed, width, classes, rate, penalty, stochastic):
    X, y = blobs(20, width, classes, seed, spread=0.5)
    rows, theta, rng = with_ones(X), np.zeros((classes, width + 1)), np.random.default_rng(seed)
    for _ in range(6):
        for batch in rng.permutation(20)[:, None] if stochastic else [np.arange(20)]:
            errors = plain_softmax(rows[batch] @ theta.T, axis=1) - np.eye(classes)[y[batch]]
            pull = {None: 0 * theta, "l1": np.sign(theta), "l2": theta}[penalty] * (
                [1] * width + [0]
            )
            theta = theta - rate * (errors.T @ rows[batch] / len(batch) + 0.1 * pull)
    model = SoftmaxRegression(rate, 6, None, penalty, 0.1, stochastic, seed=seed).fit(X, y)
    np.testing.assert_allclose(model.theta_, theta, atol=1e-10)


@settings(max_examples=25)
@given(seeds, st.integers(1, 3), st.integers(1, 3))
def test_em(seed, width, k):
    X, _ = blobs(150, width, seed=seed)
    start = pi, mu, sigma = np.full(k, 1 / k), X[:k], np.tile(4 * np.eye(width), (k, 1, 1))
    for iteration in range(5):
        joint = np.array(
            [
                np.log(p) + multivariate_normal(m, s).logpdf(X)
                for p, m, s in zip(pi, mu, sigma, strict=True)
            ]
        )
        gamma = plain_softmax(joint, axis=0)
        if iteration < 4:
            pi, mu = gamma.mean(axis=1), [np.average(X, 0, g) for g in gamma]
            sigma = [np.atleast_2d(np.cov(X.T, aweights=g, bias=True)) for g in gamma]
    model = GaussianMixture(k, max_iterations=4, tolerance=None, start=start).fit(X)
    for found, expected in zip(model.learned, (pi, mu, sigma), strict=False):
        np.testing.assert_allclose(found, expected, atol=1e-9)
    assert model.log_likelihood_ == pytest.approx(logsumexp(joint, axis=0).mean())


@given(seeds, widths, st.integers(1, 5))
def test_lloyd(seed, width, k):
    X, _ = blobs(120, width, seed=seed)
    centers = X[:k]
    for _ in range(3):
        labels = np.linalg.norm(X[:, None] - centers, axis=2).argmin(axis=1)
        centers = np.array([X[labels == c].mean(axis=0) for c in range(k)])
    np.testing.assert_allclose(KMeans(k, start=X[:k], max_iterations=3).fit(X).centers_, centers)


@given(seeds, st.sampled_from([(logistic, 2, 1), (softmax, 2, 2), (softmax, 4, 4)]))
def test_gradients_by_finite_differences(seed, case):
    (family, classes, outputs), rng = case, np.random.default_rng(seed)
    data, theta = (*blobs(30, 4, classes, seed), rng.random(30)), rng.normal(size=(outputs, 5))
    loss, gradient = family.loss_and_gradient(theta, *data)
    numeric = approx_fprime(theta.ravel(), lambda t: family.loss(t.reshape(theta.shape), *data))
    np.testing.assert_allclose(gradient.ravel(), numeric, atol=1e-4)
    assert loss == pytest.approx(family.loss(theta, *data))


@pytest.mark.parametrize(("l1", "l2"), [(0.3, 0), (0, 0.3)])
def test_the_penalised_gradient_by_finite_differences(l1, l2):
    rest = *blobs(30), np.ones(30), softmax.Settings(*np.array([[1], [l1], [l2]]))
    theta = np.random.default_rng(0).normal(size=(1, 3, 5))
    numeric = approx_fprime(
        theta.ravel(), lambda t: softmax.cost_and_gradient(t.reshape(1, 3, 5), *rest)[0][0]
    )
    np.testing.assert_allclose(
        softmax.cost_and_gradient(theta, *rest)[1].ravel(), numeric, atol=1e-5
    )
