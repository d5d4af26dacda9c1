"""How a delimited file is laid out, judged from its first rows: separator, title and header."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from mllabs.parsers import spelling
from mllabs.parsers.column import is_prose
from mllabs.parsers.rows import Dialect, Row, Shape, split_rows
from mllabs.support.errors import FileError, note, quoted

SAMPLE_LINES = 200
SAMPLE_COLUMNS = 50
TITLE_ROWS = 20


class Layout(NamedTuple):
    dialect: Dialect
    shape: Shape
    names: list[str] | None
    first_line: int  # of the data
    decimal_mark: str | None
    holds_messages: bool


def find_layout(text: str, path: Path, header: bool | None, known_names: Sequence[str]) -> Layout:
    """`known_names` are the training file's, which settle whether a test file has a header."""
    dialect, rows = _find_dialect(text)
    if not rows:
        raise FileError(path, "the file is empty")
    rows = _below_title(rows, path)
    if header is None:
        header = _has_header(rows, path, known_names)
    names = rows[0].cells if header else None
    body = rows[1:] if header else rows
    if not body:
        raise FileError(path, "there is a header, but no row of data below it", rows[0].line)

    width = _usual_width(body)
    fewest = max(_used_width(row.cells) for row in body if len(row.cells) == width)
    message_column = _message_column(names, body)
    if message_column == 1:
        shape, dialect = Shape(2, 2, spills=True), dialect._replace(trims=False)
    elif names is None:
        shape = Shape(width, fewest)
    else:
        if len(names) == fewest - 1 and _all_differ([row.cells[0] for row in body]):
            names = ["", *names]  # R gives its column of row names no header cell
        if len(names) < fewest:
            cause = f"the header has {len(names)} names, but the rows have {fewest} cells"
            raise FileError(path, cause, rows[0].line)
        shape = Shape(max(width, _used_width(names)), max(fewest, _used_width(names)))
    first_line = rows[0].last_line + 1 if header else rows[0].line
    mark = _decimal_mark(body, dialect.separator)
    return Layout(dialect, shape, names, first_line, mark, message_column is not None)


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
            width = _usual_width(rows) if rows else 0
            share = sum(len(row.cells) == width for row in rows) / len(rows) if width > 1 else 0
            if separator != "\t" and any(_cuts_a_quote(row) for row in rows):
                share *= 0.9
            if share > best[0]:
                best = share, dialect, rows
    if not best[0] and best[2] and all(map(spelling.is_number, _words(best[2][-1])[:-1] or [""])):
        return Dialect(" "), _sample(lines, Dialect(" "))
    return best[1:]


def _words(row: Row) -> list[str]:
    return " ".join(row.cells).split()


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


def _usual_width(rows: list[Row]) -> int:
    widths = Counter(len(row.cells) for row in rows)
    return max(widths, key=lambda width: (widths[width], width))


def _used_width(cells: list[str]) -> int:
    return next((len(cells) - back for back, cell in enumerate(reversed(cells)) if cell), 0)


def _filled(row: Row) -> int:
    return len(row.cells) - row.cells.count("")


def _all_differ(cells: list[str]) -> bool:
    return len(set(cells)) == len(cells)


class _Votes(NamedTuple):
    """How a row's cells compare with the columns below them."""

    numbers: int  # a number above numbers
    words: int  # a word above numbers
    recurring: int  # a value that its column repeats
    unique: int  # a value that its column never repeats, though it repeats others


def _votes(row: Row, below: list[Row]) -> _Votes:
    votes: Counter[str] = Counter()
    positions = range(len(row.cells))
    for position in {*positions[:SAMPLE_COLUMNS], *positions[-1:]}:
        cell = row.cells[position]
        column = [r.cells[position] for r in below if position < len(r.cells)]
        column = [other for other in column if not spelling.is_missing_number(other)]
        if spelling.is_missing_number(cell) or not column:
            continue
        if 2 * sum(map(_is_figure, column[-30:])) > len(column[-30:]):
            votes["numbers" if _is_figure(cell) else "words"] += 1
        elif cell.casefold() in (distinct := {other.casefold() for other in column}):
            votes["recurring"] += 1
        elif 2 * len(distinct) <= len(column):
            votes["unique"] += 1
    return _Votes(*(votes[field] for field in _Votes._fields))


