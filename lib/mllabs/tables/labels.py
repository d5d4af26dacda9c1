"""A column as class labels."""

import re
from typing import Any

import numpy as np

from mllabs.support import limits
from mllabs.support.arrays import Array
from mllabs.support.errors import FileError, note, quoted
from mllabs.support.running import worded
from mllabs.tables import spelling
from mllabs.tables.categories import note_matches
from mllabs.tables.cells import Coded
from mllabs.tables.column import Column
from mllabs.tables.matching import match_key, positions_among


def read_classes(column: Column, for_training: bool = True) -> Coded:
    """The classes in order, and each row's. A column that holds measurements is an error."""
    if for_training and column.declared is None:
        _refuse_continuous(column)
    labels = column.categories
    marks = [value for value in labels.values if spelling.is_missing_number(value)]
    others = [value for value in labels.values if value not in marks]
    is_exact = column.declared or column.typed == "categorical"
    if marks and others and not is_exact and all(map(spelling.is_number, others)):
        note(f"{column.origin.path}: among numbers, the label {quoted(marks[0])} is a missing one")
        labels = labels.renamed(lambda text: None if text in marks else text)
    elif marks and not column.typed:
        remedy = worded(f"--missing {quoted(marks[0])}", f"missing=[{quoted(marks[0])}]")
        cause = f"the label {quoted(marks[0])} is read as a class"
        note(f"{column.origin.path}: {cause}. If it is none, give {remedy}")
    if not (labels.codes >= 0).any():
        cause = f"the label {quoted(column.name)} is missing in every row"
        cause = cause if len(labels.codes) else "there is no row of data"
        raise FileError(column.origin.path, cause)
    if column.declared is None:
        _question_rare_labels(column, labels, for_training)
    if len(labels.values) > limits.CLASSES:
        cause = f"has {len(labels.values):,} classes, above the limit of {limits.CLASSES:,}"
        raise _not_a_label(column, cause)
    if column.declared and len(set(map(match_key, labels.values))) < len(labels.values):
        note(f"{column.origin.path}: the header declares classes that differ only in spelling")
    return labels


def _question_rare_labels(column: Column, labels: Coded, for_training: bool) -> None:
    """A label that hardly any row has may be a slip, or a row of totals."""
    counts = labels.counts()
    rare = np.flatnonzero(counts <= max(counts.sum() / 100, 1)).tolist()
    words = [code for code in rare if not spelling.is_number(labels.values[code])]
    if words and column.kind == "numeric" and not column.clock:
        raise column.error(labels.first_row(words[0]), "is not a number, as the other labels are")
    single = [labels.values[code] for code in rare if counts[code] == 1]
    if single and for_training and counts.sum() >= 10:
        listed, more = ", ".join(map(quoted, single[:3])), f" and {len(single) - 3} more"
        note(f"{column.origin.path}: only one row has the label {listed}{more * (len(single) > 3)}")


def is_continuous(numbers: int, rows: int, fractional: bool) -> bool:
    """Whether so many different numbers in so many rows are measurements, and not classes."""
    return numbers > max(20, rows / 3) or (fractional and numbers > min(10, max(rows / 2, 3)))


def _refuse_continuous(column: Column) -> None:
    if column.stated_kind == "categorical":
        return
    values, rows = column.written.values, int((column.written.codes >= 0).sum())
    numbers = [spelling.read_number(v) or spelling.read_number(v, ",") for v in values[:1000]]
    fractions = sum(number is not None and number % 1 != 0 for number in numbers)
    if column.kind == "numeric" and is_continuous(len(values), rows, fractions > 0):
        raise _not_a_label(column, f"is continuous, with {len(values):,} different numbers")
    if len(values) > 20 and len(values) > 0.8 * rows:
        raise _not_a_label(column, f"has {len(values):,} different values in {rows:,} rows")


def _not_a_label(column: Column, cause: str) -> FileError:
    option = worded(", or name it with --label", "")
    remedy = f"These models predict classes: put the class last{option}"
    return FileError(column.origin.path, f"the label {quoted(column.name)} {cause}. {remedy}")


def held_out_labels(column: Column, classes: list[str]) -> Coded:
    """Test labels over the training classes, followed by any that only the test rows have."""
    labels = read_classes(column, for_training=False)
    classes = list(classes)
    new_codes, counts = positions_among(labels.values, classes), labels.counts().tolist()
    note_matches(labels.values, classes, column.origin.path, column.name)
    for place, value in enumerate(labels.values):
        if new_codes[place] < 0 and counts[place]:
            note(f"the class {quoted(value)} is not in the training rows, so it is never predicted")
            new_codes[place] = len(classes)
            classes.append(value)
    return labels.recoded(classes, new_codes)


class Labels(np.ndarray[Any, Any]):
    """An array of labels that remembers the order of its file's classes."""

    order: list[Any]
    unused: list[Any]  # classes that the header declares and no row has. A slice forgets them

    def classes_among(self, present: list[Any]) -> list[Any]:
        wanted = {*present, *self.unused}
        return list(dict.fromkeys([*(c for c in self.order if c in wanted), *present]))

    def __array_finalize__(self, source: Any) -> None:
        self.order, self.unused = getattr(source, "order", []), []

    def __reduce__(self) -> Any:
        return _remembering, (np.asarray(self), self.order, self.unused)

    def __array_wrap__(self, array: Any, *_: Any, **__: Any) -> Any:
        return np.asarray(array)[()]  # whatever is computed from labels is a plain array


def label_array(labels: Coded) -> Labels:
    """Whole numbers as integers, and anything else as text."""
    whole = all(re.fullmatch("0|-?[1-9][0-9]{0,17}", value) for value in labels.values)
    classes = np.array(labels.values).astype(int if whole else str)
    unused = classes[labels.counts() == 0]
    return _remembering(classes[labels.codes], classes.tolist(), unused.tolist())


def _remembering(labels: Array, order: list[Any], unused: list[Any]) -> Labels:
    array = labels.view(Labels)
    array.order, array.unused = order, unused
    return array
