"""`partition` and `kFold`, which the assignment takes over from an earlier one."""

from collections.abc import Callable
from copy import deepcopy
from inspect import signature
from typing import Any

import numpy as np

from mllabs.evaluation.metrics import accuracy, confusion_matrix, precision_recall_f1
from mllabs.evaluation.splits import stratified_folds, stratified_split
from mllabs.support.arrays import Array, Ints, csr, is_sparse
from mllabs.support.errors import UsageError


def _rows(X: Any, rows: Ints) -> Any:
    if hasattr(X, "iloc") or hasattr(X, "num_rows"):  # pandas or pyarrow
        return X.take(rows)
    return (csr(X) if is_sparse(X) else X if hasattr(X, "shape") else np.asarray(X))[rows]


def partition(X: Any, Y: Any, t: float = 0.2, seed: int = 0) -> tuple[Any, Any, Any, Any]:
    """X_train, X_test, Y_train, Y_test: shuffled, stratified, and with the share t held out."""
    if not 0 < t < 1:
        raise UsageError("the test share t must lie between 0 and 1")
    training, test = stratified_split(np.unique(np.ravel(Y), return_inverse=True)[1], t, seed)
    return _rows(X, training), _rows(X, test), _rows(Y, training), _rows(Y, test)


def kFold(
    folds: int,
    data: Any,
    labels: Any,
    model: Any,
    model_args: dict[str, Any] | None = None,
    error_function: str | Callable[[Array, Array], float] = "accuracy",
    seed: int = 0,
) -> dict[str, Any]:
    """Stratified cross-validation of a model class or instance.

    `model_args` go to the class where it takes them, and otherwise to `fit`. `error_function`
    is "accuracy", "f1" (of the last class, such as 1 or spam) or f(actual, predicted), which may
    be a score or an error. A fold's error is how far f is from its value for perfect predictions,
    such as 1 - F1, so the lowest average error is always best.
    """
    if folds < 2 or not (callable(error_function) or error_function in ("accuracy", "f1")):
        raise UsageError('kFold takes two folds or more, and "accuracy", "f1" or a function')
    labels, model_args = np.ravel(labels), model_args or {}
    accepted = signature(model if isinstance(model, type) else type(model)).parameters
    for_model = {name: value for name, value in model_args.items() if name in accepted}
    for_fit = {name: value for name, value in model_args.items() if name not in accepted}
    classes, predicted, errors = np.unique(labels), np.empty_like(labels), []

    def named_score(actual: Array, found: Array) -> float:
        rows, columns = classes.searchsorted([actual, found])
        table = confusion_matrix(rows, columns, len(classes))
        return precision_recall_f1(table).f1[-1] if error_function == "f1" else accuracy(table)

    measure = error_function if callable(error_function) else named_score
    perfect = float(measure(labels, labels))
    for training, held in stratified_folds(classes.searchsorted(labels), folds, seed):
        fresh = model(**for_model) if isinstance(model, type) else deepcopy(model)
        for name, value in for_model.items():
            setattr(fresh, name, value)
        fresh.fit(_rows(data, training), labels[training], **for_fit)
        predicted[held] = np.ravel(fresh.predict(_rows(data, held)))
        errors.append(abs(perfect - float(measure(labels[held], predicted[held]))))
    record = {"expected_labels": labels, "predicted_labels": predicted, "errors": errors}
    return record | {"average_error": float(np.mean(errors))}