def _is_figure(cell: str) -> bool:
    return spelling.is_number(cell) or spelling.is_date(cell)


def _is_data(row: Row, below: list[Row]) -> bool:
    votes = _votes(row, below)
    return 2 * (votes.numbers + votes.recurring) > min(_filled(row), SAMPLE_COLUMNS)


def _below_title(rows: list[Row], path: Path) -> list[Row]:
    """Skip the leading rows that are much emptier than the table and fit none of its columns."""
    usual = sorted(map(_filled, rows))[len(rows) // 2]
    start = 0
    while start < min(TITLE_ROWS, len(rows) - 1):
        row, following = rows[start : start + 2]
        narrower = _filled(row) < _filled(following) or len(row.cells) > _usual_width(rows) + 1
        sparse = 2 * _filled(row) <= usual and not (usual == 2 and row.cells[0] == "")
        if not (sparse or narrower) or _is_data(row, rows[start + 1 :]):
            break
        if not sparse and not _heads_a_table(following, rows[start + 2 :]):
            break
        start += 1
    if start:
        note(f"{path}: what stands above line {rows[start].line} is read as a title and skipped")
    return rows[start:]


def _heads_a_table(row: Row, below: list[Row]) -> bool:
    votes = _votes(row, below)
    return bool(votes.words or votes.unique) and not (votes.numbers or votes.recurring)


def _has_header(rows: list[Row], path: Path, known_names: Sequence[str]) -> bool:
    first = [cell for cell in rows[0].cells if cell]
    known = set(map(spelling.name_key, known_names))
    if 2 * sum(spelling.name_key(cell) in known for cell in first) > len(first):
        return True
    votes = _votes(rows[0], rows[1:])
    if votes.words and votes.words + votes.unique > votes.numbers + votes.recurring:
        return True
    if votes.numbers:
        if not _counts_up(first, votes, rows[1:]):
            return False
        header = True
    elif known_names:
        return votes.unique > votes.recurring and len(rows) > 20
    elif len(rows) == 1:
        return not any(map(_is_figure, first))
    else:
        header = _all_differ(first) and (votes.unique > votes.recurring or not votes.recurring)
    reading, remedy = ("a header", "--no-header") if header else ("data", "--header")
    shown = quoted(", ".join(first))
    note(
        f"{path}: assumed that line {rows[0].line} ({shown}) is {reading}; "
        f"outside the labs, {remedy} overrides this"
    )
    return header


def _counts_up(cells: list[str], votes: _Votes, below: list[Row]) -> bool:
    """Whether numbers in the first row are names, like pandas' 0,1,2 or a run of years."""
    if not all(cell.isdecimal() and len(cell) < 9 for cell in cells if spelling.is_number(cell)):
        return False
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 9]
    if len(numbers) < 2 or numbers != list(range(numbers[0], numbers[0] + len(numbers))):
        return False
    if votes.words or votes.unique:
        return not votes.recurring
    whole_below = all(cell.isdecimal() for row in below for cell in row.cells[:2])
    return numbers[0] == 0 and len(numbers) > 2 and (len(numbers) > 4 or not whole_below)


def _message_column(names: list[str] | None, body: list[Row]) -> int | None:
    """In a file of labelled messages, which of its two columns holds them."""
    pairs = [row.cells for row in body if _used_width(row.cells) == 2]
    if (names and _used_width(names) != 2) or 2 * len(pairs) < len(body):
        return None
    for position in (1, 0):
        if is_prose(list({cells[position] for cells in pairs}), len(pairs)):
            return position
    return None


def _decimal_mark(body: list[Row], separator: str) -> str | None:
    """The one mark that the numbers show, if they agree."""
    cells = [cell for row in body for cell in row.cells[:SAMPLE_COLUMNS]]

    def only_with(mark: str, other: str, cell: str) -> bool:
        readings = (spelling.read_number(cell, mark), spelling.read_number(cell, other))
        return readings[0] is not None and readings[1] is None

    marks = [
        mark
        for mark, other in ((".", ","), (",", "."))
        if any(mark in cell and only_with(mark, other, cell) for cell in cells)
    ]
    if not marks and separator == ";":
        return ","
    return marks[0] if len(marks) == 1 else None
