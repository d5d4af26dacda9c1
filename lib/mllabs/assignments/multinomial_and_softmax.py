"""The classes and functions of the Naive Bayes and softmax assignment."""

from typing import Any

import numpy as np

from mllabs.estimators import naive_bayes
from mllabs.estimators.linear import SoftmaxRegression
from mllabs.kernels.sums import one_hot
from mllabs.models import softmax as regression
from mllabs.reports import classifier_plots
from mllabs.support.arrays import Array, Floats
from mllabs.support.errors import DataError, UsageError


class Multinomial_NB:
    """Its posteriors are not normalised, as the handout has it."""

    core: type[naive_bayes.BayesClassifier] = naive_bayes.MultinomialNaiveBayes

    def __init__(self, alpha: float = 1.0) -> None:
        self.alpha, self.model = alpha, self.core(alpha)

    def fit(self, X: Any, Y: Any) -> None:
        self.model = self.core(self.alpha).fit(X, Y)

    def predict(self, X: Any) -> Array:
        return self.model.predictAll(X)

    def predict_log_proba(self, X: Any) -> Floats:
        return self.model.scores(X)

    def predict_proba(self, X: Any) -> Floats:
        return np.exp(self.model.scores(X))


class Bernoulli_NB(Multinomial_NB):
    core = naive_bayes.BernoulliNaiveBayes


class Softmax_Regression:
    """`Theta` is (features + 1, classes), with the bias in its first row."""

    def __init__(self) -> None:
        self.model = SoftmaxRegression()
        self.Theta: Floats = np.empty((0, 0))

    def fit(
        self,
        X: Any,
        Y: Any,
        learning_rate: float = 0.01,
        epochs: int = 1000,
        tol: float | None = None,
        regularizer: str | None = None,
        lambd: float = 0.0,
        early_stopping: bool = False,
        validation_fraction: float = 0.1,
        **kwargs: Any,
    ) -> None:
        """`kwargs` may hold `stochastic`, `patience` and `seed`."""
        self.model = SoftmaxRegression(learning_rate, epochs, tol, regularizer, lambd)
        kwargs |= {"early_stopping": early_stopping, "validation_fraction": validation_fraction}
        self.Theta = np.roll(self.model.set_params(**kwargs).fit(X, Y).theta_, 1, axis=1).T

    def predict(self, X: Any) -> Array:
        self.model.theta_ = np.roll(np.transpose(self.Theta), -1, axis=1)
        return self.model.predictAll(X)

    def early_stopping_curve(self) -> bytes:
        """A PNG of the last fit with `early_stopping`."""
        if not self.model.early_stopping:
            raise UsageError("there is no curve yet: call fit with early_stopping=True first")
        return classifier_plots.early_stopping_plot(self.model.learned)


def one_hot_labels(Y: Any) -> Floats:
    classes, codes = np.unique(np.ravel(Y), return_inverse=True)
    return np.asarray(one_hot(codes, len(classes)))


def softmax(score: Any) -> Floats:
    return regression.softmax(np.asarray(score, float))


def cross_entropy_loss(Y_one_hot: Any, Y_proba: Any) -> float:
    """The mean over the rows."""
    if np.shape(Y_one_hot) != np.shape(Y_proba):
        raise DataError("Y_one_hot and Y_proba must have one shape; see one_hot_labels")
    return regression.cross_entropy(np.atleast_2d(Y_one_hot), np.atleast_2d(Y_proba))
