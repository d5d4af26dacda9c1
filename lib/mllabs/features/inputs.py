"""Whatever a caller passes as X, as a table or a matrix."""

from typing import Any

import numpy as np

from mllabs.features.schema import MatrixSchema, Parts, TableSchema, largest_code
from mllabs.support.arrays import csr, dense, is_sparse
from mllabs.support.errors import DataError
from mllabs.tables import frames
from mllabs.tables.examples import Features
from mllabs.tables.table import Table

Schema = TableSchema | MatrixSchema
DIRECT_CODES = 256  # whole numbers below this serve as their own category codes


def as_features(X: Any, lone_column: bool = False, bare: bool = False) -> tuple[Features, bool]:
    """The rows, and whether X was a single example.

    For a model of a `lone_column`, a list of several texts is as many rows. If it was trained on
    such a `bare` list, so is a list of one.
    """
    if type(X) is np.ndarray and X.ndim == 2 and X.dtype.kind in "biuf" and X.itemsize <= 8:
        return X, False
    if isinstance(X, Table):
        return X, False
    if is_sparse(X):
        is_ready = type(X).__name__ == "csr_array" and X.ndim == 2  # its * is elementwise
        return (X if is_ready else csr(X.reshape(1, -1) if X.ndim == 1 else X)), X.ndim == 1
    is_text = lone_column and isinstance(X, str)
    if hasattr(X, "columns"):
        return frames.table_of_frame(X), False
    try:
        rows = frames.cells_of(X := [X] if is_text else X)
    except ValueError:
        raise DataError("the rows of X are not all of one length") from None
    listed = lone_column and rows.ndim == 1 and (bare or len(rows) != 1)
    if listed and any(isinstance(cell, str) for cell in rows):
        return frames.table_of_texts(rows), is_text
    if isinstance(X, dict) or (hasattr(X, "index") and hasattr(X, "to_dict") and X.ndim == 1):
        return frames.table_of_example(dict(X)), True
    if rows.dtype.kind == "c":
        raise DataError("Complex data not supported: X must hold real numbers")
    if rows.ndim not in (1, 2):
        raise DataError("X must be one example or a 2-D table of examples")
    if rows.dtype.kind in "biuf":
        rows = rows.astype(float) if rows.itemsize > 8 else rows
        return np.atleast_2d(rows), rows.ndim == 1
    return frames.table_of_rows(np.atleast_2d(rows)), rows.ndim == 1


def fit_schema(X: Features, categorical: Any, phrases: bool = False) -> Schema:
    """`categorical` marks columns of numbers as categories: True for all, a mask, or positions."""
    width, marks = X.shape[1], np.asarray(False if categorical is None else categorical)
    if marks.dtype == bool and marks.shape in ((), (width,)):
        marks = np.flatnonzero(np.broadcast_to(marks, width)) if marks.any() else np.arange(0)
    positions = marks.ravel().tolist()
    if marks.dtype == bool or not all(position in range(width) for position in positions):
        raise DataError(f"`categorical` must list column positions from 0 to {width - 1}")
    if isinstance(X, Table):
        return TableSchema.fit(X, positions, phrases)
    if not len(positions):
        return MatrixSchema("text" if is_sparse(X) else "numeric", width)
    X = dense(X)
    all_codes = len(set(positions)) == width and X.dtype.kind in "iu"
    if all_codes and (top := largest_code(X)) < DIRECT_CODES:
        return MatrixSchema("categorical", width, top + 1)
    return TableSchema.fit(frames.table_of_rows(X), positions)


def read_parts(schema: Schema, X: Features) -> Parts:
    if isinstance(schema, TableSchema):
        return schema.read(X if isinstance(X, Table) else frames.table_of_rows(dense(X)))
    return schema.read(X.numbers(X.columns) if isinstance(X, Table) else X)
