"""A file as a table, by its format."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from mllabs.parsers.decoding import format_of
from mllabs.parsers.reading import NOTHING, PLAIN, Expected, Reading, separator_named
from mllabs.parsers.text import PathLike
from mllabs.support.errors import UsageError, check_whole_number
from mllabs.tables.examples import default_label, training_examples
from mllabs.tables.labels import Labels, label_array
from mllabs.tables.roles import Choice, chosen_columns, question_label
from mllabs.tables.table import Table


def read_table(path: Path, reading: Reading = PLAIN, expected: Expected = NOTHING) -> Table:
    """An ARFF file by its extension, and anything else as delimited text."""
    if format_of(path) == ".arff":
        from mllabs.parsers.arff.reader import read_arff

        return read_arff(path, reading)
    from mllabs.parsers.csv.reader import read_delimited

    return read_delimited(path, reading, expected)


def readCSV(
    path: PathLike,
    encoding: str = "utf-8",
    header: bool | None = None,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    skip: int | None = None,
    missing: Sequence[str] = (),
    label: Choice | None = None,
    ignore: Sequence[Choice] = (),
    types: Mapping[Choice, str] | None = None,
) -> tuple[Table, Labels]:
    """The features and the labels of a CSV file, ready for `train`."""
    from mllabs.parsers.csv.reader import read_delimited

    if skip != 0 and skip is not None:
        check_whole_number("skip", skip)
    if decimal not in (None, ".", ","):
        raise UsageError(f"the decimal mark is '.' or ',', not {decimal!r}")
    separator = None if separator is None else separator_named(separator)
    reading = Reading(encoding, header, separator, skip, list(map(str, _listed(missing))), decimal)
    return _features_and_labels(read_delimited(Path(path), reading, NOTHING), label, ignore, types)


def readARFF(
    path: PathLike,
    encoding: str = "utf-8",
    *,
    missing: Sequence[str] = (),
    label: Choice | None = None,
    ignore: Sequence[Choice] = (),
    types: Mapping[Choice, str] | None = None,
) -> tuple[Table, Labels]:
    """The features and the labels of an ARFF file, ready for `train`."""
    from mllabs.parsers.arff.reader import read_arff

    table = read_arff(Path(path), Reading(encoding, missing=list(map(str, _listed(missing)))))
    return _features_and_labels(table, label, ignore, types)


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | int | float) else list(given)


def _features_and_labels(
    table: Table, label: Choice | None, ignore: Sequence[Choice], types: Mapping[Choice, str] | None
) -> tuple[Table, Labels]:
    found, ignored = chosen_columns(table, label, _listed(ignore), (types or {}).items())
    kept = [column for column in table.without(ignored).columns if not column.is_index]
    if found is None and kept:
        found = default_label(kept)
        question_label(found, [column for column in kept if column is not found], table)
    examples, _ = training_examples(table, found, ignored)
    return examples.X, label_array(examples.labels)
