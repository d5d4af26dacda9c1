"""MATLAB files with the course's variables: data, labels, testdata and testlabels."""

import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from mllabs.parsers.matlab.elements import checked_variable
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


class MatFile:
    """Knows every variable's declared size before it loads any."""

    def __init__(self, path: Path) -> None:
        from scipy.io import whosmat

        admit(path)
        self.path = path
        variables = self._call(whosmat)
        self.names = [name for name, _, _ in variables]
        self.declared = {name: (shape, kind) for name, shape, kind in reversed(variables)}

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
        strings = self.declared[names[1]][1] == "char"
        if sorted(label_shape) != sorted((1, rows)) and not (strings and label_shape[0] == rows):
            size = " by ".join(map(str, label_shape))
            raise FileError(self.path, f"{names[0]} has {rows} rows, but {names[1]} is {size}")
        return self.matrix(names[0]), self._labels(names[1])

    def matrix(self, name: str) -> Matrix:
        X = self._load(name)
        if X.ndim != 2 or X.dtype.kind not in "biuf" or 0 in X.shape:
            raise FileError(self.path, f"{name} must be a matrix of real numbers, a row an example")
        X = csr(X, dtype=float) if is_sparse(X) else X
        cells = X.data if is_sparse(X) else X
        largest = np.fmax.reduce(abs(cells), None, initial=0) if cells.dtype.kind == "f" else 0
        if float(largest) > limits.MAGNITUDE:
            raise FileError(self.path, f"{name} holds a number beyond ±{limits.MAGNITUDE:g}")
        return X

    def _labels(self, name: str) -> Column:
        labels = dense(self._load(name)).ravel()
        origin = Origin(f"{self.path}, variable {name}")
        if labels.dtype.kind in "biuf":
            numbers = labels.astype(int) if labels.dtype == bool else labels
            return Column(name, NumberCells(numbers), origin)
        texts = [np.ravel(label) for label in labels]
        if any(text.size != 1 or text.dtype.kind not in "biufU" for text in texts):
            raise FileError(self.path, f"{name} must hold one number or word for each row")
        return Column(name, Cells([str(text[0]).strip() for text in texts]), origin)

    def _shape(self, name: str) -> tuple[int, ...]:
        if name not in self.declared:
            present = ", ".join(self.names) or "none"
            raise FileError(self.path, f"there is no variable {name}; those present: {present}")
        shape, kind = self.declared[name]
        rows, columns = (*shape, 1, 1)[:2]
        cells = 0 if kind in ("sparse", "logical") else np.prod(shape, dtype=float)
        if rows > limits.ROWS or columns > limits.COLUMNS or cells > limits.DENSE_CELLS:
            size = " by ".join(f"{side:,}" for side in shape)
            raise FileError(self.path, f"{name} is declared as {size}, above the size limits")
        return (rows, columns, *shape[2:])

    def _load(self, name: str) -> Any:
        from scipy.io import loadmat

        def load(file: Any) -> Any:
            variable = checked_variable(file, self.names.index(name))
            value = loadmat(variable, variable_names=[name])[name]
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
            except NotImplementedError:
                remedy = "In MATLAB, load it and `save('NAME.mat', '-v7')`"
                raise FileError(self.path, f"version 7.3 cannot be read. {remedy}") from None
            except Exception as error:  # scipy raises a dozen types on a damaged file
                raise FileError(self.path, f"damaged, or not a MATLAB file ({error})") from None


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
