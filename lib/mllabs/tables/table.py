"""Named columns of equal length, or a choice of their rows."""

from collections.abc import Iterator
from copy import copy
from typing import Any

import numpy as np

from mllabs.support.arrays import Array, Floats, Ints, Matrix, is_sparse
from mllabs.support.limits import check_dense
from mllabs.tables.blocks import sparse_matrix
from mllabs.tables.cells import Coded
from mllabs.tables.column import Column
from mllabs.tables.matching import name_key

SHORT_COLUMN = 1000  # rows, which take about as long to copy as their column takes to visit


class Table:
    def __init__(
        self, columns: list[Column], length: int, named: bool = True, rows: Ints | None = None
    ) -> None:
        """Without `named`, the names are made up and columns match by position."""
        self.columns, self.length, self.named, self.rows = columns, length, named, rows
        self.bare = False  # it was a plain list of texts
        self._stacks: dict[tuple[Column, ...], Matrix] = {}  # shared by every choice of its rows

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), len(self.columns)

    def find(self, names: list[str]) -> list[Column | None]:
        """The column of each name: spelled exactly so, or else but for case and padding."""
        exact = {column.name: column for column in self.columns}
        if all(name in exact for name in names):
            return [exact[name] for name in names]
        taken = set(names)
        loose = {name_key(c.name): c for c in self.columns if c.name not in taken}
        return [exact.get(name) or loose.get(name_key(name)) for name in names]

    def with_columns(self, columns: list[Column]) -> Table:
        return Table(columns, self.length, self.named, self.rows)

    def without(self, dropped: list[Column]) -> Table:
        gone = set(dropped)
        return self.with_columns([column for column in self.columns if column not in gone])

    def select(self, cells: Array) -> Array:
        """This table's rows, out of one value for each row of the whole column."""
        return cells if self.rows is None else cells.take(self.rows)

    def categories(self, column: Column) -> Coded:
        return Coded(column.categories.values, self.select(column.categories.codes))

    def numbers(self, columns: list[Column]) -> Floats:
        """An (n, p) matrix whose columns are each contiguous."""
        check_dense(len(self), len(columns), "the table of numbers")
        numbers = np.empty((len(columns), len(self)))
        for row, column in zip(numbers, columns, strict=True):
            row[:] = self.select(column.numbers)
        return numbers.T

    def matrix(self, columns: list[Column]) -> Matrix:
        """`numbers`, but sparse if the file was. Short columns are gathered once for all folds."""
        if (whole := self._stacks.get(key := tuple(columns))) is None:
            if (whole := sparse_matrix(columns)) is None:
                if self.rows is None or self.length > SHORT_COLUMN:
                    return self.numbers(columns)
                whole = Table(columns, self.length).numbers(columns)
                whole = np.ascontiguousarray(whole) if len(columns) > self.length else whole
            self._stacks[key] = whole
        if self.rows is None:
            return whole
        by_rows = is_sparse(whole) or whole.flags.c_contiguous
        return whole[self.rows] if by_rows else whole.T.take(self.rows, axis=1).T

    def __len__(self) -> int:
        return self.length if self.rows is None else len(self.rows)

    def __getitem__(self, index: Any) -> Any:
        """As numpy indexes a matrix, and columns also by name. One example is a list, one column
        an array, and a choice of rows and columns a table."""
        if isinstance(index, tuple):
            return self._cells(*(slice(None) if part is ... else part for part in index))
        if isinstance(index, int | np.integer):
            row = int(index if self.rows is None else self.rows[index])
            return [_cell(column, row) for column in self.columns]
        if np.ndim(index) == 2:  # a mask of cells
            return np.asarray(self)[index]
        rows = np.arange(self.length) if self.rows is None else self.rows
        chosen = copy(self)
        chosen.rows = rows[index]
        return chosen

    def _cells(self, rows: Any, columns: Any = slice(None)) -> Any:
        places = {name: place for place, name in enumerate(self.names)}
        if not isinstance(columns, slice) and np.asarray(columns).dtype.kind == "U":
            columns = np.vectorize(places.__getitem__)(columns)
        if np.ndim(rows) and np.ndim(columns):  # numpy pairs two lists, cell by cell
            return np.asarray(self)[rows, columns]
        chosen = np.arange(len(self.columns))[columns]
        part = self.with_columns([self.columns[place] for place in np.ravel(chosen)])[rows]
        if np.ndim(chosen):
            return part
        return np.asarray(part).reshape(-1) if isinstance(part, Table) else part[0]

    def __iter__(self) -> Iterator[list[float | str | None]]:
        return (self[row] for row in range(len(self)))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        if all(column.kind == "numeric" for column in self.columns):
            return np.asarray(self.numbers(self.columns), dtype)
        return np.array(list(self), dtype or object)

    def __repr__(self) -> str:
        return f"Table({len(self)} rows: {', '.join(self.names)})"


def _cell(column: Column, row: int) -> float | str | None:
    if column.kind == "numeric":
        return float(column.numbers[row])
    code = column.written.codes[row]
    return None if code < 0 else column.written.values[code]


def numbered_name(position: int) -> str:
    return f"column{position + 1}"


def distinct_names(names: list[str]) -> list[str]:
    """A repeated name gets a number that makes it unlike every other.

    >>> distinct_names(["a", "a", "a (2)"])
    ['a', 'a (3)', 'a (2)']
    """
    taken, last_number, distinct = set(names), dict[str, int](), []
    for name in names:
        new, repeated = name, name in last_number
        last_number.setdefault(name, 1)
        while repeated and new in taken:
            last_number[name] += 1
            new = f"{name} ({last_number[name]})"
        taken.add(new)
        distinct.append(new)
    return distinct
