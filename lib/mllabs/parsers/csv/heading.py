"""Which first rows are a title and which is a header, by whether their cells fit their columns."""

import re
from collections import Counter
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from mllabs.parsers.csv.rows import Row, usual_width
from mllabs.parsers.reading import Expected
from mllabs.support.errors import FileError, note, quoted
from mllabs.support.running import worded
from mllabs.tables import spelling
from mllabs.tables.durations import read_duration
from mllabs.tables.letters import fold_case, word_count
from mllabs.tables.matching import name_key

SAMPLE_COLUMNS = 50
TITLE_ROWS = 20
_USUAL_NAMES = (
    "label|class|category|target|id|v1|v2|"
    "text|message|sms|review|comment|tweet|sentence|body|content|subject|title|description"
)


class _Votes(NamedTuple):
    """How a row's cells compare with their columns. The first two fit, and the others do not."""

    figures: int  # a number, date or time above others
    repeats: int  # a value that its column, or training, has too
    words: int  # a word above figures
    strangers: int  # a new value above values that repeat, or a name above running text

    @property
    def fits(self) -> int:
        return self.figures + self.repeats

    @property
    def misfits(self) -> int:
        return self.words + self.strangers


def _votes(row: Row, below: list[Row], expected: Expected) -> _Votes:
    positions = range(len(row.cells))
    sample = {*positions[:SAMPLE_COLUMNS], *positions[-1:]}
    votes = Counter(_vote(row, position, below, expected) for position in sample)
    return _Votes(*(votes[field] for field in _Votes._fields))


def _vote(row: Row, position: int, below: list[Row], expected: Expected) -> str | None:
    cell, column = fold_case(row.cells[position]), _column(below, position)
    if spelling.is_missing_number(cell):
        return None
    if _mostly(list(map(_is_figure, column[-30:]))):
        if _is_figure(cell):
            return "figures"
        others = _column([other for other in below if other.cells != row.cells], position)
        recurs = cell in others or cell in expected.values  # as 5more does, among 2, 3 and 4
        return "repeats" if recurs else "words"
    if cell in column or cell in expected.values:
        return None if cell == "y" else "repeats"  # which is a name as often as an answer
    are_known = _mostly([other in expected.values for other in column])
    do_repeat = len(column) >= max(2 * len(set(column)), TITLE_ROWS if expected.names else 1)
    heads_text = expected.lone_kind == "text" and _is_name_above(cell, column)
    return "strangers" if are_known or do_repeat or heads_text else None


def _is_name_above(cell: str, texts: list[str]) -> bool:
    """One word, or a few that end in a usual name, above longer texts."""
    is_name = re.fullmatch(rf"[\w.#-]+|.{{0,20}}\b(?:{_USUAL_NAMES})", cell) and not _is_figure(
        cell
    )
    return bool(is_name) and _mostly([word_count(text) > word_count(cell) for text in texts])


def _column(rows: list[Row], position: int) -> list[str]:
    cells = (row.cells[position] for row in rows if position < len(row.cells))
    return [fold_case(cell) for cell in cells if not spelling.is_missing_number(cell)]


def _mostly(holds: list[bool]) -> bool:
    return 2 * sum(holds) > len(holds)


def _is_figure(cell: str) -> bool:
    return spelling.is_number(cell) or spelling.is_date(cell) or read_duration(cell) is not None


def _filled(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell]


def _known_names(row: Row, expected: Expected) -> int:
    """How many cells are the training file's names, or the usual ones of a file of messages."""
    usual = _USUAL_NAMES.split("|") if expected.lone_kind == "text" else []
    if (cells := _filled(row)) == list(expected.names):
        return len(cells)
    names = {*map(name_key, expected.names), *usual}
    return sum(name_key(cell) in names for cell in cells) if names else 0


def names_columns(row: Row, expected: Expected) -> bool:
    """Whether the row has a known name, and nothing that is unlike a name."""
    could_be_names = all(word_count(cell) <= 2 for cell in row.cells)
    return could_be_names and bool(_known_names(row, expected))


