"""Data that is in memory already: data frames, and rows of mixed Python values."""

from numbers import Real
from typing import Any

import numpy as np

from mllabs.support.arrays import Array
from mllabs.support.errors import DataError
from mllabs.tables.cells import Cells, Coded, CodedCells, NumberCells
from mllabs.tables.column import Column, Origin
from mllabs.tables.spelling import tidy
from mllabs.tables.table import Table, numbered_name

_ORIGIN = Origin("the data", tidy=tidy, rule="categorical")


def table_of_frame(frame: Any) -> Table:
    """A table of pandas, polars or pyarrow."""
    names = list(frame.schema.names if hasattr(frame, "num_rows") else frame.columns)
    if len(set(names)) < len(names):
        raise DataError("two columns of the data frame have the same name")
    columns = [_frame_column(str(name), frame[name]) for name in names]
    return Table(columns, len(frame), named=all(isinstance(name, str) for name in names))


def table_of_rows(rows: Array) -> Table:
    columns = [_column(numbered_name(position), cells) for position, cells in enumerate(rows.T)]
    return Table(columns, len(rows), named=False)


def table_of_example(cells: dict[Any, Any]) -> Table:
    columns = [_column(str(name), np.array([cell], object)) for name, cell in cells.items()]
    return Table(columns, 1, named=all(isinstance(name, str) for name in cells))


def table_of_texts(texts: Array) -> Table:
    cells = Cells([None if _is_missing(text) else str(text) for text in texts.tolist()])
    table = Table([Column("text", cells, _ORIGIN, "text")], len(texts), named=False)
    table.bare = True
    return table


def cells_of(values: Any) -> Array:
    """np.asarray, which would itself spell the numbers and NaNs of a list as text if any cell is
    text, and fill the gaps of pyarrow's categories with one of them."""
    if _is_arrow_dictionary(values):
        return np.array(values.to_pylist(), object)
    if isinstance(values, list | tuple) and values and isinstance(values[0], str):
        return np.array(values, object)  # as text, each would take the room of the longest
    cells = np.asarray(values)
    return np.array(values, object) if cells.dtype.kind == "U" and cells is not values else cells


def _is_arrow_dictionary(series: Any) -> bool:
    return hasattr(getattr(series, "type", None), "index_type")


def _frame_column(name: str, series: Any) -> Column:
    cells, dtype = cells_of(series), getattr(series, "dtype", None)
    if hasattr(getattr(series, "cat", None), "codes"):  # pandas' categorical type
        values = [str(value) for value in dtype.categories]  # type: ignore[union-attr]
        coded = Coded(values, np.asarray(series.cat.codes, np.int32))
        coded = coded.renamed(lambda value: value if value.strip() else None)
        return Column(name, CodedCells(coded), Origin("the data"), "categorical", coded.values)
    column = _column(name, cells)
    if _is_arrow_dictionary(series) or type(dtype).__name__ in ("Categorical", "Enum"):  # polars'
        column.stated_kind = "categorical"
    return column


def _column(name: str, cells: Array) -> Column:
    if cells.dtype.kind == "m":
        cells = cells / np.timedelta64(1, "s")
    if cells.dtype.kind in "iuf":
        return Column(name, NumberCells(cells), _ORIGIN, "numeric")
    values = [None if _is_missing(value) else value for value in cells.tolist()]
    types = set(map(type, values)) - {type(None)}
    if cells.dtype.kind in "Ob" and all(issubclass(kind, Real | np.bool_) for kind in types):
        return Column(name, NumberCells(np.array(values, float)), _ORIGIN, "numeric")
    texts = Cells([None if value is None else str(value) for value in values])
    return Column(name, texts, _ORIGIN, "date" if cells.dtype.kind == "M" else None)


def _is_missing(value: Any) -> bool:
    """NaN is unequal to itself, and pandas' NA gives NA when compared."""
    return not isinstance(same := value == value, bool | np.bool_) or not same
