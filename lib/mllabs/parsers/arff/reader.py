"""ARFF files. Plain rows go through the table reader, and all others through liac-arff."""

import re
from contextlib import suppress
from pathlib import Path

import numpy as np

from mllabs.parsers.arff.header import Attribute, Header, read_header
from mllabs.parsers.arff.syntax import decode_list, decode_values, without_comment
from mllabs.parsers.csv.rows import CellColumns, Dialect, Shape, read_columns
from mllabs.parsers.decoding import STRAY, check_few_strays, check_strays_are_in_text, table_text
from mllabs.parsers.reading import PLAIN, Reading
from mllabs.support import limits
from mllabs.support.errors import DataError, FileError, Report, quoted
from mllabs.tables.cells import Cells, CodedCells, encode, marked_missing
from mllabs.tables.column import Column, Origin
from mllabs.tables.matching import positions_among
from mllabs.tables.spelling import tidy
from mllabs.tables.table import Table


def read_arff(path: Path, reading: Reading = PLAIN) -> Table:
    whole, has_strays = table_text(path, reading.encoding)
    if has_strays:  # they do no harm in a comment
        whole = "\n".join(without_comment(s) if STRAY in s else s for s in whole.split("\n"))
        check_few_strays(whole, path, reading)
    header = read_header(whole, path)
    text, whole = whole[header.offset :], whole if has_strays else ""
    plain = _plain_rows(text, path, header)
    grid = plain or _decoded_rows(text, path, header, reading.report)
    origin = Origin(path, grid.line_of, tidy if plain else None, ".", report=reading.report)
    cells = (marked_missing(column, reading.missing, None) for column in grid.columns)
    columns = [_column(a, c, origin) for a, c in zip(header.attributes, cells, strict=True)]
    if has_strays:
        check_strays_are_in_text(columns, whole, path, reading)
    for column in columns:
        if column.stated_kind == "numeric":
            _ = column.numbers  # the header promises them, even in an unused column
    return Table(columns, grid.length)


def _plain_rows(text: str, path: Path, header: Header) -> CellColumns | None:
    """The rows as CSV, unless quoting, escapes or spacing would make that another reading."""
    if "%" in text:
        text = re.sub(r"(?m)^[ \t]*%.*", "", text)
    if any(mark in text for mark in '%{\\"'):
        return None
    values = [value for attribute in header.attributes for value in attribute.values or []]
    if any(value != value.strip() or not value for value in values):
        return None
    has_strings = any(attribute.kind == "string" for attribute in header.attributes)
    if "'" in text and ("'?'" in text or "''" in text or has_strings):
        return None
    width = len(header.attributes)
    with suppress(FileError):
        return read_columns(text, path, Dialect(",", "'"), Shape(width, width), header.first_line)
    return None


def _decoded_rows(text: str, path: Path, header: Header, report: Report) -> CellColumns:
    width = len(header.attributes)
    lines: list[int] = []
    rows_of: list[list[int]] = [[] for _ in range(width)]
    cells_of: list[list[str | None]] = [[] for _ in range(width)]
    for number, line in enumerate(text.split("\n"), header.first_line):
        if not (line := without_comment(line)):
            continue
        try:
            for position, cell in _cells_by_position(line, width).items():
                rows_of[position].append(len(lines))
                cells_of[position].append(cell)
        except ValueError as error:
            report(FileError(path, str(error), number))
        else:
            lines.append(number)
    try:
        limits.check_dense(len(lines), width, "the table")
    except DataError as error:
        raise FileError(path, str(error)) from None
    columns: list[Cells] = []
    for attribute, rows, cells in zip(header.attributes, rows_of, cells_of, strict=True):
        if len(rows) == len(lines):
            columns.append(Cells(cells))
            continue
        # A sparse row leaves out zeros, and for a nominal attribute that is its first value.
        default = "0" if attribute.kind == "numeric" else next(iter(attribute.values or []), None)
        given = encode([default, *cells])
        codes = np.full(len(lines), given.codes[0])
        codes[rows] = given.codes[1:]
        columns.append(CodedCells(given._replace(codes=codes)))
    return CellColumns(columns, len(lines), lines.__getitem__)


def _cells_by_position(line: str, width: int) -> dict[int, str | None]:
    cells = decode_values(line)
    if isinstance(cells, dict):
        if max(cells, default=0) >= width:
            raise ValueError(f"index {max(cells)} is beyond the {width} attributes")
        return cells
    if len(cells) > width and len(listed := decode_list(line)) == width:
        return dict(enumerate(listed))
    if len(cells) == width + 1 and line.endswith(","):
        cells.pop()
    if len(cells) != width:
        raise ValueError(f"expected {width} values, found {len(cells)}")
    return dict(enumerate(cells))


def _column(attribute: Attribute, cells: Cells, origin: Origin) -> Column:
    column = Column(attribute.name, cells, origin, attribute.kind)
    column.date_format = attribute.date_format
    if attribute.values is None:
        return column
    declared, written = attribute.values, column.written
    new_codes = positions_among(written.values, declared)
    if -1 in new_codes:
        cause = f"is not among the declared values {quoted(', '.join(declared), 60)}"
        origin.report(column.error(written.first_row(new_codes.index(-1)), cause))
    coded = written.recoded(declared, new_codes)
    # A file that writes '?' for the value means a missing cell by the bare mark.
    if "?" in declared and "?" not in written.values:
        coded.codes[coded.codes < 0] = declared.index("?")  # declared as a value, so it is one
    return Column(column.name, CodedCells(coded), origin._replace(tidy=None), column.kind, declared)
