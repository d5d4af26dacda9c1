"""How a delimited file is laid out. Tables, messages and the files of `predict` all come here."""

import re
from pathlib import Path
from typing import NamedTuple

from mllabs.parsers.csv.dialects import find_cut
from mllabs.parsers.csv.heading import SAMPLE_COLUMNS, has_header, title_rows
from mllabs.parsers.csv.rows import Dialect, Row, Shape, usual_width
from mllabs.parsers.reading import Expected, Reading
from mllabs.support.errors import FileError, note, quoted
from mllabs.support.running import worded
from mllabs.tables import spelling
from mllabs.tables.cells import encode
from mllabs.tables.kinds import is_text, judge
from mllabs.tables.letters import word_count


class Layout(NamedTuple):
    dialect: Dialect
    shape: Shape
    names: list[str] | None
    first_line: int  # of the data
    decimal_mark: str | None
    message_column: int | None  # in a file of labelled messages
    quotes_words: bool  # as R does, so that a bare NA is no word


def find_layout(text: str, path: Path, reading: Reading, expected: Expected) -> Layout:
    """`text` is the file below the lines that the user skips."""
    dialect, lines, rows = find_cut(text, path, reading.separator, expected)
    if not rows:
        raise FileError(path, "the file is empty" + " below the skipped lines" * bool(reading.skip))
    title = title_rows(rows, expected) if reading.skip is None else 0
    quotes_words = _quotes_words("\n".join(lines[rows[title].line - 1 :]))
    if skip := reading.skip or 0:
        rows = [Row(row.line + skip, row.last_line + skip, row.cells) for row in rows]
    if title:
        what = f"{quoted(', '.join(filter(None, rows[0].cells)))} and all else"
        note(f"{path}: skipped {what} above line {rows[title].line}, as a title{keeping_advice()}")
    rows = rows[title:]
    header = has_header(rows, path, expected) if reading.header is None else reading.header
    names, body = (rows[0].cells, rows[1:]) if header else (None, rows)
    if not body:
        raise FileError(path, "there is a header, but no row of data below it", rows[0].line)

    width = usual_width(body)
    fewest = max(_used_width(row.cells) for row in body if len(row.cells) == width)
    message_column = _message_column(names, body, expected)
    if message_column == 1:
        shape, dialect = Shape(2, 2, spills=True), dialect._replace(trims=dialect.separator == " ")
    elif names is None:
        shape = Shape(width, fewest)
    else:
        if len(names) == width + 1 and names[0] == "#":  # as numpy.savetxt writes it
            names = names[1:]
        if len(names) == fewest - 1 and _names_rows(body, quotes_words):
            names = ["", *names]  # R gives its column of row names no header cell
        if len(names) < fewest:
            cause = f"the header has {len(names)} names, but the rows have {fewest} cells"
            cause += ". Give each column a name"
            raise FileError(path, cause, rows[0].line)
        shape = Shape(max(width, _used_width(names)), max(fewest, _used_width(names)))
    first_line = rows[0].last_line + 1 if header else rows[0].line if title else skip + 1
    mark = reading.decimal or _decimal_mark(body, dialect.separator)
    return Layout(dialect, shape, names, first_line, mark, message_column, quotes_words)


def keeping_advice() -> str:
    return f". {worded('--skip 0', 'skip=0')} keeps every row"


def _quotes_words(text: str) -> bool:
    if '"' not in text:
        return False
    bare = re.sub("NA|NaN|Inf|TRUE|FALSE|e[+-]", "", "".join(text.split('"')[::2]))
    return not re.search(r"[^\W\d]", bare)


def _used_width(cells: list[str]) -> int:
    return next((len(cells) - back for back, cell in enumerate(reversed(cells)) if cell), 0)


def _names_rows(body: list[Row], quotes_words: bool) -> bool:
    """Whether the first column could be row names: all different, and no measurements."""
    cells = [row.cells[0] for row in body]
    measured = sum(spelling.is_number(cell) and not cell.isdecimal() for cell in cells)
    return len(set(cells)) == len(cells) and (quotes_words or 2 * measured < len(cells))


def _message_column(names: list[str] | None, body: list[Row], expected: Expected) -> int | None:
    """In a file of labelled messages, which of its two columns holds them."""
    widths = [_used_width(row.cells) for row in body]
    if expected.lone_kind == "text" and max(len(row.cells) for row in body) == 1:
        return 0
    pairs = [row.cells for row, width in zip(body, widths, strict=True) if width == 2]
    # Rows of one greater length are a table with missing cells, and not messages that spill over.
    firsts = {row.cells[0] for row in body}
    labels_first = len(firsts) < 20 and not is_text(list(firsts), len(body))
    ragged = len({len(row.cells) for row in body}) > 1 and labels_first
    if (names and _used_width(names) != 2) or (4 if ragged else 2) * len(pairs) < len(body):
        return None
    if ragged:
        pairs = [[row.cells[0], " ".join(row.cells[1:])] for row in body]
    distinct = [list({cells[position] for cells in pairs}) for position in (0, 1)]
    if expected.lone_kind == "text" and max(map(word_count, distinct[0])) <= 1 < max(
        map(word_count, distinct[1])
    ):
        return 1
    for position in (1, 0):
        texts, labels = distinct[position], distinct[1 - position]
        if is_text(texts, len(pairs), len(labels)):
            return position if judge(encode(texts), True).kind in ("text", "categorical") else None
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
