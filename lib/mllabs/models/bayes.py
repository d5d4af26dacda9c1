"""What every Naive Bayes shares.

    log p(k | x) = log p(k) + log p(x | k) + a constant

Training only counts. Probabilities are worked out from the counts when they are first needed.
"""

from abc import abstractmethod
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from mllabs.models.classifier import Classifier
from mllabs.models.estimator import check_number
from mllabs.support.arrays import Array, Floats, Ints, Matrix, row_range, row_width
from mllabs.support.parallel import BLOCK_CELLS, over_blocks

if TYPE_CHECKING:
    from typing_extensions import Self

# The handout's log 0. Being finite, it lets the class with the fewest impossible features win.
LOG_ZERO = -1e50


@dataclass(eq=False)
class BayesClassifier(Classifier):
    smoothing: float = 1.0
    smooths_prior: ClassVar[bool] = False

    @abstractmethod
    def _count(self, X: Any, y: Ints) -> None:
        """Store what log p(x | k) needs, none of which depends on the smoothing."""

    @abstractmethod
    def _log_likelihood(self, X: Any) -> Floats:
        """(n, K): log p(x | k)."""

    def check_settings(self) -> None:
        check_number("smoothing", self.smoothing)

    def _learn(self, X: Any, y: Ints) -> None:
        self.class_counts_ = np.bincount(y, minlength=len(self.classes_))
        self._count(X, y)

    def _score(self, X: Any) -> Floats:
        scores = self._log_likelihood(X)
        scores += self._log_prior
        return scores

    def priors(self) -> Floats:
        """(N_k + s) / (n + s K), where s is 0 unless this model smooths its prior."""
        return smoothed_shares(self.class_counts_, self.smoothing * self.smooths_prior)

    @cached_property
    def _log_prior(self) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self.priors())

    def with_smoothing(self, smoothing: float) -> "Self":
        """The model that another smoothing would have given, without counting again."""
        other = copy(self)
        other.smoothing = smoothing
        other.check_settings()
        return other


def smoothed_shares(counts: Array, smoothing: float) -> Floats:
    """(count + s) / (total + s · number of values) along the last axis; 0 where that is 0/0."""
    smoothed = counts + smoothing if smoothing <= 1 else counts / smoothing + 1  # no overflow
    totals = smoothed.sum(axis=-1, keepdims=True)
    return np.asarray(smoothed / np.where(totals > 0, totals, 1))


class LogTable:
    """Logs of a (K, d) table of probabilities, for weighted sums over its columns.

    Zeros are counted apart and multiplied by LOG_ZERO once, so rounding cannot break a tie.
    """

    def __init__(self, probabilities: Floats, ignore_impossible: bool = True) -> None:
        """A column that is 0 in every class favours none, and by default is ignored."""
        zero = probabilities == 0
        self.any_zero = bool(zero.any())
        self.logs = np.log(probabilities + zero if self.any_zero else probabilities)
        self.zeros = zero & ~zero.all(axis=0) if self.any_zero and ignore_impossible else zero

    @cached_property
    def _logs_by_column(self) -> Floats:
        return np.asfortranarray(self.logs)  # the order that `products` would copy them into

    def weights(self) -> Floats:
        return np.asarray(self.logs + LOG_ZERO * self.zeros)

    def weighted_sums(self, X: Matrix) -> Floats:
        """(n, K): Σ_j x_j log p_kj."""
        sums = products(X, self._logs_by_column)
        return sums + LOG_ZERO * products(X, self.zeros * 1.0) if self.any_zero else sums


def products(X: Matrix, table: Floats) -> Floats:
    """(n, K): X tableᵀ, with each class's column contiguous."""
    columns = np.ascontiguousarray(table.T)
    if X.shape[0] < 2000:
        return np.asarray(X @ columns)
    sums = np.empty((len(table), X.shape[0])).T

    def fill(rows: slice) -> None:
        sums[rows] = row_range(X, rows) @ columns

    over_blocks(fill, X.shape[0], row_width(X) + len(table), 2 * BLOCK_CELLS)
    return sums
