"""Array types, and helpers that treat dense and sparse matrices alike."""

import math
from typing import Any

import numpy as np

from mllabs.support.limits import check_dense

type Array = np.ndarray[Any, np.dtype[Any]]
type Floats = np.ndarray[Any, np.dtype[np.floating[Any]]]
type Ints = np.ndarray[Any, np.dtype[np.integer[Any]]]
type Weights = "Floats | None"  # how many rows each row counts as; None is one each
type Random = "np.random.Generator | None"  # None keeps the rows in their order
type Matrix = Any  # a 2-D array or a scipy.sparse.csr_array, which has no types


def is_sparse(X: object) -> bool:
    return hasattr(X, "tocsr")  # importing scipy.sparse to ask takes longer than a small lab


def dense(X: Matrix) -> Array:
    if is_sparse(X):
        check_dense(X.shape[0], math.prod(X.shape[1:]), "the dense form of this sparse matrix")
        X = X.toarray()
    return np.asarray(X)


def csr(*arguments: Any, **options: Any) -> Matrix:
    from scipy.sparse import csr_array

    return csr_array(*arguments, **options)


def check_sparse(X: Matrix) -> None:
    """Raise ValueError for indices from a file that would crash scipy's compiled code."""
    X.check_format(full_check=True)
    if (np.diff(X.indptr) < 0).any():  # which scipy leaves unchecked if nothing is stored
        raise ValueError("a sparse matrix's index runs backwards")


def with_values(X: Matrix, values: Array) -> Matrix:
    """A sparse matrix with the pattern of X and other stored values."""
    return csr((values, X.indices, X.indptr), shape=X.shape)


def stored_rows(X: Matrix) -> Ints:
    """The row of each stored cell of a sparse matrix."""
    return np.repeat(np.arange(X.shape[0]), np.diff(X.indptr))


def cells_of(X: Matrix) -> Array:
    """The cells that the matrix stores."""
    return np.asarray(X.data if is_sparse(X) else X)


def stored_counts(X: Matrix) -> Ints:
    """How many cells each column of a sparse matrix stores."""
    return np.bincount(X.indices, minlength=X.shape[1])


def shifted(X: Matrix, origin: Floats) -> Matrix:
    """X - origin. A sparse X stays so where the origin is 0."""
    return X - (csr(origin[None])[np.zeros(X.shape[0], int)] if is_sparse(X) else origin)


def side_by_side(blocks: list[Matrix]) -> Matrix:
    """The blocks' columns in one matrix, which is sparse if any block is."""
    blocks = [block for block in blocks if block.shape[1]] or blocks[:1]
    if len(blocks) == 1:
        return blocks[0]
    if any(is_sparse(block) for block in blocks):
        from scipy.sparse import hstack

        return hstack([csr(block) for block in blocks], format="csr")
    return np.hstack(blocks)


def split_columns(X: Matrix, count: int) -> tuple[Array, Matrix]:
    """The first columns as an array, and the others."""
    return dense(X[:, :count]), X[:, count:] if count else X


def filled_columns(X: Matrix) -> Ints:
    """Those of a sparse matrix that are stored in most rows."""
    return np.flatnonzero(2 * stored_counts(X) > X.shape[0])


def row_range(X: Matrix, rows: slice) -> Matrix:
    """X[rows] without a copy, which scipy would make."""
    if not is_sparse(X):
        return X[rows]
    if rows.stop - rows.start == X.shape[0]:
        return X
    starts = X.indptr[rows.start : rows.stop + 1]
    stored = slice(starts[0], starts[-1])
    return csr_view(X.data[stored], X.indices[stored], starts - starts[0], X.shape[1])


def csr_view(data: Array, indices: Ints, indptr: Ints, width: int) -> Matrix:
    """A sparse matrix of these very arrays, unchecked."""
    X = csr((len(indptr) - 1, width), dtype=data.dtype)
    X.data, X.indices, X.indptr = data, indices, indptr
    return X


def row_width(X: Matrix) -> int:
    """How many cells a typical row stores."""
    return int(X.nnz // max(X.shape[0], 1) + 1 if is_sparse(X) else X.shape[1])
