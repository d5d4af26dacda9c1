"""MATLAB files with the course's variables: data, labels, testdata and testlabels."""

import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from mllabs.parsers.matlab.elements import (
    HEADER_BYTES,
    NotPlain,
    Variable,
    checked_variable,
    variables,
)
from mllabs.parsers.text import admit, read_text
from mllabs.support import limits
from mllabs.support.arrays import Matrix, check_sparse, csr, dense, is_sparse
from mllabs.support.errors import FileError
from mllabs.tables.cells import Cells, NumberCells
from mllabs.tables.column import Column, Origin
from mllabs.tables.examples import Examples, unlabelled
from mllabs.tables.labels import held_out_labels, read_classes

TRAINING = "data", "labels"
TEST = "testdata", "testlabels"
SAVE_AGAIN = "Load it in MATLAB or Octave, and `save('NAME.mat', '-v7')`"


class MatFile:
    """Knows every variable's declared size before it loads any."""

    def __init__(self, path: Path) -> None:
        admit(path)
        self.path = path
        self.declared = {found.name: found for found in reversed(self._call(self._variables))}

    def training(self) -> Examples:
        X, labels = self._examples(TRAINING)
        return Examples(X, read_classes(labels)).labelled(self.path)

    def held_out(
        self,
        classes: list[str],
        width: int,
        names: tuple[str, str] = TEST,
        needs_labels: bool = True,
    ) -> Examples:
        """Test rows for a model of these classes and this many features."""
        labelled = needs_labels or names[1] in self.declared
        X, labels = self._examples(names) if labelled else (self.matrix(names[0]), None)
        if X.shape[1] != width:
            cause = f"{names[0]} has {X.shape[1]} columns, but the training rows have {width}"
            raise FileError(self.path, cause)
        return Examples(X, held_out_labels(labels, classes)) if labels else unlabelled(X, classes)

    def _examples(self, names: tuple[str, str]) -> tuple[Matrix, Column]:
        """The matrix and the labels with these variable names."""
        rows, label_shape = self._shape(names[0])[0], self._shape(names[1])
        is_text = self.declared[names[1]].kind == "char"
        if sorted(label_shape) != sorted((1, rows)) and not (is_text and label_shape[0] == rows):
            cause = f"{names[0]} has {rows} rows, but {names[1]} is {_size(label_shape)}"
            raise FileError(self.path, cause)
        return self.matrix(names[0]), self._labels(names[1], rows)

    def matrix(self, name: str) -> Matrix:
        X = self._load(name)
        if X.ndim != 2 or X.dtype.kind not in "biuf" or 0 in X.shape:
            raise FileError(self.path, f"{name} must be a matrix of real numbers, a row an example")
        if is_sparse(X) and X.shape[0] > X.nnz + limits.EMPTY_ROWS:
            cause = f"{name} is declared with {X.shape[0]:,} rows, but holds only {X.nnz:,} numbers"
            raise FileError(self.path, cause)
        X = csr(X, dtype=float) if is_sparse(X) else X
        cells = X.data if is_sparse(X) else X
        largest = np.fmax.reduce(abs(cells), None, initial=0) if cells.dtype.kind == "f" else 0
        if float(largest) > limits.MAGNITUDE:
            raise FileError(self.path, f"{name} holds a number beyond ±{limits.MAGNITUDE:g}")
        return X

    def _labels(self, name: str, rows: int) -> Column:
        labels = dense(self._load(name)).ravel()
        origin = Origin(f"{self.path}, variable {name}", tidy=lambda text: text.strip() or None)
        if labels.dtype.kind in "biuf":
            numbers = labels.astype(int) if labels.dtype == bool else labels
            return Column(name, NumberCells(numbers), origin)
        if len(labels) == 1 < rows:  # a row of characters, which scipy has joined
            labels = np.array(list(str(labels[0]).ljust(rows)))
        cells = [np.ravel(label) for label in labels]
        if len(cells) != rows or any(
            cell.size > 1 or cell.dtype.kind not in "biufU" for cell in cells
        ):
            raise FileError(self.path, f"{name} must hold one number or word for each row")
        texts = [
            "".join(map(str, cell)).removesuffix(".0" * (cell.dtype.kind == "f")) for cell in cells
        ]
        return Column(name, Cells(texts), origin)

    def _shape(self, name: str) -> tuple[int, ...]:
        if name not in self.declared:
            present = ", ".join(filter(None, reversed(self.declared))) or "none"
            raise FileError(self.path, f"there is no variable {name}; those present: {present}")
        _, shape, kind, _ = self.declared[name]
        if kind in ("struct", "function", "object"):
            what = (
                "an object, such as a table, a string or a categorical"
                if kind == "object"
                else f"a {kind}"
            )
            remedy = "Save numbers as a matrix, and words with cellstr"
            raise FileError(self.path, f"{name} is {what}. {remedy}")
        if len(shape) > 2:
            cause = f"{name} has {len(shape)} dimensions, {_size(shape)}"
            raise FileError(self.path, f"{cause}. Reshape it so that each row is an example")
        rows, columns = (*shape, 1, 1)[:2]
        cells = 0 if kind == "sparse" else rows * columns
        if rows > limits.ROWS or columns > limits.COLUMNS or cells > limits.DENSE_CELLS:
            cause = f"{name} is declared as {_size(shape)}, above the size limits"
            raise FileError(self.path, cause)
        return rows, columns

    def _variables(self, file: Any) -> list[Variable]:
        from scipy.io import whosmat

        header = file.read(HEADER_BYTES)
        file.seek(0)
        if header.startswith(b"MATLAB 7.3"):
            raise FileError(self.path, f"version 7.3 cannot be read. {SAVE_AGAIN}")
        if header[126:] in (b"IM", b"MI") and 0 not in header[:4]:
            return list(variables(file))
        if 0 not in header[:3] or header.startswith(
            b"\x1f\x8b"
        ):  # version 4 starts with a small number
            cause = "it is not in MATLAB's binary format, which Octave writes only on request"
            raise FileError(self.path, f"{cause}. {SAVE_AGAIN}")
        listed = whosmat(file, chars_as_strings=False)
        return [Variable(name, tuple(map(int, shape)), kind) for name, shape, kind in listed]

    def _load(self, name: str) -> Any:
        from scipy.io import loadmat

        def load(file: Any) -> Any:
            start = self.declared[name].start  # version 4 has none, and scipy reads it in Python
            try:
                variable = checked_variable(file, start) if start else file
            except NotPlain:
                cause = f"{name} is neither a plain matrix nor a list of words"
                remedy = "Undo nested cells, and save a sparse logical as double"
                raise FileError(self.path, f"{cause}. {remedy}") from None
            value = loadmat(variable, variable_names=[name], spmatrix=False)[name]
            if is_sparse(value) and value.format == "csc":
                check_sparse(value)
            return value if is_sparse(value) else np.asarray(value)

        self._shape(name)
        return self._call(load)

    def _call(self, reader: Callable[[Any], Any]) -> Any:
        with self.path.open("rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                return reader(file)
            except FileError:
                raise
            except Exception as error:  # scipy raises a dozen types on a damaged file
                raise FileError(self.path, f"damaged, or not a MATLAB file ({error})") from None


def _size(shape: tuple[int, ...]) -> str:
    return " by ".join(f"{side:,}" for side in shape)


def read_words(path: Path, count: int) -> list[str]:
    """The .vocab file: line j names column j."""
    words = [line.strip() for line in read_text(path).rstrip().split("\n")]
    if len(words) != count:
        raise FileError(path, f"there are {len(words)} words for the matrix's {count} columns")
    return words


def read_groups(path: Path) -> dict[str, str]:
    """The .groups file: each line's name by its label, which is the line's number if absent."""
    lines = [line.split() for line in read_text(path).split("\n") if line.strip()]
    groups = {}
    for number, words in enumerate(lines, 1):
        label = words.pop() if len(words) > 1 and words[-1].isdecimal() else str(number)
        groups[label] = " ".join(words)
    return groups
