"""Logistic and softmax regression, and plain gradient descent."""

import warnings
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn import linear_model as peers

from helpers import blobs
from mllabs import DataError, LogisticRegression, Note, RegularizedLogistic, SoftmaxRegression
from mllabs.evaluation.softmax_grid import HANDOUT_GRID, fit_all
from mllabs.evaluation.validation import with_each_setting


def test_sgd_agrees_with_scikit_learn():
    X, y = blobs(classes=2, spread=0.5)
    ours = LogisticRegression(
        alpha=0.05, max_epochs=7, tolerance=0, shuffle=False, scale=False
    ).fit(X, y)
    peer = peers.SGDClassifier(
        "log_loss",
        penalty=None,
        learning_rate="constant",
        eta0=0.05,
        max_iter=7,
        tol=None,
        shuffle=False,
    ).fit(X, y)
    np.testing.assert_allclose(ours.theta_[0], [*peer.coef_[0], *peer.intercept_], rtol=1e-9)


@pytest.mark.parametrize(
    ("rows", "width", "classes", "form"),
    [(300, 4, 2, np.array), (30_000, 20, 4, np.array), (400, 300, 3, sparse.csr_array)],
)
def test_converged_logistic_agrees_with_scikit_learn(rows, width, classes, form):
    X, y = blobs(rows, width, classes, spread=0.3)
    X[:, 0] *= 30
    peer = peers.LogisticRegression(alpha=2, solver="newton-cg", tol=1e-10, max_iter=1000).fit(X, y)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        ours = RegularizedLogistic(l2=2).fit(form(X), y)
    np.testing.assert_allclose(ours.predict_proba(form(X)), peer.predict_proba(X), atol=1e-3)


@pytest.mark.parametrize(("penalty", "l1_ratio"), [("l2", 0), ("l1", 1)])
def test_softmax_descent_reaches_scikit_learns_minimum(penalty, l1_ratio):
    X, y = blobs(90, spread=0.5)
    ours = SoftmaxRegression(0.1, epochs=4000, penalty=penalty, strength=0.02).fit(X, y)
    peer = peers.LogisticRegression(
        alpha=0.02 * 90, l1_ratio=l1_ratio, solver="saga", tol=1e-9, max_iter=20_000
    )
    np.testing.assert_allclose(ours.predict_proba(X), peer.fit(X, y).predict_proba(X), atol=5e-3)


@pytest.mark.parametrize("stochastic", [False, True])
def test_the_stacked_grid_equals_one_fit_at_a_time(stochastic):
    X, y = blobs(24)
    grid = with_each_setting(SoftmaxRegression(epochs=150, stochastic=stochastic), HANDOUT_GRID)[
        ::7
    ]
    alone = [replace(setting).fit(X, y) for setting in grid]
    assert len({len(model.costs_) for model in alone}) > 3
    np.testing.assert_allclose(
        fit_all(grid, X, y, 3), [model.theta_ for model in alone], atol=1e-10
    )


def test_tolerance_stops_at_the_first_small_gain():
    gains = -np.diff(SoftmaxRegression(0.1, tolerance=1e-3).fit(*blobs()).costs_)
    assert gains[-1] < 1e-3 <= gains[:-1].min()


def test_early_stopping_keeps_the_best_epoch():
    X, y = blobs(60, width=40, spread=0.15)
    model = SoftmaxRegression(0.1, early_stopping=True, validation_fraction=0.3).fit(X, y)
    assert len(model.validation_losses_) == model.best_epoch_ + model.patience
    assert np.argmin(model.validation_losses_) + 1 == model.best_epoch_
    assert (replace(model, epochs=model.best_epoch_).fit(X, y).theta_ == model.theta_).all()


@pytest.mark.parametrize(
    "model",
    [
        LogisticRegression(scale=False, max_epochs=20),
        SoftmaxRegression(epochs=20),
        RegularizedLogistic(),
    ],
)
def test_huge_logits(model):
    model.fit([[-1e8], [-2e8], [1e8], [3e8]], [0, 0, 1, 1])
    assert model.predict_proba([[-1e30], [1e30]]).tolist() == [[1, 0], [0, 1]]


def test_bad_descents_are_reported():
    X, y = blobs(40, classes=2, spread=0.1)
    with pytest.warns(Note, match="cost rose"):
        LogisticRegression(1e4, max_epochs=5).fit(X, y)
    with pytest.warns(Note, match="did not converge in 3 epochs"):
        LogisticRegression(0.01, max_epochs=3).fit(X, y)
    with pytest.warns(Note, match="did not converge"):
        RegularizedLogistic(max_iterations=1).fit(X, y)
    for model in (
        LogisticRegression(1e308, max_epochs=5),
        SoftmaxRegression(1e3, penalty="l2", strength=1),
    ):
        with pytest.raises(DataError, match="diverged"):
            model.fit(X, y)


def slopes(model, X, y):
    """The cost's gradient, as a share of the terms in each of its sums."""
    errors = model.predict_proba(X) - np.eye(len(model.classes_))[y]
    rows = np.column_stack([X, np.ones(len(X))])
    gradient = (errors.T @ rows)[-len(model.theta_) :]
    gradient[:, :-1] += model.l2 * model.theta_[:, :-1]
    return abs(gradient) / (rows != 0).sum(axis=0)


@pytest.mark.parametrize("classes", [2, 3])
def test_a_rare_column_without_a_penalty(classes):
    X, y = blobs(20_000, classes=classes, spread=0.5)
    X[:, -1] = 0
    X[[10, 7001, 15_002], -1] = 1
    y[[10, 7001, 15_002]] = 0, 1, classes - 1
    model = RegularizedLogistic(l2=0).fit(X, y)
    peer = peers.LogisticRegression(alpha=1e-12, solver="newton-cg", tol=1e-12).fit(X, y)
    np.testing.assert_allclose(model.predict_proba(X), peer.predict_proba(X), atol=1e-3)
    assert slopes(model, X, y).max() < 1e-4


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("cell", [1e6, 1e12, -1e12])
def test_one_huge_cell_does_not_stop_descent(cell, form):
    X, y = blobs(400, classes=2, spread=0.7)
    peer = peers.LogisticRegression(solver="newton-cg", tol=1e-12).fit(X[1:], y[1:])
    X[0, 0], y[0] = cell, cell * peer.coef_[0, 0] > 0  # on its own side, so it costs nothing
    model = RegularizedLogistic().fit(form(X), y)
    np.testing.assert_allclose(model.theta_[0], [*peer.coef_[0], *peer.intercept_], atol=1e-3)
