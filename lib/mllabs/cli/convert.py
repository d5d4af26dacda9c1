"""mllabs convert"""

from argparse import Namespace
from pathlib import Path

from mllabs.cli import loading
from mllabs.cli.parser import Parser, whole_number
from mllabs.features.transforms import binned_column, one_hot_columns
from mllabs.reports.files import write_files
from mllabs.reports.table_files import arff_file, csv_file
from mllabs.support.errors import UsageError, printable
from mllabs.tables.column import Column
from mllabs.tables.examples import default_label
from mllabs.tables.identifiers import reason_to_leave_out
from mllabs.tables.spelling import PLAIN_NUMBER

SEPARATORS = {".csv": ",", ".tsv": "\t"}
MOST_NUMBERED_CLASSES = 30


def add_arguments(parser: Parser) -> None:
    loading.add_file_and_columns(parser, "IN")
    parser.add_argument("output", type=Path, metavar="OUT", help="ends in .arff, .csv or .tsv")
    parser.add_switch("--one-hot", "turn each categorical feature into columns of 0 and 1")
    parser.add_argument(
        "--bins",
        type=whole_number(2),
        metavar="N",
        help="cut each numeric feature into N bins of equal count",
    )


def run(options: Namespace) -> None:
    suffix = options.output.suffix.lower()
    if suffix not in (".arff", *SEPARATORS) or loading.is_matlab(options.file):
        raise UsageError("convert reads and writes .arff, .csv and .tsv files")
    table, ignored = loading.typed_table(options)
    kept = table.without(list(ignored)).columns
    label = loading.find_column(table, options.label) if options.label else default_label(kept)
    if label.stated_kind is None and _numbers_classes(label, table.length):
        label.stated_kind = "categorical"  # Weka classifies only by a nominal attribute
    if label.kind == "categorical" and label.declared is None:  # one spelling for each class
        label.written = label.categories
    columns = []
    for column in kept:
        unused = column.is_index or reason_to_leave_out(column, table.length, alone=len(kept) <= 2)
        columns += [column] if column is label or unused else _transformed(column, options)
    if suffix == ".arff":
        write_files([(options.output, arff_file(columns, options.file.stem))])
    else:
        write_files([(options.output, csv_file(columns, SEPARATORS[suffix]))])
    print(printable(f"Wrote {table.length} rows of {len(columns)} columns to {options.output}"))


def _numbers_classes(label: Column, rows: int) -> bool:
    values = label.written.values
    few = len(values) <= min(MOST_NUMBERED_CLASSES, max(rows / 2, 2))
    return few and all(PLAIN_NUMBER.fullmatch(value) and float(value) % 1 == 0 for value in values)


def _transformed(column: Column, options: Namespace) -> list[Column]:
    if options.bins and column.kind == "numeric":
        column = binned_column(column, options.bins)
    return one_hot_columns(column) if options.one_hot and column.kind == "categorical" else [column]
