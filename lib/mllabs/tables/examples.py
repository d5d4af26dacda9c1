"""Tables as examples: features and a label for each row."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mllabs.support.arrays import Ints, Matrix
from mllabs.support.errors import FileError, note, quoted
from mllabs.support.running import worded
from mllabs.tables.cells import Coded
from mllabs.tables.column import Column
from mllabs.tables.labels import held_out_labels, read_classes
from mllabs.tables.letters import word_count
from mllabs.tables.roles import note_doubtful_kinds
from mllabs.tables.table import Table

type Features = "Table | Matrix"


class Examples(NamedTuple):
    X: Features
    labels: Coded
    declared: bool = False  # the file lists its classes, even those that no row has
    label_rule: str | None = None  # by which its labels are spelled
    groups: Ints | None = None  # rows of one group are held out together
    table: Table | None = None  # the whole file, with the columns that are no features

    def take(self, rows: Ints) -> Examples:
        labels = self.labels._replace(codes=self.labels.codes.take(rows))
        groups = None if self.groups is None else self.groups.take(rows)
        return self._replace(X=self.X[rows], labels=labels, groups=groups)

    def labelled(self, path: object) -> Examples:
        """Without the rows that have no label."""
        rows = np.flatnonzero(self.labels.codes >= 0)
        if missing := len(self.labels.codes) - len(rows):
            note(f"{path}: left out {missing} row{'s' * (missing > 1)} without a label")
        return self.take(rows) if missing else self


class Source(NamedTuple):
    """A training file's columns, against which a test file is read."""

    names: list[str]
    named: bool
    features: list[str]
    label: str


def gaps_of(X: Features) -> list[int]:
    """For each empty row of X's file, how many other rows are above it."""
    return X.columns[0].origin.gaps() if isinstance(X, Table) else []


def without_index(table: Table) -> Table:
    if not table.columns[0].is_index or len(table.columns) == 1:
        return table
    note(f"{table.columns[0].origin.path}: the unnamed first column is an index, and is left out")
    return table.without(table.columns[:1])


def is_message_file(columns: list[Column]) -> bool:
    """A label and a text, in either order."""
    return len(columns) == 2 and [column.kind for column in columns].count("text") == 1


def default_label(columns: list[Column]) -> Column:
    """The last column, but in a file of labelled messages the one that is not the message."""
    return columns[0] if is_message_file(columns) and columns[1].kind == "text" else columns[-1]


def training_examples(
    table: Table,
    label: Column | None = None,
    left_out: Sequence[Column] = (),
    group: Column | None = None,
) -> tuple[Examples, Source]:
    path, whole, table = table.columns[0].origin.path, table, without_index(table)
    kept = table.without(list(left_out))
    label = label or default_label(kept.columns or table.columns)
    features = kept.without([label])
    if not features.columns:
        cause = "there is no feature column beside the label"
        raise FileError(
            path, cause + f" (name a separator with {worded('--separator', 'separator=')})"
        )
    note_doubtful_kinds(features.columns)
    groups = _groups(group) if group else None
    examples = Examples(
        features, read_classes(label), bool(label.declared), label.rule, groups, whole
    )
    return examples.labelled(path), Source(table.names, table.named, features.names, label.name)


def _groups(column: Column) -> Ints:
    """A row with no value in the column is a group of its own."""
    values, codes = column.categories
    return np.where(codes < 0, len(values) + np.arange(len(codes)), codes)


def match_columns(table: Table, source: Source, path: Path) -> tuple[Table, Column | None]:
    """A test file's features in the training order, and its label column if it has one."""
    table, wanted = without_index(table), [*source.features, source.label]
    if table.named and source.named:
        *features, label = table.find(wanted)
        if None in features:
            absent = quoted(wanted[features.index(None)])
            raise FileError(path, f"there is no column {absent}, which the training file has")
    else:
        *features, label = map(_by_position(table.columns, source, path).get, wanted)
    return Table([column for column in features if column], table.length, named=False), label


def messages_of(table: Table, source: Source, path: Path) -> Table:
    """For a model of text alone: the column of that name, or else the only one with sentences."""
    (name,), theirs = source.features, table.find(source.names) if table.named else []
    (found,) = table.find([name]) if table.named else [None]
    if found is None and set(table.columns) <= set(theirs):
        raise FileError(path, f"there is no column {quoted(name)}, which the training file has")
    if found is None:
        unknown = (column for column in table.columns if column not in theirs)
        found, *others = sorted(unknown, key=lambda column: -_mean_words(column))
        if others and _mean_words(others[0]) > 2:
            both = f"{quoted(found.name)} or {quoted(others[0].name)}"
            raise FileError(path, f"there is no column {quoted(name)}, and it could be {both}")
        if table.named and others:
            note(
                f"{path}: there is no column {quoted(name)}, so {quoted(found.name)} is read as it"
            )
    return Table([found], table.length, named=False)


def _mean_words(column: Column) -> float:
    """With a little for each letter, so that the longer of two single words counts more."""
    values = [] if column.kind in ("numeric", "date") else column.written.values[:1000]
    return sum(word_count(value) + len(value) / 1000 for value in values) / max(len(values), 1)


def _by_position(columns: list[Column], source: Source, path: Path) -> dict[str, Column]:
    """The training file's columns, with or without its label and those that were left out."""
    unlabelled = [name for name in source.names if name != source.label]
    used = [name for name in source.names if name in source.features or name == source.label]
    after_separator = columns[:-1] if columns[-1].is_blank else columns
    for kept in columns, after_separator, [column for column in columns if not column.is_blank]:
        for names in source.names, unlabelled, used, source.features:
            if len(names) == len(kept):
                for column, name in zip(kept, names, strict=True):
                    column.name = name
                return dict(zip(names, kept, strict=True))
    cause = f"there are {len(columns)} columns, but the training file has {len(source.names)}"
    raise FileError(path, f"{cause} with its label")


def unlabelled(X: Features, classes: list[str]) -> Examples:
    return Examples(X, Coded(classes, np.full(X.shape[0], -1)))


def held_out_examples(
    table: Table, source: Source, training: Examples, path: Path, needs_labels: bool = True
) -> Examples:
    """A test file's rows, all of them: one without a label has the code -1."""
    (features, label), classes = match_columns(table, source, path), training.labels.values
    if not needs_labels and table.length and (label is None or (label.written.codes < 0).all()):
        return unlabelled(features, classes)
    if label is None:
        raise FileError(path, f"there is no label column {quoted(source.label)}")
    return Examples(
        features, held_out_labels(label.like(training.label_rule), classes), table=table
    )
