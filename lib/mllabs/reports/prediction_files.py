"""Predictions as a table with a header, for a spreadsheet or a competition."""

from collections.abc import Sequence
from pathlib import Path

from mllabs.reports.files import csv_bytes, with_gaps
from mllabs.support.arrays import Floats, Ints
from mllabs.tables.spelling import guard_formula
from mllabs.tables.table import distinct_names

Columns = list[tuple[str, Sequence[object]]]  # each one's name, and its cells as they are written


def text_column(name: str, values: Sequence[str], codes: Ints) -> tuple[str, list[str]]:
    """The code -1 is an empty cell."""
    cells = [*map(guard_formula, values), ""]
    return name, [cells[code] for code in codes.tolist()]


def probability_columns(classes: Sequence[str], probabilities: Floats) -> Columns:
    columns = zip(classes, probabilities.T.tolist(), strict=True)
    return [(f"p_{name}", [f"{p:.6g}" for p in column]) for name, column in columns]


def predictions_file(path: Path, columns: Columns, gaps: Sequence[int] = ()) -> bytes:
    """`gaps` are the input's empty rows, which stay empty."""
    names = distinct_names([guard_formula(name) for name, _ in columns])
    rows = with_gaps(zip(*(cells for _, cells in columns), strict=True), gaps, [""] * len(names))
    return csv_bytes([names, *rows], "\t" if path.suffix.lower() == ".tsv" else ",")
