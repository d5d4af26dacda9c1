"""The classifier interface. A subclass says how it learns and how it scores; the rest is here."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from mllabs.estimators.base import Estimator
from mllabs.features.classes import encode_labels, label_vector
from mllabs.features.schema import Parts
from mllabs.kernels.parallel import BLOCK_CELLS, over_blocks, row_blocks
from mllabs.models.categorical import best_class
from mllabs.models.softmax import log_softmax, softmax
from mllabs.support import arrays
from mllabs.support.arrays import Array, Floats, Ints, Matrix, Weights
from mllabs.support.errors import DataError, note

Scorer = Callable[[Any], Floats]  # from encoded rows to (n, K): log p(class | x) + a constant


class LinearForm(NamedTuple):
    """score_k = weights[k] · x + intercepts[k], with numbers in the file's own units."""

    weights: Floats  # (K, features)
    intercepts: Floats
    spreads: Floats  # how far each feature usually varies: 0 if training never had it
    curves: Mapping[int, tuple[Floats, Floats]] = {}  # of a number that bends: values, and scores


class Classifier(Estimator):
    _estimator_type = "classifier"
    holds_rows_out: ClassVar[bool] = False  # to choose its settings, so `fit` takes `groups`

    @abstractmethod
    def _learn(self, X: Any, y: Ints, classes: int, weights: Weights) -> Any:
        """The `Learned` record. y holds positions among the classes."""

    @abstractmethod
    def _scorer(self) -> Scorer: ...

    def fit(
        self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None, **by_row: Any
    ) -> Self:
        """`classes` may list some that y lacks, and a tie goes to the first of them. Any arrays
        `by_row` go on to `_learn`."""
        rows, weights = self._training_rows(X, sample_weight)
        kept = None if weights is None or weights.all() else np.flatnonzero(weights)
        classes, codes, order = encode_labels(y, rows.shape[0], classes, kept)
        if weights is not None and kept is not None:
            rows, weights = rows[kept], weights[kept]
            by_row = {name: v if v is None else v[kept] for name, v in by_row.items()}
        encoded = (encoder := self._encoder()).fit_transform(rows, weights)
        if (codes == codes[0]).all():
            note("the training rows all have one class, so there is nothing to tell apart")
        self.keep(encoder, self._learn(encoded, codes, len(classes), weights, **by_row))
        self.classes_, self.tie_order_ = classes, order
        return self

    train = fit

    def predict(self, X: Any = None, *, x_new: Any = None) -> Any:
        """The label of one example, or an array of labels for a table of them. `x_new` is the
        handout's name for X, as `Xnew` is below."""
        encoded, single = self.encoded(X if x_new is None else x_new)
        scorer = self._once(self._scorer)
        labels = self.classes_.take(self._by_blocks(lambda rows: self.best(scorer(rows)), encoded))
        return labels.tolist()[0] if single else labels

    def predictAll(self, X: Any = None, *, Xnew: Any = None) -> Array:
        return np.asarray(self.predict(X, x_new=Xnew)).reshape(-1)

    def best(self, scores: Floats) -> Ints:
        """The position in `classes_` of each row's highest score."""
        if self._once(self._ties_go_by_position):
            return best_class(scores)
        return self.tie_order_.take(best_class(scores[:, self.tie_order_]))

    def scores(self, X: Any) -> Floats:
        """(n, K) log posteriors before they are normalised."""
        encoded, _ = self.encoded(X)
        return self._by_blocks(self._once(self._scorer), encoded)

    def score_blocks(self, X: Any, most: int | None = None) -> Iterator[tuple[slice, Floats]]:
        """`scores(X)` for a block of rows at a time, and never for more than `most`."""
        (encoded, _), scorer = self.encoded(X), self._once(self._scorer)
        take = Parts.rows if isinstance(encoded, Parts) else arrays.row_range
        blocks = row_blocks(X.shape[0], 1, most or 8 * BLOCK_CELLS // len(self.classes_))
        return ((rows, self._by_blocks(scorer, take(encoded, rows))) for rows in blocks)

    def predict_log_proba(self, X: Any) -> Floats:
        return log_softmax(self.scores(X))

    def predict_proba(self, X: Any) -> Floats:
        return softmax(self.scores(X))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy, under the name that scikit-learn's tools call."""
        predicted, actual = self.predictAll(X), label_vector(y)
        if len(predicted) != len(actual):
            raise DataError(f"X has {len(predicted)} rows, but y has {len(actual)} labels")
        return float(np.average(predicted == actual, weights=sample_weight))

    @property
    def feature_names_(self) -> list[str]:
        """What the columns of `coef_` are."""
        return self.encoder_.feature_names()

    @property
    def coef_(self) -> Floats:
        """As in scikit-learn: a row for each class, or for two, the second against the first."""
        return _against_first(self._exact_form().weights)

    @property
    def intercept_(self) -> Floats:
        return _against_first(self._exact_form().intercepts)

    def _exact_form(self) -> LinearForm:
        if "classes_" not in vars(self) or not self._is_linear():
            raise AttributeError(f"this {type(self).__name__} has no linear weights")
        return self.linear_form()

    def _is_linear(self) -> bool:
        return True

    def linear_form(self) -> LinearForm:
        """The model's weights, or else those of a linear model that is like it."""
        raise AttributeError(f"{type(self).__name__} does not weigh single features")

    def evidence(self, X: Any, winners: Ints, rivals: Ints) -> Matrix:
        """Sparse (n, features): what each encoded feature adds to the log odds of the winner."""
        raise NotImplementedError(f"{type(self).__name__} does not weigh single features")

    def evidence_names(self, X: Any) -> Callable[[int, int], str]:
        """From a row of the encoded X and a column of its `evidence`, what to call that feature."""
        names = self.feature_names_
        return lambda row, feature: names[feature]

    def _ties_go_by_position(self) -> bool:
        return bool((np.diff(self.tie_order_) > 0).all())

    def _by_blocks(self, work: Callable[[Any], Array], X: Any) -> Array:
        """work(X), which goes row by row, on blocks that stay in a core's cache."""
        if X.shape[0] < 1000:
            return work(X)
        shape = X.shape[0], arrays.row_width(X) + len(self.classes_)
        blocks = over_blocks(lambda rows: work(arrays.row_range(X, rows)), *shape, 2 * BLOCK_CELLS)
        return np.concatenate(blocks)


def _against_first(values: Floats) -> Floats:
    return values[1:] - values[:1] if len(values) == 2 else values


def form_in_own_units(encoder: Any, weights: Floats, intercepts: Floats) -> LinearForm:
    """From the weights of a VectorEncoder's features: w (x - m) / s = (w / s) x - w m / s."""
    spreads = np.ones(weights.shape[1])
    if encoder.deviations is not None:
        weights, numbers = weights.copy(), len(encoder.deviations)
        weights[:, :numbers] /= encoder.deviations
        spreads[:numbers] = np.nan_to_num(encoder.deviations, posinf=0)
        intercepts = intercepts - weights[:, :numbers] @ encoder.origin
    return LinearForm(weights, intercepts, spreads)


def linear_evidence(X: Matrix, weights: Floats, winners: Ints, rivals: Ints) -> Matrix:
    """x_j · (w[winner, j] - w[rival, j]), for scores that are linear in x."""
    X = arrays.csr(X)
    rows, columns = arrays.stored_rows(X), X.indices
    leads = weights[winners[rows], columns] - weights[rivals[rows], columns]
    return arrays.with_values(X, X.data * leads)
