"""Data that is in memory already: data frames, and rows of mixed Python values."""

from numbers import Real
from typing import Any

import numpy as np

from mllabs.support.arrays import Array
from mllabs.support.errors import DataError
from mllabs.tables.cells import Cells, CodedCells, NumberCells, encode
from mllabs.tables.column import Column, Origin
from mllabs.tables.spelling import MISSING
from mllabs.tables.table import Table, numbered_name

_ORIGIN = Origin("the data", tidy=lambda cell: None if cell in MISSING else cell)


def table_of_frame(frame: Any) -> Table:
    if len(set(frame.columns)) < len(frame.columns):
        raise DataError("two columns of the data frame have the same name")
    columns = [_frame_column(str(name), frame[name]) for name in frame.columns]
    return Table(columns, len(frame), named=all(isinstance(name, str) for name in frame.columns))


def table_of_rows(rows: Array) -> Table:
    columns = [_column(numbered_name(position), cells) for position, cells in enumerate(rows.T)]
    return Table(columns, len(rows), named=False)


def _frame_column(name: str, series: Any) -> Column:
    if hasattr(series, "cat") and hasattr(series.cat, "codes"):  # pandas' categorical type
        values = encode([str(value) for value in series.cat.categories])
        coded = values._replace(codes=np.asarray(series.cat.codes, np.int32))
        return Column(name, CodedCells(coded), Origin("the data"), "categorical", coded.values)
    cells = np.asarray(series)
    if cells.dtype == object and hasattr(series, "isna"):
        cells = np.where(np.asarray(series.isna()), None, cells)  # type: ignore[call-overload]
    return _column(name, cells)


def _column(name: str, cells: Array) -> Column:
    if cells.dtype.kind == "m":
        cells = cells / np.timedelta64(1, "s")
    if cells.dtype.kind in "iuf":
        return Column(name, NumberCells(cells), _ORIGIN, "numeric")
    values = [None if _is_missing(value) else value for value in cells.tolist()]
    types = set(map(type, values)) - {type(None)}
    if cells.dtype.kind in "Ob" and all(issubclass(kind, Real | np.bool_) for kind in types):
        column = Column(name, NumberCells(np.array(values, float)), _ORIGIN, "numeric")
        column.is_flag = bool(types) and types <= {bool, np.bool_}
        return column
    texts = Cells([None if value is None else str(value) for value in values])
    return Column(name, texts, _ORIGIN, "date" if cells.dtype.kind == "M" else None)


def _is_missing(value: Any) -> bool:
    """NaN is unequal to itself, and pandas' NA gives NA when compared."""
    return not isinstance(same := value == value, bool | np.bool_) or not same
