"""A file as a table, by its format."""

from pathlib import Path

from mllabs.parsers.decoding import format_of
from mllabs.parsers.reading import NOTHING, PLAIN, Expected, Reading
from mllabs.parsers.text import PathLike
from mllabs.tables.examples import training_examples
from mllabs.tables.labels import Labels, label_array
from mllabs.tables.table import Table


def read_table(path: Path, reading: Reading = PLAIN, expected: Expected = NOTHING) -> Table:
    """An ARFF file by its extension, and anything else as delimited text."""
    if format_of(path) == ".arff":
        from mllabs.parsers.arff.reader import read_arff

        return read_arff(path, reading)
    from mllabs.parsers.csv.reader import read_delimited

    return read_delimited(path, reading, expected)


def readCSV(
    path: PathLike, encoding: str = "utf-8", header: bool | None = None
) -> tuple[Table, Labels]:
    """The features and the labels of a CSV file, ready for `train`."""
    from mllabs.parsers.csv.reader import read_delimited

    return _features_and_labels(read_delimited(Path(path), Reading(encoding, header), NOTHING))


def readARFF(path: PathLike, encoding: str = "utf-8") -> tuple[Table, Labels]:
    """The features and the labels of an ARFF file, ready for `train`."""
    from mllabs.parsers.arff.reader import read_arff

    return _features_and_labels(read_arff(Path(path), Reading(encoding)))


def _features_and_labels(table: Table) -> tuple[Table, Labels]:
    examples, _ = training_examples(table)
    return examples.X, label_array(examples.labels)
