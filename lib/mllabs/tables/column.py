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
from mllabs.tables.durations import CLOCKS, clock_of, durations_among
from mllabs.tables.kinds import FEW_VALUES, Kind, Verdict, judge
from mllabs.tables.quantities import read_durations, read_numbers

Stated = Kind | Literal["string"] | None
Values = list[str] | None
UNCLEAR = "h:mm or m:ss"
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
            return Verdict("numeric")
        return judge(self.written, may_be_numbers=self.stated_kind is None)

    def _is_plainly_numeric(self) -> bool:
        """A shortcut past `judge`: all cells are numbers, and none of them could be a code."""
        if self.plain_numbers is None:
            return False
        first = set(self.plain_numbers[:100].tolist())
        may_be_versions = len(first) <= FEW_VALUES and any(number % 1 > 0 for number in first)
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

    def like(self, rule: str | None) -> "Column":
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
        if (huge := np.abs(numbers) > limits.MAGNITUDE).any():
            cause = f"is beyond the limit of ±{limits.MAGNITUDE:g}"
            self.origin.report(self.error(int(huge.argmax()), cause))
            numbers = np.where(huge, np.nan, numbers)
        return numbers

    def error(self, row: int, cause: str) -> FileError:
        cell = quoted(self.written.values[self.written.codes[row]])
        return self.origin.error(row, f"{cell} in column {quoted(self.name)} {cause}")

    @cached_property
    def plain_numbers(self) -> Floats | None:
        return None if self.declared else self.cells.plain_numbers(self.origin.decimal_mark)

    @cached_property
    def clock(self) -> str | None:
        """For times and durations, one of CLOCKS, or UNCLEAR."""
        if self.origin.rule in CLOCKS:
            return self.origin.rule
        if self.plain_numbers is not None:
            return None
        durations = durations_among(values := self.written.values)
        if not durations or len(durations) < sum(map(spelling.is_number, values)):
            return None
        return clock_of(durations) or UNCLEAR

    def _distinct_numbers(self) -> Floats:
        values, faults = self.written.values, dict[int, str]()
        if self.clock:
            numbers = read_durations(values, self.clock)
            if self.clock == UNCLEAR:
                short = next(code for code, value in enumerate(values) if value.count(":") == 1)
                faults[short] = "may be hours or minutes. Write every time as h:mm:ss"
        else:
            numbers, doubtful = read_numbers(values, self.origin.decimal_mark)
            if doubtful is not None:
                cause = "may have a decimal mark or a thousands separator. Save it without grouping"
                faults[doubtful] = f"{cause}, with decimal points"
        strays = [code for code, number in enumerate(numbers) if number is None][:SHOWN_FAULTS]
        for code, cause in (faults | {c: self._no_number() for c in strays}).items():
            self.origin.report(self.error(self.written.first_row(code), cause))
        return np.array(numbers, float)

    def _no_number(self) -> str:
        cause = f"is not a {'time' if self.clock else 'number'}"
        cause += (
            f". Correct it, or give {worded('--missing', 'missing=')} if it means a missing value"
        )
        if self.stated_kind is None:
            cause += f" (in training, {type_option(self.name, 'categorical')} keeps it as written)"
        return cause
