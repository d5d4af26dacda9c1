"""Columns that a practitioner would leave out: row identifiers and dates."""

import re

import numpy as np

from mllabs.tables.column import Column

_ID_NAME = re.compile(
    r"(?i:(?:.*[ _.-])?(?:id|uuid|guid|idx)|id[ _.-].*|.+[ _.-](?:no|nr|number)"
    r"|index|key|no\.?|nr\.?|#|row[ _.]?(?:no|num(?:ber)?|id)?)"
    r"|.*[a-z](?:Id|ID)"
)
FEWEST_ROWS = 20  # below this, distinct values are no sign of an identifier


def reason_to_leave_out(column: Column, rows: int, alone: bool) -> str | None:
    """`alone` says that the file has no other feature."""
    if column.kind == "date":
        return "it holds dates"
    if alone or column.kind == "text":
        return None
    named_as_id = is_named_as_id(column)
    if column.kind == "categorical":
        counts = column.written.counts()
        distinct = np.count_nonzero(counts) >= 0.9 * max(int(counts.sum()), FEWEST_ROWS)
        identifies = distinct or (named_as_id and np.count_nonzero(counts) == rows)
    elif named_as_id:
        whole = not any("." in value.removesuffix(".0") for value in column.written.values[:1000])
        identifies = whole and len(column.written.values) >= 0.9 * rows
    else:
        is_full = column.most_nonzero(rows) >= rows - 1
        identifies = rows >= FEWEST_ROWS and is_full and _numbers_the_rows(column)
    return "it identifies rows" if identifies else None


def is_named_as_id(column: Column) -> bool:
    return _ID_NAME.fullmatch(column.name) is not None


def _numbers_the_rows(column: Column) -> bool:
    """Whether, once sorted, it counts up by one from a small start."""
    if (numbers := column.numbers)[0] % 1 or numbers[0] == numbers[1]:
        return False
    first = numbers.min()
    if numbers.max() - first != len(numbers) - 1 or first % 1 or not 0 <= first < 1e6:
        return False
    return bool((np.diff(np.sort(numbers)) == 1).all())
