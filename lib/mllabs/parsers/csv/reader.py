"""CSV, TSV and message files, as people and spreadsheets save them."""

import re
from functools import partial
from pathlib import Path

import numpy as np

from mllabs.parsers.csv.layout import Layout, find_layout, keeping_advice
from mllabs.parsers.csv.rows import empty_rows, read_columns
from mllabs.parsers.decoding import check_few_strays, check_strays_are_in_text, table_text
from mllabs.parsers.reading import Expected, Reading
from mllabs.support.errors import FileError, note
from mllabs.tables.cells import Cells, marked_missing
from mllabs.tables.column import Column, Origin
from mllabs.tables.kinds import Kind
from mllabs.tables.spelling import tidy, unguard_formula
from mllabs.tables.table import Table, distinct_names, numbered_name


def read_delimited(path: Path, reading: Reading, expected: Expected) -> Table:
    whole, has_strays = table_text(path, reading.encoding)
    if has_strays:
        check_few_strays(whole, path, reading)
    layout = find_layout(_below(whole, reading.skip or 0), path, reading, expected)
    dialect = layout.dialect
    text = dialect.regular(_below(whole, layout.first_line - 1))
    whole = whole if has_strays else ""  # a large file is not held twice
    if layout.quotes_words and "NA" in text:
        text = _with_bare_na_missing(text, dialect.separator, path)
    if " -   " in text:
        text = _with_accounting_zeros(text, dialect.separator, path)
    if layout.message_column is None and reading.skip is None:
        text = _without_totals(text, layout, path, expected)
    are_plain = layout.decimal_mark != "," and dialect.separator != " " and not reading.missing
    place = layout.shape, layout.first_line
    grid = read_columns(
        text, path, dialect, *place, reading.report, [are_plain] * layout.shape.width
    )
    gaps = partial(empty_rows, text, dialect, grid.length)
    origin = Origin(path, grid.line_of, _tidy, layout.decimal_mark, None, reading.report, gaps)
    origin = origin._replace(is_mark_given=bool(reading.decimal))
    cells = [marked_missing(column, reading.missing, "?") for column in grid.columns]
    columns = _named_columns(cells, layout, origin, grid.length)
    if not expected.names or layout.names:  # without names, a new file's empty column holds a place
        columns = [column for column in columns if not column.is_blank]
    if not layout.names:
        for position, column in enumerate(columns):
            column.name = numbered_name(position)
    if not columns:
        raise FileError(path, "the file holds no data")
    if has_strays:
        check_strays_are_in_text(columns, whole, path, reading)
    if layout.names and reading.header is None:
        _refuse_repeated_header(columns)
    return Table(columns, grid.length, named=layout.names is not None)


def _below(text: str, lines: int) -> str:
    return "".join(text.split("\n", lines)[lines:])


def _with_bare_na_missing(text: str, separator: str, path: Path) -> str:
    parts, inside = text.split('"'), f"[^{re.escape(separator)}\n]"
    unquoted, count = re.subn(f"NA(?<!{inside}NA)(?!{inside})", "?", "\0".join(parts[::2]))
    if count:
        note(f"{path}: NA without quotes is a missing value, since the file quotes its words")
    parts[::2] = unquoted.split("\0")
    return '"'.join(parts)


def _with_accounting_zeros(text: str, separator: str, path: Path) -> str:
    """Only its padding tells Excel's zero from a dash that means nothing is known."""
    edge = f'[{re.escape(separator)}"\n]'
    text, count = re.subn(f"(?:(?<={edge})|^) -   (?={edge})", "0", text)
    if count:
        note(f"{path}: a dash that is padded as in Excel's accounting format is read as 0")
    return text


def _without_totals(text: str, layout: Layout, path: Path, expected: Expected) -> str:
    """A spreadsheet's last row may add up the others: the word Total, then only numbers."""
    tail = text[-10_000:]
    last = tail.rstrip("\n ,;\t").rpartition("\n")[2]
    found = re.match(r"(?i)\W*((?:grand )?totals?)\b[\W\d]*$", last)
    if not found or layout.shape.width < 2 or "\n" not in text.strip():
        return text
    if text.count(found[1]) > 1 or found[1].lower() in expected.values:
        return text
    note(f"{path}: the last row is read as a row of totals and skipped{keeping_advice()}")
    return text[: len(text) - len(tail) + tail.rindex(last)]


def _tidy(cell: str) -> str | None:
    return (value := tidy(cell)) and unguard_formula(value)


def _named_columns(grid: list[Cells], layout: Layout, origin: Origin, length: int) -> list[Column]:
    columns: list[Column] = []
    names = [unguard_formula(name) for name in layout.names or []]
    for position, cells in enumerate(grid):
        name = names[position] if position < len(names) else ""
        kind: Kind | None = "text" if position == layout.message_column else None
        column = Column(name or numbered_name(len(columns)), cells, origin, kind)
        column.is_blank = not name and _is_empty(column)
        if names and name in ("", "Unnamed: 0") and all(other.is_blank for other in columns):
            values = column.written.values
            counts_rows = all(map(str.isdecimal, values[:1000])) and not column.is_blank
            column.is_index = len(values) == length or (counts_rows and all(names[position + 1 :]))
        if column.is_index:
            column.name = "(index)"
        columns.append(column)
    for column, name in zip(columns, distinct_names([c.name for c in columns]), strict=True):
        column.name = name
    return columns


def _is_empty(column: Column) -> bool:
    """Blank in every row. A column of question marks is there, with its values missing."""
    if column.plain_numbers is not None and not np.isnan(column.plain_numbers).all():
        return False
    return not column.written.values and "?" not in map(str.strip, column.cells.coded().values)


def _refuse_repeated_header(columns: list[Column]) -> None:
    """Files pasted together repeat their header, which would become a class of its own."""
    if len(columns) < 2:
        return
    repeats = np.array(True)
    for column in columns:
        if column.plain_numbers is not None or column.name not in column.written.values:
            return
        repeats = repeats & (column.written.codes == column.written.values.index(column.name))
    if repeats.any():
        origin = columns[0].origin
        origin.report(origin.error(int(repeats.argmax()), "the header is repeated here"))
