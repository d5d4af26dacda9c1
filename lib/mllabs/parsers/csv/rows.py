"""Delimited text into columns of cells, on the tokenizer of the csv module or of pyarrow."""

import csv
import gc
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from mllabs.support import limits
from mllabs.support.errors import FileError
from mllabs.support.lazy import optional
from mllabs.tables.cells import Cells

BULK_CHARACTERS = 1_500_000  # below this, importing pyarrow takes longer than it saves


class Dialect(NamedTuple):
    separator: str
    quote: str | None = '"'
    trims: bool = True  # spaces after a separator are padding


class Shape(NamedTuple):
    """What the rows of a table should look like."""

    width: int
    fewest: int  # a row may leave out the empty columns after these
    spills: bool = False  # the last column is a message, and takes any further cells


class Row(NamedTuple):
    line: int
    last_line: int
    cells: list[str]


class CellColumns(NamedTuple):
    columns: list[Cells]
    length: int
    line_of: Callable[[int], int]


def split_rows(
    lines: Iterable[str], dialect: Dialect, first_line: int = 1, strict: bool = False
) -> Iterator[Row]:
    """The rows that hold anything. Raises csv.Error, with the line as its argument."""
    csv.field_size_limit(limits.LINE_CHARACTERS)
    reader = csv.reader(
        (line + "\n" for line in lines),
        delimiter=dialect.separator,
        quotechar=dialect.quote,
        quoting=csv.QUOTE_MINIMAL if dialect.quote else csv.QUOTE_NONE,
        skipinitialspace=dialect.trims,
        strict=strict,
    )
    line = first_line
    try:
        for cells in reader:
            following = first_line + reader.line_num
            if "".join(cells).strip():
                yield Row(line, following - 1, cells)
            line = following
    except csv.Error:
        raise csv.Error(line) from None


def usual_width(rows: list[Row]) -> int:
    widths = Counter(len(row.cells) for row in rows)
    return max(widths, key=lambda width: (widths[width], width))


def read_columns(
    text: str, path: Path, dialect: Dialect, shape: Shape, first_line: int
) -> CellColumns:
    """The columns of `text`, which starts at `first_line` of the file."""
    if len(text) > BULK_CHARACTERS and not shape.spills and optional("pyarrow.csv"):
        from mllabs.parsers.csv.bulk import read_plain_rows

        def line_of(row: int) -> int:
            return next(islice(split_rows(text.split("\n"), dialect, first_line), row, None)).line

        if plain := read_plain_rows(text, dialect.separator, dialect.quote, shape.width):
            return CellColumns(*plain, line_of)
    with _no_collection():
        rows = _checked_rows(text.split("\n"), path, dialect, first_line)
        width = shape.width
        fitted = (r.cells if len(r.cells) == width else _fit(r, path, dialect, shape) for r in rows)
        cells = list(chain.from_iterable(fitted))
    columns = [Cells(cells[position :: shape.width]) for position in range(shape.width)]
    return CellColumns(columns, len(rows), [row.line for row in rows].__getitem__)


def _checked_rows(lines: list[str], path: Path, dialect: Dialect, first_line: int) -> list[Row]:
    try:
        return list(split_rows(lines, dialect, first_line, strict=True))
    except csv.Error as error:
        line = error.args[0]
    # Text after a closing quote does no harm, unless a quote has swallowed the rows below it.
    try:
        rows = list(split_rows([*lines, ""], dialect, first_line))
        line = next((row.line for row in rows if row.last_line > row.line), None)
    except csv.Error:
        rows = []
    if line:
        raise FileError(path, "a quote opens on this line and is not closed properly", line)
    return rows


def _fit(row: Row, path: Path, dialect: Dialect, shape: Shape) -> list[str]:
    cells, width = row.cells, shape.width
    found = len(cells)
    while len(cells) > width and not cells[-1].strip():
        cells.pop()
    if len(cells) > width and shape.spills:
        return [*cells[: width - 1], dialect.separator.join(cells[width - 1 :])]
    if not shape.fewest <= len(cells) <= width:
        cause = f"the row has {found} cell{'s' * (found > 1)}, but the table has {shape.fewest}"
        raise FileError(path, cause, row.line)
    return cells + [""] * (width - len(cells))


@contextmanager
def _no_collection() -> Iterator[None]:
    """The cycle collector would walk all earlier rows again and again, and find nothing."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
