"""A column, which is read as numbers or as categories when it is asked for them.

Reading late lets a test file follow the types of its training file, and keeps a fault in an
ignored column from stopping the run.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from mllabs.support import limits
from mllabs.support.arrays import Floats
from mllabs.support.errors import FileError, quoted
from mllabs.support.running import worded
from mllabs.tables import spelling
from mllabs.tables.categories import merged
from mllabs.tables.cells import Cells, Coded
from mllabs.tables.letters import word_count

Kind = Literal["numeric", "categorical", "text", "date"]
Stated = Kind | Literal["string"] | None
Values = list[str] | None
TYPES: dict[str, Kind] = {
    "numeric": "numeric",
    "categorical": "categorical",
    "caseless": "categorical",
    "text": "text",
}


class Origin(NamedTuple):
    """Where columns come from, and how that source spells its cells."""

    path: object
    line_of: Callable[[int], int] | None = None
    tidy: Callable[[str], str | None] | None = None  # a cell's value, or None if it is missing
    decimal_mark: str | None = None  # as far as the file shows it
    rule: str | None = None  # see Column.rule

    def error(self, row: int, cause: str) -> FileError:
        if self.line_of is None:
            return FileError(self.path, f"row {row + 1}: {cause}")
        return FileError(self.path, cause, self.line_of(row))


class Column:
    def __init__(
        self, name: str, cells: Cells, origin: Origin, kind: Stated = None, declared: Values = None
    ) -> None:
        """`kind` is given where the source states it; "string" rules out only numbers."""
        self.name, self.cells, self.origin = name, cells, origin
        self.stated_kind, self.declared = kind, declared
        self.date_format: str | None = None  # as an ARFF header declares it
        self.typed: str | None = None  # the one of TYPES that the user gave it
        self.is_index = False  # the unnamed first column that pandas and R write
        self.is_blank = False  # it has neither a name nor a value

    @cached_property
    def written(self) -> Coded:
        """Every cell in its own spelling."""
        coded = self.cells.coded()
        return coded.renamed(self.origin.tidy) if self.origin.tidy else coded

    @cached_property
    def kind(self) -> Kind:
        if self.stated_kind is not None and self.stated_kind != "string":
            return self.stated_kind
        if self.stated_kind is None and self.plain_numbers is not None:
            return "numeric"
        # The first few thousand distinct values tell the kind as well as all of them.
        values, counts = self.written.values[:5000], self.written.counts()[:5000]

        def rows_where(test: Callable[[str], bool]) -> int:
            return int(counts[np.array([test(value) for value in values], bool)].sum())

        rows = int(counts.sum()) - rows_where(spelling.is_missing_number)
        mostly_numbers = 2 * rows_where(spelling.is_number) >= rows
        if self.stated_kind is None and (mostly_numbers or _meant_as_numbers(values)):
            return "numeric"
        if 2 * rows_where(spelling.is_date) > rows:
            return "date"
        return "text" if is_prose(values, int(counts.sum())) else "categorical"

    @cached_property
    def categories(self) -> Coded:
        """The declared values in their order, or else those present, with spellings merged."""
        if self.declared is not None:
            return self.written
        return merged(self.written, self.rule, self.origin.path, self.name)

    @property
    def rule(self) -> str | None:
        """What decides how its cells are spelled, where that is not left to the cells."""
        return self.typed or self.origin.rule or ("categorical" if self.declared else None)

    def like(self, rule: str | None) -> "Column":
        """This column of a new file, spelled by the rule of its training column."""
        if rule is None or rule == self.rule or self.declared:
            return self
        return Column(self.name, self.cells, self.origin._replace(rule=rule), self.stated_kind)

    @cached_property
    def numbers(self) -> Floats:
        """The cells as numbers, with NaN for a missing one. A stray word is an error."""
        numbers = self.plain_numbers
        if numbers is None:
            numbers = np.append(self._distinct_numbers(), np.nan).take(self.written.codes)
        if (huge := np.abs(numbers) > limits.MAGNITUDE).any():
            raise self.error(int(huge.argmax()), f"is beyond the limit of ±{limits.MAGNITUDE:g}")
        return numbers

    def error(self, row: int, cause: str) -> FileError:
        cell = quoted(self.written.values[self.written.codes[row]])
        return self.origin.error(row, f"{cell} in column {quoted(self.name)} {cause}")

    @cached_property
    def plain_numbers(self) -> Floats | None:
        return None if self.declared else self.cells.plain_numbers(self.origin.decimal_mark)

    def _distinct_numbers(self) -> Floats:
        values, mark = self.written.values, self.origin.decimal_mark
        if {value.lower() for value in values} <= {"true", "false"}:  # where training had 0 and 1
            return np.array([value.lower() == "true" for value in values], float)

        def read_with(mark: str) -> list[float | None]:
            missing = spelling.is_missing_number
            return [np.nan if missing(v) else spelling.read_number(v, mark) for v in values]

        by_point = read_with(".")
        by_comma = read_with(",") if mark == "," or any("," in v for v in values) else by_point
        numbers = min(by_point, by_comma, key=lambda reading: reading.count(None))
        if None in numbers:
            cause = "is not a number. Correct it, or leave the cell empty if the value is missing"
            if self.stated_kind is None:
                cause += worded(" (in training, --type can make the column categorical)", "")
            raise self.error(self.written.first_row(numbers.index(None)), cause)
        if None not in by_point and None not in by_comma and by_point != by_comma:
            # 1,234 follows the rest of the file. 1.234 among decimal commas could be either.
            differ = (c for c in range(len(values)) if by_point[c] != by_comma[c])
            code = next(c for c in differ if not spelling.is_missing_number(values[c]))
            if mark is None or any("." in value for value in values):
                cause = "may have a decimal mark or a thousands separator. Save it without grouping"
                raise self.error(self.written.first_row(code), cause + ", with decimal points")
            numbers = by_comma if mark == "," else by_point
        return np.array(numbers, float)


def _meant_as_numbers(values: list[str]) -> bool:
    """Numbers among many of one placeholder, such as "-", or measurements with one unit."""
    words = [v for v in values if not spelling.is_number(v) and not spelling.is_missing_number(v)]
    numbers = len(values) - len(words)
    if len(words) <= 2 and numbers >= (5 if any(map(str.isalpha, "".join(words))) else 2):
        return True
    units = {word.lstrip("-0123456789.,") for word in words}
    return len(words) > 20 and len(units) == 1 and any("." in word for word in words)


def is_prose(values: list[str], rows: int) -> bool:
    """Whether a column with these distinct values holds running text and not categories."""
    words = sum(map(word_count, values)) / max(len(values), 1)
    varied = len(values) > max(rows / 2, 3) or len(values) > 100
    return (words >= 2.5 and varied) or (words >= 4 and len(values) > 5) or words >= 6
