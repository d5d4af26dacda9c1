"""Delimited text into columns of cells, on the tokenizer of the csv module, numpy or pyarrow."""

import csv
import gc
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from mllabs.support import limits
from mllabs.support.errors import FileError, Report, refuse
from mllabs.support.lazy import optional
from mllabs.tables.cells import Cells

OPEN_QUOTES = 20  # that are reported before reading ends
BULK_CELLS = 200_000  # below this, importing pyarrow takes longer than it saves
NUMERIC_CHARACTERS, LONG_CHARACTERS = 100_000, 10_000_000


class Dialect(NamedTuple):
    separator: str
    quote: str | None = '"'
    trims: bool = True  # spaces after a separator are padding
    escapes: bool = False  # a quote inside quotes is \", as R writes it, and not ""

    def regular(self, text: str) -> str:
        """The text as the tokenizers take it, line for line."""
        if self.separator == " ":
            text = "\n".join(line.rstrip(" ") for line in text.replace("\t", " ").split("\n"))
        return text.replace('\\"', '""') if self.escapes else text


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
    text: str,
    path: Path,
    dialect: Dialect,
    shape: Shape,
    first_line: int,
    report: Report = refuse,
    numeric: Sequence[bool] = (),
) -> CellColumns:
    """The columns of `text`, which starts at `first_line` of the file. `numeric` marks those that
    may be read as numbers straight away."""
    line_of = partial(_line_of, text, dialect, first_line)
    # pyarrow pays for each column, and is quicker than numpy only on very many rows.
    is_long = len(text) > max(LONG_CHARACTERS, 100_000 * shape.width) and optional("pyarrow.csv")
    has_usual_quotes = dialect.quote == '"' or not ('"' in text or f"{dialect.quote}" in text)
    if any(numeric) and len(text) > NUMERIC_CHARACTERS and has_usual_quotes and not is_long:
        from mllabs.parsers.csv.numeric import read_number_rows

        spelled = partial(read_columns, text, path, dialect, shape, first_line, report)
        if plain := read_number_rows(text, dialect.separator, shape.width, spelled, numeric):
            return CellColumns(*plain, line_of)
    is_large = text.count("\n") * shape.width > BULK_CELLS and not shape.spills
    if is_large and optional("pyarrow.csv"):
        from mllabs.parsers.csv.bulk import read_plain_rows

        if plain := read_plain_rows(text, dialect.separator, dialect.quote, shape.width):
            return CellColumns(*plain, line_of)
    with _no_collection():
        rows = _checked_rows(text.split("\n"), path, dialect, first_line, report)
        rows = [
            r for r in rows if len(r.cells) == shape.width or _fits(r, path, dialect, shape, report)
        ]
        cells = list(chain.from_iterable(row.cells for row in rows))
    columns = [Cells(cells[position :: shape.width]) for position in range(shape.width)]
    return CellColumns(columns, len(rows), [row.line for row in rows].__getitem__)


def _line_of(text: str, dialect: Dialect, first_line: int, row: int) -> int:
    return next(islice(split_rows(text.split("\n"), dialect, first_line), row, None)).line


def empty_rows(text: str, dialect: Dialect, length: int) -> list[int]:
    """For each empty row among the `length` others, how many of those are above it."""
    text = text.rstrip(" \t\n" + dialect.separator)
    if (lines := text.count("\n") + 1) == length:
        return []
    gaps, line = [], 1
    for above, row in enumerate(split_rows(text.split("\n"), dialect)):
        gaps += [above] * (row.line - line)
        line = row.last_line + 1
    return gaps + [length] * (lines + 1 - line)


def _checked_rows(
    lines: list[str], path: Path, dialect: Dialect, first_line: int, report: Report
) -> list[Row]:
    for _ in range(OPEN_QUOTES):
        if isinstance(found := _rows_or_faulty_line(lines, dialect, first_line), list):
            return found
        report(
            fault := FileError(path, "a quote opens on this line and is not closed properly", found)
        )
        lines[found - first_line] = ""
    raise fault


def _rows_or_faulty_line(lines: list[str], dialect: Dialect, first_line: int) -> list[Row] | int:
    try:
        return list(split_rows(lines, dialect, first_line, strict=True))
    except csv.Error as error:
        line: int = error.args[0]
    # Text after a closing quote does no harm, unless a quote has swallowed the rows below it.
    try:
        rows = list(split_rows([*lines, ""], dialect, first_line))
    except csv.Error:
        return line
    return next((row.line for row in rows if row.last_line > row.line), 0) or rows


def _fits(row: Row, path: Path, dialect: Dialect, shape: Shape, report: Report) -> bool:
    """Whether the row could be given the table's width."""
    cells, width, found = row.cells, shape.width, len(row.cells)
    while len(cells) > width and not cells[-1].strip():
        cells.pop()
    if len(cells) > width and shape.spills:
        cells[width - 1 :] = [dialect.separator.join(cells[width - 1 :])]
    if not shape.fewest <= len(cells) <= width:
        cause = f"the row has {found} cell{'s' * (found > 1)}, but the table has {shape.fewest}"
        report(FileError(path, cause, row.line))
        return False
    cells += [""] * (width - len(cells))
    return True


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
