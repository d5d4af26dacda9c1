"""mllabs convert"""

from argparse import Namespace
from pathlib import Path

import numpy as np

from mllabs.cli import loading
from mllabs.cli.parser import Parser, existing_file, whole_number
from mllabs.features import transforms
from mllabs.features.schema import TableSchema
from mllabs.parsers.formats import read_table
from mllabs.parsers.reading import expecting
from mllabs.reports.table_files import arff_file, csv_file
from mllabs.support.errors import FileError, UsageError, printable
from mllabs.support.writing import write_files
from mllabs.tables.cells import Coded
from mllabs.tables.column import Column
from mllabs.tables.examples import Source, default_label, match_columns
from mllabs.tables.identifiers import reason_to_leave_out
from mllabs.tables.labels import held_out_labels, read_classes
from mllabs.tables.roles import note_doubtful_kinds
from mllabs.tables.table import Table, distinct_names

SEPARATORS = {".csv": ",", ".tsv": "\t"}


def add_arguments(parser: Parser) -> None:
    loading.add_file_and_columns(parser, "IN")
    parser.add_argument("output", type=Path, metavar="OUT", help="ends in .arff, .csv or .tsv")
    parser.add_switch("--one-hot", "turn each categorical feature into columns of 0 and 1")
    binning = "cut each numeric feature into N bins of equal count"
    parser.add_option("--bins", "N", binning, whole_number(2))
    fitting = "take the columns, categories and bins from this file"
    parser.add_option("--like", "TRAINING_FILE", fitting, existing_file)


def run(options: Namespace) -> None:
    suffix, fitted_on = options.output.suffix.lower(), options.like or options.file
    reads_matlab = loading.is_matlab(options.file) or loading.is_matlab(fitted_on)
    if reads_matlab or suffix not in (".arff", *SEPARATORS):
        raise UsageError("convert reads and writes .arff, .csv and .tsv files")
    training, label, ignored, _ = loading.chosen_table(fitted_on, options)
    kept = training.without(ignored).columns
    label = label or default_label(kept)
    others, alone = [c for c in kept if not (c is label or c.is_index)], len(kept) <= 2
    features = [c for c in others if c.typed or not reason_to_leave_out(c, len(training), alone)]
    note_doubtful_kinds(features)
    table = _matched(training, features, label, options) if options.like else training
    if suffix == ".arff":  # Weka and the labs take the last attribute as the class
        kept.sort(key=lambda column: column is label)
    own, used = dict(zip(training.columns, table.columns, strict=True)), set(features)
    groups = [
        (like is label and _classes(own[like], like))
        or _converted(own[like], like, like in used, options)
        for like in kept
    ]
    columns = [column for group in groups for column in group]
    # Where two names are the same, the one-hot column's gives way.
    by_rank = [column for group in sorted(groups, key=len) for column in group]
    for column, name in zip(by_rank, distinct_names([c.name for c in by_rank]), strict=True):
        column.name = name
    separator = SEPARATORS.get(suffix)
    result = Table(columns, table.length)
    content = csv_file(result, separator) if separator else arff_file(result, fitted_on.stem)
    write_files([(options.output, content)])
    print(printable(f"Wrote {table.length} rows of {len(columns)} columns to {options.output}"))


def _matched(training: Table, features: list[Column], label: Column, options: Namespace) -> Table:
    """The file with the training file's columns and types. It may lack all but the features."""
    names = [column.name for column in training.columns if not column.is_index]
    source = Source(names, training.named, [column.name for column in features], label.name)
    coded = [column for column in features if column.kind == "categorical"]
    if options.bins and any(v.startswith("(-inf..") for c in coded for v in c.written.values):
        raise UsageError(f"{options.like} is binned already; give --like the unconverted file")
    values = [value for column in coded for value in column.written.values]
    expected = expecting(source, label.written.values, [c.kind for c in features], values)
    table = read_table(options.file, loading.reading_of(options, options.file), expected)
    schema = TableSchema.fit(training.with_columns(features))
    schema.check_categories(match_columns(table, source, options.file)[0])
    columns, blank = [], Coded([], np.full(table.length, -1))
    for like, found in zip(training.columns, table.find(training.names), strict=True):
        column = found or transforms.made_column("", blank, like.kind)
        column.name, column.kind, column.is_index = like.name, like.kind, like.is_index
        columns.append(column)
    return table.with_columns(columns)


def _classes(column: Column, like: Column) -> list[Column]:
    """The label as a nominal attribute, which alone Weka classifies by, if it holds classes."""
    if like.kind == "date" or (like.typed and like.kind != "categorical"):
        return []
    try:
        classes = read_classes(like).values
    except FileError:
        return []
    values, codes = column.written
    labels = held_out_labels(column, classes) if values else Coded(classes, codes)
    return [transforms.made_column(like.name, labels, "categorical")]


def _converted(column: Column, like: Column, is_feature: bool, options: Namespace) -> list[Column]:
    if is_feature and options.bins and like.kind == "numeric":
        column, like = (transforms.binned_column(c, like, options.bins) for c in (column, like))
    if is_feature and options.one_hot and like.kind == "categorical":
        return transforms.one_hot_columns(column, like)
    is_arff = options.output.suffix.lower() == ".arff"
    return [transforms.declared_column(column, like) if is_arff else column]
