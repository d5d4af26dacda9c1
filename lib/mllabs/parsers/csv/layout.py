"""How a delimited file is laid out, judged from its first rows: separator, title and header."""

import csv
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

from mllabs.parsers.csv.heading import SAMPLE_COLUMNS, below_title, has_header
from mllabs.parsers.csv.rows import Dialect, Row, Shape, split_rows, usual_width
from mllabs.support.errors import FileError
from mllabs.tables import spelling
from mllabs.tables.kinds import is_text

SAMPLE_LINES = 200


class Layout(NamedTuple):
    dialect: Dialect
    shape: Shape
    names: list[str] | None
    first_line: int  # of the data
    decimal_mark: str | None
    message_column: int | None  # in a file of labelled messages


def find_layout(text: str, path: Path, header: bool | None, known_names: Sequence[str]) -> Layout:
    """`known_names` are the training file's, which settle whether a test file has a header."""
    dialect, rows = _find_dialect(text)
    if not rows:
        raise FileError(path, "the file is empty")
    rows = below_title(rows, path, known_names)
    if header is None:
        header = has_header(rows, path, known_names)
    names = rows[0].cells if header else None
    body = rows[1:] if header else rows
    if not body:
        raise FileError(path, "there is a header, but no row of data below it", rows[0].line)

    width = usual_width(body)
    fewest = max(_used_width(row.cells) for row in body if len(row.cells) == width)
    message_column = _message_column(names, body)
    if message_column == 1:
        shape, dialect = Shape(2, 2, spills=True), dialect._replace(trims=False)
    elif names is None:
        shape = Shape(width, fewest)
    else:
        if len(names) == fewest - 1 and _names_rows([row.cells[0] for row in body]):
            names = ["", *names]  # R gives its column of row names no header cell
        if len(names) < fewest:
            cause = f"the header has {len(names)} names, but the rows have {fewest} cells"
            raise FileError(path, cause, rows[0].line)
        shape = Shape(max(width, _used_width(names)), max(fewest, _used_width(names)))
    first_line = rows[0].last_line + 1 if header else rows[0].line
    mark = _decimal_mark(body, dialect.separator)
    return Layout(dialect, shape, names, first_line, mark, message_column)


def _find_dialect(text: str) -> tuple[Dialect, list[Row]]:
    """The separator that cuts the most rows into equally many cells; the rarer one in a tie."""
    lines = [found[0][:-1] for found in islice(re.finditer(r".*\n", text), SAMPLE_LINES)]
    head = "".join(lines)
    best: tuple[float, Dialect, list[Row]] = 0.0, Dialect(","), _sample(lines, Dialect(","))
    for separator in "\t;|,":
        if separator in head:
            literal = separator == "\t" and _quotes_are_text(text)
            dialect = Dialect(separator, None if literal else '"')
            rows = _sample(lines, dialect)
            width = usual_width(rows) if rows else 0
            share = sum(len(row.cells) == width for row in rows) / len(rows) if width > 1 else 0
            if separator != "\t" and any(_cuts_a_quote(row) for row in rows):
                share *= 0.9
            if share > best[0]:
                best = share, dialect, rows
    words = " ".join(best[2][-1].cells).split() if best[2] else []
    if not best[0] and all(map(spelling.is_number, words[:-1] or [""])):
        return Dialect(" "), _sample(lines, Dialect(" "))
    return best[1:]


def _cuts_a_quote(row: Row) -> bool:
    return any(',"' in cell and cell.count('"') % 2 for cell in row.cells)


def _quotes_are_text(text: str) -> bool:
    """Tab-separated files often have no quoting, and then a message may start with a quote."""
    if '"' not in text:
        return False
    try:
        rows = split_rows(text.split("\n"), Dialect("\t"), strict=True)
        return any("\t" in cell.partition("\n")[2] for row in rows for cell in row.cells)
    except csv.Error:
        return True


def _sample(lines: list[str], dialect: Dialect) -> list[Row]:
    rows: list[Row] = []
    with suppress(csv.Error):  # reading the whole file will name the line
        for row in split_rows(lines, dialect):
            rows.append(row._replace(cells=[cell.strip() for cell in row.cells]))
    return rows


def _used_width(cells: list[str]) -> int:
    return next((len(cells) - back for back, cell in enumerate(reversed(cells)) if cell), 0)


def _names_rows(cells: list[str]) -> bool:
    """Whether a first column could be R's row names: distinct words, or rising whole numbers."""
    if all(cell.isdecimal() and len(cell) < 19 for cell in cells):
        return cells[0] == "1" and all(int(b) - int(a) == 1 for a, b in pairwise(cells[:3]))
    return len(set(cells)) == len(cells) and not any(map(spelling.is_number, cells))


def _message_column(names: list[str] | None, body: list[Row]) -> int | None:
    """In a file of labelled messages, which of its two columns holds them."""
    widths = [_used_width(row.cells) for row in body]
    pairs = [row.cells for row, width in zip(body, widths, strict=True) if width == 2]
    # Rows of one greater length are a table with missing cells, and not messages that spill over.
    ragged = len({len(row.cells) for row in body}) > 1 and len({row.cells[0] for row in body}) < 20
    if (names and _used_width(names) != 2) or (4 if ragged else 2) * len(pairs) < len(body):
        return None
    if ragged:
        pairs = [[row.cells[0], " ".join(row.cells[1:])] for row in body]
    distinct = [list({cells[position] for cells in pairs}) for position in (0, 1)]
    for position in (1, 0):
        texts, labels = distinct[position], distinct[1 - position]
        if is_text(texts, len(pairs), len(labels)):
            return None if any(map(spelling.is_date, texts[:5])) else position
    return None


def _decimal_mark(body: list[Row], separator: str) -> str | None:
    """The one mark that the numbers show, if they agree."""
    cells = [cell for row in body for cell in row.cells[:SAMPLE_COLUMNS]]

    def only_with(mark: str, other: str, cell: str) -> bool:
        readings = (spelling.read_number(cell, mark), spelling.read_number(cell, other))
        return readings[0] is not None and readings[1] is None

    orders = (".", ","), (",", ".")
    marks = [a for a, b in orders if any(a in cell and only_with(a, b, cell) for cell in cells)]
    if not marks and separator == ";":
        return ","
    return marks[0] if len(marks) == 1 else None
