"""Predictions as a table with a header, for a spreadsheet or a competition."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from mllabs.kernels.parallel import row_blocks
from mllabs.reports.files import csv_cell, csv_line, with_gaps
from mllabs.support.arrays import Floats, Ints
from mllabs.tables.spelling import guard_formula
from mllabs.tables.table import distinct_names

Columns = list[tuple[str, Sequence[object]]]  # each one's name, and its cells as they are written


def text_column(name: str, values: Sequence[str], codes: Ints) -> tuple[str, list[str]]:
    """The code -1 is an empty cell."""
    cells = [*map(guard_formula, values), ""]
    return name, [cells[code] for code in codes.tolist()]


class Batch(NamedTuple):
    """Some rows of the table: the columns before their probabilities, and any after."""

    before: Columns
    probabilities: Floats
    after: Sequence[tuple[str, Sequence[object]]] = ()


def formatted_rows(numbers: Floats, form: str) -> Iterator[str]:
    for rows in row_blocks(*numbers.shape):
        yield from (form % tuple(row) for row in numbers[rows].tolist())


def predictions_file(
    path: Path, classes: Sequence[str], batches: Iterable[Batch], gaps: Sequence[int] = ()
) -> Iterator[str]:
    """`gaps` are the input's empty rows, which stay empty. There is at least one batch."""
    separator, first = (
        "\t" if path.suffix.lower() == ".tsv" else ",",
        next(batches := iter(batches)),
    )
    before, after = ([name for name, _ in part] for part in (first.before, first.after))
    names = [*before, *(f"p_{name}" for name in classes), *after]
    yield csv_line(distinct_names(list(map(guard_formula, names))), separator)

    def spelled(cells: Sequence[object]) -> Iterator[str]:
        quoted = {cell: csv_cell(str(cell), separator) for cell in set(cells)}
        return map(quoted.__getitem__, cells)

    def lines(batch: Batch) -> Iterator[str]:
        before, after = ([spelled(cells) for _, cells in c] for c in (batch.before, batch.after))
        numbers = formatted_rows(batch.probabilities, separator.join(["%.6g"] * len(classes)))
        return map(separator.join, zip(*before, numbers, *after, strict=True))

    rows = chain.from_iterable(map(lines, chain([first], batches)))
    yield from with_gaps(rows, gaps, separator * (len(names) - 1))
