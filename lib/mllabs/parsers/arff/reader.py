"""ARFF files. Plain rows go through the table reader, and all others through liac-arff."""

import re
from array import array
from contextlib import suppress
from pathlib import Path

import numpy as np

from mllabs.parsers.arff.header import Attribute, Header, read_header
from mllabs.parsers.arff.sparse import GivenCells, columns_of
from mllabs.parsers.arff.syntax import decode_list, decode_values, without_comment
from mllabs.parsers.csv.rows import CellColumns, Dialect, Shape, read_columns
from mllabs.parsers.decoding import STRAY, check_few_strays, check_strays_are_in_text, table_text
from mllabs.parsers.reading import PLAIN, Reading
from mllabs.support.errors import DataError, FileError, quoted
from mllabs.tables.blocks import BlockCells, SparseBlock, SparseColumn
from mllabs.tables.cells import Cells, CodedCells, marked_missing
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
    plain = _plain_rows(text, path, header, reading)
    grid = plain or _decoded_rows(text, path, header, reading)
    origin = Origin(path, grid.line_of, tidy if plain else None, ".", report=reading.report)
    pairs = zip(header.attributes, grid.columns, strict=True)
    columns = [_column(attribute, cells, origin, reading) for attribute, cells in pairs]
    if has_strays:
        check_strays_are_in_text(columns, whole, path, reading)
    for column in columns:
        if column.stated_kind == "numeric" and not isinstance(column, SparseColumn):
            _ = column.numbers  # the header promises them, even in an unused column
    return Table(columns, grid.length)


def _plain_rows(text: str, path: Path, header: Header, reading: Reading) -> CellColumns | None:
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
        numeric = [a.kind == "numeric" and not reading.missing for a in header.attributes]
        layout = Dialect(",", "'"), Shape(width, width), header.first_line
        return read_columns(text, path, *layout, numeric=numeric)
    return None


def _decoded_rows(text: str, path: Path, header: Header, reading: Reading) -> CellColumns:
    lines, lengths, positions, texts = list[int](), list[int](), array("i"), list[str | None]()
    for number, line in enumerate(text.split("\n"), header.first_line):
        if not (line := without_comment(line)):
            continue
        try:
            cells = _cells_by_position(line, len(header.attributes))
        except ValueError as error:
            reading.report(FileError(path, str(error), number))
        else:
            lines.append(number)
            lengths.append(len(cells))
            positions.extend(cells)
            texts += cells.values()
    rows = np.repeat(np.arange(len(lines), dtype=np.int32), lengths)
    given = GivenCells(len(lines), rows, np.array(positions, np.int32), np.array(texts, object))
    try:
        columns = columns_of(given, header.attributes, reading.missing)
    except DataError as error:
        raise FileError(path, str(error)) from None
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


def _column(attribute: Attribute, cells: Cells, origin: Origin, reading: Reading) -> Column:
    if isinstance(cells, BlockCells) and isinstance(cells.block, SparseBlock):
        return SparseColumn(attribute.name, cells.block, cells.place, origin)
    column = Column(
        attribute.name, marked_missing(cells, reading.missing, None), origin, attribute.kind
    )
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
