"""Which separator and quotes a delimited file has, judged from its first lines."""

import csv
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from mllabs.parsers.csv.heading import SAMPLE_COLUMNS, TITLE_ROWS, names_columns
from mllabs.parsers.csv.rows import Dialect, Row, split_rows, usual_width
from mllabs.parsers.decoding import format_of
from mllabs.parsers.reading import ONE_COLUMN, Expected
from mllabs.support.errors import note
from mllabs.support.running import worded
from mllabs.tables import spelling
from mllabs.tables.letters import fold_case

SAMPLE_LINES = 200
SAMPLE_CHARACTERS, LONG_LINES = 200_000, 10  # beyond so many characters, only so many more lines
SEPARATORS = "\t;|,"  # in a tie the first wins, since it is the rarer in a cell


class Cut(NamedTuple):
    """The first lines, as one dialect reads them."""

    dialect: Dialect
    lines: list[str]
    rows: list[Row]

    def evenness(self) -> float:
        """The share of the rows that have the usual number of cells, if that is more than one."""
        if not self.rows or (width := usual_width(self.rows)) == 1:
            return 0
        share = sum(len(row.cells) == width for row in self.rows) / len(self.rows)
        return 0.9 * share if self.dialect.separator != "\t" and self._cuts_a_quote() else share

    def _cuts_a_quote(self) -> bool:
        if not any(',"' in line for line in self.lines):
            return False
        return any(',"' in cell and cell.count('"') % 2 for row in self.rows for cell in row.cells)

    def numbers_and_words(self) -> tuple[int, int]:
        cells = [cell for row in self.rows[-10:] for cell in row.cells[:SAMPLE_COLUMNS] if cell]
        numbers = sum(spelling.is_number(c) or spelling.is_missing_number(c) for c in cells)
        return numbers, len(cells) - numbers


def find_cut(text: str, path: Path, separator: str | None, expected: Expected) -> Cut:
    """By the separator that cuts the rows most evenly. A model of one column also takes a file
    with none, so its file has to show that it is a table."""
    head = _head(text)

    def cut(separator: str) -> Cut:
        dialect, rows = _dialect(text, separator, path), list[Row]()
        lines = dialect.regular(head).split("\n")[:-1]
        with suppress(csv.Error):  # reading the whole file will name the line
            for row in split_rows(lines, dialect):
                rows.append(row._replace(cells=[cell.strip() for cell in row.cells]))
        return Cut(dialect, lines, rows)

    if separator:
        return cut(separator)
    cuts = sorted((cut(s) for s in SEPARATORS if s in head), key=Cut.evenness, reverse=True)
    if expected.lone_kind == "text":
        return next((each for each in cuts if _is_table(each, expected)), None) or cut(ONE_COLUMN)
    best = cuts[0] if cuts and cuts[0].evenness() else None
    if " " in head or "\t\t" in head:
        spaced = cut(" ")
        may_be_table = expected.lone_kind != "categorical" or _is_table(spaced, expected)
        if may_be_table and _spaces_do_better(spaced, best, path):
            return spaced
    if best and any(_may_do_better(other, best) for other in cuts[1:]):
        remedy = worded("--separator", "separator=")
        assumed = f"assumed that {best.dialect.separator!r} separates the cells"
        note(f"{path}: {assumed}. {remedy} overrides this")
    return best or cut(",")


def _head(text: str) -> str:
    """The first lines, and fewer of them where they are long."""
    end, left = 0, LONG_LINES
    for _ in range(SAMPLE_LINES):
        if not left or not (following := text.find("\n", end) + 1):
            break
        end, left = following, left - (following > SAMPLE_CHARACTERS)
    return text[:end]


def _may_do_better(other: Cut, best: Cut) -> bool:
    """It cuts as evenly, and only it finds numbers."""
    as_even = other.evenness() == best.evenness()
    return as_even and other.numbers_and_words()[0] > 0 == best.numbers_and_words()[0]


def _spaces_do_better(spaced: Cut, best: Cut | None, path: Path) -> bool:
    (numbers, words), evenness = spaced.numbers_and_words(), spaced.evenness()
    if best:
        width = usual_width(best.rows)
        is_ragged = any(len(row.cells) != width for row in best.rows[1:])  # below any title
        has_fewer_words = evenness >= best.evenness() and words < best.numbers_and_words()[1]
        return numbers > words and (has_fewer_words or (is_ragged and evenness > best.evenness()))
    if not (evenness > 0.7 or (evenness and numbers >= words)):
        return False
    if not numbers:
        remedy = worded("--separator none", "separator='none'")
        note(f"{path}: assumed that spaces separate the columns. {remedy} overrides this")
    return True


def _is_table(cut: Cut, expected: Expected) -> bool:
    """Whether the lines have a header, a label or an id beside the model's one column."""
    rows = [row.cells for row in cut.rows if len(row.cells) > 1]
    if any(len(row.cells) > 1 and names_columns(row, expected) for row in cut.rows[:TITLE_ROWS]):
        return True
    if 2 * len(rows) <= len(cut.rows):
        return False
    if cut.dialect.separator == "\t":
        return True
    # In prose a comma has a space after it. So "no, thanks" alone is a message, and has no label.
    is_tight = len(rows) > 2 or f"{cut.dialect.separator} " not in "".join(cut.lines)
    marks = {*expected.classes, "?"}
    labelled = sum(
        not {fold_case(cells[0]), fold_case(cells[-1])}.isdisjoint(marks) for cells in rows
    )
    ids = sum(bool(re.fullmatch(r"\S*\d\S*|", cells[0])) for cells in rows)
    names = (
        re.fullmatch(r"[\w.,;|\"-]+", cut.lines[cut.rows[0].line - 1])
        and len(cut.rows[0].cells) > 1
    )
    return (is_tight and 2 * max(labelled, ids) > len(cut.rows)) or bool(names and len(rows) > 1)


def _dialect(text: str, separator: str, path: Path) -> Dialect:
    """Quotes are as in RFC 4180, or else as in R. Where the lines are messages, or tabs part them,
    a quote that does not pair up is text."""
    dialect = Dialect(separator)
    if separator == ONE_COLUMN and format_of(path) not in (".csv", ".tsv"):
        return dialect._replace(quote=None)
    may_be_text = separator in ("\t", ONE_COLUMN)
    if ('"' if may_be_text else '\\"') not in text or _quotes_pair_up(text, dialect):
        return dialect
    if '\\"' in text and _quotes_pair_up(text, escaped := dialect._replace(escapes=True)):
        return escaped
    return dialect._replace(quote=None) if may_be_text else dialect


def _quotes_pair_up(text: str, dialect: Dialect) -> bool:
    """Without swallowing the tabs of later lines."""
    try:
        rows = split_rows(dialect.regular(text).split("\n"), dialect, strict=True)
        spanning = (cell for row in rows if row.last_line > row.line for cell in row.cells)
        swallows = any("\t" in cell.partition("\n")[2] for cell in list(spanning))
        return not (swallows and dialect.separator == "\t")
    except csv.Error:
        return False
