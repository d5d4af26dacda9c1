"""The user's own file as examples, by the options that all data commands share."""

from argparse import ArgumentTypeError, BooleanOptionalAction, Namespace
from pathlib import Path

from mllabs.cli.parser import Parser, encoding_name, existing_file, whole_number
from mllabs.parsers.formats import read_table
from mllabs.parsers.matlab import reader as matlab
from mllabs.parsers.reading import Reading, expecting_more, separator_named
from mllabs.support.errors import UsageError, note, quoted
from mllabs.tables import examples
from mllabs.tables.column import TYPES, Column
from mllabs.tables.examples import Examples, Source
from mllabs.tables.identifiers import reason_to_leave_out
from mllabs.tables.table import Table, numbered_name

Roles = tuple[Table, Column | None, dict[Column, str]]  # the label, and why others are left out
LABEL_NAMES = "label", "class", "target"


def add_file(parser: Parser, metavar: str = "FILE") -> None:
    parser.add_option("file", metavar, "CSV, TSV, ARFF, .mat or messages", existing_file)
    naming = "whether the first row names the columns"
    parser.add_argument("--header", action=BooleanOptionalAction, help=naming)
    decoding = "the file's encoding (default UTF-8)"
    parser.add_option("--encoding", "ENCODING", decoding, encoding_name, "utf-8")
    parser.add_option("--separator", "CHARACTER", "what parts the cells; or tab, space or none")
    parser.add_option("--skip", "N", "the number of lines above the table", whole_number(0))
    parser.add_option("--missing", "MARK", "a cell that means a missing value", default=[])


def reading_of(options: Namespace, path: Path) -> Reading:
    """Only the command's own file has lines to skip."""
    separator = None if options.separator is None else separator_named(options.separator)
    skip = options.skip if path == options.file or not options.skip else None
    return Reading(options.encoding, options.header, separator, skip, options.missing)


def add_file_and_columns(parser: Parser, metavar: str = "FILE") -> None:
    add_file(parser, metavar)
    parser.add_option("--label", "COLUMN", "the label, by name or number from 1 (default: last)")
    parser.add_option("--ignore", "COLUMN", "leave a column out", default=[])
    typing = f"use a column, as one of: {', '.join(TYPES)}"
    parser.add_option("--type", "COLUMN=TYPE", typing, _column_and_kind, [])


def _column_and_kind(text: str) -> tuple[str, str]:
    name, _, kind = text.rpartition("=")
    if not name or kind not in TYPES:
        raise ArgumentTypeError(f"{quoted(text)} is not COLUMN= and one of {', '.join(TYPES)}")
    return name, kind


def is_matlab(path: Path) -> bool:
    return path.suffix.lower() == ".mat"


def find_column(table: Table, name: str) -> Column:
    (column,) = table.find([name])
    if column is None:  # numbered as `describe` lists them
        numbered = enumerate((other for other in table.columns if not other.is_index), 1)
        column = next((other for number, other in numbered if str(number) == name), None)
    if column is None:
        listed = quoted(", ".join(table.names), 300)
        raise UsageError(f"there is no column {quoted(name)}; there are {listed}")
    return column


def typed_table(path: Path, options: Namespace) -> tuple[Table, dict[Column, str]]:
    """The file with --type applied, and the columns that --ignore names."""
    table = read_table(path, reading_of(options, path))
    for name, kind in options.type:
        column = find_column(table, name)
        column.stated_kind, column.typed = TYPES[kind], kind
    ignored = {find_column(table, name): "ignored" for name in options.ignore}
    if len(ignored) == len(table.columns):
        raise UsageError("every column is ignored")
    return table, ignored


def column_roles(options: Namespace, labelled: bool = True) -> Roles:
    """Unless `labelled`, the default label column is one only if it is categorical, or labels
    messages."""
    table, left_out = typed_table(options.file, options)
    label = find_column(table, options.label) if options.label else None
    if label in left_out:
        raise UsageError(f"the column {quoted(options.label)} is both the label and ignored")
    table = examples.without_index(table)
    others = [column for column in table.columns if column not in left_out and column is not label]
    alone = len(others) + bool(label) <= 2
    reasons = {c: reason_to_leave_out(c, table.length, alone) for c in others if not c.typed}
    if label is None and others:
        # Identifiers do not count when a message file is recognised, but the last column does.
        candidates = [c for c in others if not reasons.get(c) or c is others[-1]]
        label = examples.default_label(candidates)
        is_class = label.kind == "categorical" and not reasons.get(label) and len(others) > 1
        if not (labelled or is_class or examples.is_message_file(candidates)):
            label = None
        elif named := [c.name for c in others if c is not label and c.name.lower() in LABEL_NAMES]:
            note(f"the label is {quoted(label.name)}; for {quoted(named[0])}, use --label")
    for column, reason in reasons.items():
        if reason and column is not label:
            left_out[column] = reason
            note(f"left out the column {quoted(column.name)}, since {reason}; --type would keep it")
    return table, label, left_out


def open_matlab(options: Namespace) -> matlab.MatFile:
    if options.label or options.ignore or options.type:
        raise UsageError("a .mat file has no named columns: it gives `data` and `labels`")
    return matlab.MatFile(options.file)


def training_set(options: Namespace) -> tuple[Examples, Source | None]:
    if is_matlab(options.file):
        return open_matlab(options).training(), None
    table, label, left_out = column_roles(options)
    return examples.training_examples(table, label, list(left_out))


def numbered_source(width: int) -> Source:
    """What a table must look like to stand in for a matrix."""
    names = [numbered_name(position) for position in range(width + 1)]
    return Source(names, False, names[:-1], names[-1])


def matlab_test_variables(file: matlab.MatFile) -> tuple[str, str]:
    return matlab.TEST if matlab.TEST[0] in file.declared else matlab.TRAINING


def held_out_set(path: Path, options: Namespace, like: Examples, source: Source | None) -> Examples:
    classes, width = like.labels.values, like.X.shape[1]
    if is_matlab(path):
        file = matlab.MatFile(path)
        return file.held_out(classes, width, matlab_test_variables(file)).labelled(path)
    source = source or numbered_source(width)
    table = read_table(path, reading_of(options, path), expecting_more(like, source))
    return examples.held_out_examples(table, source, like, path).labelled(path)
