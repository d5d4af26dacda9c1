"""Labels as positions in a list of classes."""

from typing import Any

import numpy as np

from mllabs.support import limits
from mllabs.support.arrays import Array, Ints
from mllabs.support.errors import DataError


def encode_labels(y: Any, classes: Any) -> tuple[Array, Ints]:
    """The classes, sorted unless they are given, and each label's position among them."""
    if isinstance(y, list | tuple) and {isinstance(label, str) for label in y} == {True, False}:
        y = np.array(y, object)  # numpy would spell NaN and numbers as text
    y = np.asarray(y)
    if not y.size or y.ndim == 0 or y.size != len(y):
        raise DataError("y must hold one label for each row")
    y = y.ravel()
    if y.dtype.kind in "iu" and y.min() >= 0 and y.max() < limits.CLASSES:
        used = np.bincount(y.astype(np.intp, copy=False)) > 0
        present = np.flatnonzero(used).astype(y.dtype)
        codes = y.astype(np.intp, copy=False) if used.all() else (used.cumsum() - 1)[y]
    else:
        try:
            present, codes = np.unique(y, return_inverse=True)
            if any(label is None or label != label for label in present.tolist()):
                raise TypeError
        except TypeError:
            raise DataError("y has missing labels, or mixes text with numbers") from None
    if len(present) > limits.CLASSES:
        raise DataError(f"y has {len(present):,} classes, above the limit of {limits.CLASSES:,}")
    if classes is None or np.array_equal(classes, present):
        return present, codes
    position = {label: code for code, label in enumerate(np.asarray(classes).tolist())}
    if not position.keys() >= set(present.tolist()):
        raise DataError("y has a label that is not among the classes")
    return np.asarray(classes), np.array([position[label] for label in present.tolist()])[codes]
