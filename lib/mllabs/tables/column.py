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
from mllabs.support.errors import FileError, Report, quoted, refuse
from mllabs.support.running import worded
from mllabs.tables import spelling
from mllabs.tables.categories import merged, type_option
from mllabs.tables.cells import Cells, Coded
from mllabs.tables.durations import CLOCKS, clock_of, durations_among, is_lap_time
from mllabs.tables.kinds import SAMPLE_VALUES, Kind, Verdict, judge
from mllabs.tables.quantities import read_durations, read_numbers

Stated = Kind | Literal["string"] | None
Values = list[str] | None
PLAINLY_NUMERIC = Verdict("numeric")
SHOWN_FAULTS = 5  # of one column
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
    report: Report = refuse
    gaps: Callable[[], list[int]] = list  # for each empty row, how many others are above it
    is_mark_given: bool = False  # by the user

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
        return self.verdict.kind

    @cached_property
    def verdict(self) -> Verdict:
        if self.stated_kind is not None and self.stated_kind != "string":
            return Verdict(self.stated_kind)
        if self.stated_kind is None and self._is_plainly_numeric():
            return PLAINLY_NUMERIC
        return judge(self.written, may_be_numbers=self.stated_kind is None)

    def _is_plainly_numeric(self) -> bool:
        """A shortcut past `judge`: all cells are numbers, and none of them could be a code."""
        if self.plain_numbers is None:
            return False
        first = self.plain_numbers[:50].tolist()
        has_fractions = any(number % 1 > 0 for number in first)
        may_be_versions = (
            has_fractions and all(map(_may_be_version, first)) and self.cells.may_hold_versions()
        )
        return not (may_be_versions or self.cells.has_leading_zero())

    @cached_property
    def categories(self) -> Coded:
        """The declared values in their order, or else those present, with spellings merged."""
        if self.declared is not None:
            return self.written
        return merged(self.written, self.rule, self.origin.path, self.name)

    @property
    def rule(self) -> str | None:
        """How its cells are read, where they do not show that: one of TYPES or of CLOCKS."""
        return self.typed or self.origin.rule or ("categorical" if self.declared else None)

    def like(self, rule: str | None) -> Column:
        """This column of a new file, spelled by the rule of its training column."""
        if rule in (None, self.clock if rule in CLOCKS else self.rule) or self.declared:
            return self
        return Column(self.name, self.cells, self.origin._replace(rule=rule), self.stated_kind)

    @cached_property
    def numbers(self) -> Floats:
        """The cells as numbers, with NaN for a missing one. A stray word is an error."""
        numbers = None if self.clock and self.stated_kind != "numeric" else self.plain_numbers
        if numbers is None:
            numbers = np.append(self._distinct_numbers(), np.nan).take(self.written.codes)
        if np.count_nonzero(huge := np.abs(numbers) > limits.MAGNITUDE):
            cause = f"is beyond the limit of ±{limits.MAGNITUDE:g}"
            self.origin.report(self.error(int(huge.argmax()), cause))
            numbers = np.where(huge, np.nan, numbers)
        return numbers

    def most_nonzero(self, rows: int) -> int:
        """How many of its rows may hold anything but 0, where that is known without looking."""
        return rows

    def error(self, row: int, cause: str) -> FileError:
        cell = quoted(self.written.values[self.written.codes[row]])
        return self.origin.error(row, f"{cell} in column {quoted(self.name)} {cause}")

    @cached_property
    def plain_numbers(self) -> Floats | None:
        return None if self.declared else self.cells.plain_numbers(self.origin.decimal_mark)

    @cached_property
    def clock(self) -> str | None:
        """For times and durations, their form, as `clock_of` gives it."""
        if self.origin.rule in CLOCKS:
            return self.origin.rule
        if self.plain_numbers is not None:
            return None
        sample = self.written.values[:SAMPLE_VALUES]
        durations = durations_among(sample)
        are_most = len(durations) >= max(sum(map(spelling.is_number, sample)), 1)
        if not (are_most or any(map(is_lap_time, durations))):
            return None
        return clock_of(durations_among(self.written.values))

    def _distinct_numbers(self) -> Floats:
        values, origin = self.written.values, self.origin
        if self.clock:
            numbers, faults = read_durations(values, self.clock)
        else:
            numbers, faults = read_numbers(values, origin.decimal_mark, origin.is_mark_given)
        strays = [code for code, number in enumerate(numbers) if number is None][:SHOWN_FAULTS]
        for code, cause in (faults | dict.fromkeys(strays, self._no_number())).items():
            origin.report(self.error(self.written.first_row(code), cause))
        return np.array(numbers, float)

    def _no_number(self) -> str:
        what, option = "time" if self.clock else "number", worded("--missing", "missing=")
        cause = f"is not a {what}. Correct it, or give {option} if it means a missing value"
        keeping = f" (in training, {type_option(self.name, 'categorical')} keeps it as written)"
        return cause + keeping * (self.stated_kind is None)


def _may_be_version(number: float) -> bool:
    """As 3.9 and 3.10 may, but not 3.05 or 3.125. A missing one says nothing."""
    hundredths = round(number % 1 * 100, 6)
    return not (hundredths % 1 > 0 or 0 < hundredths < 10)
