"""The classifier interface. A model says how it learns and how it scores; the rest is here."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

import numpy as np

from mllabs.features.classes import encode_labels
from mllabs.features.encoders import Encoder
from mllabs.features.inputs import as_features
from mllabs.models.estimator import Estimator
from mllabs.models.losses import log_softmax
from mllabs.support.arrays import Array, Floats, Ints, Matrix, csr, with_values
from mllabs.support.errors import DataError, note

if TYPE_CHECKING:
    from typing_extensions import Self

# Sums of logs that are equal on paper can differ in their last bits. This close is a tie.
TIE_TOLERANCE = 1e-14


class Classifier(Estimator, ABC):
    _estimator_type = "classifier"

    @abstractmethod
    def _encoder(self) -> Encoder:
        """A new encoder, which turns tables into the X of the methods below."""

    @abstractmethod
    def _learn(self, X: Any, y: Ints) -> None:
        """y holds positions in `classes_`."""

    @abstractmethod
    def _score(self, X: Any) -> Floats:
        """(n, K): log p(class | x), up to a constant in each row."""

    def fit(self, X: Any, y: Any, classes: Any = None) -> "Self":
        """`classes` fixes the classes and their order; by default they are those of y, sorted."""
        classes, codes = encode_labels(
            y, getattr(y, "classes", None) if classes is None else classes
        )
        encoded = self._start_fit(X, self._encoder(), len(codes))
        if (codes == codes[0]).all():
            note("the training rows all have one class, so there is nothing to tell apart")
        self.classes_ = classes
        self._learn(encoded, codes)
        return self

    def train(self, X: Any, y: Any, classes: Any = None) -> "Self":
        return self.fit(X, y, classes)

    def predict(self, X: Any) -> Any:
        """The label of one example, or an array of labels for a table of them."""
        rows, single = as_features(X)
        best = best_class(self._score(self._encoded(rows)))
        labels = self.classes_.take(best)
        return labels.tolist()[0] if single else labels

    def predictAll(self, X: Any) -> Array:
        return np.asarray(self.predict(X)).reshape(-1)

    def scores(self, X: Any) -> Floats:
        """(n, K) log posteriors before they are normalised."""
        return self._score(self._encoded(as_features(X)[0]))

    def predict_log_proba(self, X: Any) -> Floats:
        return log_softmax(self.scores(X), axis=1)

    def predict_proba(self, X: Any) -> Floats:
        return np.exp(self.predict_log_proba(X))

    def score(self, X: Any, y: Any) -> float:
        """Accuracy, under the name that scikit-learn's tools call."""
        predicted, actual = self.predictAll(X), np.ravel(y)
        if len(predicted) != len(actual):
            raise DataError(f"X has {len(predicted)} rows, but y has {len(actual)} labels")
        return float(np.mean(predicted == actual))

    def evidence(self, X: Any, winners: Ints, rivals: Ints) -> Matrix:
        """Sparse (n, features): what each feature adds to the log odds of winner against rival."""
        return self._evidence(self._encoded(as_features(X)[0]), winners, rivals)

    def _evidence(self, X: Any, winners: Ints, rivals: Ints) -> Matrix:
        raise NotImplementedError(f"{type(self).__name__} does not weigh single features")


def linear_evidence(X: Matrix, weights: Floats, winners: Ints, rivals: Ints) -> Matrix:
    """x_j · (w[winner, j] - w[rival, j]), for scores that are linear in x."""
    X = csr(X)
    rows, columns = np.repeat(np.arange(X.shape[0]), np.diff(X.indptr)), X.indices
    return with_values(
        X, X.data * (weights[winners[rows], columns] - weights[rivals[rows], columns])
    )


def best_class(scores: Floats) -> Ints:
    """The position of each row's highest score. A tie goes to the first class."""
    by_class = np.ascontiguousarray(scores.T)
    best = by_class.max(axis=0)
    best -= TIE_TOLERANCE * abs(best)
    # Ranks count down from the first class, so the highest rank among the tied is the first.
    ranks = np.arange(len(by_class), 0, -1, dtype=np.int16)[:, None]
    highest = ((by_class >= best) * ranks).max(axis=0, initial=1)
    return np.asarray(len(by_class) - highest, np.intp)
