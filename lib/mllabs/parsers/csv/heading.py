"""Which first rows are a title and which is a header, judged against the rows below them."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mllabs.parsers.csv.rows import Row, usual_width
from mllabs.support.errors import note, quoted
from mllabs.support.running import worded
from mllabs.tables import spelling
from mllabs.tables.matching import name_key

SAMPLE_COLUMNS = 50
TITLE_ROWS = 20


class _Votes(NamedTuple):
    """How a row's cells compare with their columns."""

    numbers: int  # a number above numbers
    words: int  # a word above numbers
    recurring: int  # a value that its column repeats
    unique: int  # a value that its column never repeats, though it repeats others


def _votes(row: Row, below: list[Row]) -> _Votes:
    votes: Counter[str] = Counter()
    positions = range(len(row.cells))
    for position in {*positions[:SAMPLE_COLUMNS], *positions[-1:]}:
        cell, column = row.cells[position], _column(below, position)
        if spelling.is_missing_number(cell) or not column:
            continue
        if 2 * sum(map(_is_figure, column[-30:])) > len(column[-30:]):
            votes["numbers" if _is_figure(cell) else "words"] += 1
        elif cell.casefold() in (distinct := {other.casefold() for other in column}):
            votes["recurring"] += 1
        elif 2 * len(distinct) <= len(column):
            votes["unique"] += 1
    return _Votes(*(votes[field] for field in _Votes._fields))


def _column(rows: list[Row], position: int) -> list[str]:
    cells = (row.cells[position] for row in rows if position < len(row.cells))
    return [cell for cell in cells if not spelling.is_missing_number(cell)]


def _is_figure(cell: str) -> bool:
    return spelling.is_number(cell) or spelling.is_date(cell)


def _filled(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell]


def _is_data(row: Row, below: list[Row]) -> bool:
    votes = _votes(row, below)
    return 2 * (votes.numbers + votes.recurring) > min(len(_filled(row)), SAMPLE_COLUMNS)


def _known(row: Row, known_names: Sequence[str]) -> int:
    names = set(map(name_key, known_names))
    return sum(name_key(cell) in names for cell in _filled(row)) if names else 0


def below_title(rows: list[Row], path: Path, known_names: Sequence[str]) -> list[Row]:
    start = 0
    while start < min(TITLE_ROWS, len(rows) - 1) and _is_title(rows, start, known_names):
        start += 1
    if start:
        title = quoted(", ".join(_filled(rows[0])))
        note(f"{path}: skipped {title} and all else above line {rows[start].line}, as a title")
    return rows[start:]


def _is_title(rows: list[Row], start: int, known_names: Sequence[str]) -> bool:
    """A title is much emptier than the table, and fits none of its columns."""
    row, below, width = rows[start], rows[start + 1 :], usual_width(rows)
    filled, usual = len(_filled(row)), sorted(len(_filled(r)) for r in rows)[len(rows) // 2]
    sparse = 2 * filled <= usual and not (usual == 2 and row.cells[0] == "")
    narrower = filled < len(_filled(below[0])) or len(row.cells) > width + 1
    if not (sparse or narrower) or _is_data(row, below):
        return False
    if sparse and (len(row.cells) != width or _votes(row, below).words):
        return True
    # It could be a row with missing cells, or a short header, unless a header comes below it.
    place = next((n for n, r in enumerate(below) if 2 * len(_filled(r)) > usual), 0)
    votes = _votes(below[place], below[place + 1 :])
    if _known(below[place], known_names) or votes.words > votes.numbers + votes.recurring:
        return True
    like_header = votes.unique or (sparse and not known_names)
    return bool(like_header) and not (votes.numbers or votes.recurring)


def has_header(rows: list[Row], path: Path, known_names: Sequence[str]) -> bool:
    """`known_names` are the training file's. Where the file cannot show it, a note says so."""
    first, votes = _filled(rows[0]), _votes(rows[0], rows[1:])
    known, like_data = _known(rows[0], known_names), votes.numbers + votes.recurring
    if 2 * known > len(first) or (known and not like_data and not any(map(_is_figure, first))):
        return True
    if votes.words and votes.words + votes.unique > like_data:
        return True
    if len(rows) == 1:
        return not known_names and not any(map(_is_figure, first))
    if votes.numbers:
        header = not votes.recurring and _numbers_are_names(rows, votes)
        if not header and (votes.recurring or not votes.unique):
            return False
    elif known_names:
        header = votes.unique > votes.recurring and len(rows) > 20
    else:
        names_enough = len(set(first)) == len(first) >= len(_filled(rows[1])) - 1
        header = names_enough and votes.unique >= 2 * votes.recurring
    reading, option = ("a header", "--no-header") if header else ("data", "--header")
    remedy = worded(option, f"header={not header}") + " overrides this"
    remedy += worded(", where the command has it", "")
    line = f"line {rows[0].line} ({quoted(', '.join(first))})"
    note(f"{path}: assumed that {line} is {reading}. {remedy}")
    return header


def _numbers_are_names(rows: list[Row], votes: _Votes) -> bool:
    """Like pandas' 0,1,2, a run of years, or whole wavelengths above fractional readings."""
    cells = {p: cell for p, cell in enumerate(rows[0].cells) if spelling.is_number(cell)}
    if len(cells) < 2 or not all(cell.isdecimal() and len(cell) < 9 for cell in cells.values()):
        return False
    numbers = [int(cell) for cell in cells.values()]
    if numbers != sorted(set(numbers)):
        return False
    columns = [_column(rows[1:], position) for position in list(cells)[:SAMPLE_COLUMNS]]
    fractional = [not any(cell.lstrip("-").isdecimal() for cell in column) for column in columns]
    if all(fractional):
        return True
    if numbers[-1] - numbers[0] != len(numbers) - 1:
        return False
    by_pandas = numbers[0] == 0 and len(numbers) > 2 and (len(numbers) > 4 or any(fractional))
    return bool(by_pandas or votes.words or votes.unique)