def title_rows(rows: list[Row], expected: Expected) -> int:
    """Of the first rows that are not data, the header is the one below an empty row, or else the
    fullest. Any above it are a title."""
    if (width := usual_width(rows)) == 1:  # only the training file's name shows where that starts
        names, cells = set(map(name_key, expected.names)), (row.cells[0] for row in rows[:-1][:5])
        return next((number for number, cell in enumerate(cells) if name_key(cell) in names), 0)

    def size(row: Row) -> int:  # an index has no name, and a sentence may have many commas
        filled = len(row.cells) - row.cells.count("")
        return 0 if filled > width + 1 else filled + (not row.cells[0])

    def is_no_data(judged: tuple[Row, _Votes]) -> bool:
        row, votes = judged
        needed = votes.misfits if size(row) >= usual else min(size(row), SAMPLE_COLUMNS) / 2
        return votes.fits <= needed

    usual = sorted(map(size, rows))[len(rows) // 2]
    first = enumerate(rows[: min(TITLE_ROWS, len(rows) - 1)])
    judged = ((row, _votes(row, rows[n + 1 :], expected)) for n, row in first)
    leading = list(takewhile(is_no_data, judged))
    for number, (row, votes) in enumerate(leading[1:], 1):
        is_set_off = row.line > rows[number - 1].last_line + 1
        if is_set_off and size(row) >= usual - 1 > 0 and votes.misfits > 1 and not votes.fits:
            return number
    sizes = [size(row) for row, _ in leading]
    if 2 * max(sizes, default=0) > usual:
        *above, header = (votes for _, votes in leading[: sizes.index(max(sizes)) + 1])
        if header.misfits > header.fits or not any(votes.fits for votes in [*above, header]):
            return len(above)
    # There is no header. A row that is mostly empty is data, if it could be.
    unlike_data = [
        number
        for number, (row, votes) in enumerate(leading, 1)
        if 2 * size(row) <= usual
        and (len(row.cells) != width or votes.words or (votes.strangers and not expected.names))
    ]
    return max(unlike_data, default=0)


def has_header(rows: list[Row], path: Path, expected: Expected) -> bool:
    """Where the file cannot show it, a note says what was assumed. A new file is refused instead,
    if a wrong guess would add or lose a row."""
    first, votes = _filled(rows[0]), _votes(rows[0], rows[1:], expected)
    known = _known_names(rows[0], expected)
    has_figures = any(map(_is_figure, first[:SAMPLE_COLUMNS] + first[-1:]))
    if 2 * known > len(first) or (known and not votes.fits and not has_figures):
        return True
    if votes.words and votes.misfits > votes.fits:
        return True
    if len(rows) == 1:
        return not expected.names and not has_figures
    line = f"line {rows[0].line} ({quoted(', '.join(first))})"
    if votes.figures:
        header = not votes.repeats and _numbers_are_names(rows, votes)
        if not header and (votes.repeats or not votes.strangers):
            return False
    elif expected.names:
        if votes.strangers == 1 and not votes.fits:
            remedy = worded("Give --header or --no-header", "Give header=")
            raise FileError(path, f"{line} may be data, or a header that training lacks. {remedy}")
        if not (header := votes.strangers > votes.repeats) and not votes.misfits:
            return False
    else:
        names_enough = len(set(first)) == len(first) >= len(_filled(rows[1])) - 1
        header = names_enough and votes.strangers >= 2 * votes.repeats
    reading, option = ("a header", "--no-header") if header else ("data", "--header")
    remedy = worded(
        f"{option} overrides this, where the command has it", f"header={not header} overrides this"
    )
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
    is_likely = len(numbers) > 3 or any(fractional) or not rows[0].cells[0]
    by_pandas = numbers[0] == 0 and len(numbers) > 2 and is_likely
    return bool(by_pandas or votes.misfits)
