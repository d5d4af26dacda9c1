"""Labels as positions in a list of classes."""

from typing import Any

import numpy as np

from mllabs.support import limits
from mllabs.support.arrays import Array, Ints
from mllabs.support.errors import DataError
from mllabs.tables.cells import Coded
from mllabs.tables.frames import cells_of
from mllabs.tables.labels import Labels, is_continuous


def label_vector(y: Any) -> Array:
    labels = cells_of(y)
    if not labels.size or labels.ndim == 0 or labels.size != len(labels):
        raise DataError("y should be a 1d array, with one label for each row")
    return labels.ravel()


def encode_labels(y: Any, rows: int, listed: Any, kept: Ints | None) -> tuple[Array, Ints, Ints]:
    """The classes, sorted as scikit-learn expects; the position among them of each `kept` label;
    and their positions in the order that breaks ties: the one `listed`, or that of y's file."""
    labels = y.codes if isinstance(y, Coded) else label_vector(y)
    if len(labels) != rows:
        raise DataError(f"X has {rows} rows, but y has {len(labels)} labels")
    if isinstance(y, Coded):
        classes, order = np.unique(y.values, return_inverse=True)
        return classes, order.take(y.codes), order
    present, codes = _distinct(labels if kept is None else labels[kept])
    if listed is None and isinstance(y, Labels):
        listed = y.classes_among(present.tolist())
    if listed is None:
        return present, codes, np.arange(len(present))
    classes, order = np.unique(listed, return_inverse=True)
    if not set(classes.tolist()) >= set(present.tolist()):
        raise DataError("y has a label that is not among the classes")
    codes = codes if len(classes) == len(present) else classes.searchsorted(present)[codes]
    return classes, codes, order


def _distinct(y: Array) -> tuple[Array, Ints]:
    if y.dtype.kind in "iu" and y.min() >= 0 and y.max() < limits.CLASSES:
        used = np.bincount(y.astype(np.intp, copy=False)) > 0
        present = np.flatnonzero(used).astype(y.dtype)
        codes = y.astype(np.intp, copy=False) if used.all() else (used.cumsum() - 1)[y]
    else:
        try:
            present, codes = np.unique(y, return_inverse=True)
            if any(c in (None, np.inf, -np.inf) or c != c for c in present.tolist()):
                raise TypeError
        except TypeError:
            raise DataError("y has missing labels, or mixes text with numbers") from None
    if y.dtype.kind == "f" and (present % 1).any() and is_continuous(len(present), len(y), True):
        raise DataError("Unknown label type: y is continuous, and these models predict classes")
    if len(present) > limits.CLASSES:
        raise DataError(f"y has {len(present):,} classes, above the limit of {limits.CLASSES:,}")
    return (np.array(present.tolist()) if y.dtype == object else present), codes
